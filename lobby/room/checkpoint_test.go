package room_test

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/game/sim"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/admin"
	"infection/lobby/internal/writequeue"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
	"infection/lobby/store"
)

func TestRoomLimitsAndBansSurviveRestartWithoutStoringAddresses(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, gus := s.ConnectPlayerFrom("school", "ada"), s.ConnectGuest("gus")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, ada, gus)
		code := ada.Room().Code
		require.NoError(t, ada.Controls().RemoveMember(gus.Room().SelfID))
		require.NoError(t, s.ConnectPlayerFrom("school", "bob").EnterSandbox(t.Context(), "pit", lobby.JoinOptions{}))
		s = s.Restart(0, lobbytest.WithMaxRoomsPerAddress(2))
		require.ErrorContains(t, s.ConnectPlayerFrom("school", "cy").HostRoom(t.Context(), lobby.JoinOptions{}),
			"its limit of 2 rooms")
		require.ErrorIs(t, lobbytest.JoinRoom(t, s.ConnectGuest("gus"), code), room.ErrAddressBanned)

		databaseBytes, err := os.ReadFile(s.CopyDatabase())
		require.NoError(t, err)
		for _, c := range []*lobby.Client{ada, gus} {
			network := keys.ComputeAddrGroup(c.Address()).Addr()
			require.False(t, bytes.Contains(databaseBytes, []byte(network.String())))
			require.False(t, bytes.Contains(databaseBytes, network.AsSlice()[:8]))
		}
	}, lobbytest.WithMaxRoomsPerAddress(2))
}

func computeGameHash(c *lobby.Client) (hash uint64) {
	room.RunWithGame(c.Controls(), func(state *sim.State) { hash = state.ComputeHash() })
	return hash
}

func TestRestartRestoresStateOfEveryRoom(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, gus, cy, di := s.ConnectPlayer("ada"), s.ConnectGuest("gus"), s.ConnectPlayer("cy"), s.ConnectPlayer("di")
		lobbytest.StartDuel(t, lobby.JoinOptions{Size: 2}, ada, gus)
		require.NoError(t, cy.HostRoom(t.Context(), lobby.JoinOptions{Size: 3}))
		require.NoError(t, cy.Controls().AddBot(rules.Virus, 9))
		require.NoError(t, di.EnterSandbox(t.Context(), "pit", lobby.JoinOptions{}))
		di.LeaveRoom()
		lobbytest.AdvanceClock(7 * time.Second)
		hash := computeGameHash(ada)
		resumeCode := lobbytest.ExtractCode(gus.Room().ResumeCommand)
		code := cy.Room().Code

		stoppedLobby := s.Lobby
		s = s.Restart(time.Hour, lobbytest.WithRules(t, "clock.truce = 1"))
		require.ErrorIs(t, ada.DropReason(), lobby.ErrShutdown)
		require.ErrorIs(t, lobbytest.GetError(stoppedLobby.Connect(t.Context(), lobbytest.DeriveIdentity("ada"))),
			lobby.ErrShutdown)
		require.Equal(t, 3, s.Lobby.CollectStatus().RoomCount)
		ada, gus, cy = s.ConnectPlayer("ada"), s.ConnectKeyless("x"), s.ConnectPlayer("cy")
		require.ErrorIs(t, gus.Account().SetName(t.Context(), "gus"), store.ErrNameTaken)
		require.NoError(t, ada.ReturnToSeat(t.Context()))
		lobbytest.AdvanceClock(10 * time.Second)
		require.Equal(t, room.PauseRestored, ada.Room().PauseReason)
		require.Equal(t, 50, ada.Room().CountdownSeconds)
		require.Equal(t, hash, computeGameHash(ada))
		require.NoError(t, gus.ResumeGuestSeat(t.Context(), resumeCode))
		lobbytest.AdvanceClock(time.Second)
		require.Equal(t, 8*rules.Second, gus.View().Tick)
		require.True(t, gus.View().IsTruce)

		require.NoError(t, cy.ReturnToSeat(t.Context()))
		require.Equal(t, code, cy.Room().Code)
		require.Equal(t, "cy | bot", lobbytest.FormatMembersBySide(cy))
		require.Equal(t, 3, cy.Room().Size)
		require.Equal(t, cy.Room().SelfID, cy.Room().HostID)
	})
}

func TestRestoredBotsContinueDeterministically(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 20, Size: 2}))
		lobbytest.AdvanceClock(room.SaveInterval)
		lobbytest.AdvanceClock(room.GetTimeUntilSave(ada.Controls()))
		restoredClient := s.OpenOnDatabaseCopy().ConnectPlayer("ada")
		require.NoError(t, restoredClient.ReturnToSeat(t.Context()))
		lobbytest.AdvanceClock(5 * time.Second)
		require.Equal(t, ada.View().Tick, restoredClient.View().Tick)
		require.Equal(t, computeGameHash(ada), computeGameHash(restoredClient))
	})
}

