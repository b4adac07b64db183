package relay

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/lobby"
	"infection/lobby/room"
	"infection/lobby/store/storetest"
	"infection/tui"
	"infection/tui/console"
	"infection/tui/termtest"
)

const clusterSecret = "shared"

func TestRelayForwardsIdentityRequestAndTerminal(t *testing.T) {
	t.Parallel()
	databasePath := storetest.NewSQLitePath(t)
	describeSession := func(_ context.Context, t console.Terminal, c *lobby.Client, r tui.Request) (string, error) {
		sizes := make(chan console.Size, 1)
		key := make([]byte, 1)
		t.OnResize(func(size console.Size) { sizes <- size })
		fmt.Fprint(t.Out, "frame")
		pingErr := make(chan error)
		// Ping runs concurrently with Read, as in a console, because the pong may arrive after the key press.
		go func() { pingErr <- t.Ping() }()
		_, _ = t.In.Read(key)
		identity := c.BuildHandoff("").Identity
		return fmt.Sprintln(identity, r.Target, t.Term, t.Env, t.Size, <-sizes, string(key)), <-pingErr
	}
	remote := startNode(t, databasePath, "remote", stubScreens(describeSession))
	terminal, keyboard, screen := newPipeTerminal(t)
	var onResize func(console.Size)
	var isFrameWritten atomic.Bool
	terminal.Term = "xterm"
	terminal.Env = []string{"LANG=C"}
	terminal.Size = console.Size{W: 80, H: 24}
	terminal.OnResize = func(f func(console.Size)) { onResize = f }
	terminal.Out = notifyingWriter{terminal.Out, func() { isFrameWritten.Store(true) }}
	terminal.Ping = func() error {
		assert.True(t, isFrameWritten.Load(), "the ping overtook the frame")
		onResize(console.Size{W: 100, H: 30})
		_, err := keyboard.Write([]byte("k"))
		return err
	}
	entry := startNode(t, databasePath, "entry", newRedirectingScreens(remote))
	results := entry.startSession(t, terminal, tui.Request{Target: "CODE"})
	_, err := io.ReadFull(screen, make([]byte, len("frame")))
	require.NoError(t, err)
	expected := runResult{exitMessage: "{ ann 192.0.2.7 false} CODE xterm [LANG=C] {80 24} {100 30} k\n"}
	assert.Equal(t, expected, <-results)
}

// notifyingWriter calls onWritten after each Write.
type notifyingWriter struct {
	io.Writer
	onWritten func()
}

func (w notifyingWriter) Write(p []byte) (int, error) {
	defer w.onWritten()
	return w.Writer.Write(p)
}

func TestEntryNodePerformsSecondHandoffItself(t *testing.T) {
	t.Parallel()
	databasePath := storetest.NewSQLitePath(t)
	rejectAsFull := func(context.Context, console.Terminal, *lobby.Client, tui.Request) (string, error) {
		return "", room.ErrRoomFull
	}
	last := startNode(t, databasePath, "last", stubScreens(rejectAsFull))
	middle := startNode(t, databasePath, "middle", newRedirectingScreens(last))
	terminal, _, _ := newPipeTerminal(t)
	actual := <-startNode(t, databasePath, "entry", newRedirectingScreens(middle)).startSession(t, terminal, tui.Request{})
	assert.EqualError(t, actual.err, room.ErrRoomFull.Error())
	assert.Zero(t, middle.nodeTransport.callCount.Load(), "calls from the middle node to other nodes")
}

func TestHandoffCopiesIsSettledFromRedirect(t *testing.T) {
	t.Parallel()
	databasePath := storetest.NewSQLitePath(t)
	reportFlag := func(_ context.Context, _ console.Terminal, _ *lobby.Client, r tui.Request) (string, error) {
		return fmt.Sprint(r.IsSettled), nil
	}
	owner := startNode(t, databasePath, "owner", stubScreens(reportFlag))
	for _, isSettled := range []bool{true, false} {
		redirect := func(_ context.Context, _ console.Terminal, _ *lobby.Client, r tui.Request) (string, error) {
			redirectErr := &lobby.RedirectError{Node: owner.record, IsSettled: isSettled}
			return "", &tui.HandoffError{RedirectError: redirectErr, Request: r}
		}
		entry := startNode(t, databasePath, fmt.Sprint("entry ", isSettled), stubScreens(redirect))
		terminal, _, _ := newPipeTerminal(t)
		require.Equal(t, runResult{exitMessage: fmt.Sprint(isSettled)}, <-entry.startSession(t, terminal, tui.Request{}))
	}
}

