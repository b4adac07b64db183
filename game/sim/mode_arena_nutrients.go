package sim

import (
	"math/bits"

	"infection/world"
)

// nutrientLayer holds the positions of one type of nutrient as one bit per block, so that the cost of a tick hardly
// depends on their count.
type nutrientLayer struct {
	Mask  *world.Mask `cbor:"Mask"` // the blocks that hold a nutrient; copy-on-write, because Snapshots share it
	Count int         `cbor:"Count"`

	isUnshared bool // no Snapshot refers to Mask, so it may be modified in place
}

// setNutrient adds or removes the nutrient at pos. isPresent must differ from the current value.
func (l *nutrientLayer) setNutrient(pos world.Pos, isPresent bool) {
	if !l.isUnshared {
		l.Mask = l.Mask.Clone()
		l.isUnshared = true
	}
	l.Mask.Set(pos, isPresent)
	if isPresent {
		l.Count++
	} else {
		l.Count--
	}
}

// spawnNutrients tries up to attemptCount random positions for new nutrients in layer, and stops at the layer's maximum
// count.
func (s *State) spawnNutrients(layer, attemptCount int) {
	for ; attemptCount > 0 && s.NutrientLayers[layer].Count < int(s.rules.Arena.MaxNutrients[layer]); attemptCount-- {
		pos := s.pickRandomPositionInRing(s.Ring.Radius - 2*world.One)
		isOccupied := false
		for _, other := range s.NutrientLayers {
			isOccupied = isOccupied || other.Mask.Has(pos)
		}
		if !isOccupied {
			s.NutrientLayers[layer].setNutrient(pos, true)
		}
	}
}

// eatNutrients removes the nutrients that body touches, and adds their mass to p.
func (s *State) eatNutrients(p *simPlayer, body *simEntity) {
	reach := body.HalfSize.X + world.One/3
	first, last := world.NewCentredBox(body.Pos, world.Vec{X: reach, Y: reach}).ComputeBlockRange()
	for chunkPos := range (world.Box{Min: first.ChunkPos().TopLeft(), Max: last.ChunkPos().Add(1, 1).TopLeft()}).Blocks {
		for layer := range s.NutrientLayers {
			for word := s.NutrientLayers[layer].Mask.GetChunkWord(chunkPos); word != 0; word &= word - 1 {
				if pos := world.PosFromChunk(chunkPos, bits.TrailingZeros64(word)); pos.Centre().IsWithin(body.Pos, reach) {
					s.NutrientLayers[layer].setNutrient(pos, false)
					s.addMassAndResize(p, body, int(s.rules.Arena.NutrientMass[layer]))
					p.Stats.NutrientsEaten++
				}
			}
		}
	}
}
