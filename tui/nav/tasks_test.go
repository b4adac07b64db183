package nav

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runNextTask runs the work of the next task of queue and then its Callback, as Bubble Tea and Update would.
func runNextTask(t *testing.T, queue *TaskQueue) {
	t.Helper()
	cmd := queue.StartNext(t.Context())
	require.NotNil(t, cmd, "no task can start")
	cmd().(Callback)()
}

func runNoOpTask(context.Context) error { return nil }

func TestTaskQueueRunsTasksAndCallbacksInOrder(t *testing.T) {
	var calls []string
	queue := NewTaskQueue(func() { calls = append(calls, "afterWork") })
	for _, name := range []string{"first", "second"} {
		work := func(context.Context) error {
			calls = append(calls, "work "+name)
			return errors.New(name)
		}
		queue.Enqueue(work, func(err error) { calls = append(calls, "onDone "+err.Error()) })
	}
	runNextTask(t, queue)
	runNextTask(t, queue)
	expected := []string{"work first", "afterWork", "onDone first", "work second", "afterWork", "onDone second"}
	assert.Equal(t, expected, calls)
	assert.Nil(t, queue.StartNext(t.Context()))
}

func TestTaskQueueStartsNoTaskBeforePreviousCallback(t *testing.T) {
	queue := NewTaskQueue(func() {})
	queue.Enqueue(runNoOpTask, func(error) {})
	queue.Enqueue(runNoOpTask, func(error) {})
	callback := queue.StartNext(t.Context())().(Callback)
	assert.True(t, queue.IsRunning())
	assert.Nil(t, queue.StartNext(t.Context()))

	callback()
	assert.False(t, queue.IsRunning())
	assert.NotNil(t, queue.StartNext(t.Context()))
}

func TestTaskQueueRejectsTasksWhileFull(t *testing.T) {
	queue := NewTaskQueue(func() {})
	var results []error
	recordResult := func(err error) { results = append(results, err) }
	for range maxPendingTasks + 1 {
		queue.Enqueue(runNoOpTask, recordResult)
	}
	require.Equal(t, []error{errQueueFull}, results)

	runNextTask(t, queue)
	queue.Enqueue(runNoOpTask, recordResult)
	assert.Equal(t, []error{errQueueFull, nil}, results, "a task must be accepted once another has finished")
}
