package sprite

import (
	"image"

	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/term"
)

// Colour indices above the palette's range. Draw replaces each placeholder with the matching field of Colours.
const (
	accentPlaceholder term.ColourIndex = 255 - iota
	helmetPlaceholder
	visorPlaceholder
	suitPlaceholder
	transparent
)

// Colours recolours a frame for its owner and state.
type Colours struct {
	Accent, Helmet, Visor, Suit term.ColourIndex
	Override                    term.ColourIndex // if not 0, the foreground of every cell
}

// resolvePlaceholder returns the field of c for which colour is the placeholder, or colour if it is a palette colour.
func (c *Colours) resolvePlaceholder(colour term.ColourIndex) term.ColourIndex {
	if colour < suitPlaceholder {
		return colour
	}
	return [...]term.ColourIndex{c.Accent, c.Helmet, c.Visor, c.Suit}[accentPlaceholder-colour]
}

// Draw draws f on c with the middle of its bottom edge at the top left corner of the pixel anchor. A negative facing
// mirrors the frame.
func (f *Frame) Draw(c *canvas.Canvas, anchor image.Point, facing int8, colours *Colours) {
	left, bottom := anchor.X-f.widthCols/2, (anchor.Y-1)>>1
	bounds := image.Rectangle{image.Pt(left, bottom-f.heightPixels/2), image.Pt(left+f.widthCols, bottom+1)}
	if !bounds.Overlaps(c.Window()) {
		return
	}
	isFullyVisible := bounds.In(c.Window())
	buffer, cornerIndex, stride := c.LocateCellInBuffer(left, bottom)
	for _, source := range f.cells[uint8(facing)>>7][anchor.Y&1] {
		if !isFullyVisible && c.CellAt(left+int(source.col), bottom+int(source.row)) == nil {
			continue
		}
		target := &buffer[cornerIndex+int(source.row)*stride+int(source.col)]
		fg := colours.Override
		if fg == 0 {
			fg = colours.resolvePlaceholder(source.fg)
		}
		switch {
		case source.bg == transparent:
			*target = canvas.OverlayRune(*target, source.glyph, fg)
		case colours.Override != 0 && c.Style() != canvas.StyleASCII:
			*target = term.NewCell(source.glyph, fg, palette.SteelDark)
		default:
			*target = term.NewCell(source.glyph, fg, colours.resolvePlaceholder(source.bg))
		}
	}
}
