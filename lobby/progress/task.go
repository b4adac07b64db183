package progress

import "time"

// Task is a daily goal. Reaching Goal within one UTC day grants Gold.
type Task struct {
	Name  string
	Title string
	Goal  int
	Gold  int

	computeProgress func(Result, Player) int
}

// SelectDailyTask returns the task of the UTC day that contains t. Three tasks rotate, in the same order for all
// players.
func SelectDailyTask(t time.Time) Task {
	tasks := []Task{
		{"play", "Play 3 matches of any mode", 3, 40, func(r Result, p Player) int {
			return convertBoolToInt(r.Duration-p.EliminatedDuration >= r.lookupFullRewardDuration())
		}},
		{"win", "Win 2 matches", 2, 60, func(_ Result, p Player) int {
			return convertBoolToInt(p.Outcome == Win)
		}},
		{"tunnel", "Dig or grow 300 blocks", 300, 50, func(_ Result, p Player) int {
			return p.Stats[StatDug] + p.Stats[StatGrown]
		}},
	}
	daysSinceEpoch := uint64(t.Unix()) / uint64(dayDuration/time.Second)
	return tasks[daysSinceEpoch%uint64(len(tasks))]
}

func convertBoolToInt(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
