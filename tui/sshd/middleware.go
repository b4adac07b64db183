package sshd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"

	"infection/keys"
	"infection/tui/console"
)

const maxErrorRunes = 400

// ErrInternal is the error that the client is shown after a panic. The panic and its stack go to the log.
var ErrInternal = errors.New("something went wrong in the server, and its log says what; connect again to go on")

// adaptMiddleware converts step, which needs the sessionChannel, to Wish middleware. Wish runs the last middleware of a
// list first.
func adaptMiddleware(step func(s *sessionChannel, wishSession ssh.Session, next ssh.Handler)) wish.Middleware {
	return func(next ssh.Handler) ssh.Handler {
		return func(wishSession ssh.Session) { step(wishSession.Context().(sessionContext).session, wishSession, next) }
	}
}

// recoverSessionPanic is middleware that confines a panic to its session.
func (s *Server) recoverSessionPanic(session *sessionChannel, wishSession ssh.Session, next ssh.Handler) {
	defer session.serving.Done()
	defer func() {
		if panicValue := recover(); panicValue != nil {
			session.finishSession(wishSession, fmt.Errorf("%w: %v\n%s", console.ErrPanic, panicValue, debug.Stack()))
		}
	}()
	next(wishSession)
}

// recoverAndDropClient must be deferred. It logs a panic and drops only this connection.
func (c *conn) recoverAndDropClient() {
	if panicValue := recover(); panicValue != nil {
		c.server.options.Log.Error("a connection panicked", "panic", panicValue, "stack", string(debug.Stack()))
		c.dropClient(droppedPanic)
	}
}

// enforceSessionLimits is middleware that counts a session in the registry, and delays or rejects it as the limits
// require, before the Handler allocates resources for it.
func (s *Server) enforceSessionLimits(session *sessionChannel, wishSession ssh.Session, next ssh.Handler) {
	c := session.conn
	c.sleepUnlessClosed(c.sessionLimiter.Reserve().Delay())
	err := session.rejection
	if err == nil {
		err = s.registry.admitSession(c, func() bool { return s.options.Admins.Has(buildIdentity(c.ctx), time.Now()) })
	}
	if err != nil {
		session.finishSession(wishSession, err)
		return
	}
	session.isCounted = true
	if session.hasPTY {
		s.waitForTerminalRateLimit(c.addressState)
	}
	next(wishSession)
}

// waitForTerminalRateLimit throttles an address's new terminal sessions, whose first frames are costly. Shutdown ends
// the wait, but a disconnect does not, so the outstanding reservations never exceed the session limit.
func (s *Server) waitForTerminalRateLimit(address *addressState) {
	if delay := address.terminalLimiter.Reserve().Delay(); delay > 0 {
		select {
		case <-time.After(delay):
		case <-s.sessionsCtx.Done():
		}
	}
}

func (s *Server) runHandler(session *sessionChannel, wishSession ssh.Session, _ ssh.Handler) {
	handlerSession := Session{
		Identity: buildIdentity(session.conn.ctx), Command: wishSession.RawCommand(), Out: session.wrapTextWriter(session),
	}
	if session.hasPTY {
		handlerSession.Terminal = &console.Terminal{
			In: session.channel, Out: session, Term: session.term, Env: session.env,
			Size: session.windowSize.ConsumeSize(), OnResize: session.windowSize.Subscribe, Ping: session.pingClient,
		}
	} else {
		go session.discardInput()
	}
	session.finishSession(wishSession, s.options.Handler(session.ctx, handlerSession))
}

// finishSession sends the client err, if any, and the exit status, and closes the session. It counts a rejection or
// panic, and reports a panic as ErrInternal. For console.ErrStalled it drops the connection instead.
func (s *sessionChannel) finishSession(wishSession ssh.Session, err error) {
	c := s.conn
	if errors.Is(err, context.Canceled) && s.ctx.Err() != nil {
		err = context.Cause(s.ctx)
	}
	isStalled := errors.Is(err, console.ErrStalled)
	if rejected, ok := errors.AsType[*rejection](err); ok {
		c.server.rejections.incrementCount(rejected.cause)
	} else if errors.Is(err, console.ErrPanic) {
		c.server.drops.incrementCount(droppedPanic)
		c.server.options.Log.Error("a session panicked", "key", buildIdentity(c.ctx).Fingerprint, "error", err)
		err = ErrInternal
	}
	if isStalled {
		c.dropClient(droppedStalled)
		return
	}
	s.closeTimer.start(c.server)
	exitStatus := 0
	if err != nil {
		exitStatus = 1
		if coded, ok := errors.AsType[exitCoder](err); ok {
			exitStatus = coded.ExitCode()
		}
		fmt.Fprintln(s.wrapTextWriter(s.channel.Stderr()), keys.SanitiseText(err.Error(), maxErrorRunes))
	}
	_ = wishSession.Exit(exitStatus) // Exit fails only if the client has disconnected
}

type exitCoder interface {
	error
	ExitCode() int
}

// wrapTextWriter returns a writer to w that converts LF to CR LF if the session has a PTY, which is in raw mode.
// Otherwise it returns w.
func (s *sessionChannel) wrapTextWriter(w io.Writer) io.Writer {
	if s.hasPTY {
		return crlfWriter{w}
	}
	return w
}

type crlfWriter struct{ io.Writer }

func (w crlfWriter) Write(p []byte) (int, error) {
	if _, err := w.Writer.Write(bytes.ReplaceAll(p, []byte("\n"), []byte("\r\n"))); err != nil {
		return 0, err
	}
	return len(p), nil
}
