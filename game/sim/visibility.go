package sim

import (
	"math/bits"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// factionState holds one faction's current sight, known map and last alert.
type factionState struct {
	// each block as the faction last saw it; nil if the faction knows the true map
	KnownMap *world.MutableMap `cbor:"Known"`
	Alert    game.Alert        `cbor:"Alert"`

	sight        *world.Mask   // the blocks that the faction currently sees; copy-on-write, because Views share it
	scratch      world.Mask    // the buffer in which the next value of sight is computed
	copiedChunks []copiedChunk // the state of each chunk's last copy into KnownMap, indexed by chunk
	fleshSight   fleshVisibility
}

// copiedChunk records which blocks of one version of a chunk are already in KnownMap, as one bit per block in word.
type copiedChunk struct {
	version *world.Chunk
	word    uint64
}

// fleshVisibility caches the blocks that flesh can see, per chunk, so that a changed block recomputes only its own
// chunk.
type fleshVisibility struct {
	union  *world.Mask
	chunks map[world.Pos]*chunkVisibility
}

// chunkVisibility caches the blocks that are visible from the flesh in fleshWord.
type chunkVisibility struct {
	fleshWord uint64
	visible   world.Mask
}

// addFactionWithKnownMap appends a faction whose known map contains the surface, the border and the vents.
func (s *State) addFactionWithKnownMap() {
	knownMap := world.NewMutableMap(s.Map.Width, s.Map.Height, world.Unknown)
	f := &factionState{KnownMap: knownMap}
	s.Factions = append(s.Factions, f)
	publicBlocks := world.NewMask(&s.Map.Map)
	for x, surface := range s.MapInfo.SurfaceRows {
		for y := range s.Map.Height {
			isBorder := x == 0 || x == s.Map.Width-1 || y == s.Map.Height-1
			publicBlocks.Set(world.Pos{X: x, Y: y}, isBorder || y < surface+int(s.rules.Sight.KnownTopsoilRows))
		}
	}
	for _, v := range s.Vents {
		publicBlocks.AddDisc(s.rules.LookupDisc(s.rules.Sight.KnownVentRadius), v.Pos.Add(0, 1))
		publicBlocks.AddDisc(s.rules.LookupDisc(s.rules.Sight.KnownVentRadius), v.Pos.Add(1, 1))
	}
	f.updateKnownMap(s.Map.Freeze(), publicBlocks)
}

// lookupSightDisc returns the area that e sees around itself, or nil if e provides no sight.
func (s *State) lookupSightDisc(e *simEntity) *world.Disc {
	switch {
	case e.Faction == game.FactionNeutral || e.def.Role == rules.RoleProjectile:
		return nil
	case e.def.SightRadius > 0:
		return s.rules.LookupDisc(e.def.SightRadius)
	}
	return s.rules.LookupDisc(s.rules.Sight.Radius)
}

// updateVisibility recomputes each faction's sight, and copies the blocks in sight to its known map.
func (s *State) updateVisibility() {
	s.mode.updateSight(s)
	trueMap := s.Map.Freeze()
	for _, f := range s.Factions {
		if f.KnownMap != nil {
			f.updateKnownMap(trueMap, f.sight)
		}
	}
}

// computeSightBounds returns the first and last chunk of the bounding rectangle of the sight discs of f's entities.
func (s *State) computeSightBounds(f game.Faction) (first, last world.Pos) {
	lastChunk := s.Map.SizeInChunks().Add(-1, -1)
	first = lastChunk
	for _, e := range s.Entities {
		if e.Faction != f {
			continue
		}
		if disc := s.lookupSightDisc(e); disc != nil {
			a, b := computeChunkBounds(disc, e.Pos.BlockPos(), lastChunk)
			first = world.Pos{X: min(first.X, a.X), Y: min(first.Y, a.Y)}
			last = world.Pos{X: max(last.X, b.X), Y: max(last.Y, b.Y)}
		}
	}
	return first, last
}

// computeChunkBounds returns the first and last chunk that disc covers around pos, clamped to the range from the origin
// to lastChunk.
func computeChunkBounds(disc *world.Disc, pos, lastChunk world.Pos) (first, last world.Pos) {
	first, last = pos.Add(-disc.Radius, -disc.Radius).ChunkPos(), pos.Add(disc.Radius, disc.Radius).ChunkPos()
	first = world.Pos{X: max(first.X, 0), Y: max(first.Y, 0)}
	last = world.Pos{X: min(last.X, lastChunk.X), Y: min(last.Y, lastChunk.Y)}
	return first, last
}

// publishSight replaces f.sight with a copy of f.scratch, unless they are equal.
func (f *factionState) publishSight() {
	if f.sight == nil || !f.sight.Equal(&f.scratch) {
		f.sight = f.scratch.Clone()
	}
}

// updateKnownMap copies the blocks in sight from trueMap to f.KnownMap. It shares a chunk that becomes equal to the
// true one.
func (f *factionState) updateKnownMap(trueMap *world.Map, sight *world.Mask) {
	if f.copiedChunks == nil {
		f.copiedChunks = make([]copiedChunk, len(trueMap.Chunks()))
	}
	for chunkPos, word := range sight.IterateNonEmptyChunks {
		i := trueMap.ComputeChunkIndex(chunkPos)
		trueChunk := trueMap.Chunks()[i]
		knownChunk := f.KnownMap.Chunks()[i]
		copied := &f.copiedChunks[i]
		if copied.version != trueChunk {
			*copied = copiedChunk{version: trueChunk}
		}
		uncopied := word &^ copied.word
		copied.word |= word
		if uncopied == 0 || knownChunk == trueChunk {
			continue
		}
		merged := *knownChunk
		for ; uncopied != 0; uncopied &= uncopied - 1 {
			blockIndex := bits.TrailingZeros64(uncopied)
			merged[blockIndex] = trueChunk[blockIndex]
		}
		if merged == *trueChunk {
			f.KnownMap.SetChunk(i, trueChunk)
		} else if merged != *knownChunk {
			f.KnownMap.SetChunk(i, new(merged))
		}
	}
}

// recomputeUnion sets v.union to the blocks within disc of any block of flesh.
func (v *fleshVisibility) recomputeUnion(flesh *world.Mask, disc *world.Disc) {
	if v.union == nil {
		v.union = flesh.Clone()
		v.chunks = map[world.Pos]*chunkVisibility{}
	}
	clear(v.union.Words)
	chunkRadius := disc.Radius/world.ChunkSize + 1
	for chunkPos, word := range flesh.IterateNonEmptyChunks {
		entry := v.chunks[chunkPos]
		if entry == nil {
			entry = new(chunkVisibility)
			v.chunks[chunkPos] = entry
		}
		if entry.fleshWord != word {
			entry.fleshWord = word
			entry.visible.Reset(chunkPos.Add(-chunkRadius, -chunkRadius), chunkPos.Add(chunkRadius, chunkRadius))
			for ; word != 0; word &= word - 1 {
				entry.visible.AddDisc(disc, world.PosFromChunk(chunkPos, bits.TrailingZeros64(word)))
			}
		}
		v.union.UnionWith(&entry.visible)
	}
}
