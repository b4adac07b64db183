package tiles

import (
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/tui/term"
	"infection/world"
)

// SoilKinds is the set of block kinds that are drawn in soil colours instead of rock colours.
const SoilKinds world.BlockKindSet = 1<<world.Grass | 1<<world.Dirt

const (
	exposingKinds = world.OpenKinds | 1<<world.Spike // a ground block next to one of these is drawn with an edge
	topsoilRows   = 5                                // the depth from which dirt is drawn as clay
	stratumRows   = 14                               // the height of each colour band of rock
)

// material is the three colours of a kind of ground.
type material struct{ highlight, fill, shadow term.ColourIndex }

// selectGroundColours returns the colours for a block of kind that lies dy rows below the current cell. Except for
// bedrock, they darken with depth.
func (r *tileRenderer) selectGroundColours(kind world.BlockKind, dy int) material {
	switch {
	case kind == world.Bedrock:
		return material{palette.Rock + 5, palette.Bedrock, palette.Void}
	case !SoilKinds.Has(kind):
		stratum := (dy - r.computeAltitude() + hashnoise.SampleCurve(r.col, 23, 6, 5) - 4) / stratumRows
		band := palette.Rock + 2 + term.ColourIndex(min(max(stratum, 0), 2))
		return material{max(band-3, palette.Rock), band, band + 2}
	case r.computeDepthBelowSurface()+dy < topsoilRows:
		return material{palette.DirtLit, palette.Dirt, palette.DirtDark}
	}
	return material{palette.ClayLit, palette.Clay, palette.ClayDark}
}

// renderMineralCell renders the current cell of a ground or wall block. In plain ground, exposed corners are rounded,
// an exposed top is highlighted and an exposed bottom is uneven.
func (r *tileRenderer) renderMineralCell(kind world.BlockKind) term.Cell {
	if kind == world.Wall {
		return r.renderWall()
	}
	colours := r.selectGroundColours(kind, 0)
	isTopExposed := r.hasKindAt(0, -1, exposingKinds)
	isBottomExposed := r.hasKindAt(0, 1, exposingKinds)
	isSideExposed := r.hasKindAt(r.cellSide, 0, exposingKinds)
	switch {
	case kind == world.Ore:
		return r.renderOre(colours.shadow)
	case kind == world.Grass && isTopExposed && isSideExposed:
		return canvas.OverlayRune(r.renderLandscape(), r.selectRuneByCellSide('▟', '▙'), palette.Grass)
	case kind == world.Grass:
		return canvas.NewSplitCell(3+int(r.hash%3), colours.fill, palette.Grass)
	case isTopExposed && isSideExposed:
		return canvas.OverlayRune(r.renderBackground(), r.selectRuneByCellSide('▟', '▙'), colours.fill)
	case isBottomExposed && isSideExposed:
		return canvas.OverlayRune(r.renderBackground(), r.selectRuneByCellSide('▜', '▛'), colours.fill)
	case isTopExposed:
		return canvas.NewSplitCell(6+int(r.hash%2), colours.fill, colours.highlight)
	case isBottomExposed:
		return canvas.NewSplitCell(int(r.hash%3), palette.Cave, colours.fill)
	}
	if r.hasKindAt(0, -1, world.GroundKinds) {
		if above := r.selectGroundColours(r.blockAt(0, -1).Kind, -1); above != colours {
			return canvas.NewSplitCell(3+int(r.hash%5), colours.fill, above.fill)
		}
	}
	switch {
	case kind == world.Bedrock:
		return term.NewCell('╱', colours.highlight, colours.fill)
	case !r.isSampledOneIn(15):
		return canvas.NewSolidCell(colours.fill)
	case SoilKinds.Has(kind):
		return term.NewCell(r.selectRandomRune('▪', '·', '▖', '•'), colours.shadow, colours.fill)
	}
	if r.hash>>8%3 == 0 {
		return term.NewCell(r.selectRandomRune('▬', '▪'), colours.fill-1, colours.fill)
	}
	return term.NewCell(r.selectRandomRune('▂', '▬', '▃', '▁'), colours.shadow, colours.fill)
}

// renderOre renders ore on a background of rockColour. One cell in five is animated with a white flash.
func (r *tileRenderer) renderOre(rockColour term.ColourIndex) term.Cell {
	if r.isSampledOneIn(5) {
		r.addCellAnimation(int(r.hash>>8), term.NewCell('◆', palette.White, rockColour))
	}
	if (r.col+r.row)&1 == 0 {
		return term.NewCell('◆', palette.Ore, rockColour)
	}
	return term.NewCell(r.selectRandomRune('▪', '•', '▞'), palette.OreDark, rockColour)
}

