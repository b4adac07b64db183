// Package worldtest converts between maps and text, for tests. Each character is one block:
//
//	. or space  air     #  stone    d  dirt     g  grass    o  ore
//	X  bedrock          W  wall     f  flesh    s  shell    H  heart
//	^  spike            "  tuft     ,  flower   |  trunk    *  leaves
//	?  unknown
package worldtest

import (
	"fmt"
	"strings"

	"infection/world"
)

func getGlyphTable() [world.BlockKindCount]byte {
	return [...]byte{
		world.Unknown: '?', world.Air: '.', world.Tuft: '"', world.Flower: ',',
		world.Trunk: '|', world.Leaves: '*', world.Spike: '^', world.Grass: 'g',
		world.Dirt: 'd', world.Stone: '#', world.Ore: 'o', world.Bedrock: 'X',
		world.Wall: 'W', world.Flesh: 'f', world.Shell: 's', world.CoreBody: 'H',
	}
}

// ParseMap returns the map that text describes, with one line per row. Tabs, and empty lines at either end, are
// ignored, so that a raw string may be indented. Short lines are padded with air, and the map is padded to whole chunks
// with bedrock. It panics on an unknown character.
func ParseMap(text string) *world.MutableMap {
	rows := strings.Split(strings.Trim(strings.ReplaceAll(text, "\t", ""), "\n"), "\n")
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	glyphs := getGlyphTable()
	blockMap := world.NewMutableMap(width, len(rows), world.Bedrock)
	for y, row := range rows {
		for x, glyph := range strings.ReplaceAll(row, " ", ".") + strings.Repeat(".", width-len(row)) {
			kind := strings.IndexRune(string(glyphs[:]), glyph)
			if kind < 0 {
				panic(fmt.Sprintf("worldtest: unknown glyph %q at column %d, row %d", glyph, x, y))
			}
			blockMap.Set(world.Pos{X: x, Y: y}, world.Block{Kind: world.BlockKind(kind)})
		}
	}
	return blockMap
}

// FormatMap returns the blocks from first to last, inclusive, as text, with a dot for air and a newline between rows.
func FormatMap(m *world.Map, first, last world.Pos) string {
	glyphs := getGlyphTable()
	var text strings.Builder
	for y := first.Y; y <= last.Y; y++ {
		if y > first.Y {
			text.WriteByte('\n')
		}
		for x := first.X; x <= last.X; x++ {
			text.WriteByte(glyphs[m.At(world.Pos{X: x, Y: y}).Kind])
		}
	}
	return text.String()
}
