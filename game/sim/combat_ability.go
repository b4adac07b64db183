package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// useAbility charges p for its class's ability, applies it aimed at cursor, and starts its cooldown. An ability that
// has no effect is refunded and rejected.
func (s *State) useAbility(p *simPlayer, cursor world.Pos) game.RejectReason {
	ability := &p.ResolveClass(s.rules).Ability
	cost := rules.Resources{Energy: ability.EnergyCost}
	if s.Tick < p.AbilityReadyAt {
		return game.RejectOnCooldown
	}
	if reason := p.payCost(cost); reason != "" {
		return reason
	}
	pos := p.Pos
	radius := ability.Radius.Fixed()
	hadEffect := true
	switch ability.Effect {
	case rules.EffectThrow:
		body := s.findEntity(p.BodyID)
		offset := cursor.Centre().Sub(p.Pos)
		body.ImmuneUntil = 0
		s.launchProjectile(ability.Entity.EntityDef, body, p.Pos.Add(offset.WithLen(min(offset.Len(), radius))))
		radius = 0
	case rules.EffectDrop:
		s.createEntity(ability.Entity.EntityDef, p.asDamageSource(), p.Pos)
		radius = ability.Entity.SightRadius.Fixed()
	case rules.EffectRepair:
		hadEffect = s.repairNearbyAllies(p, ability)
	case rules.EffectSurge:
		hadEffect = s.completeGrowthJobsNow(p, int(ability.GrowthCount))
	case rules.EffectFrenzy:
		p.FrenzyUntil = s.Tick + ability.Duration
		isOwnUnit := func(e *simEntity) bool { return e.Owner == p.ID && e.def.Role == rules.RoleUnit }
		hadEffect = s.findNearestEntity(p.Pos, unlimitedRange, isOwnUnit) != nil
	case rules.EffectCrust:
		pos = cursor.Centre()
		hadEffect = s.hardenArea(cursor, ability.Radius.ToBlocks())
	}
	if !hadEffect {
		p.FrenzyUntil = 0
		s.addResources(p, cost)
		return game.RejectNoEffect
	}
	p.AbilityReadyAt = s.Tick + ability.Cooldown
	event := game.Event{Type: game.EventAbilityUsed, Player: p.ID, Pos: pos, Radius: radius}
	if ability.Effect == rules.EffectSurge || ability.Effect == rules.EffectFrenzy {
		// These abilities have no position of their own, and the camera's position is private.
		event.Audience = p.Faction
	}
	s.emitEvent(event)
	return ""
}

// repairNearbyAllies heals the buildings and units of p's faction within ability's radius, and reports whether any
// gained HP.
func (s *State) repairNearbyAllies(p *simPlayer, ability *rules.Ability) (hadEffect bool) {
	for _, e := range s.Entities {
		isRepairable := (e.def.Role == rules.RoleBuilding || e.def.Role == rules.RoleUnit) && !e.HasFlag(game.FlagDead)
		if e.Faction == p.Faction && isRepairable && e.IsNear(p.Pos, ability.Radius.Fixed()) {
			hadEffect = s.healEntity(e, ability.HealAmount) || hadEffect
		}
	}
	return hadEffect
}

// completeGrowthJobsNow completes up to maxBlocks of p's growth jobs in this tick, at their usual cost. It reports
// whether it completed any.
func (s *State) completeGrowthJobsNow(p *simPlayer, maxBlocks int) bool {
	grownCount := 0
	for grownCount < maxBlocks {
		s.startQueuedJobs(p, p.WorkerCount)
		remainingCount := maxBlocks - grownCount
		completedCount := s.finishDueJobs(p, func(j game.Job) bool {
			if j.Type == game.JobGrow {
				remainingCount--
			}
			return j.Type == game.JobGrow && remainingCount >= 0
		})
		if completedCount == 0 {
			break
		}
		grownCount += completedCount
	}
	return grownCount > 0
}

// hardenArea turns each block within radius blocks of centre that passes checkHardening into shell, and reports whether
// any block changed.
func (s *State) hardenArea(centre world.Pos, radius int) (hadEffect bool) {
	for pos := range centre.Box().Expand(world.FromBlocks(radius)).Blocks {
		if pos.DistanceSquared(centre) <= radius*radius && s.checkHardening(pos) == "" {
			s.setBlock(pos, world.Block{Kind: world.Shell, Owner: s.Map.At(pos).Owner})
			hadEffect = true
		}
	}
	return hadEffect
}
