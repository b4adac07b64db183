package lobby_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"infection/lobby"
	"infection/lobby/lobbytest"
)

func TestDirectoryIsEmptyAfterAllGuestsHaveLeft(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		gus := s.ConnectGuest("gus")
		gil := s.ConnectGuest("gil")
		lobbytest.StartAndConcedeDuel(t, lobby.JoinOptions{}, gus, gil)
		gus.Close()
		gil.Close()
		require.Zero(t, lobby.CountSeats(s.Lobby))
		require.Empty(t, lobby.ListRooms(s.Lobby))
		require.Zero(t, s.Lobby.CollectStatus().ConnectionCount)
	})
}
