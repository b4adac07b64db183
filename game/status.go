package game

import (
	"infection/game/rules"
	"infection/world"
)

// Status is the part of a match's state that every faction may see.
type Status struct {
	Mode Mode  `cbor:"Mode"`
	Tick Ticks `cbor:"Tick" replay:",steady"`
	Phase
	Teams       [2]Team            `cbor:"Teams"`   // index 0 is the humans' team, and index 1 the virus's
	Vents       []Vent             `cbor:"Vents"`   // all vents on the map; copy-on-write, because Snapshots share it
	LifeHistory [][2]uint8         `cbor:"History"` // each team's life in percent, sampled periodically
	Ring        Ring               `cbor:"Ring"`    // the playable circle; used only in survival and the arena
	AliveCount  int                `cbor:"Alive"`   // players who are not eliminated, in survival and the arena
	Leaderboard []LeaderboardEntry `cbor:"Top"`     // the ten arena players with the most mass; copy-on-write
	Result      *Result            `cbor:"Result"`  // nil until the match is over
}

// IsOver reports whether the match has ended.
func (s *Status) IsOver() bool { return s.Result != nil }

// Team returns the team of f, which must be FactionHumans or FactionVirus.
func (s *Status) Team(f Faction) *Team { return &s.Teams[f-FactionHumans] }

// CanDamage reports whether the weapons of attacker can damage target, whose definition is def. It is false for allied,
// immune and dead entities, for definitions that are not damageable, and for homes during the truce.
func (s *Status) CanDamage(attacker Faction, target *Entity, def *rules.EntityDef) bool {
	return target.Faction != attacker && def.IsDamageable() && !target.HasFlag(FlagDead|FlagImmune) &&
		(def.Role != rules.RoleHome || !s.IsTruce)
}

// Phase holds the time-dependent rules that currently apply.
type Phase struct {
	IsTruce       bool `cbor:"Truce"` // the truce is in effect, so homes take no damage
	VentsOpen     bool `cbor:"VentsOpen"`
	CoresRevealed bool `cbor:"CoresKnown"`
	IsDraining    bool `cbor:"Draining"`   // the side with fewer vents loses life in each tick
	IsCollapsing  bool `cbor:"Collapsing"` // the final phase is in effect: homes have no shields, and both sides lose life
	CanConcede    bool `cbor:"MayConcede"`
}

// Team is a side's total life and shield, and its number of claimed vents.
type Team struct {
	Life             Amount `cbor:"Life"`
	MaxLife          Amount `cbor:"MaxLife"`
	Shield           Amount `cbor:"Shield"`
	VentCount        int    `cbor:"Vents"`
	HasComebackBonus bool   `cbor:"Comeback"` // the team trails by ComebackThreshold, and gets extra energy
}

// ComputeLifePercent returns t.Life as a percentage of t.MaxLife.
func (t *Team) ComputeLifePercent() rules.Percent {
	return rules.Percent(int64(t.Life) * int64(rules.HundredPercent) / int64(max(t.MaxLife, 1)))
}

// Vent is an area of 2×2 blocks that pays income to the side that claims it.
type Vent struct {
	Pos     world.Pos `cbor:"At"` // the top left block of the vent
	Faction Faction   `cbor:"Faction"`
}

// Box returns v's bounding box.
func (v Vent) Box() world.Box { return world.Box{Min: v.Pos.TopLeft(), Max: v.Pos.Add(2, 2).TopLeft()} }

// Ring is the playable circle: in survival the area that the neutral flesh has not reached, in the arena the cavern.
type Ring struct {
	Centre world.Vec   `cbor:"Centre"`
	Radius world.Fixed `cbor:"Radius"`
}

// Contains reports whether point is strictly inside r.
func (r Ring) Contains(point world.Vec) bool {
	return r.Centre.IsWithin(point, r.Radius-1) && r.Radius > 0
}

// LeaderboardEntry is one row of Status.Leaderboard.
type LeaderboardEntry struct {
	Player PlayerID `cbor:"Player"`
	Mass   int      `cbor:"Mass"`
}

// Result is the outcome of a finished match.
type Result struct {
	Winner    Faction    `cbor:"Winner"` // the winning faction, or FactionNeutral for a draw
	EndReason EndReason  `cbor:"How"`
	Ranking   []PlayerID `cbor:"Places"` // the players of a survival match, ordered from first to last rank
	Seed      uint64     `cbor:"Seed"`   // the match's random seed, which is secret until the match ends
}

// EndReason is the condition that ended a match. Its values are persisted, and must not change.
type EndReason string

// The end reasons.
const (
	EndByAttack      EndReason = "attack"
	EndByDrain       EndReason = "drain"
	EndByCollapse    EndReason = "collapse"
	EndByConcession  EndReason = "concession"
	EndByElimination EndReason = "outlasting"
)
