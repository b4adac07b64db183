package store_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

func TestCheckpointSegmentsFormFinishedReplay(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		segments := []store.Segment{
			{FirstTick: 1, LastTick: 150, Data: []byte("1")},
			{FirstTick: 151, LastTick: 300, Data: []byte("\x00\xff")},
			{FirstTick: 301, LastTick: 320, Data: []byte("end")},
		}
		checkpoint := store.Checkpoint{State: []byte("state"), ReplayID: "r", Segments: segments[:2]}
		require.NoError(t, f.Rooms.SaveCheckpoint(ctx, f.lease, checkpoint))
		require.NoError(t, f.Rooms.SaveCheckpoint(ctx, f.lease, checkpoint))
		require.Empty(t, f.formatVisibleReplayIDs(store.Viewer{Admin: true}))

		replay := store.Replay{
			ID:       "r",
			Mode:     "infection",
			Public:   true,
			EndedAt:  getTestTime(),
			Duration: time.Minute,
			Bytes:    6,
			Players:  []store.ReplayPlayer{{Name: "Sprocket", Bot: true}},
		}
		require.NoError(t, f.Replays.FinishReplay(ctx, f.lease, replay, segments[2:]))
		require.NoError(t, f.Replays.FinishReplay(ctx, f.lease, store.Replay{ID: "r"},
			[]store.Segment{{FirstTick: 301, Data: []byte("another end")}}))
		require.NoError(t, f.Rooms.DeleteRoom(ctx, f.lease))
		require.Equal(t, replay, mustGetValue(f.Replays.FindReplay(ctx, store.Viewer{}, "r")))
		require.Equal(t, segments, mustGetValue(f.Replays.ListSegments(ctx, "r")))
		for tick, expectedIndex := range map[int64]int{0: 0, 150: 0, 151: 1, 300: 1, 301: 2, 9999: 2} {
			require.Equal(t, segments[expectedIndex], mustGetValue(f.Replays.FindSegment(ctx, "r", tick)))
		}
		require.ErrorIs(t, getError(f.Replays.FindSegment(ctx, "other", 1)), store.ErrNotFound)
	})
}

func TestCheckpointRollsBackWhenSegmentWriteFails(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		err := f.Rooms.SaveCheckpoint(t.Context(), f.lease,
			store.Checkpoint{State: []byte("state"), Segments: []store.Segment{{Data: []byte("x")}}})
		require.EqualError(t, err, "replayID is empty")
		require.ErrorIs(t, getError(f.Rooms.LoadCheckpoint(t.Context(), "ROOM")), store.ErrNotFound)
	})
}

func TestUnfinishedReplayIsDeletedByNextReplayOrRoomDeletion(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		for _, id := range []string{"abandoned", "rematch"} {
			require.NoError(t, f.Rooms.SaveCheckpoint(t.Context(), f.lease,
				store.Checkpoint{ReplayID: id, Segments: []store.Segment{{Data: []byte(id)}}}))
			require.Equal(t, []string{id}, mustGetValue(f.QueryStrings(t.Context(), `SELECT replay FROM replay_segments`)))
		}
		require.NoError(t, f.Rooms.DeleteRoom(t.Context(), f.lease))
		require.Equal(t, 0, f.countRows("replays")+f.countRows("replay_segments"))
	})
}

func TestPrivateReplayIsVisibleOnlyToPlayersAndAdmins(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ada, bob := f.createProfile("Ada"), f.createProfile("Bob")
		f.storeReplay("public", true, getTestTime(), 1, ada)
		f.storeReplay("private", false, getTestTime().Add(time.Hour), 1, ada)
		require.Equal(t, "private public", f.formatVisibleReplayIDs(store.Viewer{Profile: ada}))
		require.Equal(t, "private public", f.formatVisibleReplayIDs(store.Viewer{Admin: true}))
		require.Equal(t, "public", f.formatVisibleReplayIDs(store.Viewer{Profile: bob}))
		require.Equal(t, "public", f.formatVisibleReplayIDs(store.Viewer{}))
		require.ErrorIs(t, getError(f.Replays.FindReplay(t.Context(), store.Viewer{Profile: bob}, "private")),
			store.ErrNotFound)
		require.NoError(t, f.Replays.QuarantineReplay(t.Context(), "public", ""))
		require.Equal(t, "private", f.formatVisibleReplayIDs(store.Viewer{Admin: true}))
	})
}

func TestPruneDeletesOldestReplaysFirst(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		for i := range 30 {
			f.storeReplay(fmt.Sprint(i), true, getTestTime().Add(time.Duration(i)*time.Minute), 100)
		}
		require.NoError(t, f.Rooms.SaveCheckpoint(t.Context(), f.lease,
			store.Checkpoint{ReplayID: "running", Segments: []store.Segment{{Data: make([]byte, 999)}}}))
		require.Equal(t, 0, f.pruneReplays(1<<40))
		require.Equal(t, 27, f.pruneReplays(300))
		require.Equal(t, "29 28 27", f.formatVisibleReplayIDs(store.Viewer{}))
		require.Equal(t, int64(300), mustGetValue(f.Replays.ReadTotalBytes(t.Context())))
		require.Equal(t, 4, f.countRows("replay_segments"))
	})
}

func TestDatabaseFileSizeIsStableAtReplaySizeLimit(t *testing.T) {
	f := newFixture(t, storetest.NewSQLitePath(t))
	const replayBytes = 50 << 10
	const maxBytes = 200 << 10
	var sizes []int64
	for i := range 40 {
		f.storeReplay(fmt.Sprint(i), true, getTestTime().Add(time.Duration(i)*time.Minute), replayBytes)
		f.pruneReplays(maxBytes)
		require.NoError(t, f.ExecStatement(t.Context(), `PRAGMA wal_checkpoint(TRUNCATE)`))
		sizes = append(sizes, mustGetValue(os.Stat(f.pathOrURL)).Size())
	}
	if growth := sizes[39] - sizes[9]; growth > replayBytes {
		t.Errorf("the file grew by %d bytes after reaching the replay size limit", growth)
	}
}

func TestListReplaysMergesOwnAndPublicWithinLimit(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ada, bob := f.createProfile("Ada"), f.createProfile("Bob")
		for i := range 12 { // a replay with a higher ID ends earlier
			f.storeReplay(fmt.Sprint(i), i%3 == 0, getTestTime().Add(-time.Duration(i)*time.Minute), 1,
				[]progress.ProfileID{ada, bob}[i%2])
		}
		require.NoError(t, f.Replays.QuarantineReplay(t.Context(), "2", "junk"))
		var ids []string
		for _, r := range mustGetValue(f.Replays.ListReplays(t.Context(), store.Viewer{Profile: ada}, 5)) {
			ids = append(ids, r.ID)
		}
		require.Equal(t, []string{"0", "3", "4", "6", "8"}, ids)
	})
}
