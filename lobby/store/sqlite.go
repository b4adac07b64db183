package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the "sqlite" driver with database/sql
)

const sqliteReaderCount = 4

func openSQLite(ctx context.Context, path string) (*database, error) {
	if strings.Contains(path, "://") {
		return nil, errors.New("unsupported database URL scheme; expected a file path or a postgres:// URL")
	}
	// Create the file with mode 0600: SQLite would make it world-readable, and gives the WAL the same mode. O_EXCL
	// avoids opening an existing file, because closing any descriptor releases the process's locks on it.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	pools, err := openSQLitePools(ctx, path)
	if err != nil {
		return nil, err
	}
	db := &database{dialect: dialect{
		gooseDialect:         goose.DialectSQLite3,
		clockQuery:           `SELECT CAST(unixepoch('subsec') * 1000 AS BIGINT)`,
		truncateWALStatement: `PRAGMA wal_checkpoint(TRUNCATE)`,

		excludedMigrationsGlob: "*.postgres.sql",
	}}
	db.pools.Store(pools)
	return db, nil
}

// openSQLitePools opens a writer pool of one connection, so that writes queue in Go, and a reader pool. In WAL mode,
// readers never block on the writer.
func openSQLitePools(ctx context.Context, path string) (*connectionPools, error) {
	writer, err := connectSQLite(path, 1,
		"auto_vacuum(INCREMENTAL)", "journal_mode(WAL)", "synchronous(FULL)",
		"foreign_keys(ON)", "secure_delete(ON)", "journal_size_limit(16777216)")
	if err != nil {
		return nil, err
	}
	reader, err := connectSQLite(path, sqliteReaderCount, "query_only(ON)")
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	pools := &connectionPools{reader: reader, writer: writer}
	err = writer.PingContext(ctx)
	if err == nil { // the writer's first connection has now set the journal mode
		pools.file, err = openPinnedFile(ctx, path)
	}
	if err != nil {
		return nil, errors.Join(err, pools.close())
	}
	return pools, nil
}

// connectSQLite returns a pool of connectionCount connections to the existing file at path, each with pragmas applied.
func connectSQLite(path string, connectionCount int, pragmas ...string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// With _txlock=immediate, a transaction acquires the write lock at BEGIN. A later lock upgrade would fail without
	// waiting for busy_timeout.
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": append(pragmas, "busy_timeout(5000)")}
	dataSourceURL := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: options.Encode(),
	}
	db, err := sql.Open("sqlite", dataSourceURL.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connectionCount)
	db.SetMaxIdleConns(connectionCount)
	return db, nil
}
