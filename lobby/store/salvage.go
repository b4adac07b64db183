package store

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

// DataLoss lists the data that a copy of a database omits because it was on corrupt pages.
type DataLoss struct {
	RoomCodes []string // the rooms whose checkpoint is unreadable
	ReplayIDs []string // the replays whose row, or one of whose segments, is unreadable
}

type schemaObject struct{ kind, name, definition string }

// salvager copies a corrupt SQLite database row by row.
type salvager struct {
	ctx            context.Context
	source, target *sql.Tx
	corruptTables  map[string]bool
}

// salvageDatabase overwrites the file at targetPath with the readable content of source. It omits only checkpoints and
// replays: a corrupt page in a table of any other data is an error.
func salvageDatabase(ctx context.Context, source *sql.Conn, targetPath string) (loss DataLoss, err error) {
	if err := os.Truncate(targetPath, 0); err != nil {
		return loss, err
	}
	target, err := connectSQLite(targetPath, 1, "auto_vacuum(INCREMENTAL)", "synchronous(FULL)")
	if err != nil {
		return loss, err
	}
	defer target.Close()
	s := salvager{ctx: ctx, corruptTables: map[string]bool{}}
	s.source, err = source.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return loss, err
	}
	defer func() { _ = s.source.Rollback() }()
	s.target, err = target.BeginTx(ctx, nil)
	if err != nil {
		return loss, err
	}
	defer func() { _ = s.target.Rollback() }() // a no-op after Commit
	if err := s.copySchemaAndRows(); err != nil {
		return loss, err
	}
	loss.RoomCodes, err = s.insertPlaceholderCheckpoints()
	if err != nil {
		return loss, err
	}
	loss.ReplayIDs, err = s.removeIncompleteReplays()
	if err != nil {
		return loss, err
	}
	return loss, s.target.Commit()
}

// copySchemaAndRows recreates every schema object in the target and copies the tables' rows. Tables come first, so that
// no trigger fires for the copied rows.
func (s *salvager) copySchemaAndRows() error {
	var objects []schemaObject
	err := s.forEachRow(s.source, func(values []any) error {
		objects = append(objects, schemaObject{fmt.Sprint(values[0]), fmt.Sprint(values[1]), fmt.Sprint(values[2])})
		return nil
	}, `SELECT type, name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY type <> 'table', rowid`)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if _, err := s.target.ExecContext(s.ctx, object.definition); err != nil {
			return err
		}
		if object.kind != "table" {
			continue
		}
		if err := s.copyTable(object.name); err != nil {
			return fmt.Errorf("table %s cannot be copied: %w", object.name, err)
		}
	}
	return nil
}

// maxSkippedRowIDs bounds the search for a readable row after a corrupt page, which may have been the table's last.
const maxSkippedRowIDs = 20_000

// copyTable copies the rows of table in row ID order, which needs no index. In a checkpoint or replay table, it resumes
// at the next readable row after a corrupt page; in any other table, corruption is an error.
func (s *salvager) copyTable(table string) error {
	lossyTables := []string{"checkpoints", "damaged_checkpoints", "replays", "replay_players", "replay_segments"}
	mayLoseRows := slices.Contains(lossyTables, table)
	for lastRowID, skippedCount := int64(math.MinInt64), int64(0); skippedCount < maxSkippedRowIDs; skippedCount++ {
		err := s.forEachRow(s.source, func(values []any) error {
			lastRowID = values[0].(int64)
			skippedCount = 0
			placeholders := strings.Repeat(", ?", len(values)-1)[2:]
			_, err := s.target.ExecContext(s.ctx, `INSERT INTO `+table+` VALUES (`+placeholders+`)`, values[1:]...)
			return err
		}, `SELECT rowid, * FROM `+table+` WHERE rowid > $1 ORDER BY rowid`, lastRowID+skippedCount)
		if !isCorrupt(err) || !mayLoseRows {
			return err
		}
		s.corruptTables[table] = true
		lastRowID = max(lastRowID, 0) // SQLite assigns row IDs from 1
	}
	return nil
}

func (s *salvager) forEachRow(tx *sql.Tx, handleRow func(values []any) error, query string, args ...any) error {
	rows, err := tx.QueryContext(s.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := handleRow(values); err != nil {
			return err
		}
	}
	return rows.Err()
}

// queryStrings runs the single-column statement on the target database, and returns its rows.
func (s *salvager) queryStrings(statement string) (items []string, err error) {
	err = s.forEachRow(s.target, func(values []any) error {
		items = append(items, fmt.Sprint(values[0]))
		return nil
	}, statement)
	return items, err
}

// insertPlaceholderCheckpoints inserts an invalid checkpoint for each room that has none, so that the server
// quarantines the room at startup, and returns these rooms' codes. It does nothing unless the checkpoints table was
// corrupt.
func (s *salvager) insertPlaceholderCheckpoints() (codes []string, err error) {
	if !s.corruptTables["checkpoints"] {
		return nil, nil
	}
	return s.queryStrings(`INSERT INTO checkpoints (room, state) SELECT code, x'00' FROM rooms
		WHERE code NOT IN (SELECT room FROM checkpoints) RETURNING room`)
}

// removeIncompleteReplays deletes the replays whose row or one of whose segments is missing, and returns their IDs. It
// rebuilds replay_players and replay_total from the remaining replays.
func (s *salvager) removeIncompleteReplays() (ids []string, err error) {
	truncatedIDs, err := s.queryStrings(`DELETE FROM replays WHERE room IS NULL
		AND (bytes = 0 OR bytes <> (SELECT COALESCE(SUM(LENGTH(data)), 0) FROM replay_segments WHERE replay = id))
		RETURNING id`)
	if err != nil {
		return nil, err
	}
	const orphanCondition = ` WHERE replay NOT IN (SELECT id FROM replays)`
	ids, err = s.queryStrings(`SELECT replay FROM replay_segments` + orphanCondition +
		` UNION SELECT replay FROM replay_players` + orphanCondition)
	if err != nil {
		return nil, err
	}
	// Deletes do not cascade: foreign keys are disabled in the target, because its tables were copied in arbitrary
	// order.
	statements := []string{`DELETE FROM replay_segments` + orphanCondition, `DELETE FROM replay_players` + orphanCondition,
		`INSERT OR IGNORE INTO replay_players (replay, profile) SELECT replays.id, profiles.id
			FROM replays, json_each(players) AS player JOIN profiles ON profiles.id = player.value ->> 'profile'`}
	newerTables, err := s.queryStrings(`SELECT name FROM sqlite_schema WHERE name = 'replay_total'`)
	if err != nil {
		return nil, err
	}
	if len(newerTables) > 0 { // schema version 1 has neither replay_redactions nor replay_total
		statements = append(statements, `DELETE FROM replay_redactions`+orphanCondition,
			`UPDATE replay_total SET bytes = (SELECT COALESCE(SUM(bytes), 0) FROM replays)`)
	}
	for _, statement := range statements {
		if _, err := s.target.ExecContext(s.ctx, statement); err != nil {
			return nil, err
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(ids, truncatedIDs...)))), nil
}
