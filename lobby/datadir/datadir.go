// Package datadir owns a server's data directory: it locks it, opens and maintains its database, and backs it up or
// copies it.
package datadir

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/time/rate"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/store"
)

// saveTimeout bounds the total time in which a stopping server saves its rooms and releases them to other nodes.
const saveTimeout = 15 * time.Second

// Directory is a locked data directory with its database open. While maintenance runs, its goroutine owns lock,
// databaseFile and needsManualRecovery.
type Directory struct {
	location Location
	lock     *flock.Flock
	database *store.Store
	log      *slog.Logger

	// databaseFile is open for reading the SQLite header, or nil on PostgreSQL. Closing it releases the process's
	// POSIX locks on the file, so it stays open for as long as the database does.
	databaseFile        *os.File
	needsManualRecovery bool // the database was overwritten, or recreated at another path
	fileLostAt          atomic.Pointer[time.Time]
	errorLogLimiter     rate.Sometimes
}

// Open creates the data directory if it is missing, locks it and opens the database. The caller closes the Directory.
func Open(ctx context.Context, location Location, log *slog.Logger) (*Directory, error) {
	lock, err := createAndLockDirectory(location.Path)
	if err != nil {
		return nil, err
	}
	database, err := location.repairAndOpenDatabase(ctx, log)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	d := &Directory{
		location: location, lock: lock, database: database, log: log,
		errorLogLimiter: rate.Sometimes{Interval: time.Minute},
	}
	if location.PostgresURL == "" {
		d.databaseFile, err = os.Open(location.sqlitePath())
		if err != nil {
			return nil, errors.Join(err, d.Close())
		}
	}
	return d, nil
}

// repairAndOpenDatabase tries to repair the database if it is corrupt, and opens it. Its error may include a file path,
// but never a URL, which may contain a password.
func (l Location) repairAndOpenDatabase(ctx context.Context, log *slog.Logger) (*store.Store, error) {
	if err := store.CheckStaleWAL(l.resolveDatabaseSource()); err != nil {
		return nil, err
	}
	switch originalPath, dataLoss, err := store.RepairIfCorrupt(ctx, l.resolveDatabaseSource()); {
	case err != nil:
		log.Error("the database has corrupt pages and cannot be rebuilt, so it is used unrepaired; restore a backup",
			"error", err)
	case originalPath != "":
		log.Error("the database had corrupt pages, and is rebuilt without the damaged rooms and replays",
			"rooms", formatRoomCodes(dataLoss.RoomCodes), "replays", dataLoss.ReplayIDs, "original", originalPath)
	}
	database, err := store.Open(ctx, l.resolveDatabaseSource())
	if err != nil && l.PostgresURL == "" {
		return nil, fmt.Errorf("%s: %w", l.resolveDatabaseSource(), err)
	}
	return database, err
}

// Close closes the database and unlocks the directory.
func (d *Directory) Close() error {
	err := errors.Join(d.database.Close(), d.lock.Close())
	_ = d.databaseFile.Close() // the error is ignored: the file is read-only, and is nil on PostgreSQL
	return err
}

// Store returns the open database.
func (d *Directory) Store() *store.Store { return d.database }

// RecordDatabaseType creates the PostgreSQL marker file, or removes it on SQLite, so that Backup can reject a stale
// SQLite file.
func (d *Directory) RecordDatabaseType() error {
	if d.location.PostgresURL != "" {
		return os.WriteFile(d.location.postgresMarkerPath(), nil, 0o600)
	}
	return os.RemoveAll(d.location.postgresMarkerPath())
}

// LoadHostKey returns the database's host key. If there is none, it imports the directory's host key file or generates
// a key.
func (d *Directory) LoadHostKey(ctx context.Context) (keys.HostKey, error) {
	return keys.LoadOrCreateHostKey(ctx, filepath.Join(d.location.Path, hostKeyFileName), d.database.Secrets)
}

// OpenLobby opens a lobby with config, after setting config's Store, PendingDirectory and Log from d. The caller passes
// the lobby to CloseLobby before it closes d.
func (d *Directory) OpenLobby(ctx context.Context, config lobby.Config) (*lobby.Lobby, error) {
	config.Store = d.database
	config.PendingDirectory = d.location.pendingWritesPath()
	config.Log = d.log
	return lobby.Open(ctx, config)
}

// CloseLobby closes l, and waits up to saveTimeout for its rooms to be saved.
func CloseLobby(l *lobby.Lobby) error {
	ctx, cancel := context.WithTimeout(context.Background(), saveTimeout)
	defer cancel()
	if err := l.Close(ctx); err != nil {
		return fmt.Errorf("cannot save all rooms: %w", err)
	}
	return nil
}
