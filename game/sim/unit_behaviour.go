package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/physics"
)

// pursuitRange is the maximum distance of an enemy that a unit leaves its route to pursue.
const pursuitRange = 7 * world.One

// updateUnit runs one tick of unit: it periodically chooses a target and a route, then detonates, falls or moves.
func (s *State) updateUnit(unit *simEntity) {
	if s.isPeriodicTick(rules.Second/2, int(unit.ID)) {
		s.choosePursuitTarget(unit)
		s.updateRoute(unit)
	}
	if s.shouldDetonate(unit) {
		s.detonateEntity(unit)
		return
	}
	desiredVelocity := unit.Knockback
	unit.Knockback = unit.Knockback.Scale(4, 5)
	unit.setFlag(game.FlagTunnelling, false)
	speed := unit.def.Movement.Speed.Fixed()
	if unit.def.Movement.SpeedInFlesh > 0 && s.Map.HasKindAt(unit.Pos.BlockPos(), world.LivingKinds) {
		speed = unit.def.Movement.SpeedInFlesh.Fixed()
	}
	speed = rules.MultiplyByBoost(s.applySlowdown(unit, speed), s.lookupFrenzyBoost(unit))
	switch {
	case unit.def.Movement.Type == rules.MoveCrawl && !s.hasAdjacentSupport(unit.Pos.BlockPos()) && len(unit.Route) == 0:
		desiredVelocity.Y += 2 * speed
	case unit.HasFlag(game.FlagFiring) && !unit.Target.IsBlock && unit.Target.Entity == unit.PursuedID:
		// The unit stands still while it fires at the enemy that it pursues.
	default:
		desiredVelocity = desiredVelocity.Add(s.advanceAlongRoute(unit, speed))
	}
	unit.Vel = desiredVelocity
	if desiredVelocity != (world.Vec{}) {
		unit.Vel, _ = physics.MoveBox(&s.Map.Map, game.BarrierKinds(unit.def.Side), unit.Box(), desiredVelocity)
		unit.Pos = unit.Pos.Add(unit.Vel)
		unit.setFacing(unit.Vel.X)
	}
}

// choosePursuitTarget sets unit.PursuedID to the nearest vulnerable enemy within pursuitRange that unit can approach,
// or 0. Siege units pursue only buildings and homes.
func (s *State) choosePursuitTarget(unit *simEntity) {
	unit.PursuedID = 0
	pursued := s.findNearestEntity(unit.Pos, pursuitRange, func(other *simEntity) bool {
		if !s.isVulnerable(other, unit.Faction) || unit.def.Explosion != nil && !other.def.IsStationary() {
			return false
		}
		if unit.def.Movement.Type == rules.MoveBore { // a MoveBore unit pursues only targets near the rally flag
			p := s.findPlayer(unit.Owner)
			return p.HasRallyFlag && other.IsNear(p.RallyFlag.Centre(), pursuitRange/2)
		}
		_, hasLine := s.findLineOfFire(unit, other.Box())
		return hasLine || unit.def.Movement.Type == rules.MoveCrawl && other.IsNear(unit.Pos, pursuitRange/2)
	})
	if pursued != nil {
		unit.PursuedID = pursued.ID
	}
}

// chooseDestination returns the block that unit should move to, and the Manhattan distance that counts as arrival.
func (s *State) chooseDestination(unit *simEntity) (pos world.Pos, tolerance int) {
	p := s.findPlayer(unit.Owner)
	if unit.def.Explosion == nil { // different tolerances keep small units from stacking in one block
		tolerance = 1 + int(unit.ID)%3
	}
	if pursued := s.findEntity(unit.PursuedID); pursued != nil {
		return pursued.Box().ClampPoint(unit.Pos).BlockPos(), 0
	}
	if p.HasRallyFlag {
		return p.RallyFlag, tolerance
	}
	if body := s.findEntity(p.BodyID); body != nil && unit.def.Movement.FollowsOwner {
		return body.Pos.BlockPos(), tolerance
	}
	if spawner := s.findEntity(unit.SpawnerID); spawner != nil {
		return spawner.Pos.BlockPos(), 3
	}
	return unit.Pos.BlockPos(), 0
}

