package rules

import (
	"fmt"
	"slices"

	"infection/world"
)

// EntityDefID is an index into Rules.EntityDefs. It is valid for one Rules only; stored data maps it to a name.
type EntityDefID uint8

// Role is the category of an entity definition.
type Role uint8

// The roles. IsDamageable depends on their order.
const (
	RoleBody       Role = iota + 1 // controlled directly by a player
	RoleHome                       // the Lander or a core
	RoleBuilding                   // built by a worker
	RoleUnit                       // produced by a spawner
	RoleProjectile                 // moves until it explodes
	RoleMarker                     // has no collisions
	RolePickup                     // grants its Gear to the body that touches it
)

// UnmarshalText parses the name of a role in the rules file.
func (r *Role) UnmarshalText(text []byte) error {
	return parseEnum(r, text, "body", "home", "building", "unit", "shot", "marker", "pickup")
}

// MovementType selects which blocks a unit can move through.
type MovementType uint8

// The movement types.
const (
	MoveFly   MovementType = iota + 1 // moves through air
	MoveBore                          // moves through anything but bedrock, leaving a tunnel
	MoveCrawl                         // moves along surfaces and through flesh, destroying other blocks in its path
	MoveFloat                         // moves through air and flesh
)

// UnmarshalText parses the name of a movement type.
func (m *MovementType) UnmarshalText(text []byte) error {
	return parseEnum(m, text, "fly", "bore", "crawl", "float")
}

// EntityDef defines one type of entity: its size, its cost and its optional behaviours, which both sides share. An
// absent behaviour is nil.
type EntityDef struct {
	ContentInfo
	ID          EntityDefID `toml:"-"`
	Role        Role        `toml:"role"`
	Size        [2]Length   `toml:"size"`
	HP          Amount      `toml:"hp"`
	SightRadius Length      `toml:"sight"` // 0 means SightRules.Radius
	Lifetime    Ticks       `toml:"lasts"` // 0 means unlimited

	Cost          Resources `toml:"cost"`
	BuildDuration Ticks     `toml:"time"`
	// the maximum number of buildings per player (0 means unlimited), or of units per spawner
	MaxCount Count `toml:"most"`
	// the minimum distance from the faction's other entities of this type and, given Production, from its homes; 0
	// means no minimum
	MinSpacing     Length `toml:"apart"`
	NeedsSky       bool   `toml:"needs_sky"`
	ClaimsVent     bool   `toml:"claims"`  // must be built on a vent, and captures it
	IsRespawnPoint bool   `toml:"outpost"` // whether its owner can respawn at it

	Production *Production `toml:"produce"`
	Attack     *Attack     `toml:"shoot"`
	Aura       *Aura       `toml:"aura"`
	Spawner    *Spawner    `toml:"spawn"`
	Movement   *Movement   `toml:"move"`
	Explosion  *Explosion  `toml:"burst"`
	Gear       *Gear       `toml:"gear"`
}

// HalfSize returns the distance from the entity's centre to its edges, on each axis.
func (d *EntityDef) HalfSize() world.Vec {
	return world.Vec{X: d.Size[0].Fixed() / 2, Y: d.Size[1].Fixed() / 2}
}

// IsStationary reports whether d is a home or a building, which never move.
func (d *EntityDef) IsStationary() bool { return d.Role == RoleHome || d.Role == RoleBuilding }

// IsDamageable reports whether entities of this type can take damage.
func (d *EntityDef) IsDamageable() bool { return d.Role <= RoleUnit }

// ComputeFootprint returns the box that a building of this type occupies when its top left block is topLeft.
func (d *EntityDef) ComputeFootprint(topLeft world.Pos) world.Box {
	return world.NewCentredBox(topLeft.TopLeft().Add(d.HalfSize()), d.HalfSize())
}

// Production is the behaviour that raises its owner's worker count, energy income or flesh limit.
type Production struct {
	WorkerCount   Count `toml:"workers"`
	EnergyRate    Rate  `toml:"energy"`
	FleshCapacity Count `toml:"flesh"`
}

// Attack is the behaviour that targets one enemy within Range and in line of sight. It either deals DamageRate
// continuously, or launches a Projectile each Interval.
type Attack struct {
	Range        Length    `toml:"range"`
	DamageRate   Rate      `toml:"damage"`
	Projectile   EntityRef `toml:"shot"`
	Interval     Ticks     `toml:"every"`
	EnergyDrain  Rate      `toml:"draw"`
	TargetsFlesh bool      `toml:"blocks"` // whether it attacks enemy flesh when no enemy entity is in range
}

// Aura is the behaviour that affects everything within Radius.
type Aura struct {
	Radius           Length  `toml:"radius"`
	DamageRate       Rate    `toml:"damage"`
	HealRate         Rate    `toml:"heal"`
	EnergyDrain      Rate    `toml:"draw"`
	NeedsLineOfSight bool    `toml:"needs_line"`
	GrowthSlowdown   Percent `toml:"stunts"`   // the increase of the time that flesh takes to grow
	SustainDuration  Ticks   `toml:"sustains"` // how long the aura keeps disconnected flesh alive
}

// Spawner is the behaviour that produces SmallUnit automatically and SiegeUnit on the player's order.
type Spawner struct {
	SmallUnit EntityRef `toml:"small"`
	SiegeUnit EntityRef `toml:"siege"`
}

// Movement is the behaviour that moves a unit or a projectile.
type Movement struct {
	Type         MovementType `toml:"way"`
	Speed        Speed        `toml:"speed"`
	SpeedInFlesh Speed        `toml:"in_flesh"`
	Gravity      Acceleration `toml:"gravity"`
	DigDuration  Ticks        `toml:"chew"` // the time that the entity takes to destroy one block in its path
	// whether the unit follows its owner while the owner has no rally flag
	FollowsOwner       bool         `toml:"escorts"`
	HomingAcceleration Acceleration `toml:"homes"` // the acceleration towards the nearest enemy; 0 means no homing
	TriggerRadius      Length       `toml:"trips"` // a mine explodes when an enemy is within this distance
	ArmingDelay        Ticks        `toml:"arms"`  // the age before which a mine does not trigger
}

// Explosion is the behaviour that damages an area and removes the entity.
type Explosion struct {
	Radius          Length `toml:"radius"`
	StructureDamage Amount `toml:"damage"` // the damage to buildings, homes and enemy blocks
	BodyDamage      Amount `toml:"bodies"` // the damage to bodies and units
	Knockback       Speed  `toml:"knock"`
	StunDuration    Ticks  `toml:"stuns"`
	DestroysTerrain bool   `toml:"breaks"` // whether the explosion destroys terrain as well as enemy blocks
}

// EntityRef refers to an entity definition by name. The embedded pointer is nil if the rules file sets no name.
type EntityRef struct {
	*EntityDef
	name string
}

// UnmarshalText stores the name. It is resolved after all definitions are parsed.
func (r *EntityRef) UnmarshalText(text []byte) error {
	r.name = string(text)
	return nil
}

// parseEnum sets *target to the 1-based index of text in names.
func parseEnum[T ~uint8](target *T, text []byte, names ...string) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("expected one of %v, actual %q", names, text)
	}
	*target = T(i + 1)
	return nil
}
