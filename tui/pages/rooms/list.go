// Package rooms has the list of public rooms, the hosting screen, the waiting room and its member screens.
package rooms

import (
	"cmp"
	"fmt"
	"strings"

	"infection/lobby"
	"infection/lobby/room"
	"infection/tui/modeui"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

const listHelp = "The list shows public rooms, and keeps itself up to date. " +
	"Join one that is playing and you take a bot's place. A private room is entered only with its code."

type listScreen struct{ session *pages.Context }

// OpenList opens the list of public rooms. The client subscribes to changes of the list until the screen closes.
func OpenList(session *pages.Context) {
	session.Client.SetRoomListSubscription(true)
	unsubscribe := func() { session.Client.SetRoomListSubscription(false) }
	session.Screens.Push(&listScreen{session}, nav.Options{OnClose: unsubscribe})
}

func (s *listScreen) BuildPage() ui.Page {
	items := []ui.Item{
		{
			Key: 'h', Label: "Host a room", OnActivate: s.session.BindAction(openHostingScreen),
			Hint: "Private until you open it; you get a line to send to friends.",
		},
		{
			Key: 'j', Label: "Join with a code", OnActivate: s.openRoomCodePrompt,
			Hint: "The code is at the end of your friend's invitation.",
		},
		{
			Key: 'p', Label: "Practise in a sandbox", OnActivate: s.openSandboxPrompt,
			Hint: "A wide world with no clock and no winner. Friends join by its name.",
		},
		ui.NewHeading(""),
	}
	items = append(items, BuildListingItems(s.session.Client.ListRooms(), s.joinListedRoom)...)
	return ui.Page{Title: "Rooms", Width: 72, Items: items, Help: listHelp}
}

func (s *listScreen) joinListedRoom(listing room.Listing) {
	if modeui.Lookup(listing.Mode).IsJoinedByName {
		s.session.Launcher.JoinSandbox(listing.Name)
	} else {
		s.session.Launcher.JoinRoom(listing.Code)
	}
}

func (s *listScreen) openRoomCodePrompt() {
	const maxInvitationRunes = 300 // a host name may have 253 characters
	s.session.Screens.OpenPrompt(nav.Prompt{
		Title: "Join a room", Question: "Type the room's code, or paste the invitation.", MaxRunes: maxInvitationRunes,
		OnSubmit: func(text string, _ func()) { s.session.Launcher.JoinRoom(extractRoomCode(text)) },
	})
}

// extractRoomCode returns the code at the end of text if text is an invitation, and otherwise all of text.
func extractRoomCode(text string) string {
	if _, code, found := strings.Cut(text, " join "); found {
		return code
	}
	return text
}

func (s *listScreen) openSandboxPrompt() {
	s.session.Screens.OpenPrompt(nav.Prompt{
		Title: "Sandbox", Question: "Which sandbox? A new name opens a new one.",
		Suggestion: lobby.DefaultSandbox, MaxRunes: 40,
		OnSubmit: func(name string, _ func()) { s.session.Launcher.JoinSandbox(name) },
	})
}

// BuildListingItems returns a table of the first pages.MaxListedItems listings, which the lobby sorts best first.
// Activating a row calls onActivate with its listing.
func BuildListingItems(listings []room.Listing, onActivate func(room.Listing)) []ui.Item {
	if len(listings) == 0 {
		return []ui.Item{ui.NewHeading(ui.DimText("  No room is open just now."))}
	}
	columns := ui.ColumnWidths{17, 10, 16, 11, 9}
	items := []ui.Item{ui.NewHeading("  " + ui.DimText(columns.FormatRow("room", "mode", "host", "people", "stage")))}
	for _, listing := range listings[:min(len(listings), pages.MaxListedItems)] {
		name := cmp.Or(listing.Name, listing.Code)
		if !listing.IsPublic {
			name += ui.DimText(" private")
		}
		occupancy := fmt.Sprintf("%d of %d", listing.PlayerCount, listing.Capacity)
		if !listing.IsOpen {
			occupancy = ui.DimText(occupancy)
		}
		items = append(items, ui.Item{
			ID:         listing.Code,
			Label:      columns.FormatRow(name, string(listing.Mode), listing.HostName, occupancy, formatStage(listing)),
			OnActivate: func() { onActivate(listing) },
		})
	}
	return items
}

// formatStage returns "paused" for a paused room, the match clock for a playing one, and otherwise listing.Stage.
func formatStage(listing room.Listing) string {
	switch {
	case listing.IsPaused:
		return ui.DimText("paused")
	case listing.Stage == room.StagePlaying:
		return listing.Tick.FormatClock()
	}
	return ui.Colourize(palette.Success, string(listing.Stage))
}
