package physics

import "infection/world"

// CastRay returns the first solid block on the segment from start to end, including the block of start, and the point
// just inside it at which the segment enters. On a miss it returns end and its block. A ray may pass exactly through
// the corner of one solid block, but not between two diagonally adjacent ones.
func CastRay(
	m *world.Map, solid world.BlockKindSet, start, end world.Vec,
) (point world.Vec, block world.Pos, isHit bool) {
	block, endBlock := start.BlockPos(), end.BlockPos()
	x, y := newRayAxis(start.X, end.X), newRayAxis(start.Y, end.Y)
	var lastCrossing rayAxis // the axis whose grid line the ray crossed last, in its state before that crossing
	for !m.HasKindAt(block, solid) {
		if block == endBlock {
			return end, endBlock, false
		}
		nextInX, nextInY := block.Add(x.direction, 0), block.Add(0, y.direction)
		switch crossingOrder := x.gridLineDistance*y.length - y.gridLineDistance*x.length; {
		case crossingOrder < 0, crossingOrder == 0 && m.HasKindAt(nextInX, solid) && m.HasKindAt(nextInY, solid):
			block = nextInX
			lastCrossing = x.crossGridLine()
		case crossingOrder > 0:
			block = nextInY
			lastCrossing = y.crossGridLine()
		default:
			block = block.Add(x.direction, y.direction)
			lastCrossing = x.crossGridLine()
			y.crossGridLine()
		}
	}
	if lastCrossing.length == 0 {
		return start, block, true
	}
	entry := start.Add(end.Sub(start).Scale(int(lastCrossing.gridLineDistance), int(lastCrossing.length)))
	return block.Box().ClampPoint(entry), block, true
}

// rayAxis tracks a ray along one axis. Its distances are in halves of the smallest world.Fixed step, measured from the
// middle of such a step. So no ray starts or ends on a grid line, and a ray visits the same blocks in both directions.
type rayAxis struct {
	direction        int
	length           int64
	gridLineDistance int64 // the distance from the ray's start to the next grid line
}

func newRayAxis(start, end world.Fixed) rayAxis {
	offsetInBlock := int64(start - world.FromBlocks(start.ToBlocks()))
	if end < start {
		return rayAxis{-1, 2 * int64(start-end), 2*offsetInBlock + 1}
	}
	return rayAxis{1, 2 * int64(end-start), 2*(int64(world.One)-offsetInBlock) - 1}
}

// crossGridLine advances to the next grid line and returns the state before the call.
func (a *rayAxis) crossGridLine() rayAxis {
	previous := *a
	a.gridLineDistance += 2 * int64(world.One)
	return previous
}
