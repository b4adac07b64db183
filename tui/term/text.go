package term

import (
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// maxClusterBytes is large enough for the longest emoji sequence, and limits runs of combining marks.
const maxClusterBytes = 36

// DrawText writes one line of unstyled text from x, y and returns the column after it. It omits control and invisible
// characters, and shows invalid UTF-8 as U+FFFD.
func (g *Grid) DrawText(x, y int, text string, fg, bg ColourIndex) int {
	blank := NewCell(' ', fg, bg)
	var row []Cell
	if g.containsCell(0, y) {
		row = g.Row(y)
	}
	for text != "" {
		if text[0] >= ' ' && text[0] <= '~' && (len(text) == 1 || text[1] < utf8.RuneSelf) {
			if uint(x) < uint(len(row)) {
				row[x] = blank.withGlyph(rune(text[0]))
			}
			x++
			text = text[1:]
			continue
		}
		cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(cluster):]
		if !utf8.ValidString(cluster) {
			cluster = string(utf8.RuneError)
			width = 1
		}
		if width == 0 || !isVisibleCluster(cluster) {
			continue
		}
		if g.containsCell(x, y) {
			g.Set(x, y, blank.withGlyph(g.convertClusterToGlyph(cluster)))
		}
		x++
		if width > 1 {
			g.Set(x, y, blank.withGlyph(wideTailGlyph))
			x++
		}
	}
	return x
}

// isVisibleCluster reports whether the first rune of cluster is printable: not a control, format or separator
// character, or a noncharacter.
func isVisibleCluster(cluster string) bool {
	r, _ := utf8.DecodeRuneInString(cluster)
	return isSingleWidth(r) ||
		!unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}

// isSingleWidth reports whether r is in a range known to be one column wide on all terminals.
func isSingleWidth(r rune) bool {
	switch {
	case r < 0x300: // Latin
		return r >= ' ' && r <= '~' || r >= 0xA0 && r != 0xAD
	case r >= 0x2500 && r <= 0x25FC: // boxes, blocks and shapes
		return true
	case r >= 0x390 && r <= 0x482: // Greek and Cyrillic
		return r != 0x3A2
	case r >= 0x2010 && r <= 0x2027, r >= 0x2030 && r <= 0x205E: // punctuation
		return true
	case r >= 0x2190 && r <= 0x28FF: // arrows, mathematics and symbols, among which are some emoji
		return r <= 0x2319 || ansi.StringWidth(string(r)) == 1
	}
	return false
}

// convertClusterToGlyph returns the glyph for cluster: its rune if that fits in a cell, otherwise an interned index. A
// cluster longer than maxClusterBytes is truncated to its first rune.
func (g *Grid) convertClusterToGlyph(cluster string) rune {
	r, size := utf8.DecodeRuneInString(cluster)
	if len(cluster) > maxClusterBytes {
		cluster = cluster[:size]
	}
	if size == len(cluster) && r < unknownGlyph {
		return r
	}
	return g.internCluster(cluster)
}
