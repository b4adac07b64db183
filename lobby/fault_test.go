package lobby_test

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/internal/persist"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
	"infection/lobby/store"
	"infection/lobby/store/storetest"
)

// faultEffect is the server's state after an injected write failure.
type faultEffect string

const (
	effectRecover         faultEffect = "recover"      // the next write succeeds
	effectCrash           faultEffect = "crash"        // the process crashes immediately
	effectOutageThenCrash faultEffect = "outage-crash" // all writes fail, and the process crashes 3 s later
	effectOutageThenStop  faultEffect = "outage-stop"  // all writes fail, and the server gets SIGTERM
)

func listFaultEffects() []faultEffect {
	return []faultEffect{effectRecover, effectCrash, effectOutageThenCrash, effectOutageThenStop}
}

// fault is one injected failure of a write transaction.
type fault struct {
	isAfterCommit bool // the transaction commits, but reports an error
	effect        faultEffect
}

// faultInjector fails the write transactions whose indices, counted from 0 across restarts, are keys of schedule.
type faultInjector struct {
	mu         sync.Mutex
	schedule   map[int]fault
	writeCount int
	outage     faultEffect // the effect of the current outage; empty while writes succeed
}

func (f *faultInjector) interceptWrite(write func() error) error {
	f.mu.Lock()
	if f.outage != "" {
		f.mu.Unlock()
		return lobbytest.ErrInjected
	}
	scheduled, found := f.schedule[f.writeCount]
	f.writeCount++
	if found && scheduled.effect != effectRecover {
		f.outage = scheduled.effect
	}
	f.mu.Unlock()
	if !found {
		return write()
	}
	if scheduled.isAfterCommit {
		_ = write() // the transaction commits, but its result is discarded
	}
	return lobbytest.ErrInjected
}

func (f *faultInjector) getOutage() faultEffect {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.outage
}

func (f *faultInjector) endOutage() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.outage = ""
}

// faultScenario plays a rated duel, which ada wins, from hosting to leaving, across as many restarts as faults cause.
type faultScenario struct {
	*lobbytest.Server
	injector          *faultInjector
	ada, bob          *lobby.Client
	publishedResultID string // the ID of a result that the players have seen, and that must not be lost
}

// runFaultScenario runs a faultScenario with the faults in schedule, and returns the number of write transactions.
func runFaultScenario(t *testing.T, database string, gameRules *rules.Rules, schedule map[int]fault) (writeCount int) {
	synctest.Test(t, func(t *testing.T) {
		s := &faultScenario{Server: &lobbytest.Server{T: t}, injector: &faultInjector{schedule: schedule}}
		db := storetest.Open(t, database)
		log := slog.New(slog.DiscardHandler)
		for _, name := range []string{"ada", "bob"} {
			_, err := db.Profiles.CreateProfile(t.Context(), lobbytest.DeriveIdentity(name).Fingerprint, name, time.Now())
			require.NoError(t, err)
		}
		db.InterceptWrites(s.injector.interceptWrite)
		s.Config = lobby.Config{
			Store: db, PendingDirectory: t.TempDir(), Rules: gameRules, Admins: keys.NewAdmins("", log), Log: log,
		}
		s.startServerAndReconnect()
		defer func() { require.NoError(t, s.Lobby.Close(context.Background())) }()
		for second := 0; !s.isFinished(); second++ {
			require.Less(t, second, 200)
			s.playOneSecond()
			s.restartAfterOutage()
		}
		s.requireSingleResultAndReward()
		writeCount = s.injector.writeCount
	})
	return writeCount
}

// startServerAndReconnect opens the lobby, retrying after each injected failure, and returns both players to their
// seats.
func (s *faultScenario) startServerAndReconnect() {
	for {
		s.injector.endOutage()
		var err error
		s.Lobby, err = lobby.Open(s.T.Context(), s.Config)
		if err == nil {
			break
		}
		require.ErrorIs(s.T, err, lobbytest.ErrInjected)
	}
	s.ada, s.bob = s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
	require.NoError(s.T, persist.IgnoreErrors(s.ada.ReturnToSeat(s.T.Context()), room.ErrNoSeat))
	require.NoError(s.T, persist.IgnoreErrors(s.bob.ReturnToSeat(s.T.Context()), room.ErrNoSeat))
	synctest.Wait()
}

func (s *faultScenario) loadHistory() []store.HistoryEntry {
	history, err := s.ada.Account().ListMatches(s.T.Context(), 9)
	require.NoError(s.T, err)
	return history
}

// isFinished reports whether the result is stored, the room is deleted and no outage is active.
func (s *faultScenario) isFinished() bool {
	if s.injector.getOutage() != "" || len(s.loadHistory()) == 0 {
		return false
	}
	rooms, err := s.Config.Store.Rooms.ListRooms(s.T.Context())
	require.NoError(s.T, err)
	return len(rooms) == 0
}

