package sshd

import (
	"sync/atomic"
	"time"
)

const (
	keepaliveRequest = "keepalive@openssh.com"

	summaryIntervalSeconds seconds = 60
)

// operationTimer holds the Server.clock time at which an operation with a timeout began, or zero if none is running.
type operationTimer struct{ startedAt atomic.Int64 }

func (t *operationTimer) start(s *Server) { t.startedAt.Store(s.clock.Load()) }
func (t *operationTimer) stop()           { t.startedAt.Store(0) }

func (t *operationTimer) hasExceeded(timeout, now seconds) bool {
	startedAt := t.startedAt.Load()
	return startedAt != 0 && now-startedAt > timeout
}

// runMaintenanceLoop calls runMaintenanceTick every second until stopped is closed, and then logs a final summary. It
// serves all connections, so that none needs its own timer or goroutine.
func (s *Server) runMaintenanceLoop(stopped <-chan struct{}) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.runMaintenanceTick()
		case <-stopped:
			s.logRejectionsAndDrops()
			return
		}
	}
}

// runMaintenanceTick adds one second to the clock, admits or drops connections as admitAndCheckTimeouts decides, sends
// due keepalives and deletes idle addresses. Every summaryIntervalSeconds it logs a summary.
func (s *Server) runMaintenanceTick() {
	now := s.clock.Add(1)
	for _, c := range s.registry.listConns() {
		if cause := c.admitAndCheckTimeouts(now); cause != "" {
			c.dropClient(cause)
		} else if c.needsKeepalive(now) && !c.isKeepalivePending.Swap(true) {
			go c.sendKeepalive()
		}
	}
	s.registry.deleteIdleAddresses()
	if now%summaryIntervalSeconds == 0 {
		s.logRejectionsAndDrops()
	}
}

// admitAndCheckTimeouts admits c if it has authenticated and the limits allow it. It then returns the cause of the
// first timeout that c has exceeded at now, or "" if there is none.
func (c *conn) admitAndCheckTimeouts(now seconds) Cause {
	switch {
	case !c.isAdmitted.Load() && (c.getSSHConn() == nil || !c.server.registry.tryAdmitConn(c)):
		timeout := handshakeTimeoutSeconds
		if c.hasStartedKeyExchange() {
			timeout = loginTimeoutSeconds
		}
		if now-c.acceptedAt >= timeout {
			return droppedHandshakeTimeout
		}
		return ""
	case c.writeTimer.hasExceeded(stallTimeoutSeconds, now):
		return droppedStalled
	case now-c.lastInputAt.Load() > stallTimeoutSeconds:
		return droppedKeepaliveTimeout
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.sessions) == 0 && now-c.lastUsedAt > unusedTimeoutSeconds {
		return droppedUnused
	}
	for _, session := range c.sessions {
		switch {
		case session.writeTimer.hasExceeded(stallTimeoutSeconds, now),
			session.pingTimer.hasExceeded(stallTimeoutSeconds, now),
			session.closeTimer.hasExceeded(closeTimeoutSeconds, now):
			return droppedStalled
		case session.startTimer.hasExceeded(handshakeTimeoutSeconds, now):
			return droppedHandshakeTimeout
		}
	}
	return ""
}

func (c *conn) needsKeepalive(now seconds) bool {
	return c.isAdmitted.Load() && now-c.lastInputAt.Load() >= keepaliveIntervalSeconds
}

func (c *conn) sendKeepalive() {
	defer c.recoverAndDropClient()
	defer c.isKeepalivePending.Store(false)
	// The reply is ignored: Read records it in lastInputAt.
	_, _, _ = c.getSSHConn().SendRequest(keepaliveRequest, true, nil)
}
