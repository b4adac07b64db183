package loadtest

import (
	"image"
	"regexp"
	"strconv"
	"time"
)

const (
	// probeTimeout bounds the latency of a measured input. A slower one counts in DurationStats.TimeoutCount.
	probeTimeout = 2 * time.Second
	// probeInterval is a whole number of ticks, so that with jitter a probe is uniformly distributed within a tick.
	probeInterval = 100 * time.Millisecond
	// releaseKeysInput is a focus-out and a focus-in report, which make the server release held keys immediately.
	releaseKeysInput = "\x1b[O\x1b[I"
)

var playerXPattern = regexp.MustCompile(` x (-?\d+) +y `)

// parsePlayerX returns the player's x coordinate, in blocks, from the text of the status rows.
func parsePlayerX(statusRows string) (x int, ok bool) {
	match := playerXPattern.FindStringSubmatch(statusRows)
	if match == nil {
		return 0, false
	}
	x, err := strconv.Atoi(match[1])
	return x, err == nil
}

// stopAndProbeLatencies stops the player, and measures the latency of the cursor and, where possible, of movement.
func (c *client) stopAndProbeLatencies() {
	c.sendMatchInputs(releaseKeysInput)
	// In an arena the player's body accelerates and drifts, so the time until its x coordinate changes is not the
	// server's latency.
	if c.hasMatchCursor() && !c.group.mode.Info().HasCellBodies {
		c.probeMoveLatency()
	}
	c.probeCursorLatency()
}

// hasMatchCursor reports whether a match has the input focus and shows a cursor. An eliminated player has no cursor.
func (c *client) hasMatchCursor() bool {
	wholeScreen := image.Rect(0, 0, c.pool.WindowSize.cols, c.pool.WindowSize.rows)
	isVisible := c.waitForScreen(0, func(s *screen) bool { return s.hasCursorIn(wholeScreen) })
	return isVisible && c.canSendMatchInput()
}

// probeMoveLatency measures the time from a movement key to a new x coordinate in the status rows, which only a tick
// can change. The coordinate is in whole blocks, so the player stops just past a block boundary, and the first tick of
// the reverse move crosses it again. If the stop is a tick late, the next sample is a tick too high, never too low.
func (c *client) probeMoveLatency() {
	const (
		sampleCount      = 6
		firstMoveTimeout = 400 * time.Millisecond
	)
	isLeft := c.rng.IntN(2) == 0
	x, ok := parsePlayerX(c.readScreenOrRequestRedraw((*screen).readStatusRows))
	if ok {
		x, _, ok = c.measureBlockCrossingLatency(x, isLeft, firstMoveTimeout) // fails if the player is dead or blocked
	}
	for i := 0; i < sampleCount && ok && c.canSendMatchInput(); i++ {
		isLeft = !isLeft
		c.sleep(c.addJitter(probeInterval))
		if currentX, _ := parsePlayerX(c.readScreenOrRequestRedraw((*screen).readStatusRows)); currentX != x {
			return // the player was displaced from the boundary
		}
		var latency time.Duration
		x, latency, ok = c.measureBlockCrossingLatency(x, isLeft, probeTimeout)
		c.recordMatchLatency(&c.pool.histograms.Load().moveLatency, latency, ok)
	}
}

// measureBlockCrossingLatency moves the player until its x coordinate passes startX or timeout expires, and then stops
// it. latency is the time from the key press to the new coordinate.
func (c *client) measureBlockCrossingLatency(
	startX int, isLeft bool, timeout time.Duration,
) (endX int, latency time.Duration, ok bool) {
	latency, ok = c.sendInputAndWait(selectDirectionKey(isLeft), timeout, func(s *screen) bool {
		var isParsed bool
		endX, isParsed = parsePlayerX(s.readStatusRows())
		return isParsed && (isLeft && endX < startX || !isLeft && endX > startX)
	})
	c.sendInput(releaseKeysInput)
	return endX, latency, ok
}

// probeCursorLatency measures the time from a mouse motion until the cursor follows, on alternate sides of the player.
func (c *client) probeCursorLatency() {
	const sampleCount = 4
	tolerance := image.Pt(6, 4) // the allowed cursor offset in cells, since the camera may still be moving
	for i := range sampleCount {
		c.sleep(c.addJitter(probeInterval))
		if !c.hasMatchCursor() {
			return
		}
		target := c.chooseRandomCell(image.Rect(-14, -2, -10, 2).Add(image.Pt(i%2*24, 0)))
		latency, ok := c.sendInputAndWait(encodeMouseEvent(mouseMotion, target), probeTimeout, func(s *screen) bool {
			return s.hasCursorIn(image.Rectangle{target.Sub(tolerance), target.Add(tolerance)})
		})
		c.recordMatchLatency(&c.pool.histograms.Load().cursorLatency, latency, ok)
	}
}

// recordMatchLatency calls recordLatency, unless the match lost the input focus or the session ended.
func (c *client) recordMatchLatency(h *histogram, latency time.Duration, ok bool) {
	if c.canSendMatchInput() {
		c.recordLatency(h, latency, ok)
	}
}

// recordLatency adds a result of sendInputAndWait to h: a timeout if ok is false and the session is open, or else a
// positive latency. A zero latency means that no input was sent.
func (c *client) recordLatency(h *histogram, latency time.Duration, ok bool) {
	if !ok && c.ctx.Err() == nil {
		h.timeoutCount.Add(1)
	} else if latency > 0 {
		h.recordDuration(latency)
	}
}
