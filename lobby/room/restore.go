package room

import (
	"context"
	"errors"
	"time"

	"infection/game/rules"
	"infection/game/sim"
	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/store"
)

// RestoreRooms returns the rooms of leases, from their checkpoints. It queues the deletion of rooms that had closed,
// and the quarantine of corrupt checkpoints. After a transient store error it restores none.
func (f *Factory) RestoreRooms(ctx context.Context, leases []store.Lease) ([]*Room, error) {
	checkpoints, err := f.loadCheckpoints(ctx, leases)
	if err != nil {
		return nil, err
	}
	var seats []*seat
	for _, checkpoint := range checkpoints {
		seats = append(seats, checkpoint.room.Seats...)
	}
	isSuperseded := newSupersededPredicate(seats)
	var rooms []*Room
	for lease, checkpoint := range checkpoints {
		rooms = append(rooms, f.restoreRoom(lease.RoomCode, lease, checkpoint, isSuperseded))
	}
	return rooms, nil
}

// newSupersededPredicate returns a predicate that reports whether a seat's owner has a newer seat in seats. After a
// crash, one person can have a seat in the checkpoints of two rooms.
func newSupersededPredicate(seats []*seat) seatPredicate {
	newestSeats := map[account.OwnerID]*seat{}
	for _, s := range seats {
		if newest := newestSeats[s.Owner]; newest == nil || s.JoinedAtNS > newest.JoinedAtNS {
			newestSeats[s.Owner] = s
		}
	}
	return func(s *seat) bool { return newestSeats[s.Owner] != s }
}

// loadCheckpoints returns the decoded checkpoints of leases. It omits and deletes closed rooms, and omits and
// quarantines corrupt checkpoints.
func (f *Factory) loadCheckpoints(
	ctx context.Context, leases []store.Lease,
) (map[store.Lease]decodedCheckpoint, error) {
	db := f.config.Database
	decoder := checkpointDecoder{knownRules: []*rules.Rules{f.config.Rules}}
	checkpoints := map[store.Lease]decodedCheckpoint{}
	for _, lease := range leases {
		var checkpoint decodedCheckpoint
		data, err := db.Store.Rooms.LoadCheckpoint(ctx, lease.RoomCode)
		switch {
		case err == nil:
			checkpoint, err = decoder.decodeCheckpoint(data)
		case errors.Is(err, store.ErrNotFound): // the server stopped between claiming the room and saving it
			err = nil
		case !store.IsPermanent(err):
			return nil, err
		}
		switch {
		case err != nil:
			f.config.Log.Error("room checkpoint is damaged; moving it to the table damaged_checkpoints",
				"room", keys.FormatCode(lease.RoomCode), "error", err)
			db.QueueRoomQuarantine(lease, err)
		case checkpoint.room == nil:
			db.QueueRoomDeletion(lease, checkpoint.results)
		default:
			checkpoints[lease] = checkpoint
		}
	}
	return checkpoints, nil
}

// AdoptMatch returns a public room that continues gameState, a two-sided match that was simulated outside a room, and
// takes ownership of gameState. The seat of the i-th player is held for profiles[i], as after a restart.
func (f *Factory) AdoptMatch(gameState *sim.State, seed uint64, profiles []store.Profile) *Room {
	saved := &savedRoom{
		Settings: Settings{Mode: gameState.Mode, IsPublic: true, Size: len(profiles) / 2},
		Match:    &match{ID: keys.NewCode(matchIDLength), Seed: seed, IsRecorded: true, game: gameState},
		HostID:   1,
		LastID:   MemberID(len(profiles)),
	}
	for i, player := range gameState.Snapshot().Players {
		s := newPersonSeat(&account.User{Profile: profiles[i]})
		s.ID = MemberID(i + 1)
		s.Side = player.Side
		s.Class = player.Class
		s.Player = player.ID
		s.IsAwaited = true
		saved.Seats = append(saved.Seats, s)
	}
	code := keys.NewCode(keys.RoomCodeLength)
	return f.restoreRoom(code, store.Lease{}, decodedCheckpoint{room: saved}, newSupersededPredicate(saved.Seats))
}

// restoreRoom builds a room from checkpoint, in which all people are absent, and submits its first checkpoint. It
// removes the seats that are superseded, and those whose owners have a seat in another room.
func (f *Factory) restoreRoom(
	code string, lease store.Lease, checkpoint decodedCheckpoint, isSuperseded seatPredicate,
) *Room {
	saved := checkpoint.room
	now := time.Now()
	r := f.newRoom(code, lease, saved.Settings, saved.Creator)
	st := r.state
	st.roster.seats = saved.Seats
	st.roster.lastID = saved.LastID
	st.roster.hostID = saved.HostID
	st.bans = banList{owners: saved.BannedOwners, addresses: saved.BannedAddresses}
	st.match = saved.Match
	st.keepOpenUntil = now.Add(saved.KeepOpenDuration)
	st.restoreDeadline = now.Add(restoreTimeout)
	st.persister.results = checkpoint.results
	if st.match != nil {
		st.stage = StagePlaying
		st.match.isRestored = true
		r.tick.Store(int32(st.match.game.Tick))
	}
	personSeats := st.roster.filterSeats(isPerson)
	for _, s := range personSeats {
		s.absentSince = now.Add(-s.AbsentDuration)
		if s.IsAwaited {
			st.resetSandboxIdleTimeout()
		}
		if st.match != nil && s.Bot == nil {
			st.match.syncPlayerInfo(s)
		}
	}
	for _, s := range personSeats {
		if isSuperseded(s) || !st.claimSeat(s) {
			st.removeMember(s, "")
		}
	}
	st.pauseReason = st.computePauseReason()
	r.summary.Store(st.buildSummary())
	st.saveCheckpoint()
	return r
}
