// Package physics sweeps boxes and rays through a map. It is exact, uses only integer arithmetic and never allocates.
package physics

import "infection/world"

// Collision holds, for each axis, the direction in which movement was blocked, or 0. Y = 1 means landing on a block.
type Collision struct{ X, Y int8 }

// MoveBox returns the displacement and the collisions of box in one tick at velocity. An axis that meets a solid block
// stops in contact with it, while the other axis continues. Only blocks that box newly enters can stop it, so a box
// that is inside solid blocks can leave them.
func MoveBox(
	m *world.Map, solid world.BlockKindSet, box world.Box, velocity world.Vec,
) (displacement world.Vec, collision Collision) {
	var x, y boxAxis
	x.initialise(box.Min.X, box.Max.X, velocity.X)
	y.initialise(box.Min.Y, box.Max.Y, velocity.Y)
	for x.hasGridLineToCross() || y.hasGridLineToCross() {
		// On a tie X is crossed first, so a falling box that meets a corner exactly lands on top of it.
		if !y.hasGridLineToCross() || x.hasGridLineToCross() && x.gridLineDistance*y.speed <= y.gridLineDistance*x.speed {
			top, bottom := y.computeBlockRange(&x)
			column := x.leadingBlock + x.direction
			if x.crossOrStopAtGridLine(containsSolid(m, solid, world.Pos{X: column, Y: top}, world.Pos{X: column, Y: bottom})) {
				collision.X = int8(x.direction)
			}
		} else {
			left, right := x.computeBlockRange(&y)
			row := y.leadingBlock + y.direction
			if y.crossOrStopAtGridLine(containsSolid(m, solid, world.Pos{X: left, Y: row}, world.Pos{X: right, Y: row})) {
				collision.Y = int8(y.direction)
			}
		}
	}
	displacement.X = world.Fixed(x.direction * int(x.maxDistance))
	displacement.Y = world.Fixed(y.direction * int(y.maxDistance))
	return displacement, collision
}

// boxAxis tracks a box along X or Y from one grid line to the next. Its distances are non-negative and measured from
// the start of the tick.
type boxAxis struct {
	direction        int         // the sign of the movement on this axis: -1 or 1
	leadingBlock     int         // the farthest column or row that the box has entered
	trailingEdge     world.Fixed // the coordinate of the box's rear edge at the start of the tick
	speed            int64       // the distance that the box moves in this tick if unobstructed
	maxDistance      int64       // equals speed until an obstacle is found, then the distance to it
	gridLineDistance int64
}

// initialise prepares a for a box that extends from minEdge to maxEdge and moves at velocity.
func (a *boxAxis) initialise(minEdge, maxEdge, velocity world.Fixed) {
	if velocity < 0 {
		a.direction = -1
		a.leadingBlock = minEdge.ToBlocks()
		a.trailingEdge = maxEdge - 1
		a.gridLineDistance = int64(minEdge - world.FromBlocks(a.leadingBlock))
	} else {
		a.direction = 1
		a.leadingBlock = (maxEdge - 1).ToBlocks()
		a.trailingEdge = minEdge
		a.gridLineDistance = int64(world.FromBlocks(a.leadingBlock+1) - maxEdge)
	}
	a.speed = int64(a.direction) * int64(velocity)
	a.maxDistance = a.speed
}

// hasGridLineToCross reports whether the move crosses another grid line.
func (a *boxAxis) hasGridLineToCross() bool { return a.gridLineDistance < a.maxDistance }

// crossOrStopAtGridLine advances past the next grid line, or ends the move at it if isBlocked. It returns isBlocked.
func (a *boxAxis) crossOrStopAtGridLine(isBlocked bool) (isStopped bool) {
	if isBlocked {
		a.maxDistance = a.gridLineDistance
	} else {
		a.leadingBlock += a.direction
		a.gridLineDistance += int64(world.One)
	}
	return isBlocked
}

// computeBlockRange returns the range of blocks that the box covers on this axis at the moment when other reaches its
// next grid line.
func (a *boxAxis) computeBlockRange(other *boxAxis) (first, last int) {
	trailingEdge := a.trailingEdge
	if a.maxDistance > 0 && other.gridLineDistance > 0 {
		trailingEdge += world.Fixed(a.direction * int(min(a.speed*other.gridLineDistance/other.speed, a.maxDistance)))
	}
	return min(trailingEdge.ToBlocks(), a.leadingBlock), max(trailingEdge.ToBlocks(), a.leadingBlock)
}

// OverlapsSolid reports whether box shares any area with a block whose kind is in solid.
func OverlapsSolid(m *world.Map, solid world.BlockKindSet, box world.Box) bool {
	first, last := box.ComputeBlockRange()
	return containsSolid(m, solid, first, last)
}

// containsSolid reports whether the rectangle from first to last, inclusive, contains a block whose kind is in solid.
func containsSolid(m *world.Map, solid world.BlockKindSet, first, last world.Pos) bool {
	for y := first.Y; y <= last.Y; y++ {
		for x := first.X; x <= last.X; x++ {
			if solid.Has(m.At(world.Pos{X: x, Y: y}).Kind) {
				return true
			}
		}
	}
	return false
}
