package term

import (
	"cmp"
	"math"
	"slices"
)

// unknownCell marks a cell of Encoder.screen whose content on the terminal is not known, so that it is repainted.
const unknownCell = Cell(unknownGlyph)

// Target describes the terminal for which an encoder writes.
type Target struct {
	Depth         ColourDepth
	CanShiftRows  bool // the terminal can insert and delete characters (ICH, DCH)
	HasSyncOutput bool // the terminal supports synchronized output (mode 2026)
	// IsOversized means that the window may be larger than the grid, so the encoder cannot rely on its right edge.
	IsOversized bool
	// HasLimitedFont means that the font may be one that ships with Windows, and lacks many block and line glyphs.
	HasLimitedFont bool
	// HasGlyphOverhang means that a block glyph may paint one pixel of each adjacent cell, which stays when the glyph is
	// erased.
	HasGlyphOverhang bool
}

// Encoder tracks a terminal's screen, and produces the bytes that change it to the next grid. The terminal must have
// autowrap disabled, as [EnterSequence] leaves it, and must receive the bytes unmodified. An Encoder is not safe for
// concurrent use.
type Encoder struct {
	palette       *Palette
	target        Target
	screen        Grid // the content of the terminal
	rows          []rowState
	rowOrder      []int      // scratch buffer of encodeRowsByPriority
	hint          ScrollHint // the scroll hint of the latest frame
	isScreenKnown bool       // screen and rows match the terminal
	sequenceWriter
}

// rowState is the encoder's record of one row of the terminal.
type rowState struct {
	cameraX           int  // the camera's X position when the row was last updated
	deferredFrames    int  // the number of consecutive frames that skipped the row because of maxBytes
	hasAmbiguousWidth bool // the row has a glyph whose width differs between terminals
	// The remaining fields are set by planRowUpdates for the current frame.
	shiftCols int
	damage
}

// NewEncoder returns an encoder whose first frame clears and paints the whole screen.
func NewEncoder(palette *Palette, target Target) *Encoder {
	return &Encoder{palette: palette, target: target}
}

// SetTarget updates the terminal's capabilities. A change of colour depth or font makes the next frame a full repaint.
func (e *Encoder) SetTarget(target Target) {
	e.isScreenKnown = e.isScreenKnown && target.Depth == e.target.Depth && target.HasLimitedFont == e.target.HasLimitedFont
	e.target = target
}

// Invalidate makes the next frame clear and paint the whole screen.
func (e *Encoder) Invalidate() { e.isScreenKnown = false }

// Encode appends to dst the bytes that make the terminal show grid, and none if it already does. If maxBytes is above
// 0, it may exceed that limit by up to about two rows, and isComplete is false if rows remain for the next call.
func (e *Encoder) Encode(dst []byte, grid *Grid, hint ScrollHint, maxBytes int) (out []byte, isComplete bool) {
	if grid.W == 0 || grid.H == 0 {
		return dst, true
	}
	e.out = dst
	if e.target.HasSyncOutput {
		e.out = append(e.out, beginSync...)
	}
	start := len(e.out)

	hint.Top, hint.Bottom = max(hint.Top, 0), min(hint.Bottom, grid.H)
	if !e.isScreenKnown || grid.W != e.screen.W || grid.H != e.screen.H {
		e.resetScreen(grid, hint)
	}
	e.syncClusters(grid)
	if dy := hint.CameraY - e.hint.CameraY; dy != 0 && e.isScrollCheaper(grid, hint, dy) {
		e.scrollRows(hint, dy)
	}
	e.hint = hint

	// Cost estimates are approximate, so top-down order, the cheapest, is used only up to half of maxBytes.
	var batch runBatch
	if estimate := e.planRowUpdates(grid); maxBytes > 0 && 2*estimate > maxBytes {
		isComplete = e.encodeRowsByPriority(&batch, grid, start+maxBytes)
	} else {
		isComplete = e.encodeRowsTopDown(&batch, grid, start+cmp.Or(maxBytes, math.MaxInt32))
	}
	e.flushBatch(&batch, grid)

	out = e.out
	e.out = nil
	if len(out) == start {
		return dst, isComplete
	}
	if e.target.HasSyncOutput {
		out = append(out, endSync...)
	}
	return out, isComplete
}

