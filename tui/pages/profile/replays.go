package profile

import (
	"context"
	"fmt"
	"strings"

	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

// replayListScreen lists the replays that the player may watch.
type replayListScreen struct {
	session     *pages.Context
	replays     []store.Replay
	storageText string // describes the replays' storage; "" until loaded
}

func openReplayList(session *pages.Context) {
	s := &replayListScreen{session: session}
	pages.LoadValueAsync(session, &s.replays, func(ctx context.Context) ([]store.Replay, error) {
		return session.Client.Replays().ListReplays(ctx, maxListedMatches)
	})
	pages.LoadValueAsync(session, &s.storageText, func(ctx context.Context) (string, error) {
		usedBytes, maxBytes, err := session.Client.Replays().ReadStorageUsage(ctx)
		return describeReplayStorage(usedBytes, maxBytes), err
	})
	session.Screens.Push(s, nav.Options{})
}

// describeReplayStorage returns a sentence with usedBytes as a percentage of maxBytes or, if maxBytes is 0, a sentence
// that storage is unlimited.
func describeReplayStorage(usedBytes, maxBytes int64) string {
	if maxBytes == 0 {
		return "This server keeps every replay."
	}
	percent := min(100*usedBytes/maxBytes, 100)
	return fmt.Sprintf("Old replays make way for new ones once their space is full. It is %d%% full.", percent)
}

func (s *replayListScreen) BuildPage() ui.Page {
	page := ui.Page{
		Title: "Replays", Width: 74, Footer: ui.DimText(s.storageText),
		Help: "Your own matches, and those of public rooms. " +
			"The command replay ID goes straight to one, and replay ID --cast prints it as an asciicast.",
	}
	if len(s.replays) == 0 {
		page.Header = ui.DimText("There is nothing to watch yet.")
	}
	for _, replay := range s.replays {
		page.Items = append(page.Items, ui.Item{
			ID: replay.ID, Hint: "replay " + replay.ID, OnActivate: func() { playReplay(s.session, replay.ID) },
			Label: ui.ColumnWidths{12, 9, -5, 41}.FormatRow(
				ui.DimText(pages.FormatTimestamp(replay.EndedAt)), string(replay.Mode),
				formatDuration(replay.Duration), formatParticipants(replay.Players)),
		})
	}
	return page
}

// formatParticipants lists the names of the non-bot players, with winners in palette.Success, and then any bot count.
func formatParticipants(players []store.ReplayPlayer) string {
	var names []string
	botCount := 0
	for _, player := range players {
		switch {
		case player.Bot:
			botCount++
		case player.Outcome == progress.Win:
			names = append(names, ui.Colourize(palette.Success, player.Name))
		default:
			names = append(names, player.Name)
		}
	}
	if botCount > 0 {
		names = append(names, ui.DimText(pages.FormatCount(botCount, "bot")))
	}
	return strings.Join(names, ", ")
}

// playReplay plays the replay with the given id, and returns to the list of replays afterwards.
func playReplay(session *pages.Context, id string) {
	session.Launcher.PlayReplay(id, func() {
		Open(session)
		openReplayList(session)
	})
}
