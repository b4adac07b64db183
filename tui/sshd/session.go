package sshd

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"infection/tui/console"
)

// sessionChannel is an SSH session channel. It handles the client's requests itself, because the library would store
// unlimited environment variables, acknowledge agent forwarding, block on a resize, and copy every terminal write
// twice. The library receives only the request that starts the middleware.
type sessionChannel struct {
	conn    *conn
	channel gossh.Channel

	ctx    context.Context // cancelled when the channel closes or the server stops
	cancel context.CancelCauseFunc

	// These fields are constant once the session has started.
	isStarted bool
	rejection error
	hasPTY    bool
	term      string
	env       []string

	windowSize *console.SizeTracker
	serving    sync.WaitGroup
	isCounted  bool // the session is included in the registry's session count

	startTimer, writeTimer, pingTimer, closeTimer operationTimer
	pingMu                                        sync.Mutex
}

func (s *Server) rejectNonSessionChannel(
	_ *ssh.Server, _ *gossh.ServerConn, newChannel gossh.NewChannel, ctx ssh.Context,
) {
	getConn(ctx).rejectChannel(newChannel, gossh.Prohibited,
		newRejection(rejectedForwarding, "this is a game, and forwards nothing; connect with plain ssh to play"))
}

func (c *conn) rejectChannel(newChannel gossh.NewChannel, reason gossh.RejectionReason, rejected *rejection) {
	c.server.rejections.incrementCount(rejected.cause)
	c.enforceDeclineLimit()
	_ = newChannel.Reject(reason, rejected.text) // a write error closes the connection
}

// serveSessionChannel accepts newChannel, unless the connection has maxSessionsPerConn sessions, and handles its
// requests until it closes and the Handler has returned.
func (s *Server) serveSessionChannel(
	sshServer *ssh.Server, sshConn *gossh.ServerConn, newChannel gossh.NewChannel, ctx ssh.Context,
) {
	c := getConn(ctx)
	defer c.recoverAndDropClient()
	sizeOptions := console.SizeTrackerOptions{MinInterval: minResizeInterval, SkipUnchanged: true}
	session := &sessionChannel{conn: c, windowSize: console.NewSizeTracker(console.Size{}, sizeOptions)}
	session.startTimer.start(s)
	if !c.tryAddSession(session) {
		c.rejectChannel(newChannel, gossh.ResourceShortage,
			newRejection(rejectedSessionCount, "a connection has at most %d sessions", maxSessionsPerConn))
		return
	}
	defer c.removeSession(session)
	channel, requests, err := newChannel.Accept()
	if err != nil {
		return
	}
	session.channel = channel
	session.ctx, session.cancel = context.WithCancelCause(s.sessionsCtx)
	defer session.serving.Wait()
	defer session.cancel(console.ErrHangup)
	defer session.windowSize.Subscribe(nil)
	go session.dropClientOnStderrInput()

	for request := range requests {
		if !session.tryStartSession(request) {
			_ = request.Reply(session.applyTerminalRequest(request), nil) // a write error closes the channel
			continue
		}
		session.serving.Add(1)
		accepted := acceptedChannel{newChannel, channel, request}
		ssh.DefaultSessionHandler(sshServer, sshConn, accepted, sessionContext{ctx, session})
	}
}

func (c *conn) tryAddSession(session *sessionChannel) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.sessions) >= maxSessionsPerConn {
		return false
	}
	c.sessions = append(c.sessions, session)
	return true
}

