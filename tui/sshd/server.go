// Package sshd is the SSH server. It authenticates clients, enforces resource limits and timeouts, and ends sessions
// cleanly. A Handler implements what a session does.
package sshd

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"

	"infection/keys"
	"infection/tui/console"
)

// ErrShutdown is the cancellation cause of a session's context when the server stops.
var ErrShutdown = errors.New("the server is shutting down; connect again in a moment")

// Session is one session of an authenticated connection, as a Handler sees it.
type Session struct {
	Identity keys.Identity
	Command  string            // the command line as the client sent it; empty for a shell request
	Terminal *console.Terminal // the client's terminal; nil if the client requested no PTY
	Out      io.Writer         // writes lines of text to the client, with or without a terminal
}

// Handler serves session until the session ends or ctx is cancelled. An error is shown to the client as one line, and
// sets the exit status to 1, or to the result of the error's ExitCode method.
type Handler func(ctx context.Context, session Session) error

// Options configure a Server. All fields but Limits are required.
type Options struct {
	HostKey keys.HostKey
	Admins  *keys.Admins
	Limits  Limits
	Handler Handler
	Log     *slog.Logger
}

// Server serves SSH on one listener.
type Server struct {
	options   Options
	sshServer *ssh.Server
	registry  *connectionRegistry
	// clock is a coarse time in seconds, which runMaintenanceTick advances. Each write reads it, which is cheaper than
	// time.Now.
	clock      atomic.Int64
	rejections *causeCounters
	drops      *causeCounters

	// These limit the rate of log lines about dropped clients and about misconfiguration, respectively.
	dropLogLimiter, hintLogLimiter *rate.Limiter

	sessionsCtx    context.Context
	cancelSessions context.CancelCauseFunc
}

// New returns a server that is not yet listening.
func New(options Options) (*Server, error) {
	s := &Server{
		options:  options,
		registry: newConnectionRegistry(options.Limits),
		rejections: newCauseCounters(
			rejectedServerFull, rejectedAddressFull, rejectedHandshakeRate, rejectedSessionCount,
			rejectedForwarding, rejectedSubsystem, rejectedCommandLength,
		),
		drops: newCauseCounters(
			droppedBadHandshake, droppedProxyHeader, droppedHandshakeTimeout, droppedEvicted, droppedStalled,
			droppedKeepaliveTimeout, droppedUnused, droppedFlood, droppedPanic,
		),
		dropLogLimiter: rate.NewLimiter(rate.Every(10*time.Second), 20),
		hintLogLimiter: rate.NewLimiter(rate.Every(time.Minute), 5),
	}
	s.clock.Store(1) // the clock starts at 1, because 0 marks a stopped operationTimer
	s.sessionsCtx, s.cancelSessions = context.WithCancelCause(context.Background())
	var err error
	s.sshServer, err = wish.NewServer(
		wish.WithVersion("Infection"),
		wish.WithHostKeyPEM(options.HostKey.PEM),
		wish.WithPublicKeyAuth(s.acceptPublicKey),
		wish.WithMiddleware(
			adaptMiddleware(s.runHandler), adaptMiddleware(s.enforceSessionLimits), adaptMiddleware(s.recoverSessionPanic),
		),
	)
	if err != nil {
		return nil, err
	}
	s.sshServer.ServerConfigCallback = newHandshakeConfig
	s.sshServer.ConnCallback = s.acceptConn
	s.sshServer.ConnectionFailedCallback = s.reportFailedHandshake
	s.sshServer.ChannelHandlers = map[string]ssh.ChannelHandler{
		"session": s.serveSessionChannel,
		"default": s.rejectNonSessionChannel,
	}
	s.sshServer.RequestHandlers = map[string]ssh.RequestHandler{
		"default": func(ctx ssh.Context, _ *ssh.Server, _ *gossh.Request) (bool, []byte) {
			getConn(ctx).enforceDeclineLimit()
			return false, nil
		},
	}
	return s, nil
}

// Serve accepts connections until ctx is cancelled or listener fails, and closes listener. It then cancels every
// session with ErrShutdown, waits up to shutdownTimeout for the terminals to be restored, and closes all connections.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	stopped := make(chan struct{})
	var timeoutEnforcer sync.WaitGroup
	timeoutEnforcer.Go(func() { s.runMaintenanceLoop(stopped) })
	err := s.sshServer.Serve(listener)

	s.cancelSessions(ErrShutdown)
	select {
	case <-s.registry.stopAdmitting():
	case <-time.After(shutdownTimeout):
	}
	for _, c := range s.registry.listConns() {
		c.Close()
	}
	close(stopped)
	timeoutEnforcer.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// Stats is a snapshot of a server's counters.
type Stats struct {
	HandshakeCount, ConnectionCount, SessionCount int
	// Rejections and Drops count the rejected and the dropped clients since the server started.
	Rejections, Drops map[Cause]int64
}

// CollectStats returns the current counters. It may be called from any goroutine.
func (s *Server) CollectStats() Stats {
	stats := s.registry.collectStats()
	stats.Rejections = s.rejections.copyTotals()
	stats.Drops = s.drops.copyTotals()
	return stats
}
