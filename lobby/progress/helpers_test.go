package progress

import (
	"time"
)

const ada, bob ProfileID = 1, 2

func findDayWithTask(taskName string) time.Time {
	t := time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)
	for SelectDailyTask(t).Name != taskName {
		t = t.Add(dayDuration)
	}
	return t
}

func newPersonPlayer(id ProfileID, team int, outcome Outcome) Player {
	return Player{Profile: id, Team: team, Outcome: outcome, PresentPercent: 100, ActivePercent: 80}
}

// newDuelResult returns a public 5-minute infection match that ada wins against bob.
func newDuelResult() Result {
	return Result{
		Mode:     Infection,
		Public:   true,
		EndedAt:  findDayWithTask("tunnel"),
		Duration: 5 * time.Minute,
		Players:  []Player{newPersonPlayer(ada, 0, Win), newPersonPlayer(bob, 1, Loss)},
	}
}

func newInitialTotals() map[ProfileID]Totals {
	return map[ProfileID]Totals{ada: {Rating: InitialRating}, bob: {Rating: InitialRating}}
}

// applyRewards adds the rewards of r to totals, and returns the first reward.
func applyRewards(r Result, totals map[ProfileID]Totals) Reward {
	rewards := ComputeRewards(r, totals)
	for _, reward := range rewards {
		totals[reward.Profile] = totals[reward.Profile].AddReward(r, reward)
	}
	return rewards[0]
}
