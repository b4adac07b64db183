package ingame

import (
	"fmt"

	"infection/game"
	"infection/lobby/room"
	"infection/tui/modeui"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/pages/rooms"
	"infection/tui/ui"
)

// matchMenu is the panel that Esc opens for a player. The match continues behind it.
type matchMenu struct {
	session *pages.Context
	owner   *PlayerView
}

func openMatchMenu(owner *PlayerView) {
	openPanel(owner.session, owner.View, &matchMenu{session: owner.session, owner: owner})
}

func (m *matchMenu) buildPage(view *game.View) ui.Page {
	page := ui.Page{Title: "Menu", Width: 70, Help: "The match goes on while this menu is open."}
	roomInfo := m.session.Client.Room()
	if roomInfo == nil || roomInfo.FindMember(roomInfo.SelfID) == nil {
		return page
	}
	page.Items = []ui.Item{{Label: "Back to the match", OnActivate: m.session.Screens.GoBack}}
	if modeui.Lookup(roomInfo.Mode).HasSideMenu {
		self := roomInfo.FindMember(roomInfo.SelfID)
		page.Items = append(page.Items, rooms.BuildSideAndClassItems(m.session, roomInfo, self)...)
	}
	page.Items = append(page.Items,
		ui.Item{Label: "Keys and rules", OnActivate: func() { openPlayerHelp(m.session, view, m.owner.playerID) }},
		ui.Item{Label: "Players", OnActivate: m.session.BindAction(rooms.OpenMemberList)},
		ui.Item{Label: "Settings", OnActivate: m.session.BindAction(pages.OpenSettings)})
	if roomInfo.Mode.Info().AllowsConcession && !roomInfo.IsTutorial {
		page.Items = append(page.Items, m.buildConcedeItem(view))
	}
	page.Items = append(page.Items,
		m.buildLeaveItem(roomInfo, view),
		ui.Item{Label: "Disconnect", Hint: pages.DescribeSeatHoldDuration(), OnActivate: m.session.Quit})
	page.Footer = formatJoinAndResumeCommands(roomInfo)
	return page
}

// formatJoinAndResumeCommands returns the SSH commands with which a friend joins the room and a guest returns to it, if
// any.
func formatJoinAndResumeCommands(roomInfo *room.Info) string {
	var lines []string
	if roomInfo.JoinCommand != "" {
		lines = append(lines, ui.DimText("Invite: ")+roomInfo.JoinCommand)
		if footnote := modeui.Lookup(roomInfo.Mode).InvitationFootnote; footnote != "" {
			lines = append(lines, ui.DimText(footnote))
		}
	}
	if roomInfo.ResumeCommand != "" {
		lines = append(lines, ui.DimText("Come back: ")+roomInfo.ResumeCommand)
	}
	return ui.JoinLines(lines...)
}

func (m *matchMenu) buildConcedeItem(view *game.View) ui.Item {
	player := view.FindPlayer(m.owner.playerID)
	tally := view.CountConcessionVotes()
	item := ui.Item{
		ID: "concede", Label: "Vote to concede",
		Value:      ui.DimText(fmt.Sprintf("%d of %d", tally.VoteCount, tally.VoterCount)),
		Hint:       "More than half of the team must vote, from " + view.Rules.Clock.ConcedeStartTick.FormatClock() + ".",
		OnActivate: func() { sendPanelCommand(m.session, game.Command{Op: game.OpConcede, On: !player.IsConceding}) },
	}
	if player.IsConceding {
		item.Label = "Take back your vote to concede"
	}
	return item
}

// buildLeaveItem returns the item that leaves the room. It asks for confirmation only if leaving counts as a loss. In a
// mode with ScoresRuns, it shows the run's summary after leaving.
func (m *matchMenu) buildLeaveItem(roomInfo *room.Info, view *game.View) ui.Item {
	info := roomInfo.Mode.Info()
	item := ui.Item{Label: "Leave", Hint: "Back to the home screen."}
	switch player := view.FindPlayer(roomInfo.PlayerID); {
	case info.ScoresRuns && player != nil:
		summary := fmt.Sprintf("Your run: mass %d, best place %d, %d put out.",
			player.Stats.PeakMass, player.Stats.BestRank, player.Stats.Kills)
		item.OnActivate = func() { m.session.LeaveRoom(func() { m.session.Display.ShowNotice(summary) }) }
	case info.AllowsDropIn || roomInfo.IsTutorial || m.owner.IsPermanentlyEliminated():
		item.OnActivate = m.leaveRoom
	default:
		item = ui.Item{
			Label: "Abandon the match", Hint: "It counts as a loss, and a bot takes your seat.",
			OnActivate: m.openAbandonConfirmation,
		}
	}
	return item
}

func (m *matchMenu) leaveRoom() { m.session.LeaveRoom() }

func (m *matchMenu) openAbandonConfirmation() {
	m.session.Screens.OpenConfirmation(nav.Confirmation{
		Title: "Abandon", Question: "Abandoning a match counts as a loss.", ConfirmLabel: "Yes, abandon it",
		OnConfirm: m.leaveRoom,
	})
}
