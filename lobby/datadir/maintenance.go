package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"infection/lobby/store"
)

const (
	fileCheckInterval  = 2 * time.Second
	compactionInterval = 10 * time.Second
	// lossAlarmDuration is how long /healthz fails after a loss of the database file, so that monitoring detects it.
	lossAlarmDuration = 2 * time.Minute
)

// StartMaintenance periodically checks the files and compacts the database in a goroutine, until stop is called. stop
// returns the result of a final file check.
func (d *Directory) StartMaintenance(ctx context.Context) (stop func() error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	// Until a WAL checkpoint, a new database's tables and host key exist only in the write-ahead log.
	d.logMaintenanceError(ctx, d.database.CheckpointWAL(ctx))
	var goroutine sync.WaitGroup
	goroutine.Go(func() { d.runMaintenanceLoop(ctx) })
	return func() error {
		cancel()
		goroutine.Wait()
		return d.checkAndRecoverFiles(ctx)
	}
}

func (d *Directory) runMaintenanceLoop(ctx context.Context) {
	fileCheckTicker := time.NewTicker(fileCheckInterval)
	defer fileCheckTicker.Stop()
	compactionTicker := time.NewTicker(compactionInterval)
	defer compactionTicker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-fileCheckTicker.C:
			d.logMaintenanceError(ctx, d.checkAndRecoverFiles(ctx))
		case <-compactionTicker.C:
			d.logMaintenanceError(ctx, errors.Join(d.database.ReclaimSpace(ctx), d.database.CheckpointWAL(ctx)))
		}
	}
}

// logMaintenanceError logs a non-nil err, at most once per minute, unless ctx has ended.
func (d *Directory) logMaintenanceError(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		d.errorLogLimiter.Do(func() {
			d.log.Error("data directory maintenance failed", "folder", d.location.Path, "error", err)
		})
	}
}

// HasRecentFileLoss reports whether a check in the last lossAlarmDuration found the database file deleted, replaced or
// in need of manual recovery.
func (d *Directory) HasRecentFileLoss() bool {
	lostAt := d.fileLostAt.Load()
	return lostAt != nil && time.Since(*lostAt) < lossAlarmDuration
}

// checkAndRecoverFiles recreates the lock file and the database file if they were deleted or replaced. It returns an
// error if that fails, or if the database file was overwritten in place.
func (d *Directory) checkAndRecoverFiles(ctx context.Context) error {
	isDetached := d.database.IsFileDetached()
	isOverwritten := !isDetached && d.databaseFile != nil && !store.IsInWALMode(d.databaseFile)
	d.needsManualRecovery = d.needsManualRecovery || isOverwritten
	if isDetached || d.needsManualRecovery {
		d.fileLostAt.Store(new(time.Now()))
	}
	if isOverwritten {
		return fmt.Errorf("%s was overwritten while the server ran; stop it, and restore a backup into an empty directory",
			databaseFileName)
	}
	if isDetached {
		return d.recreateDatabaseFile(ctx)
	}
	return d.relockIfLockFileChanged()
}

// recreateDatabaseFile writes the open database to its path or, if another server has locked the directory, to a
// sibling path.
func (d *Directory) recreateDatabaseFile(ctx context.Context) error {
	path := d.location.sqlitePath()
	err := d.relockIfLockFileChanged()
	if errors.Is(err, errDirectoryInUse) {
		path = store.FormatSiblingPath(path, "rescued")
		d.needsManualRecovery = true
		err = nil
	}
	var displacedPath string
	if err == nil {
		displacedPath, err = d.database.RecreateFile(ctx, path)
	}
	if err != nil {
		return fmt.Errorf(
			"the database file was deleted or replaced, and cannot be recreated, so stopping the server loses it: %w", err)
	}
	attributes := []any{"database", path}
	if displacedPath != "" {
		attributes = append(attributes, "replacement_moved_to", displacedPath)
	}
	d.log.Error("the database file was deleted or replaced under the running server, and has been recreated; "+
		"check the admins file", attributes...)
	_ = d.databaseFile.Close() // the file is read-only, so a failed Close loses no data
	d.databaseFile, err = os.Open(path)
	return err
}

// relockIfLockFileChanged locks the directory again if the lock file was deleted or replaced.
func (d *Directory) relockIfLockFileChanged() error {
	lockedInfo, err := d.lock.Stat()
	if err != nil {
		return err
	}
	currentInfo, err := os.Stat(d.lock.Path())
	if err == nil && os.SameFile(lockedInfo, currentInfo) {
		return nil
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lock, err := createAndLockDirectory(d.location.Path)
	if err != nil {
		return err
	}
	_ = d.lock.Close() // releases the old lock, whose file was deleted or replaced
	d.lock = lock
	return nil
}
