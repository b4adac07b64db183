package room

import (
	"log/slog"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"infection/game/rules"
	"infection/lobby/account"
	"infection/lobby/internal/persist"
	"infection/lobby/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fakeServer is the Registry, Limiter and Cluster of a standalone server without limits.
type fakeServer struct {
	seats map[account.OwnerID]*Room
}

func (f fakeServer) ClaimSeat(r *Room, owner account.OwnerID, _ string) bool {
	if f.seats[owner] != nil {
		return false
	}
	f.seats[owner] = r
	return true
}

func (f fakeServer) ReleaseSeat(_ *Room, owner account.OwnerID) { delete(f.seats, owner) }

func (fakeServer) UpdateSeat(account.OwnerID, *Participant)        {}
func (fakeServer) InvalidateRoomList(bool)                         {}
func (fakeServer) RemoveRoom(*Room)                                {}
func (fakeServer) ChargeMatchStart(netip.Addr) error               { return nil }
func (fakeServer) ChargeBots(*Room, []netip.Addr, int, bool) error { return nil }
func (fakeServer) IsClustered() bool                               { return false }
func (fakeServer) HasLease() bool                                  { return true }

// openUnstartedDatabase returns a Database that is never started, so it queues writes and runs none.
func openUnstartedDatabase(tb testing.TB) *persist.Database {
	db, err := persist.Open(tb.Context(), persist.Config{Store: storetest.New(tb), Log: slog.New(slog.DiscardHandler)})
	require.NoError(tb, err)
	return db
}

// newFakeFactory returns a Factory for rooms that a test drives without their goroutines.
func newFakeFactory(db *persist.Database, gameRules *rules.Rules) *Factory {
	server := fakeServer{seats: map[account.OwnerID]*Room{}}
	return NewFactory(Config{
		Registry: server, Limiter: server, Cluster: server, Database: db, Rules: gameRules,
		Log: slog.New(slog.DiscardHandler), Seed: func() uint64 { return 1 },
	})
}
