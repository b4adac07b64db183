package lobby_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/lobby"
	"infection/lobby/lobbytest"
)

func TestQuickPlayGroupsPlayersWithSimilarRatings(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		rated800 := s.ConnectRatedPlayer("ada", 800)
		rated1500 := s.ConnectRatedPlayer("bob", 1500)
		rated1300 := s.ConnectRatedPlayer("cy", 1300)
		rated300 := s.ConnectRatedPlayer("dee", 300)
		for _, c := range []*lobby.Client{rated800, rated1500, rated1300} {
			require.NoError(t, c.StartQuickPlay(t.Context(), lobby.JoinOptions{}))
		}
		require.Equal(t, "bob | cy", lobbytest.FormatMembersBySide(rated1300))
		lobbytest.AdvanceClock(10 * time.Second)
		require.NoError(t, rated300.StartQuickPlay(t.Context(), lobby.JoinOptions{}))
		require.Equal(t, "ada | dee", lobbytest.FormatMembersBySide(rated300))
	})
}

func TestConcurrentQuickPlayRequestsFillRooms(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		var wg sync.WaitGroup
		for i := range 40 {
			c := s.ConnectGuest(fmt.Sprint("g", i+2))
			wg.Go(func() {
				if err := c.StartQuickPlay(t.Context(), lobby.JoinOptions{}); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		status := s.Lobby.CollectStatus()
		require.Equal(t, 3, status.RoomCount)
		require.Equal(t, 40, status.PlayerCount)
	})
}
