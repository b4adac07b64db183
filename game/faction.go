package game

import (
	"infection/game/rules"
)

// Faction is a group of players who share sight and cannot damage each other.
type Faction uint16

// The fixed factions. A mode without sides gives each player a faction of their own, numbered above these.
const (
	FactionNeutral Faction = iota // the faction of unowned entities and blocks, and of spectators
	FactionHumans
	FactionVirus
)

// FactionOf returns the faction of the players on side.
func FactionOf(side rules.Side) Faction {
	if side == rules.Virus {
		return FactionVirus
	}
	return FactionHumans
}

// IsSolo reports whether f belongs to a single player, who has no side or class.
func (f Faction) IsSolo() bool { return f > FactionVirus }
