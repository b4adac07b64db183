package game

import (
	"infection/game/rules"
	"infection/world"
)

// EntityID identifies an entity for the whole match; 0 means none.
type EntityID uint32

// Entity is any object that is not a block: a body, home, building, unit, projectile or pickup.
type Entity struct {
	ID            EntityID          `cbor:"ID" replay:",key"`
	DefID         rules.EntityDefID `cbor:"Kind"`
	Facing        int8              `cbor:"Facing"` // the direction that the entity faces: -1 left, 1 right
	Flags         Flags             `cbor:"Flags"`
	Owner         PlayerID          `cbor:"Owner"`
	Faction       Faction           `cbor:"Faction"`
	PendingOrders uint8             `cbor:"Orders"` // the number of ordered siege units that this spawner has not finished

	Pos      world.Vec `cbor:"Pos" replay:",by=Vel"` // the centre of the bounding box
	HalfSize world.Vec `cbor:"Half"`                 // half the width and half the height of the bounding box
	Vel      world.Vec `cbor:"Vel"`                  // the displacement in the last tick
	Aim      world.Vec `cbor:"Aim"`                  // the attack's impact point, while FlagFiring is set

	HP        Amount `cbor:"HP"`
	MaxHP     Amount `cbor:"MaxHP"`
	Shield    Amount `cbor:"Shield"`
	CreatedAt Ticks  `cbor:"Born"`
	DamagedAt Ticks  `cbor:"HurtAt"`
}

// Flags is a bit set of an entity's temporary states.
type Flags uint16

// The entity flags, in the order of FlagNames.
const (
	FlagGrounded Flags = 1 << iota
	FlagClimbing
	FlagFiring     // the entity is attacking the point Entity.Aim, or its aura is affecting a target
	FlagUnfinished // the building is under construction, until its build time has elapsed since Entity.CreatedAt
	FlagInactive   // the building is disconnected from a core, or lacks the open sky that it requires
	FlagPaused
	FlagImmune
	FlagSlowed
	FlagRecalling
	FlagTunnelling // the unit is breaking the block at Entity.Aim
	FlagHidden     // the entity is invisible to all other factions
	FlagStunned
	FlagArmoured
	FlagSpeedBoost
	FlagDead // the entity was removed in this tick and awaits deletion; never set in a Snapshot
)

// FlagNames returns the stored names of the Flags, starting with the lowest bit.
func FlagNames() []string {
	return []string{
		"grounded", "climbing", "firing", "unfinished", "idle", "paused", "immune", "slowed", "recalling", "chewing",
		"hidden", "stunned", "armoured", "hasty", "dead",
	}
}

// HasFlag reports whether at least one bit of flags is set on e.
func (e *Entity) HasFlag(flags Flags) bool { return e.Flags&flags != 0 }

// Box returns e's bounding box.
func (e *Entity) Box() world.Box { return world.NewCentredBox(e.Pos, e.HalfSize) }

// IsNear reports whether any part of e's bounding box is within radius of point.
func (e *Entity) IsNear(point world.Vec, radius world.Fixed) bool {
	return world.Abs(e.Pos.X-point.X) <= radius+e.HalfSize.X && e.Box().ClampPoint(point).IsWithin(point, radius)
}

// IsWorking reports whether the building e is finished, active and alive.
func (e *Entity) IsWorking() bool { return !e.HasFlag(FlagUnfinished | FlagInactive | FlagDead) }
