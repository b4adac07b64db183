package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"infection/keys"
	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

func TestDatabaseFilesHaveMode0600(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	f := newFixture(t, filepath.Join(t.TempDir(), "odd name?#%41.db"))
	mustGetValue(store.WriteBackup(t.Context(), f.pathOrURL, f.pathOrURL+".backup"))
	var files []string
	for _, entry := range mustGetValue(os.ReadDir(filepath.Dir(f.pathOrURL))) {
		files = append(files,
			fmt.Sprint(mustGetValue(entry.Info()).Mode(), " ", strings.TrimPrefix(entry.Name(), "odd name?#%41")))
	}
	require.Equal(t, []string{"-rw------- .db", "-rw------- .db-shm", "-rw------- .db-wal", "-rw------- .db.backup"},
		files)
}

func TestOpenRejectsInvalidFileAndURL(t *testing.T) {
	invalidPath := storetest.NewSQLitePath(t)
	text := []byte(strings.Repeat("not a database\n", 100))
	require.NoError(t, os.WriteFile(invalidPath, text, 0o600))
	require.ErrorContains(t, getError(store.Open(t.Context(), invalidPath)), "not a database")
	require.Equal(t, text, mustGetValue(os.ReadFile(invalidPath)))
	require.ErrorIs(t, getError(store.Open(t.Context(), filepath.Join(t.TempDir(), "missing", "db"))), os.ErrNotExist)
	require.ErrorContains(t, getError(store.Open(t.Context(), "mysql://")), "postgres://")
}

func TestOpenRejectsNewerSchema(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		require.NoError(t, f.ExecStatement(t.Context(),
			`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`))
		require.ErrorIs(t, getError(store.Open(t.Context(), f.pathOrURL)), store.ErrSchemaTooNew)
	})
}

func TestConcurrentlyStartedNodesShareSecrets(t *testing.T) {
	pathOrURL := storetest.NewPostgresURL(t)
	directory := t.TempDir()
	secrets := make([]string, 3)
	require.Equal(t, len(secrets), runConcurrently(t, len(secrets), func(i int) error {
		s, err := store.Open(t.Context(), pathOrURL)
		if err != nil {
			return err
		}
		defer s.Close()
		key := mustGetValue(keys.LoadOrCreateHostKey(t.Context(), filepath.Join(directory, fmt.Sprint(i)), s.Secrets))
		secrets[i] = string(key.PEM) + string(mustGetValue(s.Secrets.LoadOrCreateClusterSecret(t.Context())))
		return nil
	}))
	require.Equal(t, []string{secrets[0], secrets[0], secrets[0]}, secrets)
}

func TestLockedDatabaseAllowsReadsAndRejectsWrites(t *testing.T) {
	f := newFixture(t, storetest.NewSQLitePath(t))
	ctx := t.Context()
	ada := f.createProfile("Ada")
	require.NoError(t, f.RunDuringWrite(ctx, func() { require.Equal(t, "Ada", f.loadProfile(ada).Name) }))

	require.NoError(t, f.ExecStatement(ctx, `PRAGMA busy_timeout = 1`))
	require.NoError(t, storetest.Open(t, f.pathOrURL).RunDuringWrite(ctx, func() {
		require.ErrorContains(t,
			getError(f.Results.RecordResult(ctx, f.lease, newDuelResult("match", ada, 0, getTestTime()))), "locked")
		require.Equal(t, 0, f.loadProfile(ada).Points)
		require.NoError(t, f.Ping(ctx))
	}))
	f.recordDuel("match", ada, 0, getTestTime())
	require.Equal(t, 100, f.loadProfile(ada).Points)
}

func TestFullDiskRollsBackWrites(t *testing.T) {
	f := newFixture(t, storetest.NewSQLitePath(t))
	ctx := t.Context()
	ada := f.createProfile("Ada")
	require.NoError(t, f.Rooms.SaveCheckpoint(ctx, f.lease, store.Checkpoint{State: []byte("good")}))
	// SQLite raises the limit to the current page count.
	require.NoError(t, f.ExecStatement(ctx, `PRAGMA max_page_count = 1`))
	require.ErrorContains(t, f.Rooms.SaveCheckpoint(ctx, f.lease, store.Checkpoint{State: make([]byte, 1<<20)}),
		"full")
	require.Equal(t, "good", string(mustGetValue(f.Rooms.LoadCheckpoint(ctx, "ROOM"))))

	storedCount := 0
	for ; ; storedCount++ {
		_, err := f.Results.RecordResult(ctx, f.lease, newDuelResult(fmt.Sprint(storedCount), ada, 0, getTestTime()))
		if err != nil || storedCount == 500 {
			require.ErrorContains(t, err, "full")
			break
		}
	}
	require.Equal(t, 100*storedCount, f.loadProfile(ada).Points)
	require.Equal(t, storedCount, f.countRows("results"))

	require.NoError(t, f.ExecStatement(ctx, `PRAGMA max_page_count = 100000`))
	f.recordDuel(fmt.Sprint(storedCount), ada, 0, getTestTime())
	require.Equal(t, 100*(storedCount+1), f.loadProfile(ada).Points)
	require.Equal(t, []string{"ok"}, mustGetValue(f.QueryStrings(ctx, `PRAGMA integrity_check`)))
}

