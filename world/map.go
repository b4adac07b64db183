package world

import "slices"

// ChunkSize is the width and height of a chunk, in blocks.
const ChunkSize = 8

// Chunk is a square of blocks in row-major order. A chunk of a frozen Map never changes, so its address identifies
// its content.
type Chunk [ChunkSize * ChunkSize]Block

// ChunkPos returns the position, in chunks, of the chunk that contains p.
func (p Pos) ChunkPos() Pos { return Pos{p.X >> 3, p.Y >> 3} }

// IndexInChunk returns the index of p within its Chunk.
func (p Pos) IndexInChunk() int { return p.Y&7<<3 | p.X&7 }

// PosFromChunk returns the position of the block at blockIndex in the chunk at chunkPos. It is the inverse of
// Pos.ChunkPos and Pos.IndexInChunk.
func PosFromChunk(chunkPos Pos, blockIndex int) Pos {
	return Pos{chunkPos.X<<3 | blockIndex&7, chunkPos.Y<<3 | blockIndex>>3}
}

// Map is a finite grid of blocks. A Map returned by Freeze is immutable and may be shared between goroutines.
type Map struct {
	Width, Height int // the map's size in blocks; both are multiples of ChunkSize
	chunks        []*Chunk
}

// Contains reports whether p is within the bounds of m.
func (m *Map) Contains(p Pos) bool { return uint(p.X) < uint(m.Width) && uint(p.Y) < uint(m.Height) }

// At returns the block at p, or bedrock if p is out of bounds.
func (m *Map) At(p Pos) Block {
	if !m.Contains(p) {
		return Block{Kind: Bedrock}
	}
	return m.chunks[p.Y>>3*(m.Width>>3)+p.X>>3][p.IndexInChunk()]
}

// HasKindAt reports whether the kind of the block at p is in kinds.
func (m *Map) HasKindAt(p Pos, kinds BlockKindSet) bool { return kinds.Has(m.At(p).Kind) }

// SizeInChunks returns the width and height of m in chunks.
func (m *Map) SizeInChunks() Pos { return Pos{m.Width, m.Height}.ChunkPos() }

// ComputeChunkIndex returns the index in Chunks of the chunk at chunkPos.
func (m *Map) ComputeChunkIndex(chunkPos Pos) int { return chunkPos.Y*(m.Width>>3) + chunkPos.X }

// Chunks returns all chunks in row-major order. The caller must not modify the slice or the chunks.
func (m *Map) Chunks() []*Chunk { return m.chunks }

// MutableMap is a copy-on-write Map that one goroutine modifies. It copies a chunk on the first write after a Freeze,
// so successive frozen maps share their unchanged chunks.
type MutableMap struct {
	Map
	isChunkOwned []bool // by chunk index: the chunk is not shared, so Set may modify it in place
	frozen       *Map   // the cached result of Freeze; nil if the map has changed since
}

// NewMutableMap returns a map filled with one kind. It rounds width and height up to multiples of ChunkSize.
func NewMutableMap(width, height int, fill BlockKind) *MutableMap {
	size := Pos{width + ChunkSize - 1, height + ChunkSize - 1}.ChunkPos()
	filledChunk := new(Chunk)
	for i := range filledChunk {
		filledChunk[i].Kind = fill
	}
	m := Map{size.X * ChunkSize, size.Y * ChunkSize, slices.Repeat([]*Chunk{filledChunk}, size.X*size.Y)}
	return m.ToMutable()
}

// ToMutable returns a copy-on-write copy of m, which must be frozen.
func (m *Map) ToMutable() *MutableMap {
	return &MutableMap{Map: Map{m.Width, m.Height, slices.Clone(m.chunks)}, isChunkOwned: make([]bool, len(m.chunks))}
}

// Set replaces the block at p. It does nothing if p is out of bounds.
func (m *MutableMap) Set(p Pos, block Block) {
	if !m.Contains(p) || m.At(p) == block {
		return
	}
	i := m.ComputeChunkIndex(p.ChunkPos())
	if !m.isChunkOwned[i] {
		chunkCopy := *m.chunks[i]
		m.chunks[i] = &chunkCopy
		m.isChunkOwned[i] = true
		m.frozen = nil
	}
	m.chunks[i][p.IndexInChunk()] = block
}

// SetChunk replaces the chunk at index without copying, so chunk must never be modified afterwards.
func (m *MutableMap) SetChunk(index int, chunk *Chunk) {
	if m.chunks[index] != chunk {
		m.chunks[index] = chunk
		m.isChunkOwned[index] = false
		m.frozen = nil
	}
}

// Freeze returns an immutable snapshot of m. It returns the same pointer until m changes.
func (m *MutableMap) Freeze() *Map {
	if m.frozen == nil {
		m.frozen = &Map{m.Width, m.Height, slices.Clone(m.chunks)}
		clear(m.isChunkOwned)
	}
	return m.frozen
}
