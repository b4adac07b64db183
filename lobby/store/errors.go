package store

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

var (
	// ErrNotFound is returned if the requested record, such as a profile, room or replay, does not exist.
	ErrNotFound = errors.New("not found")
	// ErrSchemaTooNew is returned by Open for a database that a later release has migrated.
	ErrSchemaTooNew = errors.New("the database was written by a newer release; upgrade this server, or restore a backup")
)

// ErrInvalid is wrapped by the error for an argument that can never be stored.
var ErrInvalid = errors.New("invalid value")

// errAlreadyApplied ends a write that another call has already committed or made obsolete. It never leaves the package.
var errAlreadyApplied = errors.New("write already applied")

func ignoreAlreadyApplied(err error) error {
	if errors.Is(err, errAlreadyApplied) {
		return nil
	}
	return err
}

// IsPermanent reports whether a retry would fail with err again, because the data is corrupt, the database rejects the
// values, or err wraps ErrInvalid. It is false for any other error, such as a lost connection or a full disk.
func IsPermanent(err error) bool {
	if driverErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The SQLSTATE prefixes of data exceptions, constraint violations, program limits, and corrupt data or indexes.
		prefixes := []string{"22", "23", "54", "XX001", "XX002"}
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(driverErr.Code, prefix) })
	}
	if driverErr, ok := errors.AsType[*sqlite.Error](err); ok {
		codes := []int{sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_MISMATCH}
		// A trigger error is transient: only a trigger that an operator added raises one, and it can be dropped.
		return slices.Contains(codes, getPrimaryResultCode(driverErr)) &&
			driverErr.Code() != sqlite3.SQLITE_CONSTRAINT_TRIGGER
	}
	return errors.Is(err, ErrInvalid)
}

func getPrimaryResultCode(err *sqlite.Error) int { return err.Code() & 0xff }

// isCorrupt reports whether err is SQLITE_CORRUPT.
func isCorrupt(err error) bool {
	driverErr, ok := errors.AsType[*sqlite.Error](err)
	return ok && getPrimaryResultCode(driverErr) == sqlite3.SQLITE_CORRUPT
}

// markIfCorrupt returns err. If err is SQLITE_CORRUPT, it first creates the marker file that makes RepairIfCorrupt
// rebuild the database, unless db has already created it.
func (db *database) markIfCorrupt(err error) error {
	if err != nil && isCorrupt(err) && !db.isMarkedCorrupt.Load() {
		db.isMarkedCorrupt.Store(os.WriteFile(db.pools.Load().file.path+corruptMarkerSuffix, nil, 0o600) == nil)
	}
	return err
}
