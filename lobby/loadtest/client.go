package loadtest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"
)

// mouseMotionMode is the DEC private mode that reports every mouse movement. The server sets it only while a match has
// the input focus.
const mouseMotionMode = "?1003"

// client is one simulated player's SSH session. One goroutine runs runOutputLoop, and another runs runInputLoop.
type client struct {
	pool          *ClientPool
	identity      identity
	sourceAddress netip.Addr
	group         *roomGroup // nil unless the Activity is gameplay or chat
	isSampled     bool       // the client is among the SamplePercent of clients that measure input latency
	rng           *rand.Rand

	ctx        context.Context // cancelled, with a cause, when the session ends
	disconnect context.CancelCauseFunc
	channel    ssh.Channel
	dialledAt  time.Time
	waitTimer  *time.Timer // the timer that sleep and sendInputAndWait reuse
	setupTimer *time.Timer // ends the session unless markActive stops it

	hasDecrementedPending bool
	isActive              bool
	isRunningLeft         bool // the latest runAndJump ran left

	isInMatch             atomic.Bool
	frameCount, byteCount atomic.Int64
	lastMatchFrameAt      time.Time

	mu             sync.Mutex
	screen         *screen         // nil while output is not parsed
	condition      screenCondition // the condition that sendInputAndWait is waiting for, or nil
	conditionMetAt chan time.Time
}

// screenCondition is a predicate on a screen. It is called with client.mu held.
type screenCondition func(*screen) bool

// runSession connects, starts command and sends input until the session ends. It returns the error that ended it.
func (c *client) runSession(ctx context.Context, command string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c.ctx = ctx
	c.disconnect = cancel
	c.dialledAt = time.Now()
	c.waitTimer = time.NewTimer(0)
	c.conditionMetAt = make(chan time.Time, 1)
	c.screen = newScreen(c.pool.WindowSize)
	conn, err := c.pool.dialServer(ctx, c.identity, c.sourceAddress)
	if err != nil {
		return err
	}
	c.channel, err = OpenTerminal(conn, c.pool.TerminalType, c.pool.WindowSize.cols, c.pool.WindowSize.rows, command)
	if err != nil {
		return err
	}
	c.pool.goroutines.Go(func() { cancel(c.runOutputLoop()) })
	c.runInputLoop()
	return context.Cause(ctx)
}

// runOutputLoop processes frames until the session ends. Its error is the server's stderr text, if there is any.
func (c *client) runOutputLoop() error {
	// The buffer starts with the last bytes of the previous read, in case mouseMotionMode spans two reads.
	const overlapSize = len(mouseMotionMode)
	buffer := make([]byte, overlapSize+4<<10)
	isSameFrame := false // true if the previous read filled the buffer, so that the next read continues its frame
	for {
		n, err := c.channel.Read(buffer[overlapSize:])
		if err != nil {
			reason, _ := io.ReadAll(io.LimitReader(c.channel.Stderr(), 500))
			return errors.New(cmp.Or(strings.TrimSpace(string(reason)), "the connection was closed"))
		}
		now := time.Now()
		c.updateMatchFlagFromMouseMode(buffer[:overlapSize+n])
		c.byteCount.Add(int64(n))
		if !isSameFrame {
			c.recordFrame(now)
		}
		c.updateScreenAndSignalWaiter(buffer[overlapSize:overlapSize+n], now)
		copy(buffer, buffer[n:overlapSize+n])
		isSameFrame = overlapSize+n == len(buffer)
	}
}

// updateMatchFlagFromMouseMode updates isInMatch for each sequence in output that sets or resets mouseMotionMode.
func (c *client) updateMatchFlagFromMouseMode(output []byte) {
	for {
		_, output, _ = bytes.Cut(output, []byte(mouseMotionMode))
		if len(output) == 0 {
			return
		}
		c.isInMatch.Store(output[0] == 'h')
		c.lastMatchFrameAt = time.Time{}
	}
}

