package room

import (
	"time"

	"infection/game"
	"infection/lobby/internal/persist"
)

// state is the mutable data of a room. Only the room's goroutine uses it. Its methods coordinate its components, such
// as roster and match; logic that uses a single component is a method of that component.
type state struct {
	room     *Room
	config   *Config
	counters *counters
	settings Settings
	mode     game.ModeInfo // the properties of settings.Mode

	roster     roster
	bans       banList
	chat       chatLog
	spectators spectatorSet
	match      *match // nil between matches
	schedule   schedule
	countdowns startCountdowns
	persister  persister
	dirty      dirtyFlags

	stage            Stage
	pauseReason      PauseReason
	countdownSeconds int
	lastMatch        *FinishedMatch // the previous match's result; nil before the first result and during a match
	chargedBotCount  int            // the bot count that Limiter.ChargeBots last accepted
	isStopped        bool

	keepOpenUntil   time.Time // the room does not close before this time, even without people
	overStageEndsAt time.Time // when StageOver becomes StageWaiting
	restoreDeadline time.Time // when a restored room stops waiting for the seats with IsAwaited
}

// dirtyFlags record which outputs of a room are out of date.
type dirtyFlags struct {
	needsPublish bool
	needsSave    bool
}

// markDirty records a change that participants must see and that the next checkpoint must contain.
func (d *dirtyFlags) markDirty() {
	d.needsPublish = true
	d.needsSave = true
}

// runDueTasks runs the ticks, timers, publication and checkpoint that are due, in that order. The timers also run after
// a request or an unpublished change, which may have affected their conditions.
func (st *state) runDueTasks(isAfterRequest bool) {
	if st.isStopped {
		return
	}
	st.runDueTicks()
	now := time.Now()
	if isAfterRequest || st.dirty.needsPublish || st.schedule.isTimerDue(now) {
		st.processTimers(now)
		if st.isStopped {
			return
		}
	}
	if st.dirty.needsPublish {
		st.publishState()
	}
	if st.dirty.needsSave && st.schedule.isSaveDue(now) {
		st.saveCheckpoint()
	}
}

// runDueTicks runs up to maxCatchUpTicks overdue ticks, and skips any further ones.
func (st *state) runDueTicks() {
	for tickCount := 0; st.schedule.isTicking(); tickCount++ {
		startedAt := time.Now()
		lateness := startedAt.Sub(st.schedule.nextTickAt)
		if lateness < 0 {
			return
		}
		if tickCount == maxCatchUpTicks {
			st.counters.skippedTicks.Add(st.schedule.skipOverdueTicks(lateness))
			return
		}
		st.schedule.scheduleNextTick()
		st.stepMatch()
		st.recordTickMetrics(time.Since(startedAt), lateness)
	}
}

func (st *state) recordTickMetrics(duration, lateness time.Duration) {
	st.counters.ticks.Add(1)
	st.counters.tickDurationNS.Add(int64(duration))
	st.counters.tickLatenessNS.Add(int64(lateness))
	if st.config.OnTick != nil {
		st.config.OnTick(duration, lateness)
	}
}

// closeRoom ends the room permanently, and detaches every participant with reason.
func (st *state) closeRoom(reason string) {
	st.isStopped = true
	st.config.Registry.RemoveRoom(st.room)
	st.config.Registry.InvalidateRoomList(st.settings.IsPublic)
	for _, s := range st.roster.seats {
		st.unregisterAndDetachOwner(s, reason)
	}
	for p := range st.spectators {
		st.spectators.removeSpectator(p, reason)
	}
	st.persister.submitCheckpoint(&persist.Checkpoint{IsClosed: true})
}
