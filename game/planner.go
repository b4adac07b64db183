package game

import (
	"slices"

	"infection/world"
	"infection/world/path"
)

// TendrilPlanner computes tendril routes. It holds only scratch buffers: the zero value is ready to use, and it is not
// safe for concurrent use.
type TendrilPlanner struct {
	// Finder is exported so that other path searches can reuse its buffers between calls.
	Finder path.Finder

	starts, obstacles world.Mask
	route             []world.Pos
}

// maxTendrilSearchNodes limits the number of blocks that one route search visits.
const maxTendrilSearchNodes = 4000

// PlanTendril returns the blocks to grow, in order, on a low-cost route to target over v's map, or a reject reason. The
// route starts from workingFlesh or from a growth job in jobs. The slice is valid until the planner's next use.
func (planner *TendrilPlanner) PlanTendril(
	v PlacementValidator, workingFlesh *world.Mask, jobs []Job, target world.Pos,
) ([]world.Pos, RejectReason) {
	planner.markStartsAndObstacles(v, workingFlesh, jobs)
	if planner.starts.Has(target) {
		return nil, RejectRedundant
	}
	reason := v.CheckGrowthTerrain(target)
	if reason != "" && reason != RejectRedundant && !planner.obstacles.Has(target) {
		return nil, reason
	}
	nearestStart, ok := planner.starts.FindNearest(target, v.Map.Width+v.Map.Height, nil)
	if !ok {
		return nil, RejectNoPath
	}
	// Most routes cross stone or dirt. A heuristic between the two costs keeps the search narrow.
	stoneCost, dirtCost := int(v.Rules.BlockDef(world.Stone).GrowDuration), int(v.Rules.BlockDef(world.Dirt).GrowDuration)
	estimatedStepCost := (stoneCost + 2*dirtCost) / 3
	route, found := planner.Finder.FindPath(v.Map, path.Query{
		Start: target, MaxNodes: maxTendrilSearchNodes, IsGoal: planner.starts.Has,
		Heuristic: func(p world.Pos) int { return p.ManhattanDistance(nearestStart) * estimatedStepCost },
		StepCost: func(_, p world.Pos) int {
			switch kind := v.Map.At(p).Kind; {
			case planner.starts.Has(p), world.LivingKinds.Has(kind):
				return 1
			case planner.obstacles.Has(p):
				return 40 * (stoneCost + 1)
			case kind == world.Unknown:
				return stoneCost + 1
			case v.CheckGrowthTerrain(p) != "":
				return 0
			default:
				return int(v.Rules.BlockDef(kind).GrowDuration) + 1
			}
		},
	}, planner.route)
	planner.route = route
	if !found {
		return nil, RejectNoPath
	}
	slices.Reverse(route)
	planner.route = append(planner.route, target)
	cannotGrow := func(p world.Pos) bool { return v.Map.HasKindAt(p, world.LivingKinds) || planner.obstacles.Has(p) }
	return slices.DeleteFunc(planner.route[1:], cannotGrow), ""
}

// markStartsAndObstacles fills starts with workingFlesh and the growth jobs' positions, and obstacles with the blocks
// under stationary entities that are not the virus's.
func (planner *TendrilPlanner) markStartsAndObstacles(v PlacementValidator, workingFlesh *world.Mask, jobs []Job) {
	lastChunk := v.Map.SizeInChunks().Add(-1, -1)
	planner.starts.Reset(world.Pos{}, lastChunk)
	planner.obstacles.Reset(world.Pos{}, lastChunk)
	planner.starts.UnionWith(workingFlesh)
	for _, j := range jobs {
		if j.Type == JobGrow {
			planner.starts.Set(j.Pos, true)
		}
	}
	for e := range v.Entities {
		if e.Faction != FactionVirus && v.lookupDef(e).IsStationary() {
			for pos := range e.Box().Blocks {
				planner.obstacles.Set(pos, true)
			}
		}
	}
}
