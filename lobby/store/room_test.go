package store_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"infection/lobby/progress"
	"infection/lobby/store"

	"github.com/stretchr/testify/require"
)

// expiredDuration is a lease or heartbeat duration that has already expired when it is granted.
const expiredDuration = -time.Second

func (f fixture) requireFenced(lease store.Lease) {
	f.t.Helper()
	ctx := f.t.Context()
	segments := []store.Segment{{Data: []byte("stale")}}
	require.ErrorIs(f.t, f.Rooms.SaveCheckpoint(ctx, lease,
		store.Checkpoint{State: []byte("stale"), ReplayID: "stale", Segments: segments}), store.ErrFenced)
	require.ErrorIs(f.t, getError(f.Results.RecordResult(ctx, lease, newDuelResult("stale", 1, 0, getTestTime()))),
		store.ErrFenced)
	require.ErrorIs(f.t, f.Replays.FinishReplay(ctx, lease, store.Replay{ID: "stale"}, segments), store.ErrFenced)
	require.ErrorIs(f.t, f.Leases.ReleaseRoom(ctx, lease), store.ErrFenced)
	require.ErrorIs(f.t, f.Rooms.QuarantineRoom(ctx, lease, "stale"), store.ErrFenced)
	require.ErrorIs(f.t, f.Rooms.DeleteRoom(ctx, lease), store.ErrFenced)
	require.Equal(f.t, 0, f.countRows("results")+f.countRows("replays")+f.countRows("damaged_checkpoints"))
}

func TestSupersededLeaseIsFenced(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		f.createProfile("Ada")
		require.ErrorIs(t, getError(f.Leases.ClaimRoom(ctx, "two", "ROOM", "", time.Hour)), store.ErrRoomExists)
		require.Empty(t, mustGetValue(f.Leases.TakeOverRooms(ctx, "two", time.Hour, 10)))
		require.Empty(t, mustGetValue(f.Leases.ReclaimRooms(ctx, "two", time.Hour)))

		require.Equal(t, []store.Lease{f.lease}, mustGetValue(f.Leases.RenewLeases(ctx, "one", expiredDuration)))
		require.False(t, mustGetValue(f.Rooms.FindRoom(ctx, "ROOM")).IsLeased)
		require.NoError(t, f.Rooms.SaveCheckpoint(ctx, f.lease, store.Checkpoint{State: []byte("state")}))
		require.Empty(t, mustGetValue(f.Leases.TakeOverRooms(ctx, "one", time.Hour, 10)))

		takeoverLease := mustGetValue(f.Leases.TakeOverRooms(ctx, "two", time.Hour, 10))[0]
		require.Greater(t, takeoverLease.Fence, f.lease.Fence)
		f.requireFenced(f.lease)
		require.Empty(t, mustGetValue(f.Leases.RenewLeases(ctx, "one", time.Hour)))
		require.Equal(t, "state", string(mustGetValue(f.Rooms.LoadCheckpoint(ctx, "ROOM"))))

		restartLease := mustGetValue(f.Leases.ReclaimRooms(ctx, "two", time.Hour))[0]
		f.requireFenced(takeoverLease)
		require.NoError(t, f.Leases.ReleaseRoom(ctx, restartLease))
		f.requireFenced(restartLease)

		reclaimedLease := mustGetValue(f.Leases.ReclaimRooms(ctx, "one", time.Hour))[0]
		require.NoError(t, f.Rooms.DeleteRoom(ctx, reclaimedLease))
		mustGetValue(f.Leases.ClaimRoom(ctx, "one", "ROOM", "", time.Hour))
		f.requireFenced(f.lease)
		f.requireFenced(reclaimedLease)
		require.ErrorIs(t, getError(f.Rooms.LoadCheckpoint(ctx, "ROOM")), store.ErrNotFound)
	})
}

