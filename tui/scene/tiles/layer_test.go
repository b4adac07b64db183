package tiles

import (
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/tui/scene/canvas"
	"infection/tui/term"
	"infection/world"
)

// newTestView returns a spectator's view of a new match on a map of stone.
func newTestView() *game.View {
	worldMap := world.NewMutableMap(64, 40, world.Stone).Freeze()
	snapshot := &game.Snapshot{MapInfo: &game.MapInfo{SurfaceRows: make([]int, worldMap.Width)}, Map: worldMap}
	return snapshot.NewSpectatorView()
}

func drawLayer(layer *Layer, view *game.View, depth term.ColourDepth) {
	grid := term.NewGrid(80, 24)
	c := canvas.New(grid, image.Rect(0, 0, grid.W, grid.H), image.Pt(6, -3), depth)
	layer.Draw(&c, view)
}

func TestLayersOfOneMatchShareTiles(t *testing.T) {
	cache := NewCache()
	view := newTestView()
	first, second := NewLayer(cache), NewLayer(cache)
	drawLayer(first, view, term.TrueColour)
	drawLayer(second, view, term.Colours256)
	assert.NotEmpty(t, first.tiles)
	assert.True(t, slices.Equal(first.tiles, second.tiles), "the layers hold different tile pointers")

	first.Close()
	drawLayer(second, newTestView(), term.Colours256)
	assert.Equal(t, 1, cache.Len(), "cached maps after one layer closed and the other switched matches")
}
