package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"strings"

	"infection/keys"
)

// conn runs the statements of one store call, either in a transaction or on the reader pool.
//
// SQLite has one writer at a time. PostgreSQL has many, so a transaction locks a row with an UPDATE before it uses the
// row's values. The lock order is: counters, rooms, periods, profiles by ascending id, finished replays, replay_total.
type conn struct {
	ctx      context.Context
	database *database
	executor interface {
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
		QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	}
}

func (db *database) newReadConn(ctx context.Context) conn {
	return conn{ctx, db, db.pools.Load().reader}
}

// runWriteTransaction runs body in a write transaction, through db.interceptWrite if that is set.
func (db *database) runWriteTransaction(ctx context.Context, body func(conn) error) error {
	if db.interceptWrite != nil {
		return db.interceptWrite(func() error { return db.runTransaction(ctx, body) })
	}
	return db.runTransaction(ctx, body)
}

func (db *database) runTransaction(ctx context.Context, body func(conn) error) error {
	db.poolSwapMu.RLock()
	defer db.poolSwapMu.RUnlock()
	tx, err := db.pools.Load().writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // a no-op after Commit
	if err := body(conn{ctx, db, tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// runWriteWithResult runs body in a write transaction. It returns body's result only if the transaction commits.
func runWriteWithResult[T any](ctx context.Context, db *database, body func(conn) (T, error)) (T, error) {
	var result, zero T
	if err := db.runWriteTransaction(ctx, func(c conn) (err error) {
		result, err = body(c)
		return err
	}); err != nil {
		return zero, err
	}
	return result, nil
}

func (c conn) execStatement(query string, args ...any) error {
	return c.execRequiringRow(nil, query, args...)
}

// execRequiringRow executes query, and returns noRowsErr if it affects no row.
func (c conn) execRequiringRow(noRowsErr error, query string, args ...any) error {
	result, err := c.executor.ExecContext(c.ctx, query, encodeArgs(args)...)
	if err != nil {
		return c.database.markIfCorrupt(err)
	}
	if rowCount, err := result.RowsAffected(); err != nil || rowCount > 0 {
		return err
	}
	return noRowsErr
}

func (c conn) queryRow(query string, args ...any) row {
	return row{c.database, c.executor.QueryRowContext(c.ctx, query, encodeArgs(args)...)}
}

// row is a result row whose Scan decodes times and durations, and returns ErrNotFound if the query had no rows.
type row struct {
	database *database
	source   interface{ Scan(targets ...any) error }
}

func (r row) Scan(targets ...any) error {
	err := r.source.Scan(wrapScanTargets(targets)...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return r.database.markIfCorrupt(err)
}

// queryList runs query and returns one T for each row. getScanTargets returns the destinations of a row's columns.
func queryList[T any](c conn, getScanTargets func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := c.executor.QueryContext(c.ctx, query, encodeArgs(args)...)
	if err != nil {
		return nil, c.database.markIfCorrupt(err)
	}
	defer rows.Close()
	var items []T
	for rows.Next() {
		var item T
		if err := (row{c.database, rows}).Scan(getScanTargets(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, c.database.markIfCorrupt(rows.Err())
}

// getFirstItem returns items[0] of a queryList result. It returns err if that is not nil, or ErrNotFound if items is
// empty.
func getFirstItem[T any](items []T, err error) (item T, _ error) {
	if err != nil {
		return item, err
	}
	if len(items) == 0 {
		return item, ErrNotFound
	}
	return items[0], nil
}

// getSingleScanTarget is the getScanTargets argument of queryList for a single-column query.
func getSingleScanTarget[T any](item *T) []any { return []any{item} }

// incrementCounter increments the counter called name and returns its new value, starting at 1. Committed values are
// never reused, even after the rows that they identify are deleted.
func (c conn) incrementCounter(name string) (value int64, err error) {
	err = c.queryRow(`INSERT INTO counters (name, value) VALUES ($1, 1)
		ON CONFLICT (name) DO UPDATE SET value = counters.value + 1 RETURNING value`, name).Scan(&value)
	return value, err
}

// hashCode returns the hex SHA-256 of the normalised input. Only hashes are stored, so that a copy of the database does
// not reveal valid codes.
func hashCode(input string) string {
	sum := sha256.Sum256([]byte(keys.NormaliseCode(input)))
	return hex.EncodeToString(sum[:])
}

// sanitiseForStorage replaces NUL and invalid UTF-8 in text, which PostgreSQL rejects, with U+FFFD.
func sanitiseForStorage(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
}