func (c *conn) removeSession(session *sessionChannel) {
	if session.isCounted {
		c.server.registry.decrementSessionCount(c)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions = slices.DeleteFunc(c.sessions, func(other *sessionChannel) bool { return other == session })
	c.lastUsedAt = c.server.clock.Load()
}

// dropClientOnStderrInput drops a client that sends data on the stderr stream, which no normal client does. If the
// stream were not read, the library would buffer up to two million one-byte packets.
func (s *sessionChannel) dropClientOnStderrInput() {
	defer s.conn.recoverAndDropClient()
	if n, _ := s.channel.Stderr().Read(make([]byte, 1)); n > 0 {
		s.conn.dropClient(droppedFlood)
	}
}

// discardInput drains the input of a session without a terminal, so that the library does not buffer it.
func (s *sessionChannel) discardInput() {
	defer s.conn.recoverAndDropClient()
	_, _ = io.Copy(io.Discard, s.channel) // Copy blocks until the channel closes
}

// tryStartSession marks the session as started, and returns true, for its first shell, exec or subsystem request. For a
// subsystem or an oversized command it sets s.rejection and turns request into an empty exec, because clients show no
// reason for a failed request.
func (s *sessionChannel) tryStartSession(request *gossh.Request) bool {
	switch {
	case s.isStarted:
		return false
	case request.Type == "subsystem":
		s.rejection = newRejection(rejectedSubsystem,
			"this is a game, and has no files to copy; connect with plain ssh to play")
	case request.Type != "shell" && request.Type != "exec":
		return false
	case len(request.Payload) > 4+maxCommandBytes:
		s.rejection = newRejection(rejectedCommandLength, "a command has at most %d bytes", maxCommandBytes)
	}
	if s.rejection != nil {
		request.Type = "exec"
		request.Payload = nil
	}
	s.isStarted = true
	s.startTimer.stop()
	return true
}

// applyTerminalRequest applies a valid window-change, pty-req or env request and returns true. For any other request it
// calls enforceDeclineLimit and returns false.
func (s *sessionChannel) applyTerminalRequest(request *gossh.Request) bool {
	var pty struct {
		Term          string
		Columns, Rows uint32
		Rest          []byte `ssh:"rest"`
	}
	var size struct {
		Columns, Rows uint32
		Rest          []byte `ssh:"rest"`
	}
	var variable struct{ Name, Value string }
	switch {
	case request.Type == "window-change" && s.hasPTY && gossh.Unmarshal(request.Payload, &size) == nil:
		s.setWindowSize(size.Columns, size.Rows)
	case request.Type == "pty-req" && !s.isStarted && !s.hasPTY && gossh.Unmarshal(request.Payload, &pty) == nil:
		s.hasPTY = true
		if len(pty.Term) <= maxValueBytes {
			s.term = pty.Term
		}
		s.setWindowSize(pty.Columns, pty.Rows)
	case request.Type == "env" && !s.isStarted && len(s.env) < maxEnvVariables && len(request.Payload) <= maxValueBytes &&
		gossh.Unmarshal(request.Payload, &variable) == nil:
		s.env = append(s.env, fmt.Sprintf("%s=%s", variable.Name, variable.Value))
	default:
		s.conn.enforceDeclineLimit()
		return false
	}
	return true
}

// setWindowSize stores the client's window size, clamped to one above the console's maximum so that the console still
// detects an oversized window.
func (s *sessionChannel) setWindowSize(columns, rows uint32) {
	s.windowSize.SetSize(console.Size{W: int(min(columns, console.MaxWidth+1)), H: int(min(rows, console.MaxHeight+1))})
}

// Write sends p unchanged, in packets of at most maxPacketBytes.
func (s *sessionChannel) Write(p []byte) (written int, err error) {
	defer s.writeTimer.stop()
	for written < len(p) && err == nil {
		s.writeTimer.start(s.conn.server)
		var n int
		n, err = s.channel.Write(p[written:min(written+maxPacketBytes, len(p))])
		written += n
	}
	return written, err
}

// pingClient sends a request and waits for the reply. Clients reply with a failure, which still acknowledges all
// earlier output.
func (s *sessionChannel) pingClient() error {
	s.pingMu.Lock()
	defer s.pingMu.Unlock()
	s.pingTimer.start(s.conn.server)
	defer s.pingTimer.stop()
	_, err := s.channel.SendRequest(keepaliveRequest, true, nil)
	return err
}

// acceptedChannel presents an already accepted channel to the library as a new one, whose only request is startRequest.
type acceptedChannel struct {
	gossh.NewChannel
	channel      gossh.Channel
	startRequest *gossh.Request
}

func (a acceptedChannel) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	requests := make(chan *gossh.Request, 1)
	requests <- a.startRequest
	close(requests)
	return a.channel, requests, nil
}

// sessionContext passes a sessionChannel through the library to the middleware.
type sessionContext struct {
	ssh.Context
	session *sessionChannel
}
