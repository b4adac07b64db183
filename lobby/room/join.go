package room

import (
	"infection/game/rules"
	"infection/lobby/account"
)

// The methods in this file attach a Participant to a room. They must be called from within Session.RunTransition.

// Join adds a seat for p, on preferredSide if it is set and has space. In a running match whose mode lacks
// AllowsDropIn, p replaces a bot and takes that bot's side.
func (r *Room) Join(p *Participant, preferredSide rules.Side) error {
	return r.runSyncErr(ErrNoRoom, func(st *state) error { return st.addMember(p, preferredSide) })
}

// JoinAndStartMatch is Join followed by the start of a match, unless one is running. If the start fails, p has no seat.
func (r *Room) JoinAndStartMatch(p *Participant, preferredSide rules.Side) error {
	return r.runSyncErr(ErrNoRoom, func(st *state) error {
		if err := st.addMember(p, preferredSide); err != nil || st.match != nil {
			return err
		}
		err := st.startMatchWithinLimits()
		if err != nil {
			st.removeMember(st.roster.findByParticipant(p), "")
		}
		return err
	})
}

// JoinQuickPlay is Join for a room that was chosen by its Summary. It returns ErrRoomFull if Settings.IsQuick no
// longer equals isQuick, because the match has started in the meantime.
func (r *Room) JoinQuickPlay(p *Participant, preferredSide rules.Side, isQuick bool) error {
	return r.runSyncErr(ErrNoRoom, func(st *state) error {
		if st.settings.IsQuick != isQuick {
			return ErrRoomFull
		}
		return st.addMember(p, preferredSide)
	})
}

// ReleaseOrReattachSeat frees the seat of p's user, who is entering a room. If that room is r (isDestination), or if
// leaving would abandon a match other than a tutorial, it attaches p to the seat instead and reports isKept. A seat
// that another connection uses is kept too, with ErrSeatInUse.
func (r *Room) ReleaseOrReattachSeat(p *Participant, isDestination bool) (isKept bool, err error) {
	err = r.runSyncErr(ErrNoRoom, func(st *state) (err error) {
		isKept, err = st.releaseOrReattachSeat(p, isDestination)
		return err
	})
	return isKept, err
}

// ReturnToSeat attaches p to the seat of its user. If another connection uses the seat, that connection is dropped
// when allowsTakeOver is set, and otherwise the error is ErrSeatInUse.
func (r *Room) ReturnToSeat(p *Participant, allowsTakeOver bool) error {
	return r.runSyncErr(ErrNoSeat, func(st *state) error {
		s := st.roster.findByOwner(p.session.User().ComputeOwnerID())
		if s == nil {
			return ErrNoSeat
		}
		return st.reattachParticipant(p, s, allowsTakeOver)
	})
}

// ResumeGuestSeat makes the guest with resumeCode the user of p, and takes over that guest's seat.
func (r *Room) ResumeGuestSeat(p *Participant, resumeCode string) error {
	return r.runSyncErr(ErrResumeCode, func(st *state) error {
		s := st.roster.findByOwner(account.ComputeGuestOwnerID(resumeCode))
		if s == nil {
			return ErrResumeCode
		}
		p.session.SetGuestUser(account.Guest{Name: s.Name, Colour: s.Look.Colour, Rating: s.Rating, ResumeCode: resumeCode})
		return st.reattachParticipant(p, s, true)
	})
}

// AddSpectator lets p watch the room until it leaves, or until its key is removed from the admins file. The caller has
// checked that p is an admin and is in no room.
func (r *Room) AddSpectator(p *Participant) error {
	return r.runSyncErr(ErrNoRoom, func(st *state) error {
		removed := st.spectators.addSpectator(p)
		st.dirty.needsPublish = true
		p.room.Store(r)
		r.pollers.Go(func() { r.pollAdminRights(p, removed) })
		return nil
	})
}
