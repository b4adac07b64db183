package admin

import (
	"context"
	"fmt"
	"time"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/room"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/pages/rooms"
	"infection/tui/palette"
	"infection/tui/ui"
)

// statusPollInterval is just below the refresh interval of a live screen, so that every refresh polls.
const statusPollInterval = 900 * time.Millisecond

// statusScreen is the admins' main screen: the server's status, the submenus and all rooms.
type statusScreen struct {
	session      *pages.Context
	status       lobby.Status // zero until the first poll completes
	lastPollTime time.Time
}

// Open opens the admins' main screen.
func Open(session *pages.Context) {
	pushAdminOnlyScreen(session, &statusScreen{session: session}, nav.Options{IsLive: true})
}

func (s *statusScreen) BuildPage() ui.Page {
	s.pollStatusIfDue()
	items := []ui.Item{
		{Key: 'p', Label: "Players: kick, mute, ban", OnActivate: s.session.BindAction(openPlayerList)},
		{Key: 'b', Label: "Bans and mutes", OnActivate: s.session.BindAction(openSanctionList)},
		{Key: 'y', Label: "Say something to everybody", OnActivate: s.openAnnouncementPrompt},
		{Key: 'l', Label: "Log of admins' actions", OnActivate: s.session.BindAction(openAuditLog)},
		ui.NewHeading(""),
	}
	roomItems := rooms.BuildListingItems(s.session.Client.ListRooms(), func(listing room.Listing) {
		openRoomActions(s.session, listing.Code)
	})
	return ui.Page{Title: "Admin", Width: 74, Header: formatStatus(s.status), Items: append(items, roomItems...)}
}

// pollStatusIfDue reloads s.status if statusPollInterval has elapsed and no background task is running. It uses a
// background task because, in a cluster, loading the status waits for the other nodes.
func (s *statusScreen) pollStatusIfDue() {
	if time.Since(s.lastPollTime) < statusPollInterval || s.session.Tasks.IsRunning() {
		return
	}
	s.lastPollTime = time.Now()
	pages.LoadValueAsync(s.session, &s.status, s.session.AdminActions().LoadStatus)
}

func formatStatus(status lobby.Status) string {
	text := fmt.Sprintf("Connected: %d  Playing: %d  Seats held: %d  Rooms: %d  Up since %s",
		status.ConnectionCount, status.PlayerCount, status.HeldSeatCount, status.RoomCount,
		pages.FormatTimestamp(status.StartedAt))
	if status.StartedAt.IsZero() {
		text = ui.DimText("Counting…")
	}
	if status.IsDatabaseFailing {
		warning := fmt.Sprintf("\nThe database is failing: %d results are waiting.", status.UnstoredResultCount)
		text += ui.Colourize(palette.Danger, warning)
	}
	return text
}

func (s *statusScreen) openAnnouncementPrompt() {
	s.session.Screens.OpenPrompt(nav.Prompt{
		Title: "Say", Question: "Everybody who is connected will see this.", MaxRunes: keys.MaxChatRunes,
		OnSubmit: func(text string, closePrompt func()) {
			announce := func(ctx context.Context) error { return s.session.AdminActions().SendAnnouncement(ctx, text) }
			s.session.RunTask(announce, closePrompt)
		},
	})
}

// roomActionsScreen offers to watch or to close one room.
type roomActionsScreen struct {
	session  *pages.Context
	roomCode string
}

func openRoomActions(session *pages.Context, roomCode string) {
	pushAdminOnlyScreen(session, &roomActionsScreen{session: session, roomCode: roomCode}, nav.Options{})
}

func (s *roomActionsScreen) BuildPage() ui.Page {
	return ui.Page{Title: "Room " + s.roomCode, Width: 44, Items: []ui.Item{
		{Label: "Watch", OnActivate: func() { s.session.Launcher.WatchRoom(s.roomCode) }},
		{Label: "Close it, without a result", OnActivate: s.openCloseRoomPrompt},
	}}
}

func (s *roomActionsScreen) openCloseRoomPrompt() {
	openReasonPrompt(s.session, "Close "+s.roomCode, func(ctx context.Context, reason string) error {
		return s.session.AdminActions().CloseRoom(ctx, s.roomCode, reason)
	})
}
