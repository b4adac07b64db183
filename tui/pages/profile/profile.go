// Package profile has the profile screen and the screens below it: leaderboards, match history, replays, medals, the
// shop and linked keys.
package profile

import (
	"context"
	"fmt"

	"infection/game/rules"
	"infection/keys"
	"infection/lobby/progress"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

const profileHelp = "Matches earn points, and gold that buys looks. " +
	"Nothing that you earn gives an advantage in play. " +
	"The day's task changes, and the day's board starts afresh, at 00:00 UTC."

type profileScreen struct {
	session       *pages.Context
	dailyTaskText string // empty until loaded
}

// Open opens the profile screen, and reloads the profile and the daily task in the background.
func Open(session *pages.Context) {
	s := &profileScreen{session: session}
	pages.LoadValueAsync(session, &s.dailyTaskText, func(ctx context.Context) (string, error) {
		session.Client.Account().ReloadProfile(ctx)
		return formatDailyTask(session.Client.Account().LoadDailyTask(ctx)), nil
	})
	session.Screens.Push(s, nav.Options{})
}

func formatDailyTask(task progress.Task, doneCount int) string {
	return fmt.Sprintf("%s %s\n%s %d of %d, for %s",
		ui.DimText("Today:"), task.Title, ui.FormatProgressBar(doneCount, task.Goal, 20, palette.Success),
		min(doneCount, task.Goal), task.Goal, pages.FormatGold(task.Gold))
}

func (s *profileScreen) BuildPage() ui.Page {
	user := s.session.Client.User()
	page := ui.Page{
		Title: user.Name, Width: 68, Header: s.dailyTaskText, Help: profileHelp,
		Items: []ui.Item{
			{Key: 'b', Label: "Leaderboards", OnActivate: s.session.BindAction(openLeaderboards)},
			{Key: 'r', Label: "Replays", OnActivate: s.session.BindAction(openReplayList)},
			{Label: "Colour", Value: formatFavouriteColour(user.Colour), OnChange: s.cycleFavouriteColour},
		},
	}
	rename := ui.Item{Label: "Rename", OnActivate: s.openRenamePrompt}
	if user.IsGuest {
		page.Header = "You are a guest, so nothing is kept. " +
			"To get a profile, run ssh-keygen on your computer and connect again."
		page.Items = append(page.Items, rename)
		return page
	}
	page.Sidebar = formatTotals(user.Totals)
	page.Items = append(page.Items,
		ui.Item{Key: 'h', Label: "Match history", OnActivate: s.session.BindAction(openMatchHistory)},
		ui.Item{Key: 'm', Label: "Medals", OnActivate: s.session.BindAction(openMedals)},
		ui.Item{Key: 'p', Label: "Shop", OnActivate: s.session.BindAction(openShop)},
		ui.Item{Key: 'k', Label: "Keys", OnActivate: s.session.BindAction(openLinkedKeys)},
		rename,
		ui.Item{Label: "Delete this profile", OnActivate: s.openDeleteConfirmation})
	return page
}

func formatTotals(totals progress.Totals) string {
	formatRow := func(label, value string) string { return ui.ColumnWidths{8, -16}.FormatRow(ui.DimText(label), value) }
	return ui.JoinLines(
		formatRow("Points", fmt.Sprint(totals.Points)),
		formatRow("Gold", ui.Colourize(palette.Gold, fmt.Sprint(totals.Gold))),
		formatRow("Rating", fmt.Sprint(totals.Rating)),
		formatRow("Ladder", fmt.Sprintf("%d of %d", totals.LadderLevel, rules.MaxBotLevel)),
		formatRow("Won", fmt.Sprint(totals.Record.Wins)),
		formatRow("Lost", fmt.Sprint(totals.Record.Losses)),
		formatRow("Drawn", fmt.Sprint(totals.Record.Draws)),
		formatRow("Medals", fmt.Sprintf("%d of %d", len(totals.Medals), len(progress.ListMedals()))))
}

func formatFavouriteColour(name string) string {
	if name == "" {
		return "none"
	}
	return ui.Colourize(palette.ParseFavouriteColour(name), name)
}

// cycleFavouriteColour changes the favourite colour by delta positions. It reads the current colour inside the
// background task, so that queued key presses accumulate.
func (s *profileScreen) cycleFavouriteColour(delta int) {
	client := s.session.Client
	s.session.RunTask(func(ctx context.Context) error {
		colours := append([]string{""}, progress.ListFavouriteColours()...)
		return client.Account().SetColour(ctx, ui.CycleOption(colours, client.User().Colour, delta))
	})
}

func (s *profileScreen) openRenamePrompt() {
	client := s.session.Client
	s.session.Screens.OpenPrompt(nav.Prompt{
		Title: "Rename", Question: "What shall we call you?", Suggestion: client.User().Name, MaxRunes: 2 * keys.MaxNameRunes,
		OnSubmit: func(name string, closePrompt func()) {
			s.session.RunTask(func(ctx context.Context) error { return client.Account().SetName(ctx, name) }, closePrompt)
		},
	})
}

func (s *profileScreen) openDeleteConfirmation() {
	s.session.Screens.OpenConfirmation(nav.Confirmation{
		Title: "Delete", ConfirmLabel: "Yes, delete it all",
		Question: "This deletes your name, record, gold and medals. " +
			"Other players keep their replays, without your name. It cannot be undone.",
		OnConfirm: func() { s.session.RunTask(s.session.Client.Account().DeleteProfile, s.session.Quit) },
	})
}
