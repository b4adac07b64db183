package room

import (
	"cmp"

	"infection/game"
	"infection/lobby/account"
	"infection/lobby/progress"
)

// departedPlayer is a person who left a match before its result. It is part of the checkpoint.
type departedPlayer struct {
	Owner         account.OwnerID `cbor:"Holder"`
	Line          FinishedPlayer  `cbor:"Line"` // the player's result line at the time of departure
	Participation participation   `cbor:"Share"`
	WasExpelled   bool            `cbor:"Expelled"` // an admin removed the player with ExpelledByName

	anonymiser anonymiser // hides the player's name in the replay, if the player is a guest
}

func (m *match) recordDeparture(s *seat) {
	line := m.buildResultLine(s)
	line.Abandoned = !m.isEliminated(s)
	line.Excused = line.Abandoned && s.expulsion == ExpelledByAddress
	m.Departed = append(m.Departed, departedPlayer{
		Owner: s.Owner, Line: line, Participation: s.Participation, WasExpelled: s.expulsion == ExpelledByName,
	})
}

// buildResultLine returns the result line of s at the current tick, without an outcome.
func (m *match) buildResultLine(s *seat) FinishedPlayer {
	player := m.getPlayer(s.Player)
	line := progress.Player{
		Profile: s.Profile, Name: s.Name, Bot: isBot(s), Side: string(s.Side), Team: int(player.Faction),
		Stats: convertStats(&player.Stats), Rank: player.Stats.Rank,
	}
	s.Participation.copyToResultLine(&line)
	if line.Bot {
		line.BotLevel = s.BotLevel
		line.PresentPercent = 100
		line.ActivePercent = 100
	} else if line.DropIn || line.MissedDuration > 0 {
		line.BotLevel = s.computeStandInLevel()
	}
	return FinishedPlayer{Player: line, MemberID: s.ID, PlayerID: s.Player}
}

// buildFinalLines returns the lines of seats and of the departed players, with their outcomes.
func (m *match) buildFinalLines(seats []*seat) (lines []FinishedPlayer) {
	for _, s := range seats {
		lines = append(lines, m.buildResultLine(s))
	}
	for _, departed := range m.Departed {
		lines = append(lines, m.buildDepartedLine(departed))
	}
	for i := range lines {
		line := &lines[i]
		line.SeatNumber = int(line.PlayerID)
		if line.Abandoned && m.game.Mode.Info().HasElimination {
			line.Rank = len(m.game.Snapshot().Players)
		}
		if eliminatedAt := m.findEliminationTick(line.PlayerID); eliminatedAt > 0 {
			line.EliminatedDuration = (m.game.Tick - eliminatedAt).Duration()
		}
		line.Outcome = computeOutcome(line, m.game.Result)
	}
	return lines
}

// buildDepartedLine returns the result line of departed. For a player who abandoned, it recomputes participation over
// the whole match, since one key press before leaving would otherwise count as full activity.
func (m *match) buildDepartedLine(departed departedPlayer) FinishedPlayer {
	line := departed.Line
	if line.Abandoned {
		endTick := cmp.Or(m.findEliminationTick(line.PlayerID), m.game.Tick)
		ticksAfterDeparture := endTick - departed.Participation.TotalTicks
		departed.Participation.TotalTicks = m.game.Tick
		departed.Participation.copyToResultLine(&line.Player)
		line.MissedDuration += ticksAfterDeparture.Duration()
	}
	return line
}

// findEliminationTick returns the tick at which player id was eliminated, or 0 if it was not or the mode lacks
// HasElimination.
func (m *match) findEliminationTick(id game.PlayerID) game.Ticks {
	if !m.game.Mode.Info().HasElimination {
		return 0
	}
	return m.getPlayer(id).Stats.EndedAt
}

// computeOutcome returns the outcome of line, or "" if the match does not count for it. A nil result means that all
// people have left the match.
func computeOutcome(line *FinishedPlayer, result *game.Result) progress.Outcome {
	switch {
	case result == nil && line.Bot, line.Excused:
		return ""
	case result == nil || line.Abandoned:
		return progress.Loss
	case result.Winner == game.FactionNeutral:
		return progress.Draw
	case result.Winner == game.Faction(line.Team):
		return progress.Win
	}
	return progress.Loss
}

func convertStats(stats *game.Stats) progress.Stats {
	return progress.Stats{
		progress.StatKills:      stats.Kills,
		progress.StatDeaths:     stats.Deaths,
		progress.StatDug:        stats.BlocksDug,
		progress.StatGrown:      stats.BlocksGrown,
		progress.StatBuilt:      stats.BuildingsBuilt,
		progress.StatDamage:     stats.Damage.Points(),
		progress.StatBaseDamage: stats.HomeDamage.Points(),
		progress.StatLongestCut: stats.LongestCut,
		progress.StatVents:      stats.VentsClaimed,
		progress.StatCrates:     stats.Crates,
		progress.StatRelics:     stats.Relics,
		progress.StatCrits:      stats.CriticalHits,
		progress.StatPeakMass:   stats.PeakMass,
	}
}
