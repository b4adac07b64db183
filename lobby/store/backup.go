package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// Suffixes that form the paths of an SQLite database's auxiliary files.
const (
	walSuffix           = "-wal"
	shmSuffix           = "-shm"
	corruptMarkerSuffix = "-corrupt"
)

// FormatSiblingPath returns the path for a copy of the database at path, marked with label and the current time.
func FormatSiblingPath(path, label string) string {
	return path + "." + label + "-" + time.Now().UTC().Format("20060102T150405Z")
}

// WriteBackup writes a consistent snapshot of the SQLite database at path to the new file backupPath, with mode 0600,
// and returns what it omitted as corrupt. A server may have the database open. The backup is itself a database, and
// includes the host key and the replays.
func WriteBackup(ctx context.Context, path, backupPath string) (DataLoss, error) {
	if IsPostgres(path) {
		return DataLoss{}, errors.New("back a PostgreSQL database up with pg_dump")
	}
	if _, err := os.Stat(path); err != nil {
		return DataLoss{}, fmt.Errorf("there is no database to back up: %w", err)
	}
	if _, err := os.Lstat(backupPath); err == nil {
		return DataLoss{}, fmt.Errorf("%s exists already; remove it or choose another path", backupPath)
	}
	copyPath, loss, err := openAndCopyToTempFile(ctx, path, backupPath)
	if err == nil {
		defer os.Remove(copyPath)
		err = os.Rename(copyPath, backupPath)
	}
	if err != nil {
		return DataLoss{}, fmt.Errorf("back up to %s: %w", backupPath, err)
	}
	return loss, nil
}

// The offset and values of the journal mode in an SQLite header. A backup has rollbackJournalMode until a server first
// opens it.
const (
	journalModeOffset   = 18
	rollbackJournalMode = 1
	walJournalMode      = 2
)

// readJournalMode returns the journal mode in file's SQLite header, or 0 if it cannot be read.
func readJournalMode(file io.ReaderAt) byte {
	var mode [1]byte
	_, _ = file.ReadAt(mode[:], journalModeOffset)
	return mode[0]
}

// IsInWALMode reports whether file has an SQLite header in write-ahead log (WAL) mode, as a server sets it. It is false
// for a backup and for an empty file.
func IsInWALMode(file io.ReaderAt) bool { return readJournalMode(file) == walJournalMode }

// CheckStaleWAL returns an error if path is a backup and the replaced database's non-empty write-ahead log still
// exists: SQLite would overwrite the backup with that log's pages. Call it before this process opens the database,
// because closing any descriptor of the file releases the process's locks on it.
func CheckStaleWAL(path string) error {
	if IsPostgres(path) {
		return nil
	}
	var mode byte
	if file, err := os.Open(path); err == nil { // if the file is unreadable, store.Open reports that later
		mode = readJournalMode(file)
		_ = file.Close()
	}
	if walInfo, err := os.Stat(path + walSuffix); err == nil && walInfo.Size() > 0 && mode == rollbackJournalMode {
		return fmt.Errorf("%s is a backup, but its -wal and -shm files belong to the database that it replaced; "+
			"move both files out of the data directory", path)
	}
	return nil
}

// openAndCopyToTempFile opens the SQLite database at path and calls copyDatabaseToTempFile on it.
func openAndCopyToTempFile(ctx context.Context, path, siblingPath string) (copyPath string, loss DataLoss, err error) {
	db, err := connectSQLite(path, 1, "synchronous(FULL)")
	if err != nil {
		return "", loss, err
	}
	defer db.Close()
	source, err := db.Conn(ctx)
	if err != nil {
		return "", loss, err
	}
	defer source.Close()
	return copyDatabaseToTempFile(ctx, source, siblingPath)
}

// copyDatabaseToTempFile copies source to a temporary file in the directory of siblingPath, omitting unreadable
// checkpoints and replays. The caller must rename or remove copyPath.
func copyDatabaseToTempFile(
	ctx context.Context, source *sql.Conn, siblingPath string,
) (copyPath string, loss DataLoss, err error) {
	// The path must be absolute, because SQLite parses a name that starts with "file:" as a URI.
	directory, err := filepath.Abs(filepath.Dir(siblingPath))
	if err != nil {
		return "", loss, err
	}
	file, err := os.CreateTemp(directory, "."+filepath.Base(siblingPath)+"-*")
	if err != nil {
		return "", loss, err
	}
	copyPath = file.Name()
	err = file.Close()
	if err == nil {
		_, err = source.ExecContext(ctx, `VACUUM INTO $1`, copyPath)
	}
	if isCorrupt(err) {
		loss, err = salvageDatabase(ctx, source, copyPath)
	}
	if err != nil {
		return "", loss, errors.Join(err, os.Remove(copyPath))
	}
	return copyPath, loss, nil
}
