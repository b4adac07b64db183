package rooms

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"infection/game/rules"
	"infection/lobby/room"
	"infection/tui/modeui"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

const waitingRoomHelp = "A private room starts when its host says so. A public one starts when " +
	"everyone is ready, or 15 seconds after most are. Bots take the empty seats."

type waitingRoomScreen struct {
	session *pages.Context
	room    pages.RoomTracker
}

// OpenWaitingRoom opens the root screen of a room that is between matches.
func OpenWaitingRoom(session *pages.Context) {
	s := &waitingRoomScreen{session: session, room: pages.NewRoomTracker(session.Client)}
	session.Screens.Push(s, nav.Options{IsRoot: true})
}

func (s *waitingRoomScreen) BuildPage() ui.Page { return s.room.BuildPage(s.buildRoomPage) }

func (s *waitingRoomScreen) buildRoomPage(roomInfo *room.Info) ui.Page {
	const width, rowsWithoutChat, minChatRows, maxChatRows = 76, 23, 2, 8
	mode := modeui.Lookup(roomInfo.Mode)
	chatRows := max(min(s.session.Screens.WindowSize().Y-rowsWithoutChat, maxChatRows), minChatRows)
	page := ui.Page{
		Title: mode.Title + " room " + roomInfo.Code, Width: width,
		Header: describeStartCondition(roomInfo), Sidebar: formatMemberColumns(roomInfo),
		Footer:    pages.FormatChatHistory(roomInfo.ChatLines, chatRows, width),
		Shortcuts: []ui.Item{{Key: tea.KeyEscape, Label: "leave", OnActivate: func() { s.session.LeaveRoom() }}},
		Help:      waitingRoomHelp + "\n\n" + mode.Help,
	}
	if !roomInfo.IsQuick && roomInfo.JoinCommand != "" {
		page.Header += "\n" + ui.DimText("Invite: ") + roomInfo.JoinCommand
	}
	if self := roomInfo.FindMember(roomInfo.SelfID); self != nil {
		page.Items = slices.Concat(s.buildMemberItems(roomInfo, self), s.buildHostItems(roomInfo))
		chatShortcut := ui.Item{Key: 't', Label: "chat", OnActivate: s.session.BindAction(pages.OpenChat)}
		page.Shortcuts = slices.Insert(page.Shortcuts, 0, chatShortcut)
	}
	return page
}

// describeStartCondition returns the line that says what the room is waiting for before its match starts.
func describeStartCondition(roomInfo *room.Info) string {
	unready := slices.DeleteFunc(slices.Clone(roomInfo.Members), func(member room.Member) bool {
		return member.IsBot || member.IsReady || member.ID == roomInfo.HostID
	})
	switch {
	case roomInfo.IsQuick:
		countdown := pages.FormatCountdown("Bots fill the empty seats in %d s.", roomInfo.CountdownSeconds)
		return "Looking for players. " + ui.Colourize(palette.Success, countdown)
	case roomInfo.CountdownSeconds > 0:
		return ui.Colourize(palette.Success, pages.FormatCountdown("Starting in %d s.", roomInfo.CountdownSeconds))
	case roomInfo.IsPublic:
		return "The match starts when everyone is ready."
	case slices.ContainsFunc(unready, func(member room.Member) bool { return member.ID == roomInfo.SelfID }):
		return ui.Colourize(palette.Warning, "The host can start once you are ready (R).")
	case len(unready) == 1:
		return "Waiting for " + unready[0].Name + " to be ready."
	case len(unready) > 1:
		return fmt.Sprintf("Waiting for %d players to be ready.", len(unready))
	case roomInfo.HostID == roomInfo.SelfID && len(roomInfo.Members) == 1:
		return "Send a friend the line below, or start now against bots."
	case roomInfo.HostID == roomInfo.SelfID:
		return ui.Colourize(palette.Success, "Everyone is ready. Start when you like.")
	}
	return "Waiting for the host to start."
}

