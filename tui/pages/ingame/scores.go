package ingame

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/game/rules"
	"infection/tui/modeui"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

const scoresHelp = "Kills count bodies, units, buildings and homes. Siege is damage to the Lander or a core. " +
	"You see your own team's figures in full, and the enemy's when the match is over."

type scoresPanel struct{ session *pages.Context }

func openScoresPanel(session *pages.Context, viewSource func() *game.View) {
	openPanel(session, viewSource, &scoresPanel{session})
}

func (p *scoresPanel) buildPage(view *game.View) ui.Page {
	return ui.Page{
		Title: "Scores", Width: 74, Body: formatScoreboard(view), Help: scoresHelp,
		Shortcuts: []ui.Item{{Key: tea.KeyTab, OnActivate: p.session.Screens.GoBack}},
	}
}

// formatScoreboard returns the table of the players' statistics that view reveals.
func formatScoreboard(view *game.View) string {
	if view.Mode.Info().HasSides {
		return ui.JoinLines(formatSideScores(view, rules.Human), formatSideScores(view, rules.Virus))
	}
	return formatRanking(view)
}

// formatSideScores returns a heading and one line for each player on side.
func formatSideScores(view *game.View, side rules.Side) string {
	columns := modeui.Lookup(view.Mode).ListScoreColumns(view, side)
	widths := appendScoreWidths(ui.ColumnWidths{20, 8}, columns)
	headings := []string{pages.FormatSide(side), ""}
	for _, column := range columns {
		headings = append(headings, ui.DimText(column.Heading))
	}
	lines := []string{widths.FormatRow(headings...)}
	for player := range view.Players {
		if player.Side == side {
			cells := []string{formatPlayerName(player), ui.DimText(player.ResolveClass(view.Rules).Title)}
			lines = append(lines, widths.FormatRow(appendScoreCells(cells, columns, view, player)...))
		}
	}
	return ui.JoinLines(lines...)
}

// formatRanking returns the scoreboard of a mode without sides, best player first.
func formatRanking(view *game.View) string {
	mode := modeui.Lookup(view.Mode)
	columns := mode.ListScoreColumns(view, rules.NoSide)
	widths := appendScoreWidths(ui.ColumnWidths{-5, 22}, columns)
	headings := []string{"place", "name"}
	for _, column := range columns {
		headings = append(headings, column.Heading)
	}
	lines := []string{ui.DimText(widths.FormatRow(headings...))}
	for _, player := range slices.SortedStableFunc(view.Players, mode.CompareRanks) {
		cells := []string{formatRank(view, player), formatPlayerName(player)}
		lines = append(lines, widths.FormatRow(appendScoreCells(cells, columns, view, player)...))
	}
	return ui.JoinLines(lines...)
}

// appendScoreWidths appends the width of each of columns to widths, right-aligned.
func appendScoreWidths(widths ui.ColumnWidths, columns []modeui.ScoreColumn) ui.ColumnWidths {
	for _, column := range columns {
		widths = append(widths, -column.Width)
	}
	return widths
}

// appendScoreCells appends player's value in each of columns to cells, except those that view hides.
func appendScoreCells(cells []string, columns []modeui.ScoreColumn, view *game.View, player *game.Player) []string {
	canSeePrivateColumns := view.Faction == game.FactionNeutral || view.Faction == player.Faction
	for _, column := range columns {
		if canSeePrivateColumns || !column.IsPrivate {
			cells = append(cells, fmt.Sprint(column.Value(player)))
		}
	}
	return cells
}

// formatRank returns "out" for an eliminated player in a mode with ScoresRuns, "alive" for rank 0, or else the rank.
func formatRank(view *game.View, player *game.Player) string {
	switch {
	case player.IsEliminated && view.Mode.Info().ScoresRuns:
		return ui.DimText("out")
	case player.Stats.Rank == 0:
		return ui.Colourize(palette.Success, "alive")
	}
	return fmt.Sprint(player.Stats.Rank)
}

func formatPlayerName(player *game.Player) string {
	name := ui.Colourize(pages.ChooseNameColour(player.Look.Colour, player.Side), player.Name)
	if player.IsBot {
		name += ui.DimText(" bot")
	}
	return name
}
