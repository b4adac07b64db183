package scene

import (
	"image"

	"infection/game"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/tui/scene/sprite"
	"infection/tui/scene/tiles"
	"infection/world"
)

// drawTitleScene fills c with a generated map whose surface is at groundRow. The human base is on the left. The virus
// occupies the block columns from virusX onward, and one of its tendrils ends at tendrilTip.
func drawTitleScene(c *canvas.Canvas, groundRow, virusX int, tendrilTip world.Pos) {
	width, height := (c.Window().Max.X+1)/2, c.Window().Max.Y // the generated map's size, in blocks
	baseX := (width-virusX)/2 + 1
	mapInfo := &game.MapInfo{LanderPos: world.Pos{X: baseX + 11, Y: groundRow - 1}, SurfaceRows: make([]int, width)}
	worldMap := world.NewMutableMap(width+1, height+1, world.Air)
	for x := range worldMap.Width {
		mapInfo.SurfaceRows[min(x, width-1)] = groundRow
		for y := groundRow; y < worldMap.Height; y++ {
			worldMap.Set(world.Pos{X: x, Y: y}, world.Block{Kind: selectTitleGroundKind(x, y-groundRow)})
		}
	}
	for x := 2; x < width; x++ {
		switch hash := hashnoise.Hash(x, 12) >> 8; {
		case x%11 == 3 && (x < baseX-7 || x > baseX+9) && x < virusX-22:
			addTree(worldMap, world.Pos{X: x, Y: groundRow - 1})
		case hash%3 == 0:
			worldMap.Set(world.Pos{X: x, Y: groundRow - 1}, world.Block{Kind: world.Tuft})
		}
	}
	caveFloor := world.Pos{X: width / 3, Y: (groundRow+height)/2 + 3}
	hasCave := height-groundRow >= 10
	if hasCave {
		addCave(worldMap, caveFloor, width/6)
	}
	core := world.Pos{X: (virusX + width) / 2, Y: min(groundRow+(height-groundRow)/2, height-2)}
	for i, tip := range []world.Pos{
		tendrilTip,
		{X: width - 2, Y: groundRow - 5},
		{X: caveFloor.X + 4, Y: min(caveFloor.Y-1, height-2)},
		{X: virusX - 3, Y: groundRow + 2},
		{X: width - 1, Y: height - 1},
	} {
		addTendril(worldMap, core, tip, i)
	}
	tiles.DrawUncached(c, worldMap.Freeze(), mapInfo, tiles.PatternNone)

	colours := buildSpriteColours(nil)
	drawSprite := func(name string, col, floorRow int, facing int8) {
		sprite.Find(name).SelectFrame(c.Style(), sprite.PoseIdle, 0).Draw(c, image.Pt(col, 2*floorRow), facing, &colours)
	}
	drawSprite("core", 2*core.X+1, core.Y+2, 1)
	drawSprite("lander", 2*baseX-2, groundRow, 1)
	drawSprite("soldier", 2*baseX+6, groundRow, 1)
	drawSprite("drone", 2*baseX+7, groundRow-3, 1)
	drawSprite("spitter", 2*virusX+2, groundRow, -1)
	drawSprite("spore", 2*virusX+3, groundRow-6, -1)
	if hasCave {
		drawBeam(c, caveFloor.Add(-2, -1).TopLeft(), caveFloor.Add(4, -1).TopLeft(), nil, 0)
		drawSprite("vent", 2*caveFloor.X-12, caveFloor.Y, 1)
		drawSprite("miner", 2*caveFloor.X-5, caveFloor.Y, 1)
	}
	if baseX > 8 {
		drawSprite("solar", 2*baseX-11, groundRow, 1)
		drawSprite("turret", 2*baseX+13, groundRow, 1)
		drawSprite("crawler", 2*virusX+8, groundRow, -1)
	}
}

// selectTitleGroundKind returns the title scene's block kind in column x, depth rows below the surface.
func selectTitleGroundKind(x, depth int) world.BlockKind {
	switch {
	case depth == 0:
		return world.Grass
	case depth <= 1+hashnoise.SampleCurve(x, 4, 3, 8):
		return world.Dirt
	case depth > 3 && hashnoise.SampleCurve(x+depth&1, 3, 100, depth/2) > 94:
		return world.Ore
	}
	return world.Stone
}

// addTree adds a tree whose lowest trunk block is base.
func addTree(worldMap *world.MutableMap, base world.Pos) {
	for height, radius := range [...]int{0, 0, 0, 2, 2, 1} {
		kind := world.Leaves
		if radius == 0 {
			kind = world.Trunk
		}
		for dx := -radius; dx <= radius; dx++ {
			worldMap.Set(base.Add(dx, -height), world.Block{Kind: kind})
		}
	}
}

// addCave fills a dome with air, above the row of floorCentre and radius blocks to each side of it.
func addCave(worldMap *world.MutableMap, floorCentre world.Pos, radius int) {
	for dx := -radius; dx <= radius; dx++ {
		for height := range min((radius-world.Abs(dx))/2+1, 4+hashnoise.SampleCurve(dx, 3, 2, 9)) {
			worldMap.Set(floorCentre.Add(dx, -1-height), world.Block{Kind: world.Air})
		}
	}
}

// addTendril adds flesh along a pseudo-random path from start, exclusive, to end. The seed selects the path.
func addTendril(worldMap *world.MutableMap, start, end world.Pos, seed int) {
	position := start
	for step := 0; position != end; step++ {
		// Noise deflects the heading to either side of end, by less as end gets nearer.
		deflection := min(position.ManhattanDistance(end)/2, 5)
		remainingX, remainingY := end.X-position.X, end.Y-position.Y
		dx := remainingX + (hashnoise.SampleCurve(step, 3, 200, seed)-100)*deflection*world.Abs(remainingY)/400
		dy := remainingY + (hashnoise.SampleCurve(step, 4, 200, -seed)-100)*deflection*world.Abs(remainingX)/600
		if int(hashnoise.Hash(step, seed)>>8)%max(world.Abs(dx)+world.Abs(dy), 1) < world.Abs(dx) {
			position.X += world.Sign(dx)
		} else {
			position.Y += world.Sign(dy)
		}
		worldMap.Set(position, world.Block{Kind: world.Flesh})
	}
}
