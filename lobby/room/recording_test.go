package room_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/playback"
	"infection/lobby/room"
)

func TestReplayEnforcesAccessAndAnonymisesGuests(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, gus, cy := s.ConnectPlayer("ada"), s.ConnectGuest("gus"), s.ConnectPlayer("cy")
		privateMatchID := lobbytest.StartAndConcedeDuel(t, lobby.JoinOptions{}, ada, gus)
		publicMatchID := lobbytest.StartAndConcedeDuel(t, lobby.JoinOptions{IsPublic: true}, ada, gus)
		for c, expectedCount := range map[*lobby.Client]int{ada: 2, s.ConnectAdmin(): 2, cy: 1, gus: 1} {
			replays, err := c.Replays().ListReplays(t.Context(), 9)
			require.NoError(t, err)
			require.Len(t, replays, expectedCount)
		}
		require.ErrorIs(t, lobbytest.GetError(cy.Replays().OpenReplay(t.Context(), privateMatchID)), playback.ErrNoReplay)
		playback, err := cy.Replays().OpenReplay(t.Context(), publicMatchID)
		require.NoError(t, err)
		snapshot, err := playback.ReadSnapshot(9)
		require.NoError(t, err)
		players := snapshot.Players
		require.Equal(t, "ada", players[0].Name)
		require.Equal(t, room.AnonymousGuestName, players[1].Name)
		require.Equal(t, room.AnonymousGuestName, playback.Players[1].Name)
	})
}

func TestReplayKeepsLastTickIfRoomClosesInSameTick(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		lobbytest.AdvanceClock(7 * time.Second)
		lastTick := ada.View().Tick + 1
		ada.QueueCommand(game.Command{Op: game.OpConcede, On: true})
		id := room.StepAndDisconnect(ada.Controls())
		lobbytest.AdvanceClock(time.Second)
		playback, err := ada.Replays().OpenReplay(t.Context(), id)
		require.NoError(t, err)
		snapshot, err := playback.ReadSnapshot(lastTick)
		require.NoError(t, err)
		require.Equal(t, lastTick, snapshot.Tick)
	})
}
