package input

import (
	"unicode"

	tea "charm.land/bubbletea/v2"
)

// Layout is a keyboard layout for the Latin script. Its value is the name under which it is stored. An unknown value
// behaves as QWERTY.
type Layout string

// The layouts that a player can choose.
const (
	QWERTY Layout = "qwerty"
	AZERTY Layout = "azerty"
	Dvorak Layout = "dvorak"
)

// ToQWERTY returns the lower-case QWERTY character at the physical position of key. Cyrillic and Greek letters are
// mapped in every layout. A key without a mapping, such as '?' or tea.KeyUp, is only converted to lower case.
func (l Layout) ToQWERTY(key tea.Key) rune {
	r := unicode.ToLower(key.Code)
	if mapped := mapNonLatinToQWERTY(r); mapped != r {
		return mapped
	}
	switch l {
	case AZERTY:
		return translateRune(r, `azqwm,&é"'(-è_çà`, "qwaz;m1234567890")
	case Dvorak:
		return translateRune(r, `',.pyfgcrloeuidhtns;qjkxbwvz"<>:`, "qwertyuiopsdfghjkl;zxcvbn,./qwez")
	}
	return translateRune(r, ";", "q") // the Greek layout has ';' on the Q key
}

// FromQWERTY returns the character that l has at the physical position of the letter qwerty. For letters, it is the
// inverse of ToQWERTY.
func (l Layout) FromQWERTY(qwerty rune) rune {
	if l != AZERTY && l != Dvorak {
		return qwerty
	}
	for _, r := range "abcdefghijklmnopqrstuvwxyz',.;" {
		if l.ToQWERTY(tea.Key{Code: r}) == qwerty {
			return r
		}
	}
	return qwerty
}

// mapNonLatinToQWERTY returns the QWERTY character at the position of the Cyrillic or Greek letter r, or else r.
func mapNonLatinToQWERTY(r rune) rune {
	if r <= unicode.MaxASCII {
		return r
	}
	r = translateRune(r, "йцукенгшщзхъфывапролджэячсмитьбюёіїєў", "qwertyuiop[]asdfghjkl;'zxcvbnm,.`s]'o")
	return translateRune(r, "ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm")
}

// translateRune returns the character of targets, which must be ASCII, at the index that r has among the runes of
// sources. It returns r if sources does not contain it.
func translateRune(r rune, sources, targets string) rune {
	i := 0
	for _, c := range sources {
		if c == r {
			return rune(targets[i])
		}
		i++
	}
	return r
}
