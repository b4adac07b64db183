package loadtest

import (
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/palette" //nolint:depguard // the test feeds the screen parser with the real encoder
	"infection/tui/term"    //nolint:depguard // the test feeds the screen parser with the real encoder
)

// The camera moves at random over a map of random glyphs, so that the encoder uses each of its shift, scroll and patch
// sequences.
func TestScreenReproducesEncodedGrid(t *testing.T) {
	const cols, rows, scrollTop, scrollBottom = 80, 24, 1, 20
	rng := rand.New(rand.NewPCG(1, 2))
	glyphs := []rune("ab  [x]│▸●")
	backgrounds := [...]term.ColourIndex{palette.Background, palette.Panel}
	var glyphMap [64][256]rune
	for y := range glyphMap {
		for x := range glyphMap[y] {
			glyphMap[y][x] = glyphs[rng.IntN(len(glyphs))]
		}
	}
	encoder := term.NewEncoder(palette.New(), term.Target{Depth: term.Colours256, CanShiftRows: true})
	grid := term.NewGrid(cols, rows)
	hint := term.ScrollHint{Top: scrollTop, Bottom: scrollBottom}
	s := newScreen(windowSize{cols, rows})
	s.parseOutput([]byte(term.EnterSequence + term.DetectCapabilities("xterm", nil).Queries))
	for frameIndex := range 300 {
		hint.CameraX += rng.IntN(7) - 3
		hint.CameraY += rng.IntN(5) - 2
		for range 40 {
			glyphMap[rng.IntN(len(glyphMap))][rng.IntN(len(glyphMap[0]))] = glyphs[rng.IntN(len(glyphs))]
		}
		var expectedLines []string
		for y := range rows {
			line := make([]byte, cols)
			for x := range cols {
				glyph := glyphMap[y][x]
				if y >= scrollTop && y < scrollBottom {
					glyph = glyphMap[(y+hint.CameraY)&63][(x+hint.CameraX)&255]
				}
				grid.Set(x, y, term.NewCell(glyph, palette.Text, backgrounds[glyph%2]))
				line[x] = convertToASCII(glyph)
			}
			expectedLines = append(expectedLines, string(line))
		}
		output, _ := encoder.Encode(nil, grid, hint, 0)
		splitIndex := rng.IntN(len(output) + 1)
		s.parseOutput(output[:splitIndex])
		s.parseOutput(output[splitIndex:])
		require.Equal(t, strings.Join(expectedLines, "\n"), s.String(), "frame %d", frameIndex)
	}
}

func TestScreenFindsCursorOnlyInsideArea(t *testing.T) {
	s := newScreen(windowSize{80, 24})
	s.parseOutput([]byte("\x1b[5;11H[]\x1b[9;11H[bot]"))
	for area, expected := range map[image.Rectangle]bool{
		image.Rect(10, 4, 11, 5):   true,
		image.Rect(-9, -9, 99, 99): true,
		image.Rect(11, 0, 80, 24):  false,
		image.Rect(0, 5, 80, 24):   false,
	} {
		assert.Equal(t, expected, s.hasCursorIn(area), "area %v", area)
	}
}
