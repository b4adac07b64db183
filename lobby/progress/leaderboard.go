package progress

import "time"

// Leaderboard identifies a leaderboard. Its values are stored.
type Leaderboard string

// The values of Leaderboard. Days and weeks begin at 00:00 UTC, weeks on Monday.
const (
	Daily   Leaderboard = "day"
	Weekly  Leaderboard = "week"
	AllTime Leaderboard = "all"
)

// LeaderboardSize is the maximum number of entries on a leaderboard.
const LeaderboardSize = 30

const dayDuration = 24 * time.Hour

// ComputePeriod returns the start and end of the day or week that contains t. For AllTime it returns zero times.
func (b Leaderboard) ComputePeriod(t time.Time) (start, end time.Time) {
	duration := map[Leaderboard]time.Duration{Daily: dayDuration, Weekly: 7 * dayDuration}[b]
	if duration == 0 {
		return start, end
	}
	start = t.UTC().Truncate(duration) // Truncate counts from the zero time, which is 00:00 on a Monday
	return start, start.Add(duration)
}

// LookupPrize returns the gold paid for the 1-based rank at the end of a period, or 0 if the rank has no prize.
func (b Leaderboard) LookupPrize(rank int) int {
	prizes := map[Leaderboard][]int{
		Daily:  {100, 60, 40, 20, 20, 10, 10, 10, 10, 10},
		Weekly: {400, 250, 150, 80, 80, 40, 40, 40, 40, 40},
	}[b]
	if rank < 1 || rank > len(prizes) {
		return 0
	}
	return prizes[rank-1]
}