func TestRemotePanicDetailsAreHiddenFromPlayer(t *testing.T) {
	t.Parallel()
	databasePath := storetest.NewSQLitePath(t)
	reportPanic := func(context.Context, console.Terminal, *lobby.Client, tui.Request) (string, error) {
		return "", fmt.Errorf("%w: a stack", console.ErrPanic)
	}
	remote := startNode(t, databasePath, "remote", stubScreens(reportPanic))
	terminal, _, _ := newPipeTerminal(t)
	actual := <-startNode(t, databasePath, "entry", newRedirectingScreens(remote)).startSession(t, terminal, tui.Request{})
	require.Error(t, actual.err)
	assert.NotContains(t, actual.err.Error(), "stack")
}

func TestNodeAnswersStatusRequestAndRejectsUnknownType(t *testing.T) {
	t.Parallel()
	remote := startNode(t, storetest.NewSQLitePath(t), "remote", nil)
	requester := startNode(t, storetest.NewSQLitePath(t), "requester", nil)
	response, err := requester.nodeTransport.SendRequest(t.Context(), remote.record, []byte(`{"About":"status"}`))
	require.NoError(t, err)
	assert.Contains(t, string(response), `"connections":0`)
	_, err = requester.nodeTransport.SendRequest(t.Context(), remote.record, []byte(`{"About":"the weather"}`))
	assert.ErrorContains(t, err, "unknown request type")
}

// startRemoteMatch starts a session with the real screens, and waits until it is playing on the remote node.
func startRemoteMatch(t *testing.T) (remote *testNode, screen *termtest.Terminal, results <-chan runResult) {
	databasePath := storetest.NewSQLitePath(t)
	app := tui.NewApp(tui.Options{MaxFPS: func() int { return 5 }})
	remote = startNode(t, databasePath, "remote", app)
	screen = termtest.NewKittyProfile().NewTerminal(100, 30)
	t.Cleanup(func() { screen.Close() })
	redirectPlay := func(ctx context.Context, t console.Terminal, c *lobby.Client, r tui.Request) (string, error) {
		if r.Type == tui.RequestPlay {
			return newRedirectingScreens(remote)(ctx, t, c, r)
		}
		return app.Run(ctx, t, c, r)
	}
	entry := startNode(t, databasePath, "entry", stubScreens(redirectPlay))
	request := tui.Request{Type: tui.RequestPlay, BotLevel: new(1), Side: "human"}
	results = entry.startSession(t, screen.ToConsoleTerminal(), request)
	screen.WaitForText(t, "What shall we call you?")
	screen.SendKeys(termtest.Enter)
	screen.WaitForText(t, "health")
	return remote, screen, results
}

func TestNodeFailureRestoresTerminalModes(t *testing.T) {
	t.Parallel()
	remote, screen, results := startRemoteMatch(t)
	remote.stop()
	screen.WaitForText(t, "Waiting for another")
	assert.Empty(t, screen.ListChangedModes())
	screen.SendKeys("w", "\x03")
	actual := <-results
	assert.ErrorIs(t, actual.err, errWaitCancelled)
	assert.ErrorContains(t, actual.err, " resume ")
}

func TestGuestNamedOnRemoteNodeRejoinsAfterTakeover(t *testing.T) {
	t.Parallel()
	remote, screen, results := startRemoteMatch(t)
	require.NoError(t, remote.lobby.Close(t.Context()))
	screen.WaitForText(t, "Waiting for another")
	screen.WaitForText(t, "health")
	screen.SendKeys("\x03")
	actual := <-results
	assert.NoError(t, actual.err)
	assert.Contains(t, actual.exitMessage, " resume ")
}

func TestHangupPropagatesToRemoteNode(t *testing.T) {
	t.Parallel()
	databasePath := storetest.NewSQLitePath(t)
	started := make(chan struct{})
	readErr := make(chan error)
	waitForInput := func(_ context.Context, t console.Terminal, _ *lobby.Client, _ tui.Request) (string, error) {
		close(started)
		_, err := t.In.Read(make([]byte, 1))
		readErr <- err
		return "", err
	}
	remote := startNode(t, databasePath, "remote", stubScreens(waitForInput))
	terminal, keyboard, _ := newPipeTerminal(t)
	results := startNode(t, databasePath, "entry", newRedirectingScreens(remote)).startSession(t, terminal, tui.Request{})
	<-started
	keyboard.Close()
	assert.ErrorIs(t, <-readErr, io.EOF)
	assert.ErrorIs(t, (<-results).err, console.ErrHangup)
}
