package bot

import "infection/game"

// scheduler limits how often a bot makes decisions and selects targets, which sets its reaction time.
type scheduler struct {
	*tickContext
	perception *perception

	state *schedulerState
}

// schedulerState holds the earliest tick of the next run of each periodic activity.
type schedulerState struct {
	NextDecisionTick  game.Ticks `cbor:"DecideAt"`
	NextTargetingTick game.Ticks `cbor:"StrikeAt"`
}

// tryStartDecision reports whether a decision is due. If so, it refreshes perception and schedules the next one after
// interval plus jitter.
func (s *scheduler) tryStartDecision(interval game.Ticks) bool {
	return s.refreshAndRescheduleIfDue(&s.state.NextDecisionTick, interval)
}

// tryStartTargeting reports whether target selection is due. If so, it refreshes perception and schedules the next one.
func (s *scheduler) tryStartTargeting() bool {
	return s.refreshAndRescheduleIfDue(&s.state.NextTargetingTick, s.skill.targetingInterval)
}

// refreshAndRescheduleIfDue reports whether *deadline has been reached. If so, it refreshes perception and sets
// *deadline to interval from now, plus up to 25% of jitter so that a room's bots do not all run in the same tick.
func (s *scheduler) refreshAndRescheduleIfDue(deadline *game.Ticks, interval game.Ticks) bool {
	if s.view.Tick < *deadline {
		return false
	}
	s.perception.refreshIndexes()
	jitter := game.Ticks(s.rng.IntN(int(interval)/4 + 1))
	*deadline = s.view.Tick + interval + jitter
	return true
}

// expireDecisionTimer makes a decision due in this tick.
func (s *scheduler) expireDecisionTimer() {
	s.state.NextDecisionTick = min(s.state.NextDecisionTick, s.view.Tick)
}

// scheduleTargeting sets the tick of the next target selection.
func (s *scheduler) scheduleTargeting(tick game.Ticks) { s.state.NextTargetingTick = tick }

// computeTicksUntilTargeting returns the ticks that remain until the next target selection.
func (s *scheduler) computeTicksUntilTargeting() game.Ticks {
	return s.state.NextTargetingTick - s.view.Tick
}
