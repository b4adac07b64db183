package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// freeForAllMode implements the hooks that survival and the arena share. Each player has a faction of their own.
type freeForAllMode struct{ defaultHooks }

// assignSoloFaction creates a faction for p alone, and sets p's side and default colour. With remembersMap, the faction
// has its own known map; otherwise it knows the true map.
func (freeForAllMode) assignSoloFaction(s *State, p *simPlayer, remembersMap bool) {
	p.Side = rules.Human
	p.Faction = game.FactionVirus + game.Faction(p.ID)
	p.AutoBeam = false
	if p.Look.Colour == "" { // a solo player has no side colour to default to
		colours := [...]string{"cyan", "orange", "green", "violet", "yellow", "pink", "blue", "red"}
		p.Look.Colour = colours[int(p.ID-1)%len(colours)]
	}
	for len(s.Factions) < int(p.Faction) {
		if remembersMap && len(s.Factions) >= int(game.FactionVirus) {
			s.addFactionWithKnownMap()
		} else {
			s.Factions = append(s.Factions, new(factionState))
		}
	}
}

func (freeForAllMode) applyCommand(s *State, p *simPlayer, c game.Command) game.RejectReason {
	if p.IsEliminated {
		return game.RejectRedundant
	}
	switch c.Op {
	case game.OpClick, game.OpFire, game.OpFireAtNearest:
		s.startFiring(p, c)
	case game.OpSelectWeapon:
		return s.selectWeapon(p, c)
	}
	return ""
}

func (freeForAllMode) updateWeapon(s *State, p *simPlayer, body *simEntity) {
	s.fireSelectedWeapon(p, body)
}

// eliminatePlayer ends p's run, and makes p spectate source's player.
func (s *State) eliminatePlayer(p *simPlayer, source damageSource) {
	p.IsEliminated = true
	p.SpectatedPlayer = source.Player
	p.Bonuses = nil
	p.Jobs = nil
	p.BusyWorkerCount = 0
	p.Stats.EndedAt = s.Tick
	p.Stats.EliminatedBy = source.Player
	p.SpectateSwitchAt = s.Tick + rules.Second
}

// findVisibleBody returns the body of the player id, or nil if there is none or it is hidden.
func (s *State) findVisibleBody(id game.PlayerID) *simEntity {
	if p := s.findPlayer(id); p != nil {
		if body := s.findEntity(p.BodyID); body != nil && !body.HasFlag(game.FlagHidden) {
			return body
		}
	}
	return nil
}

// updateSpectators updates each eliminated player's SpectatedPlayer. It runs late in a tick, so that a player who
// became hidden in that tick is not spectated.
func (freeForAllMode) updateSpectators(s *State) {
	for _, p := range s.Players {
		if p.IsEliminated && !p.HasLeft {
			s.updateSpectatedPlayer(p)
		}
	}
}

// updateSpectatedPlayer keeps the eliminated player p spectating a live player who is not hidden. Horizontal input
// selects the previous or next one.
func (s *State) updateSpectatedPlayer(p *simPlayer) {
	step := 0
	if s.Tick >= p.SpectateSwitchAt {
		step = int(p.HorizontalInput.Direction)
	}
	p.HorizontalInput.consumeTick(0, false)
	if step != 0 {
		p.SpectateSwitchAt = s.Tick + rules.Second*3/4
	} else if s.findVisibleBody(p.SpectatedPlayer) == nil {
		step = 1
	}
	for attemptCount := len(s.Players); step != 0 && attemptCount > 0; attemptCount-- {
		p.SpectatedPlayer = game.PlayerID((int(p.SpectatedPlayer)-1+step+2*len(s.Players))%len(s.Players) + 1)
		if s.findVisibleBody(p.SpectatedPlayer) != nil {
			break
		}
	}
	if body := s.findVisibleBody(p.SpectatedPlayer); body != nil {
		p.Pos = body.Pos
	} else {
		p.SpectatedPlayer = 0
	}
}

// updateSight computes each body's sight in a mask that just covers its sight disc. A spectator shares the spectated
// player's mask.
func (freeForAllMode) updateSight(s *State) {
	// Only FactionHumans and FactionVirus are visited here; they have no players in these modes.
	for _, f := range s.Factions[:min(int(game.FactionVirus), len(s.Factions))] {
		f.publishSight()
	}
	lastChunk := s.Map.SizeInChunks().Add(-1, -1)
	for _, p := range s.Players {
		f := s.Factions[p.Faction-1]
		body := s.findEntity(p.BodyID)
		if body == nil {
			continue
		}
		disc := s.lookupSightDisc(body)
		pos := body.Pos.BlockPos()
		f.scratch.Reset(computeChunkBounds(disc, pos, lastChunk))
		f.scratch.AddDisc(disc, pos)
		f.publishSight()
	}
	for _, p := range s.Players {
		f := s.Factions[p.Faction-1]
		if body := s.findVisibleBody(p.SpectatedPlayer); p.IsEliminated && body != nil {
			f.sight = s.Factions[body.Faction-1].sight
		} else if p.IsEliminated {
			f.scratch.Reset(world.Pos{}, world.Pos{X: -1, Y: -1})
			f.publishSight()
		}
	}
}
