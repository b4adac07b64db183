package input

import (
	"bytes"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	maxSequenceBytes = 128
	maxPasteBytes    = 2048

	escapeTimeout = 50 * time.Millisecond // the wait after which a lone ESC byte is emitted as the Esc key
	// the longest wait for the rest of an escape sequence or UTF-8 character
	sequenceTimeout         = time.Second
	pasteTimeout            = 3 * time.Second        // the idle time that ends a bracketed paste whose end marker is lost
	unbracketedPasteTimeout = 200 * time.Millisecond // the idle time that ends a paste that has no markers
)

type scannerState uint8

const (
	stateGround   scannerState = iota // between tokens
	stateUTF8                         // within a UTF-8 character
	stateEscape                       // after ESC
	stateSS3                          // after ESC O
	stateCSI                          // after ESC [
	stateX10Mouse                     // after ESC [ M, before the three bytes of the report
	// after ESC P or ESC ], which starts a DCS or OSC string or is two key presses
	stateStringStart
	stateString           // within a DCS or OSC string
	stateStringEscape     // after ESC within a DCS or OSC string
	statePaste            // within a bracketed paste
	stateUnbracketedPaste // within a paste from a terminal without bracketed paste
)

// scanner is a state machine that splits a byte stream into characters, escape sequences and pastes, and passes them to
// its Reader. It runs in linear time and bounded memory.
type scanner struct {
	reader              *Reader
	state               scannerState
	token               []byte    // the unfinished token, truncated to its size limit
	deadline            time.Time // when the unfinished token times out
	pasteEndMatchLength int       // how many bytes of the paste end marker have matched
	escapeKeyTime       time.Time // when a lone ESC was last emitted as the Esc key
}

// scanBytes processes the bytes of one read, and extends the deadline of an unfinished paste.
func (s *scanner) scanBytes(data []byte) {
	now := s.reader.now
	// A user cannot type '[' and another byte within one read, so the preceding ESC, already emitted as a key, was
	// the start of this sequence.
	if s.state == stateGround && len(data) > 1 && data[0] == '[' && now.Sub(s.escapeKeyTime) < sequenceTimeout {
		s.scanByte(ansi.ESC)
	}
	s.escapeKeyTime = time.Time{}
	for _, b := range data {
		s.scanByte(b)
	}
	switch s.state {
	case statePaste:
		s.deadline = now.Add(pasteTimeout)
	case stateUnbracketedPaste:
		s.deadline = now.Add(unbracketedPasteTimeout)
	}
}

func (s *scanner) scanByte(b byte) {
	switch s.state {
	case stateGround:
		s.startToken(b)
	case stateUTF8:
		s.scanUTF8Byte(b)
	case stateEscape:
		s.scanEscapeByte(b)
	case stateSS3:
		if bytes.IndexByte([]byte("ABCDEFHMPQRSXabcdjklmnopqrstuvwxy"), b) < 0 {
			s.flushAndStartToken(b)
		} else {
			s.finishSequence(b)
		}
	case stateCSI:
		s.scanCSIByte(b)
	case stateX10Mouse:
		if len(s.token) < len("\x1b[M..") {
			s.appendByte(b)
		} else {
			s.finishSequence(b)
		}
	case stateStringStart:
		if b >= '0' && b <= '9' || b == '>' {
			s.state = stateString
			s.appendByte(b)
		} else {
			s.flushAndStartToken(b)
		}
	case stateString, stateStringEscape:
		s.scanStringByte(b)
	case statePaste, stateUnbracketedPaste:
		s.scanPasteByte(b)
	}
}

// startToken processes b as the first byte of a token. It ignores a UTF-8 continuation byte.
func (s *scanner) startToken(b byte) {
	switch {
	case b == ansi.ESC:
		s.appendAndEnterState(stateEscape, b, escapeTimeout)
	case b < utf8.RuneSelf:
		s.reader.handleCharacter(rune(b))
	case utf8.RuneStart(b):
		s.appendAndEnterState(stateUTF8, b, sequenceTimeout)
	}
}

