package world

import (
	"math/bits"
	"slices"
)

// Mask is a bit set of block positions within a rectangular window of chunks. Positions outside the window are never in
// the set.
type Mask struct {
	Origin Pos      `cbor:"Min"`   // the window's top left, in chunks
	Size   Pos      `cbor:"Size"`  // the window's size, in chunks
	Words  []uint64 `cbor:"Words"` // one 64-bit set for each chunk of the window, in row-major order
}

// NewMask returns an empty mask whose window covers all of m.
func NewMask(m *Map) *Mask {
	return &Mask{Size: m.SizeInChunks(), Words: make([]uint64, len(m.chunks))}
}

// Reset empties m and sets its window to the chunks from firstChunk to lastChunk, inclusive.
func (m *Mask) Reset(firstChunk, lastChunk Pos) {
	m.Origin = firstChunk
	m.Size = Pos{max(lastChunk.X-firstChunk.X+1, 0), max(lastChunk.Y-firstChunk.Y+1, 0)}
	wordCount := m.Size.X * m.Size.Y
	m.Words = slices.Grow(m.Words[:0], wordCount)[:wordCount]
	clear(m.Words)
}

// Clone returns a deep copy of m.
func (m *Mask) Clone() *Mask { return &Mask{m.Origin, m.Size, slices.Clone(m.Words)} }

// Equal reports whether m and other have the same window and the same positions.
func (m *Mask) Equal(other *Mask) bool {
	return m.Origin == other.Origin && m.Size == other.Size && slices.Equal(m.Words, other.Words)
}

// findWordIndex returns the index in m.Words of the chunk at chunkPos, and whether that chunk is within the window.
func (m *Mask) findWordIndex(chunkPos Pos) (int, bool) {
	x, y := chunkPos.X-m.Origin.X, chunkPos.Y-m.Origin.Y
	return y*m.Size.X + x, uint(x) < uint(m.Size.X) && uint(y) < uint(m.Size.Y)
}

// GetChunkWord returns the bits of the chunk at chunkPos, indexed by Pos.IndexInChunk, or 0 outside the window.
func (m *Mask) GetChunkWord(chunkPos Pos) uint64 {
	if i, ok := m.findWordIndex(chunkPos); ok {
		return m.Words[i]
	}
	return 0
}

// Has reports whether p is in the set.
func (m *Mask) Has(p Pos) bool { return m.GetChunkWord(p.ChunkPos())>>p.IndexInChunk()&1 != 0 }

// Set adds p to the set or removes it. It does nothing if p is outside the window.
func (m *Mask) Set(p Pos, isMember bool) {
	if i, ok := m.findWordIndex(p.ChunkPos()); ok && isMember {
		m.Words[i] |= 1 << p.IndexInChunk()
	} else if ok {
		m.Words[i] &^= 1 << p.IndexInChunk()
	}
}

// UnionWith adds the positions of other that are within m's window.
func (m *Mask) UnionWith(other *Mask) { m.unionWithOffset(other, Pos{}) }

// unionWithOffset is UnionWith for other translated by chunkOffset.
func (m *Mask) unionWithOffset(other *Mask, chunkOffset Pos) {
	x0, y0 := other.Origin.X+chunkOffset.X-m.Origin.X, other.Origin.Y+chunkOffset.Y-m.Origin.Y
	startX, endX := max(0, -x0), min(other.Size.X, m.Size.X-x0)
	if startX >= endX {
		return
	}
	for y := max(0, -y0); y < min(other.Size.Y, m.Size.Y-y0); y++ {
		row := m.Words[(y0+y)*m.Size.X+x0+startX:]
		for x, word := range other.Words[y*other.Size.X+startX : y*other.Size.X+endX] {
			row[x] |= word
		}
	}
}

// IterateNonEmptyChunks yields the position and the word of each chunk that has at least one bit set.
func (m *Mask) IterateNonEmptyChunks(yield func(Pos, uint64) bool) {
	for y := range m.Size.Y {
		for x, word := range m.Words[y*m.Size.X : (y+1)*m.Size.X] {
			if word != 0 && !yield(m.Origin.Add(x, y), word) {
				return
			}
		}
	}
}

