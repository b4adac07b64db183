package console_test

import (
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"infection/tui/console"
	"infection/tui/termtest"
)

// startConsoleWithBudget starts a console of width×height cells, as one of consoleCount that share the budget of
// address.
func startConsoleWithBudget(
	t *testing.T, budgets *console.Budgets, address string, consoleCount, width, height int,
) *testConsole {
	var share *console.Share
	for range consoleCount {
		share, _ = budgets.AcquireShare(netip.MustParsePrefix(address))
	}
	screen := termtest.New(width, height)
	return startConsole(t, screen, screen.ToConsoleTerminal(), console.Options{Share: share})
}

func TestBudgetThrottlesOnlyAddressesThatExceedIt(t *testing.T) {
	const seconds = 10
	for divisor, expected := range map[int]struct{ minSharedFPS, maxAbuserFPS int64 }{1: {30, 8}, 4: {24, 2}} {
		synctest.Test(t, func(t *testing.T) {
			budgets := console.NewBudgets(64)
			budgets.SetDivisor(divisor)
			single := startConsoleWithBudget(t, budgets, "192.0.2.1/32", 1, 400, 120)
			// 40 consoles share one address, as behind NAT
			shared := startConsoleWithBudget(t, budgets, "192.0.2.2/32", 40, 120, 40)
			abuser := startConsoleWithBudget(t, budgets, "192.0.2.3/32", 64, 400, 120)
			for range 30 * seconds {
				abuser.RequestRedraw()
				single.RequestFrame()
				shared.RequestFrame()
				time.Sleep(time.Second / 30)
			}
			synctest.Wait()
			assert.GreaterOrEqual(t, single.paintCount.Load()/seconds, int64(30), "divisor %d", divisor)
			assert.GreaterOrEqual(t, shared.paintCount.Load()/seconds, expected.minSharedFPS, "divisor %d", divisor)
			assert.LessOrEqual(t, abuser.paintCount.Load()/seconds, expected.maxAbuserFPS, "divisor %d", divisor)
			assert.GreaterOrEqual(t, abuser.paintCount.Load(), int64(2), "divisor %d", divisor)
		})
	}
}

func TestBudgetLimitsRedrawBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const seconds, burstSeconds, bytesPerSecond = 6, 3, 32 << 10
		c := startConsoleWithBudget(t, console.NewBudgets(64), "192.0.2.3/32", 64, 120, 40)
		c.cameraX.Add(1)
		for range 30 * seconds {
			c.RequestRedraw()
			time.Sleep(time.Second / 30)
		}
		byteCount := int(c.counters.ByteCount.Load())
		assert.GreaterOrEqual(t, byteCount, seconds*bytesPerSecond)
		assert.LessOrEqual(t, byteCount, (seconds+burstSeconds)*bytesPerSecond)
	})
}
