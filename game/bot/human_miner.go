package bot

import (
	"infection/game"
	"infection/world"
)

// humanMiner gathers a human's iron and stone, and explores when it knows no ore.
type humanMiner struct {
	*tickContext
	perception *perception
	blocklist  *blocklist
	inventory  *inventory
	navigator  *navigator
	digger     *digger
	tasks      *taskTracker
}

// mineOreOrExplore digs the ore in reach. If there is none, it continues or starts a task to reach ore or to explore.
func (m *humanMiner) mineOreOrExplore(body *game.Entity) {
	if m.digger.digBlocksInReach(body, 1<<world.Ore, gatheringEnergyReserve/2) {
		m.navigator.clearGoal()
		m.tasks.clearTask()
		return
	}
	isMining := m.tasks.hasActiveTask(taskMine) && m.view.Map.HasKindAt(m.tasks.getPosition(), 1<<world.Ore)
	isRoaming := m.tasks.hasActiveTask(taskRoam) && m.navigator.hasGoal()
	if !isMining && !isRoaming {
		m.startMineOrRoamTask(locateFeet(body))
	}
	m.navigator.setGoal(m.tasks.getPosition(), 2, gatheringEnergyReserve)
}

// startMineOrRoamTask starts a task to mine the nearest unthreatened ore within 30 blocks that no ally is near. It
// starts a roam task instead if there is no such ore, if the bot has surplus iron, or at level 0. The position of an
// expired mine task is added to the blocklist first.
func (m *humanMiner) startMineOrRoamTask(feet world.Pos) {
	if m.tasks.hasTaskOfType(taskMine) && !m.tasks.hasActiveTask(taskMine) { // the last ore was not reached in time
		m.blocklist.blockPosition(m.tasks.getPosition(), 60*second)
	}
	p := m.perception
	ore, found := p.blocks.ore.FindNearest(feet, 30, func(ore world.Pos) bool {
		return !m.blocklist.isBlocked(ore) && !isOnLanderPad(ore, p.locateHome()) &&
			!p.isThreatened(ore, 8) && !p.hasAllyNear(ore, 6)
	})
	if found && m.level > 0 && m.self.Resources.Iron < ironSurplus {
		m.tasks.startTask(taskMine, ore, 30*second)
	} else {
		m.tasks.startTask(taskRoam, m.chooseRoamGoal(feet), 12*second)
	}
}

// chooseRoamGoal returns a random position to explore: underground near feet, near the Lander at level 0, or just above
// the cores' rows if the bot is searching for a core.
func (m *humanMiner) chooseRoamGoal(feet world.Pos) world.Pos {
	home := m.perception.locateHome()
	goal := world.Pos{X: feet.X + m.rng.IntBetween(8, 18)*m.sampleSign(), Y: home.Y + m.rng.IntBetween(14, 32)}
	switch {
	case m.level == 0:
		goal = home.Add(m.rng.IntBetween(-20, 20), m.rng.IntN(8))
	case m.shouldSearchForCore():
		mapRules := &m.view.Rules.Map
		distance := int(mapRules.MinCoreDistance) + m.rng.IntN(24)
		goal = world.Pos{X: home.X + distance*m.sampleSign(), Y: int(mapRules.CoreRowRange[0]) - 5}
	}
	return world.Pos{X: min(max(goal.X, 3), m.view.Map.Width-4), Y: min(goal.Y, m.view.Map.Height-4)}
}

// shouldSearchForCore reports whether the bot knows no core and one of these holds: it has StyleRush, skill.assaultTick
// has been reached, or it uses tactics and the virus owns no vent from twice VentsOpenTick on.
func (m *humanMiner) shouldSearchForCore() bool {
	now := m.view.Tick
	isVirusSkippingVents := m.view.Team(game.FactionVirus).VentCount == 0 && now >= 2*m.view.Rules.Clock.VentsOpenTick
	return !m.perception.hasKnownEnemyHome() &&
		(m.style == StyleRush || now >= m.skill.assaultTick || m.skill.usesTactics && isVirusSkippingVents)
}

// digResourcesInReach digs the ore in body's reach. If there is none and the bot has too little stone for two claims,
// it digs ground. It leaves energyReserve unspent.
func (m *humanMiner) digResourcesInReach(body *game.Entity, energyReserve game.Amount) {
	if m.digger.digBlocksInReach(body, 1<<world.Ore, energyReserve) {
		return
	}
	if m.self.Resources.Stone < 2*m.inventory.computePrice(itemClaim).Stone {
		m.digger.digBlocksInReach(body, world.GroundKinds, energyReserve)
	}
}
