package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/physics"
)

// pendingLash is a lash between its warning and its strike. StrikeAt is 0 if there is none.
type pendingLash struct {
	StrikeAt game.Ticks    `cbor:"At"`
	Origin   world.Pos     `cbor:"From"`
	Victim   game.EntityID `cbor:"Victim"`
}

// canLashReach reports whether e is within lash range of the block origin, and in a clear line unless e moves by
// MoveBore.
func (s *State) canLashReach(origin world.Pos, e *simEntity) bool {
	if !e.IsNear(origin.Centre(), s.rules.Lash.Range.Fixed()) {
		return false
	}
	_, hasLine := game.FindClearLine(&s.Map.Map, world.MineralKinds, origin.Centre(), e.Box())
	return hasLine || e.def.Movement != nil && e.def.Movement.Type == rules.MoveBore
}

// findLashOrigin returns the nearest block of working flesh from which a lash can hit e, and whether there is one.
func (s *State) findLashOrigin(e *simEntity) (world.Pos, bool) {
	searchRadius := (s.rules.Lash.Range.Fixed() + e.HalfSize.X).ToBlocks()
	return s.network.working.FindNearest(e.Pos.BlockPos(), searchRadius, func(pos world.Pos) bool {
		return s.canLashReach(pos, e)
	})
}

// startLash charges p for a lash at the reachable enemy that is nearest to cursor, within maxDistance of it. It
// schedules the strike, starts the cooldown and emits EventLashWarning.
func (s *State) startLash(p *simPlayer, cursor world.Pos, maxDistance world.Fixed) game.RejectReason {
	lashRules := &s.rules.Lash
	if s.Tick < p.LashReadyAt || p.PendingLash.StrikeAt > 0 {
		return game.RejectOnCooldown
	}
	victim := s.findNearestEntity(cursor.Centre(), maxDistance, func(e *simEntity) bool {
		if !s.isVulnerable(e, p.Faction) {
			return false
		}
		// A click beside a building is more likely a request to grow there, which damages the building by contact.
		if maxDistance != unlimitedRange && e.def.IsStationary() && !e.IsNear(cursor.Centre(), 0) {
			return false
		}
		_, ok := s.findLashOrigin(e)
		return ok
	})
	if victim == nil {
		return game.RejectNoTarget
	}
	if reason := p.payCost(rules.Resources{Energy: lashRules.EnergyCost}); reason != "" {
		return reason
	}
	origin, _ := s.findLashOrigin(victim)
	p.PendingLash = pendingLash{StrikeAt: s.Tick + lashRules.WarningDuration, Origin: origin, Victim: victim.ID}
	p.LashReadyAt = s.Tick + lashRules.Cooldown
	s.emitEvent(game.Event{
		Type: game.EventLashWarning, Player: p.ID, Entity: victim.ID, Pos: victim.Pos, Origin: origin.Centre(),
	})
	return ""
}

// resolveLash performs the strike of p's pending lash, which damages and slows the victim. It misses a victim that is
// out of range or behind terrain, and is cancelled if the victim is dead or no working flesh can be its origin.
func (s *State) resolveLash(p *simPlayer) {
	lashRules := &s.rules.Lash
	lash := p.PendingLash
	p.PendingLash = pendingLash{}
	victim := s.findEntity(lash.Victim)
	if victim == nil {
		return
	}
	if !s.network.working.Has(lash.Origin) { // the origin was destroyed or disconnected: try other flesh in range
		var ok bool
		lash.Origin, ok = s.findLashOrigin(victim)
		if !ok {
			return
		}
	}
	from, to := lash.Origin.Centre(), victim.Pos
	if s.canLashReach(lash.Origin, victim) {
		victim.SlowUntil = s.Tick + lashRules.SlowDuration
		s.damageEntity(victim, rules.MultiplyByBoost(lashRules.Damage, p.boost.LashDamage), p.asDamageSource())
	} else {
		limit := from.Add(to.Sub(from).WithLen(lashRules.Range.Fixed()))
		to, _, _ = physics.CastRay(&s.Map.Map, world.MineralKinds, from, limit)
	}
	s.emitEvent(game.Event{Type: game.EventLashStrike, Player: p.ID, Pos: to, Origin: from})
}
