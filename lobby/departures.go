package lobby

import (
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	departureRetention = time.Hour
	maxDepartures      = 50_000
)

// departureLog records, in memory only, the addresses of disconnected players, so that an admin can sanction the
// address of a player who has just left or been banned. It is safe for concurrent use.
type departureLog struct {
	times *lru.Cache[Presence, time.Time]
}

func newDepartureLog() *departureLog {
	times, _ := lru.New[Presence, time.Time](maxDepartures) // New fails only for a size below 1
	return &departureLog{times}
}

// recordDeparture records that presence left now, unless it has no address, or has neither a name nor a key.
func (d *departureLog) recordDeparture(presence Presence) {
	if presence.Identity.Addr.IsValid() && (presence.Name != "" || !presence.Identity.IsGuest()) {
		presence.Identity.User = "" // the client chooses its SSH user name freely, so one client could fill the cache
		d.times.Add(presence, time.Now())
	}
}

// listMatchingDepartures returns the departures within departureRetention for which matches returns true, oldest first.
func (d *departureLog) listMatchingDepartures(matches presenceMatcher) []Presence {
	d.removeExpiredDepartures()
	return slices.DeleteFunc(d.times.Keys(), func(presence Presence) bool { return !matches(presence) })
}

func (d *departureLog) removeExpiredDepartures() {
	for {
		oldest, departedAt, found := d.times.GetOldest()
		if !found || time.Since(departedAt) < departureRetention {
			return
		}
		d.times.Remove(oldest)
	}
}
