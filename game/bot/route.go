package bot

import (
	"infection/world"
	"infection/world/path"
)

// A route lists the blocks that a body's feet pass through. Costs are in hundredths of a second, with energy counted
// as the time to earn it.
const (
	runCost       = 11
	climbCost     = 25
	fallCost      = 6
	digStoneCost  = 45
	bridgeCost    = 350
	heuristicCost = 45 // the A* cost estimate for each step that remains to the goal
)

// maxRouteNodeCount is the number of blocks that one route search may visit.
const maxRouteNodeCount = 700

// landerPadRadius is the half-width, in blocks, of the ground around the Lander that bots leave intact.
const landerPadRadius = 7

const (
	// obstacleKinds holds the block kinds that a body must dig or burn before it can pass.
	obstacleKinds = world.SolidKinds | 1<<world.Spike | 1<<world.Unknown
	// supportKinds holds the block kinds that a body can stand on and climb.
	supportKinds = world.SolidKinds | 1<<world.Unknown
)

// routeCostModel computes the cost of a body's steps on one map.
type routeCostModel struct {
	blockMap         *world.Map
	lander           world.Pos
	canPlaceWalls    bool
	allowsRiskySteps bool // allows high jumps and bridges
}

// findRoute returns a route from start to a standing position at most tolerance steps from goal. If the search ends
// before that, the route is partial and ends as near to goal as the search reached.
func (c routeCostModel) findRoute(finder *path.Finder, start, goal world.Pos, tolerance int) []world.Pos {
	route, _ := finder.FindPath(c.blockMap, path.Query{
		Start: start, MaxNodes: maxRouteNodeCount, StepCost: c.computeStepCost,
		IsGoal: func(feet world.Pos) bool {
			return feet.ManhattanDistance(goal) <= tolerance && hasFloor(c.blockMap, feet)
		},
		Heuristic: func(feet world.Pos) int { return feet.ManhattanDistance(goal) * heuristicCost },
	}, nil)
	for len(route) > 0 && !hasFloor(c.blockMap, route[len(route)-1]) { // a partial route must not end in the air
		route = route[:len(route)-1]
	}
	return route
}

// computeStepCost returns the cost of moving the feet between two adjacent blocks, or 0 if a body cannot.
func (c routeCostModel) computeStepCost(from, to world.Pos) int {
	m := c.blockMap
	var moveCost, feetCost, headCost int
	switch {
	case to.Y > from.Y:
		moveCost = fallCost
		feetCost = computeRemovalCost(m, to)
	case to.Y < from.Y:
		if !c.canAscend(from) {
			return 0
		}
		moveCost = climbCost
		headCost = computeRemovalCost(m, to.Add(0, -1))
	default:
		moveCost = runCost
		feetCost = computeRemovalCost(m, to)
		headCost = computeRemovalCost(m, to.Add(0, -1))
		if !hasFloor(m, to) && !hasFloor(m, from) {
			if !c.canPlaceWalls || !c.allowsRiskySteps || isWithin(to, c.lander, landerPadRadius) {
				return 0
			}
			moveCost = bridgeCost
		}
	}
	if feetCost < 0 || headCost < 0 {
		return 0
	}
	if m.HasKindAt(to.Add(0, 1), world.LivingKinds) || feetCost+headCost > 0 && isOnLanderPad(to, c.lander) {
		moveCost += 3 * digStoneCost
	}
	return moveCost + feetCost + headCost
}

// canAscend reports whether a body at feet can move up one block, by climbing or as part of a jump.
func (c routeCostModel) canAscend(feet world.Pos) bool {
	m := c.blockMap
	return hasAdjacentWall(m, feet) || hasFloor(m, feet) ||
		c.allowsRiskySteps && (hasFloor(m, feet.Add(0, 1)) || hasFloor(m, feet.Add(0, 2)))
}

// computeRemovalCost returns the cost of digging or burning the block at position, or -1 if it cannot be removed.
func computeRemovalCost(m *world.Map, position world.Pos) int {
	switch m.At(position).Kind {
	case world.Bedrock, world.CoreBody:
		return -1
	case world.Grass, world.Dirt, world.Wall:
		return digStoneCost / 2
	case world.Stone, world.Ore, world.Unknown:
		return digStoneCost
	case world.Spike, world.Flesh:
		return 3 * digStoneCost
	case world.Shell:
		return 6 * digStoneCost
	}
	return 0
}

// isOnLanderPad reports whether position is within landerPadRadius columns of lander, and at most 3 rows below it.
func isOnLanderPad(position, lander world.Pos) bool {
	return world.Abs(position.X-lander.X) <= landerPadRadius && position.Y <= lander.Y+3
}

// hasFloor reports whether the block below feet supports a body.
func hasFloor(m *world.Map, feet world.Pos) bool { return m.HasKindAt(feet.Add(0, 1), supportKinds) }

// hasAdjacentWall reports whether a body at feet has a climbable block beside its feet or its head.
func hasAdjacentWall(m *world.Map, feet world.Pos) bool {
	return m.HasKindAt(feet.Add(-1, 0), supportKinds) || m.HasKindAt(feet.Add(1, 0), supportKinds) ||
		m.HasKindAt(feet.Add(-1, -1), supportKinds) || m.HasKindAt(feet.Add(1, -1), supportKinds)
}

// isColumnClear reports whether there is no obstacle from top down to row bottomY, inclusive.
func isColumnClear(m *world.Map, top world.Pos, bottomY int) bool {
	for position := top; position.Y <= bottomY; position.Y++ {
		if m.HasKindAt(position, obstacleKinds) {
			return false
		}
	}
	return true
}

// hasBodyClearance reports whether the blocks for the feet and the head of a body at feet are free of obstacles.
func hasBodyClearance(m *world.Map, feet world.Pos) bool {
	return isColumnClear(m, feet.Add(0, -1), feet.Y)
}
