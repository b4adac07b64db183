package term

import "github.com/charmbracelet/x/ansi"

// The delimiters of a synchronized update, which the terminal displays atomically.
const (
	beginSync = ansi.SetModeSynchronizedOutput
	endSync   = ansi.ResetModeSynchronizedOutput
)

// EnterSequence switches to the alternate screen, hides the cursor, resets the scroll region and enables mouse, focus
// and paste reports. It disables autowrap, so that writing the last cell cannot scroll the screen.
const EnterSequence = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap + "\x1b[r" +
	ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr + ansi.SetModeFocusEvent + ansi.SetModeBracketedPaste

// LeaveSequence undoes [EnterSequence]. It also clears the screen, for terminals without an alternate screen.
const LeaveSequence = ansi.ResetModeBracketedPaste + ansi.ResetModeFocusEvent +
	ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr +
	"\x1b[m\x1b[H\x1b[J" + ansi.SetModeAutoWrap + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor

// Modes holds the terminal modes that change between [EnterSequence] and [LeaveSequence]. After EnterSequence the
// terminal is in the zero Modes, and it must be returned to them before LeaveSequence.
type Modes struct {
	NoMouse bool // mouse reports are disabled

	// The modes below are enabled only during play, because after a dropped connection their reports would reach the
	// shell.
	MouseMotion   bool // mouse movement is reported even with no button pressed
	KittyKeyboard bool // key releases are reported with the kitty keyboard protocol
	Win32Input    bool // key releases are reported with win32-input-mode
}

// AppendTransition appends to dst the sequences that change the terminal's modes from m to next.
func (m Modes) AppendTransition(dst []byte, next Modes) []byte {
	appendChange := func(wasSet, isSet bool, setSequence, resetSequence string) {
		if isSet && !wasSet {
			dst = append(dst, setSequence...)
		} else if wasSet && !isSet {
			dst = append(dst, resetSequence...)
		}
	}
	// Disabling one mouse mode disables them all, so button reports must be enabled again.
	appendChange(m.MouseMotion, next.MouseMotion,
		ansi.SetModeMouseAnyEvent, ansi.ResetModeMouseAnyEvent+ansi.SetModeMouseButtonEvent)
	appendChange(m.NoMouse, next.NoMouse, ansi.ResetModeMouseButtonEvent, ansi.SetModeMouseButtonEvent)
	// Flags 1 and 2 add key releases but leave text and Enter unchanged, so `reset` can still be typed.
	appendChange(m.KittyKeyboard, next.KittyKeyboard, "\x1b[>3u", "\x1b[<u")
	appendChange(m.Win32Input, next.Win32Input, ansi.SetModeWin32Input, ansi.ResetModeWin32Input)
	return dst
}
