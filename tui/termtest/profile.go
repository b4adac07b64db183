package termtest

import (
	"io"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// Profile describes a type of terminal: its name, and the queries that it answers.
type Profile struct {
	Term             string // the value of TERM
	Version          string // the reply to the XTVERSION query; if empty, the query is not answered
	Attributes       string // the parameters of the secondary device attributes reply, or empty for none
	HasSyncOutput    bool   // supports synchronized output (mode 2026)
	HasTrueColour    bool
	HasKittyKeyboard bool // supports the kitty keyboard protocol
	HasWin32Input    bool // supports win32-input-mode
	// PrintsQueries makes the terminal display the payload of each XTGETTCAP query as if it were output.
	PrintsQueries bool
}

// NewPlainProfile returns the profile of a terminal with 256 colours and no key releases.
func NewPlainProfile() Profile { return Profile{Term: "xterm-256color"} }

// NewKittyProfile returns the profile of a terminal with true colour, synchronized output and key releases.
func NewKittyProfile() Profile {
	return Profile{
		Term: "xterm-kitty", Version: "kitty(0.39.1)",
		HasSyncOutput: true, HasTrueColour: true, HasKittyKeyboard: true,
	}
}

// NewTerminal returns a terminal of width by height cells with the profile p.
func (p Profile) NewTerminal(width, height int) *Terminal {
	t := &Terminal{
		Timeout:  30 * time.Second,
		emulator: vt.NewEmulator(width, height),
		profile:  p,
		modes:    map[int]bool{},
	}
	t.changed.L = &t.mu
	t.emulator.SetScrollbackSize(1)
	// The emulator's built-in replies would block until read, so closing the pipe discards them.
	_ = t.emulator.InputPipe().(io.Closer).Close()
	t.emulator.SetCallbacks(vt.Callbacks{
		EnableMode: func(mode ansi.Mode) { t.modes[mode.Mode()] = true },
		DisableMode: func(mode ansi.Mode) {
			t.modes[mode.Mode()] = false
			if mode == ansi.ModeSynchronizedOutput {
				t.frameCount++
			}
		},
	})
	t.registerQueryHandlers()
	return t
}
