package palette

import (
	"infection/game/rules"
	"infection/tui/term"
)

// SelectSideColour returns Virus for rules.Virus, and Human for any other side.
func SelectSideColour(side rules.Side) term.ColourIndex {
	if side == rules.Virus {
		return Virus
	}
	return Human
}
