package term

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// queueDamagedCells adds to batch the cells of row y, within damaged, whose appearance changed, and records them in
// e.screen. With HasGlyphOverhang it also adds the neighbours of a replaced non-ASCII glyph. It stops and reports false
// at a glyph of ambiguous width.
func (e *Encoder) queueDamagedCells(batch *runBatch, grid *Grid, y int, damaged damage) bool {
	if e.target.HasGlyphOverhang {
		damaged.end = min(damaged.end+1, grid.W)
	}
	next, current := grid.Row(y)[:damaged.end], e.screen.Row(y)[:damaged.end]
	overhangX := -1 // the column into which the last replaced glyph may have painted, or -1 if none
	lastQueuedX := -1
	for x := damaged.start; x < len(next); x++ {
		cell := next[x]
		if cell == current[x] && x != overhangX {
			x = findFirstMismatch(next, current, x)
			if x == len(next) {
				break
			}
			cell = next[x]
		}
		newAppearance := e.computeAppearance(cell)
		oldCell := current[x]
		if newAppearance.glyph != ' ' && newAppearance.glyph != upperHalf && !isSingleWidth(newAppearance.glyph) {
			return false
		}
		current[x] = cell
		if oldCell != unknownCell {
			switch oldAppearance := e.computeAppearance(oldCell); {
			case newAppearance == oldAppearance && x != overhangX:
				continue
			case newAppearance != oldAppearance && e.target.HasGlyphOverhang && oldAppearance.glyph >= utf8.RuneSelf:
				overhangX = x + 1
				if lastQueuedX < x-1 {
					e.queueCell(batch, grid, x-1, y, e.computeAppearance(next[x-1]))
				}
			}
		}
		e.queueCell(batch, grid, x, y, newAppearance)
		lastQueuedX = x
	}
	return true
}

// moveCursorOrRewriteCells moves the cursor to x, y. For a short move to the right it rewrites the intervening cells of
// row instead, if they need no colour change and take one byte each.
func (e *Encoder) moveCursorOrRewriteCells(row []Cell, x, y int) {
	if y != e.y || e.x < 0 || x < e.x || x-e.x > 3 {
		e.moveCursor(x, y)
		return
	}
	for e.x < x {
		cell := e.computeAppearance(row[e.x])
		if int(cell.bg) != e.bg || cell.glyph != ' ' && (int(cell.fg) != e.fg || cell.glyph >= utf8.RuneSelf) {
			e.moveCursor(x, y)
			return
		}
		e.out = append(e.out, byte(cell.glyph))
		e.x++
	}
}

// repaintRow writes all of row y, and reports whether it has a glyph whose width differs between terminals. It
// repositions the cursor after each such glyph, so that a different width corrupts no other cell.
func (e *Encoder) repaintRow(grid *Grid, y int) (hasAmbiguousWidth bool) {
	row := grid.Row(y)
	copy(e.screen.Row(y), row)
	for x := 0; x < len(row); x++ {
		e.moveCursor(x, y)
		cell := e.computeAppearance(row[x])
		if isSingleWidth(cell.glyph) {
			e.writeCell(cell, row[x+1:])
			continue
		}
		hasAmbiguousWidth = true
		glyph := grid.resolveGlyphText(row[x])
		width := ansi.StringWidth(glyph)
		isIntact := width == 1 || width == 2 && x+1 < len(row) && row[x+1].Rune() == wideTailGlyph
		if !isIntact || !isVisibleCluster(glyph) || x+width >= len(row) {
			e.writeCell(appearance{' ', 0, cell.bg}, nil)
			continue
		}
		e.writeColourChange(int(cell.fg), int(cell.bg))
		e.out = append(e.out, "  \b\b"[2-width:2+width]...) // erases the cells, in case the glyph is narrower
		e.out = append(e.out, glyph...)
		e.x = unknownState
		x += width - 1
	}
	e.x = unknownState
	return hasAmbiguousWidth
}
