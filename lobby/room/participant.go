package room

import (
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"infection/game"
	"infection/lobby/account"
)

const (
	// commandQueueSize is the capacity of each participant's own command queue. The queues are separate, so that one
	// participant's flood of commands delays nobody else.
	commandQueueSize   = 64
	maxCommandsPerTick = 8

	// The rate limit on seat changes, each of which can generate a map and cause several database writes.
	seatChangeInterval = time.Second
	seatChangeBurst    = 20
)

// Notice is a message for one participant, such as an admin's announcement or the reason for a removal from a room.
type Notice struct {
	Text           string
	IsAnnouncement bool // the notice is an admin's announcement
	CreatedAt      time.Time
}

// Update is a participant's room and newest notice. It is immutable, and both are published atomically, so a notice of
// a removal is never visible before the removal. An unchanged field keeps its pointer.
type Update struct {
	Room   *Info   // nil outside a room
	Notice *Notice // nil until the first notice
}

// Participant represents a connection within rooms. It is in at most one room, as a player or a spectator. It is safe
// for concurrent use.
type Participant struct {
	session     *account.Session
	counters    *counters
	commands    chan game.Command // read only by the current room's goroutine
	seatChanges *rate.Limiter
	// used only by the current room's goroutine; stored here so that changing rooms does not reset the limit
	chatRate chatRateLimiter

	// Any goroutine may load these fields.
	room     atomic.Pointer[Room]      // nil outside a room; stored by the goroutine of the room that p enters or leaves
	view     atomic.Pointer[game.View] // nil outside a match; stored by the current room's goroutine
	update   atomic.Pointer[Update]    // stored with updateMu held, by the current room or by ShowNotice
	onFrame  atomic.Pointer[func()]    // called when view changes; stored by SetFrameListener
	updateMu sync.Mutex
}

// Session returns the participant's session.
func (p *Participant) Session() *account.Session { return p.session }

// Room returns the room that p plays in or watches, or nil.
func (p *Participant) Room() *Room { return p.room.Load() }

// View returns p's view of the latest tick, or nil if p is in no running match.
func (p *Participant) View() *game.View { return p.view.Load() }

// LatestUpdate returns the room and the notice that were published last. Session.NotifyChange signals each change.
func (p *Participant) LatestUpdate() Update { return *p.update.Load() }

// SetFrameListener registers the function that is called when View changes. It runs on the room's goroutine, and
// must not block.
func (p *Participant) SetFrameListener(onFrame func()) { p.onFrame.Store(&onFrame) }

// QueueCommand queues command for p's own player, regardless of command.Player. If the queue is full, it drops command.
func (p *Participant) QueueCommand(command game.Command) {
	select {
	case p.commands <- command:
	default:
		p.counters.droppedCommands.Add(1)
	}
}

// ShowNotice publishes notice, with CreatedAt set to now.
func (p *Participant) ShowNotice(notice Notice) {
	notice.CreatedAt = time.Now()
	p.modifyUpdate(func(update *Update) { update.Notice = &notice })
	p.session.NotifyChange()
}

// ChargeSeatChange consumes one token of p's seat-change rate limit, or returns an error if none is left.
func (p *Participant) ChargeSeatChange() error {
	if !p.seatChanges.Allow() {
		return errSeatChangeRate
	}
	return nil
}

// LeaveRoom releases p's seat, which abandons a running match, or stops spectating.
func (p *Participant) LeaveRoom() {
	p.runInRoom(func(st *state) {
		st.spectators.removeSpectator(p, "")
		if s := st.roster.findByParticipant(p); s != nil {
			st.removeMember(s, "")
		}
	})
}

// Disconnect detaches p from its room. A seat in a running match is held for SeatHoldDuration; a seat in a waiting room
// is released.
func (p *Participant) Disconnect() {
	p.runInRoom(func(st *state) { st.disconnectParticipant(p) })
}

// runInRoom runs fn on the goroutine of p's room, if p is in one. By then p may have left that room.
func (p *Participant) runInRoom(fn func(*state)) {
	if r := p.room.Load(); r != nil {
		r.runSync(fn)
	}
}

// runInRoomErr is runInRoom for a function that can fail. Outside a room it returns ErrNotInRoom.
func (p *Participant) runInRoomErr(fn func(*state) error) error {
	r := p.room.Load()
	if r == nil {
		return ErrNotInRoom
	}
	return r.runSyncErr(ErrNotInRoom, fn)
}

// Only the goroutine of p's room calls the methods below, except modifyUpdate.

func (p *Participant) discardCommands() {
	for range len(p.commands) {
		<-p.commands
	}
}

func (p *Participant) publishView(view *game.View) {
	if p.view.Swap(view) == view {
		return
	}
	if onFrame := p.onFrame.Load(); onFrame != nil {
		(*onFrame)()
	}
}

// publishInfo publishes info, with a notice if noticeText is not empty. Outside StagePlaying it clears the view.
func (p *Participant) publishInfo(info *Info, noticeText string) {
	p.storeInfoAndNotice(info, noticeText)
	if info.Stage != StagePlaying {
		p.publishView(nil)
	}
	p.session.NotifyChange()
}

// detachFromRoom clears p's view, info and room, and shows reason if it is not empty. It must be the room's last use
// of p: once p.room is nil, another room's goroutine may write these fields.
func (p *Participant) detachFromRoom(reason string) {
	p.publishView(nil)
	p.storeInfoAndNotice(nil, reason)
	p.room.Store(nil)
	p.session.NotifyChange()
}

func (p *Participant) storeInfoAndNotice(info *Info, noticeText string) {
	p.modifyUpdate(func(update *Update) {
		update.Room = info
		if noticeText != "" {
			update.Notice = &Notice{Text: noticeText, CreatedAt: time.Now()}
		}
	})
}

// modifyUpdate publishes a copy of the current Update with modify applied. Any goroutine may call it.
func (p *Participant) modifyUpdate(modify func(*Update)) {
	p.updateMu.Lock()
	defer p.updateMu.Unlock()
	update := *p.update.Load()
	modify(&update)
	p.update.Store(&update)
}
