package sim

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/physics"
)

// findLander returns the humans' home, or nil if it has been destroyed.
func (s *State) findLander() *simEntity {
	return s.findNearestEntity(s.MapInfo.LanderPos.Centre(), world.One, (*simEntity).isHome)
}

// applyDeathPenalties sets p.RespawnAt, with a delay that grows with p's recent deaths. Outside the truce it also
// deducts p's share of DeathPenalty from the Lander's HP, down to DeathPenaltyFloor.
func (s *State) applyDeathPenalties(p *simPlayer) {
	humanRules := &s.rules.Human
	p.RecentDeaths = slices.DeleteFunc(p.RecentDeaths, func(diedAt game.Ticks) bool {
		return diedAt+humanRules.RespawnPenaltyWindow < s.Tick
	})
	delay := humanRules.RespawnDelay + humanRules.RespawnDelayPerDeath*game.Ticks(len(p.RecentDeaths))
	p.RespawnAt = s.Tick + min(delay, humanRules.MaxRespawnDelay)
	p.RecentDeaths = append(p.RecentDeaths, s.Tick)
	if lander := s.findLander(); lander != nil && !s.IsTruce {
		cost := rules.ApplyPercent(lander.MaxHP, humanRules.DeathPenalty) / game.Amount(s.countFactionPlayers(p.Faction))
		minHP := max(rules.ApplyPercent(lander.MaxHP, humanRules.DeathPenaltyFloor), 1)
		lander.HP = max(lander.HP-cost, min(lander.HP, minHP))
	}
}

// respawnPlayer creates a body for p at p's own beacon, or at the Lander if there is none.
func (s *State) respawnPlayer(p *simPlayer) {
	pos := s.computeSpawnPoint(p)
	if beacon := s.findNearestBeacon(p, p.ID); beacon != nil {
		pos = beacon.Pos
	}
	immunity := s.rules.Human.ImmunityDuration
	if s.Tick == 0 {
		immunity = 0
	}
	s.placeAndResetBody(p, s.createBody(p, "human", pos, immunity), pos)
}

// createBody creates p's body from the definition defName at pos. immunity is the duration of its immunity to damage.
func (s *State) createBody(p *simPlayer, defName string, pos world.Vec, immunity game.Ticks) *simEntity {
	body := s.createEntity(s.rules.Entities[defName], p.asDamageSource(), pos)
	p.BodyID = body.ID
	p.Pos = pos
	body.ImmuneUntil = s.Tick + immunity
	body.setFlag(game.FlagImmune, immunity > 0)
	return body
}

// computeSpawnPoint returns p's spawn point, which is left or right of the Lander depending on p.ID.
func (s *State) computeSpawnPoint(p *simPlayer) world.Vec {
	n := int(p.ID-1) % 8
	return s.MapInfo.LanderPos.Add((3+n/2)*(1-n%2*2)-n%2, 0).Centre()
}

// findNearestBeacon returns the working beacon of p's faction that is nearest to p's rally flag, or to p.Pos without a
// flag, or nil. If owner is not 0, only that player's beacons count.
func (s *State) findNearestBeacon(p *simPlayer, owner game.PlayerID) *simEntity {
	origin := p.Pos
	if p.HasRallyFlag {
		origin = p.RallyFlag.Centre()
	}
	return s.findNearestEntity(origin, unlimitedRange, func(e *simEntity) bool {
		return e.def.IsRespawnPoint && e.IsWorking() && e.Faction == p.Faction && (owner == 0 || e.Owner == owner)
	})
}

// placeAndResetBody moves body to the free position nearest to target, resets its movement and recall, and emits
// EventTeleported.
func (s *State) placeAndResetBody(p *simPlayer, body *simEntity, target world.Vec) {
	body.Pos = s.findFreePosition(target.BlockPos(), body.HalfSize)
	body.Knockback = world.Vec{}
	p.Movement = movementState{}
	p.RecallAt = 0
	p.Pos = body.Pos
	s.emitEvent(game.Event{Type: game.EventTeleported, Player: p.ID, Pos: body.Pos})
}

// findFreePosition returns the standing position nearest to origin at which a box of halfSize overlaps no solid block.
func (s *State) findFreePosition(origin world.Pos, halfSize world.Vec) world.Vec {
	computeStandingPoint := func(pos world.Pos) world.Vec {
		return world.Vec{X: pos.Centre().X, Y: pos.Add(0, 1).TopLeft().Y - halfSize.Y}
	}
	for r := range max(s.Map.Width, s.Map.Height) {
		for pos := range origin.Box().Expand(world.FromBlocks(r)).Blocks {
			isOnPerimeter := max(world.Abs(pos.X-origin.X), world.Abs(pos.Y-origin.Y)) == r
			if isOnPerimeter &&
				!physics.OverlapsSolid(&s.Map.Map, world.SolidKinds, world.NewCentredBox(computeStandingPoint(pos), halfSize)) {
				return computeStandingPoint(pos)
			}
		}
	}
	return computeStandingPoint(origin) // this fallback is never reached if the map has open sky
}

// handleRecallCommand cancels p's pending teleport to the Lander, or schedules one. If none is pending and body is
// within reach of the Lander, it teleports body to a beacon immediately instead.
func (s *State) handleRecallCommand(p *simPlayer, body *simEntity) game.RejectReason {
	lander := s.findLander()
	switch {
	case lander == nil:
	case p.RecallAt > 0:
		p.RecallAt = 0
	case !lander.IsNear(body.Pos, s.rules.Human.Reach.Fixed()):
		p.RecallAt = s.Tick + max(s.rules.Human.RecallDelay, 1)
	case s.findNearestBeacon(p, 0) == nil:
		return game.RejectNoBeacon
	default:
		s.teleportBody(p, body, s.findNearestBeacon(p, 0).Pos)
	}
	return ""
}

// updateRecall teleports body to its spawn point once p.RecallAt is reached.
func (s *State) updateRecall(p *simPlayer, body *simEntity) {
	if p.RecallAt > 0 && s.Tick >= p.RecallAt {
		s.teleportBody(p, body, s.computeSpawnPoint(p))
	}
	body.setFlag(game.FlagRecalling, p.RecallAt > 0)
}

// teleportBody moves body to target, with an EventTeleported at each end.
func (s *State) teleportBody(p *simPlayer, body *simEntity, target world.Vec) {
	s.emitEvent(game.Event{Type: game.EventTeleported, Player: p.ID, Pos: body.Pos})
	s.placeAndResetBody(p, body, target)
}
