package loadtest

import (
	"regexp"
	"strings"
	"time"
)

const (
	keyEnter = "\r"
	// Escape in the kitty keyboard protocol, which the server decodes without waiting for its escape timeout
	keyEscape = "\x1b[27u"
	keyDown   = "\x1b[B"
	keyRedraw = "\x0c"

	homeScreenText = "Rooms and friends" // identifies the home screen
)

var (
	roomCodePattern     = regexp.MustCompile(`room (\w{4}-\w{4})`)
	selectedItemPattern = regexp.MustCompile(`\| > (\S+( \S+)*)`)
)

// runInputLoop dismisses dialogs, navigates to the pool's Activity and performs it, until the session ends.
func (c *client) runInputLoop() {
	for c.ctx.Err() == nil {
		if c.isInMatch.Load() {
			c.runMatchActivity()
			continue
		}
		text := c.readScreenOrRequestRedraw((*screen).String)
		if c.dismissDialog(text) || c.performNavigationStep(text) {
			continue
		}
		// The timeout lets a host poll pendingCount, since a member's failure does not change its screen.
		c.waitForScreen(time.Second, func(s *screen) bool { return c.isInMatch.Load() || s.String() != text })
	}
}

// dismissDialog closes the dialog that screenText shows, and reports whether there was one.
func (c *client) dismissDialog(screenText string) bool {
	for _, dialog := range [...]struct{ text, dismissKey string }{
		{"What shall we call you?", keyEnter},
		{"Learn to play", keyEscape},
		{"Take over the seat", keyEnter},
		{"back to the room", keyEnter},
	} {
		if strings.Contains(screenText, dialog.text) {
			c.sendInputAndWait(dialog.dismissKey, serverTimeout, newTextAbsentCondition(dialog.text))
			return true
		}
	}
	return false
}

// performNavigationStep acts on the home screen or a waiting room, and reports whether it did. On the home screen it
// runs a menu Activity or, if the Activity needs a match or a room, ends the session.
func (c *client) performNavigationStep(screenText string) bool {
	codeMatch := roomCodePattern.FindStringSubmatch(screenText)
	switch activity := c.pool.Activity; {
	case codeMatch != nil && c.group != nil && strings.Contains(screenText, "T chat"):
		return c.performWaitingRoomStep(screenText, codeMatch[1])
	case !strings.Contains(screenText, homeScreenText):
		return false
	case activity == ActivityIdle:
		c.runIdleActivity()
	case activity == ActivityBrowse:
		c.runBrowseActivity()
	case activity == ActivityRooms:
		c.runRoomListActivity()
	case !c.isActive && c.pool.Resume:
		c.disconnect(errNoSeat)
	default:
		c.disconnect(errReturnedToHomeScreen)
	}
	return true
}

// performWaitingRoomStep performs one step towards starting the match, or runs ActivityChat, and reports whether it
// did. The host first makes the room public, so that it is listed and its replay is visible to all.
func (c *client) performWaitingRoomStep(screenText, roomCode string) bool {
	isHost := c.group.host == c
	if isHost && strings.Contains(screenText, "by code") {
		if parseSelectedItem(screenText) == "Who may join" {
			c.sendInputAndWait(keyEnter, serverTimeout, newTextAbsentCondition("by code"))
		} else {
			c.selectNextItem()
		}
		return true
	}
	c.group.publishJoinCommand("join "+roomCode, nil)
	c.decrementGroupPendingOnce()
	switch {
	case c.pool.Activity == ActivityChat:
		c.runChatActivity()
	case isHost && c.group.pendingCount.Load() > 0:
		return false
	case strings.Contains(screenText, " Ready  "):
		c.sendInputAndWait("r", serverTimeout, newTextAbsentCondition(" Ready  "))
	case isHost && strings.Contains(screenText, "Starting in"):
		c.sendInputAndWait("g", time.Second, newTextAbsentCondition("Starting in"))
	default:
		return false
	}
	return true
}

// parseSelectedItem returns the label of the selected menu item in screenText, or "" if there is none.
func parseSelectedItem(screenText string) string {
	if match := selectedItemPattern.FindStringSubmatch(screenText); match != nil {
		return match[1]
	}
	return ""
}

// selectNextItem moves the menu selection down, and returns the latency until the screen shows it.
func (c *client) selectNextItem() (latency time.Duration, ok bool) {
	previousItem := parseSelectedItem(c.readScreenOrRequestRedraw((*screen).String))
	return c.sendInputAndWait(keyDown, probeTimeout, func(s *screen) bool {
		return parseSelectedItem(s.String()) != previousItem
	})
}

// decrementGroupPendingOnce decrements the group's pendingCount on its first call, so that the host stops waiting for
// c.
func (c *client) decrementGroupPendingOnce() {
	if c.group != nil && !c.hasDecrementedPending {
		c.hasDecrementedPending = true
		c.group.pendingCount.Add(-1)
	}
}

// markActive records in the pool that c has completed its setup and started the Activity. It is idempotent.
func (c *client) markActive() {
	if !c.isActive {
		c.isActive = true
		c.setupTimer.Stop()
		c.pool.activeCount.Add(1)
		c.pool.pendingSetups.Done()
	}
}
