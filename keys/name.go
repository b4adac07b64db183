package keys

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/norm"
)

// Limits on the length of a name, in runes.
const (
	MinNameRunes = 2
	MaxNameRunes = 16
)

// Validation errors of ParseName. Their text is shown to players.
var (
	ErrNameLength     = fmt.Errorf("a name has %d to %d characters", MinNameRunes, MaxNameRunes)
	ErrNameCharacters = errors.New("a name has only letters, digits, _ and -")
	ErrNameScripts    = errors.New("a name cannot mix alphabets")
	ErrNameDirection  = errors.New("a right-to-left name starts with a letter and ends with a letter or a digit")
)

// ParseName validates input and returns the name in the normalised form that is stored and displayed.
func ParseName(input string) (string, error) {
	input = strings.TrimSpace(input)
	if input == "" || len(input) > 16*MaxNameRunes {
		return "", ErrNameLength
	}
	// PRECIS accepts the common Thai and Lao vowel "am" only in decomposed form.
	input = strings.NewReplacer("\u0e33", "\u0e4d\u0e32", "\u0eb3", "\u0ecd\u0eb2").Replace(input)
	name, err := precis.NewIdentifier(precis.FoldWidth, precis.Norm(norm.NFC)).String(input)
	if err != nil || strings.ContainsFunc(name, isInvalidNameRune) || !hasValidCombiningMarks(name) {
		return "", ErrNameCharacters
	}
	if runeCount := utf8.RuneCountInString(name); runeCount < MinNameRunes || runeCount > MaxNameRunes {
		return "", ErrNameLength
	}
	if hasMixedScripts(name) {
		return "", ErrNameScripts
	}
	// UsernameCasePreserved adds only the Bidi Rule for right-to-left text to the PRECIS profile above.
	if _, err := precis.UsernameCasePreserved.String(name); err != nil && strings.ContainsFunc(name, isRightToLeft) {
		return "", ErrNameDirection
	}
	return name, nil
}

// SuggestName derives a valid name from the SSH user name user, or else uses "player". If attempt > 0, it appends
// attempt+1, so that callers can retry when a name is in use.
func SuggestName(user string, attempt int) string {
	suffix := ""
	if attempt > 0 {
		suffix = fmt.Sprint(attempt + 1)
	}
	user = user[strings.LastIndexByte(user, '\\')+1:] // Windows sends DOMAIN\user
	user, _, _ = strings.Cut(user, "@")
	words := strings.FieldsFunc(SanitiseText(user, maxUserRunes), isInvalidNameRune)
	prefix := []rune(strings.Join(words, "_"))
	prefix = prefix[:min(len(prefix), max(0, MaxNameRunes-len(suffix)))]
	if name, err := ParseName(string(prefix) + suffix); err == nil && len(prefix) >= MinNameRunes {
		return name
	}
	return "player" + suffix
}

func isInvalidNameRune(r rune) bool {
	return r != '_' && r != '-' && !unicode.In(r, unicode.Letter, unicode.Nd, unicode.Mn, unicode.Mc)
}

// hasValidCombiningMarks reports whether each run of combining marks in name follows a letter, has at most
// maxMarksPerCharacter marks, and repeats no mark consecutively. Marks are allowed because many scripts write vowels
// with them.
func hasValidCombiningMarks(name string) bool {
	markCount := maxMarksPerCharacter // starts at the limit, so that a combining mark at the start of name is invalid
	var previous rune
	for _, r := range name {
		switch {
		case unicode.IsLetter(r):
			markCount = 0
		case !unicode.IsMark(r):
			markCount = maxMarksPerCharacter
		case markCount == maxMarksPerCharacter || r == previous:
			return false
		default:
			markCount++
		}
		previous = r
	}
	return true
}
