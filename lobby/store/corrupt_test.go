package store_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

const largeRowBytes = 20 << 10 // a row of this size spans several SQLite overflow pages

// newCorruptDatabase creates an SQLite database with the rooms ROOM and KEPT and the replays 0 to 2, and then zeroes
// one page of pageType in table.
func newCorruptDatabase(t *testing.T, table, pageType string) (path string) {
	f := newFixture(t, storetest.NewSQLitePath(t))
	ada := f.createProfile("Ada")
	keptLease := mustGetValue(f.Leases.ClaimRoom(t.Context(), "one", "KEPT", "", time.Hour))
	checkpoint := store.Checkpoint{State: bytes.Repeat([]byte{1}, largeRowBytes)}
	for _, lease := range []store.Lease{f.lease, keptLease} {
		require.NoError(t, f.Rooms.SaveCheckpoint(t.Context(), lease, checkpoint))
	}
	for i := range 3 {
		f.storeReplay(fmt.Sprint(i), true, getTestTime().Add(time.Duration(i)*time.Minute), largeRowBytes, ada)
	}
	require.NoError(t, f.Close())
	storetest.ZeroPage(t, f.pathOrURL, table, pageType)
	return f.pathOrURL
}

func openAndVerifyIntegrity(t *testing.T, path string) fixture {
	t.Helper()
	f := fixture{Store: storetest.Open(t, path), t: t, pathOrURL: path}
	require.Equal(t, []string{"ok"}, mustGetValue(f.QueryStrings(t.Context(), `PRAGMA integrity_check`)))
	require.Nil(t, mustGetValue(f.QueryStrings(t.Context(), `SELECT "table" FROM pragma_foreign_key_check`)))
	require.Equal(t, "Ada", f.loadProfile(1).Name)
	return f
}

func TestBackupAndRepairOmitOnlyCorruptCheckpoint(t *testing.T) {
	ctx := t.Context()
	path := newCorruptDatabase(t, "checkpoints", "overflow")
	backupPath := storetest.NewSQLitePath(t)
	expected := store.DataLoss{RoomCodes: []string{"ROOM"}}
	corruptBytes := mustGetValue(os.ReadFile(path))
	require.Equal(t, expected, mustGetValue(store.WriteBackup(ctx, path, backupPath)))
	originalPath, loss, err := store.RepairIfCorrupt(ctx, path)
	require.NoError(t, err)
	require.Equal(t, expected, loss)
	require.Equal(t, corruptBytes, mustGetValue(os.ReadFile(originalPath)))
	for _, file := range []string{backupPath, path} {
		f := openAndVerifyIntegrity(t, file)
		require.Len(t, mustGetValue(f.Rooms.LoadCheckpoint(ctx, "ROOM")), 1)
		require.Len(t, mustGetValue(f.Rooms.LoadCheckpoint(ctx, "KEPT")), largeRowBytes)
		require.Equal(t, "2 1 0", f.formatVisibleReplayIDs(store.Viewer{}))
		require.Equal(t, int64(3*largeRowBytes), mustGetValue(f.Replays.ReadTotalBytes(ctx)))
	}
}

func TestCopyToPostgresOmitsOnlyCorruptReplay(t *testing.T) {
	url := storetest.NewPostgresURL(t)
	_, loss, err := store.CopyToPostgres(t.Context(), newCorruptDatabase(t, "replay_segments", "overflow"), url)
	require.NoError(t, err)
	require.Equal(t, store.DataLoss{ReplayIDs: []string{"0"}}, loss)
	require.Equal(t, "2 1", fixture{Store: storetest.Open(t, url), t: t}.formatVisibleReplayIDs(store.Viewer{}))
}

func TestPruneQuarantinesCorruptReplayAndRepairRemovesIt(t *testing.T) {
	ctx := t.Context()
	path := newCorruptDatabase(t, "replay_segments", "overflow")
	f := fixture{Store: storetest.Open(t, path), t: t}
	removedCount, quarantinedIDs, err := f.Replays.PruneReplays(ctx, largeRowBytes)
	require.NoError(t, err)
	require.Equal(t, 2, removedCount)
	require.Equal(t, []string{"0"}, quarantinedIDs)
	require.Equal(t, "2", f.formatVisibleReplayIDs(store.Viewer{Admin: true}))
	require.Equal(t, 0, f.pruneReplays(largeRowBytes))
	require.NoError(t, f.Close())

	_, loss, err := store.RepairIfCorrupt(ctx, path)
	require.NoError(t, err)
	require.Equal(t, store.DataLoss{ReplayIDs: []string{"0"}}, loss)
	f = openAndVerifyIntegrity(t, path)
	require.Equal(t, 1, f.countRows("replays"))
	require.Equal(t, int64(largeRowBytes), mustGetValue(f.Replays.ReadTotalBytes(ctx)))
	require.NoError(t, f.Close())
	originalPath, _, err := store.RepairIfCorrupt(ctx, path)
	require.Empty(t, originalPath)
	require.NoError(t, err)
}

func TestCorruptReplayDoesNotBlockProfileDeletion(t *testing.T) {
	f := fixture{Store: storetest.Open(t, newCorruptDatabase(t, "replay_segments", "overflow")), t: t}
	require.NoError(t, f.Profiles.DeleteProfile(t.Context(), 1))
	require.Equal(t, 0, f.countRows("profiles"))
	require.Empty(t, f.formatVisibleReplayIDs(store.Viewer{Admin: true}))
}

func TestBackupFailsOnCorruptProfilesTable(t *testing.T) {
	backupPath := storetest.NewSQLitePath(t)
	corruptPath := newCorruptDatabase(t, "profiles", "leaf")
	require.ErrorContains(t, getError(store.WriteBackup(t.Context(), corruptPath, backupPath)),
		"table profiles cannot be copied")
	require.Nil(t, mustGetValue(filepath.Glob(filepath.Join(filepath.Dir(backupPath), "*"))))
}

func TestBackupOmitsOnlyReplaysOnZeroedLeafPage(t *testing.T) {
	const replayCount = 150
	for table, mayLoseReplays := range map[string]bool{
		"replays": true, "replay_segments": true, "replay_players": false, "sqlite_autoindex_replay_segments_1": false,
	} {
		f := newFixture(t, storetest.NewSQLitePath(t))
		backupPath := storetest.NewSQLitePath(t)
		ada := f.createProfile("Ada")
		for i := range replayCount {
			f.storeReplay(fmt.Sprint(i), false, getTestTime(), 100, ada)
		}
		require.NoError(t, f.Close())
		storetest.ZeroPage(t, f.pathOrURL, table, "leaf")
		lostCount := len(mustGetValue(store.WriteBackup(t.Context(), f.pathOrURL, backupPath)).ReplayIDs)

		f = openAndVerifyIntegrity(t, backupPath)
		keptCount := len(mustGetValue(f.Replays.ListReplays(t.Context(), store.Viewer{Profile: ada}, replayCount)))
		require.Equal(t, replayCount, keptCount+lostCount, table)
		require.Equal(t, mayLoseReplays, lostCount > 0, table)
		require.Less(t, lostCount, replayCount/2, table)
		require.Equal(t, int64(100*keptCount), mustGetValue(f.Replays.ReadTotalBytes(t.Context())), table)
	}
}