func TestSQLMetacharactersAndInvalidTextAreStoredAsData(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfile("Ada")
		for i, text := range []string{
			`'; DROP TABLE profiles; --`, `" OR ""="`, `%_\`, `$1 ? :name`, "a\x00b", "\xff\xfe", "\x1b[2J", "007",
		} {
			expectedText := strings.NewReplacer("\x00", "\ufffd", "\xff\xfe", "\ufffd").Replace(text)
			for _, err := range []error{
				getError(f.Profiles.FindProfileByKey(ctx, text, getTestTime())),
				getError(f.Profiles.FindProfileByName(ctx, text, getTestTime())),
				f.ProfileKeys.UnlinkKey(ctx, ada, text),
				getError(f.Rooms.FindRoom(ctx, text)),
				getError(f.Rooms.FindRoomByResumeCode(ctx, text)),
				getError(f.Rooms.LoadCheckpoint(ctx, text)),
				getError(f.Replays.FindReplay(ctx, store.Viewer{Admin: true}, text)),
				getError(f.Replays.FindSegment(ctx, text, 0)),
				f.Replays.QuarantineReplay(ctx, text, text),
			} {
				require.ErrorIs(t, err, store.ErrNotFound)
			}
			require.ErrorIs(t, getError(f.ProfileKeys.LinkKey(ctx, text, text, getTestTime())), store.ErrInvalidLinkCode)
			require.ErrorIs(t, getError(f.Shop.EquipLook(ctx, ada, progress.Slot(text), text, getTestTime())),
				store.ErrLookNotOwned)
			require.Empty(t, mustGetValue(f.Leaderboards.ListTopEntries(ctx, progress.Leaderboard(text), getTestTime())))

			p := mustGetValue(f.Profiles.CreateProfile(ctx, text, fmt.Sprint("player", i), getTestTime()))
			require.Equal(t, expectedText, mustGetValue(f.ProfileKeys.ListKeys(ctx, p.ID))[0].Fingerprint)
			require.NoError(t, f.Profiles.SaveSettings(ctx, p.ID,
				store.DiffSettings(store.Settings{}, store.Settings{KeyboardLayout: text, IgnoredNames: []string{text}})))
			require.Len(t, mustGetValue(f.Profiles.FindProfileByKey(ctx, text, getTestTime())).Settings.IgnoredNames, 1)
			require.NoError(t, f.Moderation.PutSanction(ctx,
				keys.Sanction{Kind: keys.Ban, Target: text, Name: text, Reason: text, Admin: text}))
			require.Equal(t, expectedText, mustGetValue(f.Moderation.ListSanctions(ctx))[0].Reason)
			require.True(t, mustGetValue(f.Moderation.DeleteSanction(ctx, keys.Ban, text)))
			require.NoError(t,
				f.Moderation.LogAction(ctx, store.AdminAction{Admin: text, Action: text, Target: text, Detail: text}))
			require.Equal(t, expectedText, mustGetValue(f.Moderation.ListActions(ctx, 1))[0].Detail)

			require.NoError(t, f.Nodes.RecordHeartbeat(ctx, store.Node{ID: text, RelayAddress: text}, time.Hour))
			lease := mustGetValue(f.Leases.ClaimRoom(ctx, text, text, "", time.Hour))
			require.Equal(t, expectedText, mustGetValue(f.Leases.RenewLeases(ctx, text, time.Hour))[0].RoomCode)
			require.NoError(t,
				f.Rooms.SaveCheckpoint(ctx, lease, store.Checkpoint{State: []byte(text), ResumeCodes: []string{text}}))
			require.Equal(t, text, string(mustGetValue(f.Rooms.LoadCheckpoint(ctx, text))))
			r := newDuelResult(text, p.ID, 0, getTestTime())
			r.Players[1] = progress.Player{Name: text, Bot: true, Side: text, Team: 1, Stats: progress.Stats{text: 1}}
			mustGetValue(f.Results.RecordResult(ctx, lease, r))
			require.NoError(t, f.Replays.FinishReplay(ctx, lease,
				store.Replay{ID: text, Players: []store.ReplayPlayer{{Name: text}}}, []store.Segment{{Data: []byte(text)}}))
			require.True(t, mustGetValue(f.Results.ListHistory(ctx, p.ID, 1))[0].HasReplay)
			require.NoError(t, f.Rooms.QuarantineRoom(ctx, lease, text))
			require.NoError(t, f.Nodes.RemoveNode(ctx, text))
		}
		require.Equal(t, "Ada", f.loadProfile(ada).Name)
	})
}

func TestSessionSettingsApplyThroughPgBouncer(t *testing.T) {
	s := storetest.Open(t, storetest.NewPgBouncerURL(t))
	require.Equal(t, []string{"10s"}, mustGetValue(s.QueryStrings(t.Context(),
		`SHOW idle_in_transaction_session_timeout`)))
}
