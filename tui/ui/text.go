// Package ui renders menus and panels to cells, and handles their keyboard and mouse input. It is generic: a caller
// describes a Page, and a Menu keeps its selection and scroll position.
package ui

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"infection/tui/palette"
	"infection/tui/term"
)

// Colourize returns text, which must be one line, with colour as its foreground. It avoids a Lip Gloss style, which
// would account for a third of the time to render a page.
func Colourize(colour term.ColourIndex, text string) string {
	return ansi.Style{}.ForegroundColor(colour.ToLipGlossColour()).Styled(text)
}

// DimText returns text in palette.Muted, the colour for secondary information.
func DimText(text string) string { return Colourize(palette.Muted, text) }

// HighlightKeys returns text with each "[key]" replaced by that key in palette.Gold, without the brackets.
func HighlightKeys(text string) string {
	var result strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, "[")
		key, after, _ := strings.Cut(rest, "]")
		result.WriteString(before)
		if key != "" {
			result.WriteString(Colourize(palette.Gold, key))
		}
		text = after
	}
	return result.String()
}

// FormatKey returns the label of key, such as "Enter", "←" or "A".
func FormatKey(key rune) string {
	switch key {
	case tea.KeyEnter:
		return "Enter"
	case tea.KeyEscape:
		return "Esc"
	case tea.KeyTab:
		return "Tab"
	case tea.KeySpace:
		return "Space"
	case tea.KeyDown:
		return "↓"
	case tea.KeyLeft:
		return "←"
	case tea.KeyRight:
		return "→"
	}
	return string(unicode.ToUpper(key))
}

// FitWidth pads or truncates the single line text to |width| cells. A negative width aligns text to the right.
func FitWidth(text string, width int) string {
	cellCount := max(width, -width)
	paddingWidth := cellCount - ansi.StringWidth(text)
	if paddingWidth < 0 {
		text = ansi.Truncate(text, cellCount, "…")
		paddingWidth = cellCount - ansi.StringWidth(text)
	}
	padding := strings.Repeat(" ", paddingWidth)
	if width < 0 {
		return padding + text
	}
	return text + padding
}

// ColumnWidths holds the width of each column of a table, in cells. A negative width aligns a column to the right.
type ColumnWidths []int

// FormatRow fits each of cells to its column and joins them with spaces. There may be fewer cells than columns.
func (w ColumnWidths) FormatRow(cells ...string) string {
	fittedCells := make([]string, len(cells))
	for i, cell := range cells {
		fittedCells[i] = FitWidth(cell, w[i])
	}
	return strings.Join(fittedCells, " ")
}

// JoinLines joins lines with line feeds.
func JoinLines(lines ...string) string { return strings.Join(lines, "\n") }

// JoinHorizontal joins multi-line blocks from left to right, aligned at their top lines.
func JoinHorizontal(blocks ...string) string { return lipgloss.JoinHorizontal(lipgloss.Top, blocks...) }

// FormatProgressBar returns a progress bar of width cells, of which the fraction value/total, rounded down, is in
// colour.
func FormatProgressBar(value, total, width int, colour term.ColourIndex) string {
	filledWidth := min(max(value, 0)*width/max(total, 1), width)
	return Colourize(colour, strings.Repeat("▬", filledWidth)) +
		Colourize(palette.Faint, strings.Repeat("─", width-filledWidth))
}

// wrapText returns the lines of text after wrapping it to width cells, or nil if text is empty.
func wrapText(text string, width int) []string {
	if text == "" {
		return nil
	}
	return strings.Split(lipgloss.Wrap(text, width, ""), "\n")
}
