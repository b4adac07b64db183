package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// countSpawnedUnits returns the number of existing units of def that spawner made.
func (s *State) countSpawnedUnits(spawner *simEntity, def *rules.EntityDef) (count int) {
	for _, e := range s.Entities {
		if e.SpawnerID == spawner.ID && e.def == def {
			count++
		}
	}
	return count
}

// updateSpawner runs one tick of spawner's production. It makes one unit at a time: ordered siege units first, then
// small units.
func (s *State) updateSpawner(spawner *simEntity) {
	spawnerDef := spawner.def.Spawner
	switch {
	case !spawner.IsWorking():
	case spawner.NextActionAt > 0 && s.Tick >= spawner.NextActionAt:
		def := spawnerDef.SmallUnit.EntityDef
		spawner.NextActionAt = 0
		if spawner.IsMakingSiegeUnit {
			def = spawnerDef.SiegeUnit.EntityDef
			spawner.PendingOrders--
		}
		unit := s.createEntity(def, spawner.asDamageSource(), spawner.Pos.BlockPos().Centre())
		unit.SpawnerID = spawner.ID
		s.emitEntityReady(unit)
	case spawner.NextActionAt > 0:
	case spawner.PendingOrders > 0:
		spawner.NextActionAt = s.Tick + max(spawnerDef.SiegeUnit.BuildDuration, 1)
		spawner.IsMakingSiegeUnit = true
	case s.isPeriodicTick(rules.Second/2, int(spawner.ID)) && s.tryBuySmallUnit(spawner):
		spawner.NextActionAt = s.Tick + max(spawnerDef.SmallUnit.BuildDuration, 1)
		spawner.IsMakingSiegeUnit = false
	}
}

// tryBuySmallUnit charges spawner's owner for a small unit, and reports whether it did. It fails if spawner is paused
// or at its unit limit, or if the owner is eliminated, cannot pay, or has no more energy than UnitEnergyReserve.
func (s *State) tryBuySmallUnit(spawner *simEntity) bool {
	p := s.findPlayer(spawner.Owner)
	if spawner.HasFlag(game.FlagPaused) || p.IsEliminated || p.Resources.Energy <= s.rules.Economy.UnitEnergyReserve {
		return false
	}
	def := spawner.def.Spawner.SmallUnit.EntityDef
	return s.countSpawnedUnits(spawner, def) < int(def.MaxCount) && p.payCost(p.ComputePrice(s.rules, def)) == ""
}

// orderSiegeUnit charges p for the siege unit def, and queues it at p's spawner with the fewest pending orders.
func (s *State) orderSiegeUnit(p *simPlayer, def *rules.EntityDef) game.RejectReason {
	var best *simEntity
	reason := game.RejectNeedsSpawner
	for _, e := range s.Entities {
		if e.Owner != p.ID || e.def.Spawner == nil || e.def.Spawner.SiegeUnit.EntityDef != def || !e.IsWorking() {
			continue
		}
		reason = game.RejectCountLimit
		hasCapacity := int(e.PendingOrders)+s.countSpawnedUnits(e, def) < min(int(def.MaxCount), 255)
		if hasCapacity && (best == nil || e.PendingOrders < best.PendingOrders) {
			best = e
		}
	}
	if best == nil {
		return reason
	}
	reason = p.payCost(p.ComputePrice(s.rules, def))
	if reason == "" {
		best.PendingOrders++
	}
	return reason
}

// toggleSpawner pauses or resumes p's spawner at pos.
func (s *State) toggleSpawner(p *simPlayer, pos world.Pos) game.RejectReason {
	e := s.findOwnBuildingAt(p, pos)
	if e == nil || e.def.Spawner == nil {
		return game.RejectNothingOwned
	}
	e.Flags ^= game.FlagPaused
	return ""
}
