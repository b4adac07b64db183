package room_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
)

func formatPlayerChat(c *lobby.Client) string {
	var lines []string
	for _, line := range c.Room().ChatLines {
		if line.Sender != "" {
			lines = append(lines, line.Sender+": "+line.Text)
		}
	}
	return strings.Join(lines, " / ")
}

func TestTeamChatIsVisibleOnlyToTeamAtSendTime(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob, cy := s.ConnectPlayer("ada"), s.ConnectPlayer("bob"), s.ConnectPlayer("cy")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, ada, bob)
		require.NoError(t, ada.Controls().SendChat("hello", false))
		require.NoError(t, ada.Controls().SendChat("dig left", true))
		require.NoError(t, lobbytest.JoinRoom(t, cy, ada.Room().Code))
		require.NoError(t, bob.Controls().SetSide(rules.Human))
		require.NoError(t, cy.Controls().SendChat("yes", true))
		require.Equal(t, "ada: hello / ada: dig left / cy: yes", formatPlayerChat(ada))
		require.Equal(t, "ada: hello / cy: yes", formatPlayerChat(bob))
		require.Equal(t, formatPlayerChat(bob), formatPlayerChat(cy))
	})
}

func TestChatIsSanitisedAndRateLimited(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		require.ErrorIs(t, ada.Controls().SendChat("hello", false), room.ErrNotInRoom)
		require.NoError(t, ada.EnterSandbox(t.Context(), "", lobby.JoinOptions{}))
		require.ErrorIs(t, ada.Controls().SendChat(strings.Repeat("語", 201), false), room.ErrChatLength)
		require.NoError(t, ada.Controls().SendChat(" \x00 ", false))
		require.NoError(t, ada.Controls().SendChat("a\x1b[2J\u202e\xffb", false))
		require.Equal(t, "ada: a[2Jb", formatPlayerChat(ada))
		lobbytest.AdvanceClock(time.Second)
		require.NoError(t, ada.Controls().SendChat(strings.Repeat("語", 200), false))
		require.NoError(t, ada.Controls().SendChat("three", false))
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.ErrorIs(t, ada.Controls().SendChat("four", false), room.ErrChatRate)
		lobbytest.AdvanceClock(2 * time.Second)
		require.NoError(t, ada.Controls().SendChat("four", false))
		require.ErrorIs(t, ada.Controls().SendChat("five", false), room.ErrChatRate)
		for range 2 * room.MaxChatHistoryLines {
			lobbytest.AdvanceClock(room.ChatRateWindow)
			require.NoError(t, ada.Controls().SendChat("more", false))
		}
		require.Len(t, ada.Room().ChatLines, room.MaxChatHistoryLines)
	})
}

func TestSetIgnoredHidesPastAndFutureLines(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, ada, bob)
		require.NoError(t, bob.Controls().SendChat("one", false))
		require.NoError(t, ada.Controls().SetIgnored("BOB", true))
		require.Empty(t, formatPlayerChat(ada))
		require.NoError(t, bob.Controls().SendChat("two", false))
		require.Empty(t, formatPlayerChat(ada))
		lobbytest.AdvanceClock(0)
		require.Equal(t, "BOB", s.ConnectPlayer("ada").User().Settings.IgnoredNames[0])
		require.NoError(t, ada.Controls().SetIgnored("bob", false))
		require.Equal(t, "bob: one / bob: two", formatPlayerChat(ada))
	})
}
