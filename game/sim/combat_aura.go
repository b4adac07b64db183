package sim

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// auraInterval is the time between applications of auras and of flesh contact damage. All auras apply in the same tick,
// so that overlapping ones can be prevented from stacking.
const auraInterval = rules.Second / 5

// applyAurasAndFleshDamage applies each stationary entity's aura, and damages those of the humans that touch working
// flesh. It runs once per auraInterval.
func (s *State) applyAurasAndFleshDamage() {
	if !s.isPeriodicTick(auraInterval, 0) {
		return
	}
	var damagedBlocks []world.Pos
	for _, e := range s.Entities {
		if !e.def.IsStationary() || e.HasFlag(game.FlagDead) {
			continue
		}
		if e.Faction != game.FactionVirus {
			s.applyFleshContactDamage(e)
		}
		aura := e.def.Aura
		if aura == nil {
			continue
		}
		if aura.SustainDuration > 0 && e.DisconnectedAt > 0 && !e.HasFlag(game.FlagInactive) &&
			s.Tick >= e.DisconnectedAt+aura.SustainDuration {
			s.network.isDirty = true // aura.SustainDuration has elapsed, so the working flesh must be recomputed
		}
		e.setFlag(game.FlagFiring, false)
		if aura.HealRate > 0 && e.IsWorking() {
			s.applyHealingAura(e)
		}
		if aura.DamageRate > 0 && e.IsWorking() {
			damagedBlocks = s.applyDamageAura(e, damagedBlocks)
		}
	}
}

// isInAura reports whether box is within the radius of e's aura and, if the aura requires it, in a clear line.
func (s *State) isInAura(e *simEntity, box world.Box) bool {
	aura := e.def.Aura
	if !box.ClampPoint(e.Pos).IsWithin(e.Pos, aura.Radius.Fixed()) {
		return false
	}
	if !aura.NeedsLineOfSight {
		return true
	}
	_, hasLine := s.findLineOfFire(e, box)
	return hasLine
}

// applyHealingAura heals the allied bodies within the radius of e's aura.
func (s *State) applyHealingAura(e *simEntity) {
	for _, p := range s.Players {
		body := s.findEntity(p.BodyID)
		if body != nil && p.Faction == e.Faction && e.IsNear(body.Pos, e.def.Aura.Radius.Fixed()) &&
			s.healEntity(body, e.def.Aura.HealRate.PerTick()*game.Amount(auraInterval)) {
			e.Flags |= game.FlagFiring
		}
	}
}

// applyDamageAura damages the enemies and enemy flesh in e's aura that no other aura has damaged in this tick, if e's
// owner can pay the energy. It appends the blocks that it damaged to damagedBlocks, and returns that slice.
func (s *State) applyDamageAura(e *simEntity, damagedBlocks []world.Pos) []world.Pos {
	aura := e.def.Aura
	damage := aura.DamageRate.PerTick() * game.Amount(auraInterval)
	tryPayEnergy := func() bool {
		if !e.HasFlag(game.FlagFiring) {
			e.setFlag(game.FlagFiring, s.trySpendOwnerEnergy(e, aura.EnergyDrain.PerTick()*game.Amount(auraInterval)))
		}
		return e.HasFlag(game.FlagFiring)
	}
	for _, enemy := range s.Entities {
		if enemy.Faction != e.Faction && enemy.LastAuraHitAt != s.Tick &&
			s.isVulnerable(enemy, e.Faction) && s.isInAura(e, enemy.Box()) && tryPayEnergy() {
			enemy.LastAuraHitAt = s.Tick
			s.damageEntity(enemy, damage, e.asDamageSource())
		}
	}
	if e.Faction == game.FactionVirus {
		return damagedBlocks
	}
	first := len(damagedBlocks)
	for pos := range world.NewCentredBox(e.Pos, world.Vec{}).Expand(aura.Radius.Fixed()).Blocks {
		if s.network.flesh.Has(pos) && !s.network.organs.Has(pos) && s.isInAura(e, pos.Box()) &&
			!slices.Contains(damagedBlocks[:first], pos) && tryPayEnergy() {
			damagedBlocks = append(damagedBlocks, pos)
		}
	}
	for _, pos := range damagedBlocks[first:] {
		s.damageBlock(pos, damage, e.asDamageSource())
	}
	return damagedBlocks
}

// findGrowthSlowdown returns the extra growth time that an aura imposes on the block at pos, or 0.
func (s *State) findGrowthSlowdown(pos world.Pos) rules.Percent {
	for _, e := range s.Entities {
		if aura := e.def.Aura; aura != nil && aura.GrowthSlowdown > 0 && e.IsWorking() && s.isInAura(e, pos.Box()) {
			return aura.GrowthSlowdown
		}
	}
	return 0
}

// applyFleshContactDamage damages the human building or Lander e once for each block of working flesh that shares an
// edge with it, up to MaxContactBlocks.
func (s *State) applyFleshContactDamage(e *simEntity) {
	first, last := e.Box().ComputeBlockRange()
	remainingBlocks := int(s.rules.Virus.MaxContactBlocks)
	for pos := range e.Box().Expand(world.One).Blocks {
		isCorner := (pos.X < first.X || pos.X > last.X) && (pos.Y < first.Y || pos.Y > last.Y)
		if remainingBlocks > 0 && s.network.working.Has(pos) && !isCorner {
			remainingBlocks--
			source := damageSource{Player: game.PlayerID(s.Map.At(pos).Owner), Faction: game.FactionVirus}
			s.damageEntity(e, s.rules.Virus.ContactDamageRate.PerTick()*game.Amount(auraInterval), source)
		}
	}
}
