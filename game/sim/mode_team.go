package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/terrain"
)

// teamMode implements the hooks that infection and the sandbox share. Humans play against the virus.
type teamMode struct{ defaultHooks }

func (teamMode) createFactionsAndLander(s *State, landerHP game.Amount) {
	s.addFactionWithKnownMap()
	s.addFactionWithKnownMap()
	s.createLander(landerHP)
}

// generateTeamMap generates and installs the map for teams of teamSize, and returns coreCount positions for cores.
func (s *State) generateTeamMap(mapRules *rules.MapRules, teamSize, coreCount int) []world.Pos {
	ventCount := mapRules.VentCounts[2]
	if teamSize <= 2 {
		ventCount = mapRules.VentCounts[0]
	} else if teamSize <= 5 {
		ventCount = mapRules.VentCounts[1]
	}
	generated := terrain.Generate(s.Seed, terrain.Config{
		Width:           int(mapRules.Width) + int(mapRules.WidthPerPlayer)*(teamSize-1),
		Height:          int(mapRules.Height),
		SurfaceRow:      int(mapRules.SurfaceRow),
		VentCount:       int(ventCount),
		VentRowRange:    [2]int{int(mapRules.VentRowRange[0]), int(mapRules.VentRowRange[1])},
		CoreCount:       coreCount,
		CoreRowRange:    [2]int{int(mapRules.CoreRowRange[0]), int(mapRules.CoreRowRange[1])},
		MinCoreDistance: int(mapRules.MinCoreDistance),
	})
	s.initMap(generated.Map, &game.MapInfo{SurfaceRows: generated.SurfaceRows, LanderPos: generated.Lander})
	for _, pos := range generated.Vents {
		s.Vents = append(s.Vents, game.Vent{Pos: pos})
	}
	return generated.Cores
}

// initPlayer spawns a human, or creates a virus player's core at the first free core position. A virus player for whom
// there is none starts eliminated.
func (teamMode) initPlayer(s *State, p *simPlayer) {
	p.Faction = game.FactionOf(p.Side)
	if p.Faction == game.FactionHumans {
		s.respawnPlayer(p)
		return
	}
	for _, pos := range s.CorePositions {
		if s.findNearestEntity(pos.Centre(), 3*world.One, (*simEntity).isHome) == nil {
			s.createCoreWithFlesh(p, pos, s.CoreHP)
			return
		}
	}
	p.IsEliminated = true
}

// applyCommand applies c for p. For an eliminated player it accepts only OpPan.
func (teamMode) applyCommand(s *State, p *simPlayer, c game.Command) game.RejectReason {
	if c.Op == game.OpPan {
		if p.controlsCamera() {
			s.moveCamera(p, c.Pos.Centre())
		}
		return ""
	}
	if p.IsEliminated {
		return game.RejectOutOfMatch
	}
	switch c.Op {
	case game.OpCancelJobs:
		s.cancelQueuedJobs(p)
		return ""
	case game.OpSetRallyFlag:
		p.HasRallyFlag = !p.HasRallyFlag || p.RallyFlag != c.Pos
		p.RallyFlag = c.Pos
		return ""
	case game.OpUpgrade:
		return s.buyUpgrade(p, int(c.Index))
	}
	body := s.findEntity(p.BodyID)
	if body == nil && !p.controlsCamera() {
		return game.RejectRespawning
	}
	switch c.Op {
	case game.OpBuild:
		return s.orderBuildingOrUnit(p, c.Item, c.Pos)
	case game.OpRemove:
		return s.removeOwnStructure(p, c.Pos)
	case game.OpToggleSpawner:
		return s.toggleSpawner(p, c.Pos)
	case game.OpUseAbility:
		return s.useAbility(p, c.Pos)
	}
	if body != nil {
		return s.applyHumanCommand(p, body, c)
	}
	return s.applyVirusCommand(p, c)
}

// applyHumanCommand applies an operation that needs p's body.
func (s *State) applyHumanCommand(p *simPlayer, body *simEntity, c game.Command) game.RejectReason {
	op := c.Op
	if op == game.OpClick {
		op = s.newPlacementValidator().ResolveClick(&p.Player, c.Pos, c.On)
	}
	switch op {
	case game.OpDig:
		return s.validateAndEnqueueJob(p, game.Job{Type: game.JobDig, Pos: c.Pos})
	case game.OpPlaceBlock:
		return s.validateAndEnqueueJob(p, game.Job{Type: game.JobWall, Pos: c.Pos})
	case game.OpFire:
		return s.startBeam(p, c)
	case game.OpToggleSpawner:
		return s.toggleSpawner(p, c.Pos)
	case game.OpRecall:
		return s.handleRecallCommand(p, body)
	}
	return ""
}

// applyVirusCommand applies an operation of the virus side. OpClick tries a lash, then toggling a spawner unless it is
// a drag, then a tendril.
func (s *State) applyVirusCommand(p *simPlayer, c game.Command) game.RejectReason {
	switch c.Op {
	case game.OpClick:
		if s.Tick >= p.LashReadyAt && s.startLash(p, c.Pos, s.rules.Lash.AimRadius.Fixed()) == "" {
			return ""
		}
		if !c.On && s.toggleSpawner(p, c.Pos) == "" {
			return ""
		}
		return s.orderTendril(p, c.Pos)
	case game.OpGrow:
		return s.orderTendril(p, c.Pos)
	case game.OpLash:
		return s.startLash(p, c.Pos, unlimitedRange)
	case game.OpPlaceBlock:
		return s.orderShell(p, c.Pos)
	case game.OpRecall:
		s.moveCameraToAlertOrCore(p)
	}
	return ""
}

func (teamMode) updateBody(s *State, p *simPlayer, body *simEntity) {
	s.moveHumanBody(p, body)
	s.applyBodyContactDamage(body)
	s.updateRecall(p, body)
}

func (teamMode) updateWithoutBody(s *State, p *simPlayer) {
	switch {
	case p.controlsCamera():
		s.panCamera(p)
	case s.Tick >= p.RespawnAt:
		s.respawnPlayer(p)
	}
}

func (teamMode) updateWeapon(s *State, p *simPlayer, body *simEntity) { s.updateBeam(p, body) }

func (teamMode) onBodyDestroyed(s *State, p *simPlayer, _ damageSource) { s.applyDeathPenalties(p) }

// updateSight computes each side's sight from its entities and, for the virus, also from its flesh.
func (teamMode) updateSight(s *State) {
	s.Factions[game.FactionHumans-1].scratch.Reset(s.computeSightBounds(game.FactionHumans))
	s.Factions[game.FactionVirus-1].scratch.Reset(world.Pos{}, s.Map.SizeInChunks().Add(-1, -1))
	for _, e := range s.Entities {
		if disc := s.lookupSightDisc(e); disc != nil {
			s.Factions[e.Faction-1].scratch.AddDisc(disc, e.Pos.BlockPos())
		}
	}
	virus := s.Factions[game.FactionVirus-1]
	if s.network.isSightDirty {
		virus.fleshSight.recomputeUnion(s.network.flesh, s.rules.LookupDisc(s.rules.Sight.Radius))
		s.network.isSightDirty = false
	}
	virus.scratch.UnionWith(virus.fleshSight.union)
	for _, f := range s.Factions {
		f.publishSight()
	}
}
