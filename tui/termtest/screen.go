package termtest

import (
	"fmt"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Cell is one screen position in canonical form, so that cells that look the same are equal. If the foreground is set,
// a full block becomes a space and a lower half block an upper one, with the colours swapped, and a half block of one
// colour becomes a space.
type Cell struct {
	Glyph string // the cell's text; empty for the right half of a wide glyph
	// A colour is "#rrggbb", an index such as "208", or "reverse" for the background of reverse video. It is empty for the
	// terminal's default colour, and for the foreground of a space.
	FG, BG string
}

// Cells returns a copy of the screen, indexed by row and then column.
func (t *Terminal) Cells() [][]Cell {
	t.mu.Lock()
	defer t.mu.Unlock()
	rows := make([][]Cell, t.emulator.Height())
	for y := range rows {
		rows[y] = make([]Cell, t.emulator.Width())
		for x := range rows[y] {
			rows[y][x] = normaliseCell(t.emulator.CellAt(x, y))
		}
	}
	return rows
}

// normaliseCell converts an emulator cell to the canonical form of Cell.
func normaliseCell(c *uv.Cell) Cell {
	cell := Cell{normaliseGlyph(c), formatColour(c.Style.Fg), formatColour(c.Style.Bg)}
	if c.Style.Attrs&uv.AttrReverse != 0 {
		cell.BG = "reverse"
	}
	if cell.Glyph != c.Content && cell.FG != cell.BG {
		cell.FG, cell.BG = cell.BG, cell.FG
	}
	if cell.Glyph == " " {
		cell.FG = ""
	}
	return cell
}

// normaliseGlyph returns the glyph of c in the canonical form of Cell.
func normaliseGlyph(c *uv.Cell) string {
	switch {
	case c.Style.Fg == nil:
	case c.Content == "█", c.Style.Fg == c.Style.Bg && (c.Content == "▀" || c.Content == "▄"):
		return " "
	case c.Content == "▄":
		return "▀"
	}
	return c.Content
}

// formatColour returns c in the notation of Cell.FG and Cell.BG.
func formatColour(c color.Color) string {
	switch c := c.(type) {
	case nil:
		return ""
	case ansi.BasicColor, ansi.IndexedColor:
		return fmt.Sprintf("%d", c)
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// Text returns the glyphs of [Terminal.Cells], one line per row, without trailing spaces.
func (t *Terminal) Text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := make([]string, t.emulator.Height())
	for y := range lines {
		var line strings.Builder
		for x := range t.emulator.Width() {
			line.WriteString(normaliseGlyph(t.emulator.CellAt(x, y)))
		}
		lines[y] = strings.TrimRight(line.String(), " ")
	}
	return strings.Join(lines, "\n")
}

// FindText returns the cell at which the first occurrence of text starts.
func (t *Terminal) FindText(text string) (x, y int, found bool) {
	for y, line := range strings.Split(t.Text(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			return ansi.StringWidth(before), y, true
		}
	}
	return 0, 0, false
}
