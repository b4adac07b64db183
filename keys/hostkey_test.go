package keys

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type memoryHostKeyStore struct{ key []byte }

func (m *memoryHostKeyStore) LoadHostKey(context.Context) ([]byte, error) { return m.key, nil }

func (m *memoryHostKeyStore) SaveHostKeyIfAbsent(_ context.Context, key []byte) ([]byte, error) {
	if m.key == nil {
		m.key = key
	}
	return m.key, nil
}

func TestHostKeyIsGeneratedOnceAndSharedThroughStore(t *testing.T) {
	directory := t.TempDir()
	sharedStore := &memoryHostKeyStore{}
	path := filepath.Join(directory, "host_key")
	firstKey, err := LoadOrCreateHostKey(t.Context(), path, sharedStore)
	require.NoError(t, err)
	assert.Equal(t, "ssh-ed25519", firstKey.Signer.PublicKey().Type(), "type")
	files, err := os.ReadDir(directory)
	require.NoError(t, err)
	assert.Len(t, files, 1, "files")
	if info, err := files[0].Info(); runtime.GOOS != "windows" {
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode(), "mode")
	}

	newDatabaseKey, err := LoadOrCreateHostKey(t.Context(), path, &memoryHostKeyStore{})
	require.NoError(t, err)
	assert.Equal(t, string(firstKey.PEM), string(newDatabaseKey.PEM), "with a new database")
	otherNodeKey, err := LoadOrCreateHostKey(t.Context(), filepath.Join(t.TempDir(), "host_key"), sharedStore)
	require.NoError(t, err)
	assert.Equal(t, string(firstKey.PEM), string(otherNodeKey.PEM), "on another node")
}

func TestCorruptHostKeyFileIsNotOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "host_key")
	store := &memoryHostKeyStore{}
	require.NoError(t, os.WriteFile(path, []byte("junk"), 0o600))
	_, err := LoadOrCreateHostKey(t.Context(), path, store)
	assert.ErrorContains(t, err, path)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "junk", string(text))
	assert.Empty(t, store.key)
}
