package room_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/progress"
	"infection/lobby/room"
)

func TestQuickPlayFillsRoomWithBotsAfterDelay(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		gus := s.ConnectGuest("gus")
		require.NoError(t, gus.StartQuickPlay(t.Context(), lobby.JoinOptions{Side: rules.Virus}))
		require.Equal(t, 20, gus.Room().CountdownSeconds)
		lobbytest.AdvanceClock(room.QuickPlayDelay)
		require.Equal(t, "bot bot | gus bot", lobbytest.FormatMembersBySide(gus))
		require.Equal(t, progress.ComputeBotLevel(progress.InitialRating), gus.Room().Members[1].BotLevel)

		ada := s.ConnectPlayer("ada")
		require.NoError(t, ada.StartQuickPlay(t.Context(), lobby.JoinOptions{}))
		require.NoError(t, ada.Controls().StartMatch())
		require.Equal(t, "ada bot | bot bot", lobbytest.FormatMembersBySide(ada))
		lobbytest.ConcedeMatch(ada)
		lobbytest.AdvanceClock(time.Minute)
		require.Equal(t, room.StageWaiting, ada.Room().Stage) // a rematch does not start automatically
		require.NoError(t, ada.Controls().StartMatch())
		require.Len(t, ada.Room().Members, 4)
	})
}

func TestQuickPlayBalancesSidesByRating(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		var c *lobby.Client
		for i, rating := range []int{1100, 950, 1090, 900} {
			c = s.ConnectRatedPlayer(fmt.Sprint("r", rating), rating)
			require.NoError(t, c.StartQuickPlay(t.Context(), lobby.JoinOptions{}))
			require.Len(t, c.Room().Members, i+1)
		}
		lobbytest.AdvanceClock(room.QuickPlayFilledDelay)
		require.Equal(t, room.StagePlaying, c.Room().Stage)
		require.Equal(t, "r1100 r900 | r950 r1090", lobbytest.FormatMembersBySide(c))
	})
}

func TestQuickPlayGrowsRoomAndAssignsPreferredSidesInJoinOrder(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		var c *lobby.Client
		for _, name := range []string{"ada", "bob", "cy", "di", "ed"} {
			c = s.ConnectGuest(name)
			require.NoError(t, c.StartQuickPlay(t.Context(), lobby.JoinOptions{Side: rules.Virus}))
		}
		lobbytest.AdvanceClock(room.QuickPlayFilledDelay)
		require.Equal(t, "di ed bot | ada bob cy", lobbytest.FormatMembersBySide(c))
		require.Equal(t, c.Room().Rules.ListClasses(rules.Human)[0].Name, lobbytest.GetPlayer(c).Class)
	})
}
