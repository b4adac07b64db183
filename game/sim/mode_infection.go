package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// lifeHistoryInterval is the time between entries of Status.LifeHistory.
const lifeHistoryInterval = 5 * rules.Second

// infectionMode is the main mode: each side tries to destroy the other's homes.
type infectionMode struct{ teamMode }

// createWorld generates a map sized for the larger team, creates the factions and the Lander, and scales each side's
// life by the other side's player count.
func (m infectionMode) createWorld(s *State, players []game.PlayerInfo) {
	humanCount := 0
	for _, info := range players {
		if game.FactionOf(info.Side) == game.FactionHumans {
			humanCount++
		}
	}
	virusCount := max(len(players)-humanCount, 1)
	humanCount = max(humanCount, 1)
	s.CorePositions = s.generateTeamMap(&s.rules.Map, max(humanCount, virusCount), virusCount)
	s.CoreHP = max(s.rules.Entities["core"].HP*game.Amount(humanCount)/game.Amount(virusCount), 1)
	m.createFactionsAndLander(s, s.rules.Entities["lander"].HP*game.Amount(virusCount))
}

// updateMatchStatus updates the phase, comeback bonuses and LifeHistory, and applies drain and collapse damage. It ends
// the match if a side has no life left or has conceded.
func (m infectionMode) updateMatchStatus(s *State) {
	clock := &s.rules.Clock
	s.Phase = game.Phase{
		IsTruce:       s.Tick < clock.TruceEndTick,
		VentsOpen:     s.Tick >= clock.VentsOpenTick,
		CoresRevealed: s.Tick >= clock.CoreRevealTick,
		IsDraining:    s.Tick >= clock.DrainStartTick,
		IsCollapsing:  s.Tick >= clock.CollapseStartTick,
		CanConcede:    s.Tick >= clock.ConcedeStartTick,
	}
	humans, virus := s.Team(game.FactionHumans), s.Team(game.FactionVirus)
	endReason := game.EndByAttack
	s.recomputeTeamLife()
	if humans.Life > 0 && virus.Life > 0 && (s.IsDraining || s.IsCollapsing) {
		endReason = m.applyClockDamage(s)
		s.recomputeTeamLife()
		if s.network.isDirty || humans.Life == 0 { // drain or collapse damage may have destroyed a home
			s.pruneEntitiesAndUpdateStructures()
		}
	}
	threshold := s.rules.Economy.ComebackThreshold
	humans.HasComebackBonus = virus.ComputeLifePercent()-humans.ComputeLifePercent() >= threshold
	virus.HasComebackBonus = humans.ComputeLifePercent()-virus.ComputeLifePercent() >= threshold

	switch {
	case humans.Life == 0 && virus.Life == 0:
		// The side with more vents wins, and equal counts are a draw.
		winners := [...]game.Faction{game.FactionVirus, game.FactionNeutral, game.FactionHumans}
		s.finishMatch(winners[1+world.Sign(humans.VentCount-virus.VentCount)], endReason)
	case humans.Life == 0:
		s.finishMatch(game.FactionVirus, endReason)
	case virus.Life == 0:
		s.finishMatch(game.FactionHumans, endReason)
	case s.hasConceded(game.FactionHumans):
		s.finishMatch(game.FactionVirus, game.EndByConcession)
	case s.hasConceded(game.FactionVirus):
		s.finishMatch(game.FactionHumans, game.EndByConcession)
	}
	if s.isPeriodicTick(lifeHistoryInterval, 0) || s.IsOver() {
		roundUp := func(team *game.Team) uint8 { return uint8((team.ComputeLifePercent() + 99) / 100) }
		s.LifeHistory = append(s.LifeHistory, [2]uint8{roundUp(humans), roundUp(virus)})
	}
}

// applyClockDamage applies one tick of the drain and the collapse to both teams. It returns the end reason to use if
// that ends the match.
func (infectionMode) applyClockDamage(s *State) game.EndReason {
	clock := &s.rules.Clock
	for _, f := range [...]game.Faction{game.FactionHumans, game.FactionVirus} {
		team := s.Team(f)
		var loss int64
		if deficit := s.Teams[0].VentCount + s.Teams[1].VentCount - 2*team.VentCount; s.IsDraining && deficit > 0 {
			fullRate := int64(rules.ApplyPercent(team.MaxLife, clock.DrainRate))
			loss = fullRate * int64(deficit) / int64(len(s.Vents)) / int64(rules.Second)
		}
		if collapseTicks := int64(s.Tick - clock.CollapseStartTick); collapseTicks > 0 {
			// The difference of two cumulative totals accumulates no rounding error.
			maxLife := int64(team.MaxLife)
			duration := int64(clock.CollapseDuration)
			loss += maxLife*collapseTicks/duration - maxLife*(collapseTicks-1)/duration
		}
		s.drainTeamLife(f, game.Amount(loss))
	}
	if s.IsCollapsing {
		return game.EndByCollapse
	}
	return game.EndByDrain
}

func (s *State) finishMatch(winner game.Faction, endReason game.EndReason) {
	s.Result = &game.Result{Winner: winner, EndReason: endReason, Seed: s.Seed}
}

// setConcessionVote records or withdraws p's vote, if the phase allows voting.
func (s *State) setConcessionVote(p *simPlayer, isConceding bool) game.RejectReason {
	if !s.CanConcede {
		return game.RejectCannotConcede
	}
	p.IsConceding = isConceding
	return ""
}

// hasConceded reports whether a majority of f's players, bots excluded, have voted to concede.
func (s *State) hasConceded(f game.Faction) bool {
	var tally game.ConcessionTally
	for _, p := range s.Players {
		if p.Faction == f {
			tally.AddPlayer(&p.Player)
		}
	}
	return tally.HasMajority()
}
