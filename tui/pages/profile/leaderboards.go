package profile

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

// boardTab is one tab of the leaderboard screen.
type boardTab struct {
	board progress.Leaderboard
	title string
}

func listBoardTabs() []boardTab {
	return []boardTab{{progress.Daily, "Today"}, {progress.Weekly, "This week"}, {progress.AllTime, "All time"}}
}

type leaderboardScreen struct {
	session *pages.Context
	tab     boardTab
	entries []store.LeaderboardEntry // the rows of the leaderboard tab.board
}

func openLeaderboards(session *pages.Context) {
	s := &leaderboardScreen{session: session, tab: listBoardTabs()[0]}
	s.switchTab(0)
	session.Screens.Push(s, nav.Options{})
}

// switchTab loads the tab that is delta positions from the current one, and selects it once its entries have arrived.
func (s *leaderboardScreen) switchTab(delta int) {
	tab := ui.CycleOption(listBoardTabs(), s.tab, delta)
	loadEntries := func(ctx context.Context) ([]store.LeaderboardEntry, error) {
		return s.session.Client.Account().LoadLeaderboard(ctx, tab.board)
	}
	pages.LoadValueAsync(s.session, &s.entries, loadEntries, func() { s.tab = tab })
}

func (s *leaderboardScreen) BuildPage() ui.Page {
	return ui.Page{
		Title: "Leaderboards", Width: 56, Header: s.formatTabs(), Body: s.formatEntries(),
		Shortcuts: []ui.Item{
			{Key: tea.KeyLeft, Label: "previous", OnActivate: func() { s.switchTab(-1) }},
			{Key: tea.KeyRight, Label: "next", OnActivate: func() { s.switchTab(1) }},
			{Key: tea.KeyTab, OnActivate: func() { s.switchTab(1) }},
		},
		Help: "The top 30 by points. The day and the week start afresh at 00:00 UTC, and their top places win gold.",
	}
}

func (s *leaderboardScreen) formatTabs() string {
	var labels []string
	for _, tab := range listBoardTabs() {
		if tab == s.tab {
			labels = append(labels, ui.Colourize(palette.Human, "▸ "+tab.title))
		} else {
			labels = append(labels, ui.DimText("  "+tab.title))
		}
	}
	return strings.Join(labels, "   ")
}

func (s *leaderboardScreen) formatEntries() string {
	if len(s.entries) == 0 {
		return ui.DimText("Nobody has scored yet. One match would put you first.")
	}
	columns := ui.ColumnWidths{-2, 22, -8, -7, -9}
	lines := []string{ui.DimText(columns.FormatRow("", "name", "points", "rating", "prize"))}
	for _, entry := range s.entries {
		name := entry.Name
		if entry.Colour != "" {
			name = ui.Colourize(palette.ParseFavouriteColour(entry.Colour), name)
		}
		if entry.Profile == s.session.Client.User().ID {
			name += ui.Colourize(palette.Success, " you")
		}
		prize := ""
		if gold := s.tab.board.LookupPrize(entry.Rank); gold > 0 {
			prize = pages.FormatGold(gold)
		}
		line := columns.FormatRow(fmt.Sprint(entry.Rank), name, fmt.Sprint(entry.Points), fmt.Sprint(entry.Rating), prize)
		lines = append(lines, line)
	}
	return ui.JoinLines(lines...)
}
