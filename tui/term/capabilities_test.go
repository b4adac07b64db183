package term_test

import (
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/stretchr/testify/assert"

	"infection/tui/term"
)

func TestDepthDetectionUsesOnlyClientEnvironment(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	t.Setenv("TERM", "")
	for _, tc := range []struct {
		name, env string
		expected  term.ColourDepth
	}{
		{"", "", term.Colours256},
		{"never-heard-of-it", "", term.Colours256},
		{"xterm", "", term.Colours256},
		{"xterm-256color", "COLORTERM=truecolor", term.TrueColour},
		{"xterm-kitty", "", term.TrueColour},
		{"xterm-kitty", "NO_COLOR=1", term.ASCII},
		{"xterm", "NO_COLOR=", term.Colours256},
		{"linux", "", term.Colours16},
		{"screen", "", term.Colours16},
		{"screen.xterm-256color", "COLORTERM=truecolor", term.Colours256},
		{"vt100", "", term.ASCII},
		{"dumb", "", term.ASCII},
	} {
		assert.Equal(t, tc.expected, term.DetectCapabilities(tc.name, []string{tc.env}).Depth, "TERM=%s %s", tc.name, tc.env)
	}
}

func TestQueryRepliesEnableTrueColour(t *testing.T) {
	for reply, expected := range map[string]term.ColourDepth{
		"\x1bP1+r524742=38\x1b\\":         term.TrueColour,
		"\x1bP0+r524742\x1b\\":            term.Colours256,
		"\x1bP1$r0;48:2::1:2:3m\x1b\\":    term.TrueColour,
		"\x1bP1$r0;48;2;1;2;3m\x1b\\":     term.TrueColour,
		"\x1bP1$r0;48;5;16m\x1b\\":        term.Colours256,
		"\x1bP>|Some Terminal(1.2)\x1b\\": term.Colours256,
	} {
		capabilities := term.DetectCapabilities("xterm", nil)
		_, event := new(uv.EventDecoder).Decode([]byte(reply))
		capabilities.ApplyQueryReply(event)
		assert.Equal(t, expected, capabilities.Depth, "reply %q", reply)
	}
}
