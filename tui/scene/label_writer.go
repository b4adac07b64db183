package scene

import (
	"image"
	"slices"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"infection/game"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/term"
)

// labelWriter writes text over the world. It drops a label that would overlap an earlier one of the same frame, because
// neither would be legible.
type labelWriter struct {
	canvas   *canvas.Canvas
	reserved []image.Rectangle // the cells of the labels drawn so far
}

// beginFrame sets the canvas to c and clears the reserved cells. Call it at the start of each frame.
func (w *labelWriter) beginFrame(c *canvas.Canvas) {
	w.canvas = c
	w.reserved = w.reserved[:0]
}

// reserveCells reserves width cells from col, row. It reports false, and reserves none, if any is already reserved.
func (w *labelWriter) reserveCells(col, row, width int) bool {
	bounds := image.Rect(col, row, col+width, row+1)
	if slices.ContainsFunc(w.reserved, bounds.Overlaps) {
		return false
	}
	w.reserved = append(w.reserved, bounds)
	return true
}

// drawNameTag draws the name of player centred on col, unless it would overlap another label. A bot's name is in
// brackets.
func (w *labelWriter) drawNameTag(col, row int, player *game.PlayerInfo) {
	if window := w.canvas.Window(); row < window.Min.Y || row >= window.Max.Y {
		return
	}
	width := len(player.Name)
	if utf8.RuneCountInString(player.Name) != width {
		width = ansi.StringWidth(player.Name)
	}
	col -= width / 2
	if !w.reserveCells(col-1, row, width+2) {
		return
	}
	w.canvas.DrawText(col, row, player.Name, selectPlayerColour(player), palette.Background)
	if player.IsBot {
		w.canvas.SetCell(col-1, row, term.NewCell('[', palette.Muted, palette.Background))
		w.canvas.SetCell(col+width, row, term.NewCell(']', palette.Muted, palette.Background))
	}
}

// drawViewerTag draws the name tag "you", for modes in which all bodies look alike.
func (w *labelWriter) drawViewerTag(col, row int) {
	w.drawNameTag(col, row, &game.PlayerInfo{Name: "you"})
}

// drawCaption draws ASCII text centred on col, on an opaque background, unless it would overlap another label.
func (w *labelWriter) drawCaption(col, row int, text string, fg term.ColourIndex) {
	if !w.reserveCells(col-len(text)/2, row, len(text)) {
		return
	}
	for i, r := range text {
		w.canvas.SetCell(col-len(text)/2+i, row, term.NewCell(r, fg, palette.Background))
	}
}
