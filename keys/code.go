package keys

import (
	"crypto/rand"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// codeAlphabet omits the ambiguous characters 0, O, 1, I and L. It also omits U, so that codes rarely spell words.
const codeAlphabet = "23456789ABCDEFGHJKMNPQRSTVWXYZ"

// Code lengths, in characters. Each character carries 4.9 bits of entropy.
const (
	RoomCodeLength   = 8
	ResumeCodeLength = 12
	LinkCodeLength   = 12
)

const (
	codeGroupLength = 4
	maxCodeRunes    = 32
)

// NewCode returns a cryptographically random code of length characters, in normalised form.
func NewCode(length int) string {
	code := make([]byte, 0, length)
	for len(code) < length {
		// rand.Text is uniform over base32, which lacks 8 and 9. They replace I and L, which codeAlphabet lacks.
		for _, c := range []byte(strings.NewReplacer("I", "8", "L", "9").Replace(rand.Text())) {
			if len(code) < length && strings.IndexByte(codeAlphabet, c) >= 0 {
				code = append(code, c)
			}
		}
	}
	return string(code)
}

// NormaliseCode returns the form in which codes are compared: the letters and digits of input, width-folded and in
// upper case. The result has at most maxCodeRunes runes and is safe to display.
func NormaliseCode(input string) string {
	return SanitiseText(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, width.Fold.String(input)), maxCodeRunes)
}

// FormatCode inserts a dash after every codeGroupLength characters, as in 7K3M-Q9TB.
func FormatCode(code string) string {
	var text strings.Builder
	for i, r := range []rune(code) {
		if i > 0 && i%codeGroupLength == 0 {
			text.WriteByte('-')
		}
		text.WriteRune(r)
	}
	return text.String()
}
