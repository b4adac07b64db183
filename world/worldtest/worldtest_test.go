package worldtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/world"
	"infection/world/worldtest"
)

func TestParseMapIgnoresIndentationAndPads(t *testing.T) {
	m := worldtest.ParseMap(`
		 f
		g#o
	`).Freeze()
	assert.Equal(t, ".f.X\ng#oX\nXXXX", worldtest.FormatMap(m, world.Pos{}, world.Pos{X: 3, Y: 2}))
}

func TestEveryBlockKindRoundTrips(t *testing.T) {
	for kind := range world.BlockKindCount {
		text := worldtest.FormatMap(world.NewMutableMap(1, 1, kind).Freeze(), world.Pos{}, world.Pos{})
		assert.NotEqual(t, "\x00", text, "%v has no glyph", kind)
		assert.Equal(t, kind, worldtest.ParseMap(text).At(world.Pos{}).Kind, "glyph %q", text)
	}
}

func TestParseMapPanicsOnUnknownGlyph(t *testing.T) {
	assert.PanicsWithValue(t, `worldtest: unknown glyph '!' at column 1, row 0`, func() { worldtest.ParseMap("#!") })
}
