package e2e

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/game"
	"infection/keys"
	"infection/lobby/room"
	"infection/lobby/store"
	"infection/lobby/store/storetest"
	"infection/tui/sshd/sshtest"
)

const (
	releaseDirectory = moduleRoot + "lobby/datadir/testdata/release-483dc57"

	// directoryInUseText is in the error for a data directory that a running server has locked.
	directoryInUseText = "another server is using the data directory"
)

// deriveReleaseKey returns the key called name in releaseDirectory's manifest.
func deriveReleaseKey(t *testing.T, name string) ssh.Signer {
	seed := sha256.Sum256([]byte(name))
	key, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(seed[:]))
	require.NoError(t, err)
	return key
}

// newReleaseEnv returns a testEnv with a copy of the data directory of release 483dc57, which has six rooms and five
// replays.
func newReleaseEnv(t *testing.T) *testEnv {
	env := &testEnv{t: t, dataDirectory: t.TempDir(), adminKey: deriveReleaseKey(t, "root")}
	require.NoError(t, os.CopyFS(env.dataDirectory, os.DirFS(releaseDirectory+"/data")))
	storetest.UnpackSample(t, env.databasePath()+".gz", env.databasePath())
	return env
}

func TestServerLoadsDataDirectoryOfEarlierRelease(t *testing.T) {
	t.Parallel()
	storetest.RunOnEachDatabase(t, func(t *testing.T, database string) {
		env := newReleaseEnv(t)
		var flags []string
		if store.IsPostgres(database) {
			flags = []string{"--database", database}
			assert.Regexp(t, `^Copied \d+ rows`, env.runSubcommand("copy", flags...).Stdout)
		}
		server := env.startServer(flags...)
		hostKey, err := keys.LoadOrCreateHostKeyFile(filepath.Join(env.dataDirectory, "host_key"))
		require.NoError(t, err)
		assert.Equal(t, computeFingerprint(hostKey.Signer), server.readHostKeyFingerprint())
		linkedClient := server.connectClient("x", deriveReleaseKey(t, "ann-laptop"))
		assertWhoamiFields(t, linkedClient, `{"name":"ann", "points":164, "rating":1045}`)
		bannedClient := server.connectClient("x", deriveReleaseKey(t, "mal"))
		sshtest.AssertFailure(t, bannedClient.RunCommand(t, "whoami"), "cheating")
		replayID := server.waitForReplays(5)[1]["id"]
		assert.Contains(t, server.runAsAdmin(fmt.Sprint("replay --cast ", replayID)), `"version":2`)

		var manifest struct {
			ResumeCodes map[string]string `json:"resume_codes"`
		}
		require.NoError(t, json.Unmarshal([]byte(readTextFile(t, releaseDirectory+"/manifest.json")), &manifest))
		fetchMatchTick := func() game.Ticks {
			rooms, code := server.listRooms(), server.findPlayer("ann").RoomCode
			return rooms[slices.IndexFunc(rooms, func(listing room.Listing) bool { return listing.Code == code })].Tick
		}
		savedTick := fetchMatchTick()
		server.connectAndEnterRoom("ann", deriveReleaseKey(t, "ann"), "")
		server.connectClient("x").OpenScreen(t, "resume "+manifest.ResumeCodes["gus"])
		sshtest.WaitUntil(t, "the match has resumed", func() bool { return fetchMatchTick() > savedTick })
		server.stop()
	})
}

func TestCorruptCheckpointPageQuarantinesOnlyItsRoom(t *testing.T) {
	t.Parallel()
	corruptEnv, restoredEnv := newReleaseEnv(t), newReleaseEnv(t)
	storetest.ZeroPage(t, corruptEnv.databasePath(), "checkpoints", "overflow")
	require.NoError(t, os.Remove(restoredEnv.databasePath()))
	report := corruptEnv.writeBackup(restoredEnv.databasePath())
	assert.Regexp(t, `^Backed up.*\nIt lacks room \w{4}-\w{4}, whose checkpoint is damaged.\n$`, report)
	for _, env := range []*testEnv{corruptEnv, restoredEnv} {
		server := env.startServer(metricsFlag)
		server.waitForReplays(5)
		assert.Len(t, server.listRooms(), 5)
		assert.Equal(t, http.StatusOK, server.fetchHealthStatus())
		server.stop()
		assert.Regexp(t, `level=ERROR.*checkpoint is damaged.*room=`, server.log.String())
		assert.Equal(t, "1", env.queryValue(`SELECT count(*) FROM damaged_checkpoints`))
		assert.Equal(t, "ok", env.queryValue(`PRAGMA integrity_check`))
	}
}