func (s *scanner) scanUTF8Byte(b byte) {
	if utf8.RuneStart(b) {
		s.flushAndStartToken(b)
		return
	}
	s.appendByte(b)
	if utf8.FullRune(s.token) {
		r, _ := utf8.DecodeRune(s.token)
		s.resetState()
		s.reader.handleCharacter(r)
	}
}

// scanEscapeByte processes the byte after ESC. It never produces an Alt combination: the game binds none, and a stray
// ESC would otherwise consume the next key.
func (s *scanner) scanEscapeByte(b byte) {
	switch b {
	case '[':
		s.appendAndEnterState(stateCSI, b, sequenceTimeout)
	case 'O':
		s.appendAndEnterState(stateSS3, b, sequenceTimeout)
	case 'P', ']':
		s.appendAndEnterState(stateStringStart, b, sequenceTimeout)
	default:
		s.flushAndStartToken(b)
	}
}

func (s *scanner) scanCSIByte(b byte) {
	switch isFirstByte := len(s.token) == 2; {
	case b < ' ' || b > '~':
		s.flushAndStartToken(b)
	case isFirstByte && b == 'M':
		s.appendAndEnterState(stateX10Mouse, b, sequenceTimeout)
	case b < '@' || isFirstByte && b == '[': // the Linux console sends F1 as ESC [ [ A
		s.appendByte(b)
	case b == '~' && string(s.token) == "\x1b[200":
		s.resetState()
		s.state = statePaste
	default:
		s.finishSequence(b)
	}
}

func (s *scanner) scanStringByte(b byte) {
	switch {
	case s.state == stateStringEscape && b == '\\', s.state == stateString && b == ansi.BEL:
		s.finishSequence(b)
	case s.state == stateStringEscape:
		s.resetState()
		s.scanByte(ansi.ESC)
		s.scanByte(b)
	case b == ansi.ESC:
		s.state = stateStringEscape
		s.appendByte(b)
	case b < ' ':
		s.flushAndStartToken(b)
	default:
		s.appendByte(b)
	}
}

func (s *scanner) scanPasteByte(b byte) {
	const endMarker = ansi.BracketedPasteEnd
	if b == endMarker[s.pasteEndMatchLength] {
		s.pasteEndMatchLength++
		if s.pasteEndMatchLength == len(endMarker) {
			s.flushToken()
		}
		return
	}
	s.pasteEndMatchLength = 0
	if b == ansi.ESC {
		s.pasteEndMatchLength = 1
	} else if len(s.token) < maxPasteBytes {
		s.token = append(s.token, b)
	}
}

// appendAndEnterState appends b to the token, switches to nextState, and restarts the token's timeout.
func (s *scanner) appendAndEnterState(nextState scannerState, b byte, timeout time.Duration) {
	s.state = nextState
	s.deadline = s.reader.now.Add(timeout)
	s.appendByte(b)
}

// appendByte appends b to the token, unless the token has reached maxSequenceBytes.
func (s *scanner) appendByte(b byte) {
	if len(s.token) < maxSequenceBytes {
		s.token = append(s.token, b)
	}
}

// finishSequence appends the final byte b, emits the sequence unless it reached maxSequenceBytes, and returns to
// stateGround.
func (s *scanner) finishSequence(b byte) {
	s.appendByte(b)
	if len(s.token) < maxSequenceBytes {
		s.reader.handleSequence(s.token)
	}
	s.resetState()
}

// flushAndStartToken flushes the unfinished token, which b cannot continue, and starts a new token with b.
func (s *scanner) flushAndStartToken(b byte) {
	s.flushToken()
	s.startToken(b)
}

// flushToken ends the current token. It emits a paste as a paste message, and an escape sequence prefix of up to two
// bytes as key presses. It drops any other fragment.
func (s *scanner) flushToken() {
	switch {
	case s.state == statePaste || s.state == stateUnbracketedPaste:
		s.reader.handlePaste(s.token)
		s.token = nil
	case s.state != stateUTF8 && len(s.token) <= 2:
		for _, b := range s.token {
			s.reader.handleCharacter(rune(b))
		}
		if s.state == stateEscape {
			s.escapeKeyTime = s.reader.now
		}
	}
	s.resetState()
}

func (s *scanner) resetState() {
	s.state = stateGround
	s.token = s.token[:0]
	s.pasteEndMatchLength = 0
}
