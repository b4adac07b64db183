package room

import "time"

// The lengths of the countdowns to a match's start, one for each field of startCountdowns.
const (
	allReadyDelay        = 3 * time.Second
	majorityReadyDelay   = 15 * time.Second
	quickPlayDelay       = 20 * time.Second
	quickPlayFilledDelay = 5 * time.Second // applies once enough people are connected for a quick-play match without bots
)

// startCountdowns holds one deadline for each condition that starts a match. A field is zero while its condition does
// not hold.
type startCountdowns struct {
	allReady        time.Time
	majorityReady   time.Time
	quickPlay       time.Time
	quickPlayFilled time.Time
}

// updateDeadlines starts and cancels the countdowns according to r, and returns the earliest deadline or zero.
func (c *startCountdowns) updateDeadlines(r *roster, now time.Time) (startAt time.Time) {
	updateDeadline := func(deadline *time.Time, isMet bool, delay time.Duration) {
		if !isMet {
			*deadline = time.Time{}
		} else if deadline.IsZero() {
			*deadline = now.Add(delay)
		}
		startAt = minDeadline(startAt, *deadline)
	}
	settings := r.settings
	personCount := r.countSeats(isPerson)
	connectedCount := r.countSeats(isConnected)
	readyCount := r.countSeats(func(s *seat) bool { return isConnected(s) && s.IsReady })
	updateDeadline(&c.allReady, settings.IsPublic && readyCount > 0 && readyCount == personCount, allReadyDelay)
	updateDeadline(&c.majorityReady, settings.IsPublic && 2*readyCount > personCount, majorityReadyDelay)
	updateDeadline(&c.quickPlay, settings.IsQuick && connectedCount > 0, quickPlayDelay)
	updateDeadline(&c.quickPlayFilled, settings.IsQuick && connectedCount >= r.computeMinQuickPlaySeats(),
		quickPlayFilledDelay)
	return startAt
}
