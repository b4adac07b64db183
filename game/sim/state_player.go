package sim

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// simPlayer is a game.Player with the fields that only the simulation uses.
type simPlayer struct {
	game.Player
	HorizontalInput  axisInput         `cbor:"Run"`
	VerticalInput    axisInput         `cbor:"Rise"`
	Movement         movementState     `cbor:"Legs"`
	FireTarget       world.Vec         `cbor:"FireAt"`
	FireUntil        game.Ticks        `cbor:"FireUntil"`
	FiresAtNearest   bool              `cbor:"FireAtFoe"`
	SpectateSwitchAt game.Ticks        `cbor:"WatchedAt"` // the earliest tick to change SpectatedPlayer
	PendingLash      pendingLash       `cbor:"Strike"`
	RecentDeaths     []game.Ticks      `cbor:"RecentDied"`
	NeedsRepair      bool              `cbor:"Repairing"` // disconnected flesh is waiting for repair jobs
	NeedsJobScan     bool              `cbor:"Rescan"`    // a queued job may have become startable
	LastRejectReason game.RejectReason `cbor:"Told"`
	LastRejectAt     game.Ticks        `cbor:"ToldAt"`

	boost           rules.Boost // the cached result of Player.ComputeBoost
	generatorIncome rules.Rate  // the rate at which the player's generators produce energy
}

// AddPlayer adds a player to a running drop-in match and returns the new ID. The caller must enforce
// ModeInfo.MaxPlayers.
func (s *State) AddPlayer(info game.PlayerInfo) game.PlayerID {
	p := s.createPlayer(info)
	s.updateEndOfTickState()
	return p.ID
}

// RemovePlayer removes the player with id from a drop-in match, with that player's entities and flesh.
func (s *State) RemovePlayer(id game.PlayerID) {
	p := s.findPlayer(id)
	if p == nil || p.HasLeft {
		return
	}
	for _, e := range s.Entities {
		if e.Owner == id {
			s.markEntityDead(e)
		}
	}
	for pos := range s.network.flesh.Blocks {
		if game.PlayerID(s.Map.At(pos).Owner) == id {
			s.destroyFleshAndOrgan(pos)
		}
	}
	p.HasLeft = true
	p.IsEliminated = true
	p.Mass = 0
	p.PrivateState = game.PrivateState{}
	s.updateEndOfTickState()
}

// ReplacePlayerInfo replaces the occupant of the seat id, for example with a bot. It keeps the seat's side and class,
// and clears its inputs and concession vote.
func (s *State) ReplacePlayerInfo(id game.PlayerID, info game.PlayerInfo) {
	if p := s.findPlayer(id); p != nil {
		info.Side = p.Side
		info.Class = p.Class
		if !s.Mode.Info().HasSides && info.Look.Colour == "" {
			info.Look.Colour = p.Look.Colour
		}
		p.PlayerInfo = &info
		p.IsConceding = false
		p.HorizontalInput = axisInput{}
		p.VerticalInput = axisInput{}
		p.FireUntil = 0
		s.snapshot = nil
	}
}

// ResetStats clears the stats of the player with id. It is used when a person replaces a bot in that seat.
func (s *State) ResetStats(id game.PlayerID) {
	s.findPlayer(id).Stats = game.Stats{StartedAt: s.Tick}
	s.snapshot = nil
}

// createPlayer adds a player in the first slot whose player has left, or in a new slot, and calls the mode's
// initPlayer.
func (s *State) createPlayer(info game.PlayerInfo) *simPlayer {
	slot := slices.IndexFunc(s.Players, func(p *simPlayer) bool { return p.HasLeft })
	if slot < 0 {
		slot = len(s.Players)
		s.Players = append(s.Players, nil)
	}
	p := &simPlayer{Player: game.Player{
		ID: game.PlayerID(slot + 1), PlayerInfo: &info,
		PrivateState: game.PrivateState{Resources: s.rules.Economy.StartResources, AutoBeam: true},
	}}
	s.Players[slot] = p
	s.mode.initPlayer(s, p)
	p.boost = p.ComputeBoost(s.rules)
	return p
}

// findPlayer returns the player with id, or nil if id is 0 or out of range.
func (s *State) findPlayer(id game.PlayerID) *simPlayer {
	if id == 0 || int(id) > len(s.Players) {
		return nil
	}
	return s.Players[id-1]
}

// countFactionPlayers returns the number of players in f who have not left.
func (s *State) countFactionPlayers(f game.Faction) (count int) {
	for _, p := range s.Players {
		if p.Faction == f && !p.HasLeft {
			count++
		}
	}
	return count
}

// asDamageSource returns the damageSource that credits p.
func (p *simPlayer) asDamageSource() damageSource {
	return damageSource{Player: p.ID, Faction: p.Faction}
}
