package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// RepairIfCorrupt rebuilds the SQLite database at path if a checkpoint is unreadable or the previous run detected a
// corrupt page, because SQLite can neither update nor delete a row on such a page. The corrupt file is kept at
// originalPath, which is empty if nothing was rebuilt. No process may have the database open.
func RepairIfCorrupt(ctx context.Context, path string) (originalPath string, loss DataLoss, err error) {
	if IsPostgres(path) || !needsRepair(ctx, path) {
		return "", loss, nil
	}
	copyPath, loss, err := openAndCopyToTempFile(ctx, path, path)
	if err != nil {
		return "", loss, err
	}
	defer os.Remove(copyPath)
	if _, err := os.Stat(path + walSuffix); err == nil { // SQLite removes the WAL when the last connection closes
		return "", loss, fmt.Errorf("another process has %s open", path)
	}
	// Use a hard link, not a rename, so that a crash at any point leaves a database at path.
	originalPath = FormatSiblingPath(path, "corrupt")
	if err := os.Link(path, originalPath); err != nil {
		return "", loss, err
	}
	if err := os.Rename(copyPath, path); err != nil {
		return "", loss, errors.Join(err, os.Remove(originalPath))
	}
	if err := os.Remove(path + corruptMarkerSuffix); !errors.Is(err, fs.ErrNotExist) {
		return originalPath, loss, err
	}
	return originalPath, loss, nil
}

func needsRepair(ctx context.Context, path string) bool {
	if _, err := os.Stat(path); err != nil {
		return false
	}
	if _, err := os.Stat(path + corruptMarkerSuffix); err == nil {
		return true
	}
	db, err := connectSQLite(path, 1)
	if err != nil {
		return false // store.Open reports the connection error later
	}
	defer db.Close()
	var lastBytes []byte // selecting the last byte of each checkpoint's state makes SQLite read all of its pages
	return isCorrupt(db.QueryRowContext(ctx, `SELECT MAX(substr(state, -1)) FROM checkpoints`).Scan(&lastBytes))
}
