package room

import (
	"cmp"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"infection/game"
	"infection/lobby/account"
	"infection/lobby/store"
)

// firstMemberTimeout is how long a new room stays open before its first member joins.
const firstMemberTimeout = 10 * time.Second

// Factory creates and restores the rooms and participants of one server, and sums their statistics. It is safe for
// concurrent use. The caller registers each returned room, and then starts Room.Run.
type Factory struct {
	config    Config
	startedAt time.Time
	roomCount atomic.Int64 // the number of rooms created or restored so far
	counters  counters
}

// NewFactory returns a Factory whose rooms use config.
func NewFactory(config Config) *Factory { return &Factory{config: config, startedAt: time.Now()} }

// NewParticipant returns the participant of session, which is in no room.
func (f *Factory) NewParticipant(session *account.Session) *Participant {
	p := &Participant{
		session:     session,
		counters:    &f.counters,
		commands:    make(chan game.Command, commandQueueSize),
		seatChanges: rate.NewLimiter(rate.Every(seatChangeInterval), seatChangeBurst),
	}
	p.update.Store(new(Update))
	return p
}

// CreateRoom returns an empty room. Until its first member joins, it is listed with creatorRating, so that a
// concurrent quick-play search finds it.
func (f *Factory) CreateRoom(code string, settings Settings, creator Creator, creatorRating int) *Room {
	r := f.newRoom(code, store.Lease{}, settings, creator)
	summary := r.state.buildSummary()
	summary.MeanRating = creatorRating
	r.summary.Store(summary)
	return r
}

// newRoom returns a room without a Summary. If lease is zero, the room's first checkpoint acquires a lease on code.
func (f *Factory) newRoom(code string, lease store.Lease, settings Settings, creator Creator) *Room {
	now := time.Now()
	r := &Room{
		code:      code,
		name:      settings.Name,
		creator:   creator,
		createdAt: now,
		requests:  make(chan request),
		stopped:   make(chan struct{}),
	}
	r.writer = f.config.Database.NewRoomWriter(code, lease, writeListener{r})
	settings.Rules = cmp.Or(settings.Rules, f.config.Rules)
	st := &state{
		room:          r,
		config:        &f.config,
		counters:      &f.counters,
		settings:      settings,
		mode:          settings.Mode.Info(),
		stage:         StageWaiting,
		keepOpenUntil: now.Add(firstMemberTimeout),
		dirty:         dirtyFlags{needsPublish: true},
		spectators:    spectatorSet{},
		schedule:      schedule{epoch: f.startedAt, roomNumber: f.roomCount.Add(1), nextSaveAt: now},
		persister:     persister{writer: r.writer},
	}
	st.roster = roster{settings: &st.settings, mode: st.mode, dirty: &st.dirty, seed: f.config.Seed}
	st.chat = chatLog{roster: &st.roster, dirty: &st.dirty}
	r.state = st
	return r
}

// Stats are totals over all rooms of a Factory since StartedAt.
type Stats struct {
	StartedAt           time.Time
	FinishedMatchCount  int64
	TickCount           int64
	TickDuration        time.Duration
	TickLateness        time.Duration
	SkippedTickCount    int64
	DroppedCommandCount int64
	PanicCount          int64
}

// counters are the sources of Stats. Every room's goroutine adds to them; connections add to droppedCommands.
type counters struct {
	finishedMatches atomic.Int64
	ticks           atomic.Int64
	tickDurationNS  atomic.Int64
	tickLatenessNS  atomic.Int64
	skippedTicks    atomic.Int64
	droppedCommands atomic.Int64
	panics          atomic.Int64
}

// Stats returns the current totals. It does not block.
func (f *Factory) Stats() Stats {
	c := &f.counters
	return Stats{
		StartedAt:           f.startedAt,
		FinishedMatchCount:  c.finishedMatches.Load(),
		TickCount:           c.ticks.Load(),
		TickDuration:        time.Duration(c.tickDurationNS.Load()),
		TickLateness:        time.Duration(c.tickLatenessNS.Load()),
		SkippedTickCount:    c.skippedTicks.Load(),
		DroppedCommandCount: c.droppedCommands.Load(),
		PanicCount:          c.panics.Load(),
	}
}
