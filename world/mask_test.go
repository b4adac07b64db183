package world

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
)

// buildRandomMask returns a mask with the window from firstChunk to lastChunk, in which each position is set with the
// probability percent, and a reference set with the same positions.
func buildRandomMask(rng *Rand, firstChunk, lastChunk Pos, percent int) (*Mask, map[Pos]bool) {
	m := new(Mask)
	m.Reset(firstChunk, lastChunk)
	set := map[Pos]bool{}
	window := Box{PosFromChunk(firstChunk, 0).TopLeft(), PosFromChunk(lastChunk.Add(1, 1), 0).TopLeft()}
	for p := range window.Blocks {
		m.Set(p, true) // adds p first, so that the next Set call also exercises removal
		m.Set(p, rng.IntN(100) < percent)
		if m.Has(p) {
			set[p] = true
		}
	}
	return m, set
}

func chooseRandomWindow(rng *Rand) (firstChunk, lastChunk Pos) {
	firstChunk = Pos{rng.IntBetween(-2, 2), rng.IntBetween(-2, 2)}
	return firstChunk, firstChunk.Add(rng.IntN(4), rng.IntN(4))
}

func collectPositions(m *Mask) map[Pos]bool {
	set := map[Pos]bool{}
	for p := range m.Blocks {
		set[p] = true
	}
	return set
}

func TestMaskAdditionsAreClippedToWindow(t *testing.T) {
	for seed := range Rand(100) {
		rng := seed
		first, last := chooseRandomWindow(&rng)
		m, expected := buildRandomMask(&rng, first, last, 10)
		_, window := buildRandomMask(&rng, first, last, 100)
		first, last = chooseRandomWindow(&rng)
		other, otherSet := buildRandomMask(&rng, first, last, 10)
		centre := Pos{rng.IntBetween(-20, 30), rng.IntBetween(-20, 30)}
		radius := rng.IntN(14)

		m.UnionWith(other)
		m.AddDisc(NewDisc(radius), centre)
		m.Set(Pos{99, 99}, true)
		for p := range window {
			if otherSet[p] || p.DistanceSquared(centre) <= radius*radius {
				expected[p] = true
			}
		}
		assert.Equal(t, expected, collectPositions(m), "seed %d", seed)
		assert.True(t, m.Equal(m.Clone()), "seed %d", seed)
	}
}

func TestFindNearestMatchesBruteForce(t *testing.T) {
	hasEvenX := func(p Pos) bool { return p.X%2 == 0 }
	for seed := range Rand(200) {
		rng := seed
		first, last := chooseRandomWindow(&rng)
		m, set := buildRandomMask(&rng, first, last, 2)
		origin := Pos{rng.IntBetween(-20, 30), rng.IntBetween(-20, 30)}
		radius := rng.IntN(30)
		minDistanceSquared := radius*radius + 1
		for p := range set {
			if hasEvenX(p) {
				minDistanceSquared = min(minDistanceSquared, p.DistanceSquared(origin))
			}
		}

		actual, found := m.FindNearest(origin, radius, hasEvenX)
		assert.Equal(t, minDistanceSquared <= radius*radius, found, "seed %d", seed)
		if found {
			assert.True(t, set[actual] && hasEvenX(actual), "seed %d: %v is not a candidate", seed, actual)
			assert.Equal(t, minDistanceSquared, actual.DistanceSquared(origin), "seed %d", seed)
		}
	}
}

func TestFloodFillIsFourConnected(t *testing.T) {
	for seed := range Rand(100) {
		rng := seed
		first, last := chooseRandomWindow(&rng)
		passable, isPassable := buildRandomMask(&rng, first, last, 60)
		m, startPositions := buildRandomMask(&rng, first, last, 1)
		expected := maps.Clone(startPositions)
		var fillFrom func(Pos)
		fillFrom = func(p Pos) {
			for _, next := range p.Neighbours() {
				if isPassable[p] && isPassable[next] && !expected[next] {
					expected[next] = true
					fillFrom(next)
				}
			}
		}
		for p := range startPositions {
			fillFrom(p)
		}

		m.FloodFill(passable)
		assert.Equal(t, expected, collectPositions(m), "seed %d", seed)
	}
}
