package game

import (
	"infection/game/rules"
	"infection/world"
)

// Event describes an occurrence for display. A client may miss events: every persistent effect is also in the Snapshot.
type Event struct {
	Tick   Ticks             `cbor:"Tick" replay:",key"`
	Type   EventType         `cbor:"What"`
	DefID  rules.EntityDefID `cbor:"Kind"`
	Block  world.BlockKind   `cbor:"Block"`
	Player PlayerID          `cbor:"Player"` // the player who caused the event
	Victim PlayerID          `cbor:"Other"`  // the owner of the affected entity
	// the only faction that receives the event, regardless of sight; FactionNeutral means no restriction
	Audience Faction      `cbor:"Only"`
	IsPublic bool         `cbor:"Public"` // every faction receives the event, which has no position
	Entity   EntityID     `cbor:"Thing"`
	Pos      world.Vec    `cbor:"Pos"`
	Origin   world.Vec    `cbor:"From"`
	Radius   world.Fixed  `cbor:"Radius"`
	Amount   Amount       `cbor:"Amount"`
	Reason   RejectReason `cbor:"Why"`
	// the definition name of the projectile or unit that caused the event, or ""
	WeaponName string `cbor:"With"`
}

// EventType classifies an Event. Its values are stored in checkpoints and replays.
type EventType string

// The event types. Each comment describes the occurrence in terms of Event's fields.
const (
	EventHit             EventType = "hit"        // Victim's Entity at Pos took Amount of damage
	EventBlockBroken     EventType = "broke"      // a block of kind Block was removed at Pos
	EventIronMined       EventType = "mined"      // Player gained Amount of iron at Pos
	EventEntityReady     EventType = "made"       // Player's Entity of DefID was completed at Pos
	EventEntityDestroyed EventType = "fell"       // Victim's entity of DefID was destroyed at Pos
	EventExplosion       EventType = "burst"      // Player's entity of DefID exploded at Pos, with Radius
	EventHomePulse       EventType = "pulsed"     // a home of DefID at Pos damaged the enemies within Radius
	EventLashWarning     EventType = "coiled"     // Player's lash will strike from Origin at Entity, now at Pos
	EventLashStrike      EventType = "lashed"     // Player's lash struck from Origin to Pos
	EventAbilityUsed     EventType = "used"       // Player's ability took effect at Pos, with Radius
	EventUpgraded        EventType = "upgraded"   // Player bought an upgrade level
	EventTeleported      EventType = "teleported" // Player left or arrived at Pos
	EventRejected        EventType = "refused"    // Player's command was rejected with Reason
	EventPickup          EventType = "picked"     // Player collected the pickup of DefID at Pos
	EventCriticalHit     EventType = "critical"   // Player scored a critical hit on Victim's Entity at Pos

	// EventPlayerKilled means that Victim's body or core, of DefID, was destroyed. Player and WeaponName are the
	// cause, and either may be unset.
	EventPlayerKilled EventType = "slain"
)

// MaxEffectDuration is the maximum time for which an event's visual effect is drawn.
const MaxEffectDuration = rules.Second

// isNotice reports whether e is displayed as text instead of as a visual effect.
func (e *Event) isNotice() bool { return e.IsPublic || e.Reason != "" }

// Alert is the most recent attack that a faction was notified of.
type Alert struct {
	Tick  Ticks             `cbor:"Tick"` // the tick of the attack; 0 before the first alert
	Pos   world.Pos         `cbor:"At"`
	IsCut bool              `cbor:"Cut"`  // true if the attack cut a tendril instead of damaging an entity
	DefID rules.EntityDefID `cbor:"Kind"` // the definition of the damaged entity, unless IsCut
}
