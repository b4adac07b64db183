package sshd

import (
	"bytes"
	"context"
	"encoding/binary"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	"github.com/pires/go-proxyproto"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"
)

// conn wraps a client's TCP connection below the SSH layer, to apply rate limits and record activity for timeouts.
type conn struct {
	net.Conn
	server       *Server
	ctx          ssh.Context
	closed       chan struct{} // closed by Close or dropClient
	remoteAddr   netip.Addr
	addressState *addressState
	acceptedAt   seconds

	inputLimiter, declineLimiter, sessionLimiter rate.Limiter

	closeOnce          sync.Once
	isAdmitted         atomic.Bool
	isKeepalivePending atomic.Bool  // a keepalive is unanswered
	lastInputAt        atomic.Int64 // when the client last sent data, in seconds on Server.clock
	writeTimer         operationTimer
	writeCount         atomic.Int32 // the number of Write calls made before isAdmitted was set
	handshakeBytes     int
	firstBytes         []byte // the first bytes received, up to the length of a PROXY header's signature

	mu         sync.Mutex
	sessions   []*sessionChannel
	lastUsedAt seconds // when the last session closed
}

type connKey struct{}

func getConn(ctx context.Context) *conn { return ctx.Value(connKey{}).(*conn) }

// acceptConn wraps and registers raw, and drops the handshake that this evicts, if any. It returns nil during shutdown.
// It runs on the connection's own goroutine, so it may block on a PROXY header.
func (s *Server) acceptConn(ctx ssh.Context, raw net.Conn) net.Conn {
	now := s.clock.Load()
	c := &conn{
		Conn: raw, server: s, ctx: ctx, closed: make(chan struct{}), acceptedAt: now, lastUsedAt: now,
		inputLimiter:   *rate.NewLimiter(connBytesPerSecond, connBurstBytes),
		declineLimiter: *rate.NewLimiter(maxDeclinesPerSecond, declineBurstCount),
		sessionLimiter: *rate.NewLimiter(maxSessionsPerSecond, sessionBurstCount),
	}
	if tcp, ok := raw.RemoteAddr().(*net.TCPAddr); ok {
		c.remoteAddr = tcp.AddrPort().Addr().Unmap()
	}
	evicted, err := s.registry.addConn(c)
	if err != nil {
		return nil
	}
	if evicted != nil {
		evicted.dropClient(droppedEvicted)
	}
	ctx.SetValue(connKey{}, c)
	return c
}

// Read records the time of input, and delays input above the rate limits, which bounds what the library can queue.
// Before admission, it drops a client that exceeds maxHandshakeBytes or sends an untrusted version 2 PROXY header.
func (c *conn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		return n, err
	}
	c.lastInputAt.Store(c.server.clock.Load())
	if !c.isAdmitted.Load() {
		// The library reads the version line byte by byte, so firstBytes accumulates across reads.
		if missingBytes := len(proxyproto.SIGV2) - len(c.firstBytes); missingBytes > 0 {
			c.firstBytes = append(c.firstBytes, p[:min(n, missingBytes)]...)
			c.handleUntrustedProxyHeader()
		}
		c.handshakeBytes += n
		if c.handshakeBytes > maxHandshakeBytes && !c.hasSession() {
			c.dropClient(droppedFlood)
		}
	}
	if now := time.Now(); !c.inputLimiter.AllowN(now, n) {
		c.sleepUnlessClosed(c.addressState.inputLimiter.ReserveN(now, n).DelayFrom(now))
	}
	return n, nil
}

// handleUntrustedProxyHeader logs a warning, subject to hintLogLimiter, if firstBytes starts a PROXY header; the
// listener removes trusted ones. SSH skips a version 1 header as a line of text, but cannot parse past version 2, so
// for version 2 it drops the connection.
func (c *conn) handleUntrustedProxyHeader() {
	if len(c.firstBytes) < len(proxyproto.SIGV2) {
		return
	}
	isVersion2 := bytes.HasPrefix(c.firstBytes, proxyproto.SIGV2)
	if (isVersion2 || bytes.HasPrefix(c.firstBytes, proxyproto.SIGV1)) && c.server.hintLogLimiter.Allow() {
		c.server.options.Log.Warn(
			"a PROXY header came from an address that --proxy-protocol does not list; if it is your proxy, add it",
			"address", c.remoteAddr, "dropped", isVersion2)
	}
	if isVersion2 {
		c.dropClient(droppedProxyHeader)
	}
}

