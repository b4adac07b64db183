package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
)

var (
	// ErrHangup means that the terminal's input ended, or that a write to it failed.
	ErrHangup = errors.New("the terminal hung up")
	// ErrStalled means that a write to the terminal is still blocked. The caller must close it without writing.
	ErrStalled = errors.New("a write to the terminal is blocked")
	// ErrPanic means that the model, a command or a Drawable panicked.
	ErrPanic = tea.ErrProgramPanic
)

// exitTimeout bounds each of the two waits at the end of Run: for the last write, and for its acknowledgement.
const exitTimeout = 2 * time.Second

func newProgram(model *recoveringModel) *tea.Program {
	return tea.NewProgram(model,
		tea.WithoutRenderer(), tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutSignalHandler(),
		tea.WithEnvironment([]string{}), tea.WithColorProfile(colorprofile.ANSI256),
		tea.WithFPS(1), // minimises the rate of Bubble Tea's frame ticker, which runs even without a renderer
	)
}

// Run runs model and then restores the terminal. Call it once. The model receives a tea.WindowSizeMsg before any other
// message, and its View is never called.
//
// The error is nil if the model quit, and the cause of ctx if ctx ended. Otherwise it wraps [ErrHangup], or [ErrPanic]
// with the stack. [ErrStalled] may be joined to any of these.
func (c *Console) Run(ctx context.Context, model tea.Model) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	c.model.model = model
	c.model.fail = fail
	defer context.AfterFunc(ctx, func() { c.Send(tea.QuitMsg{}) })()

	if c.terminal.OnResize != nil {
		c.terminal.OnResize(c.windowSize.SetSize)
	}
	rendererDone := make(chan struct{})
	go func() {
		defer close(rendererDone)
		c.runRenderer(fail)
	}()
	go func() {
		defer recoverPanic(fail)
		fail(fmt.Errorf("%w: %w", ErrHangup, c.inputReader.Run(c.terminal.In)))
	}()

	_, err := c.program.Run()
	if cause := context.Cause(ctx); cause != nil && (!c.model.hasQuit || errors.Is(cause, ErrPanic)) {
		err = cause
	}

	c.updateState(func() { c.isClosing = true })
	if !waitWithExitTimeout(rendererDone) {
		return errors.Join(err, ErrStalled)
	}
	// Until the client has disabled the modes, it may send key releases and query replies. Wait for a ping while the
	// reader discards them, or they would reach the player's shell.
	if c.terminal.Ping != nil {
		acknowledged := make(chan struct{})
		go func() {
			defer close(acknowledged)
			_ = c.terminal.Ping() // a failed ping ends the wait just as a reply does
		}()
		waitWithExitTimeout(acknowledged)
	}
	return err
}

// waitWithExitTimeout blocks until done is closed or exitTimeout elapses, and reports whether done was closed.
func waitWithExitTimeout(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(exitTimeout):
		return false
	}
}

// recoverPanic must be deferred. It passes a panic to fail as ErrPanic, which ends only this console.
func recoverPanic(fail func(error)) {
	if panicValue := recover(); panicValue != nil {
		fail(fmt.Errorf("%w: %v\n%s", ErrPanic, panicValue, debug.Stack()))
	}
}
