// Package sshtest is an SSH client for tests, with an emulated terminal.
package sshtest

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/tui/console"
	"infection/tui/termtest"
)

// waitTimeout bounds WaitUntil and each wait for an exit status, so that a broken server fails a test instead of
// hanging it.
const waitTimeout = time.Minute

// NewKey returns a new random ed25519 key.
func NewKey(tb testing.TB) ssh.Signer {
	tb.Helper()
	_, private, err := ed25519.GenerateKey(nil)
	require.NoError(tb, err)
	signer, err := ssh.NewSignerFromKey(private)
	require.NoError(tb, err)
	return signer
}

// NewConfig returns a config that offers keys in order and then, like OpenSSH, keyboard-interactive authentication. A
// prompt from the server is an error.
func NewConfig(user string, keys ...ssh.Signer) *ssh.ClientConfig {
	return &ssh.ClientConfig{
		User:            user,
		HostKeyCallback: ssh.InsecureIgnoreHostKey(),
		Auth: []ssh.AuthMethod{
			ssh.PublicKeys(keys...),
			ssh.KeyboardInteractive(func(string, string, []string, []bool) ([]string, error) {
				return nil, errors.New("unexpected keyboard-interactive prompt")
			}),
		},
	}
}

// Client is an authenticated connection.
type Client struct{ *ssh.Client }

// Dial connects to address as user, and closes the connection when the test ends. With no keys, it connects as a guest.
func Dial(tb testing.TB, address, user string, keys ...ssh.Signer) Client {
	tb.Helper()
	conn, err := net.Dial("tcp", address)
	require.NoError(tb, err)
	c, err := NewClient(tb, conn, NewConfig(user, keys...))
	require.NoError(tb, err)
	return c
}

// NewClient performs the SSH handshake on conn, which it closes when the test ends.
func NewClient(tb testing.TB, conn net.Conn, config *ssh.ClientConfig) (Client, error) {
	tb.Cleanup(func() { conn.Close() })
	c, channels, requests, err := ssh.NewClientConn(conn, "test", config)
	if err != nil {
		return Client{}, err
	}
	return Client{ssh.NewClient(c, channels, requests)}, nil
}

// Result is the output and exit status of a session.
type Result struct {
	Stdout, Stderr string
	ExitStatus     int // the session's exit status; -1 if the server sent none
}

// OpenSession opens a session on which no request has been sent.
func (c Client) OpenSession(tb testing.TB) *ssh.Session {
	tb.Helper()
	s, err := c.NewSession()
	require.NoError(tb, err)
	return s
}

// RunCommand runs command without a terminal, and waits for it to exit.
func (c Client) RunCommand(tb testing.TB, command string) Result {
	tb.Helper()
	session := c.OpenSession(tb)
	var stdout, stderr bytes.Buffer
	session.Stdout = &stdout
	session.Stderr = &stderr
	startSession(tb, session, command)
	status := waitForExitStatus(tb, session)
	return Result{stdout.String(), stderr.String(), status}
}

// RunJSON runs command, which must succeed, and decodes its output as a T.
func RunJSON[T any](tb testing.TB, client Client, command string) (value T) {
	tb.Helper()
	result := client.RunCommand(tb, command)
	if err := json.Unmarshal([]byte(result.Stdout), &value); err != nil || result.ExitStatus != 0 {
		tb.Fatalf("command %q: result %+v, JSON error %v", command, result, err)
	}
	return value
}

// Screen is a session with an emulated terminal.
type Screen struct {
	*termtest.Terminal
	Session *ssh.Session
	stderr  bytes.Buffer
}

// OpenScreen starts command, or a shell if it is empty, in a plain 120×40 terminal.
func (c Client) OpenScreen(tb testing.TB, command string) *Screen {
	tb.Helper()
	return c.OpenScreenInTerminal(tb, termtest.New(120, 40), command)
}

// OpenScreenInTerminal is OpenScreen with the given terminal, whose resizes are forwarded to the server.
func (c Client) OpenScreenInTerminal(tb testing.TB, terminal *termtest.Terminal, command string) *Screen {
	tb.Helper()
	screen := &Screen{Terminal: terminal, Session: c.OpenSession(tb)}
	remote := terminal.ToConsoleTerminal()
	require.NoError(tb, screen.Session.RequestPty(remote.Term, remote.Size.H, remote.Size.W, nil))
	terminal.OnResize(func(size console.Size) { _ = screen.Session.WindowChange(size.H, size.W) })
	screen.Session.Stdout = terminal
	screen.Session.Stderr = &screen.stderr
	stdin, err := screen.Session.StdinPipe()
	require.NoError(tb, err)
	startSession(tb, screen.Session, command)
	go func() { _, _ = io.Copy(stdin, terminal) }() // forwards the terminal's input until either end closes
	tb.Cleanup(func() { terminal.Close() })
	return screen
}

// WaitForExit waits for the session to end. The result's Stdout is the text left on the screen.
func (s *Screen) WaitForExit(tb testing.TB) Result {
	tb.Helper()
	status := waitForExitStatus(tb, s.Session)
	return Result{s.Text(), s.stderr.String(), status}
}

func startSession(tb testing.TB, session *ssh.Session, command string) {
	tb.Helper()
	start := session.Shell
	if command != "" {
		start = func() error { return session.Start(command) }
	}
	require.NoError(tb, start())
}

func waitForExitStatus(tb testing.TB, session *ssh.Session) int {
	tb.Helper()
	result := make(chan error, 1)
	go func() { result <- session.Wait() }()
	select {
	case err := <-result:
		if exit, ok := errors.AsType[*ssh.ExitError](err); ok {
			return exit.ExitStatus()
		} else if err != nil {
			return -1
		}
	case <-time.After(waitTimeout):
		tb.Fatal("the session did not end within", waitTimeout)
	}
	return 0
}

// WaitUntil polls condition until it is true, for state that has no notification, such as another process's. After
// waitTimeout it fails the test with description.
func WaitUntil(tb testing.TB, description string, condition func() bool) {
	tb.Helper()
	ticker := time.NewTicker(5 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(waitTimeout); !condition(); <-ticker.C {
		if time.Now().After(deadline) {
			tb.Fatalf("timed out after %v waiting until %s", waitTimeout, description)
		}
	}
}

// AssertFailure asserts that result has a failing exit status and one line on stderr, which contains expectedText.
func AssertFailure(tb testing.TB, result Result, expectedText string) {
	tb.Helper()
	assert.Positive(tb, result.ExitStatus, "exit status of %+v", result)
	assert.Contains(tb, result.Stderr, expectedText)
	assert.Equal(tb, 1, strings.Count(result.Stderr, "\n"), "line count of stderr %q", result.Stderr)
}

// LossyConn is a connection that can silently discard its writes, to simulate a network failure.
type LossyConn struct {
	net.Conn
	isDiscarding atomic.Bool
}

// DiscardWrites makes all later writes succeed without sending anything.
func (c *LossyConn) DiscardWrites() { c.isDiscarding.Store(true) }

func (c *LossyConn) Write(p []byte) (int, error) {
	if c.isDiscarding.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}