// recordFrame counts a frame, and records the latency of the first one. If isRepresentative holds and c is in a match,
// it records the time since the previous frame. Frames that arrive in one read count as one.
func (c *client) recordFrame(receivedAt time.Time) {
	if c.frameCount.Add(1) == 1 {
		c.pool.firstFrameLatency.recordDuration(receivedAt.Sub(c.dialledAt))
	}
	if !c.isInMatch.Load() {
		return
	}
	if !c.lastMatchFrameAt.IsZero() && c.isRepresentative() {
		c.pool.histograms.Load().frameGap.recordDuration(receivedAt.Sub(c.lastMatchFrameAt))
	}
	c.lastMatchFrameAt = receivedAt
}

// isRepresentative reports whether c's traffic counts in the report. A sampled client in gameplay stops moving to
// measure latency, and so receives fewer frames; it counts only if all clients are sampled.
func (c *client) isRepresentative() bool {
	return !c.isSampled || !c.pool.Activity.isGameplay() || c.pool.SamplePercent == 100 || c.pool.ClientCount == 1
}

// updateScreenAndSignalWaiter applies output to c.screen, if any, and wakes sendInputAndWait once c.condition holds.
func (c *client) updateScreenAndSignalWaiter(output []byte, receivedAt time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.screen == nil {
		return
	}
	c.screen.parseOutput(output)
	if c.condition != nil && c.condition(c.screen) {
		c.condition = nil
		c.conditionMetAt <- receivedAt
	}
}

// discardScreen stops parsing output until the next readScreenOrRequestRedraw, which saves CPU.
func (c *client) discardScreen() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.screen = nil
}

// readScreenOrRequestRedraw returns extractText(c.screen). After discardScreen it first creates a blank screen, and
// requests a redraw.
func (c *client) readScreenOrRequestRedraw(extractText func(*screen) string) string {
	c.mu.Lock()
	needsRedraw := c.screen == nil
	if needsRedraw {
		c.screen = newScreen(c.pool.WindowSize)
	}
	text := extractText(c.screen)
	c.mu.Unlock()
	if needsRedraw {
		c.sendInput(keyRedraw)
	}
	return text
}

// sendInputAndWait sends input, and returns the latency until the frame that satisfies condition. If condition already
// holds, it sends nothing and latency is zero. ok is false after timeout, or if the session ends.
func (c *client) sendInputAndWait(
	input string, timeout time.Duration, condition screenCondition,
) (latency time.Duration, ok bool) {
	c.mu.Lock()
	if condition(c.screen) {
		c.mu.Unlock()
		return 0, true
	}
	sentAt := time.Now()
	c.condition = condition
	c.mu.Unlock()
	c.sendInput(input)
	c.waitTimer.Reset(timeout)
	select {
	case metAt := <-c.conditionMetAt:
		return metAt.Sub(sentAt), true
	case <-c.waitTimer.C:
	case <-c.ctx.Done():
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.condition == nil { // condition was met between the select and the lock
		return (<-c.conditionMetAt).Sub(sentAt), true
	}
	c.condition = nil
	return 0, false
}

// waitForScreen waits up to timeout until condition holds, and reports whether it does.
func (c *client) waitForScreen(timeout time.Duration, condition screenCondition) bool {
	_, ok := c.sendInputAndWait("", timeout, condition)
	return ok
}

func (c *client) sendInput(input string) {
	_, _ = io.WriteString(c.channel, input) // runOutputLoop reports a closed connection
}

// sleep waits for duration, and returns false if the session ends first.
func (c *client) sleep(duration time.Duration) bool {
	c.waitTimer.Reset(duration)
	select {
	case <-c.waitTimer.C:
		return true
	case <-c.ctx.Done():
		return false
	}
}

// addJitter returns a random duration from 0.5 to 1.5 times mean, so that clients synchronise neither with each other
// nor with the server's ticks.
func (c *client) addJitter(mean time.Duration) time.Duration {
	return mean/2 + time.Duration(c.rng.Int64N(int64(mean)))
}

func (c *client) chooseRandom(choices ...string) string { return choices[c.rng.IntN(len(choices))] }

// newTextPresentCondition returns a condition that holds while the screen contains text.
func newTextPresentCondition(text string) screenCondition {
	return func(s *screen) bool { return strings.Contains(s.String(), text) }
}

// newTextAbsentCondition returns a condition that holds while the screen does not contain text.
func newTextAbsentCondition(text string) screenCondition {
	return func(s *screen) bool { return !strings.Contains(s.String(), text) }
}
