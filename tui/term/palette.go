package term

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// ColourIndex is the index of a colour in a [Palette].
type ColourIndex uint8

// ToLipGlossColour wraps i in a Lip Gloss colour. The result is meaningful only to [Grid.DrawStyledText], which unwraps
// it.
func (i ColourIndex) ToLipGlossColour() color.Color { return ansi.IndexedColor(i) }

// ColourDepth is the colour model in which output is encoded.
type ColourDepth uint8

// The colour depths, from the most colours to the fewest.
const (
	TrueColour ColourDepth = iota
	Colours256
	Colours16
	ASCII // no colour, and no box or block glyphs
)

// String returns "truecolor", "256", "16" or "ascii". These names may be stored, so they must not change.
func (d ColourDepth) String() string { return [...]string{"truecolor", "256", "16", "ascii"}[d] }

// Colour holds the value of one palette colour at each depth.
type Colour struct {
	RGB      uint32 // 0xRRGGBB
	Index256 uint8
	// The index at 16 colours. As a background, 8 to 15 show as 0 to 7, because the Linux console has no bright
	// backgrounds.
	Index16        uint8
	IsReverseVideo bool // at ASCII depth, a background of this colour shows as reverse video
}

// Palette holds the SGR parameters of each colour at each depth. It is immutable, and safe for concurrent use.
type Palette struct {
	depths [ASCII + 1]depthCodes
}

// colourID identifies a terminal colour at one depth. Colour indices that look the same at that depth share an ID.
type colourID = uint8

// depthCodes is a palette at one depth.
type depthCodes struct {
	fgIDs, bgIDs       [256]colourID // the foreground and background colourID of each ColourIndex
	fgParams, bgParams [256]string   // the foreground and background SGR parameters of each colourID
}

// NewPalette returns a palette of up to 256 colours, indexed from 0. Indices beyond len(colours) are black.
func NewPalette(colours []Colour) *Palette {
	var padded [256]Colour
	copy(padded[:], colours)
	p := new(Palette)
	for index, c := range padded {
		id := colourID(slices.IndexFunc(padded[:], func(other Colour) bool { return other.RGB == c.RGB }))
		rgb := fmt.Sprintf("8;2;%d;%d;%d", uint8(c.RGB>>16), uint8(c.RGB>>8), uint8(c.RGB))
		p.depths[TrueColour].setColour(index, id, id, "3"+rgb, "4"+rgb)
		indexed := fmt.Sprint("8;5;", c.Index256)
		p.depths[Colours256].setColour(index, c.Index256, c.Index256, "3"+indexed, "4"+indexed)
		p.depths[Colours16].fgIDs[index], p.depths[Colours16].bgIDs[index] = c.Index16&15, c.Index16&7
		if c.IsReverseVideo {
			p.depths[ASCII].setColour(index, 0, 1, "", "7")
		}
	}
	for i := range 8 {
		c := &p.depths[Colours16]
		c.fgParams[i] = fmt.Sprint(30 + i)
		c.fgParams[i+8] = fmt.Sprint(90 + i)
		c.bgParams[i] = fmt.Sprint(40 + i)
	}
	return p
}

// setColour records the IDs and SGR parameters of the colour at index, as a foreground and as a background.
func (c *depthCodes) setColour(index int, fg, bg colourID, fgParams, bgParams string) {
	c.fgIDs[index], c.bgIDs[index] = fg, bg
	c.fgParams[fg], c.bgParams[bg] = fgParams, bgParams
}
