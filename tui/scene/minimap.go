package scene

import (
	"image"

	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/term"
	"infection/world"
)

// Minimap is the placement of a drawn minimap. It converts between grid cells and blocks.
type Minimap struct {
	Area    image.Rectangle // the grid cells that the minimap covers
	mapSize image.Point     // the world map's width and height, in blocks
}

// fitMinimap returns the largest minimap of worldMap with square pixels that fits in area, centred in it.
func fitMinimap(area image.Rectangle, worldMap *world.Map) Minimap {
	cols := max(min(area.Dx(), 2*area.Dy()*worldMap.Width/worldMap.Height), 1)
	size := image.Pt(cols, min(max((cols*worldMap.Height/worldMap.Width+1)/2, 1), area.Dy()))
	topLeft := area.Min.Add(area.Size().Sub(size).Div(2))
	return Minimap{image.Rectangle{topLeft, topLeft.Add(size)}, image.Pt(worldMap.Width, worldMap.Height)}
}

// BlockAt returns the block at the centre of the grid cell col, row. It reports false if the cell is outside m.Area.
func (m Minimap) BlockAt(col, row int) (world.Pos, bool) {
	cell := image.Pt(col, row)
	if !cell.In(m.Area) {
		return world.Pos{}, false
	}
	cell = cell.Sub(m.Area.Min)
	return world.Pos{
		X: (2*cell.X + 1) * m.mapSize.X / (2 * m.Area.Dx()),
		Y: (2*cell.Y + 1) * m.mapSize.Y / (2 * m.Area.Dy()),
	}, true
}

// convertBlockToCell returns the cell that shows block, relative to m.Area.Min and clamped to m.Area.
func (m Minimap) convertBlockToCell(block world.Pos) image.Point {
	scale := func(coordinate, blockCount, cellCount int) int {
		return min(max(coordinate*cellCount/blockCount, 0), cellCount-1)
	}
	return image.Pt(scale(block.X, m.mapSize.X, m.Area.Dx()), scale(block.Y, m.mapSize.Y, m.Area.Dy()))
}

// DrawMinimap fills area of grid with the largest minimap of view that fits, and returns its placement. It outlines
// viewport, the blocks that the camera shows.
func (r *Renderer) DrawMinimap(
	grid *term.Grid, area image.Rectangle, depth term.ColourDepth,
	view *game.View, viewer game.PlayerID, viewport image.Rectangle,
) Minimap {
	if area.Empty() {
		return Minimap{}
	}
	minimap := fitMinimap(area, view.Map)
	r.minimap.renderChangedChunks(minimap, view, canvas.SelectStyle(depth))
	grid.FillRect(area.Min.X, area.Min.Y, area.Dx(), area.Dy(), canvas.NewSolidCell(palette.Background))
	grid.Blit(minimap.Area.Min.X, minimap.Area.Min.Y, &r.minimap.grid)
	c := canvas.New(grid, minimap.Area, image.Point{}, depth)
	minimap.drawViewportOutline(&c, viewport)
	minimap.drawIcons(&c, view, viewer)
	return minimap
}

// drawViewportOutline draws a box along the edge of viewport, which is in blocks.
func (m Minimap) drawViewportOutline(c *canvas.Canvas, viewport image.Rectangle) {
	if viewport.Empty() {
		return
	}
	first, last := m.convertBlockToCell(world.Pos(viewport.Min)), m.convertBlockToCell(world.Pos(viewport.Max).Add(-1, -1))
	for col := first.X + 1; col < last.X; col++ {
		c.DrawRune(col, first.Y, '─', palette.Muted)
		c.DrawRune(col, last.Y, '─', palette.Muted)
	}
	for row := first.Y + 1; row < last.Y; row++ {
		c.DrawRune(first.X, row, '│', palette.Muted)
		c.DrawRune(last.X, row, '│', palette.Muted)
	}
	c.DrawRune(first.X, first.Y, '┌', palette.White)
	c.DrawRune(last.X, first.Y, '┐', palette.White)
	c.DrawRune(first.X, last.Y, '└', palette.White)
	c.DrawRune(last.X, last.Y, '┘', palette.White)
}

// drawIcons marks the buildings, units, crates, vents, rally flags, homes, bodies and alert of view. The viewer's body
// and the alert are drawn last, to cover the others.
func (m Minimap) drawIcons(c *canvas.Canvas, view *game.View, viewer game.PlayerID) {
	drawIcon := func(block world.Pos, icon canvas.Glyph, fg, bg term.ColourIndex) {
		cell := m.convertBlockToCell(block)
		c.SetCell(cell.X, cell.Y, term.NewCell(icon[c.Style()], fg, bg))
	}
	for entity := range view.Entities {
		switch def := view.LookupDef(entity); {
		case def.Role == rules.RoleBuilding:
			drawIcon(entity.Pos.BlockPos(), canvas.Glyph{'■', '■', 'B'}, palette.SelectSideColour(def.Side), palette.Background)
		case def.Role == rules.RoleUnit:
			drawIcon(entity.Pos.BlockPos(), canvas.Glyph{'•', '•', 'u'}, palette.SelectSideColour(def.Side), palette.Background)
		case def.Gear != nil:
			drawIcon(entity.Pos.BlockPos(), canvas.Glyph{'■', '■', '?'}, badges[def.Name].colour, palette.Background)
		}
	}
	for _, vent := range view.Vents {
		drawIcon(vent.Pos.Add(1, 1), ventIcon, selectFactionColour(vent.Faction, palette.Glow), palette.Background)
	}
	for player := range view.Allies {
		if player.HasRallyFlag {
			drawIcon(player.RallyFlag, canvas.Glyph{'►', '►', 'F'}, selectPlayerColour(player.PlayerInfo), palette.Background)
		}
	}
	for entity := range view.Entities {
		switch def := view.LookupDef(entity); {
		case def.Role == rules.RoleHome:
			drawIcon(entity.Pos.BlockPos(), selectHomeIcon(def.Side), palette.Background, palette.SelectSideColour(def.Side))
		case def.Role == rules.RoleBody && entity.Owner != viewer:
			drawIcon(entity.Pos.BlockPos(), bodyIcon, selectPlayerColour(view.FindPlayerInfo(entity.Owner)), palette.Background)
		}
	}
	for player := range view.Allies {
		if body := view.FindEntity(player.BodyID); player.ID == viewer && body != nil {
			drawIcon(body.Pos.BlockPos(), bodyIcon, palette.Background, palette.Text)
		}
	}
	if isAlertVisible(view) {
		drawIcon(view.Alert.Pos, alertIcon, palette.Background, palette.Warning)
	}
}
