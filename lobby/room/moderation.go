package room

import (
	"infection/game"
	"infection/keys"
	"infection/lobby/account"
)

// Expulsion specifies whether an admin's action selected a seat by name or by address.
type Expulsion uint8

// The kinds of expulsion. The zero value means that the seat was not expelled.
const (
	ExpelledByName Expulsion = iota + 1 // the admin named the player, who counts as having abandoned the match
	// the player only shared the targeted address; the match does not count for them
	ExpelledByAddress
)

// Inspection is a copy of a room's state, for admins.
type Inspection struct {
	Settings Settings
	Seats    []SeatInfo
	Snapshot *game.Snapshot // the state of the running match; nil between matches
}

// SeatInfo is a Member with the data that only admins may see.
type SeatInfo struct {
	Member
	Owner       account.OwnerID // empty for a bot
	Identity    keys.Identity   // the last connection's key and address; the address is unknown after a restart
	Participant *Participant    // nil unless the person is connected
}

// BuildInspection returns the room's current state, or the zero Inspection if the room has stopped.
func (r *Room) BuildInspection() (inspection Inspection) {
	r.runSync(func(st *state) {
		inspection.Settings = st.settings
		for _, s := range st.roster.seats {
			inspection.Seats = append(inspection.Seats, SeatInfo{
				Member:      s.buildMember(),
				Owner:       s.Owner,
				Identity:    keys.Identity{Fingerprint: s.Fingerprint, Addr: s.addr},
				Participant: s.participant,
			})
		}
		if st.match != nil {
			inspection.Snapshot = st.match.game.Snapshot()
		}
	})
	return inspection
}

// ExpelMember removes the seat of owner, if there is one.
func (r *Room) ExpelMember(owner account.OwnerID, expulsion Expulsion) {
	r.runSync(func(st *state) {
		if s := st.roster.findByOwner(owner); s != nil {
			s.expulsion = expulsion
			st.removeMember(s, "")
		}
	})
}