func TestRestoredMatchResumesAfterRestoreTimeout(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		require.NoError(t, s.ConnectPlayer("cy").HostRoom(t.Context(), lobby.JoinOptions{}))
		s = s.Restart(0)
		ada = s.ConnectPlayer("ada")
		require.NoError(t, ada.ReturnToSeat(t.Context()))
		lobbytest.AdvanceClock(room.RestoreTimeout + time.Second)
		require.Equal(t, rules.Second, ada.View().Tick)
		require.True(t, ada.Room().Members[1].HasStandIn)
		require.Equal(t, 1, s.Lobby.CollectStatus().RoomCount)
	})
}

func TestCrashRecoveryKeepsNewestSeatOfPlayer(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, bob, ada)
		lobbytest.AdvanceClock(room.SaveInterval + time.Second)
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		restarted := s.OpenOnDatabaseCopy()
		require.Equal(t, ada.Room().Code, restarted.ConnectPlayer("ada").FindSeatCode(t.Context()))
		require.Equal(t, 2, restarted.Lobby.CollectStatus().HeldSeatCount)
		require.Zero(t, restarted.CountRows("results"))
	})
}

func TestResultIsRecordedOnceAtEveryCrashPoint(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		lobbytest.SimulateActivePlay(6, ada, bob)
		lobbytest.AdvanceClock(room.GetTimeUntilSave(ada.Controls()))
		savedTick := ada.View().Tick
		lobbytest.SimulateActivePlay(2, ada, bob)
		midMatchCopy := s.CopyDatabase()
		s.RunSQL("CREATE TRIGGER full BEFORE INSERT ON results BEGIN SELECT RAISE(FAIL, 'disk full'); END")
		lobbytest.ConcedeMatch(bob)
		matchID := ada.Room().LastMatch.ID
		unstoredResultCopy := s.CopyDatabase()
		ada.LeaveRoom()
		bob.LeaveRoom()
		lobbytest.AdvanceClock(2 * writequeue.RetryDelay)
		closedRoomCopy := s.CopyDatabase()
		for _, path := range []string{s.Database, unstoredResultCopy, closedRoomCopy} {
			lobbytest.RunSQL(t, path, "DROP TRIGGER full")
		}

		restarted := lobbytest.Open(t, midMatchCopy)
		ada, bob = restarted.ConnectPlayer("ada"), restarted.ConnectPlayer("bob")
		require.NoError(t, ada.ReturnToSeat(t.Context()))
		require.NoError(t, bob.ReturnToSeat(t.Context()))
		require.Equal(t, savedTick, ada.View().Tick)
		lobbytest.ConcedeMatch(bob)
		for _, server := range []*lobbytest.Server{
			s,
			restarted,
			restarted.OpenOnDatabaseCopy(),
			lobbytest.Open(t, unstoredResultCopy),
			lobbytest.Open(t, closedRoomCopy),
		} {
			lobbytest.AdvanceClock(2 * writequeue.RetryDelay)
			ada := server.ConnectPlayer("ada")
			require.Equal(t, 1, ada.User().Record.Wins)
			require.Equal(t, 1, server.CountRows("results"))
			playback, err := ada.Replays().OpenReplay(t.Context(), matchID)
			require.NoError(t, err)
			snapshot, err := playback.ReadSnapshot(playback.LastTick)
			require.NoError(t, err)
			require.True(t, snapshot.IsOver())
		}
	})
}

func TestMatchesContinueDuringDatabaseFailure(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		for _, table := range []string{"rooms", "profile_keys"} {
			s.RunSQL("CREATE TRIGGER full_" + table + " BEFORE INSERT ON " + table +
				" BEGIN SELECT RAISE(FAIL, 'disk full'); END")
		}
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		lobbytest.SimulateActivePlay(10, ada, bob)
		lobbytest.ConcedeMatch(bob)
		require.NoError(t, bob.Controls().SetReady(true))
		require.NoError(t, ada.Controls().StartMatch())
		lobbytest.SimulateActivePlay(10, ada, bob)
		lobbytest.ConcedeMatch(bob)
		require.ErrorIs(t, s.Connect(lobbytest.DeriveIdentity("cy")).Account().SetName(t.Context(), "cy"), lobby.ErrDatabase)
		require.False(t, ada.Room().LastMatch.IsStored)
		require.True(t, s.Lobby.CollectStatus().IsDatabaseFailing)
		require.Equal(t, int64(2), s.Lobby.CollectStatus().UnstoredResultCount)
		require.Equal(t, 1, s.CountInLog("disk full"))

		s.RunSQL("DROP TRIGGER full_rooms")
		lobbytest.AdvanceClock(2 * writequeue.RetryDelay)
		require.True(t, ada.Room().LastMatch.IsStored)
		require.False(t, s.Lobby.CollectStatus().IsDatabaseFailing)
		require.Equal(t, int64(0), s.Lobby.CollectStatus().UnstoredResultCount)
		require.Equal(t, 2, ada.User().Record.Wins)
		require.Equal(t, 2, s.CountRows("replays"))
		require.Equal(t, 1, s.CountInLog("works again"))
		require.Zero(t, room.CountUnstoredSegments(ada.Controls()))
	})
}

