package store_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"infection/keys"
	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

// populateSample inserts at least one row into every table. For each new schema version, add a gzipped backup of the
// populated database to testdata.
func populateSample(t *testing.T, pathOrURL string) fixture {
	f := newFixture(t, pathOrURL)
	ctx := t.Context()
	ada := f.createProfileWithGold("Ada")
	bob := f.createProfile("Боб")
	settings := store.Settings{KeyboardLayout: "dvorak", Glide: true, IgnoredNames: []string{"Боб"}}
	require.NoError(t, f.Profiles.SaveSettings(ctx, ada, store.DiffSettings(store.Settings{}, settings)))
	require.NoError(t, f.Profiles.SetColour(ctx, ada, "pink"))
	f.recordDuel("match", ada, bob, getWeekStart().Add(-time.Hour))
	mustGetValue(f.Leaderboards.PayDuePrizes(ctx, getWeekStart()))
	f.recordDuel("rematch", bob, ada, getTestTime())
	mustGetValue(f.Shop.BuyAndEquipLook(ctx, ada, "suit_arctic", getTestTime()))
	mustGetValue(f.ProfileKeys.CreateLinkCode(ctx, ada, getTestTime()))
	f.storeReplay("match", false, getTestTime(), 3, ada)
	require.NoError(t, f.ExecStatement(ctx, `INSERT INTO replay_redactions VALUES ('match', 'Gone')`))
	require.NoError(t, f.Rooms.SaveCheckpoint(ctx, f.lease, store.Checkpoint{
		State:       []byte("\x00state"),
		Listing:     []byte("listing"),
		Profiles:    []progress.ProfileID{ada},
		ResumeCodes: []string{"ABCD"},
	}))
	quarantinedLease := mustGetValue(f.Leases.ClaimRoom(ctx, "one", "BAD", "", time.Hour))
	require.NoError(t, f.Rooms.QuarantineRoom(ctx, quarantinedLease, "junk"))
	require.NoError(t, f.Moderation.PutSanction(ctx,
		keys.Sanction{Kind: keys.Ban, Target: "192.0.2.1/32", Reason: "spam", CreatedAt: getTestTime()}))
	require.NoError(t, f.Moderation.LogAction(ctx, store.AdminAction{Time: getTestTime(), Action: "ban"}))
	require.NoError(t, f.Nodes.RecordHeartbeat(ctx, store.Node{ID: "one"}, time.Hour))
	mustGetValue(f.Secrets.SaveHostKeyIfAbsent(ctx, []byte("host key")))
	return f
}

func requireSampleDataIsUsable(t *testing.T, pathOrURL string) {
	t.Helper()
	ctx := t.Context()
	f := fixture{Store: storetest.Open(t, pathOrURL), t: t}
	ada := mustGetValue(f.Profiles.FindProfileByKey(ctx, "key-Ada", getTestTime()))
	require.Equal(t, "Ada pink 130 566 997 {1 1 0 2 2} [first_match first_win]",
		fmt.Sprintf("%s %s %d %d %d %v %v", ada.Name, ada.Colour, ada.Points, ada.Gold, ada.Rating, ada.Record, ada.Medals))
	require.Equal(t, store.Settings{KeyboardLayout: "dvorak", Glide: true, IgnoredNames: []string{"Боб"}}, ada.Settings)
	require.Equal(t, progress.Outfit{Suit: "suit_arctic"}, ada.ComputeOutfit(getTestTime()))
	require.Equal(t, "Боб", mustGetValue(f.Profiles.FindProfileByName(ctx, "БОБ", getTestTime())).Name)
	require.Equal(t, "1 Боб 100, 2 Ada 30", f.formatLeaderboard(progress.Weekly, getTestTime()))
	match := mustGetValue(f.Results.ListHistory(ctx, ada.ID, 2))[1]
	require.True(t, match.Public)
	require.True(t, match.HasReplay)
	require.Equal(t, 100, match.Reward.Points)
	require.Equal(t, 2, match.Players[0].Stats[progress.StatKills])
	require.Equal(t, "match", f.formatVisibleReplayIDs(store.Viewer{Profile: ada.ID}))
	require.Empty(t, f.formatVisibleReplayIDs(store.Viewer{}))
	require.Equal(t, make([]byte, 3), mustGetValue(f.Replays.FindSegment(ctx, "match", 0)).Data)
	require.Equal(t, int64(3), mustGetValue(f.Replays.ReadTotalBytes(ctx)))
	require.Equal(t, "listing", string(mustGetValue(f.Rooms.FindRoomByResumeCode(ctx, "abcd")).Listing))
	require.Equal(t, "ROOM", mustGetValue(f.Rooms.FindRoomByProfile(ctx, ada.ID)).Code)
	require.Equal(t, "\x00state", string(mustGetValue(f.Rooms.LoadCheckpoint(ctx, "ROOM"))))
	require.Equal(t, "spam", mustGetValue(f.Moderation.ListSanctions(ctx))[0].Reason)
	require.Equal(t, "host key", string(mustGetValue(f.Secrets.SaveHostKeyIfAbsent(ctx, []byte("another")))))

	require.Equal(t, progress.ProfileID(3), f.createProfile("Cleo"))
	f.lease = mustGetValue(f.Leases.ReclaimRooms(ctx, "one", time.Hour))[0]
	require.Equal(t, []progress.Reward{match.Reward, mustGetValue(f.Results.ListHistory(ctx, 2, 2))[1].Reward},
		f.recordDuel("match", ada.ID, 0, getTestTime()))
}

