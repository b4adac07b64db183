package bot

import "infection/world"

// blockIndex holds a mask for each set of block kinds that bots search for.
type blockIndex struct {
	ore            *world.Mask
	flesh          *world.Mask    // all living blocks
	connectedFlesh *world.Mask    // living blocks that are connected to a core
	indexedChunks  []*world.Chunk // the version of each chunk that the masks describe
}

// updateMasks makes the masks describe m. Chunks are copy-on-write, so it rereads only those whose address has changed.
func (b *blockIndex) updateMasks(m *world.Map) {
	if b.ore == nil || b.ore.Size != m.SizeInChunks() {
		*b = blockIndex{
			ore: world.NewMask(m), flesh: world.NewMask(m), connectedFlesh: world.NewMask(m),
			indexedChunks: make([]*world.Chunk, len(m.Chunks())),
		}
	}
	for i, chunk := range m.Chunks() {
		if b.indexedChunks[i] == chunk {
			continue
		}
		var ore, flesh, connectedFlesh uint64
		for indexInChunk, block := range chunk {
			if block.Kind == world.Ore {
				ore |= 1 << indexInChunk
			} else if world.LivingKinds.Has(block.Kind) {
				flesh |= 1 << indexInChunk
				if !block.Disconnected {
					connectedFlesh |= 1 << indexInChunk
				}
			}
		}
		b.indexedChunks[i] = chunk
		b.ore.Words[i] = ore
		b.flesh.Words[i] = flesh
		b.connectedFlesh.Words[i] = connectedFlesh
	}
}
