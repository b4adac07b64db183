package tiles

import (
	"image"

	"infection/tui/term"
)

// The size of a tile in cells, which equals the size of a chunk.
const (
	tileColBits, tileRowBits = 4, 3
	tileCols, tileRows       = 1 << tileColBits, 1 << tileRowBits
)

// The terrain animation is a loop of phases, each of which replaces a few cells.
const (
	phaseCount    = 16
	ticksPerPhase = 8
)

// tile is a rendered chunk. It is immutable once renderTile has returned it, so Layers read it without a lock.
type tile struct {
	cells         [tileRows][tileCols]term.Cell
	origin        image.Point // the top left cell, in world coordinates
	animatedCells []animatedCell
	phaseMask     uint16 // bit n is set if an animated cell has phase n
}

// animatedCell replaces the tile's cell at col, row during one phase.
type animatedCell struct {
	cell            term.Cell
	col, row, phase uint8
}

func (t *tile) addAnimatedCell(animated animatedCell) {
	t.animatedCells = append(t.animatedCells, animated)
	t.phaseMask |= 1 << animated.phase
}

// copyRegion copies region, in tile coordinates, to the start of dst, whose rows begin stride cells apart.
func (t *tile) copyRegion(dst []term.Cell, stride int, region image.Rectangle) {
	rows := t.cells[region.Min.Y:region.Max.Y]
	if region.Dx() < tileCols {
		for y := range rows {
			copy(dst[y*stride:], rows[y][region.Min.X:region.Max.X])
		}
		return
	}
	for y, row := range rows { // copying through the variable row lets the compiler inline the move
		*(*[tileCols]term.Cell)(dst[y*stride:]) = row
	}
}
