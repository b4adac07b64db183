package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// applyCommand clamps c.Pos to the map and applies c, unless its player is unknown or has left. It handles the
// operations that all modes share, and delegates the others to the mode.
func (s *State) applyCommand(c game.Command) {
	p := s.findPlayer(c.Player)
	if p == nil || p.HasLeft {
		return
	}
	c.Pos = world.Pos{X: min(max(c.Pos.X, 0), s.Map.Width-1), Y: min(max(c.Pos.Y, 0), s.Map.Height-1)}
	switch c.Op {
	case game.OpRun:
		p.HorizontalInput = newAxisInput(c)
	case game.OpMoveVertical:
		p.VerticalInput = newAxisInput(c)
		if c.Direction < 0 {
			p.Movement.JumpUntil = s.Tick + s.rules.Human.JumpBufferDuration
		}
	case game.OpStopFiring:
		p.FireUntil = 0
	case game.OpSetAutoBeam:
		p.AutoBeam = c.On
	case game.OpConcede:
		s.reportRejection(p, s.setConcessionVote(p, c.On))
	default:
		s.reportRejection(p, s.mode.applyCommand(s, p, c))
	}
}

// reportRejection emits EventRejected for p. It ignores an empty reason, RejectRedundant, and a repeat of the same
// reason within one second.
func (s *State) reportRejection(p *simPlayer, reason game.RejectReason) {
	isRepeat := reason == p.LastRejectReason && s.Tick < p.LastRejectAt+rules.Second
	if reason == "" || reason == game.RejectRedundant || isRepeat {
		return
	}
	p.LastRejectReason = reason
	p.LastRejectAt = s.Tick
	s.emitEvent(game.Event{Type: game.EventRejected, Player: p.ID, Audience: p.Faction, Reason: reason})
}
