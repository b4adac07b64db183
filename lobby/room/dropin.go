package room

import (
	"fmt"
	"slices"

	"infection/game/rules"
	"infection/lobby/progress"
)

const (
	targetPopulation = 12 // bots are added to an arena until it has this many players
	botLevelSpread   = 8  // the maximum random offset of an arena bot's level from the room's level
	// minRunTicks is the length below which a run is not stored as a result.
	minRunTicks = 5 * rules.Second
)

// arenaRun is a person's last run (one life, from spawn to elimination) in an arena, kept until that person rejoins.
type arenaRun struct {
	resultID string
	reward   *progress.Reward // nil until the result is stored
}

// adjustBotCount adds or removes bots to bring the seat count to targetPopulation, or to the capacity if that is lower.
func (st *state) adjustBotCount() {
	seatCount := min(targetPopulation, st.roster.computeTotalCapacity())
	for len(st.roster.seats) < seatCount {
		level := st.roster.chooseBotLevel()
		if st.settings.BotLevel == nil {
			level += int(st.config.Seed()%(2*botLevelSpread+1)) - botLevelSpread
		}
		s := st.roster.addBot(rules.NoSide, min(max(level, 1), rules.MaxBotLevel))
		st.match.addPlayer(s)
		st.match.attachBot(s)
	}
	for len(st.roster.seats) > seatCount && st.roster.hasSeat(isBot) {
		st.removeMember(st.chooseSeatToEvict(), "")
	}
}

// chooseSeatToEvict returns the bot with the least mass or, if there is no bot, the person who has been absent longest.
func (st *state) chooseSeatToEvict() *seat {
	if bots := st.roster.filterSeats(isBot); len(bots) > 0 {
		return slices.MinFunc(bots, func(a, b *seat) int {
			return st.match.getPlayer(a.Player).Mass - st.match.getPlayer(b.Player).Mass
		})
	}
	return slices.MinFunc(st.roster.filterSeats(isAbsent), func(a, b *seat) int {
		return a.absentSince.Compare(b.absentSince)
	})
}

// updateArenaRuns finishes the run of each newly eliminated person, and resets the run of each person who has rejoined.
func (st *state) updateArenaRuns() {
	for _, s := range st.roster.seats {
		switch {
		case isBot(s) || st.match.isEliminated(s) == s.IsRunOver:
		case s.IsRunOver:
			s.IsRunOver = false
			s.Participation = participation{}
			s.lastRun = arenaRun{}
			st.dirty.needsPublish = true
		default:
			st.finishArenaRun(s)
		}
	}
}

// finishArenaRun ends the current run of s. It stores a result if s has a profile, sent input, and played for at least
// minRunTicks.
func (st *state) finishArenaRun(s *seat) {
	if s.IsRunOver {
		return
	}
	s.IsRunOver = true
	if s.Profile == 0 || s.Participation.ActiveIntervalCount == 0 || s.Participation.TotalTicks < minRunTicks {
		return
	}
	m := st.match
	stats := &m.getPlayer(s.Player).Stats
	line := m.buildResultLine(s)
	line.Rank = stats.BestRank
	s.lastRun.resultID = fmt.Sprintf("%s-%d-%d", m.ID, s.ID, stats.StartedAt)
	st.persister.addResult(st.buildPendingResult(s.lastRun.resultID, s.Participation.TotalTicks, []FinishedPlayer{line}))
	st.requestImmediateSave()
}
