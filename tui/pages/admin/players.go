package admin

import (
	"context"
	"time"

	"infection/keys"
	"infection/lobby"
	lobbyadmin "infection/lobby/admin"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/ui"
)

// playerListScreen lists the server's players, except bots and those without a name.
type playerListScreen struct {
	session *pages.Context
	players []lobby.PlayerStatus
}

func openPlayerList(session *pages.Context) {
	s := &playerListScreen{session: session}
	s.loadPlayers()
	pushAdminOnlyScreen(session, s, nav.Options{})
}

func (s *playerListScreen) loadPlayers() {
	pages.LoadValueAsync(s.session, &s.players, s.session.AdminActions().ListPlayers)
}

func (s *playerListScreen) BuildPage() ui.Page {
	columns := ui.ColumnWidths{17, 10, 6, 34}
	page := ui.Page{
		Title: "Players", Width: 74,
		Items: []ui.Item{ui.NewHeading("  " + ui.DimText(columns.FormatRow("name", "room", "side", "address")))},
		Shortcuts: []ui.Item{
			{Key: 'r', Label: "refresh", OnActivate: s.loadPlayers},
			{Key: 'f', Label: "by name, key or address", OnActivate: s.openPenaltyTargetPrompt},
		},
	}
	for _, player := range s.players {
		if !player.IsBot && player.Name != "" && len(page.Items) <= pages.MaxListedItems {
			page.Items = append(page.Items, ui.Item{
				ID:         player.Name,
				Label:      columns.FormatRow(player.Name, player.RoomCode, string(player.Side), ui.DimText(player.Address)),
				OnActivate: func() { openPenaltyScreen(s.session, player.Name) },
			})
		}
	}
	return page
}

func (s *playerListScreen) openPenaltyTargetPrompt() {
	s.session.Screens.OpenPrompt(nav.Prompt{
		Title: "Find", Question: "A name, a key's fingerprint or an address.", MaxRunes: 100,
		OnSubmit: func(target string, closePrompt func()) {
			closePrompt()
			openPenaltyScreen(s.session, target)
		},
	})
}

// durationOption is one choice for the duration of a mute or a ban. A duration of 0 is permanent.
type durationOption struct {
	duration time.Duration
	label    string
}

func listDurationOptions() []durationOption {
	const day = 24 * time.Hour
	return []durationOption{
		{time.Hour, "an hour"}, {day, "a day"}, {7 * day, "a week"}, {0, "good"}, {10 * time.Minute, "10 minutes"},
	}
}

// penaltyScreen kicks, mutes or bans one target.
type penaltyScreen struct {
	session       *pages.Context
	target        string // a player's name, SSH key fingerprint or network address
	duration      durationOption
	coversAddress bool
	isForced      bool
}

func openPenaltyScreen(session *pages.Context, target string) {
	s := &penaltyScreen{session: session, target: target, duration: listDurationOptions()[0]}
	pushAdminOnlyScreen(session, s, nav.Options{})
}

func (s *penaltyScreen) BuildPage() ui.Page {
	const maxTitleWidth = 40
	return ui.Page{Title: ui.FitWidth(s.target, min(len(s.target), maxTitleWidth)), Width: 50, Items: []ui.Item{
		{Label: "Kick", OnActivate: s.openKickPrompt},
		s.buildSanctionItem("Mute", s.session.AdminActions().MutePlayer),
		s.buildSanctionItem("Ban", s.session.AdminActions().BanPlayer),
		{
			Label: "Mute or ban for", Value: s.duration.label,
			OnChange: func(delta int) { s.duration = ui.CycleOption(listDurationOptions(), s.duration, delta) },
		},
		{
			Label: "Their address too", Value: pages.FormatOnOff(s.coversAddress),
			OnChange: func(int) { s.coversAddress = !s.coversAddress },
		},
		{
			Label: "Force", Value: pages.FormatOnOff(s.isForced), Hint: "Cover the other players at that address too.",
			OnChange: func(int) { s.isForced = !s.isForced },
		},
	}}
}

func (s *penaltyScreen) openKickPrompt() {
	openReasonPrompt(s.session, "Kick "+s.target, func(ctx context.Context, reason string) error {
		return s.session.AdminActions().KickPlayers(ctx, s.target, reason)
	})
}

// imposeFunc is the signature of lobbyadmin.Actions.MutePlayer and BanPlayer.
type imposeFunc func(context.Context, lobbyadmin.SanctionRequest) ([]keys.Sanction, error)

// buildSanctionItem returns the item that asks for a reason and then calls impose with the screen's choices.
func (s *penaltyScreen) buildSanctionItem(label string, impose imposeFunc) ui.Item {
	return ui.Item{Label: label, OnActivate: func() {
		penalty := lobbyadmin.SanctionRequest{
			Target: s.target, Duration: s.duration.duration, IncludesAddresses: s.coversAddress, Force: s.isForced,
		}
		openReasonPrompt(s.session, label+" "+s.target, func(ctx context.Context, reason string) error {
			penalty.Reason = reason
			_, err := impose(ctx, penalty)
			return err
		})
	}}
}
