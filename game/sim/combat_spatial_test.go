package sim

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

func TestSpatialIndexYieldsEachNearEntityOnce(t *testing.T) {
	blockMap := world.NewMutableMap(64, 48, world.Air).Freeze()
	rng := world.Rand(1)
	pickVec := func(minBlocks, maxBlocks int) world.Vec {
		pickFixed := func() world.Fixed {
			return world.Fixed(rng.IntBetween(minBlocks*int(world.One), maxBlocks*int(world.One)))
		}
		return world.Vec{X: pickFixed(), Y: pickFixed()}
	}
	var index spatialIndex
	drone := rules.LoadDefault().Entities["drone"]
	overlapCount := 0
	for range 200 {
		var entities []*simEntity
		for range rng.IntN(40) { // some positions are outside the map
			e := game.Entity{Pos: pickVec(-4, 68), HalfSize: pickVec(1, 4), Vel: pickVec(-2, 2)}
			entities = append(entities, &simEntity{def: drone, Entity: e})
		}
		index.rebuildFromEntities(blockMap, entities)
		pos, halfSize := pickVec(-4, 68), pickVec(1, 6)
		queryBox := world.NewCentredBox(pos, halfSize)
		found := slices.Collect(index.queryNearbyEntities(pos, halfSize))
		for _, e := range entities {
			i := slices.Index(found, e)
			if i >= 0 {
				found = slices.Delete(found, i, i+1)
			}
			if queryBox.Overlaps(e.Box()) || queryBox.Overlaps(e.Box().Translate(e.Vel.Scale(-1, 1))) {
				overlapCount++
				assert.GreaterOrEqual(t, i, 0, "index of an overlapping entity in the result")
			}
		}
		assert.Empty(t, found, "duplicate or stale entities in the result")
	}
	assert.Greater(t, overlapCount, 50, "overlaps tested")
}
