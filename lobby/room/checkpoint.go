package room

import (
	"encoding/json"
	"time"

	"github.com/fxamacker/cbor/v2"

	"infection/lobby/account"
	"infection/lobby/internal/persist"
)

// savedRoom is the content of persist.Envelope.Room.
type savedRoom struct {
	Settings         Settings          `cbor:"Charter"`
	RuleLayers       []string          `cbor:"Rules"` // a tutorial's rule overrides
	Seats            []*seat           `cbor:"Seats"`
	LastID           MemberID          `cbor:"LastID"`
	HostID           MemberID          `cbor:"Host"`
	BannedOwners     []account.OwnerID `cbor:"Barred"`
	Match            *match            `cbor:"Match"`
	KeepOpenDuration time.Duration     `cbor:"KeptFor"` // the remaining time until state.keepOpenUntil

	Creator         Creator               `cbor:"Founder"`
	BannedAddresses []persist.AddressHash `cbor:"BarredAddresses"`
}

// requestImmediateSave calls markDirty and makes the next checkpoint due now, for a change that must survive a crash.
func (st *state) requestImmediateSave() {
	st.dirty.markDirty()
	st.schedule.scheduleSaveNow()
}

// saveCheckpoint submits a checkpoint and the new replay frames to the write queue, and schedules the next save.
func (st *state) saveCheckpoint() {
	now := time.Now()
	st.dirty.needsSave = false
	st.schedule.schedulePeriodicSave(now)
	if st.match != nil {
		st.flushRecording()
	}
	st.persister.submitCheckpoint(st.buildCheckpoint(now))
}

func (st *state) buildCheckpoint(now time.Time) *persist.Checkpoint {
	checkpoint := &persist.Checkpoint{Room: persist.UnwrapOrPanic(cbor.Marshal(st.buildSavedRoom(now)))}
	index := &checkpoint.Index
	for _, s := range st.roster.seats {
		if isGuest(s) {
			index.ResumeCodes = append(index.ResumeCodes, string(s.Owner))
		} else if isPerson(s) {
			index.Profiles = append(index.Profiles, s.Profile)
		}
	}
	listing := st.buildSummary().SharedListing
	if m := st.match; m != nil {
		checkpoint.Game = m.game.CreateCheckpoint()
		index.ReplayID = m.ID
		listing.Tick = m.game.Tick
		if m.isRestored {
			checkpoint.RestoredMatchID = m.ID
		}
	}
	index.Listing = persist.UnwrapOrPanic(json.Marshal(listing))
	return checkpoint
}

// buildSavedRoom returns a value that shares data with st, so it must be encoded before the room continues.
func (st *state) buildSavedRoom(now time.Time) savedRoom {
	saved := savedRoom{
		Settings:         st.settings,
		LastID:           st.roster.lastID,
		HostID:           st.roster.hostID,
		BannedOwners:     st.bans.owners,
		Match:            st.match,
		KeepOpenDuration: max(st.keepOpenUntil.Sub(now), 0),
		Creator:          st.room.creator,
		BannedAddresses:  st.bans.addresses,
	}
	if st.settings.IsTutorial {
		saved.RuleLayers = st.settings.Rules.Layers()[1:]
	}
	for _, s := range st.roster.seats {
		savedSeat := *s
		savedSeat.IsAwaited = s.IsAwaited || isConnected(s)
		savedSeat.AbsentDuration = 0
		if isAbsent(s) {
			savedSeat.AbsentDuration = now.Sub(s.absentSince)
		}
		saved.Seats = append(saved.Seats, &savedSeat)
	}
	return saved
}
