package progress

import (
	"math"

	"infection/game/rules"
)

// InitialRating is the rating of a new profile, and the rating assumed for a guest.
const InitialRating = 1000

const (
	minRating = 100

	// The first provisionalMatchCount rated matches use a higher Elo K-factor, so that a new rating converges quickly.
	provisionalMatchCount = 10
	provisionalKFactor    = 48
	establishedKFactor    = 24

	botBaseRating     = 700
	botRatingPerLevel = 30
)

// ComputeBotRating returns the rating assumed for a bot of the given level when team ratings are compared.
func ComputeBotRating(level int) int { return botBaseRating + botRatingPerLevel*level }

// ComputeBotLevel returns the bot level, from 1 to rules.MaxBotLevel, whose rating is nearest to rating.
func ComputeBotLevel(rating int) int {
	return min(max((rating-botBaseRating+botRatingPerLevel/2)/botRatingPerLevel, 1), rules.MaxBotLevel)
}

// computeRatingDelta returns the Elo change of r.Players[playerIndex], from the mean ratings of the two teams. A match
// is rated only if it is a public infection match, outcome is not empty, and an opponent has another profile and is not
// Late. A decrease stops at minRating. An increase is scaled by the fraction of rated opponents who were active, so
// that beating an idle second profile gains nothing.
func (r Result) computeRatingDelta(
	playerIndex int, outcome Outcome, previousTotals map[ProfileID]Totals,
) (ratingDelta int, isRated bool) {
	p := r.Players[playerIndex]
	teamSeats, opposingSeats := r.partitionSeatsByTeam(playerIndex)
	opponents := listPastAndPresentOccupants(opposingSeats)
	// An opponent whose profile has since been deleted still counts, so that the deletion affects no other rating.
	isRatedOpponent := func(q Player) bool { return q.Profile != 0 && q.Profile != p.Profile && !q.Late }
	ratedOpponentCount := countMatching(opponents, isRatedOpponent)
	if r.Mode != Infection || !r.Public || outcome == "" || ratedOpponentCount == 0 {
		return 0, false
	}
	getRating := func(q Player) float64 { return float64(lookupRating(q, previousTotals)) }
	ratingDifference := computeMeanOverSeats(opposingSeats, getRating) - computeMeanOverSeats(teamSeats, getRating)
	expectedScore := 1 / (1 + math.Pow(10, ratingDifference/400))
	totals := previousTotals[p.Profile]
	kFactor := float64(establishedKFactor)
	if totals.Record.RatedCount < provisionalMatchCount {
		kFactor = provisionalKFactor
	}
	delta := kFactor * (map[Outcome]float64{Win: 1, Draw: 0.5}[outcome] - expectedScore)
	if delta > 0 {
		activeCount := countMatching(opponents, func(q Player) bool {
			return isRatedOpponent(q) && r.isActiveOpponent(q)
		})
		delta *= float64(activeCount) / float64(ratedOpponentCount)
	}
	return max(int(math.Round(delta)), minRating-totals.Rating), true
}

func lookupRating(p Player, previousTotals map[ProfileID]Totals) int {
	switch totals, isKnown := previousTotals[p.Profile]; {
	case p.Bot:
		return ComputeBotRating(p.BotLevel)
	case isKnown:
		return totals.Rating
	}
	return InitialRating
}
