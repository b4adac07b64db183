// Package term encodes grids of coloured cells as short terminal output, by diffing each grid against the previous one.
// It also detects terminal capabilities and defines the mode sequences. It does no I/O.
package term

import "unicode/utf8"

// Cell packs one character position: a glyph in bits 0 to 15, the foreground colour index in bits 16 to 23, and the
// background colour index in bits 24 to 31. The zero Cell is blank, in colour 0.
type Cell uint32

// A glyph is a rune of the Basic Multilingual Plane, or one of these values, which valid text never contains.
const (
	firstClusterGlyph = 0xD800 // glyphs from here to lastClusterGlyph (the surrogates) index Grid.clusters
	lastClusterGlyph  = 0xDFFF
	unknownGlyph      = 0xFFFE // the encoder does not know the terminal's content at this cell
	wideTailGlyph     = 0xFFFF // the right half of a wide glyph
)

// NewCell returns a cell for r, which must be one column wide. Use [Grid.DrawText] for other text. A rune above U+FFFD
// becomes U+FFFD.
func NewCell(r rune, fg, bg ColourIndex) Cell {
	if uint32(r) >= unknownGlyph {
		r = utf8.RuneError
	}
	return Cell(r) | Cell(fg)<<16 | Cell(bg)<<24
}

// Rune returns the cell's glyph: a rune, a cluster index in the surrogate range, or a marker such as wideTailGlyph.
func (c Cell) Rune() rune { return rune(c & 0xFFFF) }

// FG returns the foreground colour.
func (c Cell) FG() ColourIndex { return ColourIndex(c >> 16) }

// BG returns the background colour.
func (c Cell) BG() ColourIndex { return ColourIndex(c >> 24) }

// WithFG returns c with the foreground colour fg.
func (c Cell) WithFG(fg ColourIndex) Cell { return c&^(0xFF<<16) | Cell(fg)<<16 }

// WithBG returns c with the background colour bg.
func (c Cell) WithBG(bg ColourIndex) Cell { return c&^(0xFF<<24) | Cell(bg)<<24 }

func (c Cell) withGlyph(glyph rune) Cell { return c&^0xFFFF | Cell(glyph) }

// isCluster reports whether the glyph is an index into its grid's clusters instead of a rune.
func (c Cell) isCluster() bool { return c.Rune() >= firstClusterGlyph && c.Rune() <= lastClusterGlyph }
