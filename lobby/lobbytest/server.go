// Package lobbytest runs lobbies, alone or as a cluster, on a temporary database and a fake clock. It is shared by the
// tests of package lobby and its subpackages.
package lobbytest

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/game/rules"
	"infection/keys"
	"infection/keys/logtest"
	"infection/lobby"
	"infection/lobby/store"
	"infection/lobby/store/storetest"
)

// MaintenanceInterval is the interval of a lobby's periodic tasks.
const MaintenanceInterval = time.Minute

// adminName is the name whose key is in the admins file of every Server.
const adminName = "root"

// ErrInjected is the error of a write that a test makes fail.
var ErrInjected = errors.New("injected failure")

// Server is a lobby under test. Its methods fail the test on an unexpected error.
type Server struct {
	T      *testing.T
	Lobby  *lobby.Lobby
	Config lobby.Config // as passed to lobby.Open

	Database   string // the path of an SQLite file, or a PostgreSQL URL
	AdminsFile string
	Log        *logtest.Buffer
}

// Option changes the configuration of a Server before it opens.
type Option func(*lobby.Config)

// WithRules applies overrides, in TOML, to the rules of BuildRules.
func WithRules(tb testing.TB, overrides string) Option {
	return func(config *lobby.Config) { config.Rules = BuildRules(tb, overrides) }
}

// WithMaxRoomsPerAddress sets Config.MaxRoomsPerAddress.
func WithMaxRoomsPerAddress(limit int) Option {
	return func(config *lobby.Config) { config.MaxRoomsPerAddress = limit }
}

// WithWriteOutage makes every write fail with ErrInjected while isDown is set.
func WithWriteOutage(isDown *atomic.Bool) Option {
	return func(config *lobby.Config) {
		config.Store.InterceptWrites(func(write func() error) error {
			if isDown.Load() {
				return ErrInjected
			}
			return write()
		})
	}
}

// BuildRules returns the default rules with clock.concede = 0, so that a side may concede from the first tick, and with
// overrides, which is TOML.
func BuildRules(tb testing.TB, overrides string) *rules.Rules {
	tb.Helper()
	gameRules, err := rules.LoadDefault().ApplyOverrides([]byte("clock.concede = 0\n" + overrides))
	require.NoError(tb, err)
	return gameRules
}

// RunServer marks t as parallel, and runs test in a synctest bubble with a Server on a new SQLite file.
func RunServer(t *testing.T, test func(*testing.T, *Server), options ...Option) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { test(t, Open(t, storetest.NewSQLitePath(t), options...)) })
}

// Open starts a Server on database, and closes it when the test ends. Its seeds are 1, 2, 3 and so on.
func Open(t *testing.T, database string, options ...Option) *Server {
	t.Helper()
	s := &Server{T: t, Database: database, AdminsFile: filepath.Join(t.TempDir(), "admins"), Log: new(logtest.Buffer)}
	require.NoError(t, os.WriteFile(s.AdminsFile, ssh.MarshalAuthorizedKey(DeriveKey(adminName)), 0o600))
	log := s.Log.NewLogger()
	var lastSeed atomic.Uint64
	s.Config = lobby.Config{
		Store:            storetest.Open(t, database),
		Rules:            BuildRules(t, ""),
		Admins:           keys.NewAdmins(s.AdminsFile, log),
		Log:              log,
		PendingDirectory: database + ".pending",
		PublicAddress:    "example.org:2222",
		Seed:             func() uint64 { return lastSeed.Add(1) },
	}
	if store.IsPostgres(database) {
		s.Config.PendingDirectory = t.TempDir()
	}
	for _, option := range options {
		option(&s.Config)
	}
	var err error
	s.Lobby, err = lobby.Open(t.Context(), s.Config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Lobby.Close(context.Background())) })
	return s
}

// Restart closes s, and after downtime returns a new Server on the same database.
func (s *Server) Restart(downtime time.Duration, options ...Option) *Server {
	s.T.Helper()
	require.NoError(s.T, s.Lobby.Close(s.T.Context()))
	time.Sleep(downtime)
	return Open(s.T, s.Database, options...)
}

// OpenOnDatabaseCopy returns a new Server on a copy of the current database. s keeps running.
func (s *Server) OpenOnDatabaseCopy() *Server { return Open(s.T, s.CopyDatabase()) }

// CopyDatabase waits for the background writes, and returns the path of a copy of the SQLite file.
func (s *Server) CopyDatabase() string {
	s.T.Helper()
	synctest.Wait()
	path := storetest.NewSQLitePath(s.T)
	require.NoError(s.T, GetError(store.WriteBackup(s.T.Context(), s.Database, path)))
	return path
}

// RunSQL calls the function RunSQL on the database of s.
func (s *Server) RunSQL(statement string, args ...any) int {
	s.T.Helper()
	return RunSQL(s.T, s.Database, statement, args...)
}

// CountRows waits for the background writes, and returns the number of rows in table.
func (s *Server) CountRows(table string) int {
	s.T.Helper()
	return s.RunSQL("SELECT COUNT(*) FROM " + table)
}

// CountInLog returns the number of occurrences of text in the log.
func (s *Server) CountInLog(text string) int { return strings.Count(s.Log.String(), text) }

// RunSQL waits for the background writes, and runs statement on the SQLite file at path. It returns the integer that
// the statement selects, or 0.
func RunSQL(tb testing.TB, path, statement string, args ...any) (value int) {
	tb.Helper()
	synctest.Wait()
	db, err := sql.Open("sqlite", path)
	require.NoError(tb, err)
	defer db.Close()
	if err := db.QueryRow(statement, args...).Scan(&value); !errors.Is(err, sql.ErrNoRows) {
		require.NoError(tb, err)
	}
	return value
}

// AdvanceClock advances the fake clock by duration, and waits until all goroutines of the bubble are blocked.
func AdvanceClock(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

// GetError returns the error of a call that also returns a value.
func GetError[T any](_ T, err error) error { return err }
