package storetest

import (
	"database/sql"
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// ZeroPage vacuums the SQLite file at path, which must not be open, and overwrites one page of table with zeros.
// pageType "overflow" selects the first overflow page of the table's oldest large row, and "leaf" its first leaf page.
func ZeroPage(t testing.TB, path, table, pageType string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	// Disable auto_vacuum, as in files of schema version 1. With it, SQLite can often delete a row without reading the
	// zeroed page.
	_, err = db.Exec(`PRAGMA auto_vacuum = NONE; VACUUM`)
	require.NoError(t, err)
	var pageNumber, pageSize int64
	err = db.QueryRow(`SELECT pageno, pgsize FROM dbstat WHERE name = $1 AND pagetype = $2 ORDER BY path`,
		table, pageType).Scan(&pageNumber, &pageSize)
	require.NoError(t, errors.Join(err, db.Close()))
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.WriteAt(make([]byte, pageSize), (pageNumber-1)*pageSize)
	require.NoError(t, errors.Join(err, file.Close()))
}
