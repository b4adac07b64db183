package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

var errDirectoryInUse = errors.New("another server is using the data directory")

// createAndLockDirectory calls ensurePrivateDirectory on path, and locks it against other servers. The caller closes
// the lock.
func createAndLockDirectory(path string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(path, lockFileName), flock.SetPermissions(0o600))
	err := ensurePrivateDirectory(path)
	isLocked := false
	if err == nil {
		isLocked, err = lock.TryLock()
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot use the data directory; choose another with --data: %w", err)
	case !isLocked:
		return nil, fmt.Errorf("%w %s; stop it, or choose another with --data", errDirectoryInUse, path)
	}
	return lock, nil
}

// ensurePrivateDirectory creates path if it is missing, and removes its group and other permissions. The mode is
// unchanged if the directory is sticky (as /tmp is), contains unrelated files, or belongs to another user.
func ensurePrivateDirectory(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(path)
	if err == nil && info.Mode()&fs.ModeSticky == 0 && !slices.ContainsFunc(entries, isUnrelatedEntry) {
		_ = os.Chmod(path, info.Mode().Perm()&0o700) // the error is ignored, since Chmod fails on another user's directory
	}
	return err
}

// isUnrelatedEntry reports whether entry's name starts with none of the names of the server's files.
func isUnrelatedEntry(entry fs.DirEntry) bool {
	serverNames := []string{
		adminsFileName, databaseFileName, hostKeyFileName, lockFileName, pendingDirectoryName, postgresMarkerFileName,
	}
	return !slices.ContainsFunc(serverNames, func(name string) bool { return strings.HasPrefix(entry.Name(), name) })
}
