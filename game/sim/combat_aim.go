package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// attackTarget is an entity or a block. The zero value means no target.
type attackTarget struct {
	Entity  game.EntityID `cbor:"Thing"`
	Block   world.Pos     `cbor:"Block"`
	IsBlock bool          `cbor:"IsBlock"`
}

// retargetInterval is the time between an entity's searches for a better target, which are too costly for every tick.
const retargetInterval = rules.Second / 5

// findLineOfFire returns the point at which e's weapon would hit box, and whether the line is clear.
func (s *State) findLineOfFire(e *simEntity, box world.Box) (world.Vec, bool) {
	return game.FindClearLine(&s.Map.Map, game.BarrierKinds(e.def.Side), e.Pos, box)
}

// findNearestTarget returns the nearest vulnerable enemy within maxRange to which e has a clear line. If there is none
// and targetsFlesh is set, it returns the nearest such block of flesh that no organ covers.
func (s *State) findNearestTarget(e *simEntity, maxRange world.Fixed, targetsFlesh bool) attackTarget {
	hasLine := func(box world.Box) bool {
		_, ok := s.findLineOfFire(e, box)
		return ok
	}
	canHit := func(other *simEntity) bool { return s.isVulnerable(other, e.Faction) && hasLine(other.Box()) }
	if enemy := s.findNearestEntity(e.Pos, maxRange, canHit); enemy != nil {
		return attackTarget{Entity: enemy.ID}
	}
	if !targetsFlesh {
		return attackTarget{}
	}
	pos, ok := s.network.flesh.FindNearest(e.Pos.BlockPos(), maxRange.ToBlocks(), func(pos world.Pos) bool {
		return !s.network.organs.Has(pos) && hasLine(pos.Box())
	})
	return attackTarget{Block: pos, IsBlock: ok}
}

// trackTarget updates e.Target and e.Aim, and reports whether e has a target. It acquires a new target periodically,
// and when the current one can no longer be hit.
func (s *State) trackTarget(e *simEntity, maxRange world.Fixed, targetsFlesh bool) bool {
	if e.Target != (attackTarget{}) && !s.aimAtTarget(e, maxRange) || s.isPeriodicTick(retargetInterval, int(e.ID)) {
		e.Target = s.findNearestTarget(e, maxRange, targetsFlesh)
		if !s.aimAtTarget(e, maxRange) {
			e.Target = attackTarget{}
		}
	}
	return e.Target != attackTarget{}
}

// aimAtTarget points e.Aim at e.Target, and reports whether the target is valid, within maxRange and in a clear line.
func (s *State) aimAtTarget(e *simEntity, maxRange world.Fixed) (ok bool) {
	var box world.Box
	if enemy := s.findEntity(e.Target.Entity); enemy != nil && s.isVulnerable(enemy, e.Faction) {
		box = enemy.Box()
	} else if e.Target.IsBlock && s.network.flesh.Has(e.Target.Block) {
		box = e.Target.Block.Box()
	} else {
		return false
	}
	if !box.ClampPoint(e.Pos).IsWithin(e.Pos, maxRange) {
		return false
	}
	e.Aim, ok = s.findLineOfFire(e, box)
	return ok
}

// applyBeamDamage deals damage to e.Target, sets e's FlagFiring, and turns e towards e.Aim.
func (s *State) applyBeamDamage(e *simEntity, damage game.Amount) {
	e.Flags |= game.FlagFiring
	e.setFacing(e.Aim.X - e.Pos.X)
	if e.Target.IsBlock {
		s.damageBlockOrOrgan(e.Target.Block, damage, e.asDamageSource())
	} else if enemy := s.findEntity(e.Target.Entity); enemy != nil {
		s.damageEntity(enemy, damage, e.asDamageSource())
	}
}

// updateEntityWeapon runs one tick of the weapon of the building or unit e.
func (s *State) updateEntityWeapon(e *simEntity) {
	attack := e.def.Attack
	e.setFlag(game.FlagFiring, false)
	if !e.IsWorking() || !s.trackTarget(e, attack.Range.Fixed(), attack.TargetsFlesh) ||
		!s.trySpendOwnerEnergy(e, attack.EnergyDrain.PerTick()) {
		return
	}
	if attack.Projectile.EntityDef == nil {
		s.applyBeamDamage(e, rules.MultiplyByBoost(attack.DamageRate.PerTick(), s.lookupFrenzyBoost(e)))
	} else if s.Tick >= e.NextActionAt {
		e.NextActionAt = s.Tick + attack.Interval
		e.setFacing(e.Aim.X - e.Pos.X)
		s.launchProjectile(attack.Projectile.EntityDef, e, e.Aim)
	}
}

// updatePlayerAttacks runs one tick of each player's beam or carried weapon, and resolves the lashes that are due.
func (s *State) updatePlayerAttacks() {
	for _, p := range s.Players {
		if body := s.findEntity(p.BodyID); body != nil {
			s.mode.updateWeapon(s, p, body)
		}
		if p.PendingLash.StrikeAt > 0 && s.Tick >= p.PendingLash.StrikeAt {
			s.resolveLash(p)
		}
	}
}
