package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
)

// pinnedFile is an SQLite connection that stays open for the lifetime of the pools. It keeps the database readable
// after its files have been deleted, even if the pooled connections are closed.
type pinnedFile struct {
	path       string
	pool       *sql.DB
	connection *sql.Conn
	// maps the paths of the database file and its WAL to their os.Stat results when opened
	fileInfos map[string]fs.FileInfo
}

func openPinnedFile(ctx context.Context, path string) (*pinnedFile, error) {
	pool, err := connectSQLite(path, 1, "synchronous(FULL)")
	if err != nil {
		return nil, err
	}
	f := &pinnedFile{path: path, pool: pool, fileInfos: map[string]fs.FileInfo{}}
	if err := f.connectAndStatFiles(ctx); err != nil {
		return nil, errors.Join(err, f.close())
	}
	return f, nil
}

func (f *pinnedFile) connectAndStatFiles(ctx context.Context) (err error) {
	f.connection, err = f.pool.Conn(ctx)
	if err != nil {
		return err
	}
	// Any query opens the WAL.
	if _, err := f.connection.ExecContext(ctx, `SELECT COUNT(*) FROM sqlite_schema`); err != nil {
		return err
	}
	for _, path := range []string{f.path, f.path + walSuffix} {
		f.fileInfos[path], err = os.Stat(path)
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *pinnedFile) close() error {
	if f == nil {
		return nil
	}
	if f.connection != nil {
		_ = f.connection.Close() // Close fails only if the connection is already closed
	}
	return f.pool.Close()
}

// isDetached reports whether path is missing or refers to a different file than the one opened. It is false if os.Stat
// fails for another reason.
func (f *pinnedFile) isDetached(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(info, f.fileInfos[path])
}

// IsFileDetached reports whether the SQLite file or its write-ahead log has been deleted, moved or replaced, so that
// new writes would be lost at the next start.
func (s *Store) IsFileDetached() bool {
	f := s.db.pools.Load().file
	return f != nil && (f.isDetached(f.path) || f.isDetached(f.path+walSuffix))
}

// RecreateFile copies the open SQLite database to path, and switches all connections to the copy. A different database
// at path is renamed to displacedPath, which is empty if there was none.
func (s *Store) RecreateFile(ctx context.Context, path string) (displacedPath string, err error) {
	ctx = context.WithoutCancel(ctx) // cancellation would discard the pinned connection, which cannot be reopened
	s.db.poolSwapMu.Lock()
	defer s.db.poolSwapMu.Unlock()
	oldPools := s.db.pools.Load()
	copyPath, _, err := copyDatabaseToTempFile(ctx, oldPools.file.connection, path)
	if err != nil {
		return "", err
	}
	defer os.Remove(copyPath)
	if info, err := os.Stat(path); err == nil && !os.SameFile(info, oldPools.file.fileInfos[oldPools.file.path]) {
		displacedPath = FormatSiblingPath(path, "displaced")
	}
	// The open database's WAL would corrupt the displaced file, so it is deleted instead of being renamed with it.
	if path == oldPools.file.path && !oldPools.file.isDetached(path+walSuffix) {
		if err := errors.Join(os.Remove(path+walSuffix), os.RemoveAll(path+shmSuffix)); err != nil {
			return "", err
		}
	}
	if err := replaceDatabaseFile(copyPath, path, displacedPath); err != nil {
		return displacedPath, err
	}
	newPools, err := openSQLitePools(ctx, path)
	if err != nil {
		return displacedPath, err
	}
	s.db.pools.Store(newPools)
	_ = oldPools.close() // the error is ignored, because the copy holds all the old database's data
	return displacedPath, nil
}

// replaceDatabaseFile renames source to path. The existing database at path and its auxiliary files are renamed to
// displacedPath or, if that is empty, deleted.
func replaceDatabaseFile(source, path, displacedPath string) error {
	for _, suffix := range []string{"", walSuffix, shmSuffix} {
		var err error
		switch {
		case displacedPath != "":
			err = os.Rename(path+suffix, displacedPath+suffix)
		case suffix != "":
			err = os.Remove(path + suffix)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Rename(source, path)
}

// CheckpointWAL copies the committed pages of SQLite's write-ahead log into the database file, without blocking
// writers. It is a no-op for PostgreSQL.
func (s *Store) CheckpointWAL(ctx context.Context) error {
	f := s.db.pools.Load().file
	if f == nil {
		return nil
	}
	_, err := f.connection.ExecContext(context.WithoutCancel(ctx), `PRAGMA wal_checkpoint(PASSIVE)`)
	return err
}
