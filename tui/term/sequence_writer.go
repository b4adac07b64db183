package term

import "unicode/utf8"

// unknownState is the value of a cursor coordinate or colour that the writer does not know.
const unknownState = -1

// sequenceWriter appends glyphs and control sequences to out. It tracks the terminal's cursor and colours, so that it
// can omit redundant sequences. Its cursor and scrolling methods use only VT100 sequences.
type sequenceWriter struct {
	out    []byte
	codes  *depthCodes
	depth  ColourDepth
	x, y   int
	fg, bg int // the terminal's current colours as colourID values, or unknownState
	// isAtRightEdge means that the last column was just written. Terminals disagree on the cursor position after that, but
	// after a line feed all have it in the last column.
	isAtRightEdge  bool
	hasLimitedFont bool
}

// clearScreenAndResetState resets the attributes and erases the screen, and reinitialises w for codes and target.
func (w *sequenceWriter) clearScreenAndResetState(codes *depthCodes, target Target) {
	*w = sequenceWriter{
		out: append(w.out, "\x1b[m\x1b[2J"...), codes: codes,
		depth: target.Depth, hasLimitedFont: target.HasLimitedFont,
		x: unknownState, y: unknownState, fg: unknownState, bg: unknownState,
	}
	if target.Depth == ASCII {
		w.fg = 0
		w.bg = 0
	}
}

// trackCursorAtRightEdge updates the tracked cursor after a write to the grid's last column. Unless isOversized is set,
// the terminal's cursor stays in that column.
func (w *sequenceWriter) trackCursorAtRightEdge(isOversized bool) {
	if !isOversized {
		w.x--
		w.isAtRightEdge = true
	}
}

// writeColourChange writes an SGR sequence for those of the colour IDs fg and bg that differ from the current ones, if
// any.
func (w *sequenceWriter) writeColourChange(fg, bg int) {
	if fg == w.fg && bg == w.bg {
		return
	}
	out := w.out
	out = append(out, "\x1b["...)
	if fg != w.fg {
		out = append(out, w.codes.fgParams[colourID(fg)]...)
		if bg != w.bg {
			out = append(out, ';')
		}
	}
	if bg != w.bg {
		out = append(out, w.codes.bgParams[colourID(bg)]...)
	}
	out = append(out, 'm')
	w.out = out
	w.fg = fg
	w.bg = bg
}

// moveCursor moves the cursor to x, y with the shortest sequence.
func (w *sequenceWriter) moveCursor(x, y int) {
	dy := y - w.y
	if w.isAtRightEdge && (dy < 1 || dy > maxRepeatCount) {
		w.x = unknownState
	}
	w.isAtRightEdge = false
	absoluteCost := 3 + countDigits(y+1)
	if x > 0 {
		absoluteCost += 1 + countDigits(x+1)
	}
	horizontalCost := computeCursorMoveBytes(x-w.x, x < w.x)
	carriageReturnCost := 1 + computeCursorMoveBytes(x, false)
	if w.x == unknownState {
		horizontalCost = carriageReturnCost + 1
	}
	if w.y == unknownState || computeCursorMoveBytes(dy, dy > 0)+min(horizontalCost, carriageReturnCost) >= absoluteCost {
		w.moveCursorAbsolute(x, y)
		return
	}
	if carriageReturnCost < horizontalCost {
		w.out = append(w.out, '\r')
		w.x = 0
	}
	if dy > 0 {
		w.writeRelativeMove(dy, '\n', 'B')
	} else if dy < 0 {
		w.writeCSI(-dy, 'A')
	}
	if x < w.x {
		w.writeRelativeMove(w.x-x, '\b', 'D')
	} else if x > w.x {
		w.writeCSI(x-w.x, 'C')
	}
	w.x = x
	w.y = y
}

