package room_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
)

func TestRunningBotsAreLimitedByAddress(t *testing.T) {
	const limitText = "the limit is 35"
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayerFrom("school", "ada")
		bob := s.ConnectPlayerFrom("school", "bob")
		cy := s.ConnectPlayerFrom("school", "cy")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1, Size: 8}))
		require.NoError(t, bob.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1, Size: 8}))
		require.ErrorContains(t, cy.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1, Size: 8}), limitText)
		require.ErrorContains(t, cy.StartQuickPlay(t.Context(), lobby.JoinOptions{Mode: game.ModeArena}), limitText)
		require.NoError(t, s.ConnectPlayer("other").StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1, Size: 8}))

		ada.Close() // disconnecting pauses ada's match, whose bots then do not count against the bot limit
		require.NoError(t, cy.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1, Size: 8}))
		ada = s.ConnectPlayerFrom("school", "ada")
		require.NoError(t, ada.ReturnToSeat(t.Context()))
		lobbytest.AdvanceClock(time.Second)
		require.Equal(t, room.PauseBotLimit, ada.Room().PauseReason)
		require.Equal(t, game.Ticks(0), ada.View().Tick)
		cy.LeaveRoom()
		lobbytest.AdvanceClock(room.BotLimitRetryInterval)
		require.Empty(t, ada.Room().PauseReason)

		require.NoError(t, cy.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1, Size: 2}))
		di := s.ConnectPlayerFrom("school", "di")
		require.NoError(t, di.StartQuickPlay(t.Context(), lobby.JoinOptions{}))
		lobbytest.AdvanceClock(room.QuickPlayDelay + time.Second)
		chat := di.Room().ChatLines
		require.Equal(t, room.StageWaiting, di.Room().Stage)
		require.Contains(t, chat[len(chat)-1].Text, limitText)
		cy.LeaveRoom()
		lobbytest.AdvanceClock(room.QuickPlayDelay)
		require.Equal(t, room.StagePlaying, di.Room().Stage)
	}, lobbytest.WithMaxRoomsPerAddress(5))
}

func TestReplacementBotsCountAgainstAddressLimit(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		for name, size := range map[string]int{"ada": 8, "bob": 8, "cy": 3} { // these three matches have 35 bots in total
			require.NoError(t,
				s.ConnectPlayerFrom("school", name).StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1, Size: size}))
		}
		di, ed := s.ConnectPlayerFrom("school", "di"), s.ConnectPlayerFrom("school", "ed")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, di, ed)
		require.Empty(t, di.Room().PauseReason)
		ed.LeaveRoom()
		require.Equal(t, room.PauseBotLimit, di.Room().PauseReason)
	}, lobbytest.WithMaxRoomsPerAddress(5))
}

func TestFortyPlayersAtOneAddressFitDefaultLimits(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		for i := range 40 {
			c := s.ConnectPlayerFrom("school", fmt.Sprintf("pupil%c%c", 'a'+i/5, 'v'+i%5))
			require.NoError(t, c.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
			c.LeaveRoom()
			require.NoError(t, c.StartBotMatch(t.Context(), lobby.JoinOptions{Mode: game.ModeArena, BotLevel: 1}))
		}
		require.Equal(t, 40*(room.TargetPopulation-1), s.Lobby.CollectStatus().BotCount)
	}, lobbytest.WithMaxRoomsPerAddress(64))
}
