package room

import (
	"time"

	"infection/game/rules"
)

const (
	maxCatchUpTicks = 3 // the most overdue ticks that run consecutively; further ones are skipped
	saveInterval    = 5 * time.Second
)

// schedule holds the times at which a room's goroutine must next wake up.
type schedule struct {
	epoch      time.Time // the origin of computeNextStaggeredTime's periods, shared by all rooms of the server
	roomNumber int64     // the room's sequence number, which determines the phase offset of its periodic tasks

	nextTickAt  time.Time // zero while the match is paused or none is running
	nextTimerAt time.Time // zero if no deadline is pending
	nextSaveAt  time.Time // when the next checkpoint is due; ignored unless there are unsaved changes
}

// findNextDeadline returns the earliest pending time, or zero if there is none.
func (s *schedule) findNextDeadline(needsSave bool) time.Time {
	deadline := minDeadline(s.nextTickAt, s.nextTimerAt)
	if needsSave {
		deadline = minDeadline(deadline, s.nextSaveAt)
	}
	return deadline
}

func (s *schedule) isTicking() bool { return !s.nextTickAt.IsZero() }

// setTicking cancels the next tick if isTicking is false. Otherwise it schedules a tick, unless one is scheduled.
func (s *schedule) setTicking(isTicking bool, now time.Time) {
	if !isTicking {
		s.stopTicking()
	} else if !s.isTicking() {
		s.nextTickAt = s.computeNextStaggeredTime(now, rules.TickInterval)
	}
}

func (s *schedule) stopTicking() { s.nextTickAt = time.Time{} }

func (s *schedule) scheduleNextTick() { s.nextTickAt = s.nextTickAt.Add(rules.TickInterval) }

// skipOverdueTicks moves the next tick, which is overdue by lateness, into the future.
func (s *schedule) skipOverdueTicks(lateness time.Duration) (skippedCount int64) {
	skippedCount = int64(lateness/rules.TickInterval) + 1
	s.nextTickAt = s.nextTickAt.Add(time.Duration(skippedCount) * rules.TickInterval)
	return skippedCount
}

func (s *schedule) isSaveDue(now time.Time) bool { return !now.Before(s.nextSaveAt) }

func (s *schedule) scheduleSaveNow() { s.nextSaveAt = time.Now() }

func (s *schedule) schedulePeriodicSave(now time.Time) {
	s.nextSaveAt = s.computeNextStaggeredTime(now, saveInterval)
}

func (s *schedule) isTimerDue(now time.Time) bool {
	return !s.nextTimerAt.IsZero() && !now.Before(s.nextTimerAt)
}

func (s *schedule) clearTimer() { s.nextTimerAt = time.Time{} }

// armTimer makes processTimers run again no later than deadline. It ignores a deadline that is not after now.
func (s *schedule) armTimer(deadline, now time.Time) {
	if deadline.After(now) {
		s.nextTimerAt = minDeadline(s.nextTimerAt, deadline)
	}
}

// checkExpiredOrArmTimer reports whether deadline is at or before now. Otherwise it arms the timer for deadline.
func (s *schedule) checkExpiredOrArmTimer(deadline, now time.Time) bool {
	s.armTimer(deadline, now)
	return !deadline.After(now)
}

// computeNextStaggeredTime returns the first time after now at which this room runs a task with the given period. The
// phases of consecutive rooms differ by 0.618 of period (the golden ratio), which distributes them evenly.
func (s *schedule) computeNextStaggeredTime(now time.Time, period time.Duration) time.Time {
	phase := time.Duration(s.roomNumber) * (period * 618 / 1000) % period
	return now.Add(period - (now.Sub(s.epoch)+phase)%period)
}

// minDeadline returns the earlier of a and b, where the zero time means never.
func minDeadline(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
