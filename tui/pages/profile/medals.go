package profile

import (
	"slices"

	"infection/lobby/progress"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

// medalsScreen lists all medals, and highlights those that the player has won.
type medalsScreen struct{ session *pages.Context }

func openMedals(session *pages.Context) { session.Screens.Push(&medalsScreen{session}, nav.Options{}) }

func (s *medalsScreen) BuildPage() ui.Page {
	wonMedals := s.session.Client.User().Medals
	var lines []string
	for _, medal := range progress.ListMedals() {
		title := ui.DimText("○ " + medal.Title)
		if slices.Contains(wonMedals, medal.Name) {
			title = ui.Colourize(palette.Gold, "● "+medal.Title)
		}
		lines = append(lines, ui.ColumnWidths{20, 51}.FormatRow(title, medal.Description))
	}
	return ui.Page{Title: "Medals", Width: 74, Body: ui.JoinLines(lines...), Help: "A medal is won once and kept."}
}
