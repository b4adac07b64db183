package termtest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Key sequences to pass to [Terminal.SendKeys]. A console delivers a lone Esc to its model after a 50 ms timeout.
const (
	Enter     = "\r"
	Tab       = "\t"
	Esc       = "\x1b"
	Backspace = "\x7f"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Right     = "\x1b[C"
	Left      = "\x1b[D"
	CtrlC     = "\x03"
	CtrlL     = "\x0c"
	Blur      = "\x1b[O"
)

// Button is a mouse button, numbered as in SGR mouse reports.
type Button int

// The mouse buttons and wheel directions.
const (
	LeftButton  Button = 0
	RightButton Button = 2
	NoButton    Button = 3
	WheelUp     Button = 64
	WheelDown   Button = 65
)

// motionFlag is added to a Button in a report of mouse movement.
const motionFlag = 32

// SendKeys appends text and key sequences to the program's input in one write. It never blocks.
func (t *Terminal) SendKeys(keys ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.input.WriteString(strings.Join(keys, ""))
	t.changed.Broadcast()
}

// ReleaseKey sends the release of key, in the kitty keyboard protocol.
func (t *Terminal) ReleaseKey(key rune) { t.SendKeys(fmt.Sprintf("\x1b[%d;1:3u", key)) }

// PasteText sends text as a bracketed paste.
func (t *Terminal) PasteText(text string) {
	t.SendKeys(ansi.BracketedPasteStart, text, ansi.BracketedPasteEnd)
}

// PressMouseButton sends a press of button, or a wheel step, at the cell x, y. The top left cell is 0, 0.
func (t *Terminal) PressMouseButton(button Button, x, y int) {
	t.SendKeys(ansi.MouseSgr(byte(button), x, y, false))
}

// ReleaseMouseButton releases button at the cell x, y.
func (t *Terminal) ReleaseMouseButton(button Button, x, y int) {
	t.SendKeys(ansi.MouseSgr(byte(button), x, y, true))
}

// MoveMouse moves the mouse to the cell x, y with button, which may be NoButton, held down.
func (t *Terminal) MoveMouse(button Button, x, y int) { t.PressMouseButton(button+motionFlag, x, y) }

// ClickCell presses and releases the left button at the cell x, y.
func (t *Terminal) ClickCell(x, y int) {
	t.PressMouseButton(LeftButton, x, y)
	t.ReleaseMouseButton(LeftButton, x, y)
}

// ClickText waits until text is on the screen, and clicks its first character.
func (t *Terminal) ClickText(tb testing.TB, text string) {
	tb.Helper()
	var x, y int
	t.WaitUntil(tb, fmt.Sprintf("%q", text), func(string) (found bool) {
		x, y, found = t.FindText(text)
		return found
	})
	t.ClickCell(x, y)
}

// MeasureHighlightLatency sleeps for delay, the key's simulated transit time, and sends the first byte of label, which
// must be on the screen. It returns the time until the label's background changes, delay included.
func (t *Terminal) MeasureHighlightLatency(tb testing.TB, label string, delay time.Duration) time.Duration {
	tb.Helper()
	x, y, found := t.FindText(label)
	if !found {
		tb.Fatalf("%q is not on the screen:\n%s", label, t.Text())
	}
	initialBG := t.Cells()[y][x].BG
	pressTime := time.Now()
	time.Sleep(delay)
	t.SendKeys(label[:1])
	t.WaitUntil(tb, "the background of "+label+" to change", func(string) bool { return t.Cells()[y][x].BG != initialBG })
	return time.Since(pressTime)
}
