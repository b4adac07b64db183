package e2e

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/lobby"
	"infection/lobby/room"
	"infection/lobby/store/storetest"
	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

// shortMatchRules end a match at its time limit, within 4 s.
const shortMatchRules = "[clock]\ntruce = 1\ncollapse = 2\ncollapse_time = 2\n"

// rewardsPendingText is on the results screen until the result is stored.
const rewardsPendingText = "Counting your rewards"

// connectAndStartBotMatch connects a new player called ann, and starts a match against a bot.
func (s *testServer) connectAndStartBotMatch() *sshtest.Screen {
	s.t.Helper()
	screen := s.connectClient("ann", sshtest.NewKey(s.t)).OpenScreen(s.t, "play --bots 1 --side human")
	acceptSuggestedName(s.t, screen)
	screen.WaitForText(s.t, "health")
	return screen
}

// countPostgresRows returns the row count of fromClause, which is a table name with an optional WHERE clause.
func countPostgresRows(t *testing.T, databaseURL, fromClause string) (count int) {
	t.Helper()
	db, err := sql.Open("pgx", databaseURL)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.QueryRow(`SELECT count(*) FROM `+fromClause).Scan(&count))
	return count
}

// lockDatabase holds SQLite's write lock until unlock is called.
func (e *testEnv) lockDatabase() (unlock func()) {
	db, err := sql.Open("sqlite", "file:"+e.databasePath()+"?_txlock=immediate&_pragma=busy_timeout(30000)")
	require.NoError(e.t, err)
	tx, err := db.Begin()
	require.NoError(e.t, err)
	return func() { require.NoError(e.t, errors.Join(tx.Rollback(), db.Close())) }
}

func TestResultDuringPostgresOutageIsStoredOnceAfterRestart(t *testing.T) {
	t.Parallel()
	databaseURL := storetest.NewPostgresURL(t)
	env := newTestEnv(t)
	proxy, proxiedURL := startDatabaseProxy(t, databaseURL)
	flags := []string{"--database", proxiedURL, "--node=one", env.writeRulesFile(shortMatchRules)}
	server := env.startServer(flags...)
	screen := server.connectAndStartBotMatch()
	proxy.startOutage()
	screen.WaitForText(t, rewardsPendingText)
	server.stop()
	assertDisconnected(t, screen, "your seat is kept")
	assert.Contains(t, server.log.String(), "spooled to disk, and the next start applies them")

	proxy.endOutage()
	for range 2 {
		server = env.startServer(flags...)
		server.waitForReplays(1)
		server.waitForSingleRoom("the room is waiting", func(listing room.Listing) bool {
			return listing.Stage == room.StageWaiting
		})
		server.stop()
		assert.Equal(t, 1, countPostgresRows(t, databaseURL, "results"))
		pendingCount, err := lobby.CountPendingWrites(env.pendingPath())
		require.NoError(t, err)
		assert.Zero(t, pendingCount)
	}
	sshtest.AssertFailure(t, env.runSubcommand("backup", filepath.Join(t.TempDir(), "backup.db")), "pg_dump")
}

func TestResultDuringSQLiteOutageSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer(env.writeRulesFile(shortMatchRules))
	screen := server.connectAndStartBotMatch()
	unlock := env.lockDatabase()
	screen.WaitForText(t, rewardsPendingText)
	sshtest.WaitUntil(t, "the result is in a pending write", func() bool {
		paths, _ := filepath.Glob(filepath.Join(env.pendingPath(), "*.write"))
		return slices.ContainsFunc(paths, func(path string) bool {
			data, _ := os.ReadFile(path)
			return bytes.Contains(data, []byte("present_percent"))
		})
	})
	server.kill()
	unlock()
	sshtest.AssertFailure(t, env.runSubcommand("copy", "--database=postgres://127.0.0.1:0/none"), "writes are pending in")

	env.startServer().waitForReplays(1)
	assert.Equal(t, "1", env.queryValue(`SELECT count(*) FROM results`))
}

func TestUnstorableResultIsLoggedAndReportedToPlayer(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer(env.writeRulesFile(shortMatchRules))
	screen := server.connectAndStartBotMatch()
	unlock := env.lockDatabase()
	defer unlock()
	// A regular file in place of the spool directory prevents the server from saving pending writes to disk.
	require.NoError(t, os.WriteFile(env.pendingPath(), nil, 0o600))
	screen.WaitForText(t, rewardsPendingText)
	server.sendSignal(syscall.SIGTERM)
	assertDisconnected(t, screen, "results are lost")
	<-server.exited
	assert.False(t, server.command.ProcessState.Success())
	assert.Regexp(t, `match result lost: neither stored nor spooled.*"name\\":\\"ann.*figures`, server.log.String())
}

func TestLostCommitRepliesCauseNoDuplicateWritesOrLostRooms(t *testing.T) {
	t.Parallel()
	databaseURL := storetest.NewPostgresURL(t)
	env := newTestEnv(t)
	// In this mode the driver sends each statement's text, which the proxy matches on.
	proxy, proxiedURL := startDatabaseProxy(t, databaseURL+"&default_query_exec_mode=describe_exec")
	server := env.startServer("--database", proxiedURL, env.writeRulesFile(shortMatchRules))
	waitForTrigger := func() {
		sshtest.WaitUntil(t, "the proxy has seen the statement", func() bool { return !proxy.isTriggerPending() })
	}

	proxy.scheduleCommitReplyDrop("INSERT INTO rooms")
	screen := server.connectAndStartBotMatch()
	waitForTrigger()
	proxy.scheduleCommitReplyDrop("INSERT INTO results")
	waitForTrigger()
	server.waitForReplays(1)
	screen.WaitUntilTextAbsent(t, rewardsPendingText)
	proxy.scheduleCommitReplyDrop("INSERT INTO admin_actions")
	server.runAsAdmin("say hello")
	waitForTrigger()
	proxy.scheduleCommitReplyDrop("DELETE FROM rooms")
	screen.SendKeys(termtest.Enter)
	waitForTrigger()
	server.stop()

	for table, expectedCount := range map[string]int{"results": 1, "admin_actions": 1, "rooms": 0} {
		assert.Equal(t, expectedCount, countPostgresRows(t, databaseURL, table), table)
	}
	assert.NotContains(t, server.log.String(), "room lease lost")
	assert.Contains(t, server.log.String(), "the database is failing")
}
