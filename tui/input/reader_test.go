package input

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/stretchr/testify/assert"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// runInputScript passes a script of packets (strings) and pauses (time.Duration) to a Reader on a fake clock, and
// returns a description of each resulting message.
func runInputScript(t *testing.T, echoesReleases bool, script ...any) (messages []string) {
	synctest.Test(t, func(*testing.T) {
		r := NewReader(
			func(msg tea.Msg) { messages = append(messages, describeMessage(msg)) },
			func(uv.Event) { messages = append(messages, "reply") })
		r.SetEchoesReleases(echoesReleases)
		source, sink := io.Pipe()
		go func() { _ = r.Run(source) }()
		for _, step := range script {
			if pause, ok := step.(time.Duration); ok {
				time.Sleep(pause)
			} else {
				fmt.Fprint(sink, step)
			}
			synctest.Wait()
		}
		r.mu.Lock()
		r.sendMessage = func(tea.Msg) {} // discard what the end of input flushes
		r.mu.Unlock()
		sink.Close()
	})
	return messages
}

// describeMessage returns a short form of msg. A key release is prefixed with "^".
func describeMessage(msg tea.Msg) string {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return msg.String()
	case tea.KeyReleaseMsg:
		return "^" + msg.String()
	case tea.PasteMsg:
		return "paste:" + msg.Content
	case tea.MouseMsg:
		return fmt.Sprintf("%T:%d,%d", msg, msg.Mouse().X, msg.Mouse().Y)[len("tea.Mouse"):]
	}
	return fmt.Sprintf("%T", msg)
}

// wrapAsWin32Events returns each character of s as a win32-input-mode press and release without a key.
func wrapAsWin32Events(s string) (wrapped string) {
	for _, r := range s {
		wrapped += fmt.Sprintf("\x1b[0;0;%d;1;0;1_\x1b[0;0;%d;0;0;1_", r, r)
	}
	return wrapped
}

func TestReaderDecodesInput(t *testing.T) {
	const ms = time.Millisecond
	truncatedPaste := "paste:" + strings.Repeat("w", maxPasteBytes)
	for _, tc := range []struct {
		name     string
		script   []any
		expected string
	}{
		{
			"keys in one packet",
			[]any{"dW \x1b[A\x1bOB\r\x03\x7f\bц"},
			"d W space up down enter ctrl+c backspace backspace ц",
		},
		{"CR LF and LF", []any{"\r\n\n"}, "enter enter"},
		{
			"split mouse report",
			[]any{"\x1b[<0;1", 900 * ms, "2;5M\x1b[<32;13;5M\x1b[<0;13;5m"},
			"ClickMsg:11,4 MotionMsg:12,4 ReleaseMsg:12,4",
		},
		{"X10 mouse report", []any{"\x1b[M +", "%d"}, "ClickMsg:10,4 d"},
		{"split within the escape timeout", []any{"\x1b", 40 * ms, "[A"}, "up"},
		{"split after the escape timeout", []any{"\x1b", 300 * ms, "[<0;2;3M"}, "esc ClickMsg:1,2"},
		{"split UTF-8 character", []any{"\xd1", 500 * ms, "\x86"}, "ц"},
		{"invalid UTF-8", []any{"\xffa\xd1b\x9b\xc2\x9bc"}, "a b c"},
		{"lone Esc", []any{"\x1b", 50 * ms}, "esc"},
		{"stray Esc", []any{"\x1bd\x1b\x1b[C\x1bPa\x1bOO"}, "esc d esc right esc P a esc O O"},
		{"Esc and a bracket", []any{"\x1b[", time.Second, "a"}, "esc [ a"},
		{"unfinished sequence", []any{"\x1b[<0;1", time.Second, "d"}, "d"},
		{"interrupted sequence", []any{"\x1b[1;\x03\x1b]0;x\x03"}, "ctrl+c ctrl+c"},
		{"oversized sequence", []any{"\x1b[" + strings.Repeat("1;", 1e5) + "ud"}, "d"},
		{"oversized string", []any{"\x1b]52;" + strings.Repeat("w", 1e6), time.Second, "d"}, "d"},
		{"bracketed paste", []any{"\x1b[200~a\r\x03\xffb\x1b[2", "01~d"}, "paste:a b d"},
		{"oversized paste", []any{"\x1b[200~" + strings.Repeat("w", 1e6) + "\x1b[201~d"}, truncatedPaste + " d"},
		{"unfinished paste", []any{"\x1b[200~ww", pasteTimeout, "d"}, "paste:ww d"},
		{"unbracketed paste", []any{strings.Repeat("w", 1e6), time.Second, "d"}, truncatedPaste + " d"},
		{"focus", []any{"\x1b[O\x1b[I"}, "tea.BlurMsg tea.FocusMsg"},
		{"terminal replies", []any{"\x1b[?2026;2$y\x1b[?0u\x1bP>|kitty(0.26.5)\x1b", "\\\x1b[?62c"}, "reply reply reply"},
		{"kitty protocol", []any{"d\x1b[100;1:3u\x1b[27u\x1b[57441;2u\x1b[1089;69u"}, "d ^d esc ctrl+c"},
		{
			"win32-input-mode",
			[]any{"\x1b[16;42;0;1;16;1_\x1b[68;32;100;1;32;65535_\x1b[68;32;100;0;32;1_\x1b[67;46;3;1;8;1_"},
			"d ^d ctrl+c",
		},
		{"win32 with omitted fields", []any{"\x1b[68;32;100;1_\x1b[68;;100_\x1b[_"}, "d ^d"},
		{"keypad arrows", []any{"\x1b[57419u\x1b[57417;1:3u"}, "up ^left"},
		{"horizontal wheel", []any{"\x1b[<66;2;3M\x1b[<67;2;3Md"}, "d"},
		{
			"win32 wrapped reports",
			[]any{wrapAsWin32Events("\x1b[<0;2;3M") + "\x1b[0;0;55357;1;0;1_\x1b[0;0;56898;1;0;1_"},
			"ClickMsg:1,2 🙂",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.expected, strings.Join(runInputScript(t, false, tc.script...), " "))
		})
	}
}

