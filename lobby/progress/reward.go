package progress

import "slices"

// MatchRecord holds a profile's match counts. It excludes practice modes, the tutorial, arena runs and matches with a
// chosen seed.
type MatchRecord struct {
	Wins          int `json:"wins"`
	Losses        int `json:"losses"`
	Draws         int `json:"draws"`
	RewardedCount int `json:"paid"`  // the number of matches that were completed and rewarded
	RatedCount    int `json:"rated"` // the number of matches that affected the rating
}

// CountMatches returns the number of matches with an outcome.
func (r MatchRecord) CountMatches() int { return r.Wins + r.Losses + r.Draws }

// Totals is the accumulated progress of a profile.
type Totals struct {
	Points      int           `json:"points"`
	Gold        int           `json:"gold"`
	Rating      int           `json:"rating"`
	LadderLevel int           `json:"ladder"` // the highest ladder level won
	Record      MatchRecord   `json:"record"`
	Medals      []string      `json:"medals"` // the Medal.Name of each medal earned
	Day         DailyProgress `json:"day"`
}

// DailyProgress holds a profile's counters for one UTC day.
type DailyProgress struct {
	TaskProgress         int `json:"task"`         // progress towards the Goal of that day's Task
	RewardedPrivateCount int `json:"private_paid"` // the number of private matches rewarded on that day
}

// Reward is the change that one Result makes to one profile's Totals.
type Reward struct {
	Profile        ProfileID      `json:"profile"`
	PlayerIndex    int            `json:"seat"`              // the rewarded player's index in Result.Players
	Outcome        Outcome        `json:"outcome,omitempty"` // the outcome added to the MatchRecord; empty if none
	WithholdReason WithholdReason `json:"withheld,omitempty"`
	Points         int            `json:"points,omitempty"`
	Gold           int            `json:"gold,omitempty"` // the gold earned, including the task and ladder bonuses
	Rated          bool           `json:"rated,omitempty"`
	RatingDelta    int            `json:"rating,omitempty"` // the signed change of the rating
	LadderLevel    int            `json:"ladder,omitempty"` // the ladder level won for the first time; otherwise 0
	TaskProgress   int            `json:"task,omitempty"`   // the progress added to the daily task
	TaskDone       bool           `json:"task_done,omitempty"`
	Medals         []string       `json:"medals,omitempty"`
}

// WithholdReason is the reason why a result granted no points or gold. Its values are stored.
type WithholdReason string

// The values of WithholdReason.
const (
	ReasonPractice     WithholdReason = "practice"
	ReasonChosenSeed   WithholdReason = "chosen_seed"
	ReasonAbandoned    WithholdReason = "abandoned"
	ReasonExcused      WithholdReason = "excused"
	ReasonLate         WithholdReason = "late"
	ReasonAbsent       WithholdReason = "absent"
	ReasonIdle         WithholdReason = "idle"
	ReasonTwoSeats     WithholdReason = "two_seats"
	ReasonUnopposed    WithholdReason = "unopposed"
	ReasonTooShort     WithholdReason = "too_short"
	ReasonPrivateLimit WithholdReason = "private_limit"
)

// FormatExplanation returns the text that the results screen shows for r, or "" if r is empty.
func (r WithholdReason) FormatExplanation() string {
	return map[WithholdReason]string{
		ReasonPractice:   "Practice earns nothing.",
		ReasonChosenSeed: "A match with a chosen seed earns nothing.",
		ReasonAbandoned:  "An abandoned match is a loss and earns nothing.",
		ReasonExcused:    "An admin removed you along with somebody else, so the match neither earns nor costs anything.",
		ReasonLate:       "You joined after half of the match, so it neither earns nor costs anything.",
		ReasonAbsent:     "You were away for half of the match, so it earns nothing.",
		ReasonIdle:       "You were idle for most of the match, so it earns nothing.",
		ReasonTwoSeats:   "Your profile had two seats, so the match earns nothing.",
		ReasonUnopposed:  "No opponent played for long enough, so the match earns nothing.",
		ReasonTooShort:   "That was too short to earn anything.",
		ReasonPrivateLimit: "You have had today's rewards for private matches. " +
			"Public matches and new ladder levels still pay.",
	}[r]
}

// AddReward returns a copy of the totals with reward, which was computed for result, added.
func (t Totals) AddReward(result Result, reward Reward) Totals {
	t.Points += reward.Points
	t.Gold += reward.Gold
	t.Rating += reward.RatingDelta
	t.LadderLevel = max(t.LadderLevel, reward.LadderLevel)
	t.Medals = slices.Concat(t.Medals, reward.Medals)
	t.Day.TaskProgress += reward.TaskProgress
	switch reward.Outcome {
	case Win:
		t.Record.Wins++
	case Loss:
		t.Record.Losses++
	case Draw:
		t.Record.Draws++
	}
	if reward.Rated {
		t.Record.RatedCount++
	}
	if reward.WithholdReason == "" && reward.Outcome != "" {
		t.Record.RewardedCount++
	}
	if reward.WithholdReason == "" && !result.Public && result.Mode != Tutorial && reward.LadderLevel == 0 {
		t.Day.RewardedPrivateCount++
	}
	return t
}
