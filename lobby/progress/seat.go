package progress

import (
	"cmp"
	"slices"
	"time"
)

// seatHistory lists the occupants of one seat, each with the fraction of the match played. The fractions sum to 1.
type seatHistory struct {
	number int
	team   int
	rank   int
	shares []seatShare
}

type seatShare struct {
	Player
	fraction float64
}

// computeWeightedMean returns the mean of getValue over the seat's occupants, weighted by play time.
func (s seatHistory) computeWeightedMean(getValue func(Player) float64) (mean float64) {
	for _, share := range s.shares {
		mean += share.fraction * getValue(share.Player)
	}
	return mean
}

// computeMeanOverSeats returns the mean of computeWeightedMean over seats, or 0 if seats is empty.
func computeMeanOverSeats(seats []seatHistory, getValue func(Player) float64) (mean float64) {
	for _, s := range seats {
		mean += s.computeWeightedMean(getValue)
	}
	return mean / float64(max(1, len(seats)))
}

func listPastAndPresentOccupants(seats []seatHistory) (players []Player) {
	for _, s := range seats {
		for _, share := range s.shares {
			players = append(players, share.Player)
		}
	}
	return players
}

func (r Result) computePlayDuration(p Player) time.Duration {
	return max(r.Duration-p.EliminatedDuration-p.MissedDuration, 0)
}

// IsBriefDropIn reports whether p replaced a bot for less than both minParticipationDuration and half of the match.
// Other players' rewards count that time as the bot's, up to the limit in buildSeatHistory. It is false for a player
// who conceded the match after at least half of minParticipationDuration.
func (r Result) IsBriefDropIn(p Player) bool {
	hasConceded := r.Conceded && p.Outcome == Loss && !p.Abandoned &&
		r.computePlayDuration(p) >= minParticipationDuration/2
	return p.DropIn && !hasConceded && r.computePlayDuration(p) < min(minParticipationDuration, r.Duration/2)
}

// resolveSeatNumber returns the SeatNumber of r.Players[playerIndex] or, if that is 0, a unique negative number.
func (r Result) resolveSeatNumber(playerIndex int) int {
	return cmp.Or(r.Players[playerIndex].SeatNumber, -1-playerIndex)
}

func (r Result) buildSeatHistories() (seats []seatHistory) {
	for playerIndex := range r.Players {
		number := r.resolveSeatNumber(playerIndex)
		if !slices.ContainsFunc(seats, func(s seatHistory) bool { return s.number == number }) {
			seats = append(seats, r.buildSeatHistory(number))
		}
	}
	return seats
}

// buildSeatHistory assigns to each person on seat number, except brief drop-ins, the fraction played, and to the seat's
// bot the remainder. If brief drop-ins total minParticipationDuration or more, their time counts as an idle guest's
// instead of the bot's.
func (r Result) buildSeatHistory(number int) seatHistory {
	seat := seatHistory{number: number}
	bot := seatShare{Player: Player{Bot: true}, fraction: 1}
	var briefDropIns seatShare
	var briefDropInDuration time.Duration
	for playerIndex, p := range r.Players {
		if r.resolveSeatNumber(playerIndex) != number {
			continue
		}
		seat.team = p.Team
		bot.BotLevel = max(bot.BotLevel, p.BotLevel)
		if !p.Abandoned {
			seat.rank = p.Rank
		}
		if p.Bot {
			continue
		}
		fraction := 1.0
		if p.MissedDuration > 0 {
			fraction = float64(r.computePlayDuration(p)) / float64(r.computePlayDuration(p)+p.MissedDuration)
		}
		if r.IsBriefDropIn(p) {
			briefDropIns.fraction += fraction
			briefDropInDuration += r.computePlayDuration(p)
			continue
		}
		seat.shares = append(seat.shares, seatShare{p, fraction})
		bot.fraction -= fraction
	}
	if briefDropInDuration >= minParticipationDuration {
		seat.shares = append(seat.shares, briefDropIns)
		bot.fraction -= briefDropIns.fraction
	}
	if bot.fraction > 0 {
		seat.shares = append(seat.shares, bot)
	}
	return seat
}

// partitionSeatsByTeam returns the seats of the team of r.Players[playerIndex], including its own, and the opposing
// seats. Outside infection, every other seat is opposing.
func (r Result) partitionSeatsByTeam(playerIndex int) (teamSeats, opposingSeats []seatHistory) {
	for _, s := range r.buildSeatHistories() {
		if s.number == r.resolveSeatNumber(playerIndex) || r.Mode == Infection && s.team == r.Players[playerIndex].Team {
			teamSeats = append(teamSeats, s)
		} else {
			opposingSeats = append(opposingSeats, s)
		}
	}
	return teamSeats, opposingSeats
}