func TestConcurrentTakeoversAssignEachRoomOnce(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		for i := range 12 {
			mustGetValue(f.Leases.ClaimRoom(t.Context(), "dead", fmt.Sprint(i), "", expiredDuration))
		}
		var owners sync.Map
		require.Equal(t, 4, runConcurrently(t, 4, func(i int) error {
			leases, err := f.Leases.TakeOverRooms(t.Context(), fmt.Sprint("node", i), time.Hour, 3)
			for _, lease := range leases {
				if _, isDuplicate := owners.LoadOrStore(lease.RoomCode, i); isDuplicate {
					t.Errorf("room %s was leased to two nodes", lease.RoomCode)
				}
			}
			if len(leases) != 3 {
				t.Errorf("took over %d rooms, expected 3", len(leases))
			}
			return err
		}))
	})
}

func TestStoreListsLiveNodesAndFindsRoomsBySeatOwner(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfile("Ada")
		one := store.Node{ID: "one", RelayAddress: "relay one", Load: 9}
		two := store.Node{ID: "two", RelayAddress: "relay two", Load: 2, Draining: true}
		require.NoError(t, f.Nodes.RecordHeartbeat(ctx, one, time.Hour))
		require.NoError(t, f.Nodes.RecordHeartbeat(ctx, two, time.Hour))
		require.NoError(t, f.Nodes.RecordHeartbeat(ctx, store.Node{ID: "silent"}, expiredDuration))
		require.Equal(t, []store.Node{two, one}, mustGetValue(f.Nodes.ListLiveNodes(ctx)))
		require.NoError(t, f.Nodes.RemoveNode(ctx, "two"))
		require.Equal(t, []store.Node{one}, mustGetValue(f.Nodes.ListLiveNodes(ctx)))

		require.NoError(t, f.Rooms.SaveCheckpoint(ctx, f.lease, store.Checkpoint{
			State:       []byte("state"),
			Listing:     []byte("1v1"),
			Profiles:    []progress.ProfileID{ada, 0},
			ResumeCodes: []string{"ABCD2345", ""},
		}))
		expected := store.RoomEntry{
			Code: "ROOM", NodeID: "one", RelayAddress: "relay one", Fence: f.lease.Fence, IsLeased: true,
			Listing: []byte("1v1"),
		}
		require.Equal(t, []store.RoomEntry{expected}, mustGetValue(f.Rooms.ListRooms(ctx)))
		require.Equal(t, expected, mustGetValue(f.Rooms.FindRoomByProfile(ctx, ada)))
		require.Equal(t, expected, mustGetValue(f.Rooms.FindRoomByResumeCode(ctx, "abcd-2345")))
		require.ErrorIs(t, getError(f.Rooms.FindRoomByResumeCode(ctx, "")), store.ErrNotFound)
		require.ErrorIs(t, getError(f.Rooms.FindRoomByResumeCode(ctx, fmt.Sprint(ada))), store.ErrNotFound)
		require.ErrorIs(t, getError(f.Rooms.FindRoomByProfile(ctx, 0)), store.ErrNotFound)

		require.NoError(t, f.Rooms.SaveCheckpoint(ctx, f.lease, store.Checkpoint{Listing: []byte("empty")}))
		require.ErrorIs(t, getError(f.Rooms.FindRoomByProfile(ctx, ada)), store.ErrNotFound)
		require.Equal(t, "state", string(mustGetValue(f.Rooms.LoadCheckpoint(ctx, "ROOM"))))
	})
}

func TestQuarantineRoomKeepsNewest20Checkpoints(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		for i := range 22 {
			lease := mustGetValue(f.Leases.ClaimRoom(t.Context(), "one", "BAD", "", time.Hour))
			require.NoError(t, f.Rooms.SaveCheckpoint(t.Context(), lease, store.Checkpoint{State: []byte("junk")}))
			require.NoError(t, f.Rooms.QuarantineRoom(t.Context(), lease, fmt.Sprint("cause ", i)))
		}
		require.Equal(t, []string{"junk"}, mustGetValue(f.QueryStrings(t.Context(),
			`SELECT state FROM damaged_checkpoints WHERE cause = 'cause 21'`)))
		require.Equal(t, 20, f.countRows("damaged_checkpoints"))
		require.Len(t, mustGetValue(f.Rooms.ListRooms(t.Context())), 1)
	})
}
