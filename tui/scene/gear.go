package scene

import (
	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/sprite"
	"infection/tui/term"
	"infection/world"
)

// badge is the symbol and colour that identify a weapon or a bonus.
type badge struct {
	symbols [canvas.StyleCount]string // the badge's text in each canvas.Style, two cells wide
	colour  term.ColourIndex
}

// badges maps the name of a gear definition to its badge.
var badges = map[string]badge{
	"pistol":    {[...]string{"┌─", "┌─", "r-"}, palette.Stone},
	"rapid_gun": {[...]string{"≡≡", "≡≡", "=="}, palette.Yellow},
	"launcher":  {[...]string{"═►", "═►", "=>"}, palette.Orange},
	"homing":    {[...]string{"╭►", "┌►", "~>"}, palette.Violet},
	"mines":     {[...]string{"┴┴", "┴┴", "^^"}, palette.Red},
	"grenades":  {[...]string{"●'", "•'", "o'"}, palette.Green},
	"stunner":   {[...]string{"Zz", "Zz", "Zz"}, palette.Cyan},
	"first_aid": {[...]string{"+♥", "+♥", "++"}, palette.Health},
	"vest":      {[...]string{"╠╣", "╠╣", "HH"}, palette.Shield},
	"cloak":     {[...]string{"░░", "░░", "::"}, palette.Muted},
	"boots":     {[...]string{"»»", "»»", ">>"}, palette.Glow},
	"loader":    {[...]string{"×2", "x2", "x2"}, palette.Blue},
	"last_gasp": {[...]string{"*!", "*!", "*!"}, palette.Pink},
	"relic":     {[...]string{"◄►", "◄►", "<>"}, palette.Gold},
	"spout":     {[...]string{"•●", "·•", ".o"}, palette.Acid},
}

// drawCrate draws a box with the badge of def. It has a parachute while it falls above the surface, and otherwise a
// caption if the viewer is within captionRange. The relic has a rotating ring of dots instead of a box.
func (f *frame) drawCrate(crate *game.Entity, def *rules.EntityDef) {
	const captionRange = 7 * world.One
	badge := badges[def.Name]
	col, row := canvas.ToColumnEdge(crate.Pos), crate.Pos.Y.ToBlocks()
	fg, bg := palette.Void, badge.colour
	if def.Gear.Bonus == rules.BonusFullHeal {
		fg, bg = bg, fg
		phase := f.tick / idleFrameTicks * rightAngle / 2
		f.canvas.DrawRing(crate.Pos, world.One*3/2, rightAngle, phase, canvas.Glyph{'·', '·', '.'}, palette.Sun)
	} else {
		f.canvas.DrawGlyph(col-2, row, canvas.Glyph{'▐', '▐', '['}, badge.colour)
		f.canvas.DrawGlyph(col+1, row, canvas.Glyph{'▌', '▌', ']'}, badge.colour)
	}
	symbolCol := col - 1
	for _, r := range badge.symbols[f.canvas.Style()] {
		f.canvas.SetCell(symbolCol, row, term.NewCell(r, fg, bg))
		symbolCol++
	}
	if crate.Vel.Y > 0 && f.View.MapInfo.SurfaceRows[crate.Pos.BlockPos().X] > row {
		anchor := f.computeSpriteAnchor(crate).Sub(canvas.ToPixel(world.Vec{Y: world.One}))
		parachute := sprite.Find("canopy").SelectFrame(f.canvas.Style(), sprite.PoseIdle, 0)
		parachute.Draw(&f.canvas, anchor, 1, &sprite.Colours{Accent: badge.colour})
	} else if viewer := f.findViewer(); viewer != nil && crate.IsNear(viewer.Pos, captionRange) {
		f.labels.drawCaption(col, row+1, def.Title, badge.colour)
	}
}

// drawGearStatusMarkers draws a marker for each status flag of entity: armour, stun, and speed boost while it moves
// sideways.
func (f *frame) drawGearStatusMarkers(entity *game.Entity) {
	anchor := f.computeSpriteAnchor(entity)
	row := (anchor.Y - 1) >> 1
	if entity.HasFlag(game.FlagArmoured) {
		f.canvas.DrawRune(anchor.X-3, row, '[', palette.Shield)
		f.canvas.DrawRune(anchor.X+2, row, ']', palette.Shield)
	}
	if trailDirection := -world.Sign(entity.Vel.X); entity.HasFlag(game.FlagSpeedBoost) && trailDirection != 0 {
		f.canvas.DrawGlyph(anchor.X+4*trailDirection, row, canvas.Glyph{'≡', '≡', '='}, palette.Glow)
		f.canvas.DrawRune(anchor.X+5*trailDirection, row, '-', palette.Glow)
	}
	if entity.HasFlag(game.FlagStunned) {
		phase := f.tick / effectFrameTicks * 2
		f.canvas.DrawRing(entity.Pos, world.One*5/4, rightAngle, phase, canvas.Glyph{'*', '*', '*'}, palette.Cyan)
	}
}

// drawReloadBar draws the reload progress below body, if it is the viewer's and the selected weapon is in a reload of
// at least minReloadTicks.
func (f *frame) drawReloadBar(body *game.Entity) {
	const width, minReloadTicks = 4, rules.Second * 3 / 4
	viewer := f.findViewer()
	if viewer == nil || body.ID != viewer.BodyID || len(viewer.Weapons) == 0 {
		return
	}
	weapon := viewer.Weapons[viewer.WeaponIndex]
	if weapon.ReadyAt <= f.View.Tick || weapon.ReadyAt-weapon.FiredAt < minReloadTicks {
		return
	}
	anchor := f.computeSpriteAnchor(body)
	for i := range width {
		glyph := canvas.Glyph{'─', '·', '_'}
		colour := palette.Faint
		if i < rules.ApplyPercent(width+1, weapon.ComputeReloadProgress(f.View.Tick)) {
			glyph = canvas.Glyph{'━', '═', '='}
			colour = badges[f.View.Rules.EntityDef(weapon.DefID).Name].colour
		}
		cell := term.NewCell(glyph[f.canvas.Style()], colour, palette.Background)
		f.canvas.SetCell(anchor.X-width/2+i, (anchor.Y+1)>>1, cell)
	}
}
