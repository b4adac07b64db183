package game

import (
	"infection/game/rules"
	"infection/world"
)

// Snapshot is the displayable state of a match at one tick, not filtered by any faction's sight. It is immutable, and
// shared by all Views of that tick.
type Snapshot struct {
	Status
	Rules     *rules.Rules  `cbor:"Rules"`
	MapInfo   *MapInfo      `cbor:"Site"`
	Map       *world.Map    `cbor:"Land"`
	Players   []Player      `cbor:"Players"` // all players, indexed by PlayerID-1
	Entities  []Entity      `cbor:"Things"`  // all entities, sorted by ID
	Nutrients []*world.Mask `cbor:"Food"`    // the positions of the arena's nutrients, one mask per nutrient type
	Events    []Event       `cbor:"Events"`  // the events of the last 2 s, oldest first
}

// MapInfo is the immutable metadata of a match's map. There is one per match, so the pointer identifies the match.
type MapInfo struct {
	SurfaceRows []int     `cbor:"Surface"` // the first ground row of each column, as generated
	LanderPos   world.Pos `cbor:"Lander"`  // the Lander's position; the map's centre in the arena
}

// NewSpectatorView returns a View of s in which everything is visible.
func (s *Snapshot) NewSpectatorView() *View { return NewView(s, Perspective{}) }
