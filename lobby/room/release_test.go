package room_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/game/sim"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
	"infection/lobby/store"
	"infection/lobby/store/storetest"
	"infection/world"
)

// releaseDirectory holds a data directory that the binary of release 483dc57 wrote. Its README.md lists the contents.
const releaseDirectory = "../datadir/testdata/release-483dc57/"

type releaseManifest struct {
	Stopped     time.Time         `json:"stopped"`
	KeyNames    []string          `json:"key_names"`
	ResumeCodes map[string]string `json:"resume_codes"` // each guest's resume code, keyed by the guest's name
}

func readReleaseFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(releaseDirectory + name)
	require.NoError(t, err)
	return data
}

func unpackReleaseDatabase(t *testing.T) (path string) {
	path = storetest.NewSQLitePath(t)
	storetest.UnpackSample(t, releaseDirectory+"data/infection.db.gz", path)
	return path
}

func TestReleasedDatabaseMigratesLosslesslyAndRoomsResume(t *testing.T) {
	t.Parallel()
	storetest.RunOnEachDatabase(t, func(t *testing.T, database string) {
		t.Parallel()
		var manifest releaseManifest
		require.NoError(t, json.Unmarshal(readReleaseFile(t, "manifest.json"), &manifest))
		driver := "sqlite"
		if store.IsPostgres(database) {
			driver = "pgx"
			_, _, err := store.CopyToPostgres(t.Context(), unpackReleaseDatabase(t), database)
			require.NoError(t, err)
		} else {
			database = unpackReleaseDatabase(t)
		}
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(manifest.Stopped))
			assertCheckpointsRoundTrip(t, storetest.Open(t, database))
			assertReleasedRowsPreserved(t, driver, database)
			s := lobbytest.Open(t, database)
			assertLinesEqual(t, string(readReleaseFile(t, "expected.txt")), buildStoreReport(t, s, manifest.KeyNames))
			assertCBORSubset(t, "replays", readReleaseFile(t, "snapshots.cbor"), verifyAndSampleReplays(t, s))
			assertReleasedRoomsResume(t, s, manifest)
			require.Zero(t, s.CountInLog("level=ERROR")+s.CountInLog("level=WARN"))
		})
	})
}

func assertLinesEqual(t *testing.T, expected, actual string) {
	t.Helper()
	actualLines, expectedLines := strings.Split(actual, "\n"), strings.Split(expected, "\n")
	for i := range min(len(actualLines), len(expectedLines)) {
		require.Equal(t, strings.TrimSuffix(expectedLines[i], "\r"), actualLines[i])
	}
	require.Len(t, actualLines, len(expectedLines))
}

// querySortedRows returns the columns of a query, and its rows as sorted text that is the same for both drivers.
func querySortedRows(t *testing.T, db *sql.DB, query string) (columns, rows []string) {
	result, err := db.QueryContext(t.Context(), query)
	require.NoError(t, err)
	defer result.Close()
	columns, err = result.Columns()
	require.NoError(t, err)
	for result.Next() {
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		require.NoError(t, result.Scan(targets...))
		for i, value := range values {
			if flag, isBool := value.(bool); isBool {
				values[i] = map[bool]int{true: 1}[flag]
			}
		}
		rows = append(rows, strings.TrimSpace(fmt.Sprintln(values...)))
	}
	require.NoError(t, result.Err())
	slices.Sort(rows)
	return columns, rows
}

// assertReleasedRowsPreserved compares every column of every table of the release with the migrated database.
func assertReleasedRowsPreserved(t *testing.T, driver, database string) {
	releasedDB, err := sql.Open("sqlite", unpackReleaseDatabase(t))
	require.NoError(t, err)
	migratedDB, err := sql.Open(driver, database)
	require.NoError(t, err)
	defer releasedDB.Close()
	defer migratedDB.Close()
	_, tables := querySortedRows(t, releasedDB,
		`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('goose_db_version', 'sqlite_sequence')`)
	require.Len(t, tables, 23)
	for _, table := range tables {
		columns, _ := querySortedRows(t, releasedDB, `SELECT * FROM `+table+` LIMIT 0`)
		if table == "rooms" { // CopyToPostgres clears the leases
			columns = slices.DeleteFunc(columns, func(column string) bool { return column == "node" || column == "until_ms" })
		}
		query := `SELECT ` + strings.Join(columns, ", ") + ` FROM ` + table
		_, expected := querySortedRows(t, releasedDB, query)
		if _, actual := querySortedRows(t, migratedDB, query); !slices.Equal(actual, expected) {
			t.Errorf("table %s has %d rows, which differ from the %d released ones", table, len(actual), len(expected))
		}
	}
}

