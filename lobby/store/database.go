package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// database holds the connections that a Store and all its sub-stores share.
type database struct {
	pools          atomic.Pointer[connectionPools]
	poolSwapMu     sync.RWMutex // read-locked by each write transaction; write-locked by RecreateFile
	dialect        dialect
	interceptWrite func(write func() error) error

	isMarkedCorrupt, isVacuumAttempted atomic.Bool
}

// connectionPools holds the open connections. For PostgreSQL, reader and writer are the same pool.
type connectionPools struct {
	reader, writer *sql.DB
	file           *pinnedFile // nil for PostgreSQL
}

func (p *connectionPools) close() error {
	return errors.Join(p.file.close(), p.reader.Close(), p.writer.Close())
}

// dialect holds the differences between SQLite and PostgreSQL.
type dialect struct {
	gooseDialect         goose.Dialect
	migrationOptions     []goose.ProviderOption
	clockQuery           string // selects the database's time, in Unix milliseconds
	truncateWALStatement string // the SQL that empties SQLite's write-ahead log; "" for PostgreSQL
	// excludedMigrationsGlob matches the migration files of the other dialect.
	excludedMigrationsGlob string
}

func (db *database) applyMigrations(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	excluded, err := fs.Glob(files, db.dialect.excludedMigrationsGlob)
	if err != nil {
		return err
	}
	options := append(slices.Clone(db.dialect.migrationOptions), goose.WithExcludeNames(excluded))
	provider, err := goose.NewProvider(db.dialect.gooseDialect, db.pools.Load().writer, files, options...)
	if err != nil {
		return err
	}
	storedVersion, latestVersion, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if storedVersion > latestVersion {
		return fmt.Errorf("%w (schema version %d, maximum supported %d)", ErrSchemaTooNew, storedVersion, latestVersion)
	}
	_, err = provider.Up(ctx)
	return err
}

func (db *database) readClockMs(c conn) (ms int64, err error) {
	err = c.queryRow(db.dialect.clockQuery).Scan(&ms)
	return ms, err
}
