package hud

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"infection/tui/palette"
	"infection/tui/term"
	"infection/tui/tutorial"
)

// DrawInstruction draws the tutorial's two rows below the top row: the progress and the goal, and then the hint.
func (s *State) DrawInstruction(grid *term.Grid, instruction tutorial.Instruction) {
	const goalY, hintY = 1, 2
	grid.FillRect(0, goalY, grid.W, tutorialRowCount, term.NewCell(' ', palette.Text, palette.Raised))
	w := &rowWriter{grid: grid, width: grid.W, height: grid.H}
	w.startRow(goalY)
	w.background = palette.Raised
	metGoalCount := instruction.GoalNumber - 1
	w.writeRepeatedGlyph('●', metGoalCount, palette.Success)
	w.writeRepeatedGlyph('○', instruction.GoalCount-metGoalCount, palette.Muted)
	w.writeSpaces(1)
	w.writeText(instruction.Goal, palette.Success)

	w.startRow(hintY)
	w.background = palette.Raised
	s.drawHint(w, instruction.Hint)
}

// drawHint writes hint, with each QWERTY key in square brackets translated to s.KeyboardLayout and highlighted.
func (s *State) drawHint(w *rowWriter, hint string) {
	for hint != "" {
		before, rest, hasKey := strings.Cut(hint, "[")
		w.writeText(before, palette.Text)
		if !hasKey {
			return
		}
		key, _ := utf8.DecodeRuneInString(rest)
		w.writeRepeatedGlyph('[', 1, palette.Muted)
		w.writeKeyLabel(s.KeyboardLayout.FromQWERTY(unicode.ToLower(key)), palette.Gold)
		w.writeRepeatedGlyph(']', 1, palette.Muted)
		_, hint, _ = strings.Cut(rest, "]")
	}
}

// DrawMarker draws arrows on both sides of the block whose left cell is at x, y. If that block is outside the world's
// rows, or leaves no column for an arrow, it draws one arrow at the nearest edge, pointing towards the block.
func (s *State) DrawMarker(grid *term.Grid, x, y int) {
	top, bottom := s.ComputeWorldRows(grid.H)
	drawArrow := func(x, y int, glyph rune) { grid.Set(x, y, term.NewCell(glyph, palette.Background, palette.Gold)) }
	clampedX, clampedY := min(max(x, 1), grid.W-3), min(max(y, top), bottom-1)
	switch {
	case y < clampedY:
		drawArrow(clampedX, clampedY, '▲')
	case y > clampedY:
		drawArrow(clampedX, clampedY, '▼')
	case x < clampedX:
		drawArrow(clampedX, clampedY, '◄')
	case x > clampedX:
		drawArrow(clampedX+1, clampedY, '►')
	default:
		drawArrow(x-1, y, '►')
		drawArrow(x+2, y, '◄')
	}
}
