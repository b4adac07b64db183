package console_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/termtest"
)

const (
	slowBytesPerSecond = 64_000 / 8
	fastBytesPerSecond = 10 << 20
	oneWayDelay        = 150 * time.Millisecond
	maxKeyLatency      = 800 * time.Millisecond
)

// startConsoleOverLink runs a console at 30 FPS behind a simulated link with the given bandwidth and one-way delay.
func startConsoleOverLink(t *testing.T, bytesPerSecond int, delay time.Duration) (*testConsole, *termtest.Link) {
	link := &termtest.Link{Terminal: termtest.New(60, 20)}
	link.SetRateAndDelay(bytesPerSecond, delay)
	terminal := link.Terminal.ToConsoleTerminal()
	terminal.Out = link
	terminal.Ping = link.Ping
	t.Cleanup(func() { time.Sleep(time.Minute) }) // lets the data in flight arrive
	return startConsole(t, link.Terminal, terminal, newOptionsWithMaxFPS(30)), link
}

// scrollAndMeasureFPS moves the camera and requests a frame 30 times per second for duration. It returns the number of
// frames sent per second.
func (c *testConsole) scrollAndMeasureFPS(duration time.Duration) (fps float64) {
	initialFrameCount := c.counters.FrameCount.Load()
	for range duration * 30 / time.Second {
		time.Sleep(time.Second / 30)
		c.cameraX.Add(1)
		c.RequestFrame()
	}
	synctest.Wait()
	return float64(c.counters.FrameCount.Load()-initialFrameCount) / duration.Seconds()
}

// measureMaxKeyLatency presses keys while the camera scrolls, and returns the longest time from a press to its echo.
func (c *testConsole) measureMaxKeyLatency(t *testing.T) (maxLatency time.Duration) {
	var scrolling sync.WaitGroup
	defer scrolling.Wait()
	scrolling.Go(func() { c.scrollAndMeasureFPS(20 * time.Second) })
	for _, key := range "abcdefghijklmnopqrst" {
		pressedAt := time.Now()
		time.Sleep(oneWayDelay)
		c.screen.SendKeys(string(key))
		c.screen.WaitForText(t, string(key)+";")
		maxLatency = max(maxLatency, time.Since(pressedAt))
		time.Sleep(317 * time.Millisecond)
	}
	return maxLatency
}

func TestPacerLowersFrameRateToBoundKeyLatencyOnSlowLink(t *testing.T) {
	for _, changingCellCount := range []int64{0, 100, 1200} {
		synctest.Test(t, func(t *testing.T) {
			c, _ := startConsoleOverLink(t, slowBytesPerSecond, oneWayDelay)
			c.changingCellCount.Store(changingCellCount)
			fps := c.scrollAndMeasureFPS(time.Minute)
			latency := c.measureMaxKeyLatency(t)
			t.Logf("%d changing cells: %.1f FPS, maximum key latency %v", changingCellCount, fps, latency)
			assert.GreaterOrEqual(t, fps, 3.0)
			if changingCellCount > 0 {
				assert.LessOrEqual(t, fps, 29.0)
			}
			assert.LessOrEqual(t, latency, maxKeyLatency)
		})
	}
}

func TestPacerKeepsFullFrameRateOnFastLinkWithHighLatency(t *testing.T) {
	for _, delay := range []time.Duration{oneWayDelay, 400 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			c, link := startConsoleOverLink(t, fastBytesPerSecond, delay)
			c.scrollAndMeasureFPS(3 * time.Second)
			initialPingCount := link.PingCount.Load()
			assert.GreaterOrEqual(t, c.scrollAndMeasureFPS(20*time.Second), 30.0, "FPS")
			assert.LessOrEqual(t, int(link.PingCount.Load()-initialPingCount), 12, "ping count")
			assert.Equal(t, 2*delay, c.RoundTripTime().Round(10*time.Millisecond))
		})
	}
}

func TestPacerAdaptsToBandwidthChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, link := startConsoleOverLink(t, fastBytesPerSecond, 10*time.Millisecond)
		c.changingCellCount.Store(50)
		c.scrollAndMeasureFPS(5 * time.Second)
		link.SetRateAndDelay(slowBytesPerSecond, oneWayDelay)
		c.scrollAndMeasureFPS(20 * time.Second)
		assert.LessOrEqual(t, c.measureMaxKeyLatency(t), maxKeyLatency, "key latency on the slow link")
		link.SetRateAndDelay(fastBytesPerSecond, 2*oneWayDelay)
		c.scrollAndMeasureFPS(15 * time.Second)
		assert.GreaterOrEqual(t, c.scrollAndMeasureFPS(5*time.Second), 30.0, "FPS on the fast link")
	})
}

func TestIdleConsoleDoesNotPaintWriteOrPing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, link := startConsoleOverLink(t, fastBytesPerSecond, oneWayDelay)
		time.Sleep(time.Second)
		pingCount, byteCount, paintCount := link.PingCount.Load(), c.screen.BytesWritten(), c.paintCount.Load()
		time.Sleep(time.Hour)
		assert.Equal(t, pingCount, link.PingCount.Load())
		assert.Equal(t, byteCount, c.screen.BytesWritten())
		assert.Equal(t, paintCount, c.paintCount.Load())
	})
}

func TestRunDiscardsKeyReleasesInFlightAtExit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := startConsoleOverLink(t, fastBytesPerSecond, oneWayDelay)
		time.Sleep(time.Second)
		c.sendKeysAndWait(termtest.CtrlC)
		time.Sleep(2*oneWayDelay - time.Millisecond)
		c.screen.ReleaseKey('c')
		synctest.Wait()
		require.Empty(t, c.result, "Run returned while input could still be in flight")
		assert.NoError(t, <-c.result)
		c.screen.Close()
		unreadBytes, _ := c.screen.Read(make([]byte, 16))
		assert.Zero(t, unreadBytes, "input left for the shell")
		assert.Empty(t, c.screen.ListChangedModes())
	})
}
