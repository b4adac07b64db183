package loadtest

import (
	"fmt"
	"image"
	"strings"
	"time"
)

// The button codes of xterm's SGR mouse reports.
const (
	mouseLeft     = 0
	mouseRight    = 2
	mouseLeftDrag = 32
	mouseMotion   = 35
)

// encodeMouseEvent returns the SGR report of a press or a motion at cell, which is zero-based.
func encodeMouseEvent(buttonCode int, cell image.Point) string {
	return fmt.Sprintf("\x1b[<%d;%d;%dM", buttonCode, cell.X+1, cell.Y+1)
}

func encodeMouseRelease(buttonCode int, cell image.Point) string {
	return strings.TrimSuffix(encodeMouseEvent(buttonCode, cell), "M") + "m"
}

// runMatchActivity plays or spectates until the session or the match ends, or a panel takes the input focus.
func (c *client) runMatchActivity() {
	c.readScreenOrRequestRedraw((*screen).readStatusRows) // resumes parsing after discardScreen
	c.waitForScreen(serverTimeout, func(s *screen) bool {
		return !c.isInMatch.Load() || strings.Contains(s.readStatusRows(), "? help")
	})
	isVirus := strings.Contains(c.readScreenOrRequestRedraw((*screen).readStatusRows), "flesh ")
	if c.group != nil {
		// If the host reached the match without a waiting room, the server had reserved its seat. The other members
		// then have reserved seats too, and connect with an empty command.
		c.group.publishJoinCommand("", nil)
	}
	c.decrementGroupPendingOnce()
	c.markActive()
	isProbing := c.isSampled && c.pool.Activity.isGameplay()
	if !isProbing {
		c.discardScreen()
	}
	for c.canSendMatchInput() {
		switch c.pool.Activity {
		case ActivityFight:
			c.performRandomActions(isVirus)
		case ActivityRun:
			c.runAndJump(c.addJitter(4 * time.Second))
		case ActivityReplay:
			c.sendInput(c.chooseRandom("0", "1", "2", "3", "4")) // a digit key seeks in the replay
			c.sleepInMatch(c.addJitter(c.pool.replayDuration / 3))
		default:
			c.idleInMatch(isProbing)
		}
		if c.group != nil && c.group.mode.Info().ScoresRuns {
			c.sendMatchInputs(keyEnter) // Enter respawns an eliminated arena player
		}
		if isProbing {
			c.stopAndProbeLatencies()
		}
	}
}

// canSendMatchInput reports whether the session is open and a match has the input focus.
func (c *client) canSendMatchInput() bool { return c.isInMatch.Load() && c.ctx.Err() == nil }

// sleepInMatch waits for duration, but returns within a second after canSendMatchInput becomes false.
func (c *client) sleepInMatch(duration time.Duration) {
	for remaining := duration; remaining > 0 && c.canSendMatchInput(); remaining -= time.Second {
		c.sleep(min(remaining, time.Second))
	}
}

// idleInMatch waits about a second if isProbing. Otherwise it waits about idleKeyInterval, and then sends a key that
// resets the server's idle timeout.
func (c *client) idleInMatch(isProbing bool) {
	if isProbing {
		c.sleepInMatch(c.addJitter(time.Second))
		return
	}
	c.sleepInMatch(c.addJitter(idleKeyInterval))
	if c.canSendMatchInput() {
		c.sendInput("c")
	}
}

// repeatInput sends nextInput() at each interval for duration, like a terminal's key repeat. It stops when the match
// loses the input focus, since a menu would receive the input.
func (c *client) repeatInput(duration, interval time.Duration, nextInput func() string) {
	deadline := time.Now().Add(duration)
	for c.canSendMatchInput() && time.Now().Before(deadline) {
		c.sendInput(nextInput())
		c.sleep(interval)
	}
}

