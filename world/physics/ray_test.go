package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"infection/world"
	"infection/world/physics"
	"infection/world/worldtest"
)

func TestCastRayReturnsFirstSolidBlock(t *testing.T) {
	m := worldtest.ParseMap(`
		.#...
		#....
		....#
	`).Freeze()
	for _, c := range []struct {
		name       string
		start, end world.Pos
		point      world.Vec
		block      world.Pos
		isHit      bool
	}{
		{"misses", newPos(1, 1), newPos(4, 1), newPos(4, 1).Centre(), newPos(4, 1), false},
		{"starts inside a block", newPos(1, 0), newPos(4, 0), newPos(1, 0).Centre(), newPos(1, 0), true},
		{"hits a left face", newPos(0, 2), newPos(9, 2), newVec(4*one, 5*one/2), newPos(4, 2), true},
		{"hits a right face", newPos(4, 0), newPos(0, 0), newVec(2*one-1, one/2), newPos(1, 0), true},
		{"stops between diagonal blocks", newPos(0, 0), newPos(2, 2), newVec(one, one-1), newPos(1, 0), true},
		{"grazes one corner", newPos(2, 0), newPos(1, 1), newPos(1, 1).Centre(), newPos(1, 1), false},
	} {
		point, block, isHit := physics.CastRay(m, world.SolidKinds, c.start.Centre(), c.end.Centre())
		assert.Equal(t, c.point, point, c.name)
		assert.Equal(t, c.block, block, c.name)
		assert.Equal(t, c.isHit, isHit, c.name)
	}
}

// The reference implementation sweeps a box of the minimum size against each solid block.
func TestCastRayMatchesBruteForce(t *testing.T) {
	const mapLength = randomMapSize * one
	rapid.Check(t, func(t *rapid.T) {
		m := generateRandomMap(t).Freeze()
		for range 10 {
			start, end := generateVec(t, "start", 0, mapLength), generateVec(t, "end", -one, mapLength+one)
			point, block, isHit := physics.CastRay(m, world.SolidKinds, start, end)
			probe := world.Box{Min: start, Max: start.Add(newVec(1, 1))}
			sweepProbe := func(destination world.Vec, obstacle world.Box) (world.Fixed, bool) {
				return physics.SweepBoxes(probe, destination.Sub(start), obstacle, world.Vec{})
			}

			hitTime, isBlockOnSegment := sweepProbe(end, block.Box())
			if isHit {
				require.True(t, isBlockOnSegment, "block %v is not on the segment", block)
				require.True(t, m.HasKindAt(block, world.SolidKinds), "block %v is not solid", block)
				require.Equal(t, block, point.BlockPos())
			} else {
				require.Equal(t, end, point)
			}
			_, isPointOnSegment := sweepProbe(end, world.NewCentredBox(point, newVec(3, 3)))
			require.True(t, isPointOnSegment, "point %v is not on the segment", point)
			if _, isInInterior := sweepProbe(point, block.Box().Expand(-3)); isHit && isInInterior && point != start {
				t.Fatalf("point %v is beyond the entry edge of block %v", point, block)
			}
			for p := range (world.Box{Max: newVec(mapLength, mapLength)}).Expand(2 * one).Blocks {
				entryTime, isEntered := sweepProbe(end, p.Box().Expand(-1))
				if isEntered && m.HasKindAt(p, world.SolidKinds) && (!isHit || entryTime < hitTime) {
					t.Fatalf("the ray passed through solid block %v", p)
				}
			}
			_, _, isReverseHit := physics.CastRay(m, world.SolidKinds, end, start)
			require.Equal(t, isHit, isReverseHit, "the result must not depend on the direction")
		}
	})
}

func BenchmarkCastRay(b *testing.B) {
	m := world.NewMutableMap(8, 8, world.Air).Freeze()
	b.ReportAllocs()
	for b.Loop() {
		physics.CastRay(m, world.SolidKinds, newPos(0, 0).Centre(), newPos(6, 3).Centre())
	}
}
