package room

import "time"

// SeatHoldDuration is how long a seat in a match is kept for a player who has disconnected.
const SeatHoldDuration = 30 * time.Minute

const (
	standInDelay          = 20 * time.Second // the time from a player's disconnect until a bot plays their seat
	sandboxIdleTimeout    = 30 * time.Minute // how long a named sandbox stays open after its last player leaves
	restoreTimeout        = time.Minute      // the longest that a restored room waits for its players
	overStageDuration     = 20 * time.Second
	botLimitRetryInterval = time.Second // how often a match paused with PauseBotLimit checks the limit again
)

// processTimers expires absent seats, closes an empty room, adjusts the bots, ends StageOver, and updates the countdown
// and the pause state. It arms the timer for the next deadline.
func (st *state) processTimers(now time.Time) {
	st.schedule.clearTimer()
	st.processAbsentSeats(now)
	if !st.roster.hasSeat(isPerson) && st.schedule.checkExpiredOrArmTimer(st.keepOpenUntil, now) {
		st.forfeitMatch()
		st.closeRoom("The room has closed.")
		return
	}
	if st.mode.KeepsPopulation {
		st.adjustBotCount()
	}
	if st.stage == StageOver && st.schedule.checkExpiredOrArmTimer(st.overStageEndsAt, now) {
		st.stage = StageWaiting
		st.dirty.markDirty()
	}
	var countdownEnd time.Time
	if st.match == nil {
		countdownEnd = st.processStartCountdowns(now)
	}
	pauseReason := st.computePauseReason()
	if !st.updateBotCharge(st.match != nil && pauseReason == "") {
		pauseReason = PauseBotLimit
		st.schedule.armTimer(now.Add(botLimitRetryInterval), now)
	}
	if pauseReason == PauseRestored {
		countdownEnd = st.restoreDeadline
	}
	countdownSeconds := 0
	if !countdownEnd.IsZero() {
		countdownSeconds = int((countdownEnd.Sub(now) + time.Second - 1) / time.Second)
		st.schedule.armTimer(countdownEnd.Add(-time.Duration(countdownSeconds-1)*time.Second), now)
	}
	if pauseReason != st.pauseReason || countdownSeconds != st.countdownSeconds {
		st.pauseReason = pauseReason
		st.countdownSeconds = countdownSeconds
		st.dirty.needsPublish = true
	}
	st.schedule.setTicking(st.match != nil && pauseReason == "", now)
}

// processAbsentSeats removes the seats of absent people: immediately between matches, and otherwise after
// SeatHoldDuration. Unless the match is paused or a practice mode, a bot substitutes for an absent person after
// standInDelay, or immediately if that person had replaced a bot. It skips seats with IsAwaited until restoreDeadline.
func (st *state) processAbsentSeats(now time.Time) {
	absentSeats := st.roster.filterSeats(isAbsent)
	for _, s := range absentSeats {
		s.IsAwaited = s.IsAwaited && !st.schedule.checkExpiredOrArmTimer(st.restoreDeadline, now)
	}
	for _, s := range absentSeats {
		switch {
		case s.IsAwaited:
		case st.match == nil || st.schedule.checkExpiredOrArmTimer(s.absentSince.Add(SeatHoldDuration), now):
			st.removeMember(s, "")
		case s.Bot != nil || st.mode.IsPractice || st.computePauseReason() != "":
		case s.Participation.IsLatecomer || st.schedule.checkExpiredOrArmTimer(s.absentSince.Add(standInDelay), now):
			st.startStandIn(s)
		}
	}
}

// computePauseReason returns why the match cannot run, apart from PauseBotLimit, or "".
func (st *state) computePauseReason() PauseReason {
	switch {
	case st.match == nil:
		return ""
	case !st.config.Cluster.HasLease():
		return PauseLeaseExpired
	case !st.roster.hasSeat(isConnected):
		return PauseNobodyConnected
	case !st.mode.AllowsDropIn && st.roster.hasSeat(func(s *seat) bool { return s.IsAwaited }):
		return PauseRestored
	}
	return ""
}

// processStartCountdowns starts the match if a countdown has ended. Otherwise it returns the end of the running
// countdown, or zero. If a limit prevents the start, it posts the error in the chat, clears every person's IsReady and
// resets the countdowns.
func (st *state) processStartCountdowns(now time.Time) (countdownEnd time.Time) {
	startAt := st.countdowns.updateDeadlines(&st.roster, now)
	if startAt.IsZero() || !st.schedule.checkExpiredOrArmTimer(startAt, now) {
		return startAt
	}
	if err := st.startMatchWithinLimits(); err != nil {
		st.chat.addSystemLine("The match did not start: " + err.Error() + ".")
		for _, s := range st.roster.filterSeats(isPerson) {
			s.IsReady = false
		}
		st.countdowns = startCountdowns{}
		// restarts the quick-play countdown, so that the start is retried
		st.schedule.armTimer(st.countdowns.updateDeadlines(&st.roster, now), now)
		st.dirty.markDirty()
	}
	return time.Time{}
}
