package rooms

import (
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"infection/game/rules"
	"infection/lobby/room"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

// formatMemberColumns lists roomInfo's members with their readiness, in one column per side, or one column without
// sides.
func formatMemberColumns(roomInfo *room.Info) string {
	const columnWidth = 22
	hasSides := roomInfo.Mode.Info().HasSides
	headings := [2]string{ui.DimText("Players"), ""}
	if hasSides {
		headings = [2]string{pages.FormatSide(rules.Human), pages.FormatSide(rules.Virus)}
	}
	columns := [2][]string{{ui.FitWidth(headings[0], columnWidth)}, {ui.FitWidth(headings[1], columnWidth)}}
	for _, member := range roomInfo.Members {
		column := 0
		if hasSides && member.Side == rules.Virus {
			column = 1
		}
		readyMark := ui.DimText("○ ")
		if member.IsReady || member.IsBot {
			readyMark = ui.Colourize(palette.Success, "● ")
		}
		tag := formatMemberTag(roomInfo, member)
		name := ansi.Truncate(readyMark+formatMemberName(member), columnWidth-len(tag), "…")
		columns[column] = append(columns[column], ui.FitWidth(name+ui.DimText(tag), columnWidth))
	}
	return ui.JoinHorizontal(ui.JoinLines(columns[0]...), " ", ui.JoinLines(columns[1]...))
}

func formatMemberName(member room.Member) string {
	return ui.Colourize(pages.ChooseNameColour(member.Colour, member.Side), member.Name)
}

// formatMemberTag returns the role or state that follows member's name, with a leading space, or "".
func formatMemberTag(roomInfo *room.Info, member room.Member) string {
	switch {
	case member.IsBot:
		return fmt.Sprintf(" bot %d", member.BotLevel)
	case member.HasStandIn:
		return " away: bot"
	case !member.IsConnected:
		return " away"
	case member.ID == roomInfo.HostID:
		return " host"
	case member.ID == roomInfo.SelfID:
		return " you"
	}
	return ""
}

type memberListScreen struct {
	session *pages.Context
	room    pages.RoomTracker
}

// OpenMemberList opens the list of the current room's players and bots.
func OpenMemberList(session *pages.Context) {
	screen := &memberListScreen{session: session, room: pages.NewRoomTracker(session.Client)}
	session.Screens.Push(screen, nav.Options{})
}

func (s *memberListScreen) BuildPage() ui.Page { return s.room.BuildPage(s.buildRoomPage) }

func (s *memberListScreen) buildRoomPage(roomInfo *room.Info) ui.Page {
	page := ui.Page{
		Title: "Players", Width: 50,
		Help: "Choose a player to ignore their chat. The host can remove a player or a bot, and set a bot's level.",
	}
	for _, member := range roomInfo.Members {
		page.Items = append(page.Items, ui.Item{
			ID:         fmt.Sprint(member.ID),
			Label:      formatMemberName(member) + ui.DimText(formatMemberTag(roomInfo, member)),
			Value:      ui.DimText(member.Class),
			OnActivate: func() { openMemberScreen(s.session, member.ID) },
		})
	}
	return page
}

// memberScreen offers the actions on one member: ignore and, for the host, set a bot's level and remove.
type memberScreen struct {
	session  *pages.Context
	room     pages.RoomTracker
	memberID room.MemberID
}

func openMemberScreen(session *pages.Context, id room.MemberID) {
	s := &memberScreen{session: session, room: pages.NewRoomTracker(session.Client), memberID: id}
	session.Screens.Push(s, nav.Options{})
}

func (s *memberScreen) BuildPage() ui.Page { return s.room.BuildPage(s.buildRoomPage) }

func (s *memberScreen) buildRoomPage(roomInfo *room.Info) ui.Page {
	member := roomInfo.FindMember(s.memberID)
	if member == nil {
		return ui.Page{Title: "Player", Width: 44, Header: "They have left."}
	}
	page := ui.Page{Title: member.Name, Width: 44, Header: ui.DimText(fmt.Sprintf("Rating %d", member.Rating))}
	if s.memberID == roomInfo.SelfID {
		return page
	}
	isHost := roomInfo.HostID == roomInfo.SelfID
	if !member.IsBot {
		page.Items = append(page.Items, pages.BuildIgnoreItem(s.session, member.Name))
	} else if isHost {
		page.Items = append(page.Items, s.buildBotLevelItem(member.BotLevel))
	}
	if isHost {
		page.Items = append(page.Items, ui.Item{Label: "Remove from the room", OnActivate: s.removeMember})
	}
	return page
}

func (s *memberScreen) buildBotLevelItem(level int) ui.Item {
	return ui.Item{Label: "Level", Value: fmt.Sprint(level), OnChange: func(delta int) {
		newLevel := pages.CycleLevel(level, delta, rules.MaxBotLevel)
		s.session.RunTaskWithoutContext(func() error { return s.session.Client.Controls().SetBotLevel(s.memberID, newLevel) })
	}}
}

func (s *memberScreen) removeMember() {
	removeMember := func() error { return s.session.Client.Controls().RemoveMember(s.memberID) }
	s.session.RunTaskWithoutContext(removeMember, s.session.Screens.GoBack)
}