// playOneSecond performs the players' next step (start, concede or leave), advances the clock by one second, and
// records the ID of any result that the players can see.
func (s *faultScenario) playOneSecond() {
	info := s.ada.Room()
	switch {
	case info != nil && info.Stage == room.StagePlaying:
		if s.ada.View().Tick >= 6*rules.Second { // by this tick the running match has been checkpointed
			s.bob.QueueCommand(game.Command{Op: game.OpConcede, On: true})
		}
	case s.publishedResultID != "" || s.Lobby.CollectStatus().UnstoredResultCount > 0 || len(s.loadHistory()) > 0:
		s.ada.LeaveRoom()
		s.bob.LeaveRoom()
	default: // the match has not begun, or a crash came before its first checkpoint
		s.ada.LeaveRoom()
		s.bob.LeaveRoom()
		lobbytest.StartDuel(s.T, lobby.JoinOptions{IsPublic: true}, s.ada, s.bob)
	}
	s.ada.QueueCommand(game.Command{Op: game.OpStopFiring})
	s.bob.QueueCommand(game.Command{Op: game.OpStopFiring})
	lobbytest.AdvanceClock(time.Second)
	if info := s.ada.Room(); info != nil && info.LastMatch != nil && s.injector.getOutage() != effectCrash {
		s.publishedResultID = info.LastMatch.ID
	}
}

// restartAfterOutage simulates the crash or stop of the active outage, if there is one, and restarts the server.
func (s *faultScenario) restartAfterOutage() {
	outage := s.injector.getOutage()
	if outage == "" {
		return
	}
	nextDirectory := s.T.TempDir()
	if outage == effectOutageThenCrash {
		lobbytest.AdvanceClock(3 * time.Second)
		require.NoError(s.T, os.CopyFS(nextDirectory, os.DirFS(s.Config.PendingDirectory)))
	}
	cancelledCtx, cancel := context.WithCancel(s.T.Context())
	cancel()
	require.NoError(s.T, s.Lobby.Close(cancelledCtx))
	if outage != effectOutageThenStop { // a crashed process spools no further writes
		s.Config.PendingDirectory = nextDirectory
	}
	s.startServerAndReconnect()
}

func (s *faultScenario) requireSingleResultAndReward() {
	history := s.loadHistory()
	require.Len(s.T, history, 1)
	match := history[0]
	if s.publishedResultID != "" {
		require.Equal(s.T, s.publishedResultID, match.ID)
	}
	ada, bob := s.ConnectPlayer("ada").User(), s.ConnectPlayer("bob").User()
	require.Equal(s.T, 1, ada.Record.Wins)
	require.Equal(s.T, 1, ada.Record.CountMatches())
	require.Equal(s.T, 1, bob.Record.Losses)
	require.Equal(s.T, 1, bob.Record.CountMatches())
	require.Positive(s.T, match.Reward.Points)
	require.Equal(s.T, match.Reward.Points, ada.Points)
	require.Equal(s.T, match.Reward.Gold, ada.Gold)
	require.Equal(s.T, 1024, ada.Rating)
	require.Equal(s.T, 976, bob.Rating)
	reader, err := s.ada.Replays().OpenReplay(s.T.Context(), match.ID)
	require.NoError(s.T, err)
	snapshot, err := reader.ReadSnapshot(0)
	require.NoError(s.T, err)
	require.Equal(s.T, game.Ticks(0), snapshot.Tick)
	snapshot, err = reader.ReadSnapshot(reader.LastTick)
	require.NoError(s.T, err)
	require.True(s.T, snapshot.IsOver())
}

// newDatabaseFactory returns a function that creates empty databases of the same kind as template. SQLite databases
// are copies of template, because running the migrations is slow.
func newDatabaseFactory(t *testing.T, template string) func(*testing.T) string {
	if store.IsPostgres(template) {
		return func(t *testing.T) string { return storetest.NewPostgresURL(t) }
	}
	require.NoError(t, storetest.Open(t, template).Close())
	data, err := os.ReadFile(template)
	require.NoError(t, err)
	return func(t *testing.T) string {
		path := storetest.NewSQLitePath(t)
		require.NoError(t, os.WriteFile(path, data, 0o600))
		return path
	}
}

func TestFailureAtEachWriteStoresResultAndRewardExactlyOnce(t *testing.T) {
	t.Parallel()
	newDatabase := newDatabaseFactory(t, storetest.NewSQLitePath(t))
	gameRules := lobbytest.BuildRules(t, "")
	writeCount := runFaultScenario(t, newDatabase(t), gameRules, nil)
	// Two writes at startup, the room claim, the checkpoints, the result, the replay and the room deletion.
	require.GreaterOrEqual(t, writeCount, 9)
	for writeIndex := range writeCount {
		for _, effect := range listFaultEffects() {
			for _, isAfterCommit := range []bool{false, true} {
				t.Run(fmt.Sprintf("write=%d/afterCommit=%v/%s", writeIndex, isAfterCommit, effect), func(t *testing.T) {
					runFaultScenario(t, newDatabase(t), gameRules, map[int]fault{writeIndex: {isAfterCommit, effect}})
				})
			}
		}
	}
}

func TestSeededFailuresStoreResultAndRewardExactlyOnce(t *testing.T) {
	t.Parallel()
	storetest.RunOnEachDatabase(t, func(t *testing.T, template string) {
		newDatabase := newDatabaseFactory(t, template)
		gameRules := lobbytest.BuildRules(t, "")
		for seed := range *faultSeedCount {
			t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
				rng := rand.New(rand.NewPCG(seed, 0))
				schedule := map[int]fault{}
				for range 12 {
					schedule[rng.IntN(40)] = fault{rng.IntN(2) == 0, listFaultEffects()[rng.IntN(4)]}
				}
				runFaultScenario(t, newDatabase(t), gameRules, schedule)
			})
		}
	})
}

var faultSeedCount = flag.Uint64("fault.seeds", 6, "number of seeded fault schedules per database type")
