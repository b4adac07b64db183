package tiles

import (
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/term"
	"infection/world"
)

// renderConsoleCell renders any block outside world.LivingKinds in canvas.StyleConsole. The 16 colours are too bright
// as fills, so ground uses shade glyphs on black.
func (r *tileRenderer) renderConsoleCell(block world.Block) term.Cell {
	switch block.Kind {
	case world.Grass:
		return term.NewCell('▓', palette.Grass, palette.Void)
	case world.Dirt:
		return term.NewCell('▒', palette.Dirt, palette.Void)
	case world.Stone:
		if r.hasKindAt(0, -1, exposingKinds) {
			return term.NewCell('▒', palette.Rock, palette.Void)
		}
		return term.NewCell('▒', palette.Bedrock, palette.Void)
	case world.Ore:
		return term.NewCell(r.selectRuneByCellSide('♦', '•'), palette.Ore, palette.Void)
	case world.Bedrock:
		return term.NewCell('╬', palette.Bedrock, palette.Void)
	case world.Wall:
		return term.NewCell(r.selectRuneByCellSide('┴', '┬'), palette.Void, palette.Steel)
	case world.Leaves:
		if r.isSampledOneIn(3) {
			return term.NewCell('░', palette.LeafLit, palette.Leaf)
		}
		return canvas.NewSolidCell(palette.Leaf)
	case world.Trunk:
		return canvas.OverlayRune(r.renderBackground(), r.selectRuneByCellSide('▐', '▌'), palette.Bark)
	case world.Spike:
		return canvas.OverlayRune(r.renderBackground(), '▲', palette.White)
	case world.Tuft:
		return canvas.OverlayRune(r.renderBackground(), r.selectRandomRune(',', '.'), palette.GrassLit)
	case world.Flower:
		return canvas.OverlayRune(r.renderBackground(), r.selectRuneByCellSide('*', ','), palette.Yellow)
	case world.Unknown:
		return r.renderUnexploredDots('·')
	}
	return r.renderBackground()
}

// renderConsoleLandscape renders black mountains against a blue band that fades into a night sky with stars.
func (r *tileRenderer) renderConsoleLandscape() term.Cell {
	const duskRows = 11
	altitude := r.computeAltitude()
	switch height := r.computeMountainHeight() - 8*altitude; {
	case height >= 6:
		return canvas.NewSolidCell(palette.Void)
	case height >= 2:
		return term.NewCell('▄', palette.Void, palette.Peak)
	case altitude < duskRows-2:
		return canvas.NewSolidCell(palette.Peak)
	case altitude <= duskRows:
		return term.NewCell([...]rune{'░', '▒', '▓'}[duskRows-altitude], palette.Peak, palette.Void)
	case r.isSampledOneIn(47):
		return term.NewCell(r.selectRandomRune('.', '·', '+'), palette.StarDim, palette.Void)
	}
	return canvas.NewSolidCell(palette.Void)
}

// renderUnexploredDots renders unexplored ground as a sparse grid of the rune dot, which distinguishes it from an
// equally black cave.
func (r *tileRenderer) renderUnexploredDots(dot rune) term.Cell {
	if (r.col+2*r.row)&3 == 0 && r.row&1 == 0 {
		return term.NewCell(dot, palette.Bedrock, palette.Void)
	}
	return canvas.NewSolidCell(palette.Void)
}

// asciiBlocks holds the left and right character of each block kind in canvas.StyleASCII.
var asciiBlocks = [world.BlockKindCount]string{
	world.Air: "  ", world.Tuft: ", ", world.Flower: "* ", world.Trunk: "||", world.Leaves: "&&",
	world.Spike: "^^", world.Grass: `""`, world.Dirt: "%%", world.Stone: "##", world.Ore: "$$",
	world.Bedrock: "XX", world.Wall: "[]", world.Flesh: "()", world.Shell: "{}", world.CoreBody: "@@",
}

// renderASCIICell renders block in canvas.StyleASCII. Stone and dirt with no exposed edge use sparse characters, so
// that entities stay legible. Connected flesh and shell are in reverse video.
func (r *tileRenderer) renderASCIICell(block world.Block) term.Cell {
	if block.Kind == world.Unknown {
		return r.renderUnexploredDots('`')
	}
	glyph := rune(asciiBlocks[block.Kind][r.col&1])
	bg := palette.Void
	isBuried := !r.hasKindAt(0, -1, exposingKinds) && !r.hasKindAt(0, 1, exposingKinds) &&
		!r.hasKindAt(-1, 0, exposingKinds) && !r.hasKindAt(1, 0, exposingKinds)
	switch {
	case block.Disconnected:
		glyph = '~'
	case block.Kind == world.Flesh || block.Kind == world.Shell:
		bg = palette.Virus
	case block.Kind == world.Stone && isBuried:
		glyph = ':'
	case block.Kind == world.Dirt && isBuried:
		glyph = '.'
	case block.Kind == world.Air && r.computeAltitude() > HorizonAltitude*3 && r.isSampledOneIn(47):
		glyph = '.'
	}
	return term.NewCell(glyph, palette.Text, bg)
}
