package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/path"
)

// Route searches have a fixed budget per tick, so that many units cannot stall the simulation.
const (
	maxRouteSearchesPerTick = 2
	maxRouteSearchNodes     = 900
)

// baseStepCost is the route cost of entering an open block.
const baseStepCost = 10

// updateRoute clears unit's route on arrival. Otherwise it plans a new one if the destination has moved by over a
// quarter of its distance or the route is empty, subject to maxRouteSearchesPerTick.
func (s *State) updateRoute(unit *simEntity) {
	goal, tolerance := s.chooseDestination(unit)
	current := unit.Pos.BlockPos()
	if current.ManhattanDistance(goal) <= tolerance {
		unit.Route = nil
		return
	}
	hasGoalMoved := goal.ManhattanDistance(unit.Goal)*4 > current.ManhattanDistance(goal)
	needsRoute := hasGoalMoved || len(unit.Route) == 0 && s.Tick >= unit.NextRouteAt
	if !needsRoute || s.routeSearchCount >= maxRouteSearchesPerTick {
		return
	}
	s.routeSearchCount++
	if len(unit.Route) > 0 && unit.HasFlag(game.FlagTunnelling) &&
		unit.Route[0].ManhattanDistance(goal) < current.ManhattanDistance(goal) {
		return // keep the route until the unit has broken the block that it is tunnelling through
	}
	topRow := min(goal.Y, current.Y) // exclude rows far above the surface, to keep the search small
	route, found := s.planner.Finder.FindPath(&s.Map.Map, path.Query{
		Start: current, MaxNodes: maxRouteSearchNodes,
		IsGoal:    func(p world.Pos) bool { return p.ManhattanDistance(goal) <= tolerance },
		Heuristic: func(p world.Pos) int { return p.ManhattanDistance(goal) * baseStepCost * 2 },
		StepCost: func(from, to world.Pos) int {
			if to.Y < min(topRow, s.MapInfo.SurfaceRows[to.X]-3) {
				return 0
			}
			return s.computeStepCost(unit, from, to)
		},
	}, unit.Route)
	unit.Route = route
	unit.Goal = goal
	unit.NextActionAt = 0
	unit.NextRouteAt = 0
	if !found {
		unit.NextRouteAt = s.Tick + 3*rules.Second
	}
}

// computeStepCost returns the route cost for unit to move between the adjacent blocks from and to, or 0 if it cannot.
func (s *State) computeStepCost(unit *simEntity, from, to world.Pos) int {
	kind := s.Map.At(to).Kind
	movement := unit.def.Movement
	isOpen := !game.BarrierKinds(unit.def.Side).Has(kind)
	tunnelCost := baseStepCost + int(movement.DigDuration)*int(movement.Speed)*baseStepCost/int(world.One)
	switch {
	case kind == world.Bedrock:
		return 0
	case movement.Type == rules.MoveBore && kind == world.Shell:
		return tunnelCost
	case movement.Type == rules.MoveBore && kind == world.Wall:
		return 8 * baseStepCost // a high cost makes a boring unit route around its own side's walls
	case movement.Type == rules.MoveBore:
		return baseStepCost
	case movement.Type == rules.MoveCrawl && !isOpen:
		return tunnelCost
	case movement.Type == rules.MoveCrawl && world.LivingKinds.Has(kind):
		return baseStepCost * 2 / 3
	case movement.Type == rules.MoveCrawl && to.Y <= from.Y && to != from && !s.hasAdjacentSupport(to):
		return 0
	case isOpen:
		return baseStepCost
	case kind == world.Wall && unit.def.Explosion != nil:
		return 20 * baseStepCost // a wall is costly but passable, because a siege unit detonates on it
	}
	return 0
}

// hasAdjacentSupport reports whether pos or one of its eight neighbours is solid, which a crawler needs to climb.
func (s *State) hasAdjacentSupport(pos world.Pos) bool {
	return game.HasBlockNear(&s.Map.Map, pos, 1, world.SolidKinds)
}
