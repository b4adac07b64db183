package bot

import (
	"infection/game"
	"infection/world"
)

const (
	rejoinDelay         = 3 * second  // the time from the bot's elimination until it sends OpRejoin
	combatDuration      = 4 * second  // how long a cell counts as in combat after it takes damage
	newcomerGracePeriod = 20 * second // how long a bot that is not in combat ignores a new cell
)

// arenaStrategy plays the arena: it collects nutrients, attacks heavy cells, and flees while its own mass is low.
type arenaStrategy struct {
	*tickContext
	perception *perception
	scheduler  *scheduler
	keyboard   *keyboard
	gunner     *gunner

	goal *world.Pos // the position that the cell moves to, in a straight line without a navigator
}

func (a *arenaStrategy) runTick() {
	body := a.view.FindEntity(a.self.BodyID)
	if body == nil {
		if a.view.Tick >= a.self.Stats.EndedAt+rejoinDelay {
			a.sendCommand(game.Command{Op: game.OpRejoin})
		}
		return
	}
	if a.scheduler.tryStartTargeting() {
		a.fireAtTargetInRange(body)
	}
	if a.goal.Centre().IsWithin(body.Pos, body.HalfSize.X) {
		a.scheduler.expireDecisionTimer()
	}
	if a.scheduler.tryStartDecision(a.skill.decisionInterval / 2) {
		*a.goal = a.chooseGoal(body).BlockPos()
	}
	predictedPosition := body.Pos.Add(body.Vel.Scale(2, 1))
	offset := a.goal.Centre().Sub(predictedPosition)
	a.keyboard.holdKeys(computeKeyDirection(offset.X, offset.Y), computeKeyDirection(offset.Y, offset.X))
}

// computeKeyDirection returns the sign of offset, or 0 if offset is less than 40% of crossOffset, the offset on the
// other axis. Applied to both axes, it selects the nearest of 8 directions.
func computeKeyDirection(offset, crossOffset world.Fixed) int8 {
	if 5*world.Abs(offset) < 2*world.Abs(crossOffset) {
		return 0
	}
	return int8(world.Sign(offset))
}

// fireAtTargetInRange fires at the result of selectTarget, if it is within 75% of the weapon's range from body's edge.
func (a *arenaStrategy) fireAtTargetInRange(body *game.Entity) {
	weapon := a.view.Rules.EntityDef(a.self.Weapons[0].DefID).Gear
	if target := a.selectTarget(body); target != nil && target.IsNear(body.Pos, weapon.Range.Fixed()*3/4+body.HalfSize.X) {
		a.gunner.fireAt(body, target, weapon)
	}
}

func (a *arenaStrategy) isInCombat(cell *game.Entity) bool {
	return a.perception.isRecentlyDamaged(cell, combatDuration)
}

// selectTarget returns the enemy cell with the best score, or nil. The score rises with mass and recent damage, and
// falls with distance. Unless body is in combat, it ignores cells younger than newcomerGracePeriod, and selects nothing
// while the bot has less than 125% of the starting mass.
func (a *arenaStrategy) selectTarget(body *game.Entity) *game.Entity {
	const combatMassBonus = 200 // added to the score of a cell that is already under attack
	isInCombat := a.isInCombat(body)
	if a.self.Mass < int(a.view.Rules.Arena.StartMass)*5/4 && !isInCombat {
		return nil
	}
	var target *game.Entity
	maxScore := 0
	for _, enemy := range a.perception.enemies {
		if a.view.Tick < enemy.CreatedAt+newcomerGracePeriod && !isInCombat {
			continue
		}
		mass := a.view.FindPlayer(enemy.Owner).Mass
		if a.isInCombat(enemy) {
			mass += combatMassBonus
		}
		if score := 100 * mass / (6 + enemy.Pos.Sub(body.Pos).Len().ToBlocks()); score > maxScore {
			target = enemy
			maxScore = score
		}
	}
	return target
}

// chooseGoal returns where to move. In combat with less than twice the starting mass, that is away from the nearest
// enemy within 20 blocks. Otherwise it is around the target (always if that is in combat, else in 40% of calls), or to
// a nutrient.
func (a *arenaStrategy) chooseGoal(body *game.Entity) world.Vec {
	threat := findNearest(a.perception.enemies, body.Pos.BlockPos(), 20, nil)
	if threat != nil && a.isInCombat(body) && a.self.Mass < 2*int(a.view.Rules.Arena.StartMass) {
		return a.chooseEscapeGoal(body, threat)
	}
	if target := a.selectTarget(body); target != nil && (a.isInCombat(target) || a.sampleBool(40)) {
		return a.chooseOrbitGoal(body, target)
	}
	return a.chooseNutrientGoal(body)
}

// chooseEscapeGoal returns the point 12 blocks directly away from threat or, if that is too near the ring's edge, a
// point sideways along the edge.
func (a *arenaStrategy) chooseEscapeGoal(body, threat *game.Entity) world.Vec {
	escape := body.Pos.Sub(threat.Pos).WithLen(12 * world.One)
	if goal := body.Pos.Add(escape); a.perception.isInsideRing(goal, 3) {
		return goal
	}
	centre := a.view.Ring.Centre
	perpendicular := world.Vec{X: -escape.Y, Y: escape.X}
	return centre.Add(body.Pos.Sub(centre).Add(perpendicular).Scale(7, 8))
}

// chooseOrbitGoal returns a point 9 blocks from target's edge towards body, shifted to a random side.
func (a *arenaStrategy) chooseOrbitGoal(body, target *game.Entity) world.Vec {
	radial := body.Pos.Sub(target.Pos).WithLen(9*world.One + target.HalfSize.X)
	tangent := world.Vec{X: -radial.Y, Y: radial.X}
	return target.Pos.Add(radial).Add(tangent.Scale(a.sampleSign(), 2))
}

// chooseNutrientGoal returns the nearby nutrient outside body with the highest ratio of mass to distance, or the ring's
// centre if there is none. The search radius grows with the bot's level.
func (a *arenaStrategy) chooseNutrientGoal(body *game.Entity) world.Vec {
	goal := a.view.Ring.Centre
	maxScore := 0
	searchBox := body.Box().Expand(world.FromBlocks(6 + a.level/4))
	a.view.ForEachNutrient(searchBox, func(nutrient world.Pos, layer int) {
		offset := nutrient.Centre().Sub(body.Pos)
		score := int(a.view.Rules.Arena.NutrientMass[layer]) << 20 / int(offset.Len()+world.One)
		if score > maxScore && !offset.IsWithin(world.Vec{}, body.HalfSize.X) {
			goal = nutrient.Centre()
			maxScore = score
		}
	})
	return goal
}
