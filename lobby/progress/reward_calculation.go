package progress

import (
	"slices"
	"time"

	"infection/game/rules"
)

const maxRewardedPrivateMatchesPerDay = 5

// Points for an infection match, by outcome.
const (
	winPoints  = 100
	drawPoints = 50
	lossPoints = 30
)

const (
	survivalBasePoints             = 20
	survivalPointsPerOutrankedSeat = 4
	survivalWinFactor              = 3 // multiplies the winner's points and gold
)

const (
	arenaBasePoints    = 10
	arenaPointsPerKill = 5
	arenaMassPerPoint  = 20
	arenaMaxPoints     = 100
)

const (
	tutorialPoints = 50
	tutorialGold   = 50
)

const pointsPerGold = 5

// ComputeRewards returns one Reward for each profile in r that is a key of previousTotals, in the order of r.Players.
// previousTotals holds the values before the match, with the DailyProgress of the day on which it ended.
func ComputeRewards(r Result, previousTotals map[ProfileID]Totals) []Reward {
	var rewards []Reward
	for playerIndex, p := range r.Players {
		if _, isKnown := previousTotals[p.Profile]; isKnown && !p.Bot && playerIndex == r.findRewardedPlayerIndex(p.Profile) {
			rewards = append(rewards, r.computeReward(playerIndex, previousTotals))
		}
	}
	return rewards
}

// findRewardedPlayerIndex returns the index in r.Players of the entry that is rewarded for profile id, or -1. Among
// several entries it prefers one that lost or abandoned the match, so that a second seat cannot be used to avoid a
// loss.
func (r Result) findRewardedPlayerIndex(id ProfileID) int {
	if loserIndex := slices.IndexFunc(r.Players, func(p Player) bool {
		return p.Profile == id && (p.Abandoned || p.Outcome == Loss)
	}); loserIndex >= 0 {
		return loserIndex
	}
	return slices.IndexFunc(r.Players, func(p Player) bool { return p.Profile == id })
}

func (r Result) computeReward(playerIndex int, previousTotals map[ProfileID]Totals) Reward {
	p := r.Players[playerIndex]
	totals := previousTotals[p.Profile]
	reward := Reward{Profile: p.Profile, PlayerIndex: playerIndex}
	if r.Mode == Tutorial {
		if p.Outcome == Win && !p.Abandoned && !slices.Contains(totals.Medals, graduateMedal) {
			reward.Points = tutorialPoints
			reward.Gold = tutorialGold
			reward.Medals = []string{graduateMedal}
		} else {
			reward.WithholdReason = ReasonPractice
		}
		return reward
	}
	reward.WithholdReason = r.findWithholdReason(playerIndex)
	reward.Outcome = r.selectRecordedOutcome(p, reward.WithholdReason)
	reward.RatingDelta, reward.Rated = r.computeRatingDelta(playerIndex, reward.Outcome, previousTotals)
	if reward.WithholdReason != "" {
		return reward
	}
	if r.isNextLadderLevelWon(playerIndex, totals) {
		reward.LadderLevel = r.LadderLevel
	} else if !r.Public && totals.Day.RewardedPrivateCount >= maxRewardedPrivateMatchesPerDay {
		reward.WithholdReason = ReasonPrivateLimit
		return reward
	}
	points := r.computePoints(playerIndex)
	reward.Points = points + reward.LadderLevel*ladderPointsPerLevel
	reward.Gold = (points+pointsPerGold/2)/pointsPerGold + reward.LadderLevel*ladderGoldPerLevel
	if r.Mode == Survival && p.Outcome == Win {
		reward.Points *= survivalWinFactor
		reward.Gold *= survivalWinFactor
	}
	task := SelectDailyTask(r.EndedAt)
	reward.TaskProgress = max(0, min(task.computeProgress(r, p), task.Goal-totals.Day.TaskProgress))
	if reward.TaskProgress > 0 && totals.Day.TaskProgress+reward.TaskProgress == task.Goal {
		reward.TaskDone = true
		reward.Gold += task.Gold
	}
	reward.Medals = listNewlyEarnedMedals(r, p, totals.AddReward(r, reward))
	return reward
}

