package nav

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"
)

// Callback is a Bubble Tea message that the session's Update handles by calling it.
type Callback func()

// maxPendingTasks bounds the backlog that a held key can create.
const maxPendingTasks = 16

// errQueueFull is passed to onDone when Enqueue rejects a task. Its message is shown to the player.
var errQueueFull = errors.New("the server is still busy with your earlier keys; try again in a moment")

type task struct {
	work   func(context.Context) error
	onDone func(error)
}

// TaskQueue runs work that may block on a room or the database. Tasks run outside Update, one at a time, in the order
// in which they were enqueued.
type TaskQueue struct {
	pending   []task
	isRunning bool
	afterWork func()
}

// NewTaskQueue returns an empty queue. It calls afterWork in Update, between each task's work and its onDone.
func NewTaskQueue(afterWork func()) *TaskQueue { return &TaskQueue{afterWork: afterWork} }

// Enqueue schedules work on another goroutine, and then onDone with its result in Update. If maxPendingTasks are
// already waiting, it drops work and calls onDone at once with an error.
func (q *TaskQueue) Enqueue(work func(context.Context) error, onDone func(error)) {
	if len(q.pending) >= maxPendingTasks {
		onDone(errQueueFull)
		return
	}
	q.pending = append(q.pending, task{work: work, onDone: onDone})
}

// IsRunning reports whether StartNext has started a task whose Callback has not yet been called.
func (q *TaskQueue) IsRunning() bool { return q.isRunning }

// StartNext returns the command that runs the oldest pending task with ctx and yields a Callback. It returns nil if a
// task is running or none is pending.
func (q *TaskQueue) StartNext(ctx context.Context) tea.Cmd {
	if q.isRunning || len(q.pending) == 0 {
		return nil
	}
	next := q.pending[0]
	q.pending = q.pending[1:]
	q.isRunning = true
	return func() tea.Msg {
		err := next.work(ctx)
		return Callback(func() {
			q.isRunning = false
			q.afterWork()
			next.onDone(err)
		})
	}
}
