package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// writeBackup runs `infection backup` into path, which must succeed, and returns its report.
func (e *testEnv) writeBackup(path string) string {
	e.t.Helper()
	result := e.runSubcommand("backup", path)
	require.Zero(e.t, result.ExitStatus, "backup: %+v", result)
	return result.Stdout
}

func TestBackupOfRunningServerRestoresIntoEmptyDirectory(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	annKey := env.createProfileWithKey("ann")
	original := env.startServer()
	original.connectAndEnterRoom("ann", annKey, "sandbox")
	original.runAsAdmin("ban 192.0.2.7 spam")

	restoredEnv := &testEnv{t: t, dataDirectory: t.TempDir(), adminKey: env.adminKey}
	env.writeBackup(restoredEnv.databasePath())
	restored := restoredEnv.startServer("--admins", env.adminsPath())
	assert.Regexp(t, `name +ann\n`, restored.connectClient("x", annKey).RunCommand(t, "whoami").Stdout)
	assert.Regexp(t, `192\.0\.2\.7/32 +for good +spam`, restored.runAsAdmin("bans"))
	assert.Equal(t, original.readHostKeyFingerprint(), restored.readHostKeyFingerprint())
}

func TestServerRejectsRestoredBackupWithStaleWriteAheadLog(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	backupPath := filepath.Join(t.TempDir(), "backup.db")
	server := env.startServer()
	server.runAsAdmin("ban 192.0.2.7 before")
	env.writeBackup(backupPath)
	server.runAsAdmin("unban 192.0.2.7")
	server.kill()
	require.NoError(t, os.Rename(backupPath, env.databasePath()))
	env.assertStartFails("move both files out of the data directory")

	require.NoError(t, os.Remove(env.databasePath()+"-wal"))
	require.NoError(t, os.Remove(env.databasePath()+"-shm"))
	server = env.startServer()
	server.runAsAdmin("ban 192.0.2.8 after")
	server.kill() // leaves a write-ahead log of the restored database, which the next start must accept
	assert.Regexp(t, `(?s)after.*before`, env.startServer().runAsAdmin("bans"))
}