// buildMemberItems returns the items that every member has. self is the session's own member.
func (s *waitingRoomScreen) buildMemberItems(roomInfo *room.Info, self *room.Member) []ui.Item {
	items := s.buildStartAndReadyItems(roomInfo, self)
	if roomInfo.Mode.Info().HasSides {
		items = append(items, BuildSideAndClassItems(s.session, roomInfo, self)...)
	}
	return append(items, ui.Item{
		Key: 'p', Label: "Players", Hint: "Ignore somebody; the host can also remove them.",
		OnActivate: s.session.BindAction(OpenMemberList),
	})
}

// buildStartAndReadyItems returns Start in a quick-play room, Ready for a member who is not the host, and otherwise
// both. Ready is first in a public room, and Start in a private one.
func (s *waitingRoomScreen) buildStartAndReadyItems(roomInfo *room.Info, self *room.Member) []ui.Item {
	client := s.session.Client
	start := ui.Item{Key: 'g', Label: "Start", Hint: "Bots take the empty seats.", OnActivate: func() {
		s.session.RunTaskWithoutContext(client.Controls().StartMatch)
	}}
	ready := ui.Item{Key: 'r', ID: "ready", Label: "Ready", Hint: "Tell the others that you are set.", OnActivate: func() {
		s.session.RunTaskWithoutContext(func() error { return client.Controls().SetReady(!self.IsReady) })
	}}
	if self.IsReady {
		ready.Label = "Not ready after all"
		ready.Hint = ""
	}
	switch {
	case roomInfo.IsQuick:
		start.Label = "Start now, with bots"
		return []ui.Item{start}
	case roomInfo.HostID != roomInfo.SelfID:
		return []ui.Item{ready}
	case roomInfo.IsPublic:
		return []ui.Item{ready, start}
	}
	return []ui.Item{start, ready}
}

// BuildSideAndClassItems returns the items that change the side and class of self, the session's own member.
func BuildSideAndClassItems(session *pages.Context, roomInfo *room.Info, self *room.Member) []ui.Item {
	return []ui.Item{
		pages.BuildSideItem(self.Side, func() {
			session.RunTaskWithoutContext(func() error { return session.Client.Controls().SetSide(self.Side.Opponent()) })
		}),
		pages.BuildClassItem(roomInfo.Rules, self.Side, self.Class, func(className string) {
			session.RunTaskWithoutContext(func() error { return session.Client.Controls().SetClass(className) })
		}),
	}
}

// buildHostItems returns the items that configure the room, or nil if the session's member is not its host.
func (s *waitingRoomScreen) buildHostItems(roomInfo *room.Info) []ui.Item {
	if roomInfo.HostID != roomInfo.SelfID {
		return nil
	}
	client := s.session.Client
	return []ui.Item{
		{Label: "Size", Value: formatRoomSize(roomInfo), Hint: "Bots fill the room up to this.", OnChange: func(delta int) {
			size := ui.CycleOption(listRoomSizes(roomInfo), roomInfo.Size, delta)
			s.session.RunTaskWithoutContext(func() error { return client.Controls().SetSize(size) })
		}},
		buildAccessItem(roomInfo.IsPublic, func() {
			s.session.RunTaskWithoutContext(func() error { return client.Controls().SetPublic(!roomInfo.IsPublic) })
		}),
		{Key: 'b', Label: "Add a bot", Hint: "Set its level under Players.", OnActivate: func() {
			s.session.RunTaskWithoutContext(func() error { return client.Controls().AddBot(rules.NoSide, 0) })
		}},
	}
}

// listRoomSizes returns the valid values of roomInfo.Size, starting with 0 for any size.
func listRoomSizes(roomInfo *room.Info) []int {
	sizes := []int{0}
	minSize, maxSize := roomInfo.Mode.Info().ComputeRoomSizeRange()
	for size := minSize; size <= maxSize; size++ {
		sizes = append(sizes, size)
	}
	return sizes
}

func formatRoomSize(roomInfo *room.Info) string {
	switch {
	case roomInfo.Size == 0:
		return "any"
	case roomInfo.Mode.Info().HasSides:
		return fmt.Sprintf("%dv%d", roomInfo.Size, roomInfo.Size)
	}
	return fmt.Sprint(roomInfo.Size)
}