// resetScreen clears the terminal, sizes e.screen and e.rows for grid, and marks every cell unknown.
func (e *Encoder) resetScreen(grid *Grid, hint ScrollHint) {
	if grid.W != e.screen.W || grid.H != e.screen.H {
		e.screen = *NewGrid(grid.W, grid.H)
		e.rows = make([]rowState, grid.H)
	}
	e.screen.Fill(unknownCell)
	clear(e.rows)
	e.hint = hint
	e.isScreenKnown = true
	e.clearScreenAndResetState(&e.palette.depths[e.target.Depth], e.target)
}

// syncClusters copies grid's cluster table to e.screen, and marks as unknown the cells whose cluster index changes
// meaning.
func (e *Encoder) syncClusters(grid *Grid) {
	if slices.Equal(e.screen.clusters, grid.clusters) {
		return
	}
	for y := range e.rows {
		if !e.rows[y].hasAmbiguousWidth {
			continue
		}
		cells := e.screen.Row(y)
		for x, c := range cells {
			if c.isCluster() && e.screen.resolveGlyphText(c) != grid.resolveGlyphText(c) {
				cells[x] = unknownCell
			}
		}
	}
	e.screen.clusters = append(e.screen.clusters[:0], grid.clusters...)
}

// computeRowShift returns the number of columns by which row must shift left to match cameraX, or 0 if it cannot be
// shifted.
func (e *Encoder) computeRowShift(row *rowState, cameraX int) int {
	dx := cameraX - row.cameraX
	if !e.target.CanShiftRows || e.target.IsOversized || row.hasAmbiguousWidth || dx >= e.screen.W || dx <= -e.screen.W {
		return 0
	}
	return dx
}

// isScrollCheaper reports whether scrolling by dy rows reduces the output, as estimated from a sample of rows. It
// typically does not for a uniform sky, or if a panel covers most of the scrolling rows.
func (e *Encoder) isScrollCheaper(grid *Grid, hint ScrollHint, dy int) bool {
	height := hint.Bottom - hint.Top
	if dy >= height || dy <= -height {
		return false
	}
	const stride = 4 // only every stride-th row is sampled
	top, bottom := hint.Top+max(-dy, 0), hint.Bottom-max(dy, 0)
	estimateCost := func(dy, maxCost int) (cost int) {
		for y := top; y < bottom && cost <= maxCost; y += stride {
			dx := e.computeRowShift(&e.rows[y+dy], hint.CameraX)
			cost += measureShiftedDamage(grid.Row(y), e.screen.Row(y+dy), dx, maxCost-cost).cost
		}
		return cost
	}
	scrolledCost := estimateCost(dy, math.MaxInt) + (scrollCost+abs(dy)*grid.W)/stride
	return estimateCost(0, scrolledCost) > scrolledCost
}

// scrollRows moves rows hint.Top to hint.Bottom-1 up by dy, or down if dy is negative, on the terminal and in e.screen
// and e.rows.
func (e *Encoder) scrollRows(hint ScrollHint, dy int) {
	e.scrollRegion(hint.Top, hint.Bottom, dy)
	shiftCells(e.screen.cells[hint.Top*e.screen.W:hint.Bottom*e.screen.W], dy*e.screen.W)
	rows := e.rows[hint.Top:hint.Bottom]
	if dy > 0 {
		clear(rows[copy(rows, rows[dy:]):])
	} else {
		copy(rows[-dy:], rows)
		clear(rows[:-dy])
	}
}

// shiftCells moves cells towards index 0 by n positions, or away from it if n is negative. The uncovered cells become
// unknown, because terminals disagree on the colour of erased cells.
func shiftCells(cells []Cell, n int) {
	if n > 0 {
		fillCells(cells[copy(cells, cells[n:]):], unknownCell)
	} else {
		copy(cells[-n:], cells)
		fillCells(cells[:-n], unknownCell)
	}
}