func TestEveryReleasedSchemaVersionMigrates(t *testing.T) {
	samples := mustGetValue(filepath.Glob("testdata/format-*.db.gz"))
	migrations := mustGetValue(filepath.Glob("migrations/*.sql"))
	newestVersion := strings.TrimLeft(filepath.Base(migrations[len(migrations)-1])[:5], "0")
	require.Contains(t, samples, filepath.Join("testdata", "format-"+newestVersion+".db.gz"))
	for _, sample := range samples {
		path := storetest.NewSQLitePath(t)
		storetest.UnpackSample(t, sample, path)
		requireSampleDataIsUsable(t, path)
	}
}

func TestBackupDuringWriteIsRestorable(t *testing.T) {
	ctx := t.Context()
	f := populateSample(t, storetest.NewSQLitePath(t))
	backupPath := storetest.NewSQLitePath(t)
	require.NoError(t, f.RunDuringWrite(ctx, func() { mustGetValue(store.WriteBackup(ctx, f.pathOrURL, backupPath)) }))
	require.ErrorContains(t, getError(store.WriteBackup(ctx, f.pathOrURL, backupPath)), "exists already")
	require.ErrorContains(t, getError(store.WriteBackup(ctx, storetest.NewSQLitePath(t), storetest.NewSQLitePath(t))),
		"no database")
	requireSampleDataIsUsable(t, backupPath)
}

func TestCopyTableListMatchesSchema(t *testing.T) {
	f := populateSample(t, storetest.NewSQLitePath(t))
	schemaTables := mustGetValue(f.QueryStrings(t.Context(), `SELECT name FROM sqlite_schema WHERE type = 'table'
		AND name NOT IN ('goose_db_version', 'sqlite_sequence', 'replay_total') ORDER BY name`))
	require.Equal(t, schemaTables, slices.Sorted(slices.Values(store.ListTables())))
	for _, table := range store.ListTables() {
		if f.countRows(table) == 0 {
			t.Errorf("populateSample inserted no row into table %s", table)
		}
	}
}

func TestCopyToPostgresTransfersAllRowsToEmptyTarget(t *testing.T) {
	ctx := t.Context()
	url := storetest.NewPostgresURL(t)
	f := populateSample(t, storetest.NewSQLitePath(t))
	target := fixture{Store: storetest.Open(t, url), t: t}
	require.NoError(t, target.Nodes.RecordHeartbeat(ctx, store.Node{ID: "early"}, time.Hour))
	_, _, err := store.CopyToPostgres(ctx, f.pathOrURL, url)
	require.ErrorIs(t, err, store.ErrNotEmpty)
	require.Equal(t, 0, target.countRows("profiles"))
	require.NoError(t, target.Nodes.RemoveNode(ctx, "early"))

	rowCount, _, err := store.CopyToPostgres(ctx, f.pathOrURL, url)
	require.NoError(t, err)
	for _, table := range store.ListTables() {
		require.Equal(t, f.countRows(table), target.countRows(table))
		rowCount -= int64(f.countRows(table))
	}
	require.Zero(t, rowCount)
	requireSampleDataIsUsable(t, url)
}