// keyExchangeWriteNumber is the 1-based number of the write that starts the key exchange. The library makes it only
// after the client's SSH version line.
const keyExchangeWriteNumber = 2

func (c *conn) hasStartedKeyExchange() bool { return c.writeCount.Load() >= keyExchangeWriteNumber }

func (c *conn) Write(p []byte) (int, error) {
	if !c.isAdmitted.Load() && c.writeCount.Add(1) == keyExchangeWriteNumber {
		c.server.registry.markKeyExchangeStarted(c)
		if err := c.waitForKeyExchangeRateLimit(); err != nil {
			return 0, err
		}
	}
	c.writeTimer.start(c.server)
	defer c.writeTimer.stop()
	return c.Conn.Write(p)
}

// waitForKeyExchangeRateLimit waits for the address's key exchange limiter. If the delay would exceed
// maxKeyExchangeDelay, it sends a disconnect message and returns a rejection instead.
func (c *conn) waitForKeyExchangeRateLimit() error {
	limiter := c.addressState.keyExchangeLimiter
	reservation := limiter.Reserve()
	if delay := reservation.Delay(); delay <= maxKeyExchangeDelay {
		c.sleepUnlessClosed(delay)
		return nil
	}
	reservation.Cancel()
	rejected := newRejection(rejectedHandshakeRate,
		"too many new connections from your address: the limit is %.0f a second", limiter.Limit())
	c.server.rejections.incrementCount(rejected.cause)
	if _, err := c.Conn.Write(buildDisconnectPacket(rejected.text)); err == nil {
		c.sleepUnlessClosed(time.Second) // closing with unread input would reset the connection and lose the reason
	}
	return rejected
}

// buildDisconnectPacket returns an unencrypted SSH_MSG_DISCONNECT with text as its reason (RFC 4253, 6 and 11.1).
func buildDisconnectPacket(text string) []byte {
	const reasonTooManyConnections = 12
	payload := gossh.Marshal(struct {
		Reason         uint32 `sshtype:"1"`
		Text, Language string
	}{Reason: reasonTooManyConnections, Text: text})
	padding := 16 - (5+len(payload))%8
	packet := binary.BigEndian.AppendUint32(nil, uint32(1+len(payload)+padding))
	packet = append(append(packet, byte(padding)), payload...)
	return append(packet, make([]byte, padding)...)
}

func (c *conn) sleepUnlessClosed(duration time.Duration) {
	if duration > 0 {
		select {
		case <-time.After(duration):
		case <-c.closed:
		}
	}
}

// Close closes the connection, which also ends a blocked Write or sleepUnlessClosed.
func (c *conn) Close() (err error) {
	c.closeOnce.Do(func() { err = c.unregisterAndClose() })
	return err
}

// dropClient closes the connection and counts cause, unless it is already closed. It logs the drop only for an admitted
// client, subject to dropLogLimiter.
func (c *conn) dropClient(cause Cause) {
	c.closeOnce.Do(func() {
		c.server.drops.incrementCount(cause)
		if c.isAdmitted.Load() && c.server.dropLogLimiter.Allow() {
			c.server.options.Log.Info("dropped a client", "cause", cause, "address", c.remoteAddr)
		}
		_ = c.unregisterAndClose()
	})
}

func (c *conn) unregisterAndClose() error {
	close(c.closed)
	c.server.registry.removeConn(c)
	return c.Conn.Close()
}

// enforceDeclineLimit charges a declined request or channel to declineLimiter, and drops the client if that is empty.
func (c *conn) enforceDeclineLimit() {
	if !c.declineLimiter.Allow() {
		c.dropClient(droppedFlood)
	}
}

// getSSHConn returns the authenticated SSH connection, or nil during the handshake.
func (c *conn) getSSHConn() *gossh.ServerConn {
	sshConn, _ := c.ctx.Value(ssh.ContextKeyConn).(*gossh.ServerConn)
	return sshConn
}

func (c *conn) hasSession() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.sessions) > 0
}
