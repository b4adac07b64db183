package relay

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"infection/tui/console"
	"infection/tui/term"
)

const (
	// readBufferBytes equals the console's read size, because the console detects a paste by the length of a read.
	readBufferBytes = 512
	// restoreAckTimeout is the longest wait for the client to acknowledge the output of restoreModes.
	restoreAckTimeout = 2 * time.Second
)

// sharedTerminal is a player's terminal at the entry node. A sequence of consumers uses it, one at a time: each is a
// local console or a proxyClient.
type sharedTerminal struct {
	console.Terminal
	input      chan []byte // receives the bytes of each read from Terminal.In
	windowSize *console.SizeTracker
}

// newSharedTerminal starts a goroutine that reads terminal.In until a read fails, and then calls onHangup. Input that
// arrives after ctx has ended is discarded.
func newSharedTerminal(
	ctx context.Context, terminal console.Terminal, onHangup context.CancelCauseFunc,
) *sharedTerminal {
	shared := &sharedTerminal{Terminal: terminal, input: make(chan []byte)}
	shared.windowSize = console.NewSizeTracker(terminal.Size, console.SizeTrackerOptions{})
	if terminal.OnResize != nil {
		terminal.OnResize(shared.windowSize.SetSize)
	}
	go func() {
		buffer := make([]byte, readBufferBytes)
		for {
			n, err := terminal.In.Read(buffer)
			if n > 0 {
				select {
				case shared.input <- slices.Clone(buffer[:n]):
				case <-ctx.Done():
				}
			}
			if err != nil {
				onHangup(fmt.Errorf("%w: %w", console.ErrHangup, err))
				return
			}
		}
	}()
	return shared
}

// attachConsole returns the terminal for one local console. After detach is called, its input returns io.EOF.
func (t *sharedTerminal) attachConsole() (terminal console.Terminal, detach func()) {
	reader := &inputReader{input: t.input, detached: make(chan struct{})}
	terminal = t.Terminal
	terminal.In = reader
	terminal.Size = t.unsubscribeAndConsumeSize()
	terminal.OnResize = t.windowSize.Subscribe
	return terminal, func() { close(reader.detached) }
}

// inputReader reads a sharedTerminal's input until detached is closed.
type inputReader struct {
	input    <-chan []byte
	detached chan struct{}
	unread   []byte // the bytes last received from sharedTerminal.input that Read has not yet returned
}

func (r *inputReader) Read(p []byte) (int, error) {
	select {
	case <-r.detached: // checked first, so that r cannot consume the next consumer's input
		return 0, io.EOF
	default:
	}
	if len(r.unread) == 0 {
		select {
		case r.unread = <-r.input:
		case <-r.detached:
			return 0, io.EOF
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// restoreModes resets every terminal mode that a remote console may have enabled before its link broke. If the terminal
// has a Ping, it then waits up to restoreAckTimeout for the client's acknowledgement.
func (t *sharedTerminal) restoreModes() {
	allModes := term.Modes{MouseMotion: true, KittyKeyboard: true, Win32Input: true}
	resetSequence := append(allModes.AppendTransition(nil, term.Modes{}), term.LeaveSequence...)
	if _, err := t.Out.Write(resetSequence); err != nil || t.Ping == nil {
		return
	}
	// Until the client has disabled the modes it may send input reports, which must not reach the player's shell.
	acknowledged := make(chan struct{})
	go func() {
		defer close(acknowledged)
		_ = t.Ping() // if Ping fails, there is no acknowledgement to wait for
	}()
	select {
	case <-acknowledged:
	case <-time.After(restoreAckTimeout):
	}
}

// unsubscribeAndConsumeSize unsubscribes the previous consumer from resizes, and returns the next consumer's initial
// size.
func (t *sharedTerminal) unsubscribeAndConsumeSize() console.Size {
	t.windowSize.Subscribe(nil)
	return t.windowSize.ConsumeSize()
}
