package room

import (
	"cmp"
	"fmt"
	"slices"

	"infection/game/bot"
	"infection/game/rules"
)

// minQuickPlaySideSize is the number of players per side in quick play, unless more people are waiting.
const minQuickPlaySideSize = 2

// listSides returns rules.Human and rules.Virus or, in a mode without sides, only rules.NoSide.
func (r *roster) listSides() []rules.Side {
	if r.mode.HasSides {
		return []rules.Side{rules.Human, rules.Virus}
	}
	return []rules.Side{rules.NoSide}
}

func (r *roster) computeSideCapacity() int {
	return cmp.Or(r.settings.Size, r.mode.MaxPlayers/len(r.listSides()))
}

func (r *roster) computeTotalCapacity() int { return r.computeSideCapacity() * len(r.listSides()) }

// computeMinQuickPlaySeats returns the number of seats in the smallest match that quick play starts.
func (r *roster) computeMinQuickPlaySeats() int {
	if r.mode.HasSides {
		return 2 * minQuickPlaySideSize
	}
	return r.mode.MaxPlayers
}

func (r *roster) countSeatsOnSide(side rules.Side, matches seatPredicate) int {
	return r.countSeats(func(s *seat) bool { return s.Side == side && matches(s) })
}

// findSmallerSide returns the side with fewer matching seats, or the first side on a tie.
func (r *roster) findSmallerSide(matches seatPredicate) rules.Side {
	return slices.MinFunc(r.listSides(), func(a, b rules.Side) int {
		return r.countSeatsOnSide(a, matches) - r.countSeatsOnSide(b, matches)
	})
}

// assignSideAndClass moves s to side. A bot gets a random class; a person gets their preferred class, and IsReady is
// cleared. It does nothing if the mode has no sides or s is on side already.
func (r *roster) assignSideAndClass(s *seat, side rules.Side) {
	if !r.mode.HasSides || s.Side == side {
		return
	}
	s.Side = side
	s.Class = ""
	if isBot(s) {
		s.Class = bot.ChooseClass(r.settings.Rules, side, r.seed())
		return
	}
	if isConnected(s) {
		s.Class = s.participant.session.User().Settings.PreferredClass(side)
	}
	s.Class = new(s.buildPlayerInfo()).ResolveClass(r.settings.Rules).Name
	s.IsReady = false
}

// assignSideAndEvictBots puts the new person in s on their preferred side or, if that is unset or full, on the side
// with fewer people. It then removes the bots that exceed the capacity.
func (r *roster) assignSideAndEvictBots(s *seat) {
	side := s.PreferredSide
	if side == rules.NoSide || r.countSeatsOnSide(side, isPerson) >= r.computeSideCapacity() {
		side = r.findSmallerSide(isPerson)
	}
	r.assignSideAndClass(s, side)
	r.removeExcessBots()
}

// removeExcessBots removes the newest bots of each side that is over its capacity.
func (r *roster) removeExcessBots() {
	for _, s := range slices.Backward(r.filterSeats(isBot)) {
		if r.countSeatsOnSide(s.Side, isAnySeat) > r.computeSideCapacity() {
			r.removeSeat(s)
		}
	}
}

// changeSide sets the preferred side of s, and moves s there. If side is full and the mode has no drop-in, s swaps with
// a bot or a person who prefers the side of s; without such a partner it returns errSideFull.
func (r *roster) changeSide(s *seat, side rules.Side) error {
	s.PreferredSide = side
	if s.Side == side {
		return nil
	}
	if !r.mode.AllowsDropIn && r.countSeatsOnSide(side, isAnySeat) >= r.computeSideCapacity() {
		partner := r.findSeat(func(other *seat) bool {
			return other.Side == side && (isBot(other) || other.PreferredSide == s.Side)
		})
		if partner == nil {
			return errSideFull
		}
		r.assignSideAndClass(partner, s.Side)
	}
	r.assignSideAndClass(s, side)
	return nil
}

// resizeSides sets Settings.Size, moves the newest people off a side that exceeds it, and removes excess bots. It fails
// if the people do not fit.
func (r *roster) resizeSides(size int) error {
	if personCount := r.countSeats(isPerson); size != 0 && personCount > size*len(r.listSides()) {
		return fmt.Errorf("there are %d people in the room, too many for that size", personCount)
	}
	r.settings.Size = size
	for _, s := range slices.Backward(r.filterSeats(isPerson)) {
		if r.countSeatsOnSide(s.Side, isPerson) > r.computeSideCapacity() {
			r.assignSideAndClass(s, s.Side.Opponent())
		}
	}
	r.removeExcessBots()
	return nil
}

// computeStartingSideSize returns the size that each side would have if the match started now: the same for all
// sides, and at least what the settings and the mode require.
func (r *roster) computeStartingSideSize() int {
	sideCount := len(r.listSides())
	if r.settings.IsQuick {
		return (max(r.countSeats(isConnected), r.computeMinQuickPlaySeats()) + sideCount - 1) / sideCount
	}
	size := max(r.settings.Size, r.mode.MinPlayers/sideCount)
	for _, side := range r.listSides() {
		size = max(size, r.countSeatsOnSide(side, isAnySeat)-r.countSeatsOnSide(side, isAbsent))
	}
	return size
}

// countStartingBots returns the number of bots that a match would have if it started now.
func (r *roster) countStartingBots() int {
	return r.computeStartingSideSize()*len(r.listSides()) - r.countSeats(isConnected)
}

// addFillerBots adds bots with IsFiller until each side has computeStartingSideSize seats.
func (r *roster) addFillerBots() {
	size := r.computeStartingSideSize()
	for _, side := range r.listSides() {
		for r.countSeatsOnSide(side, isAnySeat) < size {
			r.addBot(side, r.chooseBotLevel()).IsFiller = true
		}
	}
}

// finaliseQuickPlaySides sets Settings.Size and clears IsQuick. It grants the preferred sides that fit in join order,
// and assigns the other people by descending rating, each to the smaller or else the lower-rated side.
func (r *roster) finaliseQuickPlaySides() {
	r.settings.Size = r.computeStartingSideSize()
	r.settings.IsQuick = false
	if !r.mode.HasSides {
		return
	}
	counts := map[rules.Side]int{}
	ratingSums := map[rules.Side]int{}
	assignSeat := func(s *seat, side rules.Side) {
		r.assignSideAndClass(s, side)
		counts[side]++
		ratingSums[side] += s.Rating
	}
	var unassigned []*seat
	for _, s := range r.filterSeats(isPerson) {
		if s.PreferredSide != rules.NoSide && counts[s.PreferredSide] < r.settings.Size {
			assignSeat(s, s.PreferredSide)
		} else {
			unassigned = append(unassigned, s)
		}
	}
	slices.SortStableFunc(unassigned, func(a, b *seat) int { return b.Rating - a.Rating })
	for _, s := range unassigned {
		side := s.Side
		other := side.Opponent()
		if counts[other] < counts[side] || counts[other] == counts[side] && ratingSums[other] < ratingSums[side] {
			side = other
		}
		assignSeat(s, side)
	}
}
