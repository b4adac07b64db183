package loadtest

import (
	"bytes"
	"image"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// screen is a minimal terminal emulator for the control sequences that the server's encoder emits. It stores one byte
// per cell and no colours, so that a process can run hundreds of them.
type screen struct {
	parser      ansi.Parser
	rows        [][]byte
	x, y        int // the cursor position
	top, bottom int // the first and last rows of the scroll region
}

func newScreen(size windowSize) *screen {
	s := &screen{rows: make([][]byte, size.rows), bottom: size.rows - 1}
	for y := range s.rows {
		s.rows[y] = make([]byte, size.cols)
		clearCells(s.rows[y])
	}
	s.parser.SetParamsSize(parser.MaxParamsSize)
	s.parser.SetDataSize(64)
	s.parser.SetHandler(ansi.Handler{
		Print: s.printRune, Execute: s.handleControlCode, HandleCsi: s.handleCSI, HandleEsc: s.handleReverseIndex,
	})
	return s
}

func clearCells(cells []byte) {
	for x := range cells {
		cells[x] = ' '
	}
}

func (s *screen) parseOutput(data []byte) {
	for _, b := range data {
		s.parser.Advance(b)
	}
}

func (s *screen) moveCursor(x, y int) {
	s.x = min(max(x, 0), len(s.rows[0])-1)
	s.y = min(max(y, 0), len(s.rows)-1)
}

// convertToASCII returns r if it is ASCII, the ASCII form of a menu's border or selection marker, or else '#'.
func convertToASCII(r rune) byte {
	switch {
	case r < utf8.RuneSelf:
		return byte(r)
	case r == '│':
		return '|'
	case r == '▸':
		return '>'
	}
	return '#'
}

func (s *screen) printRune(r rune) {
	s.rows[s.y][s.x] = convertToASCII(r)
	s.moveCursor(s.x+1, s.y)
}

// handleControlCode applies CR, BS or LF. LF on the last row of the scroll region scrolls it up.
func (s *screen) handleControlCode(b byte) {
	switch {
	case b == '\r':
		s.x = 0
	case b == '\b':
		s.moveCursor(s.x-1, s.y)
	case b == '\n' && s.y == s.bottom:
		recycledRow := s.rows[s.top]
		copy(s.rows[s.top:], s.rows[s.top+1:s.bottom+1])
		s.rows[s.bottom] = recycledRow
		clearCells(recycledRow)
	case b == '\n':
		s.moveCursor(s.x, s.y+1)
	}
}

// handleReverseIndex applies a reverse index (ESC M) on the first row of the scroll region, which scrolls it down.
func (s *screen) handleReverseIndex(command ansi.Cmd) {
	if command == 'M' && s.y == s.top {
		recycledRow := s.rows[s.bottom]
		copy(s.rows[s.top+1:], s.rows[s.top:s.bottom])
		s.rows[s.top] = recycledRow
		clearCells(recycledRow)
	}
}

func (s *screen) handleCSI(command ansi.Cmd, params ansi.Params) {
	if command == 'm' { // colours are ignored
		return
	}
	n, _, _ := params.Param(0, 1)
	rowTail := s.rows[s.y][s.x:]
	shiftCount := min(n, len(rowTail))
	switch command {
	case 'A':
		s.moveCursor(s.x, s.y-n)
	case 'B':
		s.moveCursor(s.x, s.y+n)
	case 'C':
		s.moveCursor(s.x+n, s.y)
	case 'D':
		s.moveCursor(s.x-n, s.y)
	case 'H':
		col, _, _ := params.Param(1, 1)
		s.moveCursor(col-1, n-1)
	case 'P': // delete characters
		clearCells(rowTail[copy(rowTail, rowTail[shiftCount:]):])
	case '@': // insert characters
		copy(rowTail[shiftCount:], rowTail)
		clearCells(rowTail[:shiftCount])
	case 'J': // erase the display
		for _, row := range s.rows {
			clearCells(row)
		}
	case 'r': // set the scroll region
		lastRow, _, _ := params.Param(1, len(s.rows))
		s.bottom = min(max(lastRow, 1), len(s.rows)) - 1
		s.top = min(max(n-1, 0), s.bottom)
		s.moveCursor(0, 0)
	}
}

// readRows returns the rows from start up to but excluding end, one per line.
func (s *screen) readRows(start, end int) string {
	return string(bytes.Join(s.rows[start:end], []byte("\n")))
}

func (s *screen) String() string { return s.readRows(0, len(s.rows)) }

// readStatusRows returns the text of the four rows below a match's viewport.
func (s *screen) readStatusRows() string { return s.readRows(len(s.rows)-4, len(s.rows)) }

// hasCursorIn reports whether a match's cursor, drawn as "[]" or "><", starts inside area.
func (s *screen) hasCursorIn(area image.Rectangle) bool {
	area = area.Intersect(image.Rect(0, 0, len(s.rows[0])-1, len(s.rows)))
	for _, row := range s.rows[area.Min.Y:area.Max.Y] {
		for x := area.Min.X; x < area.Max.X; x++ {
			if row[x] == '[' && row[x+1] == ']' || row[x] == '>' && row[x+1] == '<' {
				return true
			}
		}
	}
	return false
}
