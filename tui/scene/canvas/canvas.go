// Package canvas draws in world coordinates on the part of a term.Grid that shows them.
//
// It uses three units. A cell is one terminal character, addressed by col and row from the top left of the map. A block
// is two columns by one row. A pixel is one column by half a row.
package canvas

import (
	"image"

	"infection/tui/palette"
	"infection/tui/term"
	"infection/world"
)

// Canvas maps a rectangle of a grid to a window of world cells, and clips drawing to that window.
type Canvas struct {
	grid        *term.Grid
	cells       []term.Cell     // all cells of grid, in row-major order
	originIndex int             // the index in cells of world cell 0, 0; it may be out of range
	window      image.Rectangle // the visible cells, in world coordinates
	gridOffset  image.Point     // the offset that converts world coordinates to grid coordinates
	style       Style
}

// New returns a canvas on area of grid. origin is the world cell that the top left cell of area shows.
func New(grid *term.Grid, area image.Rectangle, origin image.Point, depth term.ColourDepth) Canvas {
	gridOffset := area.Min.Sub(origin)
	return Canvas{
		grid:        grid,
		cells:       grid.Cells(),
		originIndex: gridOffset.Y*grid.W + gridOffset.X,
		window:      area.Intersect(image.Rect(0, 0, grid.W, grid.H)).Sub(gridOffset),
		gridOffset:  gridOffset,
		style:       SelectStyle(depth),
	}
}

// Style returns the style that suits the terminal's colour depth.
func (c *Canvas) Style() Style { return c.style }

// Window returns the visible cells, in world coordinates.
func (c *Canvas) Window() image.Rectangle { return c.window }

// ClipAbove returns a canvas on the same grid whose window excludes the rows above row.
func (c *Canvas) ClipAbove(row int) Canvas {
	clipped := *c
	clipped.window.Min.Y = max(c.window.Min.Y, row)
	return clipped
}

// IsNearWindow reports whether position is in the window or at most marginBlocks outside it.
func (c *Canvas) IsNearWindow(position world.Vec, marginBlocks int) bool {
	return c.MeasureDistanceFromWindow(position) <= marginBlocks
}

// MeasureDistanceFromWindow returns the distance in blocks from the window to position, along the axis where it is
// larger. It is 0 or negative inside the window.
func (c *Canvas) MeasureDistanceFromWindow(position world.Vec) int {
	p, w := ToCell(position), &c.window
	return max((w.Min.X-p.X+1)>>1, (p.X-w.Max.X+2)>>1, w.Min.Y-p.Y, p.Y-w.Max.Y+1)
}

// CellAt returns a pointer to the cell at col, row, or nil if it is outside the window.
func (c *Canvas) CellAt(col, row int) *term.Cell {
	if w := &c.window; col < w.Min.X || col >= w.Max.X || row < w.Min.Y || row >= w.Max.Y {
		return nil
	}
	return &c.cells[c.originIndex+row*c.grid.W+col]
}

// LocateCellInBuffer returns the grid's cells, the index in them of the cell at col, row, and the row stride. It is for
// loops that clip once instead of per cell: the caller must write only inside Window.
func (c *Canvas) LocateCellInBuffer(col, row int) (cells []term.Cell, index, stride int) {
	return c.cells, c.originIndex + row*c.grid.W + col, c.grid.W
}

// SetCell replaces the cell at col, row, background included.
func (c *Canvas) SetCell(col, row int, cell term.Cell) {
	if target := c.CellAt(col, row); target != nil {
		*target = cell
	}
}

// DrawRune overlays r on the cell at col, row, as OverlayRune does. It does nothing outside the window.
func (c *Canvas) DrawRune(col, row int, r rune, fg term.ColourIndex) {
	if cell := c.CellAt(col, row); cell != nil {
		*cell = OverlayRune(*cell, r, fg)
	}
}

// DrawGlyph draws the style's variant of glyph over the cell at col, row.
func (c *Canvas) DrawGlyph(col, row int, glyph Glyph, fg term.ColourIndex) {
	c.DrawRune(col, row, glyph[c.style], fg)
}

// DrawGlyphAt draws the style's variant of glyph over the cell that contains position.
func (c *Canvas) DrawGlyphAt(position world.Vec, glyph Glyph, fg term.ColourIndex) {
	cell := ToCell(position)
	c.DrawRune(cell.X, cell.Y, glyph[c.style], fg)
}

// DrawBlockGlyphs draws left and right over the two cells of block.
func (c *Canvas) DrawBlockGlyphs(block world.Pos, left, right Glyph, fg term.ColourIndex) {
	c.DrawRune(2*block.X, block.Y, left[c.style], fg)
	c.DrawRune(2*block.X+1, block.Y, right[c.style], fg)
}

// DrawPixel colours half a cell and keeps the other half. In StyleASCII it writes asciiFallback to the cell instead.
func (c *Canvas) DrawPixel(pixel image.Point, colour term.ColourIndex, asciiFallback rune) {
	cell := c.CellAt(pixel.X, pixel.Y>>1)
	switch {
	case cell == nil:
	case c.style == StyleASCII:
		*cell = term.NewCell(asciiFallback, colour, palette.Void)
	case pixel.Y&1 == 0:
		*cell = term.NewCell('▀', colour, FindDominantColour(*cell, BottomHalf))
	default:
		*cell = term.NewCell('▄', colour, FindDominantColour(*cell, TopHalf))
	}
}

// DrawParticle draws a small mark at position: a quadrant block in StyleUnicode, otherwise a full stop or apostrophe.
func (c *Canvas) DrawParticle(position world.Vec, colour term.ColourIndex) {
	pixel := ToPixel(position)
	r := '.'
	if c.style == StyleUnicode {
		quadrant := TopLeft << (pixel.Y&1*2 + (4*position.X).ToBlocks()&1)
		r = quadrant.ToRune(StyleUnicode)
	} else if pixel.Y&1 == 0 {
		r = '\''
	}
	c.DrawRune(pixel.X, pixel.Y>>1, r, colour)
}

// DrawRing draws glyph at radius from centre in every step-th of the DirectionCount directions, offset by phase.
func (c *Canvas) DrawRing(centre world.Vec, radius world.Fixed, step, phase int, glyph Glyph, fg term.ColourIndex) {
	for direction := phase % step; direction < DirectionCount; direction += step {
		c.DrawGlyphAt(centre.Add(NewPolarVector(direction, radius)), glyph, fg)
	}
}

// DrawCentredText draws ASCII text over the cells of row, centred on col.
func (c *Canvas) DrawCentredText(col, row int, text []byte, fg term.ColourIndex) {
	for i, r := range text {
		c.DrawRune(col-len(text)/2+i, row, rune(r), fg)
	}
}

// DrawText draws Unicode text from col, row. It clips to the grid, not to the window.
func (c *Canvas) DrawText(col, row int, text string, fg, bg term.ColourIndex) {
	c.grid.DrawText(col+c.gridOffset.X, row+c.gridOffset.Y, text, fg, bg)
}
