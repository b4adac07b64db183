// Package faultclient provides fault-injecting SSH clients, for tests that start their own server on loopback.
package faultclient

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"infection/lobby/loadtest"
)

// reconnectDelay is the delay between a client's connections. Without it the clients, rather than the server, would
// saturate the CPU.
const reconnectDelay = 50 * time.Millisecond

// Pool runs one client for each fault type and source address. A client reconnects whenever its connection ends.
type Pool struct {
	cancel       context.CancelFunc
	goroutines   sync.WaitGroup
	actionCounts map[string]*atomic.Int64 // the number of actions performed, keyed by fault name
}

// Start runs the faults whose names contain nameFilter against server, until Stop is called or ctx ends. server must be
// a loopback address.
func Start(ctx context.Context, server netip.AddrPort, nameFilter string, sources ...netip.Addr) (*Pool, error) {
	if !server.Addr().IsLoopback() {
		return nil, fmt.Errorf("server address is %v; fault clients connect only to loopback", server)
	}
	p := &Pool{actionCounts: map[string]*atomic.Int64{}}
	ctx, p.cancel = context.WithCancel(ctx)
	for name, fault := range buildFaultTable() {
		if !strings.Contains(name, nameFilter) {
			continue
		}
		p.actionCounts[name] = new(atomic.Int64)
		for _, source := range sources {
			c := &client{serverAddress: server, sourceAddress: source, actionCount: p.actionCounts[name]}
			p.goroutines.Go(func() { c.runFaultLoop(ctx, fault) })
		}
	}
	return p, nil
}

// Stop ends the faults, and waits until every client has closed its connection.
func (p *Pool) Stop() {
	p.cancel()
	p.goroutines.Wait()
}

// CountActions returns the number of fault actions (writes, resizes, channel opens or connections), by fault name.
func (p *Pool) CountActions() map[string]int64 {
	counts := map[string]int64{}
	for name, count := range p.actionCounts {
		counts[name] = count.Load()
	}
	return counts
}

// client runs one fault from one source address.
type client struct {
	serverAddress netip.AddrPort
	sourceAddress netip.Addr
	actionCount   *atomic.Int64 // the Pool.actionCounts entry that all clients of this fault type share

	ctx  context.Context // cancelled when conn closes
	conn *stallableConn
}

// stallableConn simulates a silent link failure: once isStalled is set, Read blocks until the connection closes.
type stallableConn struct {
	*net.TCPConn
	isStalled atomic.Bool
	closed    <-chan struct{}
}

func (c *stallableConn) Read(p []byte) (int, error) {
	if c.isStalled.Load() {
		<-c.closed
	}
	return c.TCPConn.Read(p)
}

// runFaultLoop runs fault on a new connection repeatedly, with reconnectDelay between runs, until ctx ends.
func (c *client) runFaultLoop(ctx context.Context, fault faultFunc) {
	for ctx.Err() == nil {
		_ = c.runFaultOnNewConnection(ctx, fault) // rejections and drops are expected
		sleep(ctx, reconnectDelay)
	}
}

// runFaultOnNewConnection sets c.conn to a new TCP connection, calls fault, and closes the connection.
func (c *client) runFaultOnNewConnection(ctx context.Context, fault faultFunc) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	dialer := net.Dialer{LocalAddr: net.TCPAddrFromAddrPort(netip.AddrPortFrom(c.sourceAddress, 0))}
	tcpConn, err := dialer.DialContext(ctx, "tcp", c.serverAddress.String())
	if err != nil {
		return err
	}
	defer tcpConn.Close()
	context.AfterFunc(ctx, func() { tcpConn.Close() })
	c.ctx = ctx
	c.conn = &stallableConn{TCPConn: tcpConn.(*net.TCPConn), closed: ctx.Done()}
	return fault(c)
}

// performHandshake starts SSH on c.conn, with a new key and a random user name.
func (c *client) performHandshake() (*ssh.Client, error) {
	_, privateKey, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	signer, err := ssh.NewSignerFromKey(privateKey)
	if err != nil {
		return nil, err
	}
	conn, channels, requests, err := ssh.NewClientConn(c.conn, "", &ssh.ClientConfig{
		User:            fmt.Sprint("test", rand.Uint32()),
		Auth:            []ssh.AuthMethod{ssh.PublicKeys(signer)},
		HostKeyCallback: ssh.InsecureIgnoreHostKey(),
	})
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(conn, channels, requests), nil
}

// openTerminalAndAcceptName performs the handshake, starts command in a PTY, waits for output, and presses Enter to
// accept the suggested player name.
func (c *client) openTerminalAndAcceptName(command string, cols, rows int) (ssh.Channel, error) {
	conn, err := c.performHandshake()
	if err != nil {
		return nil, err
	}
	terminal, err := loadtest.OpenTerminal(conn, "xterm-direct", cols, rows, command)
	if err != nil {
		return nil, err
	}
	if _, err := terminal.Read(make([]byte, 1)); err != nil {
		return nil, err
	}
	_, err = io.WriteString(terminal, "\r")
	return terminal, err
}

// repeatAction calls and counts action, with delay between calls, until action fails or c.ctx ends.
func (c *client) repeatAction(delay time.Duration, action func() error) error {
	for c.ctx.Err() == nil {
		if err := action(); err != nil {
			return err
		}
		c.actionCount.Add(1)
		sleep(c.ctx, delay)
	}
	return nil
}

// sleep waits for duration, or until ctx ends.
func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
}
