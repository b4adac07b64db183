package loadtest

import (
	"fmt"
	"time"
)

const (
	// idleKeyInterval is the mean time between an idle client's key presses, which reset the server's idle timeout.
	idleKeyInterval = 6 * time.Minute
	menuKeyInterval = time.Second // the mean time between key presses in a menu
)

// runIdleActivity stays on the current screen until the session ends, and presses Down about every idleKeyInterval.
func (c *client) runIdleActivity() {
	c.markActive()
	c.discardScreen()
	for c.sleep(c.addJitter(idleKeyInterval)) {
		c.sendInput(keyDown)
	}
}

// runBrowseActivity opens random pages from the home screen, and moves the selection in each, until the session ends.
func (c *client) runBrowseActivity() {
	c.markActive()
	for c.probeMenuSelectionLatency(2) {
		pageKey := c.chooseRandom("l", "r", "o", "e")
		c.recordMenuLatency(c.sendInputAndWait(pageKey, probeTimeout, newTextAbsentCondition(homeScreenText)))
		if c.probeMenuSelectionLatency(3) {
			c.recordMenuLatency(c.sendInputAndWait(keyEscape, probeTimeout, newTextPresentCondition(homeScreenText)))
		}
	}
}

// runRoomListActivity opens the live room list and stays there. Only a client with isSampled measures menu latency.
func (c *client) runRoomListActivity() {
	if _, ok := c.sendInputAndWait("r", serverTimeout, newTextAbsentCondition(homeScreenText)); !ok {
		return
	}
	c.markActive()
	if !c.isSampled {
		c.runIdleActivity()
	}
	for c.ctx.Err() == nil {
		c.probeMenuSelectionLatency(1)
	}
}

// probeMenuSelectionLatency moves down by itemCount items, and records each latency. It returns false if the session
// has ended.
func (c *client) probeMenuSelectionLatency(itemCount int) bool {
	for range itemCount {
		if c.sleep(c.addJitter(menuKeyInterval)) {
			c.recordMenuLatency(c.selectNextItem())
		}
	}
	return c.sleep(c.addJitter(menuKeyInterval))
}

func (c *client) recordMenuLatency(latency time.Duration, ok bool) {
	c.recordLatency(&c.pool.histograms.Load().menuLatency, latency, ok)
}

// runChatActivity types a message in the waiting room every few seconds, until the session ends.
func (c *client) runChatActivity() {
	const (
		prompt         = "to all: "
		typingInterval = 150 * time.Millisecond
	)
	c.markActive()
	for messageIndex := 0; c.sleep(c.addJitter(menuKeyInterval)); messageIndex++ {
		c.recordMenuLatency(c.sendInputAndWait("t", probeTimeout, newTextPresentCondition(prompt)))
		message := fmt.Sprintf("%s-%d", c.chooseRandom("glhf", "take-the-vents", "who-goes-virus", "one-more"), messageIndex)
		for i := range message {
			c.sleep(c.addJitter(typingInterval))
			c.recordMenuLatency(c.sendInputAndWait(message[i:i+1], probeTimeout, newTextPresentCondition(prompt+message[:i+1])))
		}
		latency, ok := c.sendInputAndWait(keyEnter, probeTimeout, newTextPresentCondition(c.identity.name+": "+message))
		c.recordLatency(&c.pool.histograms.Load().chatLatency, latency, ok)
		c.waitForScreen(serverTimeout, newTextAbsentCondition(prompt))
	}
}
