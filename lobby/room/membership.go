package room

import (
	"cmp"
	"fmt"
	"time"

	"infection/game/rules"
)

// maxDeparturesPerMatch is the number of departed players at which a match accepts no more latecomers (people who
// replace a bot in a running match).
const maxDeparturesPerMatch = 64

// addMember checks admission and adds a seat for p, on preferredSide if possible. In a running match it also assigns a
// player.
func (st *state) addMember(p *Participant, preferredSide rules.Side) error {
	if err := st.checkAdmission(p); err != nil {
		return err
	}
	if st.mode.ScoresRuns { // each arena run can store a result, so joining counts against the match-start rate limit
		if err := st.config.Limiter.ChargeMatchStart(p.session.Identity().Addr); err != nil {
			return err
		}
	}
	s := newPersonSeat(p.session.User())
	if !st.claimSeat(s) {
		return ErrSeatInUse
	}
	s.PreferredSide = preferredSide
	s.chatLines = st.chat.copyPublicLines()
	st.roster.addSeat(s)
	st.attachParticipant(p, s)
	message := s.Name + " joined."
	switch {
	case st.match == nil:
		st.roster.assignSideAndEvictBots(s)
	case st.mode.AllowsDropIn:
		if len(st.roster.seats) > st.roster.computeTotalCapacity() {
			st.removeMember(st.chooseSeatToEvict(), "")
		}
		st.roster.assignSideAndClass(s, cmp.Or(preferredSide, rules.Human))
		st.match.addPlayer(s)
	default:
		botDescription := st.replaceBotWithLatecomer(s)
		message = s.Name + " joined, in the place of " + botDescription + "."
		s.pendingNotice = "You take the place of " + botDescription + "."
	}
	st.keepOpenUntil = time.Time{}
	st.assignAndAnnounceHost()
	st.chat.addSystemLine(message)
	return nil
}

// checkAdmission returns the reason why p cannot have a new seat, or nil.
func (st *state) checkAdmission(p *Participant) error {
	if err := p.session.DropReason(); err != nil {
		return err
	}
	user := p.session.User()
	if err := st.bans.checkNotBanned(user, st.config.Database.HashAddress(p.session.Identity().Addr)); err != nil {
		return err
	}
	switch {
	case st.match != nil && st.match.hasDeparted(user.ComputeOwnerID()):
		return errAbandoned
	case st.settings.IsTutorial && st.roster.lastID != 0:
		return errTutorial
	case st.isMatchWithoutConnectedPlayers():
		return errDeserted
	case !st.canAcceptPerson():
		return fmt.Errorf("%w: its limit is %d players", ErrRoomFull, st.roster.computeTotalCapacity())
	}
	return nil
}

// canAcceptPerson reports whether one more person can join.
func (st *state) canAcceptPerson() bool {
	switch {
	case st.match == nil:
		return st.roster.countSeats(isPerson) < st.roster.computeTotalCapacity()
	case st.mode.AllowsDropIn:
		return st.roster.countSeats(isConnected) < st.roster.computeTotalCapacity()
	}
	return !st.isMatchWithoutConnectedPlayers() && st.roster.hasSeat(st.match.isReplaceableBot) &&
		len(st.match.Departed) < maxDeparturesPerMatch
}

// isMatchWithoutConnectedPlayers reports whether a match whose mode lacks AllowsDropIn has no connected person. A
// person who joined would unpause it, which would lower the absent players' participation.
func (st *state) isMatchWithoutConnectedPlayers() bool {
	return st.match != nil && !st.mode.AllowsDropIn && !st.roster.hasSeat(isConnected)
}

// wouldAbandonMatch reports whether s is a non-eliminated player in a match whose mode lacks AllowsDropIn.
func (st *state) wouldAbandonMatch(s *seat) bool {
	return st.match != nil && !st.mode.AllowsDropIn && !st.match.isEliminated(s)
}

// claimSeat records s in the Registry as its owner's seat, and reports false if the owner has a seat already.
func (st *state) claimSeat(s *seat) bool {
	guestName := ""
	if isGuest(s) {
		guestName = s.Name
	}
	return st.config.Registry.ClaimSeat(st.room, s.Owner, guestName)
}

