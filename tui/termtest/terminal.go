// Package termtest provides a terminal for tests: an emulator with a keyboard, a mouse and a resizable window. It
// starts no goroutine, and works inside testing/synctest as well as over a real connection.
package termtest

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"

	"infection/tui/console"
)

// Terminal is an emulated terminal. A program writes its output to it, and reads from it the input events and the
// replies to queries. It is safe for concurrent use.
type Terminal struct {
	// Timeout limits each wait. The default is 30 s.
	Timeout time.Duration

	mu             sync.Mutex
	changed        sync.Cond // broadcast on output, on input, on Close and when a wait times out
	emulator       *vt.Emulator
	profile        Profile
	modes          map[int]bool // whether the program last enabled or disabled each terminal mode, by mode number
	kittyFlagStack []int
	input          bytes.Buffer // input that the program has not read yet
	bytesWritten   int
	frameCount     int
	isClosed       bool
	resizeHandler  func(console.Size)
}

// New returns a terminal of width by height cells with the profile of [NewPlainProfile].
func New(width, height int) *Terminal { return NewPlainProfile().NewTerminal(width, height) }

// ToConsoleTerminal returns a console.Terminal that reads and writes t directly, and has no Ping.
func (t *Terminal) ToConsoleTerminal() console.Terminal {
	t.mu.Lock()
	defer t.mu.Unlock()
	return console.Terminal{
		In: t, Out: t, Term: t.profile.Term, OnResize: t.OnResize,
		Size: console.Size{W: t.emulator.Width(), H: t.emulator.Height()},
	}
}

// Write feeds the program's output to the emulator. It never blocks.
func (t *Terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.changed.Broadcast()
	t.bytesWritten += len(p)
	return t.emulator.Write(p)
}

// Read blocks until there is input for the program. It returns io.EOF once the terminal is closed and the input is
// drained.
func (t *Terminal) Read(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.input.Len() == 0 && !t.isClosed {
		t.changed.Wait()
	}
	return t.input.Read(p)
}

// Close ends the input. The screen can still be written and inspected.
func (t *Terminal) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.isClosed = true
	t.changed.Broadcast()
	return nil
}

// OnResize sets the handler that Resize calls.
func (t *Terminal) OnResize(handler func(console.Size)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.resizeHandler = handler
}

// Resize changes the size of the window, and calls the handler set by OnResize.
func (t *Terminal) Resize(width, height int) {
	t.mu.Lock()
	t.emulator.Resize(width, height)
	handler := t.resizeHandler
	t.mu.Unlock()
	if handler != nil {
		handler(console.Size{W: width, H: height})
	}
}

// BytesWritten returns the number of bytes that the program has written.
func (t *Terminal) BytesWritten() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.bytesWritten
}

// FrameCount returns the number of synchronized updates that have ended.
func (t *Terminal) FrameCount() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.frameCount
}

// ListChangedModes returns the sorted names of the modes that differ from a new terminal's, such as "alt-screen" or
// "kitty=3". A mode without a name is "?" and its number. The result is empty once the program has restored the
// terminal.
func (t *Terminal) ListChangedModes() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	names := map[int]string{
		7: "no-wrap", 25: "hidden-cursor", 1002: "mouse-drag", 1003: "mouse-motion", 1004: "focus",
		1006: "mouse-sgr", 1049: "alt-screen", 2004: "paste", 2026: "sync", 9001: "win32",
	}
	var changedModes []string
	for mode, isSet := range t.modes {
		name, isKnown := names[mode]
		if !isKnown {
			name = fmt.Sprint("?", mode)
		}
		if isSetByDefault := mode == 7 || mode == 25; isSet != isSetByDefault {
			changedModes = append(changedModes, name)
		}
	}
	for _, flags := range t.kittyFlagStack {
		changedModes = append(changedModes, fmt.Sprint("kitty=", flags))
	}
	slices.Sort(changedModes)
	return changedModes
}
