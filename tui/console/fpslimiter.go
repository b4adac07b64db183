package console

import (
	"cmp"
	"context"
	"log/slog"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"infection/game/rules"
)

const (
	loadSampleInterval = 250 * time.Millisecond
	minFPS             = 5
	// The CPU is saturated when more than one in overloadRatio scheduler waits lasts at least longWaitThreshold.
	longWaitThreshold = 15 * time.Millisecond
	overloadRatio     = 10
	// A sample with at most minWaitCount waits never shows saturation: one stall of an idle server is not overload.
	minWaitCount = 100

	// Under a CPU quota the whole process is suspended, so no scheduler wait is recorded. A sample is late if at least
	// minLateTickCount ticks, and more than one in overloadRatio, begin lateTickThreshold or more after they are due.
	// Two late samples at most lateTickWindowSamples apart indicate a quota.
	lateTickThreshold     = 25 * time.Millisecond
	minLateTickCount      = 3
	lateTickWindowSamples = 8

	maxBudgetDivisor      = 4
	budgetRecoverySamples = 20 // the budget divisor is halved after this many samples without overload
)

// AdaptiveFPSLimiter lowers output budgets and frame rates while the CPU is saturated, so that ticks and input do not
// queue behind frames. It is safe for concurrent use.
type AdaptiveFPSLimiter struct {
	maxFPS  int
	budgets *Budgets

	limit                    atomic.Int32
	tickCount, lateTickCount atomic.Uint64 // all ticks and late ticks observed since the last load sample
}

// NewAdaptiveFPSLimiter returns a limiter that starts at maxFPS, where 0 means unlimited. budgets may be nil.
func NewAdaptiveFPSLimiter(maxFPS int, budgets *Budgets) *AdaptiveFPSLimiter {
	l := &AdaptiveFPSLimiter{maxFPS: maxFPS, budgets: budgets}
	l.limit.Store(int32(maxFPS))
	return l
}

// FPS returns the current limit in frames per second, or 0 for unlimited.
func (l *AdaptiveFPSLimiter) FPS() int { return int(l.limit.Load()) }

// ObserveTick counts one tick of a room, and counts it as late if lateness is at least lateTickThreshold.
func (l *AdaptiveFPSLimiter) ObserveTick(lateness time.Duration) {
	l.tickCount.Add(1)
	if lateness >= lateTickThreshold {
		l.lateTickCount.Add(1)
	}
}

// Run samples the CPU load and adjusts the FPS limit and the budget divisor until ctx ends. It logs a warning, at most
// once per hour, while the limit is half of the maximum or less.
func (l *AdaptiveFPSLimiter) Run(ctx context.Context, log *slog.Logger) {
	controller := newLoadController(l.maxFPS, l.budgets != nil)
	ticker := time.NewTicker(loadSampleInterval)
	defer ticker.Stop()
	latencies := []runtimemetrics.Sample{{Name: "/sched/latencies:seconds"}}
	warningLimiter := rate.Sometimes{Interval: time.Hour}
	var previousWaitCount, previousLongWaitCount uint64
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		runtimemetrics.Read(latencies)
		waitCount, longWaitCount := countSchedulerWaits(latencies[0].Value.Float64Histogram())
		controller.applySample(loadSample{
			waitCount: waitCount - previousWaitCount, longWaitCount: longWaitCount - previousLongWaitCount,
			tickCount: l.tickCount.Swap(0), lateTickCount: l.lateTickCount.Swap(0),
		})
		previousWaitCount = waitCount
		previousLongWaitCount = longWaitCount
		l.limit.Store(int32(controller.fps))
		l.budgets.SetDivisor(controller.budgetDivisor)
		if controller.fps > 0 && 2*controller.fps <= cmp.Or(l.maxFPS, int(rules.Second)) {
			warningLimiter.Do(func() { log.Warn("the CPU is full, so players get fewer frames", "fps", controller.fps) })
		}
	}
}

// countSchedulerWaits returns the number of waits in histogram, and of those that reached longWaitThreshold.
func countSchedulerWaits(histogram *runtimemetrics.Float64Histogram) (waitCount, longWaitCount uint64) {
	firstLongIndex, _ := slices.BinarySearch(histogram.Buckets, longWaitThreshold.Seconds())
	for i, count := range histogram.Counts {
		waitCount += count
		if i >= firstLongIndex {
			longWaitCount += count
		}
	}
	return waitCount, longWaitCount
}
