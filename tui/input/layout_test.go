package input

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/stretchr/testify/assert"
)

func TestToQWERTYMapsKeysByPosition(t *testing.T) {
	for _, tc := range []struct {
		layout          Layout
		typed, expected string
	}{
		{QWERTY, "wasdWASD1? ", "wasdwasd1? "},
		{"", "цфывЦФЫВйуіь", "wasdwasdqesm"},
		{QWERTY, "ςασδΑΣΔ;εμ", "wasdasdqem"},
		{AZERTY, `zqsdZQSDaw,&é"ç1?ц`, "wasdwasdqzm12391?w"},
		{Dvorak, ",aoe'.pu;kjmg1?", "wasdqerfzvcmu1?"},
	} {
		actual := strings.Map(func(r rune) rune { return tc.layout.ToQWERTY(tea.Key{Code: r}) }, tc.typed)
		assert.Equal(t, tc.expected, actual, "layout %q, typed %q", tc.layout, tc.typed)
	}
}

func TestFromQWERTYReturnsCharacterAtSamePosition(t *testing.T) {
	for layout, expected := range map[Layout]string{QWERTY: "wasdqm", AZERTY: "zqsda,", Dvorak: ",aoe'm"} {
		assert.Equal(t, expected, strings.Map(layout.FromQWERTY, "wasdqm"), "layout %q", layout)
	}
}
