package console

import (
	runtimemetrics "runtime/metrics"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFPSLimitFallsUnderCPUSaturationAndRecovers(t *testing.T) {
	for maxFPS, expectedMinFPS := range map[int]int{0: minFPS, 60: minFPS, 30: minFPS, 10: minFPS, 2: 2} {
		controller := newLoadController(maxFPS, false)
		computeSteadyFPS := func(waitCount, longWaitCount uint64) int {
			for range 30 {
				controller.applySample(loadSample{waitCount: waitCount, longWaitCount: longWaitCount})
			}
			return controller.fps
		}
		assert.Equal(t, maxFPS, computeSteadyFPS(1000, 50), "busy, maxFPS=%d", maxFPS)
		assert.Equal(t, expectedMinFPS, computeSteadyFPS(1000, 500), "saturated, maxFPS=%d", maxFPS)
		assert.Equal(t, maxFPS, computeSteadyFPS(1000, 0), "recovered, maxFPS=%d", maxFPS)
		assert.Equal(t, maxFPS, computeSteadyFPS(20, 20), "idle, maxFPS=%d", maxFPS)
	}
}

func TestCountSchedulerWaitsSplitsAtLongWaitThreshold(t *testing.T) {
	waitCount, longWaitCount := countSchedulerWaits(&runtimemetrics.Float64Histogram{
		Buckets: []float64{0, 0.001, 0.02, 0.1, 1}, Counts: []uint64{100, 20, 3, 1},
	})
	assert.Equal(t, uint64(124), waitCount)
	assert.Equal(t, uint64(4), longWaitCount)
}

func TestBudgetsShrinkBeforeFPSLimitAndRecoverAfterIt(t *testing.T) {
	type limits struct{ budgetDivisor, fps int }
	overloaded := slices.Repeat([]loadSample{{waitCount: 1000, longWaitCount: 500}}, 3)
	idle := make([]loadSample, 2*budgetRecoverySamples)
	controller := newLoadController(30, true)
	var history []limits
	for _, sample := range slices.Concat(overloaded, idle) {
		controller.applySample(sample)
		history = append(history, limits{controller.budgetDivisor, controller.fps})
	}
	expected := []limits{{2, 30}, {4, 30}, {4, 26}, {4, 27}, {4, 28}, {4, 29}, {4, 30}, {2, 30}, {1, 30}}
	assert.Equal(t, expected, slices.Compact(history))
}

func TestFPSLimitFallsForRecurringLateTicksButNotForOneStall(t *testing.T) {
	for period, expectedFPS := range map[int]int{1: minFPS, 4: minFPS, 2 * lateTickWindowSamples: 30} {
		controller := newLoadController(30, false)
		for i := range 97 {
			sample := loadSample{tickCount: 45}
			if i%period == 0 {
				sample.lateTickCount = 18
			}
			controller.applySample(sample)
		}
		assert.Equal(t, expectedFPS, controller.fps, "late ticks every %d samples", period)
		for range lateTickWindowSamples + 30 {
			controller.applySample(loadSample{tickCount: 45})
		}
		assert.Equal(t, 30, controller.fps, "after recovery from late ticks every %d samples", period)
	}
}
