package console

import (
	"cmp"

	"infection/game/rules"
)

// loadSample holds the counts of scheduler waits and ticks during one loadSampleInterval.
type loadSample struct{ waitCount, longWaitCount, tickCount, lateTickCount uint64 }

// loadController computes the limits of an AdaptiveFPSLimiter from load samples. Under overload it first divides the
// output budgets, which slows the costliest addresses, and only then lowers the global frame rate. It recovers slowly,
// in the opposite order.
type loadController struct {
	maxFPS     int // the configured frame rate limit; 0 means unlimited, which is one frame per tick
	hasBudgets bool

	fps           int
	budgetDivisor int

	samplesSinceLateTicks, samplesSinceOverload int
	// late ticks recur, which suggests that a CPU quota suspends the process
	hasCPUQuota bool
}

func newLoadController(maxFPS int, hasBudgets bool) *loadController {
	return &loadController{
		maxFPS: maxFPS, hasBudgets: hasBudgets, fps: maxFPS, budgetDivisor: 1,
		samplesSinceLateTicks: lateTickWindowSamples,
	}
}

func (c *loadController) applySample(sample loadSample) {
	isSaturated := sample.waitCount > minWaitCount && sample.longWaitCount*overloadRatio > sample.waitCount
	isLate := sample.lateTickCount >= minLateTickCount && sample.lateTickCount*overloadRatio > sample.tickCount
	c.hasCPUQuota = c.samplesSinceLateTicks < lateTickWindowSamples && (isLate || c.hasCPUQuota)
	c.samplesSinceLateTicks++
	if isLate {
		c.samplesSinceLateTicks = 0
	}
	switch {
	case isSaturated, isLate && c.hasCPUQuota:
		c.tightenLimits()
	case !c.hasCPUQuota: // under a CPU quota, a sample without late ticks does not prove that CPU time is spare
		c.relaxLimits()
	}
}

func (c *loadController) computeEffectiveMaxFPS() int {
	return min(cmp.Or(c.maxFPS, int(rules.Second)), int(rules.Second))
}

func (c *loadController) tightenLimits() {
	c.samplesSinceOverload = 0
	if c.hasBudgets && c.budgetDivisor < maxBudgetDivisor {
		c.budgetDivisor *= 2
		return
	}
	fullFPS := c.computeEffectiveMaxFPS()
	c.fps = max(min(cmp.Or(c.fps, fullFPS), fullFPS)*7/8, min(minFPS, fullFPS))
}

func (c *loadController) relaxLimits() {
	c.samplesSinceOverload++
	switch {
	case c.fps == c.maxFPS:
		if c.samplesSinceOverload%budgetRecoverySamples == 0 {
			c.budgetDivisor = max(c.budgetDivisor/2, 1)
		}
	case c.fps+1 >= c.computeEffectiveMaxFPS():
		c.fps = c.maxFPS
	default:
		c.fps++
	}
}
