package keys

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseNameAcceptsAndNormalisesAnyScript(t *testing.T) {
	for _, name := range []string{
		"Al", "x_X-9", "42", "sixteen_letters_", "José", "Straße", "Дмитрий", "Οδυσσέας", "山田たろう", "ゲーマー1",
		"Kim민수", "محمد", "דוד2", "हिन्दी", "สมศักดิ์", "Nguyễn", "_é",
	} {
		actual, err := ParseName(name)
		assert.NoError(t, err, name)
		assert.Equal(t, name, actual, name)
	}
	for input, expected := range map[string]string{
		"\t Ada \n":  "Ada",
		"Ａｄａ":        "Ada",
		"Jose\u0301": "José",
		"ดำ":         "ด\u0e4d\u0e32",
	} {
		actual, _ := ParseName(input)
		assert.Equal(t, expected, actual, input)
	}
}

func TestParseNameRejectsInvalidNames(t *testing.T) {
	for expected, names := range map[error][]string{
		ErrNameLength: {"", " ", "x", "seventeen_letters", strings.Repeat("x", 1<<20)},
		ErrNameCharacters: {
			"a b", "a.b", "a\x1b[2J", "a\x00b", "ab\xff", "a\u202eb", "a\u200bb", "ab😀", "\u3164\u3164", "ab\ufe0f",
			"𝐀da", "\u0301ab", "a_\u0301", "x\u0301\u0301", "x\u0300\u0301\u0302\u0303",
		},
		ErrNameScripts:   {"pаypal", "Αda", "abcדוד", "たろ민수"},
		ErrNameDirection: {"1דוד", "דוד_"},
	} {
		for _, name := range names {
			_, err := ParseName(name)
			assert.ErrorIs(t, err, expected, "name %.20q", name)
		}
	}
}

func TestFoldNameMergesOnlyConfusableNames(t *testing.T) {
	for _, confusable := range [][2]string{
		{"Ada", "aDA"}, {"Bill", "BiII"}, {"bob1", "B0BL"}, {"Straße", "STRASSE"}, {"cope", "соре"},
		{"BOT", "ВОТ"}, {"ZETA", "ΖΕΤΑ"}, {"ΟΔΟΣ", "οδος"}, {"Işık", "IŞIK"}, {"İpek", "ipek"}, {"力士", "カ士"},
		{"ADA", "ᎪᎠᎪ"}, {"BOB", "ꓐꓳꓐ"}, {"\u13a3\u13a4", "\uab73\uab74"},
	} {
		assert.Equal(t, FoldName(confusable[1]), FoldName(confusable[0]), confusable[0])
	}
	for _, distinct := range [][2]string{
		{"Ada", "Adam"}, {"José", "Jose"}, {"a_b", "a-b"}, {"Иван", "Ivan"}, {"p2", "p3"},
	} {
		assert.NotEqual(t, FoldName(distinct[1]), FoldName(distinct[0]), distinct[0])
	}
	for group := range strings.FieldsSeq(confusableGroups) {
		for _, r := range group {
			assert.Equal(t, string([]rune(group)[0]), FoldName(string(r)), string(r))
		}
	}
}

func TestSuggestNameDerivesValidNameFromUser(t *testing.T) {
	for user, expected := range map[string]string{
		"ada":                   "ada",
		"ada.lovelace":          "ada_lovelace",
		`CORP\Ada L`:            "Ada_L",
		"ada@example.com":       "ada",
		"":                      "player",
		"x":                     "player",
		"pаypal":                "player",
		"a_very_long_user_name": "a_very_long_user",
	} {
		assert.Equal(t, expected, SuggestName(user, 0), user)
	}
	assert.Equal(t, "root2", SuggestName("root", 1), "taken")
	assert.Equal(t, "a_very_long_u100", SuggestName("a_very_long_user_name", 99), "long and taken")
}

func FuzzParseName(f *testing.F) {
	addTextSeeds(f)
	f.Fuzz(func(t *testing.T, input string) {
		_, err := ParseName(SuggestName(input, len(input)%3))
		assert.NoError(t, err, "the suggestion's error")
		name, err := ParseName(input)
		if err != nil {
			t.Skip()
		}
		reparsed, _ := ParseName(name)
		assert.Equal(t, name, reparsed, "parsed again")
		assert.Equal(t, name, SanitiseText(name, MaxNameRunes), "sanitised")
		assert.Equal(t, FoldName(name), FoldName(strings.ToLower(name)), "lower case")
	})
}
