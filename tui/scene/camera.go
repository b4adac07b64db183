package scene

import (
	"image"

	"infection/game"
	"infection/game/rules"
	"infection/tui/scene/canvas"
	"infection/world"
)

// Camera is the world cell at the top left corner of the viewport. The zero Camera has no position yet, and centres on
// the first target that it follows.
type Camera struct {
	X, Y        int
	tick        game.Ticks // the tick passed to the last FollowTarget call
	hasPosition bool
}

const (
	skyMarginRows = 8            // the number of rows above the map that the camera may show
	easingDivisor = 4            // each tick, the camera covers 1/easingDivisor of its lag; see easeCoordinate
	maxEasedTicks = rules.Second // if more ticks elapse between FollowTarget calls, the camera jumps to its target
)

// FollowTarget moves c to keep target near the centre of a viewport of cols by rows cells, clamped to worldMap and
// skyMarginRows above it. It eases once per elapsed tick, independently of the frame rate. It snaps on the first call,
// after a seek, or if target is outside the viewport.
func (c *Camera) FollowTarget(target world.Vec, tick game.Ticks, cols, rows int, worldMap *world.Map) {
	targetCell := image.Pt(canvas.ToColumnEdge(target), target.Y.ToBlocks())
	centred := targetCell.Sub(image.Pt(cols/2, rows/2))
	viewport := image.Rect(c.X, c.Y, c.X+cols, c.Y+rows)
	elapsed := tick - c.tick
	if !c.hasPosition || !targetCell.In(viewport) || elapsed < 0 || elapsed > maxEasedTicks {
		c.X = centred.X
		c.Y = centred.Y
		elapsed = 0
	}
	for range elapsed {
		c.X = easeCoordinate(c.X, centred.X, cols/16)
		c.Y = easeCoordinate(c.Y, centred.Y, max(rows/8, 2))
	}
	c.X = clampViewport(c.X, cols, 0, 2*worldMap.Width)
	c.Y = clampViewport(c.Y, rows, -skyMarginRows, worldMap.Height)
	c.tick = tick
	c.hasPosition = true
}

// easeCoordinate returns current moved one tick's step towards target, or unchanged if it is within deadZone of it.
func easeCoordinate(current, target, deadZone int) int {
	lag := max(world.Abs(target-current)-deadZone, 0)
	return current + world.Sign(target-current)*((lag+easingDivisor-1)/easingDivisor)
}

// clampViewport returns start adjusted so that a viewport of size cells lies within [low, high). A viewport that is
// larger than that range is centred on it.
func clampViewport(start, size, low, high int) int {
	if excess := size - (high - low); excess > 0 {
		return low - excess/2
	}
	return min(max(start, low), high-size)
}

// BlockAt returns the block shown at col, row of the viewport.
func (c Camera) BlockAt(col, row int) world.Pos { return world.Pos{X: (c.X + col) >> 1, Y: c.Y + row} }

// ConvertBlockToCell returns the viewport coordinates of the left cell of block.
func (c Camera) ConvertBlockToCell(block world.Pos) (col, row int) {
	return 2*block.X - c.X, block.Y - c.Y
}

// ComputeVisibleBlocks returns the blocks that a viewport of cols by rows cells shows, in whole or in part.
func (c Camera) ComputeVisibleBlocks(cols, rows int) image.Rectangle {
	first, last := c.BlockAt(0, 0), c.BlockAt(cols-1, rows-1)
	return image.Rect(first.X, first.Y, last.X+1, last.Y+1)
}
