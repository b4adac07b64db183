package scene

import (
	"image"
	"strings"

	"infection/game"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/sprite"
	"infection/tui/scene/tiles"
	"infection/tui/term"
	"infection/world"
)

// The size of a swatch, in cells.
const (
	SwatchWidth  = 14
	SwatchHeight = 2
)

// DrawSwatch draws a preview of look, with its top left corner at x, y of grid. look is the stored name of a suit, a
// flesh pattern, a beam or a favourite colour.
func DrawSwatch(grid *term.Grid, x, y int, depth term.ColourDepth, look string) {
	c := canvas.New(grid, image.Rect(x, y, x+SwatchWidth, y+SwatchHeight), image.Point{}, depth)
	grid.FillRect(x, y, SwatchWidth, SwatchHeight, canvas.NewSolidCell(palette.Cave))
	player := &game.PlayerInfo{Look: game.Look{Suit: look, Beam: look}}
	switch category, _, _ := strings.Cut(look, "_"); category {
	case "flesh":
		worldMap := world.NewMutableMap(SwatchWidth/2, SwatchHeight, world.Air)
		addTendril(worldMap, world.Pos{X: -1, Y: 1}, world.Pos{X: 3, Y: 1}, 0)
		addTendril(worldMap, world.Pos{X: 2}, world.Pos{X: SwatchWidth/2 - 1}, 0)
		tiles.DrawUncached(&c, worldMap.Freeze(), &game.MapInfo{SurfaceRows: []int{0}}, tiles.ParsePattern(look))
		return
	case "beam":
		muzzle := world.Pos{X: 2, Y: 1}.TopLeft()
		drawBeam(&c, muzzle, muzzle.Add(world.Vec{X: world.FromBlocks(SwatchWidth / 2)}), player, 0)
	case "suit":
	default:
		player.Look.Colour = look
	}
	colours := buildSpriteColours(player)
	for i, class := range []string{"soldier", "miner", "engineer"} {
		if i == 0 || !strings.HasPrefix(look, "beam") {
			spriteFrame := sprite.Find(class).SelectFrame(c.Style(), sprite.PoseIdle, 0)
			spriteFrame.Draw(&c, image.Pt(2+5*i, 2*SwatchHeight), 1, &colours)
		}
	}
}
