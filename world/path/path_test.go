package path_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"infection/world"
	"infection/world/path"
	"infection/world/worldtest"
)

// buildQuery returns a query from start to goal in which open blocks cost 1 and all others are impassable.
func buildQuery(m *world.Map, start, goal world.Pos) path.Query {
	return path.Query{
		Start:     start,
		Heuristic: goal.ManhattanDistance,
		IsGoal:    func(p world.Pos) bool { return p == goal },
		StepCost: func(_, p world.Pos) int {
			if m.HasKindAt(p, world.OpenKinds) {
				return 1
			}
			return 0
		},
	}
}

// buildRandomCostMap returns a map in which the Owner of each block is a random cost from minCost to 5.
func buildRandomCostMap(rng world.Rand, width, height, minCost int) *world.Map {
	m := world.NewMutableMap(width, height, world.Air)
	for i := range width * height {
		m.Set(world.Pos{X: i % width, Y: i / width}, world.Block{Owner: uint8(rng.IntBetween(minCost, 5))})
	}
	return m.Freeze()
}

// computeMinCostsWithDijkstra returns the minimum cost of each block that is reachable from the start of q.
func computeMinCostsWithDijkstra(m *world.Map, q path.Query) map[world.Pos]int {
	minCosts := map[world.Pos]int{}
	bucketsByCost := map[int][]world.Pos{0: {q.Start}}
	for cost := 0; len(bucketsByCost) > 0; cost++ {
		for _, p := range bucketsByCost[cost] {
			if _, isVisited := minCosts[p]; isVisited {
				continue
			}
			minCosts[p] = cost
			for _, next := range p.Neighbours() {
				if m.Contains(next) && q.StepCost(p, next) > 0 {
					nextCost := cost + q.StepCost(p, next)
					bucketsByCost[nextCost] = append(bucketsByCost[nextCost], next)
				}
			}
		}
		delete(bucketsByCost, cost)
	}
	return minCosts
}

func TestFindPathMatchesDijkstra(t *testing.T) {
	var reusedFinder path.Finder
	rapid.Check(t, func(t *rapid.T) {
		rng := world.Rand(rapid.Uint64().Draw(t, "seed"))
		m := buildRandomCostMap(rng, 8*rng.IntBetween(1, 4), 8*rng.IntBetween(1, 3), 0)
		goal := world.Pos{X: rng.IntN(m.Width), Y: rng.IntN(m.Height)}
		q := buildQuery(m, world.Pos{X: rng.IntN(m.Width), Y: rng.IntN(m.Height)}, goal)
		q.StepCost = func(from, to world.Pos) int {
			if !m.Contains(to) || from.ManhattanDistance(to) != 1 {
				t.Fatalf("cost requested from %v to %v, expected adjacent blocks on the map", from, to)
			}
			return int(m.At(to).Owner) * (2 + from.Y - to.Y) // moving up costs more than moving down
		}
		heuristicWeight := rng.IntN(4)
		q.Heuristic = nil
		if heuristicWeight > 0 {
			q.Heuristic = func(p world.Pos) int { return heuristicWeight * p.ManhattanDistance(goal) }
		}

		route, found := reusedFinder.FindPath(m, q, nil)
		newFinderRoute, _ := new(path.Finder).FindPath(m, q, nil)
		require.Equal(t, newFinderRoute, route, "earlier searches must not affect the result")
		end := q.Start
		cost := 0
		for _, p := range route {
			require.Positive(t, q.StepCost(end, p), "the route enters impassable block %v", p)
			cost += q.StepCost(end, p)
			end = p
		}
		minCosts := computeMinCostsWithDijkstra(m, q)
		_, isReachable := minCosts[goal]
		require.Equal(t, isReachable, found)
		require.Equal(t, found, end == goal, "the route ends at %v", end)
		require.LessOrEqual(t, cost, minCosts[end]*max(heuristicWeight, 1))
		for p := range minCosts {
			if heuristicWeight > 0 && p.ManhattanDistance(goal) < end.ManhattanDistance(goal) {
				t.Fatalf("the route ends at %v, but reachable block %v is closer to the goal", end, p)
			}
		}
	})
}

func TestFindPathOnEmptyMapTurnsOnceAndVisitsOnlyTheRoute(t *testing.T) {
	m := world.NewMutableMap(32, 32, world.Air).Freeze()
	start := world.Pos{X: 15, Y: 15}
	for _, goal := range []world.Pos{start.Add(9, 6), start.Add(-9, 6), start.Add(6, -9), start.Add(-6, -9)} {
		q := buildQuery(m, start, goal)
		q.MaxNodes = start.ManhattanDistance(goal) + 1
		route, found := new(path.Finder).FindPath(m, q, nil)
		turnCount := 0
		for i := 2; i < len(route); i++ {
			if route[i].DistanceSquared(route[i-2]) == 2 {
				turnCount++
			}
		}
		assert.True(t, found, "goal %v", goal)
		assert.Equal(t, 1, turnCount, "turns of the route %v", route)
	}
}

func TestFindPathHandlesEdgeCases(t *testing.T) {
	m := worldtest.ParseMap("....#.").Freeze()
	newPos := func(x int) world.Pos { return world.Pos{X: x} }
	nodeLimitQuery := buildQuery(m, newPos(0), newPos(3))
	nodeLimitQuery.MaxNodes = 2
	maxCostQuery := buildQuery(m, newPos(0), newPos(3))
	maxCostQuery.StepCost = func(_, p world.Pos) int { return (1 - min(p.Y, 1)) * math.MaxInt }
	for _, c := range []struct {
		name  string
		query path.Query
		route []world.Pos
		found bool
	}{
		{"start is the goal", buildQuery(m, newPos(2), newPos(2)), nil, true},
		{"unreachable goal", buildQuery(m, newPos(1), newPos(5)), []world.Pos{newPos(2), newPos(3)}, false},
		{"start out of bounds", buildQuery(m, newPos(-1), newPos(2)), nil, false},
		{"node limit reached", nodeLimitQuery, []world.Pos{newPos(1)}, false},
		{"costs saturate", maxCostQuery, []world.Pos{newPos(1), newPos(2), newPos(3)}, true},
	} {
		route, found := new(path.Finder).FindPath(m, c.query, []world.Pos{newPos(99)})
		assert.Equal(t, c.found, found, c.name)
		assert.True(t, slices.Equal(c.route, route), "%s: route is %v, expected %v", c.name, route, c.route)
	}
}

func BenchmarkFindPath(b *testing.B) {
	m := buildRandomCostMap(1, 512, 128, 1)
	goal := world.Pos{X: 130, Y: 80}
	visitCount := 0
	q := buildQuery(m, world.Pos{X: 100, Y: 60}, goal)
	q.StepCost = func(_, p world.Pos) int { return int(m.At(p).Owner) }
	q.IsGoal = func(p world.Pos) bool {
		visitCount++
		return p == goal
	}
	var finder path.Finder
	route, _ := finder.FindPath(m, q, nil) // this first search allocates the finder's scratch memory
	visitCount = 0
	b.ReportAllocs()
	for b.Loop() {
		route, _ = finder.FindPath(m, q, route)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(visitCount), "ns/node")
}