// releaseOrReattachSeat implements Room.ReleaseOrReattachSeat.
func (st *state) releaseOrReattachSeat(p *Participant, isDestination bool) (isKept bool, err error) {
	s := st.roster.findByOwner(p.session.User().ComputeOwnerID())
	switch {
	case s == nil:
		return false, nil
	case isDestination:
		return true, st.reattachParticipant(p, s, false)
	case s.isAttachedToOtherParticipant(p):
		return true, ErrSeatInUse
	case st.wouldAbandonMatch(s) && !st.settings.IsTutorial:
		s.pendingNotice = "You still have a seat in this match. Abandon it to play another."
		st.dirty.markDirty()
		return true, st.reattachParticipant(p, s, false)
	}
	st.removeMember(s, "")
	return false, nil
}

// reattachParticipant attaches p to s, which p's user owns already, and removes any bot that substitutes for the user.
// If another connection uses s, it drops that connection when allowsTakeOver is set, and otherwise returns
// ErrSeatInUse.
func (st *state) reattachParticipant(p *Participant, s *seat, allowsTakeOver bool) error {
	switch previous := s.participant; {
	case previous == p:
		return nil
	case s.isAttachedToOtherParticipant(p) && !allowsTakeOver:
		return ErrSeatInUse
	case previous != nil:
		previous.session.Drop(ErrTakenOver)
		previous.detachFromRoom("")
	default:
		st.chat.addSystemLine(s.Name + " is back.")
	}
	st.attachParticipant(p, s)
	if st.match != nil {
		s.Bot = nil
		st.match.syncPlayerInfo(s)
	}
	return nil
}

func (st *state) attachParticipant(p *Participant, s *seat) {
	identity := p.session.Identity()
	s.participant = p
	s.Fingerprint = identity.Fingerprint
	s.addr = identity.Addr
	s.IsAwaited = false
	st.config.Registry.UpdateSeat(s.Owner, p)
	p.discardCommands()
	p.room.Store(st.room)
	st.dirty.markDirty()
}

// disconnectParticipant implements Participant.Disconnect.
func (st *state) disconnectParticipant(p *Participant) {
	st.spectators.removeSpectator(p, "")
	s := st.roster.findByParticipant(p)
	if s == nil {
		return
	}
	if st.match == nil {
		st.removeMember(s, "")
		return
	}
	st.resetSandboxIdleTimeout()
	s.participant = nil
	s.absentSince = time.Now()
	st.config.Registry.UpdateSeat(s.Owner, nil)
	p.detachFromRoom("")
	st.match.syncPlayerInfo(s)
	st.chat.addSystemLine(s.Name + " lost the connection.")
	st.dirty.markDirty()
}

// removeMember removes s permanently from the room and from any running match. Its participant is shown reason, if any.
func (st *state) removeMember(s *seat, reason string) {
	if isConnected(s) {
		st.resetSandboxIdleTimeout()
	}
	st.unregisterAndDetachOwner(s, reason)
	st.roster.removeSeat(s)
	message := s.Name + " left."
	if st.wouldAbandonMatch(s) {
		message = s.Name + " left, and a bot plays on."
	}
	if st.match != nil {
		st.removeOrReplacePlayer(s)
	}
	if isPerson(s) {
		st.chat.addSystemLine(message)
		st.assignAndAnnounceHost()
	}
}

// unregisterAndDetachOwner releases s in the Registry, and detaches its participant, if any, with reason. It does
// nothing for a bot.
func (st *state) unregisterAndDetachOwner(s *seat, reason string) {
	if isPerson(s) {
		st.config.Registry.ReleaseSeat(st.room, s.Owner)
	}
	if p := s.participant; p != nil {
		s.participant = nil
		p.detachFromRoom(reason)
	}
}

// resetSandboxIdleTimeout keeps a named room open for sandboxIdleTimeout from now. It does nothing for other rooms.
func (st *state) resetSandboxIdleTimeout() {
	if st.settings.Name != "" {
		st.keepOpenUntil = time.Now().Add(sandboxIdleTimeout)
	}
}

func (st *state) assignAndAnnounceHost() {
	if successor := st.roster.assignHostIfVacant(); successor != nil {
		st.chat.addSystemLine(successor.Name + " is the host now.")
	}
}
