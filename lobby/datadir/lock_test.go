package datadir

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLockDirectoryRestrictsModeOnlyWithoutUnrelatedFiles(t *testing.T) {
	for fileName, expectedMode := range map[string]os.FileMode{adminsFileName: 0o700, "thesis.tex": 0o755} {
		directory := t.TempDir()
		require.NoError(t, os.Chmod(directory, 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(directory, fileName), nil, 0o600))
		lock, err := createAndLockDirectory(directory)
		require.NoError(t, err)
		lock.Close()
		info, err := os.Stat(directory)
		require.NoError(t, err)
		assert.Equal(t, expectedMode, info.Mode().Perm(), "mode of a directory that contains %s", fileName)
	}
}
