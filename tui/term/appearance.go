package term

import "unicode"

// Unicode block elements. The range from upperHalf to lastQuadrant holds all of them.
const (
	upperHalf    = '▀'
	lowerHalf    = '▄'
	fullBlock    = '█'
	lastQuadrant = '▟'
)

// appearance is a cell as the terminal displays it, in canonical form: cells that look the same have equal appearances.
type appearance struct {
	glyph  rune
	fg, bg colourID
}

// computeAppearance returns the appearance of cell. It substitutes glyphs that the terminal lacks. Except at ASCII
// depth, where possible it turns a block element of one colour into a space, and a lower half block into an upper one.
// At 16 colours it changes the foreground of any other glyph that would equal its background.
func (w *sequenceWriter) computeAppearance(cell Cell) appearance {
	a := appearance{cell.Rune(), w.codes.fgIDs[cell.FG()], w.codes.bgIDs[cell.BG()]}
	if a.glyph == ' ' || a.glyph == 0 {
		return appearance{' ', 0, a.bg}
	}
	switch {
	case w.depth == ASCII:
		a.glyph = substituteASCII(a.glyph)
		return a
	case w.depth == Colours16:
		a.glyph = substituteForLinuxConsole(a.glyph)
	case w.hasLimitedFont:
		a.glyph = substituteForLimitedFont(a.glyph)
	}
	switch a.glyph {
	case ' ':
		a.fg = 0
	case fullBlock:
		if w.canBeBackground(a.fg) {
			return appearance{' ', 0, a.fg}
		}
	case upperHalf, lowerHalf:
		if a.fg == a.bg {
			return appearance{' ', 0, a.bg}
		}
		if a.glyph == lowerHalf && w.canBeBackground(a.fg) {
			return appearance{upperHalf, a.bg, a.fg}
		}
	default:
		if a.fg == a.bg && w.depth == Colours16 {
			a.fg = selectContrastingColour(a.glyph, a.bg)
		} else if a.fg == a.bg && a.glyph > upperHalf && a.glyph <= lastQuadrant {
			return appearance{' ', 0, a.bg}
		}
	}
	return a
}

// canBeBackground reports whether colour is available as a background. At 16 colours the bright ones are not.
func (w *sequenceWriter) canBeBackground(colour colourID) bool {
	return w.depth != Colours16 || colour < 8
}

// selectContrastingColour returns one of the 16 colours for a glyph whose foreground would equal bg.
func selectContrastingColour(glyph rune, bg colourID) colourID {
	const black, white, bright = 0, 7, 8
	switch {
	case !unicode.IsLetter(glyph) && !unicode.IsDigit(glyph):
		return bg + bright // the glyph is probably a texture, so the bright variant of bg keeps its contrast low
	case bg == white:
		return black
	}
	return white + bright
}