// renderWall renders steel plates whose joints are staggered between rows.
func (r *tileRenderer) renderWall() term.Cell {
	if (r.col+r.row)&1 == 0 {
		return term.NewCell('▁', palette.SteelDark, palette.Steel)
	}
	return term.NewCell('▗', palette.SteelDark, palette.Steel)
}

// renderUnexploredCell renders a block that the faction has never seen: black, or shaded if known ground is directly
// above or below it. Shading beside known ground too would cost a colour change on every row that a running player
// reveals.
func (r *tileRenderer) renderUnexploredCell() term.Cell {
	switch {
	case r.hasKindAt(0, -1, SoilKinds) && r.computeDepthBelowSurface() <= topsoilRows+1:
		return term.NewCell('▒', palette.DirtDark, palette.Void)
	case r.hasKindAt(0, -1, world.MineralKinds) || r.hasKindAt(0, 1, world.MineralKinds):
		return term.NewCell('▒', palette.Rock+4, palette.Void)
	}
	return canvas.NewSolidCell(palette.Void)
}

// renderPassableCell renders a block that a body can pass through: air, a plant or a spike.
func (r *tileRenderer) renderPassableCell(kind world.BlockKind) term.Cell {
	if kind == world.Leaves {
		return r.renderLeaves()
	}
	background := r.renderBackground()
	switch {
	case kind == world.Trunk && r.hasKindAt(0, 1, world.GroundKinds):
		return canvas.OverlayRune(background, r.selectRuneByCellSide('▟', '▙'), palette.Bark)
	case kind == world.Trunk:
		return canvas.OverlayRune(background, r.selectRuneByCellSide('▐', '▌'), palette.Bark)
	case kind == world.Spike:
		return canvas.OverlayRune(background, '▲', palette.White)
	case kind == world.Tuft:
		return canvas.OverlayRune(background, r.selectRandomRune('╷', '╻', ',', '▖', '▗'), palette.Grass)
	case kind == world.Flower && r.cellSide < 0:
		petalColour := [...]term.ColourIndex{palette.Yellow, palette.White, palette.Orange}[r.hash%3]
		return canvas.OverlayRune(background, '*', petalColour)
	case kind == world.Flower:
		return canvas.OverlayRune(background, ',', palette.Grass)
	case r.computeDepthBelowSurface() > 1:
		return r.decorateCave(background)
	}
	return background
}

// renderLeaves renders foliage with rounded corners, a light top and a dark bottom.
func (r *tileRenderer) renderLeaves() term.Cell {
	const leafKinds world.BlockKindSet = 1 << world.Leaves
	isTopExposed := !r.hasKindAt(0, -1, leafKinds)
	isBottomExposed := !r.hasKindAt(0, 1, leafKinds)
	isSideExposed := !r.hasKindAt(r.cellSide, 0, leafKinds)
	switch {
	case isTopExposed && isSideExposed:
		return canvas.OverlayRune(r.renderBackground(), r.selectRuneByCellSide('▗', '▖'), palette.LeafLit)
	case isBottomExposed && isSideExposed:
		return canvas.OverlayRune(r.renderBackground(), r.selectRuneByCellSide('▝', '▘'), palette.LeafDark)
	case isTopExposed:
		return canvas.NewSplitCell(1+int(r.hash%4), palette.Leaf, palette.LeafLit)
	case isBottomExposed:
		return canvas.NewSplitCell(3+int(r.hash%4), palette.LeafDark, palette.Leaf)
	case r.isSampledOneIn(3):
		return term.NewCell(r.selectRandomRune('▘', '▝', '▖'), palette.LeafLit, palette.Leaf)
	}
	return canvas.NewSolidCell(palette.Leaf)
}

// decorateCave returns background, for a pseudo-random subset of cells with a decoration: a stalactite under a ceiling,
// a mushroom or moss on a floor, or a mark on the back wall.
func (r *tileRenderer) decorateCave(background term.Cell) term.Cell {
	switch {
	case r.hasKindAt(0, -1, world.GroundKinds) && r.isSampledOneIn(6):
		ceiling := r.selectGroundColours(r.blockAt(0, -1).Kind, -1)
		return canvas.OverlayRune(background, r.selectRandomRune('▘', '▝', '╹'), ceiling.fill)
	case r.hasKindAt(0, 1, world.GroundKinds) && r.computeDepthBelowSurface() > stratumRows && r.isSampledOneIn(23):
		return canvas.OverlayRune(background, r.selectRandomRune('τ', '┬'), palette.Glow)
	case r.hasKindAt(0, 1, world.GroundKinds) && r.isSampledOneIn(7):
		return canvas.OverlayRune(background, r.selectRandomRune('╷', '.', ',', '╻'), palette.GlowDark)
	case r.isSampledOneIn(19):
		return canvas.OverlayRune(background, r.selectRandomRune('▂', '▬', '▗'), palette.CaveMark)
	}
	return background
}
