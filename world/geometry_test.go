package world_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"infection/world"
)

func TestSqrtRoundsDown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := rapid.Int64Range(0, 1<<31).Draw(t, "root")
		for _, n := range []int64{root*root - 1, root * root, rapid.Int64().Draw(t, "n"), math.MaxInt64} {
			expected := new(big.Int).Sqrt(big.NewInt(max(n, 0))).Int64()
			require.Equal(t, expected, world.Sqrt(n), "Sqrt(%d)", n)
		}
	})
}

func TestPointBlockAndChunkConversionsAreConsistent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		coordinate := rapid.Int32Range(-1<<24, 1<<24)
		point := world.Vec{X: world.Fixed(coordinate.Draw(t, "x")), Y: world.Fixed(coordinate.Draw(t, "y"))}
		p := point.BlockPos()
		require.Equal(t, point, p.Box().ClampPoint(point), "the point must be inside its block %v", p)
		require.Equal(t, p, world.PosFromChunk(p.ChunkPos(), p.IndexInChunk()))
	})
}

func TestTouchingBoxesDoNotOverlap(t *testing.T) {
	p := world.Pos{X: 0, Y: 3}
	for _, neighbour := range p.Neighbours() {
		assert.False(t, p.Box().Overlaps(neighbour.Box()), "neighbour %v", neighbour)
		assert.True(t, p.Box().Expand(1).Overlaps(neighbour.Box()), "neighbour %v of the expanded box", neighbour)
	}
	assert.Equal(t, []world.Pos{p.Add(-1, 0), p}, slices.Collect(p.Box().Translate(world.Vec{X: -1}).Blocks))
}

func TestWithLenPreservesDirection(t *testing.T) {
	long := world.Pos{X: -300, Y: 400}.TopLeft()
	assert.Equal(t, world.Pos{X: -3, Y: 4}.TopLeft(), long.WithLen(world.FromBlocks(5)))
	assert.Zero(t, world.Vec{}.WithLen(world.One))
}
