package sim

import (
	"cmp"
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/terrain"
)

// survivalMode gives each player one life inside a shrinking ring.
type survivalMode struct{ freeForAllMode }

func (m survivalMode) createWorld(s *State, players []game.PlayerInfo) {
	survival := &s.rules.Survival
	playerCount := len(players)
	generated := terrain.Generate(s.Seed, terrain.Config{
		Width:      int(survival.Width) + int(survival.WidthPerPlayer)*playerCount,
		Height:     int(survival.Height),
		SurfaceRow: int(survival.SurfaceRow),
	})
	s.initMap(generated.Map, &game.MapInfo{SurfaceRows: generated.SurfaceRows, LanderPos: generated.Lander})
	s.Ring.Centre = generated.Lander.TopLeft()
	m.shrinkRingAndSpreadFlesh(s)
	s.SpawnPositions = make([]world.Pos, playerCount)
	for i := range playerCount { // assign evenly spaced spawn columns to the players in random order
		x := s.Map.Width * (2*i + 1) / (2 * playerCount)
		j := s.Rand.IntN(i + 1)
		s.SpawnPositions[i] = s.SpawnPositions[j]
		s.SpawnPositions[j] = world.Pos{X: x, Y: generated.SurfaceRows[x] - 1}
	}
	s.createBuriedRelic()
	// Crates avoid the outer sixths of the map, whose players already have the advantage of only one neighbour.
	for i := range playerCount * int(survival.CratesPerPlayer) {
		x := s.Map.Width/6 + s.Map.Width*(2*i+1)/(3*playerCount*int(survival.CratesPerPlayer))
		s.dropCrate(world.Pos{X: x, Y: generated.SurfaceRows[x] - 6})
	}
}

func (m survivalMode) initPlayer(s *State, p *simPlayer) {
	m.assignSoloFaction(s, p, true)
	pos := s.SpawnPositions[p.ID-1]
	if s.Map.At(pos).Kind == world.Spike {
		s.clearBlock(pos)
	}
	body := s.createBody(p, "survivor", pos.Centre(), s.rules.Human.ImmunityDuration)
	body.setFacing(s.Ring.Centre.X - body.Pos.X)
	s.placeAndResetBody(p, body, body.Pos)
	for _, def := range s.rules.Pickups() {
		if def.Gear.IsWeapon() {
			p.Weapons = append(p.Weapons, newWeaponSlot(def))
		}
	}
}

func (m survivalMode) applyCommand(s *State, p *simPlayer, c game.Command) game.RejectReason {
	if !p.IsEliminated && (c.Op == game.OpDig || c.Op == game.OpPlaceBlock) {
		return s.validateAndEnqueueJob(p, game.Job{Type: game.JobDig, Pos: c.Pos})
	}
	return m.freeForAllMode.applyCommand(s, p, c)
}

func (survivalMode) updateBody(s *State, p *simPlayer, body *simEntity) {
	p.Resources = s.rules.Economy.MaxResources // refill the resources in each tick, so that digging is free
	s.removeBonusesAndSyncFlags(p, body, func(b game.Bonus) bool { return b.ExpiresAt != 0 && b.ExpiresAt <= s.Tick })
	if body.HasFlag(game.FlagStunned) { // ignore the inputs, but keep them for when the stun ends
		horizontal, vertical := p.HorizontalInput, p.VerticalInput
		p.HorizontalInput = axisInput{}
		p.VerticalInput = axisInput{}
		p.Movement.JumpUntil = 0
		s.moveHumanBody(p, body)
		horizontal.consumeTick(0, false)
		vertical.consumeTick(0, false)
		p.HorizontalInput = horizontal
		p.VerticalInput = vertical
	} else {
		s.moveHumanBody(p, body)
	}
	s.applyBodyContactDamage(body)
}

// onProjectileHit marks a hit as critical if the projectile is not homing and its path passes near victim's centre.
func (survivalMode) onProjectileHit(s *State, projectile, victim *simEntity) {
	toVictim := victim.Pos.Sub(projectile.Pos)
	crossProduct := int64(toVictim.X)*int64(projectile.Vel.Y) - int64(toVictim.Y)*int64(projectile.Vel.X)
	missDistance := crossProduct / int64(max(projectile.Vel.Len(), 1))
	isHoming := projectile.def.Movement.HomingAcceleration != 0
	if max(missDistance, -missDistance) <= int64(s.rules.Survival.CritRadius) && !isHoming {
		projectile.PursuedID = victim.ID
		s.findPlayer(projectile.Owner).Stats.CriticalHits++
		s.emitEvent(game.Event{
			Type: game.EventCriticalHit, Player: projectile.Owner,
			Victim: victim.Owner, Entity: victim.ID, Pos: victim.Pos,
		})
	}
}

