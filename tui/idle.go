package tui

import (
	"context"
	"errors"
	"time"
)

const (
	idleWarningDelay = 10 * time.Minute
	idleTimeout      = idleWarningDelay + time.Minute
	// idleWarningInterval is the period of the warning, which is shorter than the duration of a notice in the HUD.
	idleWarningInterval = 4 * time.Second
)

// errIdle ends a session after idleTimeout. Its message is shown to the player.
var errIdle = errors.New("disconnected: the limit is 10 minutes without a key press")

// idleMonitor warns a player after idleWarningDelay without a key press or click, and ends the session after
// idleTimeout to free its connection slot. Its timer checks lastActivity when it fires, so input needs no timer reset.
type idleMonitor struct {
	display      *display
	isSpectating func() bool // reports whether the player is spectating, which counts as activity
	endSession   context.CancelCauseFunc
	lastActivity time.Time
	timer        *time.Timer
}

func (m *idleMonitor) start() {
	m.recordActivity()
	m.timer = time.AfterFunc(idleWarningDelay, func() { m.display.sendCallback(m.enforceIdleTimeout) })
}

func (m *idleMonitor) stop() { m.timer.Stop() }

func (m *idleMonitor) recordActivity() { m.lastActivity = time.Now() }

// enforceIdleTimeout ends the session, shows the warning or only resets the timer, according to the time since
// lastActivity. Spectating counts as activity.
func (m *idleMonitor) enforceIdleTimeout() {
	if m.isSpectating() {
		m.recordActivity()
	}
	switch idleTime := time.Since(m.lastActivity); {
	case idleTime >= idleTimeout:
		m.endSession(errIdle)
	case idleTime >= idleWarningDelay:
		m.display.ShowNotice("Still there? Press a key within a minute, or you will be disconnected.")
		m.timer.Reset(idleWarningInterval)
	default:
		m.timer.Reset(idleWarningDelay - idleTime)
	}
}
