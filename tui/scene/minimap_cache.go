package scene

import (
	"slices"

	"infection/game"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/tiles"
	"infection/tui/term"
	"infection/world"
)

// minimapCache holds the rendered terrain of one viewer's minimap.
type minimapCache struct {
	minimap Minimap
	style   canvas.Style
	mapInfo *game.MapInfo  // the cached match's MapInfo; a different pointer means a different match
	chunks  []*world.Chunk // the chunks that grid shows
	grid    term.Grid
}

// renderChangedChunks renders the cells of the chunks that changed in view, or all cells if minimap, style or the match
// changed.
func (c *minimapCache) renderChangedChunks(minimap Minimap, view *game.View, style canvas.Style) {
	if minimap != c.minimap || style != c.style || view.MapInfo != c.mapInfo {
		c.minimap = minimap
		c.style = style
		c.mapInfo = view.MapInfo
		c.chunks = make([]*world.Chunk, len(view.Map.Chunks()))
		c.grid.Resize(minimap.Area.Dx(), minimap.Area.Dy())
	}
	if slices.Equal(c.chunks, view.Map.Chunks()) {
		return
	}
	chunksPerRow := view.Map.SizeInChunks().X
	for i, chunk := range view.Map.Chunks() {
		if chunk == c.chunks[i] {
			continue
		}
		c.chunks[i] = chunk
		topLeft := world.PosFromChunk(world.Pos{X: i % chunksPerRow, Y: i / chunksPerRow}, 0)
		first := minimap.convertBlockToCell(topLeft)
		last := minimap.convertBlockToCell(topLeft.Add(world.ChunkSize, world.ChunkSize))
		for row := first.Y; row <= last.Y; row++ {
			for col := first.X; col <= last.X; col++ {
				c.grid.Set(col, row, c.renderCell(view.Map, col, row))
			}
		}
	}
}

// minimapBlocks holds the minimap appearance of each block kind. A pixel that covers several blocks shows the one with
// the highest priority, so that a thin tendril or tunnel stays visible.
var minimapBlocks = [world.BlockKindCount]struct {
	priority  uint8
	colour    term.ColourIndex
	asciiRune rune
}{
	world.Unknown:  {0, palette.Void, ' '},
	world.Bedrock:  {1, palette.Bedrock, 'X'},
	world.Stone:    {2, palette.Rock + 2, '#'},
	world.Dirt:     {3, palette.Dirt, ':'},
	world.Ore:      {4, palette.Ore, '$'},
	world.Air:      {5, palette.CaveMark, ' '},
	world.Tuft:     {5, palette.CaveMark, ' '},
	world.Flower:   {5, palette.CaveMark, ' '},
	world.Spike:    {5, palette.CaveMark, '^'},
	world.Trunk:    {6, palette.Bark, '|'},
	world.Leaves:   {6, palette.Leaf, '&'},
	world.Grass:    {7, palette.Grass, '"'},
	world.Wall:     {8, palette.White, '='},
	world.Flesh:    {9, palette.Flesh, 'o'},
	world.Shell:    {9, palette.Shell, 'O'},
	world.CoreBody: {9, palette.FleshLit, 'O'},
}

// renderCell returns the minimap cell col, row, which shows two pixels, or in ASCII the one with the higher priority.
func (c *minimapCache) renderCell(worldMap *world.Map, col, row int) term.Cell {
	topKind, topColour := c.samplePixel(worldMap, col, 2*row)
	bottomKind, bottomColour := c.samplePixel(worldMap, col, 2*row+1)
	if c.style != canvas.StyleASCII {
		return term.NewCell('▀', topColour, bottomColour)
	}
	kind := topKind
	if minimapBlocks[bottomKind].priority > minimapBlocks[topKind].priority {
		kind = bottomKind
	}
	return term.NewCell(minimapBlocks[kind].asciiRune, palette.Text, palette.Void)
}

// samplePixel returns the kind and colour of the highest-priority block that the minimap pixel x, y covers. The colour
// is palette.Disconnected for a disconnected block, and the sky's for open space above the surface.
func (c *minimapCache) samplePixel(worldMap *world.Map, x, y int) (world.BlockKind, term.ColourIndex) {
	width, height := c.grid.W, 2*c.grid.H
	first := world.Pos{X: x * worldMap.Width / width, Y: y * worldMap.Height / height}
	end := world.Pos{X: max((x+1)*worldMap.Width/width, first.X+1), Y: max((y+1)*worldMap.Height/height, first.Y+1)}
	priorityBlock := worldMap.At(first)
	for position := first; position.Y < end.Y; position.Y++ {
		for position.X = first.X; position.X < end.X; position.X++ {
			if block := worldMap.At(position); minimapBlocks[block.Kind].priority > minimapBlocks[priorityBlock.Kind].priority {
				priorityBlock = block
			}
		}
	}
	colour := minimapBlocks[priorityBlock.Kind].colour
	switch {
	case priorityBlock.Disconnected:
		colour = palette.Disconnected
	case colour == palette.CaveMark && first.Y < c.mapInfo.SurfaceRows[first.X]:
		colour = tiles.ComputeSkyColour(c.mapInfo.LanderPos.Y - first.Y + tiles.HorizonAltitude + 2)
	}
	return priorityBlock.Kind, colour
}
