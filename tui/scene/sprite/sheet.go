package sprite

import (
	_ "embed" // enables the go:embed directives of the sprite sheets
	"math/bits"
	"slices"
	"strings"
	"sync"

	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/term"
)

// The sprite sheets. The header of each file describes its format.
var (
	//go:embed sprites.txt
	colourSheet string
	//go:embed sprites_ascii.txt
	asciiSheet string
)

// poseNames holds the name of each Pose in an entry's heading.
var poseNames = [poseCount]string{"", "walk", "leap", "climb", "fire"}

// legend maps each character of colourSheet to the colour of its quadrant. A character with a glyph replaces the block
// element of its whole cell.
var legend = map[rune]struct {
	colour term.ColourIndex
	glyph  canvas.Glyph
}{
	'.': {colour: transparent},
	'a': {colour: accentPlaceholder},
	'H': {colour: helmetPlaceholder},
	'V': {colour: visorPlaceholder},
	'B': {colour: suitPlaceholder},

	'w': {colour: palette.White}, 'k': {colour: palette.Soot},
	's': {colour: palette.Steel}, 'd': {colour: palette.SteelDark},
	'c': {colour: palette.Human}, 'n': {colour: palette.Navy},
	'y': {colour: palette.Gold}, 'Y': {colour: palette.Sun},
	'r': {colour: palette.Flame}, 'b': {colour: palette.Bone},
	't': {colour: palette.Glow}, 'T': {colour: palette.GlowDark},
	'f': {colour: palette.Flesh}, 'F': {colour: palette.FleshDark},
	'l': {colour: palette.FleshLit}, 'p': {colour: palette.FleshPale},
	'u': {colour: palette.Shell}, 'U': {colour: palette.ShellLit},
	'g': {colour: palette.Acid}, 'G': {colour: palette.AcidDark},

	'+': {palette.Human, canvas.Glyph{'┼', '┼'}},
	'=': {palette.Soot, canvas.Glyph{'≡', '≡'}},
	'-': {palette.White, canvas.Glyph{'━', '═'}},
	'!': {palette.Steel, canvas.Glyph{'╽', '│'}},
	'7': {palette.Steel, canvas.Glyph{'┬', '┬'}},
	'>': {palette.White, canvas.Glyph{'►', '►'}},
	'<': {palette.White, canvas.Glyph{'◄', '◄'}},
	'o': {palette.Void, canvas.Glyph{'●', '•'}},
	'*': {palette.Acid, canvas.Glyph{'●', '•'}},
	'@': {palette.Flame, canvas.Glyph{'●', '•'}},
	':': {palette.Acid, canvas.Glyph{'°', '°'}},
	'(': {accentPlaceholder, canvas.Glyph{'(', '('}},
	')': {accentPlaceholder, canvas.Glyph{')', ')'}},
}

// loadSprites returns all sprites by name. It parses the sheets on the first call.
var loadSprites = sync.OnceValue(func() map[string]*Sprite {
	sprites := map[string]*Sprite{}
	parseSheet(sprites, colourSheet, canvas.StyleUnicode, compileColourFrame)
	parseSheet(sprites, colourSheet, canvas.StyleConsole, compileColourFrame)
	parseSheet(sprites, asciiSheet, canvas.StyleASCII, compileASCIIFrame)
	return sprites
})

// frameCompiler converts the characters of one frame of a sheet to a Frame for style.
type frameCompiler func(rows [][]rune, style canvas.Style) Frame

// parseSheet adds the frames of sheet to sprites, under style. The sheets are embedded, so malformed input panics.
func parseSheet(sprites map[string]*Sprite, sheet string, style canvas.Style, compileFrame frameCompiler) {
	for _, entry := range strings.Split(strings.ReplaceAll(sheet, "\r", ""), "\n= ")[1:] {
		lines := strings.Split(strings.TrimRight(entry, "\n"), "\n")
		name, poseName, _ := strings.Cut(lines[0], " ")
		if sprites[name] == nil {
			sprites[name] = new(Sprite)
		}
		frames := &sprites[name].frames[style][slices.Index(poseNames[:], poseName)]
		for frameIndex := range strings.Fields(lines[1]) {
			var rows [][]rune
			for _, line := range lines[1:] {
				rows = append(rows, []rune(strings.Fields(line)[frameIndex]))
			}
			*frames = append(*frames, compileFrame(rows, style))
		}
	}
}

