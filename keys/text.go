package keys

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxChatRunes is the maximum length of a chat message, in runes.
const MaxChatRunes = 200

// maxMarksPerCharacter limits the combining marks on one base character. Natural-language text needs at most three.
const maxMarksPerCharacter = 3

// SanitiseText returns text in a form that is safe for a terminal, the database and the log: one line of at most
// maxRunes runes, with whitespace collapsed to single spaces. It removes control characters, bidirectional overrides,
// invisible characters, invalid UTF-8 and marks beyond maxMarksPerCharacter. It also removes joiners and variation
// selectors, because terminals disagree on the width of such sequences.
func SanitiseText(text string, maxRunes int) string {
	var sanitised strings.Builder
	runeCount := 0
	markCount := maxMarksPerCharacter // starts at the limit, so that a combining mark without a base character is removed
	separator := ""
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			markCount = maxMarksPerCharacter
			if runeCount > 0 {
				separator = " "
			}
			continue
		case isInvisibleOrInvalid(r), unicode.IsMark(r) && markCount == maxMarksPerCharacter:
			continue
		case unicode.IsMark(r):
			markCount++
		default:
			markCount = 0
		}
		runeCount += len(separator) + 1
		if runeCount > maxRunes {
			break
		}
		sanitised.WriteString(separator)
		sanitised.WriteRune(r)
		separator = ""
	}
	return sanitised.String()
}

func isInvisibleOrInvalid(r rune) bool {
	return r == utf8.RuneError || !unicode.IsGraphic(r) ||
		unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// normaliseSpaces replaces each Unicode space separator in text, such as a no-break space pasted from a web page, with
// an ASCII space.
func normaliseSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, text)
}
