package scene

import (
	"strconv"

	"infection/game"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/tui/scene/tiles"
	"infection/tui/term"
	"infection/world"
)

// eventLabelTicks is the duration of a floating number and of the critical-hit caption.
const eventLabelTicks = 24

// forEachNearbyEvent calls draw for each event of View.Effects near the window, with the event's age in ticks.
func (f *frame) forEachNearbyEvent(draw func(event *game.Event, age int)) {
	for event := range f.View.Effects {
		if f.canvas.IsNearWindow(event.Pos, maxDrawRadiusBlocks+event.Radius.ToBlocks()) {
			draw(event, f.tick-int(event.Tick))
		}
	}
}

// drawEventLabel draws the number or caption of event, if its type has one.
func (f *frame) drawEventLabel(event *game.Event, age int) {
	switch event.Type {
	case game.EventHit:
		colour := palette.Sun
		if event.Victim == f.Viewer && f.Viewer != 0 {
			colour = palette.Danger
		}
		f.drawFloatingNumber(event, age, '-', colour)
	case game.EventIronMined:
		f.drawFloatingNumber(event, age, '+', palette.Iron)
	case game.EventCriticalHit:
		if cell := canvas.ToCell(event.Pos); age < eventLabelTicks {
			f.labels.drawCaption(cell.X, cell.Y-4, "CRITICAL!", palette.Gold)
		}
	case game.EventPickup:
		def := f.View.Rules.EntityDef(event.DefID)
		cell := canvas.ToCell(event.Pos)
		f.labels.drawCaption(cell.X, cell.Y-3-age*2/int(game.MaxEffectDuration), def.Title, badges[def.Name].colour)
	}
}

// drawFloatingNumber draws sign and event.Amount, in points and at least 1, beside the event, and higher with age. It
// draws nothing from the age eventLabelTicks, or if the text would overlap another label.
func (f *frame) drawFloatingNumber(event *game.Event, age int, sign byte, colour term.ColourIndex) {
	if age >= eventLabelTicks {
		return
	}
	var buffer [12]byte
	text := strconv.AppendInt(append(buffer[:0], sign), int64(max(event.Amount.Points(), 1)), 10)
	cell := canvas.ToCell(event.Pos)
	directionX := int(hashnoise.Hash(int(event.Tick), int(event.Entity))&2) - 1
	col, row := cell.X+4*directionX, cell.Y-1-age*3/eventLabelTicks
	if f.labels.reserveCells(col-len(text)/2, row, len(text)+1) {
		f.canvas.DrawCentredText(col, row, text, colour)
	}
}

// drawEventEffect draws the animation of event, if its type has one.
func (f *frame) drawEventEffect(event *game.Event, age int) {
	e := effect{canvas: &f.canvas, view: f.View, event: event, age: age}
	switch event.Type {
	case game.EventBlockBroken:
		e.drawDebris(3, selectDebrisColour(event.Block))
	case game.EventEntityDestroyed:
		def := f.View.Rules.EntityDef(event.DefID)
		if def.IsStationary() {
			e.drawExplosion(2*def.HalfSize().X, def.Side)
		} else if f.isCellBody(def) {
			e.drawShockwave(4*world.One, canvas.Glyph{'●', '•', 'o'}, selectPlayerColour(f.View.FindPlayerInfo(event.Victim)))
		}
		e.drawDebris(8, palette.SelectSideColour(def.Side))
	case game.EventExplosion:
		switch def := f.View.Rules.EntityDef(event.DefID); {
		case def.Explosion != nil && def.Explosion.StunDuration > 0:
			e.drawShockwave(2*world.One, canvas.Glyph{'*', '*', '*'}, palette.Cyan)
		case event.Radius < world.One/4: // a radius this small means a bullet's impact
			e.drawDebris(2, palette.Sun)
		default:
			e.drawExplosion(event.Radius, def.Side)
		}
	case game.EventHomePulse:
		sideColour := palette.SelectSideColour(f.View.Rules.EntityDef(event.DefID).Side)
		e.drawShockwave(event.Radius, canvas.Glyph{'•', '•', '*'}, sideColour)
	case game.EventEntityReady:
		radius := world.One + f.View.Rules.EntityDef(event.DefID).HalfSize().X
		e.drawShockwave(radius, canvas.Glyph{'·', '·', '.'}, palette.White)
	case game.EventAbilityUsed:
		colour := selectPlayerColour(f.View.FindPlayerInfo(event.Player))
		e.drawShockwave(max(event.Radius, 2*world.One), canvas.Glyph{'◆', '♦', '+'}, colour)
	case game.EventUpgraded:
		e.drawRisingGlyphs(canvas.Glyph{'▲', '▲', '^'}, palette.Gold)
	case game.EventTeleported:
		e.drawRisingGlyphs(canvas.Glyph{'┃', '│', '|'}, palette.Cyan)
	case game.EventLashWarning:
		e.drawLashWarning()
	case game.EventLashStrike:
		e.drawLash()
	}
}

func selectDebrisColour(kind world.BlockKind) term.ColourIndex {
	switch {
	case world.LivingKinds.Has(kind):
		return palette.FleshLit
	case world.PlantKinds.Has(kind):
		return palette.LeafLit
	case tiles.SoilKinds.Has(kind):
		return palette.DirtLit
	case kind == world.Ore:
		return palette.Ore
	}
	return palette.Stone
}
