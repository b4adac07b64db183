package world

import (
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMapCBORRoundTrip(t *testing.T) {
	original := NewMutableMap(64, 40, Unknown)
	rng := Rand(1)
	for range 40 {
		p := Pos{rng.IntN(original.Width), rng.IntN(16)}
		kind := BlockKind(rng.IntN(int(BlockKindCount)))
		original.Set(p, Block{kind, uint8(rng.IntN(3)), uint8(rng.IntN(3)), rng.IntN(2) == 0})
	}
	data, err := cbor.Marshal(original)
	require.NoError(t, err)
	assert.Contains(t, string(data), "unknown", "kinds must be stored by name")

	var decoded MutableMap
	require.NoError(t, cbor.Unmarshal(data, &decoded))
	require.Equal(t, original.SizeInChunks(), decoded.SizeInChunks())
	assert.Equal(t, original.Chunks(), decoded.Chunks())

	for i, chunk := range original.Chunks() {
		original.SetChunk(i, new(*chunk))
	}
	unsharedData, err := cbor.Marshal(original)
	require.NoError(t, err)
	assert.Equal(t, data, unsharedData, "the encoding must not depend on which chunks are shared")
}

func TestMapUnmarshalRejectsInvalidData(t *testing.T) {
	palette := []Block{{Kind: Air}}
	for name, stored := range map[string]storedMap{
		"zero size":                  {0, 0, palette, nil},
		"partial chunks":             {4, 16, palette, []byte{64, 0}},
		"size above the limit":       {1 << 30, 1 << 30, palette, []byte{64, 0}},
		"too few blocks":             {8, 8, palette, []byte{63, 0}},
		"too many blocks":            {8, 8, palette, []byte{65, 0}},
		"palette index out of range": {8, 8, palette, []byte{64, 1}},
	} {
		data, err := cbor.Marshal(stored)
		require.NoError(t, err, name)
		assert.Error(t, cbor.Unmarshal(data, new(MutableMap)), name)
	}
}
