package sim

import (
	"os"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/world"
	"infection/world/schematest"
)

func TestStoredNamesArePinned(t *testing.T) {
	format := schematest.Format{
		TagKeys:     []string{"cbor"},
		OpaqueTypes: []reflect.Type{reflect.TypeFor[world.MutableMap]()},
	}
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt", schematest.ListPaths[checkpointData](t, format, "match"))
}

// sampleHash is State.ComputeHash of the loaded sample. It changes when a stored field is added, but never by a rename.
const sampleHash = 0xef8f9b2a76a1e4f6

func TestSampleCheckpointHasKnownKeysAndPinnedHash(t *testing.T) {
	data, err := os.ReadFile(sampleCheckpointPath)
	require.NoError(t, err)
	uncompressed, err := newCheckpointFormat().ReadContainer(data)
	require.NoError(t, err)
	var sample struct {
		checkpointData
		Links struct {
			storedNetwork
			Stale bool // an unknown key, which no release's checkpoint format reads
		}
	}
	schematest.DecodeStrictly(t, uncompressed, &sample)
	state, err := Load(data)
	require.NoError(t, err)
	assert.Equal(t, uint64(sampleHash), state.ComputeHash(), "hash")
}