// assertCheckpointsRoundTrip decodes and re-encodes each checkpoint, and asserts that no stored value is lost.
func assertCheckpointsRoundTrip(t *testing.T, db *store.Store) {
	decompressor, err := zstd.NewReader(nil)
	require.NoError(t, err)
	defer decompressor.Close()
	decompress := func(match []byte) []byte {
		data, err := decompressor.DecodeAll(bytes.TrimPrefix(match, []byte("infection state"))[1:], nil)
		require.NoError(t, err)
		return data
	}
	rooms, err := db.Rooms.ListRooms(t.Context())
	require.NoError(t, err)
	for _, entry := range rooms {
		data, err := db.Rooms.LoadCheckpoint(t.Context(), entry.Code)
		require.NoError(t, err)
		stored := room.DecodeCheckpointStrictly(t, data)
		savedRoom, savedMatch, err := room.ReencodeCheckpoint(data)
		require.NoError(t, err)
		assertCBORSubset(t, entry.Code+" room", stored.Room, savedRoom)
		if savedMatch == nil {
			continue
		}
		var storedFields, reencodedFields map[string]cbor.RawMessage
		require.NoError(t, cbor.Unmarshal(decompress(stored.Game), &storedFields))
		require.NoError(t, cbor.Unmarshal(decompress(savedMatch), &reencodedFields))
		for _, key := range []string{"Core", "Links"} { // Legend is not compared, since it grows with each release's rules
			assertCBORSubset(t, entry.Code+" match."+key, storedFields[key], reencodedFields[key])
		}
	}
}

// assertReleasedRoomsResume reconnects the sample's players, asserts that every room ticks and that sanctions persist,
// and plays the survival and infection matches until their results are stored.
func assertReleasedRoomsResume(t *testing.T, s *lobbytest.Server, manifest releaseManifest) {
	clients := map[string]*lobby.Client{}
	for name, keyName := range map[string]string{
		"infection": "ann-laptop", "latecomer": "bob", "sandbox": "Zoë", "survival": "小明",
		"arena": "eve", "waiting": "dan", "tutorial": "fay",
	} {
		clients[name] = s.ConnectPlayer(keyName)
		require.NoError(t, clients[name].ReturnToSeat(t.Context()))
	}
	for name, code := range manifest.ResumeCodes {
		clients[name] = s.ConnectKeyless("anybody")
		require.NoError(t, clients[name].ResumeGuestSeat(t.Context(), code))
		require.Equal(t, name, clients[name].User().Name)
	}
	require.ErrorContains(t, lobbytest.GetError(s.Lobby.Connect(t.Context(), lobbytest.DeriveIdentity("mal"))), "cheating")
	require.ErrorContains(t, clients["waiting"].Controls().SendChat("hello", false), "too loud")
	require.NoError(t, clients["waiting"].Controls().StartMatch())

	startTicks := map[string]game.Ticks{}
	for name, c := range clients {
		startTicks[name] = c.View().Tick
	}
	lobbytest.SimulateActivePlay(2, clients["arena"])
	for name, c := range clients {
		require.Equal(t, 2*rules.Second, c.View().Tick-startTicks[name], name)
	}
	assertMapDiffersFromGenerated(t, clients["sandbox"])
	for _, name := range []string{"sandbox", "sam", "arena", "waiting", "tutorial"} {
		clients[name].LeaveRoom()
	}
	lobbytest.AdvanceClock(time.Second)
	history, err := clients["arena"].Account().ListMatches(t.Context(), 1)
	require.NoError(t, err)
	require.True(t, history[0].EndedAt.After(manifest.Stopped))
	for _, name := range []string{"survival", "infection"} {
		finishMatchAndAssertStored(t, clients[name])
	}
	require.Zero(t, s.Lobby.CollectStatus().PanicCount)
}

func assertMapDiffersFromGenerated(t *testing.T, c *lobby.Client) {
	var loaded *world.Map
	room.RunWithGame(c.Controls(), func(state *sim.State) { loaded = state.Snapshot().Map })
	generated := sim.New(room.GetMatchSetup(c.Controls())).Snapshot().Map
	require.False(t,
		slices.EqualFunc(loaded.Chunks(), generated.Chunks(), func(a, b *world.Chunk) bool { return *a == *b }))
}

// finishMatchAndAssertStored steps the match of c to its end without waiting for the clock, and asserts that its result
// and replay are stored.
func finishMatchAndAssertStored(t *testing.T, c *lobby.Client) {
	room.StepToResult(c.Controls())
	lobbytest.AdvanceClock(time.Second)
	lastMatch := c.Room().LastMatch
	require.True(t, lastMatch.IsStored)
	history, err := c.Account().ListMatches(t.Context(), 1)
	require.NoError(t, err)
	require.Equal(t, lastMatch.ID, history[0].ID)
	playback, err := c.Replays().OpenReplay(t.Context(), keys.FormatCode(lastMatch.ID))
	require.NoError(t, err)
	snapshot, err := playback.ReadSnapshot(0)
	require.NoError(t, err)
	require.Zero(t, snapshot.Tick)
	snapshot, err = playback.ReadSnapshot(playback.LastTick)
	require.NoError(t, err)
	require.Equal(t, lastMatch.FinalSnapshot.Tick, snapshot.Tick)
}
