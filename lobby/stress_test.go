package lobby_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/admin"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
)

// runRandomAction runs one random operation of c or adminClient, which may be invalid in the current state.
func runRandomAction(t *testing.T, c, adminClient *lobby.Client, rng *rand.Rand) error {
	side := []rules.Side{rules.NoSide, rules.Human, rules.Virus}[rng.IntN(3)]
	modes := []game.Mode{game.ModeInfection, game.ModeInfection, game.ModeSurvival, game.ModeArena, game.ModeSandbox}
	options := lobby.JoinOptions{
		Mode: modes[rng.IntN(len(modes))],
		Side: side, Size: rng.IntN(4), IsPublic: rng.IntN(2) == 0, BotLevel: 1,
	}
	memberID := room.MemberID(rng.IntN(6))
	code := ""
	if rooms := adminClient.ListRooms(); len(rooms) > 0 {
		code = rooms[rng.IntN(len(rooms))].Code
	}
	joinRoom := func() error { return lobbytest.JoinRoom(t, c, code) }
	setReady := func() error { return c.Controls().SetReady(true) }
	actions := []func() error{
		joinRoom, joinRoom, joinRoom, setReady, setReady, c.Controls().StartMatch, c.Controls().StartMatch,
		func() error { return c.ReturnToSeat(t.Context()) },
		func() error { return c.TakeOverSeat(t.Context()) },
		func() error { return c.HostRoom(t.Context(), options) },
		func() error { return c.StartQuickPlay(t.Context(), options) },
		func() error { return c.StartBotMatch(t.Context(), options) },
		func() error { return c.Controls().SetSide(side) },
		func() error { return c.Controls().SetSize(options.Size) },
		func() error { return c.Controls().SetPublic(options.IsPublic) },
		func() error { return c.Controls().AddBot(side, 0) },
		func() error { return c.Controls().RemoveMember(memberID) },
		func() error { return c.Controls().SendChat("hello", options.IsPublic) },
		func() error { return admin.NewActions(adminClient).WatchRoom(t.Context(), code) },
		func() error { return admin.NewActions(adminClient).SetViewFaction(game.Faction(memberID)) },
		func() error { return lobbytest.GetError(admin.NewActions(adminClient).ListPlayers(t.Context())) },
		func() error { c.LeaveRoom(); return nil },
		func() error { c.Close(); return nil },
		func() error { c.QueueCommand(game.Command{Op: game.OpConcede, On: true}); return nil },
	}
	return actions[rng.IntN(len(actions))]()
}

// requireConsistentDirectory fails the test unless the directory and the rooms of l agree, no room exceeds its
// capacity, and no room has panicked.
func requireConsistentDirectory(t *testing.T, l *lobby.Lobby) {
	t.Helper()
	require.Zero(t, l.CollectStatus().PanicCount)
	personCount := 0
	for _, r := range lobby.ListRooms(l) {
		inspection := r.BuildInspection()
		requireWithinCapacity(t, inspection)
		for _, seat := range inspection.Seats {
			if seat.IsBot {
				continue
			}
			personCount++
			indexedRoom, indexedParticipant := lobby.FindSeat(l, seat.Owner)
			require.Same(t, r, indexedRoom, seat.Name)
			require.Same(t, seat.Participant, indexedParticipant, seat.Name)
			if seat.IsConnected {
				require.Same(t, r, seat.Participant.Room(), seat.Name)
			}
		}
	}
	require.Equal(t, personCount, lobby.CountSeats(l))
}

func requireWithinCapacity(t *testing.T, inspection room.Inspection) {
	t.Helper()
	mode := inspection.Settings.Mode.Info()
	sideCount := 1
	if mode.HasSides {
		sideCount = 2
	}
	sideCapacity := cmp.Or(inspection.Settings.Size, mode.MaxPlayers/sideCount)
	require.LessOrEqual(t, len(inspection.Seats), sideCapacity*sideCount)
	if mode.AllowsDropIn {
		return
	}
	seatCounts := map[rules.Side]int{}
	for _, seat := range inspection.Seats {
		seatCounts[seat.Side]++
		require.LessOrEqual(t, seatCounts[seat.Side], sideCapacity)
	}
}

func TestConcurrentRandomActionsKeepDirectoryConsistent(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		var identities []keys.Identity
		for i := range 6 {
			name := fmt.Sprint("p", i+2)
			s.ConnectPlayer(name).Close()
			identities = append(identities, lobbytest.DeriveIdentity(name))
		}
		var restartedAt time.Time
		for round := range 2 {
			adminClient := s.ConnectAdmin()
			var wg sync.WaitGroup
			for workerIndex := range 2 * len(identities) { // two connections for each key
				wg.Go(func() {
					rng := rand.New(rand.NewPCG(uint64(round), uint64(workerIndex)))
					for actionCount := 0; actionCount < 40; {
						c, err := s.Lobby.Connect(t.Context(), identities[workerIndex/2])
						if err != nil {
							t.Error(err)
							return
						}
						for ; actionCount < 40 && c.DropReason() == nil; actionCount++ {
							_ = runRandomAction(t, c, adminClient, rng) // the error is ignored: the lobby rejects most random actions
							time.Sleep(time.Duration(rng.IntN(2)) * 50 * time.Millisecond)
						}
						c.Close()
					}
				})
			}
			wg.Wait()
			requireConsistentDirectory(t, s.Lobby)
			require.Positive(t, s.Lobby.CollectStatus().TickCount)
			s = s.Restart(0)
			restartedAt = time.Now()
			requireConsistentDirectory(t, s.Lobby)
			require.Zero(t, s.CountInLog("damaged"))
		}
		lobbytest.AdvanceClock(room.SeatHoldDuration)
		require.Equal(t, lobby.Status{StartedAt: restartedAt}, s.Lobby.CollectStatus())
		require.Zero(t, s.CountRows("rooms"))
		requireConsistentDirectory(t, s.Lobby)
	})
}
