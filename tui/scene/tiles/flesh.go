package tiles

import (
	"infection/game"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/tui/term"
	"infection/world"
)

// Pattern is the decoration of a player's flesh.
type Pattern uint8

// The flesh patterns. Other packages obtain the unexported ones from ParsePattern.
const (
	PatternNone Pattern = iota
	patternSpotted
	patternStriped
	patternVeined
	patternGlowing
)

// patternTable maps world.Block.Owner to its Pattern. Index 0 is for unowned flesh.
type patternTable [256]Pattern

func buildPatternTable(view *game.View) (table patternTable) {
	for id := 1; id < len(table) && view.FindPlayerInfo(game.PlayerID(id)) != nil; id++ {
		table[id] = ParsePattern(view.FindPlayerInfo(game.PlayerID(id)).Look.Flesh)
	}
	return table
}

// ParsePattern returns the Pattern of the flesh look called name, such as "flesh_spotted", or PatternNone if unknown.
func ParsePattern(name string) Pattern {
	switch name {
	case "flesh_spotted":
		return patternSpotted
	case "flesh_striped":
		return patternStriped
	case "flesh_veined":
		return patternVeined
	case "flesh_glowing":
		return patternGlowing
	}
	return PatternNone
}

// The bits of a set of vein exits: the edges through which a vein leaves a cell.
const (
	veinUp = 1 << iota
	veinDown
	veinLeft
	veinRight
)

// veinRunes is indexed by canvas.Style and a set of vein exits.
var veinRunes = [...][]rune{
	canvas.StyleUnicode: []rune(" ●●│●╯╮┤●╰╭├─┴┬┼"),
	canvas.StyleConsole: []rune(" ••│•┘┐┤•└┌├─┴┬┼"),
}

// doubleVeinRunes replaces veinRunes for patternVeined.
var doubleVeinRunes = []rune(" ○○║○╝╗╣○╚╔╠═╩╦╬")

// renderLivingBlock renders the current cell of a flesh, shell or core block. Connected tendrils show a vein, with an
// animated pulse that moves upward.
func (r *tileRenderer) renderLivingBlock(block world.Block) term.Cell {
	fill := palette.Flesh
	detail := palette.FleshLit
	switch {
	case block.Disconnected:
		fill = palette.DisconnectedDark
		detail = palette.Disconnected
	case block.Kind == world.Shell:
		fill = palette.Shell
		detail = palette.ShellLit
	case block.Kind == world.CoreBody:
		return r.renderCoreBody()
	case r.style == canvas.StyleConsole:
		detail = palette.FleshPale
	}
	if block.Kind == world.Shell {
		return term.NewCell(r.selectRuneByCellSide('◄', '►'), detail, fill)
	}
	if block.Owner == 0 && !block.Disconnected && r.isSurroundedByFlesh() {
		return r.renderInnerFlesh()
	}
	exits := r.findVeinExits()
	if exits == 0 {
		return r.renderVeinlessFlesh(fill, detail)
	}
	if block.Disconnected {
		return term.NewCell(canvas.Glyph{r.selectRandomRune('░', '▒', '░'), '░'}[r.style], detail, fill)
	}
	cell := r.applyPattern(term.NewCell(veinRunes[r.style][exits], detail, fill), exits, r.patterns[block.Owner])
	if r.isSampledOneIn(13) {
		r.addCellAnimation(-r.row/2, term.NewCell(canvas.Glyph{'●', '•'}[r.style], palette.FleshPale, cell.BG()))
	}
	return cell
}

// renderCoreBody renders a world.CoreBody block as part of a closed eye. It is visible only while the core entity is
// out of sight, because the core's sprite covers it otherwise.
func (r *tileRenderer) renderCoreBody() term.Cell {
	const coreKinds world.BlockKindSet = 1 << world.CoreBody
	switch {
	case !r.hasKindAt(0, -1, coreKinds) || !r.hasKindAt(0, 1, coreKinds):
		return canvas.NewSolidCell(palette.FleshDark)
	case !r.hasKindAt(r.cellSide, 0, coreKinds):
		return term.NewCell(r.selectRuneByCellSide('└', '┘'), palette.FleshPale, palette.FleshDark)
	}
	return term.NewCell('┬', palette.FleshPale, palette.FleshDark)
}

// isSurroundedByFlesh reports whether the current block and its eight neighbours are all flesh.
func (r *tileRenderer) isSurroundedByFlesh() bool {
	for i := range 9 {
		if r.blockAt(i%3-1, i/3-1).Kind != world.Flesh {
			return false
		}
	}
	return true
}

// renderInnerFlesh renders the interior of survival mode's unowned flesh. It is dark and sparse, so that the advancing
// edge has contrast.
func (r *tileRenderer) renderInnerFlesh() term.Cell {
	switch {
	case r.style == canvas.StyleConsole:
		return term.NewCell('▒', palette.Flesh, palette.Void)
	case r.isSampledOneIn(37):
		r.addCellAnimation(r.col/8+r.row/4, term.NewCell('●', palette.FleshLit, palette.FleshDark))
		return term.NewCell('○', palette.Flesh, palette.FleshDark)
	case r.isSampledOneIn(7):
		return term.NewCell(r.selectRandomRune('╭', '╯', '~', '•', '╮', '╰'), palette.Flesh, palette.FleshDark)
	}
	return canvas.NewSolidCell(palette.FleshDark)
}

