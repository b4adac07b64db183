// Package input decodes a terminal's input bytes into Bubble Tea messages, and converts key events into movement
// commands.
package input

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/time/rate"
)

// readBufferSize is the size of one read. It exceeds what a user types during a network stall, so a full read without
// any ESC is treated as a paste.
const readBufferSize = 512

// Reader decodes one terminal's input, in bounded memory for any input. It drops events that exceed its rate limits,
// which are above what a user can produce.
type Reader struct {
	sendMessage    func(tea.Msg)
	handleReply    func(uv.Event)
	echoesReleases atomic.Bool

	// mu guards the fields below, because the timer fires concurrently with Run.
	mu           sync.Mutex
	now          time.Time // the arrival time of the bytes being processed
	timer        *time.Timer
	mainScanner  scanner
	win32Scanner *scanner // scans the sequences that win32-input-mode sends as one key event per byte
	decoder      uv.EventDecoder
	// Each class of event has its own limiter, so that a flood of one class cannot drop a key release or a click.
	pressLimiter, motionLimiter, otherLimiter rate.Limiter

	lastChar      rune
	lastCharTime  time.Time
	highSurrogate rune
	isUnwrapping  bool // set during win32Scanner.scanBytes, to drop doubly wrapped input
}

// NewReader returns a Reader that passes key, mouse, paste and focus messages to sendMessage, and the terminal's
// replies to queries to handleReply. The callbacks are never called concurrently, and may block.
func NewReader(sendMessage func(tea.Msg), handleReply func(uv.Event)) *Reader {
	r := &Reader{
		sendMessage: sendMessage, handleReply: handleReply,
		pressLimiter:  *rate.NewLimiter(100, readBufferSize),
		motionLimiter: *rate.NewLimiter(200, 256),
		otherLimiter:  *rate.NewLimiter(200, readBufferSize),
	}
	r.mainScanner.reader = r
	return r
}

// SetEchoesReleases declares whether the terminal sends Enter, Tab and Backspace a second time on release, in which
// case r drops the duplicates. Any goroutine may call it.
func (r *Reader) SetEchoesReleases(isEnabled bool) { r.echoesReleases.Store(isEnabled) }

// Run decodes source until a read fails, and returns that error.
func (r *Reader) Run(source io.Reader) error {
	buf := make([]byte, readBufferSize)
	for {
		n, err := source.Read(buf)
		r.processInput(buf[:n], err != nil)
		if err != nil {
			return err
		}
	}
}

// processInput scans the bytes of one read, and arms the timer if a token is unfinished. If isFinal, it flushes that
// token instead.
func (r *Reader) processInput(data []byte, isFinal bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.now = time.Now()
	if len(data) == readBufferSize && r.mainScanner.state == stateGround && bytes.IndexByte(data, ansi.ESC) < 0 {
		r.mainScanner.state = stateUnbracketedPaste
	}
	r.mainScanner.scanBytes(data)
	if isFinal {
		r.mainScanner.flushToken()
	}
	switch timeout := r.mainScanner.deadline.Sub(r.now); {
	case r.mainScanner.state == stateGround:
		if r.timer != nil {
			r.timer.Stop()
		}
	case r.timer == nil:
		r.timer = time.AfterFunc(timeout, r.flushExpiredToken)
	default:
		r.timer.Reset(timeout)
	}
}

// flushExpiredToken flushes the unfinished token, unless later input has extended its deadline.
func (r *Reader) flushExpiredToken() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.now = time.Now()
	if !r.now.Before(r.mainScanner.deadline) {
		r.mainScanner.flushToken()
	}
}
