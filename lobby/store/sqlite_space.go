package store

import (
	"context"
	"fmt"
)

const (
	// Free pages are kept for reuse up to the larger of minFreePageCount and 1/freePageDivisor of the file.
	minFreePageCount = 64
	freePageDivisor  = 10

	pagesPerVacuumStep    = 2000 // frees 8 MB per transaction, which bounds how long other writes block
	incrementalAutoVacuum = 2    // the value of PRAGMA auto_vacuum for INCREMENTAL
)

// ReclaimSpace shrinks an SQLite file whose free pages exceed both minFreePageCount and 1/freePageDivisor of its pages.
// It is a no-op for PostgreSQL.
func (s *Store) ReclaimSpace(ctx context.Context) error {
	if s.db.pools.Load().file == nil {
		return nil
	}
	var freePageCount, pageCount, vacuumMode int
	err := s.db.newReadConn(ctx).queryRow(`SELECT * FROM pragma_freelist_count, pragma_page_count, pragma_auto_vacuum`).
		Scan(&freePageCount, &pageCount, &vacuumMode)
	if err != nil || freePageCount <= max(minFreePageCount, pageCount/freePageDivisor) {
		return err
	}
	if vacuumMode != incrementalAutoVacuum {
		return s.db.enableIncrementalVacuum(ctx)
	}
	for ; freePageCount > 0; freePageCount -= pagesPerVacuumStep {
		if err := s.db.runWriteTransaction(ctx, runVacuumStep); err != nil {
			return err
		}
	}
	s.db.truncateWAL(ctx)
	return nil
}

func runVacuumStep(c conn) error {
	// The statement frees one page for each row that is fetched.
	statement := fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, pagesPerVacuumStep)
	_, err := queryList(c, func(*struct{}) []any { return nil }, statement)
	return err
}

// enableIncrementalVacuum converts a file created with schema version 1 to incremental auto-vacuum, by a full VACUUM.
// That is slow, so it is attempted only once per Open.
func (db *database) enableIncrementalVacuum(ctx context.Context) error {
	if db.isVacuumAttempted.Swap(true) {
		return nil
	}
	if _, err := db.pools.Load().writer.ExecContext(ctx, `VACUUM`); err != nil {
		return db.markIfCorrupt(err)
	}
	db.truncateWAL(ctx)
	return nil
}

// truncateWAL empties SQLite's write-ahead log, which holds old copies of deleted rows. It is a no-op for PostgreSQL.
// Errors are ignored, because later writes overwrite those copies.
func (db *database) truncateWAL(ctx context.Context) {
	if db.dialect.truncateWALStatement != "" {
		_, _ = db.pools.Load().writer.ExecContext(ctx, db.dialect.truncateWALStatement)
	}
}