func (r Result) findWithholdReason(playerIndex int) WithholdReason {
	p := r.Players[playerIndex]
	_, opposingSeats := r.partitionSeatsByTeam(playerIndex)
	switch {
	case r.lookupFullRewardDuration() == 0:
		return ReasonPractice
	case r.ChosenSeed:
		return ReasonChosenSeed
	case p.Excused:
		return ReasonExcused
	case p.Abandoned && r.Mode != Arena: // leaving is the normal end of an arena run
		return ReasonAbandoned
	case p.Profile != 0 && countMatching(r.Players, func(q Player) bool { return q.Profile == p.Profile }) > 1:
		return ReasonTwoSeats
	case p.Late:
		return ReasonLate
	case p.isAbsent():
		return ReasonAbsent
	case p.isIdle():
		return ReasonIdle
	case r.Mode != Arena && computeMeanOverSeats(opposingSeats, r.computeOppositionWeight) == 0:
		return ReasonUnopposed
	case r.computePoints(playerIndex) == 0:
		return ReasonTooShort
	}
	return ""
}

// selectRecordedOutcome returns the outcome to add to p's MatchRecord, or "" for none. A win or draw is recorded only
// if reason is empty. A loss or abandonment is recorded as a loss unless reason is ReasonPractice, ReasonChosenSeed,
// ReasonLate or ReasonExcused. Arena runs are never recorded.
func (r Result) selectRecordedOutcome(p Player, reason WithholdReason) Outcome {
	switch {
	case r.Mode == Arena,
		reason == ReasonPractice, reason == ReasonChosenSeed, reason == ReasonLate, reason == ReasonExcused:
		return ""
	case p.Abandoned:
		return Loss
	case reason == "" || p.Outcome == Loss:
		return p.Outcome
	}
	return ""
}

// ComputeRecordedOutcome returns the outcome that r.Players[playerIndex] adds to its MatchRecord, or "" for none. It
// ignores r.ChosenSeed, and returns a bot's Outcome unchanged, although neither case is ever recorded.
func (r Result) ComputeRecordedOutcome(playerIndex int) Outcome {
	p := r.Players[playerIndex]
	if p.Bot {
		return p.Outcome
	}
	r.ChosenSeed = false
	return r.selectRecordedOutcome(p, r.findWithholdReason(playerIndex))
}

// lookupFullRewardDuration returns the minimum match duration for the full points, or 0 for the tutorial and for modes
// without rewards.
func (r Result) lookupFullRewardDuration() time.Duration {
	return map[Mode]time.Duration{Infection: 3 * time.Minute, Survival: time.Minute, Arena: 2 * time.Minute}[r.Mode]
}

// computePoints returns the mode's points for r.Players[playerIndex], scaled by the time until the match ended or the
// player was eliminated and, except in the arena, by the opposition weight. So short or unopposed matches do not yield
// points faster. A private match yields half.
func (r Result) computePoints(playerIndex int) int {
	p := r.Players[playerIndex]
	_, opposingSeats := r.partitionSeatsByTeam(playerIndex)
	var points int
	switch r.Mode {
	case Infection:
		points = map[Outcome]int{Win: winPoints, Draw: drawPoints, Loss: lossPoints}[p.Outcome]
	case Survival:
		outrankedCount := countMatching(opposingSeats, func(seat seatHistory) bool {
			return seat.rank > p.Rank && seat.computeWeightedMean(r.computeOppositionWeight) > 0
		})
		points = survivalBasePoints + survivalPointsPerOutrankedSeat*outrankedCount
	case Arena:
		massPoints := p.Stats[StatPeakMass] / arenaMassPerPoint
		points = min(arenaBasePoints+arenaPointsPerKill*p.Stats[StatKills]+massPoints, arenaMaxPoints)
	}
	fullDuration := r.lookupFullRewardDuration()
	multiplier := float64(min(r.Duration-p.EliminatedDuration, fullDuration)) / float64(fullDuration)
	if r.Mode != Arena {
		multiplier *= computeMeanOverSeats(opposingSeats, r.computeOppositionWeight)
	}
	if !r.Public {
		multiplier /= 2
	}
	return max(0, int(float64(points)*multiplier))
}

// computeOppositionWeight returns 1 for an active person and 0 for an inactive one. A bot's weight rises linearly with
// its level, from about 0.5 to 1 at rules.MaxBotLevel.
func (r Result) computeOppositionWeight(p Player) float64 {
	switch {
	case p.Bot:
		return 0.5 + 0.5*float64(min(p.BotLevel, rules.MaxBotLevel))/rules.MaxBotLevel
	case r.isActiveOpponent(p):
		return 1
	}
	return 0
}
