package sim

import (
	"cmp"
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// simEntity is a game.Entity with the fields that only the simulation uses.
type simEntity struct {
	game.Entity
	Target    attackTarget  `cbor:"Target"`
	SpawnerID game.EntityID `cbor:"Parent"` // the spawner that made this unit
	// the tick at which the entity next fires, produces a unit or tunnels through a block
	NextActionAt      game.Ticks `cbor:"Next"`
	IsMakingSiegeUnit bool       `cbor:"Siege"` // the unit in production is an ordered siege unit
	Knockback         world.Vec  `cbor:"Knock"`

	PursuedID   game.EntityID `cbor:"Prey"` // a unit's target, or the victim of a projectile's critical hit
	Goal        world.Pos     `cbor:"Goal"` // the destination that Route was planned for
	Route       []world.Pos   `cbor:"Route"`
	NextRouteAt game.Ticks    `cbor:"PlanAt"` // the earliest tick to retry a failed route search

	SlowUntil           game.Ticks `cbor:"SlowUntil"`
	StunUntil           game.Ticks `cbor:"StunUntil"`
	NextContactDamageAt game.Ticks `cbor:"StungUntil"`
	ImmuneUntil         game.Ticks `cbor:"ImmuneUntil"`
	LastAuraHitAt       game.Ticks `cbor:"FieldAt"` // the last tick at which a damage aura hit this entity
	// the tick at which this organ lost its path to a core; 0 while it is connected
	DisconnectedAt   game.Ticks  `cbor:"CutAt"`
	UnreportedDamage game.Amount `cbor:"Unshown"` // damage not yet included in an EventHit

	def *rules.EntityDef // the definition that DefID identifies
}

func (e *simEntity) setFlag(f game.Flags, isSet bool) {
	e.Flags &^= f
	if isSet {
		e.Flags |= f
	}
}

// setFacing turns e in the direction of dx, unless dx is 0.
func (e *simEntity) setFacing(dx world.Fixed) {
	if dx != 0 {
		e.Facing = int8(world.Sign(dx))
	}
}

// asDamageSource returns the damageSource that credits e's owner.
func (e *simEntity) asDamageSource() damageSource {
	return damageSource{Player: e.Owner, Faction: e.Faction}
}

// createEntity appends an entity of def, centred on pos and owned by source's player and faction.
func (s *State) createEntity(def *rules.EntityDef, source damageSource, pos world.Vec) *simEntity {
	s.LastEntityID++
	e := &simEntity{def: def, Entity: game.Entity{
		ID: s.LastEntityID, DefID: def.ID, Facing: 1, Owner: source.Player, Faction: source.Faction,
		Pos: pos, HalfSize: def.HalfSize(), HP: def.HP, MaxHP: def.HP, CreatedAt: s.Tick,
	}}
	s.Entities = append(s.Entities, e)
	return e
}

// findEntity returns the live entity with id, or nil.
func (s *State) findEntity(id game.EntityID) *simEntity {
	if id == 0 {
		return nil
	}
	i, ok := slices.BinarySearchFunc(s.Entities, id, func(e *simEntity, id game.EntityID) int {
		return cmp.Compare(e.ID, id)
	})
	if !ok || s.Entities[i].HasFlag(game.FlagDead) {
		return nil
	}
	return s.Entities[i]
}

// unlimitedRange is a radius that covers any map.
const unlimitedRange = 2048 * world.One

// findNearestEntity returns the live entity nearest to pos that is within radius and satisfies matches, or nil.
func (s *State) findNearestEntity(pos world.Vec, radius world.Fixed, matches func(*simEntity) bool) (best *simEntity) {
	for _, e := range s.Entities {
		if e.IsNear(pos, radius) && !e.HasFlag(game.FlagDead) && matches(e) {
			best = e
			radius = e.Box().ClampPoint(pos).Sub(pos).Len()
		}
	}
	return best
}

// markEntityDead sets e's FlagDead, and marks the flesh network dirty if e is a core or organ. e stays in s.Entities
// until removeDeadEntities, so that loops over that slice remain valid.
func (s *State) markEntityDead(e *simEntity) {
	e.Flags |= game.FlagDead
	if e.def.IsStationary() && e.def.Side == rules.Virus {
		s.network.isDirty = true
	}
}

func (s *State) removeDeadEntities() {
	s.Entities = slices.DeleteFunc(s.Entities, func(e *simEntity) bool { return e.HasFlag(game.FlagDead) })
}

// updateEntities runs one tick of each live entity's timers and of the behaviours in its definition.
func (s *State) updateEntities() {
	for _, e := range s.Entities {
		def := e.def
		if e.HasFlag(game.FlagDead) {
			continue
		}
		if e.UnreportedDamage > 0 && s.isPeriodicTick(rules.Second/2, int(e.ID)) {
			s.flushDamageEvent(e)
		}
		e.setFlag(game.FlagSlowed, s.Tick < e.SlowUntil)
		e.setFlag(game.FlagStunned, s.Tick < e.StunUntil)
		e.setFlag(game.FlagImmune, s.Tick < e.ImmuneUntil)
		if def.Lifetime > 0 && s.Tick >= e.CreatedAt+def.Lifetime {
			s.detonateEntity(e)
			continue
		}
		switch def.Role {
		case rules.RoleHome:
			s.updateHomeShieldAndPulse(e)
		case rules.RoleUnit:
			s.updateUnit(e)
		}
		if def.Attack != nil {
			s.updateEntityWeapon(e)
		}
		if def.Spawner != nil {
			s.updateSpawner(e)
		}
	}
}

// yieldLiveEntities yields the entities that are not marked as dead.
func (s *State) yieldLiveEntities(yield func(*game.Entity) bool) {
	for _, e := range s.Entities {
		if !e.HasFlag(game.FlagDead) && !yield(&e.Entity) {
			return
		}
	}
}
