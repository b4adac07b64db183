package datadir

import (
	"cmp"
	"path/filepath"
)

// The names of the data directory's entries.
const (
	adminsFileName         = "admins"
	databaseFileName       = "infection.db"
	hostKeyFileName        = "host_key"
	lockFileName           = "lock"
	pendingDirectoryName   = "pending"         // holds the writes that are not yet in the database
	postgresMarkerFileName = "uses_postgresql" // exists if the last server used --database, so the SQLite file is stale
)

// Location identifies a server's data directory and database.
type Location struct {
	Path        string // the data directory
	PostgresURL string // empty to use the directory's SQLite file
}

// DefaultAdminsPath returns the default path of the file with the admins' keys.
func (l Location) DefaultAdminsPath() string { return filepath.Join(l.Path, adminsFileName) }

func (l Location) sqlitePath() string         { return filepath.Join(l.Path, databaseFileName) }
func (l Location) postgresMarkerPath() string { return filepath.Join(l.Path, postgresMarkerFileName) }
func (l Location) pendingWritesPath() string  { return filepath.Join(l.Path, pendingDirectoryName) }

// resolveDatabaseSource returns PostgresURL if it is set, and otherwise the path of the SQLite file.
func (l Location) resolveDatabaseSource() string { return cmp.Or(l.PostgresURL, l.sqlitePath()) }
