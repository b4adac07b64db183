package room

import (
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"infection/game/rules"
	"infection/game/sim"
	"infection/lobby/internal/persist"
)

// decodedCheckpoint is a validated checkpoint, with the game of its match loaded.
type decodedCheckpoint struct {
	room    *savedRoom // nil if the room had closed
	results []*persist.PendingResult
}

// checkpointDecoder decodes the checkpoints of several rooms. Matches with equal rules share one copy of them.
type checkpointDecoder struct {
	knownRules []*rules.Rules
}

func (d *checkpointDecoder) decodeCheckpoint(data []byte) (decodedCheckpoint, error) {
	envelope, err := persist.DecodeEnvelope(data)
	if err != nil {
		return decodedCheckpoint{}, err
	}
	decoded := decodedCheckpoint{results: envelope.Results}
	if len(envelope.Room) > 0 {
		decoded.room, err = d.decodeRoom(envelope)
	}
	return decoded, err
}

func (d *checkpointDecoder) decodeRoom(envelope persist.Envelope) (saved *savedRoom, err error) {
	saved = new(savedRoom)
	if err := cbor.Unmarshal(envelope.Room, saved); err != nil {
		return nil, err
	}
	if saved.Settings.IsTutorial {
		saved.Settings.Rules, err = rules.LoadLayers(saved.RuleLayers)
		if err != nil {
			return nil, err
		}
	}
	if m := saved.Match; m != nil {
		m.game, err = sim.Load(envelope.Game, d.knownRules...)
		if err != nil {
			return nil, err
		}
		if matchRules := m.game.Snapshot().Rules; !slices.Contains(d.knownRules, matchRules) {
			d.knownRules = append(d.knownRules, matchRules)
		}
	}
	return saved, saved.checkInvariants()
}

// checkInvariants validates the values that a running room uses as indexes or keys.
func (saved *savedRoom) checkInvariants() error {
	settings := &saved.Settings
	mode := settings.Mode.Info()
	m := saved.Match
	switch {
	case mode.MaxPlayers == 0:
		return fmt.Errorf("room has unknown Mode=%.32q", settings.Mode)
	case m != nil && m.game.Mode != settings.Mode:
		return fmt.Errorf("match has Mode=%.32q, expected %q", m.game.Mode, settings.Mode)
	case len(saved.Seats) > mode.MaxPlayers:
		return fmt.Errorf("room has %d seats, expected at most %d", len(saved.Seats), mode.MaxPlayers)
	}
	for i, s := range saved.Seats {
		switch {
		case s == nil:
			return fmt.Errorf("seat %d is nil", i)
		case mode.HasSides && CheckSide(s.Side) != nil:
			return fmt.Errorf("seat %d has invalid Side=%.32q", i, s.Side)
		case m != nil && m.game.Snapshot().NewSpectatorView().FindPlayerInfo(s.Player) == nil:
			return fmt.Errorf("seat %d has Player=%d, which is not in the match", i, s.Player)
		}
	}
	return CheckSize(settings.Mode, settings.Size)
}
