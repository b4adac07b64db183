package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

func TestReclaimSpaceShrinksCurrentAndSchemaVersion1Files(t *testing.T) {
	version1Path := storetest.NewSQLitePath(t)
	storetest.UnpackSample(t, "testdata/format-1.db.gz", version1Path)
	for _, path := range []string{storetest.NewSQLitePath(t), version1Path} {
		f := fixture{Store: storetest.Open(t, path), t: t}
		f.lease = mustGetValue(f.Leases.ClaimRoom(t.Context(), "one", "SPACE", "", time.Hour))
		for round := range 2 { // the first iteration converts the schema version 1 file to incremental vacuum
			for i := range 10 {
				f.storeReplay(fmt.Sprint(round, i), true, getTestTime().Add(time.Duration(i+1)*time.Minute), 1<<20)
			}
			f.pruneReplays(1 << 20)
			require.NoError(t, f.ReclaimSpace(t.Context()))
			if size := mustGetValue(os.Stat(path)).Size() + mustGetValue(os.Stat(path+"-wal")).Size(); size > 3<<19 {
				t.Errorf("round %d: database and WAL total %d bytes, expected at most 1.5 MiB", round, size)
			}
		}
	}
}

func TestRecreateFileKeepsWritesBeforeAndAfterFileLoss(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not delete open files")
	}
	for name, detach := range map[string]func(path string) error{
		"database deleted": os.Remove,
		"WAL deleted":      func(path string) error { return os.Remove(path + "-wal") },
		"all deleted":      func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
		"replaced": func(path string) error {
			require.NoError(t, os.WriteFile(path+".new", []byte("the operator's"), 0o600))
			return os.Rename(path+".new", path)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, storetest.NewSQLitePath(t))
			f.createProfile("Ada")
			require.False(t, f.IsFileDetached())
			require.NoError(t, detach(f.pathOrURL))
			f.createProfile("Bob")
			require.True(t, f.IsFileDetached())

			require.NoError(t, os.MkdirAll(filepath.Dir(f.pathOrURL), 0o700))
			displacedPath := mustGetValue(f.RecreateFile(t.Context(), f.pathOrURL))
			require.False(t, f.IsFileDetached())
			require.Equal(t, name == "replaced", displacedPath != "")
			if displacedPath != "" {
				require.Equal(t, "the operator's", string(mustGetValue(os.ReadFile(displacedPath))))
				require.Nil(t, mustGetValue(filepath.Glob(displacedPath+"-*")))
			}
			f.createProfile("Cleo")
			require.NoError(t, f.Close())
			require.Equal(t, 3, openAndVerifyIntegrity(t, f.pathOrURL).countRows("profiles"))
		})
	}
}

func TestCopyToPostgresLeavesSourceFileUnchanged(t *testing.T) {
	url := storetest.NewPostgresURL(t)
	path := storetest.NewSQLitePath(t)
	storetest.UnpackSample(t, "testdata/format-1.db.gz", path)
	before := mustGetValue(os.ReadFile(path))
	_, _, err := store.CopyToPostgres(t.Context(), path, url)
	require.NoError(t, err)
	require.Equal(t, before, mustGetValue(os.ReadFile(path)))
	require.Len(t, mustGetValue(os.ReadDir(filepath.Dir(path))), 1)
}
