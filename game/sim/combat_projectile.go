package sim

import (
	"cmp"

	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/physics"
)

// launchProjectile creates and returns a projectile of def at shooter's position, with a velocity aimed at target.
func (s *State) launchProjectile(def *rules.EntityDef, shooter *simEntity, target world.Vec) *simEntity {
	projectile := s.createEntity(def, shooter.asDamageSource(), shooter.Pos)
	speed, gravity := def.Movement.Speed.Fixed(), def.Movement.Gravity.Fixed()
	projectile.Vel = physics.ComputeLaunchVelocity(shooter.Pos, target, speed, gravity)
	projectile.setFacing(projectile.Vel.X)
	return projectile
}

// asWeaponSource returns the damageSource that credits e's owner and names e as the weapon.
func (e *simEntity) asWeaponSource() damageSource {
	return damageSource{Player: e.Owner, Faction: e.Faction, WeaponName: e.def.Name}
}

// updateProjectiles moves each projectile and mine by one tick, and detonates those that hit. It must run after all
// possible targets have moved.
func (s *State) updateProjectiles() {
	isIndexed := false
	for _, e := range s.Entities {
		if e.def.Role != rules.RoleProjectile || e.HasFlag(game.FlagDead) {
			continue
		}
		if !isIndexed {
			s.spatialIndex.rebuildFromEntities(&s.Map.Map, s.Entities)
			isIndexed = true
		}
		e.Vel.Y += e.def.Movement.Gravity.Fixed()
		if e.def.Movement.TriggerRadius > 0 {
			s.updateMine(e)
		} else {
			s.moveAndCollideProjectile(e)
		}
	}
}

// moveAndCollideProjectile moves the projectile e by one tick, steering it if it is homing, and detonates it on the
// first block or enemy in its path.
func (s *State) moveAndCollideProjectile(e *simEntity) {
	if movement := e.def.Movement; movement.HomingAcceleration > 0 {
		if enemy := s.findAutoAimTarget(e); enemy != nil {
			e.Vel = e.Vel.Add(enemy.Pos.Sub(e.Pos).WithLen(movement.HomingAcceleration.Fixed())).WithLen(movement.Speed.Fixed())
			e.setFacing(e.Vel.X)
		}
	}
	end, _, isBlockHit := physics.CastRay(&s.Map.Map, game.BarrierKinds(e.def.Side), e.Pos, e.Pos.Add(e.Vel))
	displacement := end.Sub(e.Pos)
	earliestHitTime := world.One // the time of the earliest hit so far, as a fraction of the tick
	var victim *simEntity
	for enemy := range s.spatialIndex.queryNearbyEntities(e.Pos, computeSweptExtent(e.HalfSize, displacement)) {
		if !s.isVulnerable(enemy, e.Faction) {
			continue
		}
		// The enemy has already moved in this tick, so the sweep starts from its previous position.
		hitTime, isHit := physics.SweepBoxes(e.Box(), displacement, enemy.Box().Translate(enemy.Vel.Scale(-1, 1)), enemy.Vel)
		if isHit && (hitTime < earliestHitTime ||
			hitTime == earliestHitTime && (victim == nil || hasHitPriority(enemy, victim))) {
			earliestHitTime = hitTime
			victim = enemy
		}
	}
	if victim != nil {
		e.Pos = e.Pos.Add(displacement.Scale(int(earliestHitTime), int(world.One)))
		s.mode.onProjectileHit(s, e, victim)
		end = victim.Box().ClampPoint(e.Pos)
	}
	e.Pos = end
	if isBlockHit || victim != nil {
		s.detonateEntity(e)
	}
}

// hasHitPriority reports whether a is hit instead of b when a projectile reaches both simultaneously. The greater
// Pos.X, then the greater ID, wins, so the result does not depend on the order of iteration.
func hasHitPriority(a, b *simEntity) bool {
	return cmp.Or(cmp.Compare(a.Pos.X, b.Pos.X), cmp.Compare(a.ID, b.ID)) > 0
}

// updateMine moves mine until it lands. It detonates mine when an enemy is near after the arming delay, or when mine is
// inside a solid block.
func (s *State) updateMine(mine *simEntity) {
	displacement, collision := physics.MoveBox(&s.Map.Map, world.SolidKinds, mine.Box(), mine.Vel)
	mine.Pos = mine.Pos.Add(displacement)
	mine.Vel = displacement
	if collision.Y > 0 {
		mine.Vel = world.Vec{}
	}
	movement := mine.def.Movement
	isTriggered := false
	triggerRadius := movement.TriggerRadius.Fixed()
	for enemy := range s.spatialIndex.queryNearbyEntities(mine.Pos, world.Vec{X: triggerRadius, Y: triggerRadius}) {
		isTriggered = isTriggered || s.isVulnerable(enemy, mine.Faction) && enemy.IsNear(mine.Pos, triggerRadius)
	}
	isArmed := s.Tick >= mine.CreatedAt+movement.ArmingDelay
	if isArmed && isTriggered || s.Map.HasKindAt(mine.Pos.BlockPos(), world.SolidKinds) {
		s.detonateEntity(mine)
	}
}
