package console

import (
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"infection/tui/term"
)

// A grid and a buffer are needed only while a frame is built, so all consoles share these pools.
var (
	gridPool   = sync.Pool{New: func() any { return new(term.Grid) }}
	bufferPool = sync.Pool{New: func() any { return new([]byte) }}
)

// renderer is the only writer to the terminal.
type renderer struct {
	console  *Console
	encoder  *term.Encoder
	modes    term.Modes
	preamble string      // control sequences to send before the first frame; empty afterwards
	timer    *time.Timer // wakes the renderer for a delayed frame
	// nextFrameAt is when the next frame from RequestFrame is due.
	nextFrameAt time.Time
	// nextUpdateAt advances by minUpdateInterval for each updateRequested frame, or by minRedrawInterval for a redraw.
	nextUpdateAt time.Time
	// budgetFreeAt is when the budget of Options.Share will have accrued the cost of all frames so far.
	budgetFreeAt time.Time
}

// Updates and redraws are limited to one per these intervals, after a burst whose intervals total updateBurstDuration.
const (
	minUpdateInterval   = time.Second / 60
	minRedrawInterval   = time.Second / 10
	updateBurstDuration = 20 * minUpdateInterval
)

// runRenderer draws frames until the console closes or fails, and then restores the terminal.
func (c *Console) runRenderer(fail func(error)) {
	r := renderer{console: c, encoder: term.NewEncoder(c.options.Palette, term.Target{})}
	c.updateState(func() { r.preamble = term.EnterSequence + c.capabilities.Queries })
	defer r.stopAndRestoreTerminal()
	defer recoverPanic(fail)
	c.pacer.sendInitialPing()
	for range c.wakeup {
		now := time.Now()
		state, maxBytes := r.dequeueFrameIfDue(now)
		if state.isClosing {
			return
		}
		if err := r.renderAndWriteFrame(now, &state, maxBytes); err != nil {
			fail(fmt.Errorf("%w: %w", ErrHangup, err))
			return
		}
	}
}

// dequeueFrameIfDue returns a copy of the render state, and the frame's byte limit. If a frame may be drawn at now, the
// pending requests move to the copy and their rate limit advances. Otherwise the copy has no requests, and if a limit
// is the cause, a timer wakes the renderer when it expires.
func (r *renderer) dequeueFrameIfDue(now time.Time) (state renderState, maxBytes int) {
	c := r.console
	delay, maxBytes := c.pacer.computeFrameLimits(now)
	c.mu.Lock()
	defer c.mu.Unlock()
	state = c.renderState
	if state.requests == 0 || state.drawable == nil {
		state.requests = 0
		return state, 0
	}
	delay = max(delay, r.budgetFreeAt.Sub(now.Add(budgetBurstDuration)))
	var interval time.Duration
	if fps := c.options.MaxFPS(); state.requests == frameRequested && fps > 0 {
		// A frame may be up to 3/4 of an interval early, so that jitter drops no frame of a source at MaxFPS.
		interval = time.Second / time.Duration(fps)
		delay = max(delay, r.nextFrameAt.Sub(now.Add(interval*3/4)))
	}
	if state.requests != frameRequested {
		delay = max(delay, r.nextUpdateAt.Sub(now.Add(updateBurstDuration)))
	}
	if delay > 0 {
		r.scheduleWakeup(delay)
		state.requests = 0
		return state, 0
	}
	switch {
	case state.requests&redrawRequested != 0:
		r.nextUpdateAt = maxTime(r.nextUpdateAt, now).Add(minRedrawInterval)
	case state.requests&updateRequested != 0:
		r.nextUpdateAt = maxTime(r.nextUpdateAt, now).Add(minUpdateInterval)
	default:
		r.nextFrameAt = maxTime(r.nextFrameAt, now).Add(interval)
	}
	c.requests = 0
	return state, maxBytes
}

func (r *renderer) scheduleWakeup(delay time.Duration) {
	if r.timer == nil {
		r.timer = time.AfterFunc(delay, r.console.wakeRenderer)
	} else {
		r.timer.Reset(delay)
	}
}

// renderAndWriteFrame paints and encodes the requested frame, if any, and sends it with the mode changes in one write.
// It records the output in the budget, the counters and the pacer.
func (r *renderer) renderAndWriteFrame(now time.Time, state *renderState, maxBytes int) error {
	c, modes := r.console, state.capabilities.SelectModes(state.isPlaying)
	if state.requests == 0 && (modes == r.modes || r.preamble != "") {
		return nil
	}

	buffer := bufferPool.Get().(*[]byte)
	defer bufferPool.Put(buffer)
	grid, scrollHint := state.paintGrid()
	out := r.modes.AppendTransition(append((*buffer)[:0], r.preamble...), modes)
	if modes.KittyKeyboard != r.modes.KittyKeyboard {
		// Key events may be in flight. The reply marks the point in the input at which the change took effect.
		out = append(out, ansi.RequestKittyKeyboard...)
	}
	r.modes = modes
	r.preamble = ""
	if grid != nil {
		out = r.encodeGrid(out, state, grid, scrollHint, maxBytes)
		r.budgetFreeAt = maxTime(r.budgetFreeAt, now).Add(c.options.Share.computeBudgetDuration(len(out), grid.W*grid.H))
		gridPool.Put(grid)
	}
	*buffer = out
	if len(out) == 0 {
		return nil
	}
	if state.requests == frameRequested {
		// Yield, so that the room's other viewers paint while the code and the tiles are still in the CPU caches.
		runtime.Gosched()
	}
	c.options.Counters.FrameCount.Add(1)
	c.options.Counters.ByteCount.Add(int64(len(out)))
	_, err := c.terminal.Out.Write(out)
	c.pacer.recordFrameAndPingIfDue(now, len(out))
	return err
}

// paintGrid paints the drawable on a grid from gridPool. It returns nil if no frame is requested.
func (s *renderState) paintGrid() (*term.Grid, term.ScrollHint) {
	if s.requests == 0 {
		return nil, term.ScrollHint{}
	}
	grid, size := gridPool.Get().(*term.Grid), s.size.applyDefaultsAndLimits()
	grid.Resize(size.W, size.H)
	return grid, s.drawable.Paint(grid, s.computeEncoderTarget().Depth)
}

func (r *renderer) encodeGrid(
	out []byte, state *renderState, grid *term.Grid, scrollHint term.ScrollHint, maxBytes int,
) []byte {
	r.encoder.SetTarget(state.computeEncoderTarget())
	if state.requests&redrawRequested != 0 {
		r.encoder.Invalidate()
	}
	out, isComplete := r.encoder.Encode(out, grid, scrollHint, maxBytes)
	if c := r.console; !isComplete {
		c.updateState(func() { c.requests |= updateRequested })
	}
	return out
}

func (r *renderer) stopAndRestoreTerminal() {
	r.console.pacer.disablePacing()
	if r.timer != nil {
		r.timer.Stop()
	}
	if r.preamble == "" {
		// A write error means that the terminal has disconnected, and needs no restoring.
		_, _ = r.console.terminal.Out.Write(append(r.modes.AppendTransition(nil, term.Modes{}), term.LeaveSequence...))
	}
}

func maxTime(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
