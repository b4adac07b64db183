package scene

import (
	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
)

// drawEntityLabels draws those labels that apply to entity: the health bar above its sprite, the status or name tag
// above that, and the reload bar below it. For a cell body it calls drawCellBodyLabels instead.
func (f *frame) drawEntityLabels(entity *game.Entity, def *rules.EntityDef) {
	if f.isCellBody(def) {
		f.drawCellBodyLabels(entity)
		return
	}
	anchor := f.computeSpriteAnchor(entity)
	row := min(canvas.ToCell(entity.Box().Min).Y, (anchor.Y-1)>>1) - 1
	switch def.Role {
	case rules.RoleBody:
		row = (anchor.Y-4)>>1 - 1
		f.drawReloadBar(entity)
	case rules.RoleHome, rules.RoleBuilding:
		row = (anchor.Y-f.sprites.selectIdleFrame(def, f.canvas.Style()).Height())>>1 - 1
	}
	if f.shouldDrawHealthBar(entity, def) {
		f.drawHealthBar(anchor.X, row, max((4*entity.HalfSize.X).ToBlocks()&^1, 2), entity)
		row--
	}
	switch {
	case entity.HasFlag(game.FlagPaused):
		f.canvas.DrawCentredText(anchor.X, row, []byte("||"), palette.Warning)
	case entity.PendingOrders > 0:
		f.canvas.DrawCentredText(anchor.X, row, []byte{'+', '0' + min(entity.PendingOrders, 9)}, palette.Success)
	case entity.HasFlag(game.FlagInactive):
		f.canvas.DrawCentredText(anchor.X, row, []byte("zz"), palette.Warning)
	}
	owner := f.View.FindPlayerInfo(entity.Owner)
	if owner != nil && entity.Owner != f.Viewer && def.Role <= rules.RoleHome {
		f.labels.drawNameTag(anchor.X&^1, row, owner) // An even column halves how often a moving name tag is sent again.
	} else if entity.Owner == f.Viewer && entity.HasFlag(game.FlagImmune) && f.mode.HasElimination {
		f.labels.drawViewerTag(anchor.X, row)
	}
}

// shouldDrawHealthBar reports whether entity is damageable, finished and damaged. A mobile entity must also be below
// two thirds of its health or recently damaged, because its bar is sent again at every move.
func (f *frame) shouldDrawHealthBar(entity *game.Entity, def *rules.EntityDef) bool {
	const recentDamageTicks = 3 * rules.Second
	if !def.IsDamageable() || entity.HP >= entity.MaxHP || entity.HasFlag(game.FlagUnfinished) {
		return false
	}
	return def.IsStationary() || entity.HP < entity.MaxHP/3*2 || f.View.Tick < entity.DamagedAt+recentDamageTicks
}

// drawHealthBar draws the health of entity as a bar of width cells, centred on col, with a resolution of half a cell.
func (f *frame) drawHealthBar(col, row, width int, entity *game.Entity) {
	filledHalves := int(int64(entity.HP)*int64(2*width-1)/int64(entity.MaxHP)) + 1
	colour := palette.Success
	if entity.HP < entity.MaxHP/3 {
		colour = palette.Danger
	} else if entity.HP < entity.MaxHP/3*2 {
		colour = palette.Warning
	}
	for i := range width {
		glyph := canvas.Glyph{'━', '═', '='}
		fg := colour
		if remainingHalves := filledHalves - 2*i; remainingHalves == 1 {
			glyph = canvas.Glyph{'╸', '─', '-'}
		} else if remainingHalves < 1 {
			glyph = canvas.Glyph{'─', '·', '_'}
			fg = palette.Faint
		}
		f.canvas.DrawGlyph(col-width/2+i, row, glyph, fg)
	}
}
