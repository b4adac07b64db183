package room

import (
	"slices"
	"time"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/internal/persist"
	"infection/lobby/progress"
)

// minForfeitTicks is the match length below which forfeitMatch stores no result, unless a player was expelled.
const minForfeitTicks = 10 * rules.Second

// finishMatch submits the result and the replay, removes the filler bots, and sets the stage to StageOver.
func (st *state) finishMatch() {
	m := st.match
	lines := m.buildFinalLines(st.roster.seats)
	pending := st.buildPendingResult(m.ID, m.game.Tick, lines)
	pending.Result.Conceded = m.game.Result.EndReason == game.EndByConcession
	st.flushRecording()
	pending.Replay = m.buildReplayMetadata(pending.Result)
	st.lastMatch = &FinishedMatch{
		ID: m.ID, FinalSnapshot: m.game.Snapshot(), Players: lines, HasReplay: pending.Replay != nil,
		IsTutorial: st.settings.IsTutorial, BotLevel: st.settings.BotLevel,
	}
	st.counters.finishedMatches.Add(1)
	st.match = nil
	st.stage = StageOver
	st.overStageEndsAt = time.Now().Add(overStageDuration)
	st.schedule.stopTicking()
	for _, s := range st.roster.filterSeats(isAnySeat) {
		s.Player = 0
		s.Bot = nil
		s.IsReady = isBot(s)
		if s.IsFiller {
			st.roster.removeSeat(s)
		}
	}
	st.persister.addResult(pending)
	st.requestImmediateSave()
}

// forfeitMatch records the losses of a match that all people have left. It skips drop-in modes, tutorials, and matches
// shorter than minForfeitTicks in which nobody was expelled by name.
func (st *state) forfeitMatch() {
	m := st.match
	if m == nil || st.mode.AllowsDropIn || st.settings.IsTutorial {
		return
	}
	hasExpulsion := slices.ContainsFunc(m.Departed, func(departed departedPlayer) bool { return departed.WasExpelled })
	if m.game.Tick >= minForfeitTicks || hasExpulsion {
		st.persister.addResult(st.buildPendingResult(m.ID, m.game.Tick, m.buildFinalLines(st.roster.seats)))
	}
}

// buildPendingResult returns a result with id, lines and a duration of tickCount that ends now. It anonymises guests.
func (st *state) buildPendingResult(id string, tickCount game.Ticks, lines []FinishedPlayer) *persist.PendingResult {
	result := progress.Result{
		ID: id, Mode: progress.Mode(st.settings.Mode), Public: st.settings.IsPublic, LadderLevel: st.match.LadderLevel,
		ChosenSeed: st.settings.Seed != nil, EndedAt: time.Now(), Duration: tickCount.Duration(),
	}
	if st.settings.IsTutorial {
		result.Mode = progress.Tutorial
	}
	for _, line := range lines {
		if line.Profile == 0 && !line.Bot {
			line.Name = anonymousGuestName
		}
		result.Players = append(result.Players, line.Player)
	}
	cluster := st.config.Cluster
	return &persist.PendingResult{Result: result, WasLeased: cluster.IsClustered() && cluster.HasLease()}
}

// applyRewards publishes the rewards of the stored result with resultID, and the new ratings.
func (st *state) applyRewards(resultID string, rewards []progress.Reward) {
	for _, s := range st.roster.filterSeats(isConnected) {
		s.Rating = s.participant.session.User().Rating
		if s.lastRun.resultID == resultID && len(rewards) > 0 {
			s.lastRun.reward = &rewards[0]
		}
	}
	if st.lastMatch != nil && st.lastMatch.ID == resultID {
		st.lastMatch = st.lastMatch.copyWithRewards(rewards)
	}
	st.dirty.needsPublish = true
}

// copyWithRewards returns a copy of f with IsStored set. It matches rewards by profile, because the stored result may
// come from another node's copy of the match, whose lines differ.
func (f *FinishedMatch) copyWithRewards(rewards []progress.Reward) *FinishedMatch {
	stored := *f
	stored.IsStored = true
	stored.Players = slices.Clone(f.Players)
	for _, reward := range rewards {
		i := slices.IndexFunc(stored.Players, func(line FinishedPlayer) bool { return line.Profile == reward.Profile })
		if i >= 0 {
			stored.Players[i].Reward = &reward
		}
	}
	return &stored
}
