package profile

import (
	"context"
	"fmt"
	"time"

	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

// maxListedMatches bounds the match history and the list of replays.
const maxListedMatches = 50

// historyScreen lists the player's latest matches.
type historyScreen struct {
	session *pages.Context
	matches []store.HistoryEntry
	prizes  []store.Prize // holds the player's latest prize, or is empty
}

func openMatchHistory(session *pages.Context) {
	s := &historyScreen{session: session}
	pages.LoadValueAsync(session, &s.matches, func(ctx context.Context) ([]store.HistoryEntry, error) {
		return session.Client.Account().ListMatches(ctx, maxListedMatches)
	})
	pages.LoadValueAsync(session, &s.prizes, func(ctx context.Context) ([]store.Prize, error) {
		return session.Client.Account().ListPrizes(ctx, 1)
	})
	session.Screens.Push(s, nav.Options{})
}

func (s *historyScreen) BuildPage() ui.Page {
	page := ui.Page{
		Title: "Match history", Width: 74,
		Help: "Your latest matches, in UTC. Choose one to watch its replay, while the server still has it.",
	}
	if len(s.matches) == 0 {
		page.Header = ui.DimText("You have not finished a match yet.")
	}
	for _, prize := range s.prizes {
		page.Footer = fmt.Sprintf("Latest prize: %s for place %d in the %s of %s.",
			pages.FormatGold(prize.Gold), prize.Rank, prize.Board, prize.PeriodStart.UTC().Format("2 Jan"))
	}
	for _, match := range s.matches {
		page.Items = append(page.Items, s.buildMatchItem(match))
	}
	return page
}

func (s *historyScreen) buildMatchItem(match store.HistoryEntry) ui.Item {
	player := match.Players[match.Reward.PlayerIndex]
	item := ui.Item{
		ID: match.ID, Hint: pages.FormatReward(match.Reward, "  "),
		Label: ui.ColumnWidths{12, 10, 6, 9, -6, -11}.FormatRow(
			ui.DimText(pages.FormatTimestamp(match.EndedAt)), string(match.Mode), player.Side,
			formatOutcome(player, match.Reward), formatDuration(match.Duration), fmt.Sprintf("%d points", match.Reward.Points)),
		OnActivate: func() { s.session.Display.ShowNotice("That match has no replay.") },
	}
	if match.HasReplay {
		item.Value = ui.DimText("replay")
		item.OnActivate = func() { playReplay(s.session, match.ID) }
	}
	return item
}

// formatOutcome returns player's outcome or rank. It returns "no result" if player was excused, or if reward omits the
// outcome for a reason other than a chosen seed or practice.
func formatOutcome(player progress.Player, reward progress.Reward) string {
	isNeverCounted := reward.WithholdReason == progress.ReasonChosenSeed ||
		reward.WithholdReason == progress.ReasonPractice
	switch {
	case player.Excused, player.Outcome != "" && reward.Outcome == "" && !isNeverCounted:
		return ui.DimText("no result")
	case player.Abandoned:
		return ui.Colourize(palette.Danger, "abandoned")
	case player.Outcome == progress.Win:
		return ui.Colourize(palette.Success, "win")
	case player.Rank > 0 && player.Outcome == "": // an arena run has a best rank, but no final one
		return fmt.Sprintf("best %d", player.Rank)
	case player.Rank > 0:
		return fmt.Sprintf("place %d", player.Rank)
	}
	return string(player.Outcome)
}

// formatDuration returns d as minutes and seconds, as in "5:07".
func formatDuration(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(d.Minutes()), int(d.Seconds())%60)
}
