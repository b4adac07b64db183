package bot

import (
	"infection/game"
	"infection/world"
)

// taskTracker holds a human's current task between decisions, so that the bot does not alternate between goals.
type taskTracker struct {
	*tickContext
	current *task
}

// task is one activity of a human. The zero value is no task.
type task struct {
	Type         taskType   `cbor:"Chore"`
	Position     world.Pos  `cbor:"At"`
	BuildingName string     `cbor:"Item"` // the entity definition to construct in a taskBuild; otherwise ""
	Deadline     game.Ticks `cbor:"Until"`
}

type taskType string

// The task types. Their values are stored in checkpoints.
const (
	taskHeal  taskType = "heal"
	taskGuard taskType = "guard"
	taskClaim taskType = "claim"
	taskBuild taskType = "build"
	taskRaid  taskType = "raid"
	taskMine  taskType = "mine"
	taskRoam  taskType = "roam"
)

// startTask replaces the current task with one that expires after timeout.
func (t *taskTracker) startTask(taskType taskType, position world.Pos, timeout game.Ticks) {
	*t.current = task{Type: taskType, Position: position, Deadline: t.view.Tick + timeout}
}

// startBuildTask replaces the current task with one to construct the named building at site within timeout.
func (t *taskTracker) startBuildTask(buildingName string, site world.Pos, timeout game.Ticks) {
	t.startTask(taskBuild, site, timeout)
	t.current.BuildingName = buildingName
}

func (t *taskTracker) clearTask() { *t.current = task{} }

// expireTask makes the current task inactive, but keeps its type and position.
func (t *taskTracker) expireTask() { t.current.Deadline = 0 }

// getPosition returns the position of the current task.
func (t *taskTracker) getPosition() world.Pos { return t.current.Position }

// hasTaskOfType reports whether the current task has type taskType, even if it has expired.
func (t *taskTracker) hasTaskOfType(taskType taskType) bool { return t.current.Type == taskType }

// hasActiveTask reports whether the current task has type taskType and has not expired.
func (t *taskTracker) hasActiveTask(taskType taskType) bool {
	return t.hasTaskOfType(taskType) && t.view.Tick < t.current.Deadline
}

// hasBuildTask reports whether the current task is to construct the named building, even if it has expired.
func (t *taskTracker) hasBuildTask(buildingName string) bool {
	return t.hasTaskOfType(taskBuild) && t.current.BuildingName == buildingName
}
