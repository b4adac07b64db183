package canvas

import "infection/tui/term"

// Style selects the glyphs and colours that a class of terminals can show.
type Style uint8

// The styles, from the most capable terminals to the least.
const (
	StyleUnicode Style = iota // truecolor or 256 colours, with quadrant and eighth blocks
	StyleConsole              // 16 colours, and only the glyphs of the PC console font (code page 437)
	StyleASCII                // ASCII without colour
	StyleCount                // the number of styles
)

// SelectStyle returns the style for a terminal with the given colour depth.
func SelectStyle(depth term.ColourDepth) Style {
	switch depth {
	case term.Colours16:
		return StyleConsole
	case term.ASCII:
		return StyleASCII
	}
	return StyleUnicode
}

// Glyph holds the variants of one symbol, indexed by Style.
type Glyph [StyleCount]rune
