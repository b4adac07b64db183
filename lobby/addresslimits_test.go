package lobby_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/lobbytest"
)

func TestMatchStartsAreLimitedByAddressAndShortForfeitsAreNotStored(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		for i := range 2 * lobby.MatchStartBurstFactor {
			c := s.ConnectPlayerFrom("shared", fmt.Sprint("player", i%2+2))
			require.NoError(t, c.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
			c.LeaveRoom()
		}
		limitedPlayer := s.ConnectPlayerFrom("shared", "ada")
		err := limitedPlayer.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1})
		require.ErrorIs(t, err, lobby.ErrMatchStartRate)
		err = limitedPlayer.StartQuickPlay(t.Context(), lobby.JoinOptions{Mode: game.ModeArena})
		require.ErrorIs(t, err, lobby.ErrMatchStartRate)
		require.Equal(t, lobby.NoSeat, limitedPlayer.GetSeatState())
		require.Zero(t, s.CountRows("results"))

		require.NoError(t, limitedPlayer.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.ErrorIs(t, limitedPlayer.Controls().StartMatch(), lobby.ErrMatchStartRate)
		otherPlayer := s.ConnectPlayer("bob") // the match start counts against the rate limit of bob's address
		require.NoError(t, lobbytest.JoinRoom(t, otherPlayer, limitedPlayer.Room().Code))
		require.NoError(t, otherPlayer.Controls().SetReady(true))
		require.NoError(t, limitedPlayer.Controls().StartMatch())

		lobbytest.SimulateActivePlay(10, limitedPlayer, otherPlayer)
		limitedPlayer.LeaveRoom()
		otherPlayer.LeaveRoom()
		require.Equal(t, 1, s.CountRows("results"))
		require.Equal(t, 1, limitedPlayer.User().Record.Losses)
		require.NoError(t, limitedPlayer.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
	}, lobbytest.WithMaxRoomsPerAddress(2))
}

func TestRoomLimitsApplyPerPlayerAddressAndServer(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		sameAddressGuest := s.Connect(keys.NewIdentity(nil, "", lobbytest.DeriveIdentity("ada").Addr))
		require.NoError(t, sameAddressGuest.Account().SetName(t.Context(), "gus"))
		for i := range lobby.MaxRoomsPerPlayer {
			require.NoError(t, ada.EnterSandbox(t.Context(), fmt.Sprint("box", i), lobby.JoinOptions{}))
		}
		require.ErrorContains(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}), "your limit of 8")
		require.NoError(t, sameAddressGuest.EnterSandbox(t.Context(), "other", lobby.JoinOptions{}))
		err := sameAddressGuest.HostRoom(t.Context(), lobby.JoinOptions{})
		require.ErrorContains(t, err, "address has opened its limit of 9")
		for _, name := range []string{"bob", "dee", "eve", "fay"} {
			c := s.ConnectPlayer(name)
			for i := range 3 {
				require.NoError(t, c.EnterSandbox(t.Context(), fmt.Sprint(name, i), lobby.JoinOptions{}))
			}
			if name == "bob" {
				require.ErrorContains(t, c.HostRoom(t.Context(), lobby.JoinOptions{}), "address has opened its limit of 3")
			}
		}
		cy := s.ConnectPlayer("cy")
		require.ErrorContains(t, cy.StartQuickPlay(t.Context(), lobby.JoinOptions{}), "limit of 21 rooms")
		require.NoError(t, cy.EnterSandbox(t.Context(), "box1", lobby.JoinOptions{}))
	}, func(config *lobby.Config) {
		config.MaxRooms = 21
		config.MaxRoomsPerAddress = 9
	})
}
