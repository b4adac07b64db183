package bot

import (
	"infection/game"
	"infection/game/rules"
)

// newStrategy returns the strategy for mode and side. Its components share c, and keep their stored fields in state.
func newStrategy(mode game.ModeInfo, side rules.Side, c *tickContext, state *componentState) strategy {
	perception := &perception{tickContext: c, enemyHomes: &state.EnemyHomes}
	base := baseComponents{
		context:    c,
		perception: perception,
		scheduler:  &scheduler{tickContext: c, perception: perception, state: &state.schedulerState},
	}
	switch {
	case mode.HasSides && side == rules.Human:
		return newHumanStrategy(base, state)
	case mode.HasSides:
		return newVirusStrategy(base, state)
	case mode.HasCellBodies:
		return newArenaStrategy(base, state)
	default:
		return newSurvivalStrategy(base, state)
	}
}

// baseComponents are the components that every strategy uses.
type baseComponents struct {
	context    *tickContext
	perception *perception
	scheduler  *scheduler
}

// teamComponents are the components that the human and the virus strategy both use.
type teamComponents struct {
	blocklist *blocklist
	inventory *inventory
	vents     *ventAllocator
	sites     *sitePlanner
	attack    *attackPlanner
	purchaser *purchaser
}

func newTeamComponents(base baseComponents, state *componentState) teamComponents {
	c, perception := base.context, base.perception
	blocklist := &blocklist{tickContext: c, entries: &state.BlockedTargets}
	inventory := &inventory{tickContext: c, perception: perception, siegeOrderCount: &state.SiegeOrderCount}
	vents := &ventAllocator{tickContext: c, perception: perception, blocklist: blocklist}
	sites := &sitePlanner{tickContext: c, perception: perception, inventory: inventory, vents: vents}
	attack := &attackPlanner{tickContext: c, perception: perception, inventory: inventory, state: &state.attackState}
	purchaser := &purchaser{
		tickContext: c, perception: perception, blocklist: blocklist, inventory: inventory,
		vents: vents, sites: sites, attack: attack,
		state: &state.purchaserState, buildOrder: selectBuildOrder(c.level, c.style),
	}
	return teamComponents{
		blocklist: blocklist, inventory: inventory, vents: vents, sites: sites, attack: attack, purchaser: purchaser,
	}
}

func newNavigator(base baseComponents, state *movementState) *navigator {
	return &navigator{
		tickContext: base.context, perception: base.perception,
		keyboard: &keyboard{tickContext: base.context, held: &state.heldKeys},
		digger:   &digger{tickContext: base.context, perception: base.perception},
		state:    &state.navigatorState,
	}
}

func newHumanStrategy(base baseComponents, state *componentState) *humanStrategy {
	c, perception := base.context, base.perception
	team := newTeamComponents(base, state)
	navigator := newNavigator(base, &state.Movement)
	digger := navigator.digger
	tasks := &taskTracker{tickContext: c, current: &state.Task}
	combat := &humanCombat{
		tickContext: c, perception: perception, scheduler: base.scheduler, inventory: team.inventory,
		navigator: navigator, digger: digger, tasks: tasks,
	}
	miner := &humanMiner{
		tickContext: c, perception: perception, blocklist: team.blocklist, inventory: team.inventory,
		navigator: navigator, digger: digger, tasks: tasks,
	}
	builder := &humanBuilder{
		tickContext: c, perception: perception, blocklist: team.blocklist, inventory: team.inventory,
		vents: team.vents, sites: team.sites, purchaser: team.purchaser,
		navigator: navigator, digger: digger, tasks: tasks, combat: combat, miner: miner,
	}
	defence := &humanDefence{
		tickContext: c, perception: perception, blocklist: team.blocklist, vents: team.vents, attack: team.attack,
		navigator: navigator, tasks: tasks, combat: combat,
	}
	offence := &humanOffence{
		tickContext: c, perception: perception, blocklist: team.blocklist, inventory: team.inventory,
		attack: team.attack, purchaser: team.purchaser,
		navigator: navigator, tasks: tasks, combat: combat, finder: &navigator.finder,
	}
	return &humanStrategy{
		tickContext: c, perception: perception, scheduler: base.scheduler, blocklist: team.blocklist,
		attack: team.attack, purchaser: team.purchaser, navigator: navigator, tasks: tasks,
		combat: combat, miner: miner, builder: builder, defence: defence, offence: offence,
	}
}

func newVirusStrategy(base baseComponents, state *componentState) *virusStrategy {
	c, perception := base.context, base.perception
	team := newTeamComponents(base, state)
	growth := &virusGrowth{
		tickContext: c, perception: perception, blocklist: team.blocklist, queueDeadline: &state.QueueDeadline,
	}
	combat := &virusCombat{tickContext: c, perception: perception, inventory: team.inventory}
	builder := &virusBuilder{
		tickContext: c, perception: perception, blocklist: team.blocklist, inventory: team.inventory,
		vents: team.vents, sites: team.sites, purchaser: team.purchaser, growth: growth,
	}
	harvester := &virusHarvester{
		tickContext: c, perception: perception, blocklist: team.blocklist, inventory: team.inventory,
		purchaser: team.purchaser, growth: growth,
	}
	offence := &virusOffence{tickContext: c, perception: perception, attack: team.attack, growth: growth}
	return &virusStrategy{
		tickContext: c, scheduler: base.scheduler, attack: team.attack, purchaser: team.purchaser,
		growth: growth, combat: combat, builder: builder, harvester: harvester, offence: offence,
	}
}

func newSurvivalStrategy(base baseComponents, state *componentState) *survivalStrategy {
	return &survivalStrategy{
		tickContext: base.context, perception: base.perception, scheduler: base.scheduler,
		navigator: newNavigator(base, &state.Movement),
		gunner:    &gunner{tickContext: base.context, scheduler: base.scheduler, hasGravity: true},
	}
}

func newArenaStrategy(base baseComponents, state *componentState) *arenaStrategy {
	return &arenaStrategy{
		tickContext: base.context, perception: base.perception, scheduler: base.scheduler,
		keyboard: &keyboard{tickContext: base.context, held: &state.Movement.heldKeys},
		gunner:   &gunner{tickContext: base.context, scheduler: base.scheduler},
		goal:     &state.Movement.Goal,
	}
}
