package hud

import (
	"image"
	"strconv"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/game/rules"
	"infection/tui/modeui"
	"infection/tui/palette"
	"infection/tui/term"
	"infection/tui/ui"
)

// minWideWidth is the minimum window width, in cells, of the wide layout, which has longer bars and more labels.
const minWideWidth = 110

// rowWriter writes cells from left to right, and clips them to grid. It also records which key's cells contain
// clickedCell, so that the same code draws the HUD and, with an empty grid, hit-tests it.
type rowWriter struct {
	grid          *term.Grid
	rowCells      []term.Cell // row y of grid, or nil if grid has no such row
	width, height int         // the window's size, in cells
	layout        modeui.HUDLayout
	x, y          int // the column and row of the next cell to write
	background    term.ColourIndex
	clickedCell   image.Point
	clickedKey    rune
	hasLabelSpace bool // the buttons' labels fit in the rest of the row, even in a small window
}

// startRow moves to column 1 of row y, and resets the background.
func (w *rowWriter) startRow(y int) {
	w.x = 1
	w.y = y
	w.background = palette.Panel
	w.rowCells = nil
	if y >= 0 && y < w.grid.H {
		w.rowCells = w.grid.Row(y)
	}
}

func (w *rowWriter) isWide() bool { return w.width >= minWideWidth }

func (w *rowWriter) isTall() bool { return w.height >= minTallHeight }

func (w *rowWriter) writeText(text string, colour term.ColourIndex) {
	w.x = w.grid.DrawText(w.x, w.y, text, colour, w.background)
}

// writeLowerCase writes text in lower case, one cell per rune.
func (w *rowWriter) writeLowerCase(text string, colour term.ColourIndex) {
	for _, r := range text {
		if r < 'a' || r > 'z' { // avoids unicode.ToLower for the common case
			r = unicode.ToLower(r)
		}
		w.writeCell(term.NewCell(r, colour, w.background))
	}
}

// writeRepeatedGlyph writes glyph count times, or not at all if count is negative.
func (w *rowWriter) writeRepeatedGlyph(glyph rune, count int, colour term.ColourIndex) {
	for cell := term.NewCell(glyph, colour, w.background); count > 0; count-- {
		w.writeCell(cell)
	}
}

func (w *rowWriter) writeCell(cell term.Cell) {
	if uint(w.x) < uint(len(w.rowCells)) {
		w.rowCells[w.x] = cell
	}
	w.x++
}

func (w *rowWriter) writeSpaces(count int) { w.writeRepeatedGlyph(' ', count, palette.Text) }

// writeNumber writes value, padded on the right to minWidth cells so that the following text does not move with it.
func (w *rowWriter) writeNumber(value, minWidth int, colour term.ColourIndex) {
	var buffer [20]byte
	digits := strconv.AppendInt(buffer[:0], int64(value), 10)
	for _, digit := range digits {
		w.writeCell(term.NewCell(rune(digit), colour, w.background))
	}
	w.writeSpaces(minWidth - len(digits))
}

// writeClock writes duration as minutes and seconds, rounded down, as in "5:07".
func (w *rowWriter) writeClock(duration game.Ticks, colour term.ColourIndex) {
	seconds := int(duration / rules.Second)
	w.writeNumber(seconds/60, 0, colour)
	w.writeRepeatedGlyph(':', 1, colour)
	w.writeNumber(seconds%60/10, 0, colour)
	w.writeNumber(seconds%10, 0, colour)
}

// writeCountdown is writeClock with remaining rounded up, so that it shows 0:00 only once no time remains.
func (w *rowWriter) writeCountdown(remaining game.Ticks, colour term.ColourIndex) {
	w.writeClock(remaining+rules.Second-1, colour)
}

// writeBar writes a bar of width cells, of which the first filledWidth are in colour.
func (w *rowWriter) writeBar(filledWidth, width int, colour term.ColourIndex) {
	w.writeRepeatedGlyph('▬', filledWidth, colour)
	w.writeRepeatedGlyph('─', width-filledWidth, palette.Faint)
}

// writeKeyLabel writes the label of key. For a printable key other than Space it avoids ui.FormatKey, which would
// allocate.
func (w *rowWriter) writeKeyLabel(key rune, colour term.ColourIndex) {
	if key == tea.KeyEscape || key <= ' ' || key > unicode.MaxRune {
		w.writeText(ui.FormatKey(key), colour)
	} else {
		w.writeRepeatedGlyph(unicode.ToUpper(key), 1, colour)
	}
}

// writeTitleAndDescription writes title in titleColour, and then description.
func (w *rowWriter) writeTitleAndDescription(title, description string, titleColour term.ColourIndex) {
	w.writeText(title, titleColour)
	w.writeSpaces(1)
	w.writeText(description, palette.Text)
}

// hitTestKey sets clickedKey to key if clickedCell is among the cells written on this row since column startX.
func (w *rowWriter) hitTestKey(key rune, startX int) {
	if w.y == w.clickedCell.Y && startX <= w.clickedCell.X && w.clickedCell.X < w.x {
		w.clickedKey = key
	}
}

// computeFilledWidth returns the cell count that value/total fills in a bar of barWidth cells, at most barWidth. It
// rounds up, so that any positive value fills at least one cell.
func computeFilledWidth[T ~int | ~int32](value, total T, barWidth int) int {
	return int(min((int64(max(value, 0))*int64(barWidth)+int64(total)-1)/int64(max(total, 1)), int64(barWidth)))
}

// roundUpToSeconds converts remaining to whole seconds, rounding up, so that a countdown shows 0 only at its end.
func roundUpToSeconds(remaining game.Ticks) int {
	return int((remaining + rules.Second - 1) / rules.Second)
}