func (c *client) holdKey(duration time.Duration, key string) {
	c.repeatInput(duration, c.pool.KeyRepeatInterval, func() string { return key })
}

// runAndJump runs for duration, opposite to the direction of the previous call, and jumps at random.
func (c *client) runAndJump(duration time.Duration) {
	const meanJumpInterval = 900 * time.Millisecond
	c.isRunningLeft = !c.isRunningLeft
	c.repeatInput(duration, c.pool.KeyRepeatInterval, func() string {
		if c.rng.Int64N(int64(meanJumpInterval)) < int64(c.pool.KeyRepeatInterval) {
			return "w"
		}
		return selectDirectionKey(c.isRunningLeft)
	})
}

func selectDirectionKey(isLeft bool) string {
	if isLeft {
		return "a"
	}
	return "d"
}

// performRandomActions performs three random player actions. Humans advance downwards and the virus upwards, so that
// the sides meet.
func (c *client) performRandomActions(isVirus bool) {
	advanceKey := "s"
	aimArea := image.Rect(-10, -2, 10, 5)
	if isVirus {
		advanceKey = "w"
		aimArea = image.Rect(-30, -12, 30, 4)
	}
	for range 3 {
		switch c.rng.IntN(10) {
		case 0, 1, 2:
			c.runAndJump(c.addJitter(1200 * time.Millisecond))
		case 3:
			c.holdKey(c.addJitter(600*time.Millisecond), advanceKey)
		case 4, 5, 6:
			c.dragMouse(c.addJitter(time.Second), c.chooseRandomCell(aimArea))
		case 7:
			c.holdKey(c.addJitter(500*time.Millisecond), "f")
		case 8:
			cell := c.chooseRandomCell(aimArea)
			rightClick := encodeMouseEvent(mouseRight, cell) + encodeMouseRelease(mouseRight, cell)
			c.sendMatchInputs(c.chooseRandom("1", "2", "3", "4", "5", "6", "7"), rightClick)
		default:
			c.sendMatchInputs(encodeMouseEvent(mouseMotion, c.chooseRandomCell(aimArea)), c.chooseRandom("q", "g", "v", "c"))
		}
	}
}

// chooseRandomCell returns a screen cell in area, which is relative to the centre, where the camera keeps the player.
func (c *client) chooseRandomCell(area image.Rectangle) image.Point {
	centre := image.Pt(c.pool.WindowSize.cols/2, c.pool.WindowSize.rows/2-2)
	offset := area.Min.Add(image.Pt(c.rng.IntN(area.Dx()), c.rng.IntN(area.Dy())))
	return c.clampToViewport(centre.Add(offset))
}

// clampToViewport returns the nearest cell of the viewport. It excludes the status rows, since a click there would open
// a panel.
func (c *client) clampToViewport(cell image.Point) image.Point {
	return image.Pt(min(max(cell.X, 0), c.pool.WindowSize.cols-1), min(max(cell.Y, 2), c.pool.WindowSize.rows-6))
}

// dragMouse holds the left button for duration, along a random walk from cell. That digs, fires or grows flesh.
func (c *client) dragMouse(duration time.Duration, cell image.Point) {
	c.sendMatchInputs(encodeMouseEvent(mouseLeft, cell))
	c.repeatInput(duration, 100*time.Millisecond, func() string {
		cell = c.clampToViewport(cell.Add(image.Pt(c.rng.IntN(5)-2, c.rng.IntN(3)-1)))
		return encodeMouseEvent(mouseLeftDrag, cell)
	})
	c.sendMatchInputs(encodeMouseRelease(mouseLeft, cell))
}

// sendMatchInputs sends each of inputs, with a delay of about 150 ms after it, while a match has the input focus.
func (c *client) sendMatchInputs(inputs ...string) {
	for _, input := range inputs {
		if c.canSendMatchInput() {
			c.sendInput(input)
			c.sleep(c.addJitter(150 * time.Millisecond))
		}
	}
}
