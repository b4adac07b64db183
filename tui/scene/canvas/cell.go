package canvas

import (
	"math/bits"

	"infection/tui/term"
)

// Quadrants is a bit set of the four quarters of a cell.
type Quadrants uint8

// The single quadrants, and common sets of them.
const (
	TopLeft Quadrants = 1 << iota
	TopRight
	BottomLeft
	BottomRight
	TopHalf    = TopLeft | TopRight
	BottomHalf = BottomLeft | BottomRight
	WholeCell  = TopHalf | BottomHalf
)

// quadrantRunes is indexed by Style and Quadrants. The console font has no quadrant blocks, so its row approximates
// them with half and full blocks.
var quadrantRunes = [...][]rune{
	StyleUnicode: []rune(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"),
	StyleConsole: []rune(" ▀▀▀▄▌▄█▄▄▐█▄███"),
}

// ToRune returns the block element that fills q, approximately in StyleConsole. style must not be StyleASCII.
func (q Quadrants) ToRune(style Style) rune { return quadrantRunes[style][q] }

// estimateCoveredQuadrants returns the quadrants that r mostly fills. It is empty unless r is a Unicode block element.
func estimateCoveredQuadrants(r rune) Quadrants {
	const coverage = "\x03\x00\x00\x0c\x0c\x0c\x0f\x0f\x0f\x0f\x0f\x05\x05\x05\x00\x00" + // ▀ to ▏
		"\x0a\x00\x00\x0f\x00\x00\x04\x08\x01\x0d\x09\x07\x0b\x02\x06\x0e" // ▐ to ▟
	if i := uint(r - '▀'); i < uint(len(coverage)) {
		return Quadrants(coverage[i])
	}
	return 0
}

// FindDominantColour returns the foreground of cell if its rune covers over half of region, otherwise the background.
func FindDominantColour(cell term.Cell, region Quadrants) term.ColourIndex {
	covered := estimateCoveredQuadrants(cell.Rune()) & region
	if covered != 0 && 2*bits.OnesCount8(uint8(covered)) > bits.OnesCount8(uint8(region)) {
		return cell.FG()
	}
	return cell.BG()
}

// NewSolidCell returns a cell filled with colour.
func NewSolidCell(colour term.ColourIndex) term.Cell { return term.NewCell(' ', colour, colour) }

// NewSplitCell returns a cell whose bottom heightEighths eighths have the colour lower, and the rest the colour upper.
// A height outside 1 to 7 yields a solid cell.
func NewSplitCell(heightEighths int, lower, upper term.ColourIndex) term.Cell {
	switch {
	case heightEighths <= 0:
		return NewSolidCell(upper)
	case heightEighths >= 8 || lower == upper:
		return NewSolidCell(lower)
	}
	return term.NewCell('▀'+rune(heightEighths), lower, upper)
}

// OverlayRune returns a cell that shows r in fg, on the dominant colour of the part of cell that r leaves uncovered.
func OverlayRune(cell term.Cell, r rune, fg term.ColourIndex) term.Cell {
	return term.NewCell(r, fg, FindDominantColour(cell, WholeCell&^estimateCoveredQuadrants(r)))
}

// crackGlyphs holds the left and right cell of a block for damage levels 1 to 3. A zero Glyph leaves the cell as it is.
var crackGlyphs = [3][2]Glyph{
	{{'╲', '\\', '\\'}, {}},
	{{'╲', '\\', '\\'}, {'╱', '/', '/'}},
	{{'╳', 'X', 'x'}, {'╳', 'X', 'x'}},
}

// OverlayCrack returns cell with the crack for damageLevel, from 1 to 3. cellSide is -1 for the left cell of a block
// and 1 for the right one.
func OverlayCrack(cell term.Cell, style Style, damageLevel, cellSide int, fg term.ColourIndex) term.Cell {
	if r := crackGlyphs[min(damageLevel, len(crackGlyphs))-1][(cellSide+1)/2][style]; r != 0 {
		return OverlayRune(cell, r, fg)
	}
	return cell
}
