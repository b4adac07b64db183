package keys

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestSanitiseTextRemovesUnsafeRunesAndTruncates(t *testing.T) {
	for text, expected := range map[string]string{
		"  good \t\r\n game ":             "good game",
		"\x1b[31mred\x07\u009b":           "[31mred",
		"a\u202eb\u2066c\u200b\u3164":     "abc",
		"bad\xff\xc3":                     "bad",
		"日本語 😀 e\u0301":                   "日本語 😀 e\u0301",
		"z" + strings.Repeat("\u0301", 9): "z\u0301\u0301\u0301",
		"\u0301a \u0301":                  "a",
		"exactly ten words":               "exactly ten",
		"a line that is long":             "a line that",
		"abcdefghijklmnop":                "abcdefghijkl",
	} {
		assert.Equal(t, expected, SanitiseText(text, 12), text)
	}
}

func addTextSeeds(f *testing.F) {
	for _, seed := range []string{
		"Ada", "Ａｄａ", "pаypal", "דוד", "\x1b]0;x\x07", "\xff", "a\u202e b", "x\u0300\u0301\u0302\u0303", "İß",
		"ab-cd",
	} {
		f.Add(seed)
	}
}

func FuzzSanitiseText(f *testing.F) {
	addTextSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, sanitised := range []string{
			SanitiseText(text, maxCodeRunes), NormaliseCode(text), NewIdentity(nil, text, Identity{}.Addr).User,
		} {
			assert.True(t, utf8.ValidString(sanitised), "valid UTF-8")
			assert.LessOrEqual(t, utf8.RuneCountInString(sanitised), maxCodeRunes, "rune count")
			assert.False(t, strings.ContainsFunc(sanitised, func(r rune) bool {
				return unicode.In(r, unicode.C, unicode.Zl, unicode.Zp)
			}), "control characters")
			assert.Equal(t, sanitised, SanitiseText(sanitised, maxCodeRunes), "sanitised again")
		}
	})
}