// planRowUpdates sets the shift and the damage of each row, and returns the frame's estimated size in bytes.
func (e *Encoder) planRowUpdates(grid *Grid) (cost int) {
	for y := range e.rows {
		row := &e.rows[y]
		next, current := grid.Row(y), e.screen.Row(y)
		row.shiftCols = 0
		row.damage = damage{}
		if areCellsEqual(next, current) {
			row.cameraX = e.hint.CameraX
			row.deferredFrames = 0
			continue
		}
		if e.isScrollingRow(y) {
			row.shiftCols = e.computeRowShift(row, e.hint.CameraX)
		}
		row.damage = measureShiftedDamage(next, current, row.shiftCols, math.MaxInt)
		if row.shiftCols != 0 {
			if unshifted := measureDamage(next, current, row.cost); unshifted.cost <= row.cost {
				row.shiftCols = 0
				row.damage = unshifted
			}
		}
		cost += row.cost
	}
	return cost
}

// encodeRowsTopDown performs all planned shifts, then encodes the damaged rows from the top until len(e.out) reaches
// maxLength. It encodes at least one row, and reports whether it encoded all.
func (e *Encoder) encodeRowsTopDown(batch *runBatch, grid *Grid, maxLength int) (isComplete bool) {
	for y := range e.rows { // shifts all rows before painting any, so the cursor passes down the left edge once
		if e.rows[y].shiftCols != 0 {
			e.shiftRow(y)
		}
	}
	isComplete = true
	lengthAfterShifts := len(e.out)
	for y := range e.rows {
		if e.rows[y].cost > 0 {
			isComplete = e.encodeRow(batch, grid, y, max(maxLength, lengthAfterShifts+1)) && isComplete
		}
	}
	return isComplete
}

// encodeRowsByPriority encodes the damaged fixed rows and then the scrolling ones, until len(e.out) reaches maxLength,
// and reports whether it encoded all. Each group gets at least one row, so that neither can starve the other.
func (e *Encoder) encodeRowsByPriority(batch *runBatch, grid *Grid, maxLength int) (isComplete bool) {
	// Rows near the centre come first. Each deferred frame reduces a row's distance by rowsPerDeferredFrame.
	const rowsPerDeferredFrame = 4
	computeRank := func(y int) int {
		return abs(y-(e.hint.Top+e.hint.Bottom)/2) - rowsPerDeferredFrame*e.rows[y].deferredFrames
	}
	isComplete = true
	for _, isScrolling := range [...]bool{false, true} {
		e.rowOrder = e.rowOrder[:0]
		for y := range e.rows {
			if e.rows[y].cost > 0 && e.isScrollingRow(y) == isScrolling {
				e.rowOrder = append(e.rowOrder, y)
			}
		}
		slices.SortStableFunc(e.rowOrder, func(y1, y2 int) int { return computeRank(y1) - computeRank(y2) })
		e.flushBatch(batch, grid)
		maxLength = max(maxLength, len(e.out)+1)
		for _, y := range e.rowOrder {
			isComplete = e.encodeRow(batch, grid, y, maxLength) && isComplete
		}
	}
	return isComplete
}

func (e *Encoder) isScrollingRow(y int) bool { return y >= e.hint.Top && y < e.hint.Bottom }

// shiftRow performs the planned shift of row y, by deleting or inserting characters at its left edge.
func (e *Encoder) shiftRow(y int) {
	row := &e.rows[y]
	e.moveCursor(0, y)
	if row.shiftCols > 0 {
		e.writeCSI(row.shiftCols, 'P')
	} else {
		e.writeCSI(-row.shiftCols, '@')
	}
	shiftCells(e.screen.Row(y), row.shiftCols)
	row.shiftCols = 0
	row.cameraX = e.hint.CameraX
}

// encodeRow shifts row y as planned and queues its changed cells in batch, or rewrites the whole row if it has a glyph
// of ambiguous width. If the output has reached maxLength, it defers the row and reports false.
func (e *Encoder) encodeRow(batch *runBatch, grid *Grid, y, maxLength int) bool {
	row := &e.rows[y]
	if len(e.out)+batch.computeMaxOutputBytes() >= maxLength {
		e.flushBatch(batch, grid)
	}
	if len(e.out) >= maxLength {
		row.deferredFrames++
		return false
	}
	if row.shiftCols != 0 {
		e.shiftRow(y)
	}
	if row.hasAmbiguousWidth || !e.queueDamagedCells(batch, grid, y, row.damage) {
		e.flushBatch(batch, grid)
		row.hasAmbiguousWidth = e.repaintRow(grid, y)
	}
	row.cameraX = e.hint.CameraX
	row.deferredFrames = 0
	return true
}