func TestCorruptReplayPageBlocksNeitherPruningNorShutdown(t *testing.T) {
	t.Parallel()
	env := newReleaseEnv(t)
	storetest.ZeroPage(t, env.databasePath(), "replay_segments", "overflow")
	server := env.startServer(metricsFlag, "--replay-space=1B")
	server.waitForReplays(0)
	server.waitForLog("quarantined")
	assert.Equal(t, http.StatusOK, server.fetchHealthStatus())
	server.stop()

	server = env.startServer()
	server.stop()
	assert.Contains(t, server.log.String(), "is rebuilt without")
	assert.Equal(t, "ok", env.queryValue(`PRAGMA integrity_check`))
}

func TestDeletedOrReplacedDataDirectoryIsRecreated(t *testing.T) {
	t.Parallel()
	for name, removeDirectory := range map[string]func(*testEnv) error{
		"deleted": func(env *testEnv) error { return os.RemoveAll(env.dataDirectory) },
		"replaced": func(env *testEnv) error {
			return errors.Join(
				os.Rename(env.dataDirectory, filepath.Join(env.t.TempDir(), "old")),
				os.Rename(newReleaseEnv(env.t).dataDirectory, env.dataDirectory),
			)
		},
	} {
		t.Run(name, func(t *testing.T) {
			env := newTestEnv(t)
			adminsFlag := "--admins=" + env.adminsPath()
			env.dataDirectory = filepath.Join(t.TempDir(), "data")
			server := env.startServer(adminsFlag, metricsFlag)
			server.runAsAdmin("ban 192.0.2.1 before")
			// fs.ErrExist means that the server has already recreated its files in the data directory.
			if err := removeDirectory(env); !errors.Is(err, fs.ErrExist) {
				require.NoError(t, err)
			}
			server.waitForLog("has been recreated")
			assert.Equal(t, http.StatusServiceUnavailable, server.fetchHealthStatus())
			server.runAsAdmin("ban 192.0.2.2 after")
			env.assertStartFails(directoryInUseText)
			server.kill()

			restarted := env.startServer(adminsFlag)
			assert.Regexp(t, `(?s)after.*before`, restarted.runAsAdmin("bans"))
			assert.Equal(t, server.readHostKeyFingerprint(), restarted.readHostKeyFingerprint())
		})
	}
}

func TestFileCopyOfNewDatabaseIsCompleteWithoutWriteAheadLog(t *testing.T) {
	t.Parallel()
	env, copiedEnv := newTestEnv(t), newTestEnv(t)
	env.startServer().runAsAdmin("ban 192.0.2.1")
	var contents string
	sshtest.WaitUntil(t, "the database file contains the ban", func() bool {
		contents = readTextFile(t, env.databasePath())
		return strings.Contains(contents, "192.0.2.1/32")
	})
	require.NoError(t, os.WriteFile(copiedEnv.databasePath(), []byte(contents), 0o600))
	assert.Equal(t, "1", copiedEnv.queryValue(`SELECT count(*) FROM secrets WHERE name = 'host_key'`))
}

func TestLowerReplaySizeLimitShrinksDatabaseFile(t *testing.T) {
	t.Parallel()
	env := newReleaseEnv(t)
	env.queryValue(`UPDATE replay_segments SET data = zeroblob(300000)
		WHERE replay IN (SELECT id FROM replays WHERE room IS NULL) RETURNING 1`)
	measureFileSize := func() int64 {
		info, err := os.Stat(env.databasePath())
		require.NoError(t, err)
		return info.Size()
	}
	initialSize := measureFileSize()
	env.startServer("--replay-space=1B")
	sshtest.WaitUntil(t, "the file is below a quarter of its size", func() bool {
		return measureFileSize() < initialSize/4
	})
}

func TestOverwrittenDatabaseFileFailsHealthCheck(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	backupPath := filepath.Join(t.TempDir(), "backup.db")
	server := env.startServer(metricsFlag)
	assert.Regexp(t, `^Backed up`, env.writeBackup(backupPath))
	require.NoError(t, os.WriteFile(env.databasePath(), []byte(readTextFile(t, backupPath)), 0o600))
	server.waitForLog("was overwritten")
	assert.Equal(t, http.StatusServiceUnavailable, server.fetchHealthStatus())
}