func TestReaderDropsReleaseEchoesOnlyWhenEnabled(t *testing.T) {
	script := []any{"\r", 90 * time.Millisecond, "\r", "\r\r\t\tdd", time.Second, "\r"}
	assert.Equal(t, "enter enter tab d d enter", strings.Join(runInputScript(t, true, script...), " "))
	assert.Equal(t, "enter enter enter enter tab tab d d enter", strings.Join(runInputScript(t, false, script...), " "))
}

func TestReaderRateLimitsPressesWithoutDroppingRelease(t *testing.T) {
	messages := runInputScript(t, false, strings.Repeat("\x1b[C", 1e4)+"\x1b[1;1:3C", time.Second, "d")
	assert.LessOrEqual(t, len(messages), 600)
	assert.Equal(t, []string{"^right", "d"}, messages[len(messages)-2:])
}

func TestReaderDoesNotRateLimitSustainedKeyRepeat(t *testing.T) {
	const repeatCount = 5000
	var script []any
	for range repeatCount {
		script = append(script, "d", 30*time.Millisecond)
	}
	assert.Equal(t, repeatCount, len(runInputScript(t, false, script...)))
}

func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		"wasd\x1b[A", "\x1b[<0;1;1M", "\x1b[M\xff\x00\x1b", "\x1b[200~\x1b[201", "\x1bP1+r5463\x1b\\", "\x1b]11;?\a",
		"\x1b[97:65:0;2:3;27u", "\x1b[;_", "\x1b[[A\x1b[2$", "\xf0\x9f\x99", wrapAsWin32Events(wrapAsWin32Events("\x1b[A")),
	} {
		f.Add([]byte(seed), uint8(2))
	}
	f.Fuzz(func(t *testing.T, data []byte, packetSize uint8) {
		var lastMessage tea.Msg
		r := NewReader(func(msg tea.Msg) {
			text := ""
			switch msg := msg.(type) {
			case tea.KeyPressMsg:
				text = msg.Text
			case tea.PasteMsg:
				text = msg.Content
			}
			lastMessage = msg
			if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
				t.Errorf("text is %q, expected valid UTF-8 without control characters", text)
			}
		}, func(uv.Event) {})
		data = data[:min(len(data), readBufferSize/2)] // keeps the event count below the rate limiters' burst size
		for len(data) > 0 {
			n := min(int(packetSize)+1, len(data))
			r.processInput(data[:n], n == len(data))
			data = data[n:]
		}
		r.processInput([]byte("d"), true)
		assert.Equal(t, "d", describeMessage(lastMessage), "the key after the input must not be lost")
	})
}
