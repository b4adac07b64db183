package lobby_test

import (
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
)

func TestRoomListNotifiesAtMostOncePerSecond(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob, subscriber := s.ConnectPlayer("ada"), s.ConnectPlayer("bob"), s.ConnectKeyless("follower")
		var notificationCount atomic.Int32
		subscriber.SetListeners(func() {}, func() { notificationCount.Add(1) })
		subscriber.SetRoomListSubscription(true)
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, ada, bob)
		lobbytest.AdvanceClock(2 * time.Second)
		require.Zero(t, notificationCount.Load())
		require.Len(t, s.ConnectAdmin().ListRooms(), 1)
		for i := range 21 {
			require.NoError(t, ada.Controls().SetPublic(i%2 == 0))
			lobbytest.AdvanceClock(90 * time.Millisecond)
		}
		lobbytest.AdvanceClock(time.Second)
		require.EqualValues(t, 2, notificationCount.Load())
		require.Equal(t, room.Listing{
			Code:        ada.Room().Code,
			Mode:        game.ModeInfection,
			Stage:       room.StageWaiting,
			PlayerCount: 2,
			Capacity:    16,
			IsOpen:      true,
			IsPublic:    true,
			HostName:    "ada",
			MeanRating:  1000,
		}, subscriber.ListRooms()[0])
		subscriber.SetRoomListSubscription(false)
		bob.LeaveRoom()
		lobbytest.AdvanceClock(2 * time.Second)
		require.EqualValues(t, 2, notificationCount.Load())
	})
}

func TestListRoomsHidesPrivateRoomsFromRevokedAdmin(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		host, adminClient := s.ConnectPlayer("ann"), s.ConnectAdmin()
		require.NoError(t, host.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.Len(t, adminClient.ListRooms(), 1)

		require.NoError(t, os.WriteFile(s.AdminsFile, nil, 0o600))
		require.True(t, adminClient.IsAdminCached())
		require.Empty(t, adminClient.ListRooms())
	})
}