// moveCursorAbsolute moves the cursor to x, y with a CUP sequence.
func (w *sequenceWriter) moveCursorAbsolute(x, y int) {
	w.out = appendDecimal(append(w.out, "\x1b["...), y+1)
	if x > 0 {
		w.out = appendDecimal(append(w.out, ';'), x+1)
	}
	w.out = append(w.out, 'H')
	w.x = x
	w.y = y
	w.isAtRightEdge = false
}

// maxRepeatCount is the longest move for which repeating a control character is shorter than a CSI sequence.
const maxRepeatCount = 3

// writeRelativeMove moves the cursor n cells, by repeating controlCharacter or with the CSI sequence that ends in
// final.
func (w *sequenceWriter) writeRelativeMove(n int, controlCharacter, final byte) {
	if n > maxRepeatCount {
		w.writeCSI(n, final)
		return
	}
	for range n {
		w.out = append(w.out, controlCharacter)
	}
}

// computeCursorMoveBytes returns the bytes needed to move distance cells along one axis. If hasControlCharacter, one
// byte can move one cell in that direction.
func computeCursorMoveBytes(distance int, hasControlCharacter bool) int {
	switch n := abs(distance); {
	case n == 0 || hasControlCharacter && n <= maxRepeatCount:
		return n
	case n == 1:
		return 3
	default:
		return 3 + countDigits(n)
	}
}

// writeCSI writes a CSI sequence with the parameter n and the byte final. It omits n if that is the default, 1.
func (w *sequenceWriter) writeCSI(n int, final byte) {
	out := w.out
	out = append(out, "\x1b["...)
	if n != 1 {
		out = appendDecimal(out, n)
	}
	out = append(out, final)
	w.out = out
}

// scrollRegion moves rows top to bottom-1 up by dy, or down if dy is negative. It uses line feeds and reverse line
// feeds, because the VT100 and the Linux console have no scroll sequence.
func (w *sequenceWriter) scrollRegion(top, bottom, dy int) {
	w.out = appendDecimal(append(w.out, "\x1b["...), top+1)
	w.out = append(appendDecimal(append(w.out, ';'), bottom), 'r')
	lineFeed := "\n"
	edgeRow := bottom - 1
	if dy < 0 {
		lineFeed = "\x1bM"
		edgeRow = top
	}
	w.moveCursorAbsolute(0, edgeRow)
	for range abs(dy) {
		w.out = append(w.out, lineFeed...)
	}
	w.out = append(w.out, "\x1b[r"...)
	w.x = unknownState
	w.y = unknownState
}

// countDigits returns the number of decimal digits of n, capped at 3.
func countDigits(n int) int {
	switch {
	case n < 10:
		return 1
	case n < 100:
		return 2
	}
	return 3
}

// appendDecimal appends n, which must not be negative, in decimal.
func appendDecimal(out []byte, n int) []byte {
	if n >= 10 {
		out = appendDecimal(out, n/10)
	}
	return append(out, byte('0'+n%10))
}

// writeCell writes a single-width cell at the cursor. It may write an upper half block as a lower one with swapped
// colours, to save colour changes. The parameter following, the rest of the row, breaks ties.
func (w *sequenceWriter) writeCell(cell appearance, following []Cell) {
	fg, bg := int(cell.fg), int(cell.bg)
	w.x++
	switch {
	case cell.glyph == ' ':
		// A full block could avoid this colour change, but it is longer, and leaves a gap in many fonts.
		if bg != w.bg {
			w.writeColourChange(w.fg, bg)
		}
		w.out = append(w.out, ' ')
		return
	case cell.glyph == upperHalf && w.canBeBackground(cell.fg) && fg != w.fg && bg != w.bg:
		// At equal cost the lower half is preferred, because many fonts leave a gap above the upper one.
		if fg == w.bg || bg == w.fg || len(following) == 0 || w.codes.bgIDs[following[0].BG()] != cell.bg {
			cell.glyph, fg, bg = lowerHalf, bg, fg
		}
	}
	if fg != w.fg || bg != w.bg {
		w.writeColourChange(fg, bg)
	}
	w.out = utf8.AppendRune(w.out, cell.glyph)
}