// Blocks yields each position in the set, chunk by chunk.
func (m *Mask) Blocks(yield func(Pos) bool) {
	for chunkPos, word := range m.IterateNonEmptyChunks {
		for ; word != 0; word &= word - 1 {
			if !yield(PosFromChunk(chunkPos, bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// FindNearest returns the position in the set that is closest to p, among those within radius that satisfy filter. A
// nil filter accepts every position.
func (m *Mask) FindNearest(p Pos, radius int, filter func(Pos) bool) (best Pos, found bool) {
	bestDistanceSquared := radius*radius + 1
	first, last := p.Add(-radius, -radius).ChunkPos(), p.Add(radius, radius).ChunkPos()
	for y := max(first.Y, m.Origin.Y); y <= min(last.Y, m.Origin.Y+m.Size.Y-1); y++ {
		for x := max(first.X, m.Origin.X); x <= min(last.X, m.Origin.X+m.Size.X-1); x++ {
			word := m.GetChunkWord(Pos{x, y})
			if word == 0 {
				continue
			}
			closestInChunk := Pos{min(max(p.X, x<<3), x<<3|7), min(max(p.Y, y<<3), y<<3|7)}
			if p.DistanceSquared(closestInChunk) >= bestDistanceSquared {
				continue
			}
			for ; word != 0; word &= word - 1 {
				candidate := PosFromChunk(Pos{x, y}, bits.TrailingZeros64(word))
				distanceSquared := p.DistanceSquared(candidate)
				if distanceSquared < bestDistanceSquared && (filter == nil || filter(candidate)) {
					best = candidate
					bestDistanceSquared = distanceSquared
					found = true
				}
			}
		}
	}
	return best, found
}

// FloodFill adds each position of passable that is 4-connected, within passable, to a position that is in both m and
// passable. Both masks must have the same window.
func (m *Mask) FloodFill(passable *Mask) {
	for chunkPos, word := range m.IterateNonEmptyChunks {
		m.floodFillChunk(passable, chunkPos, word, true)
	}
}

// floodFillChunk fills the chunk at chunkPos from the bits in seeds with bit-parallel steps, and then recurses into the
// four adjacent chunks. It returns early outside the window or, unless isInitial, if seeds adds nothing to m.
func (m *Mask) floodFillChunk(passable *Mask, chunkPos Pos, seeds uint64, isInitial bool) {
	const leftColumn, rightColumn = 0x0101010101010101, 0x8080808080808080
	i, ok := m.findWordIndex(chunkPos)
	if !ok || !isInitial && seeds&passable.Words[i]&^m.Words[i] == 0 {
		return
	}
	passableBits := passable.Words[i]
	var word uint64
	for next := seeds & passableBits; next != word; {
		word = next
		next = (word | word<<8 | word>>8 | word&^rightColumn<<1 | word&^leftColumn>>1) & passableBits
	}
	m.Words[i] |= word
	m.floodFillChunk(passable, chunkPos.Add(0, -1), word<<56, false)
	m.floodFillChunk(passable, chunkPos.Add(0, 1), word>>56, false)
	m.floodFillChunk(passable, chunkPos.Add(-1, 0), word&leftColumn<<7, false)
	m.floodFillChunk(passable, chunkPos.Add(1, 0), word&rightColumn>>7, false)
}

// Disc is a filled circle of blocks, precomputed for each possible centre within a chunk, so that adding it to a Mask
// costs only a few word operations.
type Disc struct {
	Radius int
	masks  [len(Chunk{})]Mask
}

// NewDisc precomputes the disc of the blocks at most radius from its centre.
func NewDisc(radius int) *Disc {
	d := &Disc{Radius: radius}
	for blockIndex := range d.masks {
		centre := PosFromChunk(Pos{}, blockIndex)
		mask := &d.masks[blockIndex]
		mask.Reset(centre.Add(-radius, -radius).ChunkPos(), centre.Add(radius, radius).ChunkPos())
		for y := -radius; y <= radius; y++ {
			halfWidth := int(Sqrt(int64(radius*radius - y*y)))
			for x := -halfWidth; x <= halfWidth; x++ {
				mask.Set(centre.Add(x, y), true)
			}
		}
	}
	return d
}

// AddDisc adds the positions of disc, placed at centre, that are within m's window.
func (m *Mask) AddDisc(disc *Disc, centre Pos) {
	m.unionWithOffset(&disc.masks[centre.IndexInChunk()], centre.ChunkPos())
}