// shouldDetonate reports whether unit is a siege unit that has reached its target or a wall on its route. A MoveBore
// unit ignores walls, and also detonates at an organ on its route or, without a target, at the rally flag.
func (s *State) shouldDetonate(unit *simEntity) bool {
	if unit.def.Explosion == nil {
		return false
	}
	pursued := s.findEntity(unit.PursuedID)
	if pursued != nil && pursued.IsNear(unit.Pos, unit.def.Explosion.Radius.Fixed()*3/5) {
		return true
	}
	current := unit.Pos.BlockPos()
	if unit.def.Movement.Type == rules.MoveBore {
		p := s.findPlayer(unit.Owner)
		return len(unit.Route) > 0 && s.network.organs.Has(unit.Route[0]) ||
			unit.PursuedID == 0 && p.HasRallyFlag && current.ManhattanDistance(p.RallyFlag) <= 1
	}
	return len(unit.Route) > 0 && s.Map.At(unit.Route[0]).Kind == world.Wall
}

// advanceAlongRoute returns unit's displacement along its route in this tick, and removes a reached block from the
// route. It returns zero if it tunnels through the next block, or discards an invalid route.
func (s *State) advanceAlongRoute(unit *simEntity, speed world.Fixed) world.Vec {
	if len(unit.Route) == 0 {
		return world.Vec{}
	}
	next := unit.Route[0]
	if next.ManhattanDistance(unit.Pos.BlockPos()) > 1 || s.computeStepCost(unit, unit.Pos.BlockPos(), next) == 0 {
		// The unit was knocked off its route, or the next block has become impassable.
		unit.Route = nil
		unit.NextRouteAt = 0
		unit.NextActionAt = 0
		return world.Vec{}
	}
	if s.Map.HasKindAt(next, game.BarrierKinds(unit.def.Side)) {
		s.tunnelThroughBlock(unit, next)
		return world.Vec{}
	}
	offset := next.Centre().Sub(unit.Pos)
	if offset.LenSquared() > int64(speed)*int64(speed) {
		return offset.WithLen(speed)
	}
	unit.Route = unit.Route[1:]
	return offset
}

// tunnelThroughBlock runs one tick of unit's digging at pos, and destroys that block after DigDuration unless an organ
// covers it. A MoveBore unit needs that time only for shell.
func (s *State) tunnelThroughBlock(unit *simEntity, pos world.Pos) {
	unit.Flags |= game.FlagTunnelling
	unit.Aim = pos.Centre()
	isBorer := unit.def.Movement.Type == rules.MoveBore
	if unit.NextActionAt == 0 && (!isBorer || s.Map.At(pos).Kind == world.Shell) {
		unit.NextActionAt = s.Tick + rules.DivideByBoost(unit.def.Movement.DigDuration, s.lookupFrenzyBoost(unit))
	}
	if s.Tick < unit.NextActionAt || s.network.organs.Has(pos) {
		return
	}
	unit.NextActionAt = 0
	s.destroyBlock(pos, unit.asDamageSource())
	if above := pos.Add(0, -1); isBorer && pos.Y == unit.Pos.BlockPos().Y && s.Map.HasKindAt(above, world.GroundKinds) {
		s.breakBlock(above) // make the tunnel tall enough for a human
	}
}

// lookupFrenzyBoost returns the boost that the unit e has from its owner's active frenzy ability, or 0.
func (s *State) lookupFrenzyBoost(e *simEntity) rules.Percent {
	if p := s.findPlayer(e.Owner); e.def.Role == rules.RoleUnit && s.Tick < p.FrenzyUntil {
		return p.ResolveClass(s.rules).Ability.SpeedBoost
	}
	return 0
}
