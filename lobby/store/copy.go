package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// ErrNotEmpty is returned by CopyToPostgres if a table of the target database has rows.
var ErrNotEmpty = errors.New("the PostgreSQL database is not empty; copy into a new one, before any node starts on it")

// listCopiedTables returns every table except replay_total, which triggers populate. Each table follows those that its
// foreign keys reference.
func listCopiedTables() []string {
	return []string{"counters", "secrets", "profiles", "profile_keys", "link_codes", "medals", "looks", "days", "results",
		"result_players", "periods", "scores", "prizes", "sanctions", "admin_actions", "nodes", "rooms", "checkpoints",
		"damaged_checkpoints", "seats", "replays", "replay_players", "replay_segments", "replay_redactions"}
}

// CopyToPostgres atomically copies the SQLite database at path into the empty PostgreSQL database at url, and releases
// the copied leases. It returns the number of rows copied, and what it omitted as corrupt. Stop the server first:
// writes made after the copy starts are not included.
func CopyToPostgres(ctx context.Context, path, url string) (rowCount int64, loss DataLoss, err error) {
	if IsPostgres(path) || !IsPostgres(url) {
		return 0, loss, errors.New("the source must be an SQLite file, and the target a postgres:// URL")
	}
	if _, err := os.Stat(path); err != nil {
		return 0, loss, fmt.Errorf("there is no database to copy: %w", err)
	}
	// Open migrates a database, so it is given a temporary copy: the source file must not change.
	copyPath, loss, err := openAndCopyToTempFile(ctx, path, path)
	if err != nil {
		return 0, loss, err
	}
	defer os.Remove(copyPath)
	rowCount, err = copyTablesAndReleaseLeases(ctx, copyPath, url)
	return rowCount, loss, err
}

func copyTablesAndReleaseLeases(ctx context.Context, path, url string) (rowCount int64, err error) {
	sourceStore, err := Open(ctx, path)
	if err != nil {
		return 0, err
	}
	defer sourceStore.Close()
	targetStore, err := Open(ctx, url)
	if err != nil {
		return 0, err
	}
	defer targetStore.Close()
	snapshot, err := sourceStore.db.pools.Load().reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return 0, err
	}
	defer func() { _ = snapshot.Rollback() }()
	targetConn, err := targetStore.db.pools.Load().writer.Conn(ctx)
	if err != nil {
		return 0, err
	}
	defer targetConn.Close()
	err = targetConn.Raw(func(driver any) error {
		return pgx.BeginFunc(ctx, driver.(*stdlib.Conn).Conn(), func(tx pgx.Tx) error {
			for _, table := range listCopiedTables() {
				tableRowCount, err := copyTable(ctx, snapshot, tx, table)
				if err != nil {
					return fmt.Errorf("copy %s: %w", table, err)
				}
				rowCount += tableRowCount
			}
			// Release every lease, so that the first node takes over the rooms immediately.
			_, err := tx.Exec(ctx, `UPDATE rooms SET node = '', until_ms = 0`)
			return err
		})
	})
	if err != nil {
		return 0, err
	}
	return rowCount, nil
}

func copyTable(ctx context.Context, source *sql.Tx, target pgx.Tx, table string) (int64, error) {
	var hasRows bool
	if err := target.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM `+table+`)`).Scan(&hasRows); err != nil {
		return 0, err
	}
	if hasRows {
		return 0, ErrNotEmpty
	}
	rows, err := source.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return 0, err
	}
	names, values, targets := make([]string, len(columns)), make([]any, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		names[i] = column.Name()
		targets[i] = &values[i]
		if column.DatabaseTypeName() == "BOOLEAN" { // SQLite stores a boolean as an integer, so convert it
			values[i] = new(bool)
			targets[i] = values[i]
		}
	}
	return target.CopyFrom(ctx, pgx.Identifier{table}, names, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		return values, rows.Scan(targets...)
	}))
}
