package room

import (
	"cmp"
	"slices"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/lobby/account"
	"infection/lobby/progress"
)

// roster is the seats of a room, with its host. It assigns member IDs and, in sides.go, sides and classes.
type roster struct {
	settings *Settings
	mode     game.ModeInfo
	dirty    *dirtyFlags
	seed     func() uint64

	seats  []*seat // the people and bots, in the order in which they joined
	lastID MemberID
	hostID MemberID // 0 if the room has no host
}

// findSeat returns the first seat that matches, or nil.
func (r *roster) findSeat(matches seatPredicate) *seat {
	if i := slices.IndexFunc(r.seats, matches); i >= 0 {
		return r.seats[i]
	}
	return nil
}

func (r *roster) findByID(id MemberID) *seat {
	return r.findSeat(func(s *seat) bool { return s.ID == id })
}

func (r *roster) findByOwner(owner account.OwnerID) *seat {
	return r.findSeat(func(s *seat) bool { return isPerson(s) && s.Owner == owner })
}

func (r *roster) findByParticipant(p *Participant) *seat {
	return r.findSeat(func(s *seat) bool { return s.participant == p })
}

func (r *roster) hasSeat(matches seatPredicate) bool { return slices.ContainsFunc(r.seats, matches) }

// filterSeats returns the matching seats in a new slice, so the caller may add and remove seats while it iterates.
func (r *roster) filterSeats(matches seatPredicate) []*seat {
	return slices.DeleteFunc(slices.Clone(r.seats), func(s *seat) bool { return !matches(s) })
}

func (r *roster) countSeats(matches seatPredicate) (count int) {
	for _, s := range r.seats {
		if matches(s) {
			count++
		}
	}
	return count
}

// addSeat assigns the next ID to s, and appends it.
func (r *roster) addSeat(s *seat) {
	r.lastID++
	s.ID = r.lastID
	r.seats = append(r.seats, s)
	r.dirty.markDirty()
}

func (r *roster) removeSeat(s *seat) {
	r.seats = slices.DeleteFunc(r.seats, func(other *seat) bool { return other == s })
	r.dirty.markDirty()
}

// addBot adds a seat for a bot, with the first bot name that the room does not use.
func (r *roster) addBot(side rules.Side, level int) *seat {
	s := &seat{BotLevel: level, Rating: progress.ComputeBotRating(level), IsReady: true}
	hasSameName := func(other *seat) bool { return other.Name == s.Name }
	for i := 0; s.Name == "" || r.hasSeat(hasSameName); i++ {
		s.Name = bot.GenerateName(i)
	}
	r.assignSideAndClass(s, side)
	r.addSeat(s)
	return s
}

// assignHostIfVacant makes the earliest-joined person the host, preferring connected people, unless the room has a
// host, Settings.IsHostless or a mode with AllowsDropIn. It returns the new host if that replaces an earlier one, and
// otherwise nil.
func (r *roster) assignHostIfVacant() (successor *seat) {
	if r.settings.IsHostless || r.mode.AllowsDropIn || r.findByID(r.hostID) != nil {
		return nil
	}
	hadHost := r.hostID != 0
	r.hostID = 0
	host := cmp.Or(r.findSeat(isConnected), r.findSeat(isPerson))
	if host != nil {
		r.hostID = host.ID
	}
	if !hadHost {
		return nil
	}
	return host
}

// computeMeanRating returns the mean rating of the people, or progress.InitialRating if there are none.
func (r *roster) computeMeanRating() int {
	personSeats := r.filterSeats(isPerson)
	if len(personSeats) == 0 {
		return progress.InitialRating
	}
	sum := 0
	for _, s := range personSeats {
		sum += s.Rating
	}
	return sum / len(personSeats)
}

// chooseBotLevel returns Settings.BotLevel if it is set, and otherwise the level that matches the mean rating.
func (r *roster) chooseBotLevel() int {
	if r.settings.BotLevel != nil {
		return *r.settings.BotLevel
	}
	return progress.ComputeBotLevel(r.computeMeanRating())
}

// computeLadderLevel returns the level of the weakest opponent if one person plays against bots in a private room with
// sides, and otherwise 0.
func (r *roster) computeLadderLevel() int {
	personSeats := r.filterSeats(isPerson)
	if r.settings.IsPublic || !r.mode.HasSides || len(personSeats) != 1 {
		return 0
	}
	opponents := r.filterSeats(func(s *seat) bool { return s.Side != personSeats[0].Side })
	return slices.MinFunc(opponents, func(a, b *seat) int { return a.BotLevel - b.BotLevel }).BotLevel
}