func (survivalMode) onBodyDestroyed(s *State, p *simPlayer, source damageSource) {
	deathExplosion := s.findBonusGear(p, rules.BonusDeathExplosion)
	s.eliminatePlayer(p, source)
	s.EliminationOrder = append(s.EliminationOrder, p.ID)
	p.Stats.Rank = len(s.Players) + 1 - len(s.EliminationOrder)
	if deathExplosion != nil {
		s.detonateEntity(s.createEntity(deathExplosion.Projectile.EntityDef, p.asDamageSource(), p.Pos))
	}
}

func (m survivalMode) onTick(s *State) {
	m.shrinkRingAndSpreadFlesh(s)
	s.updatePickups()
	for _, p := range s.Players {
		if body := s.findEntity(p.BodyID); body != nil && !s.Ring.Contains(body.Pos) {
			s.damageEntity(body, s.rules.Survival.RingDamageRate.PerTick(), damageSource{})
		}
	}
}

// shrinkRingAndSpreadFlesh updates the ring's radius. After ShrinkStartTick, it fills the blocks outside the ring with
// neutral flesh, except bedrock and scorched or occupied blocks.
func (survivalMode) shrinkRingAndSpreadFlesh(s *State) {
	survival := &s.rules.Survival
	toFarCorner := world.Pos{X: s.Map.Width, Y: s.Map.Height}.TopLeft().Sub(s.Ring.Centre)
	maxRadius := world.Vec{X: max(toFarCorner.X, s.Ring.Centre.X), Y: max(toFarCorner.Y, s.Ring.Centre.Y)}.Len()
	duration := survival.ShrinkEndTick - survival.ShrinkStartTick
	remaining := min(max(survival.ShrinkEndTick-s.Tick, 0), duration)
	s.Ring.Radius = maxRadius.Scale(int(remaining), int(duration))
	if s.Tick <= survival.ShrinkStartTick {
		return
	}
	const sweepTicks = 8 // each row is visited once in this many ticks
	for y := int(s.Tick) % sweepTicks; y < s.Map.Height; y += sweepTicks {
		for x := range s.Map.Width {
			pos := world.Pos{X: x, Y: y}
			if s.Ring.Contains(pos.Centre()) || s.Map.HasKindAt(pos, world.LivingKinds|1<<world.Bedrock) ||
				s.ScorchedUntil[pos] > s.Tick || s.hasDamageableEntityAt(pos) {
				continue
			}
			s.setBlock(pos, world.Block{Kind: world.Flesh})
			for _, f := range s.Factions[game.FactionVirus:] { // every faction sees the neutral flesh
				f.KnownMap.Set(pos, world.Block{Kind: world.Flesh})
			}
		}
	}
}

// hasDamageableEntityAt reports whether a damageable entity overlaps the block at pos.
func (s *State) hasDamageableEntityAt(pos world.Pos) bool {
	overlaps := func(e *simEntity) bool { return e.def.IsDamageable() && e.Box().Overlaps(pos.Box()) }
	return s.findNearestEntity(pos.Centre(), world.One, overlaps) != nil
}

// updateMatchStatus ends the match when at most one player is left, or at the time limit. Survivors rank by HP.
func (survivalMode) updateMatchStatus(s *State) {
	s.AliveCount = len(s.Players) - len(s.EliminationOrder)
	if s.AliveCount > 1 && s.Tick < s.rules.Survival.TimeLimit {
		return
	}
	ranking := slices.Clone(s.EliminationOrder)
	for _, p := range s.Players {
		if !p.IsEliminated {
			ranking = append(ranking, p.ID)
			p.Stats.EndedAt = s.Tick
		}
	}
	lookupHP := func(id game.PlayerID) game.Amount { return s.findEntity(s.findPlayer(id).BodyID).HP }
	survivors := ranking[len(s.EliminationOrder):]
	slices.SortStableFunc(survivors, func(a, b game.PlayerID) int { return cmp.Compare(lookupHP(a), lookupHP(b)) })
	slices.Reverse(ranking)
	s.finishMatch(game.FactionNeutral, game.EndByElimination)
	for i, id := range ranking {
		s.findPlayer(id).Stats.Rank = i + 1
		if i == 0 {
			s.Result.Winner = s.FactionOf(id)
		}
	}
	s.Result.Ranking = ranking
}
