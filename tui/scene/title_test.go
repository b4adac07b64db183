package scene

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/palette"
	"infection/tui/term"
)

func TestTitleFillsGridAndKeepsLogoOutsideMenuArea(t *testing.T) {
	for _, size := range []image.Point{{80, 24}, {81, 25}, {120, 40}, {80, 120}, {400, 24}, {240, 67}, {400, 120}} {
		grid := term.NewGrid(size.X, size.Y)
		menuArea, _ := DrawTitle(grid, term.Colours256, true)
		assert.Equal(t, image.Pt(40, 12), menuArea.Size(), "grid size %v", size)
		assert.True(t, menuArea.Inset(-1).In(image.Rectangle{Max: size}), "grid size %v: no margin at %v", size, menuArea)
		for i, cell := range grid.Cells() {
			position := image.Pt(i%grid.W, i/grid.W)
			isLogo := cell.FG() == palette.Virus || cell.FG() == palette.Glass
			require.NotZero(t, cell, "grid size %v: cell %v was not drawn", size, position)
			require.False(t, isLogo && position.In(menuArea), "grid size %v: the menu covers logo cell %v", size, position)
		}
	}
}
