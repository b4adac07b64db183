package world_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"infection/world"
)

func TestMapSizeIsRoundedUpAndOutOfBoundsIsBedrock(t *testing.T) {
	m := world.NewMutableMap(9, 8, world.Air).Freeze()
	require.Equal(t, 16, m.Width)
	require.Equal(t, 8, m.Height)
	require.Equal(t, world.Pos{X: 2, Y: 1}, m.SizeInChunks())
	for p, expected := range map[world.Pos]world.BlockKind{
		{0, 0}: world.Air, {15, 7}: world.Air,
		{-1, 0}: world.Bedrock, {0, -1}: world.Bedrock, {16, 0}: world.Bedrock, {0, 8}: world.Bedrock,
	} {
		assert.Equal(t, expected, m.At(p).Kind, "position %v", p)
	}
}

func TestFreezeSharesUnchangedChunks(t *testing.T) {
	m := world.NewMutableMap(16, 8, world.Air)
	before := m.Freeze()
	m.Set(world.Pos{X: 1, Y: 1}, world.Block{Kind: world.Air})
	m.Set(world.Pos{X: -1, Y: 1}, world.Block{Kind: world.Wall})
	m.SetChunk(0, before.Chunks()[0])
	assert.Same(t, before, m.Freeze(), "no-op writes must not create a new map")

	m.Set(world.Pos{X: 9, Y: 1}, world.Block{Kind: world.Wall})
	after := m.Freeze()
	assert.Same(t, before.Chunks()[0], after.Chunks()[0], "unmodified chunk")
	assert.NotSame(t, before.Chunks()[1], after.Chunks()[1], "modified chunk")
}

func TestFrozenMapsAreImmutable(t *testing.T) {
	type model map[world.Pos]world.Block
	type version struct {
		frozen   *world.Map
		expected model
	}
	const size = 16
	rapid.Check(t, func(t *rapid.T) {
		m := world.NewMutableMap(size, size, world.Unknown)
		current := model{}
		versions := []version{{m.Freeze(), model{}}}
		drawVersion := func(t *rapid.T) version { return versions[rapid.IntRange(0, len(versions)-1).Draw(t, "version")] }
		t.Repeat(map[string]func(*rapid.T){
			"set block": func(t *rapid.T) {
				i := rapid.IntRange(0, size*size-1).Draw(t, "block index")
				p := world.Pos{X: i % size, Y: i / size}
				block := world.Block{Owner: rapid.Uint8().Draw(t, "owner")}
				m.Set(p, block)
				current[p] = block
			},
			"freeze": func(*rapid.T) { versions = append(versions, version{m.Freeze(), maps.Clone(current)}) },
			"restore map": func(t *rapid.T) {
				source := drawVersion(t)
				m = source.frozen.ToMutable()
				current = maps.Clone(source.expected)
			},
			"restore chunk": func(t *rapid.T) {
				source := drawVersion(t)
				chunkPos := world.Pos{X: 1}
				m.SetChunk(m.ComputeChunkIndex(chunkPos), source.frozen.Chunks()[m.ComputeChunkIndex(chunkPos)])
				for blockIndex := range len(world.Chunk{}) {
					p := world.PosFromChunk(chunkPos, blockIndex)
					current[p] = source.expected[p]
				}
			},
		})
		for i, v := range append(versions, version{&m.Map, current}) {
			for p := range (world.Box{Max: world.Pos{X: size, Y: size}.TopLeft()}).Blocks {
				if actual := v.frozen.At(p); actual != v.expected[p] {
					t.Fatalf("version %d has %v at %v, expected %v", i, actual, p, v.expected[p])
				}
			}
		}
	})
}

func TestBlockKindNamesAreUniqueAndNonEmpty(t *testing.T) {
	var names []string
	for kind := range world.BlockKindCount {
		assert.NotEmpty(t, kind.String(), "kind %d", kind)
		assert.NotContains(t, names, kind.String(), "kind %d", kind)
		names = append(names, kind.String())
	}
}
