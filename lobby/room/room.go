// Package room runs rooms: seats, timers, the tick loop, chat, results and checkpoints.
//
// Each room has one goroutine, which owns the room's state and never waits for a connection or the store. Room is the
// handle that other goroutines use. A connection appears in a room as a Participant, and acts through Controls.
// Errors are worded for the player.
package room

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"infection/game"
	"infection/keys"
	"infection/lobby/internal/persist"
)

// Room is the handle of one room. It is safe for concurrent use. Getters never block; the other methods wait until
// the room's goroutine has run them and published their effects, which takes at most the rest of a tick.
type Room struct {
	// These fields are constant once a Factory has returned the Room.
	code      string
	name      string
	creator   Creator
	createdAt time.Time
	writer    *persist.RoomWriter

	// Only the room's goroutine stores these atomic values. Any goroutine may load them.
	summary atomic.Pointer[Summary]
	tick    atomic.Int32

	requests chan request   // unbuffered: callers are served in order, with one request each
	stopped  chan struct{}  // closed when no more requests are served
	pollers  sync.WaitGroup // counts the pollAdminRights goroutines, one for each spectator

	state *state // owned by the room's goroutine
}

type request struct {
	run  func(*state)
	done chan struct{}
}

// Code returns the room's code, in the form of keys.NormaliseCode.
func (r *Room) Code() string { return r.code }

// Name returns the name of a sandbox, or "".
func (r *Room) Name() string { return r.name }

// Creator returns the owner ID and address hash of the user who created the room.
func (r *Room) Creator() Creator { return r.creator }

// CreatedAt returns when the room was created or restored in this process.
func (r *Room) CreatedAt() time.Time { return r.createdAt }

// Summary returns the last published summary.
func (r *Room) Summary() *Summary { return r.summary.Load() }

// Listing returns the room's entry in the room list, with the current tick.
func (r *Room) Listing() Listing {
	listing := r.summary.Load().Listing
	listing.Tick = game.Ticks(r.tick.Load())
	return listing
}

// IsClaimed reports whether the store has granted a lease for the room.
func (r *Room) IsClaimed() bool { return r.writer.IsClaimed() }

// HasLostData reports whether the room's last write reached neither the store nor the disk.
func (r *Room) HasLostData() bool { return r.writer.HasLostData() }

// Run is the room's event loop. It returns when the room has closed or been suspended. A panic closes only this room.
func (r *Room) Run() {
	defer r.pollers.Wait()
	defer close(r.stopped)
	defer r.recoverPanicAndClose()
	st := r.state
	if st.mode.AllowsDropIn && st.match == nil {
		st.startMatch()
	}
	st.runDueTasks(false) // runs before the first request, so that the seed alone determines the order of the seats
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !st.isStopped {
		select {
		case req := <-r.requests:
			req.run(st)
			st.runDueTasks(true)
			close(req.done)
		case <-timer.C:
			st.runDueTasks(false)
		}
		if wakeAt := st.schedule.findNextDeadline(st.dirty.needsSave); wakeAt.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(time.Until(wakeAt))
		}
	}
}

// Close ends the room without a result, and shows reason to all participants. It returns false if the room had already
// stopped.
func (r *Room) Close(reason string) bool {
	return r.runSync(func(st *state) { st.closeRoom(reason) })
}

// Suspend submits a checkpoint and stops the room, so that the next process restores it. Seats are not released;
// spectators are dropped with spectatorReason.
func (r *Room) Suspend(spectatorReason error) {
	r.runSync(func(st *state) {
		st.saveCheckpoint()
		st.isStopped = true
		for p := range st.spectators {
			p.session.Drop(spectatorReason)
			st.spectators.removeSpectator(p, "")
		}
	})
}

// RecheckLease makes the room pause or resume after the result of Cluster.HasLease has changed.
func (r *Room) RecheckLease() {
	r.runSync(func(*state) {}) // an empty request suffices, since processTimers runs after every request
}

// HandleLostLease closes the room because another node has taken it over, and redirects all participants.
func (r *Room) HandleLostLease() { r.writer.HandleLostLease() }

// runSync runs fn on the room's goroutine, and returns when its effects have been published. It reports false if the
// room stopped or panicked first.
func (r *Room) runSync(fn func(*state)) bool {
	req := request{run: fn, done: make(chan struct{})}
	select {
	case r.requests <- req:
	case <-r.stopped:
		return false
	}
	select {
	case <-req.done:
		return true
	case <-r.stopped:
		select {
		case <-req.done:
			return true
		default:
			return false
		}
	}
}

// runSyncErr is runSync for a function that can fail. It returns errStopped if the room has stopped.
func (r *Room) runSyncErr(errStopped error, fn func(*state) error) (err error) {
	if !r.runSync(func(st *state) { err = fn(st) }) {
		return errStopped
	}
	return err
}

func (r *Room) recoverPanicAndClose() {
	cause := recover()
	if cause == nil {
		return
	}
	st := r.state
	var seed uint64
	if st.match != nil {
		seed = st.match.Seed
	}
	st.counters.panics.Add(1)
	st.config.Log.Error("room goroutine panicked", "room", keys.FormatCode(r.code), "mode", st.settings.Mode, "seed", seed,
		"tick", r.tick.Load(), "panic", cause, "stack", string(debug.Stack()))
	st.closeRoom("A fault in the server ended your room. Nothing is counted against you.")
}
