package ingame

import (
	"strings"

	"infection/game"
	"infection/game/rules"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

// formatLifeGraph plots both sides' life over time in width cells: the humans' upward from the time axis and the
// virus's downward, in rowsPerSide rows each. It returns "" if view.LifeHistory is empty or the mode has no sides.
func formatLifeGraph(view *game.View, width, rowsPerSide int) string {
	const labelWidth = 7
	if len(view.LifeHistory) == 0 || !view.Mode.Info().HasSides {
		return ""
	}
	plotWidth := width - labelWidth
	lines := make([]string, 2*rowsPerSide+1)
	for row := range rowsPerSide {
		var humanLabel, virusLabel string
		if row == 0 {
			humanLabel = pages.FormatSide(rules.Human)
			virusLabel = pages.FormatSide(rules.Virus)
		}
		plotRow := lifeGraphRow{view: view, width: plotWidth, index: row, rowCount: rowsPerSide}
		humanBars := ui.Colourize(palette.Human, plotRow.formatBars(0, "▄"))
		virusBars := ui.Colourize(palette.Virus, plotRow.formatBars(1, "▀"))
		lines[rowsPerSide-1-row] = ui.FitWidth(humanLabel, labelWidth) + humanBars
		lines[rowsPerSide+1+row] = ui.FitWidth(virusLabel, labelWidth) + virusBars
	}
	endTime := view.Tick.FormatClock()
	axis := "0:00 " + strings.Repeat("─", plotWidth-len(endTime)-len("0:00  ")) + " " + endTime
	lines[rowsPerSide] = ui.DimText(ui.FitWidth("life", labelWidth) + axis)
	return ui.JoinLines(lines...)
}

// lifeGraphRow is one of the rowCount rows on each side of the time axis. Index 0 is next to the axis.
type lifeGraphRow struct {
	view            *game.View
	width           int
	index, rowCount int
}

// formatBars returns the row's cells for the team with teamIndex in View.LifeHistory. halfGlyph is a half-filled cell.
func (r lifeGraphRow) formatBars(teamIndex int, halfGlyph string) string {
	history := r.view.LifeHistory
	glyphs := [...]string{" ", halfGlyph, "█"}
	var cells strings.Builder
	for x := range r.width {
		lifePercent := int(history[x*(len(history)-1)/(r.width-1)][teamIndex])
		halfCells := (lifePercent*2*r.rowCount+99)/100 - 2*r.index
		cells.WriteString(glyphs[min(max(halfCells, 0), 2)])
	}
	return cells.String()
}
