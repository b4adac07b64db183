// Package console runs one Bubble Tea program on one terminal. The model sets a Drawable, and the console's own
// renderer goroutine paints and writes it, so that Update never blocks on the network.
package console

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"infection/tui/input"
	"infection/tui/term"
)

// Terminal is the client's terminal, as seen through a connection.
type Terminal struct {
	// In is read until it returns an error, so the owner closes it once [Console.Run] has returned.
	In io.Reader
	// Out must write bytes unchanged, without converting LF to CR LF.
	Out  io.Writer
	Term string   // the client's TERM
	Env  []string // the client's environment variables, as NAME=value
	Size Size
	// OnResize is called once, to register the callback for size changes. The callback never blocks and may be called
	// from any goroutine, even after the console has ended. OnResize may be nil.
	OnResize func(callback func(Size))
	// Ping returns once the client has acknowledged all earlier writes, or the connection has closed. Two calls may
	// overlap. If Ping is nil, frames are not paced.
	Ping func() error
}

// Drawable is the content of a frame.
type Drawable interface {
	// Paint sets every cell of g, which has undefined contents and any size, and returns the encoder's scroll hint. It
	// runs on the renderer's goroutine, concurrently with Update, and must not retain g.
	Paint(g *term.Grid, depth term.ColourDepth) term.ScrollHint
}

// Counters accumulate the output of any number of consoles.
type Counters struct {
	FrameCount, ByteCount atomic.Int64
	SkippedFrameCount     atomic.Int64 // RequestFrame calls made while an earlier one was pending
}

// Options configure a console.
type Options struct {
	Palette  *term.Palette
	MaxFPS   func() int // returns the frame rate limit for RequestFrame; nil or a result of 0 means unlimited
	Counters *Counters  // may be nil
	Share    *Share     // the client address's output budget; may be nil
}

// Console connects a terminal to a model. Its methods may be called from any goroutine, and only Run and Send block.
type Console struct {
	terminal    Terminal
	options     Options
	program     *tea.Program
	model       recoveringModel
	inputReader *input.Reader
	wakeup      chan struct{} // signals that renderState has changed
	pacer       pacer

	windowSize     *SizeTracker
	isResizeQueued atomic.Bool // a resizeMsg is waiting for Update

	mu sync.Mutex
	renderState
}

// renderState is the renderer's input. Console.mu guards it, and the renderer works on a copy.
type renderState struct {
	drawable         Drawable
	size             Size
	capabilities     term.Capabilities
	depthOverride    term.ColourDepth // replaces the detected colour depth if hasDepthOverride is set
	hasDepthOverride bool
	isPlaying        bool
	isClosing        bool
	requests         frameRequests
}

// frameRequests is a bit set of the reasons to draw a frame. The reasons determine which rate limit applies.
type frameRequests uint8

const (
	frameRequested  frameRequests = 1 << iota // RequestFrame was called
	updateRequested                           // the drawable or term.Target changed, or the last frame was incomplete
	redrawRequested                           // RequestRedraw was called, or a resize left the clamped size unchanged
)

// New returns a console for terminal. Nothing is read or written until Run.
func New(terminal Terminal, options Options) *Console {
	if options.Counters == nil {
		options.Counters = new(Counters)
	}
	if options.MaxFPS == nil {
		options.MaxFPS = func() int { return 0 }
	}
	c := &Console{terminal: terminal, options: options, wakeup: make(chan struct{}, 1)}
	c.capabilities = term.DetectCapabilities(terminal.Term, terminal.Env)
	c.size = terminal.Size
	c.windowSize = NewSizeTracker(terminal.Size, SizeTrackerOptions{MinInterval: minResizeInterval})
	c.windowSize.Subscribe(c.queueResize)
	c.model.console = c
	c.program = newProgram(&c.model)
	c.inputReader = input.NewReader(c.Send, c.handleQueryReply)
	c.pacer.ping = terminal.Ping
	c.pacer.onChange = c.wakeRenderer
	return c
}

// SetDrawable replaces the drawable and requests a frame. MaxFPS does not limit that frame; minUpdateInterval, the
// output budget and the pacer do.
func (c *Console) SetDrawable(drawable Drawable) {
	c.updateState(func() {
		c.drawable = drawable
		c.requests |= updateRequested
	})
}

// RequestFrame requests a frame of the current drawable, limited by MaxFPS, the output budget and the pacer.
func (c *Console) RequestFrame() {
	c.mu.Lock()
	wasPending := c.requests&frameRequested != 0
	c.requests |= frameRequested
	c.mu.Unlock()
	if wasPending {
		c.options.Counters.SkippedFrameCount.Add(1)
	} else {
		c.wakeRenderer()
	}
}

// RequestRedraw requests a frame that clears the screen and resends every cell.
func (c *Console) RequestRedraw() { c.updateState(func() { c.requests |= redrawRequested }) }

// SetGameInputReporting enables or disables reports of key releases and mouse motion, where the terminal supports them.
// Disable them during text entry.
func (c *Console) SetGameInputReporting(isPlaying bool) {
	c.updateState(func() { c.isPlaying = isPlaying })
}

// SetColourDepthOverride overrides the detected colour depth, and requests a frame.
func (c *Console) SetColourDepthOverride(depth term.ColourDepth) {
	c.updateState(func() {
		c.depthOverride = depth
		c.hasDepthOverride = true
		c.requests |= updateRequested
	})
}

// ClearColourDepthOverride reverts to the detected colour depth, and requests a frame.
func (c *Console) ClearColourDepthOverride() {
	c.updateState(func() {
		c.hasDepthOverride = false
		c.requests |= updateRequested
	})
}

// Depth returns the colour depth in use.
func (c *Console) Depth() term.ColourDepth {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.computeEncoderTarget().Depth
}

// RoundTripTime returns the latest ping's round-trip time, or 0 before the first reply.
func (c *Console) RoundTripTime() time.Duration { return c.pacer.getLatestRTT() }

// Send delivers msg to the model. It blocks until Update receives it or the console ends, so Update must not call it.
func (c *Console) Send(msg tea.Msg) { c.program.Send(msg) }

// handleQueryReply applies the terminal's reply to the capabilities and the input reader. It requests a frame if the
// encoder's target changed.
func (c *Console) handleQueryReply(reply uv.Event) {
	c.updateState(func() {
		previous := c.computeEncoderTarget()
		c.capabilities.ApplyQueryReply(reply)
		if c.computeEncoderTarget() != previous {
			c.requests |= updateRequested
		}
		c.inputReader.SetEchoesReleases(c.capabilities.EchoesReleases())
	})
}

func (s *renderState) computeEncoderTarget() term.Target {
	t := s.capabilities.Target
	t.IsOversized = s.size != s.size.applyDefaultsAndLimits()
	if s.hasDepthOverride {
		t.Depth = s.depthOverride
	}
	return t
}

// updateState calls update with c.mu held, and then wakes the renderer.
func (c *Console) updateState(update func()) {
	c.mu.Lock()
	update()
	c.mu.Unlock()
	c.wakeRenderer()
}

func (c *Console) wakeRenderer() {
	select {
	case c.wakeup <- struct{}{}:
	default:
	}
}