// buildOriginalAndMirroredRows returns rows and their horizontal mirror image, in which brackets and slashes are
// reversed too.
func buildOriginalAndMirroredRows(rows [][]rune) [2][][]rune {
	const mirrorPairs = `()<>[]{}/\`
	mirrored := make([][]rune, len(rows))
	for y, row := range rows {
		for _, r := range slices.Backward(row) {
			if i := strings.IndexRune(mirrorPairs, r); i >= 0 {
				r = rune(mirrorPairs[i^1])
			}
			mirrored[y] = append(mirrored[y], r)
		}
	}
	return [2][][]rune{rows, mirrored}
}

// compileASCIIFrame converts rows of one character per cell. Both vertical alignments share the same cells.
func compileASCIIFrame(rows [][]rune, _ canvas.Style) Frame {
	frame := Frame{widthCols: len(rows[0]), heightPixels: 2 * len(rows)}
	for facing, rows := range buildOriginalAndMirroredRows(rows) {
		var cells []frameCell
		for y, row := range rows {
			for x, r := range row {
				if r != '.' {
					cells = append(cells, frameCell{int8(x), int8(y + 1 - len(rows)), r, palette.Text, palette.Void})
				}
			}
		}
		frame.cells[facing] = [2][]frameCell{cells, cells}
	}
	return frame
}

// compileColourFrame converts rows of one legend character per quadrant, for each facing and vertical alignment.
func compileColourFrame(rows [][]rune, style canvas.Style) Frame {
	frame := Frame{widthCols: len(rows[0]) / 2, heightPixels: len(rows)}
	for facing, rows := range buildOriginalAndMirroredRows(rows) {
		for alignment := range 2 {
			for row, topY := 0, len(rows)-2+alignment; topY >= -1; row, topY = row-1, topY-2 {
				for col := range frame.widthCols {
					characters := [4]rune{'.', '.', '.', '.'}
					for i := range characters {
						if y := topY + i/2; y >= 0 && y < len(rows) {
							characters[i] = rows[y][2*col+i%2]
						}
					}
					if cell := compileCell(characters, style); cell.fg != transparent {
						cell.col, cell.row = int8(col), int8(row)
						frame.cells[facing][alignment] = append(frame.cells[facing][alignment], cell)
					}
				}
			}
		}
	}
	return frame
}

// compileCell converts the legend characters of four quadrants, in row-major order, to a cell. A cell has only two
// colours. A legend glyph takes the foreground, and any transparent quadrant the background; the remaining colours are
// normally those that cover the most quadrants.
func compileCell(characters [4]rune, style canvas.Style) frameCell {
	cell := frameCell{fg: transparent, bg: transparent}
	var coverage [256]canvas.Quadrants // the quadrants that each colour index covers
	var colours []term.ColourIndex
	for i, character := range characters {
		entry := legend[character]
		if entry.glyph[style] != 0 {
			cell.glyph = entry.glyph[style]
			cell.fg = entry.colour
			continue
		}
		if coverage[entry.colour] == 0 && entry.colour != transparent {
			colours = append(colours, entry.colour)
		}
		coverage[entry.colour] |= 1 << i
	}
	slices.SortStableFunc(colours, func(a, b term.ColourIndex) int {
		return bits.OnesCount8(uint8(coverage[b])) - bits.OnesCount8(uint8(coverage[a]))
	})
	colours = append(colours, transparent, transparent)
	switch {
	case cell.glyph != 0 && characters[0] == '+':
		cell.bg = palette.Navy
	case cell.glyph != 0:
		cell.bg = colours[0]
	case coverage[transparent] != 0:
		cell.glyph = (canvas.WholeCell &^ coverage[transparent]).ToRune(style)
		cell.fg = colours[0]
	default:
		cell.glyph = coverage[colours[0]].ToRune(style)
		cell.fg = colours[0]
		cell.bg = colours[1]
	}
	return cell
}
