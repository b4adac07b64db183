package term

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// DrawStyledText writes the lines of text, as rendered by Lip Gloss, downward from x, y. Colours must come from
// [ColourIndex.ToLipGlossColour]; text without one uses fg and bg. Reverse video swaps the two colours, and all other
// attributes and sequences are ignored.
func (g *Grid) DrawStyledText(x, y int, text string, fg, bg ColourIndex) {
	base := textStyle{fg: fg, bg: bg}
	current := base
	column := x
	for text != "" {
		consumed := strings.IndexAny(text, "\x1b\n")
		switch text[0] {
		case '\n':
			column = x
			y++
			consumed = 1
		case ansi.ESC:
			var seq string
			seq, _, consumed, _ = ansi.DecodeSequence(text, ansi.NormalState, nil)
			if ansi.HasCsiPrefix(seq) && strings.HasSuffix(seq, "m") {
				current.applySGR(seq[2:len(seq)-1], base)
			}
		default:
			if consumed < 0 {
				consumed = len(text)
			}
			if current.isReversed {
				column = g.DrawText(column, y, text[:consumed], current.bg, current.fg)
			} else {
				column = g.DrawText(column, y, text[:consumed], current.fg, current.bg)
			}
		}
		text = text[max(consumed, 1):]
	}
}

// textStyle is the SGR state that DrawStyledText tracks.
type textStyle struct {
	fg, bg     ColourIndex
	isReversed bool
}

// applySGR updates s with the parameters of one SGR sequence. A reset parameter restores the values of base.
func (s *textStyle) applySGR(params string, base textStyle) {
	hasMore := true
	readParam := func() (param string) {
		param, params, hasMore = strings.Cut(params, ";")
		return param
	}
	readColour := func(previous ColourIndex) ColourIndex {
		if readParam() != "5" {
			_, _, _ = readParam(), readParam(), readParam() // skips an RGB colour, which has no palette index
			return previous
		}
		index, _ := strconv.Atoi(readParam())
		return ColourIndex(index)
	}
	for hasMore {
		switch readParam() {
		case "", "0":
			*s = base
		case "7":
			s.isReversed = true
		case "27":
			s.isReversed = false
		case "38":
			s.fg = readColour(s.fg)
		case "39":
			s.fg = base.fg
		case "48":
			s.bg = readColour(s.bg)
		case "49":
			s.bg = base.bg
		case "58":
			readColour(0) // skips an underline colour
		}
	}
}
