package lobby_test

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/lobby"
	"infection/lobby/admin"
	"infection/lobby/lobbytest"
	"infection/lobby/store"
	"infection/lobby/store/storetest"
)

func TestShutdownReasonReflectsSeatOfEachClient(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		seated, unseated, spectator := s.ConnectPlayer("ada"), s.ConnectPlayer("bob"), s.ConnectAdmin()
		require.NoError(t, seated.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		require.NoError(t, admin.NewActions(spectator).WatchRoom(t.Context(), ""))
		require.NoError(t, s.Lobby.Close(t.Context()))
		require.Same(t, lobby.ErrShutdownSeated, seated.DropReason())
		require.Same(t, lobby.ErrShutdown, unseated.DropReason())
		require.Same(t, lobby.ErrShutdown, spectator.DropReason())
	})
}

func TestSettingsAndAdminActionsPersistAcrossOutageAndShutdown(t *testing.T) {
	var isDatabaseDown atomic.Bool
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		isDatabaseDown.Store(true)
		require.NoError(t, ada.Account().ChangeSettings(func(settings *store.Settings) { settings.Glide = true }))
		selectDvorak := func(settings *store.Settings) { settings.KeyboardLayout = "dvorak" }
		require.NoError(t, ada.Account().ChangeSettings(selectDvorak))
		require.NoError(t, admin.NewActions(s.ConnectAdmin()).SendAnnouncement(t.Context(), "hello"))
		s = s.Restart(0)
		settings := s.ConnectPlayer("ada").User().Settings
		require.True(t, settings.Glide)
		require.Equal(t, "dvorak", settings.KeyboardLayout)
		require.Equal(t, 1, s.CountRows("admin_actions"))
		pendingCount, err := lobby.CountPendingWrites(s.Config.PendingDirectory)
		require.NoError(t, err)
		require.Zero(t, pendingCount)
	}, lobbytest.WithWriteOutage(&isDatabaseDown))
}

func TestPendingWritesAreNotAppliedToAnotherDatabase(t *testing.T) {
	var isDatabaseDown atomic.Bool
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		isDatabaseDown.Store(true)
		lobbytest.StartAndConcedeDuel(t, lobby.JoinOptions{}, ada, bob)
		require.NoError(t, s.Lobby.Close(t.Context()))
		otherServer := lobbytest.Open(t, storetest.NewSQLitePath(t),
			func(c *lobby.Config) { c.PendingDirectory = s.Config.PendingDirectory })
		require.Zero(t, otherServer.CountRows("rooms"))
		require.Equal(t, 1, otherServer.CountInLog("belongs to another database"))
		rejectedFiles, err := filepath.Glob(filepath.Join(s.Config.PendingDirectory, "*.rejected"))
		require.NoError(t, err)
		require.Len(t, rejectedFiles, 1)
	}, lobbytest.WithWriteOutage(&isDatabaseDown))
}

func TestLostResultsAreLoggedAsJSONAndReportedToPlayers(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, baseServer *lobbytest.Server) {
		var isDatabaseDown atomic.Bool
		config := baseServer.Config
		config.Store = storetest.New(t)
		lobbytest.WithWriteOutage(&isDatabaseDown)(&config)
		openedLobby, err := lobby.Open(t.Context(), config)
		require.NoError(t, err)
		s := &lobbytest.Server{T: t, Lobby: openedLobby, Log: baseServer.Log}
		// A regular file at the spool directory's path makes spooling fail.
		require.NoError(t, os.WriteFile(config.PendingDirectory, nil, 0o600))
		ada, bob, cy, di := s.ConnectPlayer("ada"), s.ConnectPlayer("bob"), s.ConnectPlayer("cy"), s.ConnectPlayer("di")
		isDatabaseDown.Store(true)
		matchID := lobbytest.StartAndConcedeDuel(t, lobby.JoinOptions{}, ada, bob)
		bob.LeaveRoom()
		require.NoError(t, cy.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.ErrorContains(t, s.Lobby.Close(context.Background()), "2 writes reached neither the database nor the disk")
		require.Same(t, lobby.ErrShutdownLoss, ada.DropReason())
		require.Same(t, lobby.ErrShutdownLoss, bob.DropReason())
		require.Same(t, lobby.ErrShutdownLoss, cy.DropReason())
		require.Same(t, lobby.ErrShutdown, di.DropReason())
		require.Equal(t, 1, s.CountInLog(`{\"id\":\"`+matchID))
		require.Equal(t, 1, s.CountInLog(`\"name\":\"bob\"`))
		require.NoError(t, os.Remove(config.PendingDirectory))
	})
}

func TestRejectedResultDoesNotBlockOtherWrites(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		s.RunSQL("CREATE UNIQUE INDEX only_one_seat ON result_players (result)")
		rejectedMatchID := lobbytest.StartAndConcedeDuel(t, lobby.JoinOptions{}, ada, bob)
		lobbytest.AdvanceClock(5 * time.Second)
		require.False(t, s.Lobby.CollectStatus().IsDatabaseFailing)
		require.Equal(t, int64(1), s.Lobby.CollectStatus().UnstoredResultCount)
		s.RunSQL("DROP INDEX only_one_seat")
		lobbytest.StartAndConcedeDuel(t, lobby.JoinOptions{}, ada, bob)
		require.True(t, ada.Room().LastMatch.IsStored)
		require.Equal(t, 1, s.CountRows("results"))

		s = s.Restart(0)
		isStored, err := s.Config.Store.Results.HasResult(t.Context(), rejectedMatchID)
		require.NoError(t, err)
		require.True(t, isStored)
	})
}

func TestUnreadableCheckpointDoesNotBlockRestoreOfOtherRooms(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		for _, name := range []string{"ada", "bob"} {
			require.NoError(t, s.ConnectPlayer(name).StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		}
		path := s.CopyDatabase()
		storetest.ZeroPage(t, path, "checkpoints", "overflow")
		s = lobbytest.Open(t, path) // opens the corrupt database without repairing it, as when the disk is full
		lobbytest.AdvanceClock(5 * time.Second)
		require.Equal(t, 1, s.Lobby.CollectStatus().RoomCount)
		require.False(t, s.Lobby.CollectStatus().IsDatabaseFailing)
		require.Equal(t, 1, s.CountInLog("checkpoint is damaged"))
	})
}

func TestPendingResultIsAppliedToRestoredBackup(t *testing.T) {
	var isDatabaseDown atomic.Bool
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		backupPath := s.CopyDatabase()
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		lobbytest.SimulateActivePlay(2, ada, bob)
		isDatabaseDown.Store(true)
		lobbytest.ConcedeMatch(bob)
		require.NoError(t, s.Lobby.Close(t.Context()))
		restoredServer := lobbytest.Open(t, backupPath,
			func(c *lobby.Config) { c.PendingDirectory = s.Config.PendingDirectory })
		require.Equal(t, 1, restoredServer.CountRows("results"))
	}, lobbytest.WithWriteOutage(&isDatabaseDown))
}
