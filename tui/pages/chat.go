package pages

import (
	"context"
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"infection/keys"
	"infection/lobby/room"
	"infection/tui/nav"
	"infection/tui/ui"
)

// The size of the chat screen, in cells.
const (
	chatWidth       = 70
	chatHistoryRows = 6
	chatPageRows    = chatHistoryRows + 6 // the page's height: the history, border, text field and shortcuts
)

type chatScreen struct {
	session    *Context
	room       RoomTracker
	field      *ui.TextField
	isTeamChat bool
	isSending  bool
}

// OpenChat opens the screen that shows the room's recent chat and sends one line.
func OpenChat(session *Context) {
	s := &chatScreen{session: session, room: NewRoomTracker(session.Client)}
	s.field = ui.NewTextField("", "", keys.MaxChatRunes, s.sendLineAndClose)
	session.Screens.Push(s, nav.Options{Area: s.computePageArea})
}

// computePageArea returns the bottom of the match area, so that the page covers little of the world.
func (s *chatScreen) computePageArea() image.Rectangle {
	area := s.session.Display.MatchArea()
	area.Min.Y = area.Max.Y - chatPageRows
	return area
}

func (s *chatScreen) BuildPage() ui.Page { return s.room.BuildPage(s.buildRoomPage) }

func (s *chatScreen) buildRoomPage(roomInfo *room.Info) ui.Page {
	page := ui.Page{
		Title: "Chat", Width: chatWidth, Field: s.field,
		Header: FormatChatHistory(roomInfo.ChatLines, chatHistoryRows, chatWidth),
	}
	audience, otherAudience := "to all", "to team"
	if s.isTeamChat {
		audience, otherAudience = otherAudience, audience
	}
	s.field.SetPrompt(audience + ": ")
	if roomInfo.Mode.Info().HasSides {
		toggleAudience := func() { s.isTeamChat = !s.isTeamChat }
		page.Shortcuts = []ui.Item{{Key: tea.KeyTab, Label: otherAudience, OnActivate: toggleAudience}}
	}
	return page
}

// sendLineAndClose sends text and closes the screen. On failure the screen stays open with text in its field.
func (s *chatScreen) sendLineAndClose(text string) {
	if s.isSending { // ignore Enter while the previous send is pending
		return
	}
	s.isSending = true
	isTeamChat := s.isTeamChat // copied, because the task runs outside Update
	send := func(context.Context) error { return s.session.Client.Controls().SendChat(text, isTeamChat) }
	s.session.Tasks.Enqueue(send, func(err error) {
		s.isSending = false
		if err != nil {
			s.session.ShowError(err)
			return
		}
		s.session.Screens.GoBackIfTop(s)
	})
}

// FormatChatHistory returns the last lines of chat, wrapped to width, and cut or padded at the top to rowCount rows.
func FormatChatHistory(chat []room.ChatLine, rowCount, width int) string {
	rows := slices.Repeat([]string{" "}, rowCount)
	for _, line := range chat[max(len(chat)-rowCount, 0):] {
		text := ui.DimText(line.Text)
		if line.Sender != "" {
			text = ui.Colourize(ChooseNameColour(line.Colour, line.Side), FormatChatSender(line)+": ") + line.Text
		}
		rows = append(rows, strings.Split(ansi.Wrap(text, width, ""), "\n")...)
	}
	return ui.JoinLines(rows[len(rows)-rowCount:]...)
}

// FormatChatSender returns the name of line's sender, with the suffix " (team)" if line.IsTeamOnly.
func FormatChatSender(line room.ChatLine) string {
	if line.IsTeamOnly {
		return line.Sender + " (team)"
	}
	return line.Sender
}
