package pages

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"infection/game/rules"
	"infection/lobby/room"
	"infection/tui/palette"
	"infection/tui/term"
	"infection/tui/ui"
)

// FormatError returns err's message as a sentence, with a capital letter and one full stop.
func FormatError(err error) string { return Capitalise(strings.TrimSuffix(err.Error(), ".")) + "." }

// Capitalise returns text with its first rune in upper case.
func Capitalise(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// pluralise returns noun with an "s" appended, or noun unchanged if count is 1.
func pluralise(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

// FormatCount returns count and noun, as in "1 bot" and "2 bots".
func FormatCount(count int, noun string) string {
	return fmt.Sprint(count, " ", pluralise(count, noun))
}

// FormatOnOff returns "on" or "off".
func FormatOnOff(isOn bool) string {
	if isOn {
		return "on"
	}
	return "off"
}

// FormatTimestamp returns t in UTC, as in "02 Jan 15:04".
func FormatTimestamp(t time.Time) string { return t.UTC().Format("02 Jan 15:04") }

// FormatCountdown applies format to seconds. It returns "" if seconds is 0, which means that no countdown is running.
func FormatCountdown(format string, seconds int) string {
	if seconds == 0 {
		return ""
	}
	return fmt.Sprintf(format, seconds)
}

// FormatGold returns amount followed by " gold", in palette.Gold.
func FormatGold(amount int) string { return ui.Colourize(palette.Gold, fmt.Sprintf("%d gold", amount)) }

// FormatSide returns the name of side in that side's colour.
func FormatSide(side rules.Side) string {
	if side == rules.Virus {
		return ui.Colourize(palette.Virus, "Virus")
	}
	return ui.Colourize(palette.Human, "Humans")
}

// DescribeSideObjective returns the objective of side in one sentence.
func DescribeSideObjective(side rules.Side) string {
	if side == rules.Virus {
		return "Grow from below, and eat the Lander."
	}
	return "Run, dig and build, and burn the cores."
}

// DescribeSeatHoldDuration returns a sentence that states room.SeatHoldDuration, for which a disconnected player's seat
// is held.
func DescribeSeatHoldDuration() string {
	return fmt.Sprintf("Your seat is held for %d minutes.", room.SeatHoldDuration/time.Minute)
}

// ChooseNameColour returns the colour of a player's name: favourite if they have chosen one, otherwise side's colour.
func ChooseNameColour(favourite string, side rules.Side) term.ColourIndex {
	if favourite != "" {
		return palette.ParseFavouriteColour(favourite)
	}
	return palette.SelectSideColour(side)
}
