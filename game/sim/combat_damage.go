package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// damageSource identifies who is credited with damage. The zero value is the environment.
type damageSource struct {
	Player     game.PlayerID
	Faction    game.Faction
	WeaponName string // the definition name of the projectile or unit that detonated, or ""
}

// isVulnerable reports whether the weapons of attacker can damage e.
func (s *State) isVulnerable(e *simEntity, attacker game.Faction) bool {
	return s.CanDamage(attacker, &e.Entity, e.def)
}

// damageEntity deals damage to e if e is vulnerable to source. Armour reduces the damage, and the shield absorbs it
// first. It updates alerts and stats, ends a body's recall and stealth, and destroys e at 0 HP.
func (s *State) damageEntity(e *simEntity, damage game.Amount, source damageSource) {
	if !s.isVulnerable(e, source.Faction) || damage <= 0 {
		return
	}
	switch owner := s.findPlayer(e.Owner); e.def.Role {
	case rules.RoleBody:
		damage = rules.DivideByBoost(damage, owner.boost.Armour+s.findBonusBoost(owner, rules.BonusArmour))
		owner.RecallAt = 0
		s.endStealth(owner, e)
	case rules.RoleBuilding:
		damage = rules.DivideByBoost(damage, owner.boost.FleshArmour)
	}
	if e.def.IsStationary() {
		s.raiseAlert(e.Faction, game.Alert{Pos: e.Pos.BlockPos(), DefID: e.DefID})
	}
	damage = min(damage, e.Shield+e.HP)
	if p := s.findPlayer(source.Player); p != nil {
		p.Stats.Damage = addCapped(p.Stats.Damage, damage)
		if e.def.Role == rules.RoleHome {
			p.Stats.HomeDamage = addCapped(p.Stats.HomeDamage, damage)
		}
	}
	absorbed := min(damage, e.Shield)
	e.Shield -= absorbed
	e.HP -= damage - absorbed
	e.DamagedAt = s.Tick
	// Small damage accumulates into one event per half second. A large or lethal hit is reported immediately.
	e.UnreportedDamage += damage
	if damage >= 5*rules.OnePoint || e.HP == 0 {
		s.flushDamageEvent(e)
	}
	if e.HP == 0 {
		s.destroyEntity(e, source)
	}
}

// addCapped returns total+delta with both operands capped, so that the stats of an endless match cannot overflow.
func addCapped(total, delta game.Amount) game.Amount { return min(total, 1<<30) + min(delta, 1<<29) }

// flushDamageEvent emits an EventHit for e.UnreportedDamage if that is at least one point. It always resets that field.
func (s *State) flushDamageEvent(e *simEntity) {
	if e.UnreportedDamage >= rules.OnePoint {
		s.emitEvent(game.Event{
			Type: game.EventHit, Entity: e.ID, DefID: e.DefID, Victim: e.Owner, Pos: e.Pos, Amount: e.UnreportedDamage,
		})
	}
	e.UnreportedDamage = 0
}

// destroyEntity removes e and credits source with the kill. If e is a player's body or core, it also handles that
// player's death.
func (s *State) destroyEntity(e *simEntity, source damageSource) {
	s.markEntityDead(e)
	s.emitEvent(game.Event{Type: game.EventEntityDestroyed, DefID: e.DefID, Victim: e.Owner, Pos: e.Pos})
	if p := s.findPlayer(source.Player); p != nil {
		p.Stats.Kills++
	}
	owner := s.findPlayer(e.Owner)
	if owner == nil || e.ID != owner.BodyID && e.ID != owner.CoreID {
		return
	}
	owner.Stats.Deaths++
	owner.BodyID = 0
	owner.RecallAt = 0
	owner.FireUntil = 0
	s.emitEvent(game.Event{
		Type: game.EventPlayerKilled, IsPublic: true, DefID: e.DefID,
		Player: source.Player, Victim: e.Owner, WeaponName: source.WeaponName,
	})
	if e.ID == owner.CoreID {
		s.eliminateCoreOwner(owner, e)
	} else {
		s.mode.onBodyDestroyed(s, owner, source)
	}
}

// healEntity adds amount to e.HP, up to e.MaxHP, and reports whether e.HP increased.
func (s *State) healEntity(e *simEntity, amount game.Amount) bool {
	previousHP := e.HP
	e.HP = min(e.HP+amount, e.MaxHP)
	return e.HP > previousHP
}

// detonateEntity removes e and, if its definition has an explosion, applies that to the entities and blocks within its
// radius.
func (s *State) detonateEntity(e *simEntity) {
	s.markEntityDead(e)
	explosion := e.def.Explosion
	if explosion == nil {
		return
	}
	radius := explosion.Radius.Fixed()
	s.emitEvent(game.Event{Type: game.EventExplosion, Player: e.Owner, DefID: e.DefID, Pos: e.Pos, Radius: radius})
	for _, other := range s.Entities {
		if !other.IsNear(e.Pos, radius) {
			continue
		}
		if other.def.IsStationary() {
			s.damageEntity(other, explosion.StructureDamage, e.asDamageSource())
			continue
		}
		pushesOwner := explosion.DestroysTerrain && other.def.Role == rules.RoleBody && other.Owner == e.Owner
		if explosion.Knockback > 0 && (s.isVulnerable(other, e.Faction) || pushesOwner) {
			other.Knockback = other.Pos.Sub(e.Pos).Add(world.Vec{Y: -world.One / 2}).WithLen(explosion.Knockback.Fixed())
		}
		if explosion.StunDuration > 0 && s.isVulnerable(other, e.Faction) {
			other.StunUntil = s.Tick + explosion.StunDuration
		}
		damage := explosion.BodyDamage
		if e.def.Role == rules.RoleProjectile && other.ID == e.PursuedID {
			damage = rules.MultiplyByBoost(damage, s.rules.Survival.CritBoost)
		}
		s.damageEntity(other, damage, e.asWeaponSource())
	}
	for pos := range world.NewCentredBox(e.Pos, world.Vec{X: radius, Y: radius}).Blocks {
		switch {
		case !pos.Box().Expand(-min(radius/8, world.One/4)).ClampPoint(e.Pos).IsWithin(e.Pos, radius):
			// The explosion misses the block, or only touches its edge.
		case s.canDamageBlock(pos, e.Faction):
			s.damageBlock(pos, explosion.StructureDamage, e.asDamageSource())
		case explosion.DestroysTerrain && s.Map.HasKindAt(pos, diggableKinds):
			s.breakBlock(pos)
		}
	}
}
