package input

import (
	"bytes"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

// releaseEchoTimeout is the longest time after a key press at which the same character counts as its release.
const releaseEchoTimeout = 600 * time.Millisecond

// handleCharacter sends the key press for a key that arrived as the single character c, unless c is a duplicate, is
// invalid or exceeds pressLimiter.
func (r *Reader) handleCharacter(c rune) {
	if r.recordCharAndDetectDuplicate(c) || c == utf8.RuneError || !r.pressLimiter.AllowN(r.now, 1) {
		return
	}
	switch {
	case c == '\b': // some terminals send '\b' for Backspace
		r.sendMessage(tea.KeyPressMsg{Code: tea.KeyBackspace})
	case c == '\n': // Enter arrives as '\n' from a script, or if typed before the client entered raw mode
		r.sendMessage(tea.KeyPressMsg{Code: tea.KeyEnter})
	case c < ' ' || c == tea.KeyBackspace:
		if _, event := r.decoder.Decode([]byte{byte(c)}); event != nil {
			key, _ := event.(uv.KeyPressEvent)
			r.sendMessage(tea.KeyPressMsg(key))
		}
	case unicode.IsUpper(c):
		r.sendMessage(tea.KeyPressMsg{Code: unicode.ToLower(c), ShiftedCode: c, Mod: tea.ModShift, Text: string(c)})
	case !unicode.IsControl(c):
		r.sendMessage(tea.KeyPressMsg{Code: c, Text: string(c)})
	}
}

// recordCharAndDetectDuplicate records c as the latest character, and reports whether it duplicates the previous
// key press:
// as the LF of a CR LF, or as an Enter, Tab or Backspace that the terminal sent again on release.
func (r *Reader) recordCharAndDetectDuplicate(c rune) bool {
	previous := r.lastChar
	elapsed := r.now.Sub(r.lastCharTime)
	r.lastChar = c
	r.lastCharTime = r.now
	switch {
	case c == '\n' && previous == '\r':
		return true
	case c != previous || elapsed > releaseEchoTimeout || !r.echoesReleases.Load():
		return false
	}
	r.lastChar = 0
	return c == tea.KeyEnter || c == tea.KeyTab || c == tea.KeyBackspace
}

// handlePaste sends data as a paste, subject to pressLimiter. It replaces whitespace with spaces, and removes control
// characters and invalid UTF-8.
func (r *Reader) handlePaste(data []byte) {
	if !r.pressLimiter.AllowN(r.now, 1) {
		return
	}
	content := strings.Map(func(c rune) rune {
		switch {
		case unicode.IsSpace(c):
			return ' '
		case unicode.IsControl(c) || c == utf8.RuneError:
			return -1
		}
		return c
	}, string(data))
	r.sendMessage(tea.PasteMsg{Content: content})
}

// handleSequence decodes one complete escape sequence and, subject to the rate limiters, sends the resulting message or
// reply. It ignores unsupported sequences.
func (r *Reader) handleSequence(seq []byte) {
	if seq[1] == '[' && seq[len(seq)-1] == '_' {
		seq = normaliseWin32Sequence(seq)
	}
	_, event := r.decoder.Decode(seq)
	switch e := event.(type) {
	case uv.KeyPressEvent:
		if e.Code == 0 && e.BaseCode != 0 {
			r.scanWin32CodeUnit(e.BaseCode)
		} else if key, ok := normaliseKey(uv.Key(e)); ok && r.pressLimiter.AllowN(r.now, 1) {
			r.sendMessage(tea.KeyPressMsg(key))
		}
	case uv.KeyReleaseEvent:
		if key, ok := normaliseKey(uv.Key(e)); ok {
			r.sendOtherMessage(tea.KeyReleaseMsg(key))
		}
	case uv.MouseMotionEvent:
		if r.motionLimiter.AllowN(r.now, 1) {
			r.sendMessage(tea.MouseMotionMsg(e))
		}
	case uv.MouseWheelEvent:
		// Horizontal wheel events are ignored, because trackpads produce them unintentionally.
		if (e.Button == uv.MouseWheelUp || e.Button == uv.MouseWheelDown) && r.motionLimiter.AllowN(r.now, 1) {
			r.sendMessage(tea.MouseWheelMsg(e))
		}
	case uv.MouseClickEvent:
		r.sendOtherMessage(tea.MouseClickMsg(e))
	case uv.MouseReleaseEvent:
		r.sendOtherMessage(tea.MouseReleaseMsg(e))
	case uv.FocusEvent:
		r.sendOtherMessage(tea.FocusMsg{})
	case uv.BlurEvent:
		r.sendOtherMessage(tea.BlurMsg{})
	case uv.ModeReportEvent, uv.KeyboardEnhancementsEvent, uv.TerminalVersionEvent, uv.SecondaryDeviceAttributesEvent,
		uv.CapabilityEvent, uv.UnknownDcsEvent:
		if r.otherLimiter.AllowN(r.now, 1) {
			r.handleReply(e)
		}
	}
}

// normaliseWin32Sequence adds the fields that win32-input-mode may omit from seq, because the decoder requires all six.
// It sets the last, the repeat count, to 1, because the decoder would allocate that many events.
func normaliseWin32Sequence(seq []byte) []byte {
	fields := bytes.Split(append(seq[:len(seq)-1], ";;;;"...), []byte(";"))
	return append(bytes.Join(fields[:5], []byte(";")), ";1_"...)
}

// sendOtherMessage sends a key release, mouse button or focus message, subject to otherLimiter.
func (r *Reader) sendOtherMessage(msg tea.Msg) {
	if r.otherLimiter.AllowN(r.now, 1) {
		r.sendMessage(msg)
	}
}

// scanWin32CodeUnit passes to win32Scanner one UTF-16 code unit that win32-input-mode sent as a key event without a key
// code. Mouse reports arrive in this form.
func (r *Reader) scanWin32CodeUnit(c rune) {
	if utf16.IsSurrogate(c) {
		high := r.highSurrogate
		r.highSurrogate = c
		c = utf16.DecodeRune(high, c)
		if c == utf8.RuneError {
			return
		}
	}
	if r.win32Scanner == nil {
		r.win32Scanner = &scanner{reader: r}
	}
	if r.isUnwrapping {
		return
	}
	r.isUnwrapping = true
	if r.win32Scanner.state != stateGround && r.now.After(r.win32Scanner.deadline) {
		r.win32Scanner.flushToken()
	}
	r.win32Scanner.scanBytes(utf8.AppendRune(nil, c))
	r.isUnwrapping = false
}

// normaliseKey converts a key from the kitty or win32 protocol to the form that a legacy terminal reports, without lock
// modifiers or keypad variants. It returns false for a key that such a terminal would not report, such as a modifier
// alone.
func normaliseKey(key uv.Key) (tea.Key, bool) {
	key.Mod &^= tea.ModCapsLock | tea.ModNumLock | tea.ModScrollLock
	key.Code = unicode.ToLower(key.Code)
	if key.Mod.Contains(tea.ModCtrl) && key.Text == "" {
		key.Code = mapNonLatinToQWERTY(key.Code)
	}
	switch key.Code {
	case tea.KeyKpEnter:
		key.Code = tea.KeyEnter
	case tea.KeyKpUp:
		key.Code = tea.KeyUp
	case tea.KeyKpDown:
		key.Code = tea.KeyDown
	case tea.KeyKpLeft:
		key.Code = tea.KeyLeft
	case tea.KeyKpRight:
		key.Code = tea.KeyRight
	}
	if strings.ContainsFunc(key.Text, unicode.IsControl) {
		key.Text = ""
	}
	isModifier := key.Code >= tea.KeyLeftShift && key.Code <= tea.KeyIsoLevel5Shift ||
		key.Code == tea.KeyCapsLock || key.Code == tea.KeyNumLock || key.Code == tea.KeyScrollLock
	return tea.Key(key), key.Code != 0 && !isModifier
}
