// Package path implements A* search on the 4-connected block grid. The same query always produces the same route.
package path

import (
	"slices"

	"infection/world"
)

// Query describes one search.
type Query struct {
	Start world.Pos
	// StepCost returns the cost of moving between adjacent blocks; a value of 0 or less forbids the step. It is never
	// called for a block outside the map.
	StepCost func(from, to world.Pos) int
	// Heuristic estimates the remaining cost from a block to a goal. Overestimating visits fewer nodes but may produce a
	// more expensive route. If it is nil, the search is Dijkstra's algorithm.
	Heuristic func(world.Pos) int
	// IsGoal reports whether a block is a goal.
	IsGoal func(world.Pos) bool
	// MaxNodes limits the number of visited blocks; 0 means unlimited.
	MaxNodes int
}

// Finder holds scratch memory that searches reuse; it never affects a result. The zero value is ready to use. It is not
// safe for concurrent use.
type Finder struct {
	nodes   nodePool
	openSet priorityQueue
}

// maxCost is the value at which costs and heuristics saturate, so that their sum fits in 32 bits of a priority.
const maxCost = 1<<31 - 1

// FindPath appends a route to buf[:0] that excludes q.Start and ends at a goal. Among routes of equal cost it prefers
// fewer turns. If it finds no goal, found is false and the route ends at the visited block with the lowest heuristic.
func (f *Finder) FindPath(m *world.Map, q Query, buf []world.Pos) (route []world.Pos, found bool) {
	if !m.Contains(q.Start) {
		return buf[:0], false
	}
	f.nodes.reset(m)
	f.openSet = f.openSet[:0]
	f.updateAndEnqueueNode(&q, q.Start, f.nodes.getOrAllocateNode(q.Start), node{})
	best := q.Start
	bestHeuristic := int32(maxCost)
	for visitCount := 0; len(f.openSet) > 0 && (q.MaxNodes <= 0 || visitCount < q.MaxNodes); {
		p := f.openSet.pop()
		n := f.nodes.getOrAllocateNode(p)
		if n.state == stateVisited {
			continue // a stale queue entry: the block was already visited through a better one
		}
		n.state = stateVisited
		visitCount++
		if q.IsGoal(p) {
			return f.buildRoute(q.Start, p, buf), true
		}
		if n.heuristic < bestHeuristic {
			best = p
			bestHeuristic = n.heuristic
		}
		f.expandNode(m, &q, p, *n)
	}
	return f.buildRoute(q.Start, best, buf), false
}

// expandNode relaxes the edge from p, whose node is current, to each unvisited neighbour that is on the map and that
// q.StepCost allows.
func (f *Finder) expandNode(m *world.Map, q *Query, p world.Pos, current node) {
	for direction := range uint8(4) {
		next := p.Add(computeStepOffset(direction))
		if !m.Contains(next) {
			continue
		}
		n := f.nodes.getOrAllocateNode(next)
		if n.state == stateVisited {
			continue
		}
		stepCost := q.StepCost(p, next)
		if stepCost <= 0 {
			continue
		}
		cost := current.cost + int32(min(stepCost, int(maxCost-current.cost)))
		candidate := node{cost: cost, turnCount: current.turnCount, direction: direction}
		if candidate.direction != current.direction && p != q.Start {
			candidate.turnCount = min(candidate.turnCount+1, maxTurnCount)
		}
		if n.state == stateUndiscovered || cost < n.cost || cost == n.cost && candidate.turnCount < n.turnCount {
			f.updateAndEnqueueNode(q, next, n, candidate)
		}
	}
}

// computeStepOffset returns the offset for direction 0 to 3: left, right, up, down. Computing it is faster than copying
// Pos.Neighbours for each visited node.
func computeStepOffset(direction uint8) (dx, dy int) {
	sign := int(direction&1)*2 - 1
	verticalBit := int(direction >> 1)
	return sign * (1 - verticalBit), sign * verticalBit
}

// updateAndEnqueueNode copies the path of candidate into n, the node of p, and enqueues p. It computes the heuristic
// when p is first discovered.
func (f *Finder) updateAndEnqueueNode(q *Query, p world.Pos, n *node, candidate node) {
	if n.state == stateUndiscovered && q.Heuristic != nil {
		n.heuristic = int32(min(max(q.Heuristic(p), 0), maxCost))
	}
	n.cost = candidate.cost
	n.turnCount = candidate.turnCount
	n.direction = candidate.direction
	n.state = stateQueued
	f.openSet.push(queueEntry{n.computePriority(), int32(p.X), int32(p.Y)})
}

// buildRoute follows the nodes' directions back from end, and returns the route from start in buf.
func (f *Finder) buildRoute(start, end world.Pos, buf []world.Pos) []world.Pos {
	route := buf[:0]
	for p := end; p != start; {
		route = append(route, p)
		dx, dy := computeStepOffset(f.nodes.getOrAllocateNode(p).direction)
		p = p.Add(-dx, -dy)
	}
	slices.Reverse(route)
	return route
}
