package bot

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/path"
)

// humanOffence runs a human's attacks on enemy claims and cores.
type humanOffence struct {
	*tickContext
	perception *perception
	blocklist  *blocklist
	inventory  *inventory
	attack     *attackPlanner
	purchaser  *purchaser
	navigator  *navigator
	tasks      *taskTracker
	combat     *humanCombat

	finder *path.Finder // shared with the navigator, to reuse its search buffers
}

// tryRunRaidTask starts or continues an attack on the claim or core at target. With skill.usesTactics, it attacks the
// tendril that supplies a claim instead, if that has a cut point. The task expires below 5 points of energy.
func (o *humanOffence) tryRunRaidTask(body *game.Entity, target world.Pos) bool {
	if !o.tasks.hasActiveTask(taskRaid) {
		if !o.canStartRaid(body, target) {
			return false
		}
		o.tasks.startTask(taskRaid, target, 30*second)
	}
	if o.self.Resources.Energy < 5*rules.OnePoint {
		o.tasks.expireTask()
	}
	if cutPoint, found := o.findTendrilCutPoint(target); found && !o.attack.isTargetingHome() && o.skill.usesTactics {
		o.combat.approachTarget(body, cutPoint.Box())
	} else if structure := o.perception.findEnemyStructure(target, 3); structure != nil {
		o.combat.approachTarget(body, structure.Box())
	} else {
		o.navigator.setGoalAndRecallIfShorter(body, target, 3)
	}
	return true
}

// canStartRaid reports whether target is not on the blocklist, body has 75% health, the bot has 40 energy, and either a
// wave is launched or mining is unnecessary: the next purchase is affordable, or iron or energy is high.
func (o *humanOffence) canStartRaid(body *game.Entity, target world.Pos) bool {
	resources := o.self.Resources
	if o.blocklist.isBlocked(target) || body.HP < body.MaxHP*3/4 || resources.Energy < 40*rules.OnePoint {
		return false
	}
	return o.attack.isWaveLaunched() || o.inventory.canAfford(o.purchaser.findNextPurchase()) ||
		resources.Iron >= ironSurplus/2 || resources.Energy >= o.view.Rules.Economy.MaxResources.Energy*3/4
}

// findTendrilCutPoint returns a block at which the known tendril that leads down from organ is one block wide and more
// than 3 blocks from any enemy structure.
func (o *humanOffence) findTendrilCutPoint(organ world.Pos) (world.Pos, bool) {
	const minStepIndex, maxStepCount = 4, 12
	flesh := o.perception.blocks.connectedFlesh
	if !flesh.Has(organ) {
		return world.Pos{}, false
	}
	goalY := organ.Y + 10
	tendril, _ := o.finder.FindPath(o.view.Map, path.Query{
		Start: organ, MaxNodes: 80,
		IsGoal:    func(position world.Pos) bool { return position.Y >= goalY },
		Heuristic: func(position world.Pos) int { return max(goalY-position.Y, 0) },
		StepCost: func(_, to world.Pos) int {
			if flesh.Has(to) {
				return 1
			}
			return 0
		},
	}, nil)
	for i := minStepIndex; i < min(len(tendril), maxStepCount); i++ {
		if countNeighbours(flesh, tendril[i]) == 2 && o.perception.findEnemyStructure(tendril[i], 3) == nil {
			return tendril[i], true
		}
	}
	return world.Pos{}, false
}
