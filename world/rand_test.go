package world_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/world"
)

func TestRandMatchesSplitMix64ReferenceValues(t *testing.T) {
	var rng world.Rand
	for _, expected := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		require.Equal(t, expected, rng.Uint64())
	}
}

func TestIntBetweenIsUniformAndInclusive(t *testing.T) {
	rng := world.Rand(1)
	counts := map[int]int{}
	for range 5000 {
		counts[rng.IntBetween(-2, 2)]++
	}
	assert.Len(t, counts, 5)
	for n := -2; n <= 2; n++ {
		assert.InDelta(t, 1000, counts[n], 100, "occurrences of %d", n)
	}
}
