package loadtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// serverTimeout bounds a dial, a handshake, a query, and most waits for a screen. Latency probes use probeTimeout.
const serverTimeout = time.Minute

// dialServer opens an SSH connection as user, and closes it when ctx ends. If sourceAddress is the zero value, the
// operating system chooses one.
func (c *Command) dialServer(ctx context.Context, user identity, sourceAddress netip.Addr) (*ssh.Client, error) {
	dialer := net.Dialer{Timeout: serverTimeout, KeepAlive: -1}
	if sourceAddress.IsValid() {
		dialer.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(sourceAddress, 0))
	}
	tcpConn, err := dialer.DialContext(ctx, "tcp", c.Address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { tcpConn.Close() })
	handshakeTimer := time.AfterFunc(serverTimeout, func() { tcpConn.Close() })
	defer handshakeTimer.Stop()
	conn, channels, requests, err := ssh.NewClientConn(tcpConn, c.Address, &ssh.ClientConfig{
		Config:          ssh.Config{Ciphers: []string{c.Cipher}},
		User:            user.name,
		Auth:            []ssh.AuthMethod{ssh.PublicKeys(user.key)},
		HostKeyCallback: ssh.InsecureIgnoreHostKey(), // load clients send no secrets
	})
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(conn, channels, requests), nil
}

// OpenTerminal starts command in a PTY, or the home screen if command is empty. It returns the raw channel, since an
// ssh.Session would add three goroutines and a copy of every frame.
func OpenTerminal(conn ssh.Conn, terminalType string, cols, rows int, command string) (ssh.Channel, error) {
	channel, requests, err := conn.OpenChannel("session", nil)
	if err != nil {
		return nil, err
	}
	go ssh.DiscardRequests(requests) // also replies to the server's pings
	_, err = channel.SendRequest("pty-req", true, ssh.Marshal(struct {
		Term                      string
		Cols, Rows, Width, Height uint32
		Modes                     string
	}{Term: terminalType, Cols: uint32(cols), Rows: uint32(rows), Modes: "\x00"}))
	switch {
	case err != nil:
	case command == "":
		_, err = channel.SendRequest("shell", true, nil)
	default:
		_, err = channel.SendRequest("exec", true, ssh.Marshal(struct{ Command string }{command}))
	}
	return channel, err
}

// fetchList runs `command --json` as p.observer on a new connection, and decodes the list that it prints.
func fetchList[T any](ctx context.Context, p *ClientPool, command string) (list []T, err error) {
	ctx, disconnect := context.WithTimeout(ctx, serverTimeout)
	defer disconnect()
	conn, err := p.dialServer(ctx, p.observer, p.SourceNetwork.Addr())
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %s", p.Address, formatFailureReason(err))
	}
	session, err := conn.NewSession()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", command, err)
	}
	var stderr strings.Builder
	session.Stderr = &stderr
	stdout, err := session.Output(command + " --json")
	if err != nil {
		return nil, fmt.Errorf("%s: %s (%w)", command, strings.TrimSpace(stderr.String()), err)
	}
	err = json.Unmarshal(stdout, &list)
	return list, err
}

// formatFailureReason returns err's text without socket addresses, so that failures with one cause share a map key.
func formatFailureReason(err error) string {
	if opErr, ok := errors.AsType[*net.OpError](err); ok {
		return opErr.Err.Error()
	}
	return err.Error()
}
