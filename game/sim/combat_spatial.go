package sim

import (
	"iter"

	"infection/world"
)

// spatialIndex holds the damageable entities in one linked list per chunk, so that a projectile tests only nearby ones.
type spatialIndex struct {
	blockMap  *world.Map
	heads     []int32 // per chunk, the 1-based index in entries of its list's head; 0 if empty
	entries   []spatialEntry
	maxExtent world.Vec // the maximum computeSweptExtent of all entries
}

type spatialEntry struct {
	entity           *simEntity
	chunkIndex, next int32 // next is the 1-based index of the next entry in the chunk's list, or 0
}

// rebuildFromEntities replaces the contents of index with the damageable ones among entities.
func (index *spatialIndex) rebuildFromEntities(blockMap *world.Map, entities []*simEntity) {
	if index.heads == nil {
		index.heads = make([]int32, len(blockMap.Chunks()))
	}
	for _, entry := range index.entries {
		index.heads[entry.chunkIndex] = 0
	}
	index.blockMap = blockMap
	index.entries = index.entries[:0]
	index.maxExtent = world.Vec{}
	for _, e := range entities {
		if !e.def.IsDamageable() {
			continue
		}
		chunkIndex := blockMap.ComputeChunkIndex(index.computeClampedChunkPos(e.Pos))
		index.entries = append(index.entries, spatialEntry{e, int32(chunkIndex), index.heads[chunkIndex]})
		index.heads[chunkIndex] = int32(len(index.entries))
		extent := computeSweptExtent(e.HalfSize, e.Vel)
		index.maxExtent = world.Vec{X: max(index.maxExtent.X, extent.X), Y: max(index.maxExtent.Y, extent.Y)}
	}
}

// computeSweptExtent returns how far from its centre a box of halfSize extends during a tick in which it moves by
// displacement.
func computeSweptExtent(halfSize, displacement world.Vec) world.Vec {
	return halfSize.Add(world.Vec{X: world.Abs(displacement.X), Y: world.Abs(displacement.Y)})
}

// computeClampedChunkPos returns the chunk that contains pos, clamped to the map.
func (index *spatialIndex) computeClampedChunkPos(pos world.Vec) world.Pos {
	chunkPos := pos.BlockPos().ChunkPos()
	size := index.blockMap.SizeInChunks()
	return world.Pos{X: min(max(chunkPos.X, 0), size.X-1), Y: min(max(chunkPos.Y, 0), size.Y-1)}
}

// queryNearbyEntities yields every entity whose swept box overlaps the box of halfSize around pos. It may also yield
// others.
func (index *spatialIndex) queryNearbyEntities(pos, halfSize world.Vec) iter.Seq[*simEntity] {
	return func(yield func(*simEntity) bool) {
		extent := halfSize.Add(index.maxExtent)
		first, last := index.computeClampedChunkPos(pos.Sub(extent)), index.computeClampedChunkPos(pos.Add(extent))
		for y := first.Y; y <= last.Y; y++ {
			row := index.blockMap.ComputeChunkIndex(world.Pos{Y: y})
			for _, i := range index.heads[row+first.X : row+last.X+1] {
				for ; i != 0; i = index.entries[i-1].next {
					if !yield(index.entries[i-1].entity) {
						return
					}
				}
			}
		}
	}
}
