package termtest

import (
	"fmt"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// registerQueryHandlers makes the emulator answer the queries that t.profile supports. The handlers run inside Write,
// with t.mu held.
func (t *Terminal) registerQueryHandlers() {
	registerCSI := func(prefix, intermediate, final byte, handler func(param int)) {
		t.emulator.RegisterCsiHandler(ansi.Command(prefix, intermediate, final), func(params ansi.Params) bool {
			param, _, _ := params.Param(0, 0)
			handler(param)
			return true
		})
	}
	// A frame encoded before a resize may set a scroll region beyond the last row. The emulator would panic, so this
	// handler discards the sequence.
	t.emulator.RegisterCsiHandler(ansi.Command(0, 0, 'r'), func(params ansi.Params) bool {
		bottom, _, _ := params.Param(1, 0)
		return bottom > t.emulator.Height()
	})
	profile := t.profile
	registerCSI('?', '$', 'p', func(mode int) {
		setting := ansi.ModeNotRecognized
		if mode == 2026 && profile.HasSyncOutput || mode == 9001 && profile.HasWin32Input {
			setting = ansi.ModeReset
		}
		fmt.Fprintf(&t.input, "\x1b[?%d;%d$y", mode, setting)
	})
	if profile.Version != "" {
		registerCSI('>', 0, 'q', func(int) { fmt.Fprintf(&t.input, "\x1bP>|%s\x1b\\", profile.Version) })
	}
	if profile.Attributes != "" {
		registerCSI('>', 0, 'c', func(int) { fmt.Fprintf(&t.input, "\x1b[>%sc", profile.Attributes) })
	}
	if profile.HasKittyKeyboard {
		registerCSI('?', 0, 'u', func(int) { fmt.Fprintf(&t.input, "\x1b[?%du", t.getActiveKittyFlags()) })
		registerCSI('>', 0, 'u', func(flags int) { t.kittyFlagStack = append(t.kittyFlagStack, flags) })
		registerCSI('<', 0, 'u', func(int) { t.kittyFlagStack = t.kittyFlagStack[:max(len(t.kittyFlagStack)-1, 0)] })
	}
	t.emulator.RegisterDcsHandler(ansi.Command(0, '+', 'q'), func(_ ansi.Params, name []byte) bool {
		if profile.HasTrueColour {
			fmt.Fprintf(&t.input, "\x1bP1+r%s\x1b\\", name)
		}
		if profile.PrintsQueries {
			cursor := t.emulator.CursorPosition()
			for i, b := range name {
				t.emulator.SetCell(cursor.X+i, cursor.Y, &uv.Cell{Content: string(rune(b)), Width: 1})
			}
		}
		return true
	})
}

// getActiveKittyFlags returns the top of the kitty keyboard flag stack, or 0 if it is empty.
func (t *Terminal) getActiveKittyFlags() int {
	if len(t.kittyFlagStack) == 0 {
		return 0
	}
	return t.kittyFlagStack[len(t.kittyFlagStack)-1]
}
