package sim

import "infection/game"

// sandboxMode is the practice mode: the truce never ends, so nobody can win.
type sandboxMode struct{ teamMode }

func (m sandboxMode) createWorld(s *State, _ []game.PlayerInfo) {
	s.CorePositions = s.generateTeamMap(&s.rules.Sandbox, 1, s.Mode.Info().MaxPlayers)
	s.CoreHP = s.rules.Entities["core"].HP
	s.Phase = game.Phase{IsTruce: true, VentsOpen: true, CoresRevealed: true}
	m.createFactionsAndLander(s, s.rules.Entities["lander"].HP)
}

func (sandboxMode) updateMatchStatus(s *State) {
	s.recomputeTeamLife()
	s.Team(game.FactionVirus).MaxLife = s.Team(game.FactionVirus).Life
}
