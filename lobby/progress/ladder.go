package progress

import (
	"slices"
	"time"

	"infection/game/rules"
)

// The first win at a ladder level earns a bonus of these amounts multiplied by the level.
const (
	ladderPointsPerLevel = 5
	ladderGoldPerLevel   = 2
)

// ComputeNextLadderLevel returns the highest ladder level that the player has unlocked.
func (t Totals) ComputeNextLadderLevel() int { return min(t.LadderLevel+1, rules.MaxBotLevel) }

// isNextLadderLevelWon reports whether r.Players[playerIndex], who must not be a drop-in, won an infection match at the
// ladder level after totals.LadderLevel. All allies must be bots of at most that level, all opponents bots of at least
// that level, and brief drop-ins must total less than minParticipationDuration.
func (r Result) isNextLadderLevelWon(playerIndex int, totals Totals) bool {
	p := r.Players[playerIndex]
	if r.Mode != Infection || p.Outcome != Win || p.DropIn {
		return false
	}
	if r.LadderLevel != totals.LadderLevel+1 || r.LadderLevel > rules.MaxBotLevel {
		return false
	}
	teamSeats, opposingSeats := r.partitionSeatsByTeam(playerIndex)
	// The player's own seat is excluded, so that its stand-in bot does not count as an ally.
	ownSeatNumber := r.resolveSeatNumber(playerIndex)
	allies := slices.DeleteFunc(teamSeats, func(seat seatHistory) bool { return seat.number == ownSeatNumber })
	hasStrongerAlly := slices.ContainsFunc(listPastAndPresentOccupants(allies), func(q Player) bool {
		return !q.Bot || q.BotLevel > r.LadderLevel
	})
	hasWeakerOpponent := slices.ContainsFunc(listPastAndPresentOccupants(opposingSeats), func(q Player) bool {
		return !q.Bot || q.BotLevel < r.LadderLevel
	})
	// The total play time of brief drop-ins is limited, so that repeated drop-ins cannot replace a bot for long.
	var briefDropInDuration time.Duration
	for _, q := range r.Players {
		if r.IsBriefDropIn(q) {
			briefDropInDuration += r.computePlayDuration(q)
		}
	}
	return !hasStrongerAlly && !hasWeakerOpponent && briefDropInDuration < minParticipationDuration
}
