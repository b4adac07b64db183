package sim

import (
	"cmp"
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// maxMass caps a cell's mass, so that sums cannot overflow under any rules.
const maxMass = 1_000_000

// arenaMode is an endless match in a circular cavern. Cells gain mass by eating nutrients and by shooting each other.
type arenaMode struct{ freeForAllMode }

func (arenaMode) createWorld(s *State, _ []game.PlayerInfo) {
	const dirtThickness, rockThickness = 2, 8
	radius := int(s.rules.Arena.Radius)
	blockMap := world.NewMutableMap(2*(radius+rockThickness), 2*(radius+rockThickness), world.Stone)
	centre := world.Pos{X: blockMap.Width / 2, Y: blockMap.Height / 2}
	s.Ring = game.Ring{Centre: centre.TopLeft(), Radius: world.FromBlocks(radius)}
	for pos := range centre.Box().Expand(world.FromBlocks(radius + dirtThickness + 1)).Blocks {
		if s.Ring.Contains(pos.Centre()) {
			blockMap.Set(pos, world.Block{Kind: world.Air})
		} else if pos.Centre().IsWithin(s.Ring.Centre, world.FromBlocks(radius+s.Rand.IntBetween(1, dirtThickness+1))) {
			blockMap.Set(pos, world.Block{Kind: world.Dirt})
		}
	}
	s.initMap(blockMap.Freeze(), &game.MapInfo{SurfaceRows: make([]int, blockMap.Width), LanderPos: centre})
	for layer, maxCount := range s.rules.Arena.MaxNutrients {
		s.NutrientLayers = append(s.NutrientLayers, nutrientLayer{Mask: world.NewMask(&blockMap.Map)})
		s.spawnNutrients(layer, 2*int(maxCount))
	}
}

func (m arenaMode) initPlayer(s *State, p *simPlayer) {
	m.assignSoloFaction(s, p, false)
	m.startRun(s, p)
}

// startRun resets p's state and creates its cell, at the random candidate position that is farthest from other cells.
func (m arenaMode) startRun(s *State, p *simPlayer) {
	const candidateCount = 8
	var pos world.Vec
	bestClearance := int64(-1)
	for range candidateCount {
		candidate := s.pickRandomPositionInRing(s.Ring.Radius * 7 / 8).Centre()
		clearance := int64(unlimitedRange) * int64(unlimitedRange) // squared distance to the nearest cell
		for _, other := range s.Players {
			if other.BodyID != 0 {
				clearance = min(clearance, other.Pos.Sub(candidate).LenSquared())
			}
		}
		if clearance > bestClearance {
			pos = candidate
			bestClearance = clearance
		}
	}
	p.IsEliminated = false
	p.Stats = game.Stats{StartedAt: s.Tick}
	p.FireUntil = 0
	p.PrivateState = game.PrivateState{Weapons: []game.Weapon{newWeaponSlot(s.rules.Entities["spout"])}}
	body := s.createBody(p, "cell", pos, s.rules.Arena.SpawnProtectionDuration)
	p.Mass = 0
	s.addMassAndResize(p, body, int(s.rules.Arena.StartMass))
	s.emitEvent(game.Event{Type: game.EventTeleported, Player: p.ID, Pos: pos})
}

// pickRandomPositionInRing returns a uniformly random block within radius of the ring's centre.
func (s *State) pickRandomPositionInRing(radius world.Fixed) world.Pos {
	for r := radius.ToBlocks(); ; {
		offset := world.Pos{X: s.Rand.IntBetween(-r, r), Y: s.Rand.IntBetween(-r, r)}
		if offset.DistanceSquared(world.Pos{}) <= r*r {
			return s.Ring.Centre.BlockPos().Add(offset.X, offset.Y)
		}
	}
}

// addMassAndResize adds delta, which may be negative, to p's mass, up to maxMass. It updates PeakMass and body's size.
func (s *State) addMassAndResize(p *simPlayer, body *simEntity, delta int) {
	arena := &s.rules.Arena
	p.Mass = min(p.Mass+delta, maxMass)
	p.Stats.PeakMass = max(p.Stats.PeakMass, p.Mass)
	radius := world.Fixed(min(int64(arena.RadiusScale)*world.Sqrt(int64(p.Mass)<<8)>>4, int64(arena.MaxCellRadius)))
	body.HalfSize = world.Vec{X: max(radius, world.One/2), Y: max(radius, world.One/2)}
}

func (m arenaMode) applyCommand(s *State, p *simPlayer, c game.Command) game.RejectReason {
	if c.Op == game.OpRejoin && p.IsEliminated && s.Tick >= p.Stats.EndedAt+game.RejoinDelay {
		m.startRun(s, p)
	}
	return m.freeForAllMode.applyCommand(s, p, c)
}

// updateBody moves the cell within the ring, blending its velocity towards the input so that turns are smooth. The cell
// then eats nutrients, and once per second its mass above DecayThreshold decays.
func (arenaMode) updateBody(s *State, p *simPlayer, body *simEntity) {
	arena := &s.rules.Arena
	previousPos := body.Pos
	speedRange := (arena.MaxSpeed - arena.MinSpeed).Fixed()
	speed := arena.MaxSpeed.Fixed() - speedRange.Scale(int(body.HalfSize.X), int(arena.MaxCellRadius))
	desiredVelocity := world.Vec{
		X: p.HorizontalInput.consumeTick(speed, false),
		Y: p.VerticalInput.consumeTick(speed, false),
	}
	if desiredVelocity.X != 0 && desiredVelocity.Y != 0 {
		desiredVelocity = desiredVelocity.WithLen(min(desiredVelocity.Len(), speed))
	}
	body.Pos = previousPos.Add(body.Vel.Scale(3, 4)).Add(desiredVelocity.Scale(1, 4)).Add(body.Knockback)
	if maxDistance := s.Ring.Radius - max(body.HalfSize.X, world.One); !body.Pos.IsWithin(s.Ring.Centre, maxDistance) {
		body.Pos = s.Ring.Centre.Add(body.Pos.Sub(s.Ring.Centre).WithLen(maxDistance))
	}
	body.Vel = body.Pos.Sub(previousPos)
	body.Knockback = world.Vec{}
	body.setFacing(desiredVelocity.X)
	s.eatNutrients(p, body)
	excess := p.Mass - int(max(arena.DecayThreshold, arena.MinMass))
	if excess > 0 && s.isPeriodicTick(rules.Second, int(p.ID)) {
		s.addMassAndResize(p, body,
			-(excess*int(arena.DecayPercent)+s.Rand.IntN(int(rules.HundredPercent)))/int(rules.HundredPercent))
	}
}

func (arenaMode) payShotCost(s *State, p *simPlayer) game.RejectReason {
	cost := s.rules.Arena.ComputeShotCost(p.Mass)
	if p.Mass-cost < int(s.rules.Arena.MinMass) {
		return game.RejectNeedsMass
	}
	s.addMassAndResize(p, s.findEntity(p.BodyID), -cost)
	return ""
}

// onProjectileHit transfers mass from victim to the shooter, in an amount that grows with victim's mass. It knocks
// victim back, and destroys it below MinMass.
func (arenaMode) onProjectileHit(s *State, projectile, victim *simEntity) {
	arena := &s.rules.Arena
	shooter, victimOwner := s.findPlayer(projectile.Owner), s.findPlayer(victim.Owner)
	body := s.findEntity(shooter.BodyID)
	if body == nil || body.CreatedAt > projectile.CreatedAt { // the shooter has been eliminated since it fired projectile
		return
	}
	transfer := int(arena.HitBaseMass) + rules.ApplyPercent(victimOwner.Mass, arena.HitMassPercent)
	transfer = min(transfer, victimOwner.Mass, maxMass-shooter.Mass)
	s.addMassAndResize(victimOwner, victim, -transfer)
	s.addMassAndResize(shooter, body, transfer)
	shooter.Stats.MassTaken += transfer
	victim.DamagedAt = s.Tick
	victim.Knockback = projectile.Vel.WithLen(arena.Knockback.Fixed())
	s.emitEvent(game.Event{
		Type: game.EventHit, Entity: victim.ID, DefID: victim.DefID, Player: shooter.ID, Victim: victimOwner.ID,
		Pos: projectile.Pos, Amount: game.Amount(min(transfer, 99999)) * rules.OnePoint,
	})
	if victimOwner.Mass < int(arena.MinMass) {
		s.destroyEntity(victim, projectile.asWeaponSource())
	}
}

func (arenaMode) onBodyDestroyed(s *State, p *simPlayer, source damageSource) {
	s.eliminatePlayer(p, source)
	p.Mass = 0
}

// onTick spawns nutrients. Each layer makes MaxNutrients attempts, spread evenly over RegrowDuration.
func (arenaMode) onTick(s *State) {
	arena := &s.rules.Arena
	phase, period := int(s.Tick%arena.RegrowDuration), int(arena.RegrowDuration)
	for layer, maxCount := range arena.MaxNutrients {
		s.spawnNutrients(layer, int(maxCount)*(phase+1)/period-int(maxCount)*phase/period)
	}
}

// updateMatchStatus ranks the live cells by mass, and updates the leaderboard.
func (arenaMode) updateMatchStatus(s *State) {
	const leaderboardSize = 10
	ranks := s.rankBuffer[:0]
	for _, p := range s.Players {
		if !p.IsEliminated {
			ranks = append(ranks, game.LeaderboardEntry{Player: p.ID, Mass: p.Mass})
		}
	}
	slices.SortFunc(ranks, func(a, b game.LeaderboardEntry) int {
		return cmp.Or(b.Mass-a.Mass, int(a.Player)-int(b.Player))
	})
	for i, entry := range ranks {
		stats := &s.findPlayer(entry.Player).Stats
		stats.Rank = i + 1
		if stats.BestRank == 0 || i < stats.BestRank {
			stats.BestRank = i + 1
		}
	}
	s.rankBuffer = ranks
	s.AliveCount = len(ranks)
	if top := ranks[:min(len(ranks), leaderboardSize)]; !slices.Equal(top, s.Leaderboard) {
		s.Leaderboard = slices.Clone(top)
	}
}
