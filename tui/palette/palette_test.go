package palette

import (
	"image/color"
	"math"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"

	"infection/tui/term"
)

// computeContrastRatio returns the ratio of the luminances of a and b, as WCAG defines it.
func computeContrastRatio(a, b color.Color) float64 {
	computeLuminance := func(c color.Color) float64 {
		toLinear := func(channel uint32) float64 { return math.Pow((float64(channel)/0xFFFF+0.055)/1.055, 2.4) }
		red, green, blue, _ := c.RGBA()
		return 0.2126*toLinear(red) + 0.7152*toLinear(green) + 0.0722*toLinear(blue) + 0.05
	}
	return max(computeLuminance(a)/computeLuminance(b), computeLuminance(b)/computeLuminance(a))
}

func TestInterfaceColoursHaveSufficientContrast(t *testing.T) {
	// Each pair is a foreground and a background colour.
	pairs := [][2]term.ColourIndex{{Background, Human}, {Background, Virus}, {Background, Text}}
	for fg := Text; fg <= Pink; fg++ {
		for _, bg := range []term.ColourIndex{Background, Panel, Raised} {
			pairs = append(pairs, [2]term.ColourIndex{fg, bg})
		}
	}
	toRGBA := func(c term.Colour) color.Color {
		return color.RGBA{uint8(c.RGB >> 16), uint8(c.RGB >> 8), uint8(c.RGB), 0xFF}
	}
	for _, pair := range pairs {
		fg, bg := colours[pair[0]], colours[pair[1]]
		trueColourRatio := computeContrastRatio(toRGBA(fg), toRGBA(bg))
		indexedRatio := computeContrastRatio(ansi.IndexedColor(fg.Index256), ansi.IndexedColor(bg.Index256))
		assert.GreaterOrEqual(t, trueColourRatio, 3.0, "colour %d on %d in truecolor", pair[0], pair[1])
		assert.GreaterOrEqual(t, indexedRatio, 3.0, "colour %d on %d at 256 colours", pair[0], pair[1])
		// Each terminal defines its own 16 colours, so those are only required to differ.
		assert.NotEqual(t, bg.Index16&7, fg.Index16, "colour %d on %d at 16 colours", pair[0], pair[1])
	}
}

func TestEveryColourIndexIsDefined(t *testing.T) {
	for i, colour := range colours {
		assert.NotZero(t, colour.RGB, "RGB value of colour %d", i)
		assert.GreaterOrEqual(t, colour.Index256, uint8(16), "256-colour value of colour %d", i)
	}
}