// renderVeinlessFlesh renders a flesh cell that has no vein exits. In canvas.StyleUnicode it rounds exposed corners.
func (r *tileRenderer) renderVeinlessFlesh(fill, detail term.ColourIndex) term.Cell {
	if r.style == canvas.StyleConsole {
		return term.NewCell('░', detail, fill)
	}
	if r.hasKindAt(r.cellSide, 0, world.LivingKinds) {
		return canvas.NewSolidCell(fill)
	}
	filled := canvas.WholeCell
	outerTop, outerBottom := canvas.TopLeft, canvas.BottomLeft
	if r.cellSide > 0 {
		outerTop = canvas.TopRight
		outerBottom = canvas.BottomRight
	}
	if !r.hasKindAt(0, -1, world.LivingKinds) {
		filled &^= outerTop
	}
	if !r.hasKindAt(0, 1, world.LivingKinds) {
		filled &^= outerBottom
	}
	if filled == canvas.WholeCell {
		return canvas.NewSolidCell(fill)
	}
	if r.blockAt(0, 0).Disconnected {
		return term.NewCell(filled.ToRune(canvas.StyleUnicode), fill, palette.Cave)
	}
	return term.NewCell(filled.ToRune(canvas.StyleUnicode), fill, palette.FleshDark)
}

// blendAdjacentFlesh returns cell with up to five eighths covered by connected flesh from the block below, above or
// beside it. It affects only air, dirt and stone.
func (r *tileRenderer) blendAdjacentFlesh(cell term.Cell, kind world.BlockKind) term.Cell {
	const blendableKinds world.BlockKindSet = 1<<world.Air | 1<<world.Dirt | 1<<world.Stone
	isConnectedFlesh := func(dx, dy int) bool {
		return r.blockAt(dx, dy).Kind == world.Flesh && !r.blockAt(dx, dy).Disconnected
	}
	if !blendableKinds.Has(kind) {
		return cell
	}
	switch bulgeEighths := int(r.hash >> 12 % 5); {
	case isConnectedFlesh(0, 1):
		return canvas.NewSplitCell(bulgeEighths, palette.FleshDark, canvas.FindDominantColour(cell, canvas.TopHalf))
	case isConnectedFlesh(0, -1):
		return canvas.NewSplitCell(8-bulgeEighths, canvas.FindDominantColour(cell, canvas.BottomHalf), palette.FleshDark)
	case !isConnectedFlesh(r.cellSide, 0) || bulgeEighths == 0:
		return cell
	case r.cellSide < 0:
		return term.NewCell('█'+8-rune(bulgeEighths+1), palette.FleshDark, canvas.FindDominantColour(cell, canvas.WholeCell))
	default:
		return term.NewCell('█'+rune(bulgeEighths+1), canvas.FindDominantColour(cell, canvas.WholeCell), palette.FleshDark)
	}
}

// applyPattern returns cell, which shows a vein with the given exits, decorated with pattern. In canvas.StyleUnicode, a
// horizontal vein that pattern leaves unchanged gets a pseudo-random glyph.
func (r *tileRenderer) applyPattern(cell term.Cell, exits int, pattern Pattern) term.Cell {
	switch {
	case pattern == patternSpotted && r.hash>>4%2 == 0:
		return term.NewCell(canvas.Glyph{r.selectRandomRune('●', '•'), '•'}[r.style], palette.Bone, cell.BG())
	case pattern == patternStriped && (r.col+r.row)&1 == 0:
		return term.NewCell('▌', palette.Orange, cell.BG())
	case pattern == patternVeined:
		return term.NewCell(doubleVeinRunes[exits], palette.Shield, cell.BG())
	case pattern == patternGlowing:
		return cell.WithFG(palette.Acid)
	case exits == veinLeft|veinRight && r.style == canvas.StyleUnicode:
		return term.NewCell(r.selectRandomRune('─', '━', '━', '━', '●', '•'), cell.FG(), cell.BG())
	}
	return cell
}

// findVeinExits returns the vein exits of the current cell, or 0 if it has no vein. A block's two cells join the veins
// of all its living neighbours.
func (r *tileRenderer) findVeinExits() (exits int) {
	outward, inward := veinLeft, veinRight
	if r.cellSide > 0 {
		outward, inward = inward, outward
	}
	topCrossing, bottomCrossing := r.selectVeinCrossingSide(-1), r.selectVeinCrossingSide(0)
	if topCrossing == r.cellSide {
		exits |= veinUp
	}
	if bottomCrossing == r.cellSide {
		exits |= veinDown
	}
	if r.hasKindAt(r.cellSide, 0, world.LivingKinds) {
		exits |= outward
	}
	if exits != 0 &&
		(topCrossing == -r.cellSide || bottomCrossing == -r.cellSide || r.hasKindAt(-r.cellSide, 0, world.LivingKinds)) {
		exits |= inward
	}
	return exits
}

// selectVeinCrossingSide returns the cell side (-1 or 1) on which a vein passes from the block at dy to the one below
// it, or 0 if none does. It prefers the inside of a bend, and omits most crossings in a mass of flesh, which would
// otherwise look like a grid.
func (r *tileRenderer) selectVeinCrossingSide(dy int) int {
	if !r.hasKindAt(0, dy, world.LivingKinds) || !r.hasKindAt(0, dy+1, world.LivingKinds) {
		return 0
	}
	hash := hashnoise.Hash(r.col>>1, r.row+dy)
	if r.hasKindAt(-1, dy, world.LivingKinds) && r.hasKindAt(-1, dy+1, world.LivingKinds) && hash>>4%3 != 0 {
		return 0
	}
	bias := 0
	for _, cellSide := range [...]int{-1, 1} {
		if r.hasKindAt(cellSide, dy, world.LivingKinds) || r.hasKindAt(cellSide, dy+1, world.LivingKinds) {
			bias += cellSide
		}
	}
	if bias == 0 {
		return int(hash&2) - 1
	}
	return bias
}