func TestRoomWithLostLeaseClosesWithoutResult(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		s.RunSQL("UPDATE rooms SET node = 'other', fence = fence + 1")
		lobbytest.ConcedeMatch(bob)
		lobbytest.RequireRemovedFromRoom(t, ada, "another server")
		require.Zero(t, s.CountRows("results"))
		require.Equal(t, 1, s.CountRows("rooms"))
		require.Zero(t, int(s.Lobby.CollectStatus().UnstoredResultCount))
	})
}

func TestCorruptCheckpointIsQuarantined(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		require.NoError(t, bob.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		path := s.CopyDatabase()
		lobbytest.RunSQL(t, path, "UPDATE checkpoints SET state = substr(state, 1, 500) WHERE room = $1",
			keys.NormaliseCode(ada.Room().Code))
		s = lobbytest.Open(t, path)
		require.Equal(t, lobby.NoSeat, s.ConnectPlayer("ada").GetSeatState())
		require.Equal(t, lobby.SeatHeld, s.ConnectPlayer("bob").GetSeatState())
		require.Equal(t, 1, s.CountInLog("checkpoint is damaged"))
		require.Equal(t, 1, s.CountRows("damaged_checkpoints"))
	})
}

func TestSampleCheckpointRestoresAndResumes(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		s.ConnectPlayer("ada")
		lease, err := s.Config.Store.Leases.ClaimRoom(t.Context(), "local", "SAMPLE", "", store.LeaseDuration)
		require.NoError(t, err)
		sample, err := os.ReadFile(room.SampleCheckpoint)
		require.NoError(t, err)
		require.NoError(t, s.Config.Store.Rooms.SaveCheckpoint(t.Context(), lease, store.Checkpoint{State: sample}))
		s = s.Restart(0)
		ada, gus := s.ConnectPlayer("ada"), s.ConnectKeyless("x")
		require.NoError(t, ada.ReturnToSeat(t.Context()))
		require.NoError(t, gus.ResumeGuestSeat(t.Context(), "sample"))
		require.Equal(t, "ada bot | gus bot", lobbytest.FormatMembersBySide(ada))
		require.Equal(t, 10*rules.Second, ada.View().Tick)
		require.Equal(t, ada.Room().SelfID, ada.Room().HostID)
		require.Equal(t, 10, ada.Room().Members[2].BotLevel)
		lobbytest.SimulateActivePlay(2, ada, gus)
		lobbytest.ConcedeMatch(gus)
		require.Equal(t, game.FactionHumans, ada.Room().LastMatch.FinalSnapshot.Result.Winner)
		require.Equal(t, 100, lobbytest.GetLastMatchResult(ada).PresentPercent)
		require.Equal(t, 100, lobbytest.GetLastMatchResult(ada).ActivePercent)
		require.Equal(t, 1, ada.User().Record.Wins)
		require.Equal(t, 1, ada.User().Record.Losses)
	})
}

func TestTakeoverRedirectsParticipantsAndDiscardsUnleasedResult(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		ada, bob, adminClient := s.A.ConnectPlayer("ada"), s.A.ConnectPlayer("bob"), s.A.ConnectAdmin()
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		code := keys.NormaliseCode(ada.Room().Code)
		require.NoError(t, admin.NewActions(adminClient).WatchRoom(t.Context(), code))
		lobbytest.SimulateActivePlay(6, ada, bob)
		restoreWrites := s.FailRoomWrites("NEW.node = 'a'")
		lobbytest.AdvanceClock(store.LeaseDuration)
		room.ForceForfeit(ada.Controls()) // submits a result on node A, whose lease has expired
		s.A.RunSQL(`UPDATE rooms SET until_ms = 1, node = ''`)
		lobbytest.AdvanceClock(lobbytest.PollDuration)
		restoreWrites()
		require.Equal(t, lobby.RedirectError{RoomCode: code}, lobbytest.RequireRedirect(t, ada.DropReason()))
		require.Equal(t, lobby.RedirectError{RoomCode: code, IsSpectator: true},
			lobbytest.RequireRedirect(t, adminClient.DropReason()))
		require.Zero(t, s.A.Lobby.CollectStatus().RoomCount)
		require.Zero(t, s.A.CountRows("results"))

		ada, bob = s.ReturnToSeat(s.A.ConnectPlayer("ada")), s.ReturnToSeat(s.A.ConnectPlayer("bob"))
		lobbytest.SimulateActivePlay(1, ada, bob)
		lobbytest.ConcedeMatch(ada)
		require.Equal(t, 1, s.A.CountRows("results"))
		require.Equal(t, 1, bob.User().Record.Wins)
	})
}
