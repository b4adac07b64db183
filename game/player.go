package game

import (
	"slices"

	"infection/game/rules"
	"infection/world"
)

// PlayerID identifies a player within a match, starting at 1; 0 means no player.
type PlayerID uint16

// PlayerInfo is the identity, side and class of a seat's occupant.
type PlayerInfo struct {
	Name  string     `cbor:"Name"`
	IsBot bool       `cbor:"Bot"`
	Side  rules.Side `cbor:"Side"`
	Class string     `cbor:"Class"` // the name of the player's class; an unknown name selects the side's first class
	Look  Look       `cbor:"Look"`
}

// Look holds the stored names of a player's cosmetic choices. It does not affect the simulation.
type Look struct {
	Colour string `cbor:"Colour"`
	Suit   string `cbor:"Suit"`
	Flesh  string `cbor:"Flesh"`
	Beam   string `cbor:"Beam"`
}

// Player is the state of one seat in a match.
type Player struct {
	ID           PlayerID           `cbor:"ID"`
	*PlayerInfo  `replay:"Entrant"` // the seat's occupant; copy-on-write, because Snapshots share it
	Faction      Faction            `cbor:"Faction"`
	IsEliminated bool               `cbor:"Out"` // the player has no body or core left, and spectates
	// the player was removed from a running match (see ModeInfo.AllowsDropIn), so a new player may reuse ID
	HasLeft bool  `cbor:"Gone"`
	Mass    int   `cbor:"Mass"` // the mass of the player's cell; used only in the arena
	Stats   Stats `cbor:"Stats"`
	PrivateState
}

// Stats holds a player's counters for one match. Until the match ends, enemies see only Kills, Deaths and Rank.
type Stats struct {
	Kills          int    `cbor:"Kills"`
	Deaths         int    `cbor:"Deaths"`
	BlocksDug      int    `cbor:"Dug"`
	BlocksGrown    int    `cbor:"Grown"`
	BlocksBurnt    int    `cbor:"Burnt"`
	BuildingsBuilt int    `cbor:"Built"`
	VentsClaimed   int    `cbor:"Vents"`      // the number of buildings that the player completed on vents
	LongestCut     int    `cbor:"LongestCut"` // the maximum number of flesh blocks disconnected by one cut
	Damage         Amount `cbor:"Damage"`
	HomeDamage     Amount `cbor:"HomeDamage"`

	// Counters of a survival match, or of the latest run in the arena.
	Crates         int `cbor:"Crates"`
	Relics         int `cbor:"Relics"`
	CriticalHits   int `cbor:"Crits"`
	PeakMass       int `cbor:"PeakMass"`
	NutrientsEaten int `cbor:"Eaten"`
	MassTaken      int `cbor:"Taken"` // the total mass that the player gained by hitting other cells
	// the player's rank, where 1 is best; in survival it is 0 until it is decided
	Rank         int      `cbor:"Place"`
	BestRank     int      `cbor:"BestPlace"` // the lowest Rank of the arena run; 0 before it is first ranked
	StartedAt    Ticks    `cbor:"Since"`
	EndedAt      Ticks    `cbor:"Until"` // the tick of elimination or of a survival match's end; 0 until then
	EliminatedBy PlayerID `cbor:"EndedBy"`
}

// PrivateState is the part of a Player that is hidden from enemy factions until the match ends.
type PrivateState struct {
	Pos             world.Vec       `cbor:"Pos" replay:",steady"` // the centre of the body or camera
	BodyID          EntityID        `cbor:"Body"`
	CoreID          EntityID        `cbor:"Core"`
	Resources       rules.Resources `cbor:"Wallet" replay:",steady"`
	WorkerCount     int             `cbor:"Workers"`
	BusyWorkerCount int             `cbor:"Busy"`
	FleshCount      int             `cbor:"Flesh"`
	MaxFlesh        int             `cbor:"MostFlesh"`
	Jobs            []Job           `cbor:"Jobs"` // the player's work queue; copy-on-write, because Snapshots share it
	UpgradeLevels   [3]uint8        `cbor:"Levels"`
	RallyFlag       world.Pos       `cbor:"Flag"`
	HasRallyFlag    bool            `cbor:"HasFlag"`
	AutoBeam        bool            `cbor:"AutoBeam"`
	IsConceding     bool            `cbor:"Conceding"`
	Weapons         []Weapon        `cbor:"Weapons"`  // the weapon slots in modes without sides; copy-on-write
	Bonuses         []Bonus         `cbor:"Bonuses"`  // the active pickup effects in modes without sides; copy-on-write
	WeaponIndex     uint8           `cbor:"Wielded"`  // the index in Weapons of the selected weapon
	SpectatedPlayer PlayerID        `cbor:"Watching"` // the player whose sight this eliminated solo player shares

	// The tick at which each cooldown, wait or effect ends.
	AbilityReadyAt Ticks `cbor:"AbilityAt"`
	LashReadyAt    Ticks `cbor:"LashAt"`
	RespawnAt      Ticks `cbor:"RespawnAt"`
	RecallAt       Ticks `cbor:"RecallAt"`
	FrenzyUntil    Ticks `cbor:"FrenzyUntil"`
}

// ResolveClass returns the class in r that info.Class names, or the first class of info.Side if there is none.
func (info *PlayerInfo) ResolveClass(r *rules.Rules) *rules.Class {
	classes := r.ListClasses(info.Side)
	return classes[max(slices.IndexFunc(classes, func(c *rules.Class) bool { return c.Name == info.Class }), 0)]
}

// ComputeBoost returns the sum of the boosts of p's class and upgrades. A solo player has neither, and gets a fixed
// boost.
func (p *Player) ComputeBoost(r *rules.Rules) rules.Boost {
	if p.Faction.IsSolo() {
		return r.Survival.Boost
	}
	boost := p.ResolveClass(r).Boost
	for track, upgrade := range r.ListUpgrades(p.Side) {
		for range p.UpgradeLevels[track] {
			boost = boost.Add(upgrade.Boost)
		}
	}
	return boost
}

// ComputePrice returns the cost of the building or unit def after p's discounts.
func (p *Player) ComputePrice(r *rules.Rules, def *rules.EntityDef) rules.Resources {
	return p.ComputeBoost(r).ComputePrice(def)
}

// CheckCost returns the reject reason for the first of iron, stone and energy of which p has less than cost, or "" if p
// can pay.
func (p *PrivateState) CheckCost(cost rules.Resources) RejectReason {
	switch {
	case p.Resources.Iron < cost.Iron:
		return RejectNeedsIron
	case p.Resources.Stone < cost.Stone:
		return RejectNeedsStone
	case p.Resources.Energy < cost.Energy:
		return RejectNeedsEnergy
	}
	return ""
}
