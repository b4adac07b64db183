package console_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"infection/tui/console"
)

// subscribeToWidths subscribes to tracker, and returns a function that drains the widths reported so far.
func subscribeToWidths(tracker *console.SizeTracker) (drainWidths func() []int) {
	reported := make(chan int, 16)
	tracker.Subscribe(func(size console.Size) { reported <- size.W })
	return func() (widths []int) {
		for len(reported) > 0 {
			widths = append(widths, <-reported)
		}
		return widths
	}
}

func TestSizeTrackerReportsFirstChangeAtOnceAndLatestAfterInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tracker := console.NewSizeTracker(console.Size{}, console.SizeTrackerOptions{MinInterval: time.Second})
		drainWidths := subscribeToWidths(tracker)
		for _, width := range []int{1, 2, 3} {
			tracker.SetSize(console.Size{W: width})
		}
		assert.Equal(t, []int{1}, drainWidths())
		time.Sleep(time.Second)
		synctest.Wait()
		assert.Equal(t, []int{3}, drainWidths())
	})
}

func TestSizeTrackerSkipsUnchangedSizeOnlyWithOption(t *testing.T) {
	for skipUnchanged, expected := range map[bool][]int{false: {1, 1}, true: {1}} {
		tracker := console.NewSizeTracker(console.Size{}, console.SizeTrackerOptions{SkipUnchanged: skipUnchanged})
		drainWidths := subscribeToWidths(tracker)
		tracker.SetSize(console.Size{W: 1})
		tracker.SetSize(console.Size{W: 1})
		assert.Equal(t, expected, drainWidths(), "SkipUnchanged=%v", skipUnchanged)
	}
}

func TestSizeTrackerReportsOnlyUnconsumedSizeToNewSubscriber(t *testing.T) {
	tracker := console.NewSizeTracker(console.Size{}, console.SizeTrackerOptions{})
	tracker.SetSize(console.Size{W: 1})
	assert.Equal(t, console.Size{W: 1}, tracker.ConsumeSize())
	assert.Empty(t, subscribeToWidths(tracker)())

	tracker.Subscribe(nil)
	tracker.SetSize(console.Size{W: 2})
	assert.Equal(t, []int{2}, subscribeToWidths(tracker)())
}
