// Package storetest provides temporary databases for tests, and helpers that unpack or corrupt SQLite files.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"infection/lobby/store"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// postgresEnvVar is the environment variable that holds the URL of a PostgreSQL database for tests.
const postgresEnvVar = "INFECTION_TEST_POSTGRES"

// pgBouncerEnvVar is the environment variable that holds a URL of the same database through PgBouncer, in session mode.
const pgBouncerEnvVar = "INFECTION_TEST_PGBOUNCER"

// New returns an empty SQLite store. A test that uses synctest must call it inside the bubble.
func New(t testing.TB) *store.Store { return Open(t, NewSQLitePath(t)) }

// Open opens pathOrURL, and closes it when the test ends. To simulate a restart or a second node, open it again.
func Open(t testing.TB, pathOrURL string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), pathOrURL)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, s.Close())
	})
	return s
}

// NewSQLitePath returns a path in a temporary directory, at which no database exists yet.
func NewSQLitePath(t testing.TB) string { return filepath.Join(t.TempDir(), "infection.db") }

// NewPostgresURL creates an empty schema for the test and returns its URL. It skips the test if postgresEnvVar is
// unset.
func NewPostgresURL(t testing.TB) string {
	t.Helper()
	return createTemporarySchema(t, postgresEnvVar)
}

// NewPgBouncerURL is NewPostgresURL for the URL in pgBouncerEnvVar.
func NewPgBouncerURL(t testing.TB) string {
	t.Helper()
	return createTemporarySchema(t, pgBouncerEnvVar)
}

func createTemporarySchema(t testing.TB, envVar string) string {
	t.Helper()
	serverURL := os.Getenv(envVar)
	if serverURL == "" {
		t.Skipf("not run on PostgreSQL: set %s to the URL of a database", envVar)
	}
	schemaURL, err := url.Parse(serverURL)
	require.NoError(t, err)
	schema := "test_" + strings.ToLower(rand.Text())
	execStatement(t, serverURL, `CREATE SCHEMA `+schema)
	t.Cleanup(func() { execStatement(t, serverURL, `DROP SCHEMA `+schema+` CASCADE`) })
	options := schemaURL.Query()
	options.Set("search_path", schema)
	schemaURL.RawQuery = options.Encode()
	return schemaURL.String()
}

// RunOnEachDatabase runs test as two subtests, on an empty SQLite and an empty PostgreSQL database. The second is
// skipped if postgresEnvVar is unset.
func RunOnEachDatabase(t *testing.T, test func(t *testing.T, pathOrURL string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, NewSQLitePath(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, NewPostgresURL(t)) })
}

func execStatement(t testing.TB, serverURL, statement string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // t.Context is cancelled before cleanup functions run
	conn, err := pgx.Connect(ctx, serverURL)
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	require.NoError(t, err)
}
