package scene

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/tui/scene/tiles"
	"infection/tui/term"
	"infection/world"
)

func TestMinimapMapsCellToDisplayedBlock(t *testing.T) {
	view := newBattleFixture().NewSpectatorView()
	for _, area := range []image.Rectangle{image.Rect(3, 2, 43, 14), image.Rect(0, 1, 200, 60)} {
		grid := term.NewGrid(area.Max.X, area.Max.Y)
		minimap := NewRenderer(tiles.NewCache()).DrawMinimap(grid, area, term.ASCII, view, soldierID, image.Rectangle{})
		x, y, _ := renderToEmulator(grid, term.ASCII).FindText("H")
		block, ok := minimap.BlockAt(x, y)
		assert.True(t, ok, "area %v: the Lander's icon is outside the minimap", area)
		distance := block.ManhattanDistance(world.Pos{X: 16, Y: 13})
		assert.LessOrEqual(t, distance, 3, "area %v: the Lander's icon maps to %v", area, block)

		_, ok = minimap.BlockAt(minimap.Area.Min.X-1, y)
		assert.False(t, ok, "area %v: a cell left of %v maps to a block", area, minimap.Area)
		assert.True(t, minimap.Area.In(area), "the minimap's area %v exceeds %v", minimap.Area, area)
	}
}
