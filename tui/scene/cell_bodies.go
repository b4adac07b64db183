package scene

import (
	"image"
	"strconv"

	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/world"
)

// isCellBody reports whether an entity of def is drawn as a round biological cell instead of a sprite.
func (f *frame) isCellBody(def *rules.EntityDef) bool {
	return def.Role == rules.RoleBody && f.mode.HasCellBodies
}

// drawNutrients draws the nutrients that cell bodies eat. The three types differ in size and shape, for terminals
// without colour.
func (f *frame) drawNutrients() {
	if !f.mode.HasCellBodies {
		return
	}
	window := f.canvas.Window()
	visibleArea := world.Box{
		Min: world.Pos{X: window.Min.X >> 1, Y: window.Min.Y}.TopLeft(),
		Max: world.Pos{X: (window.Max.X + 1) >> 1, Y: window.Max.Y}.TopLeft(),
	}
	f.View.ForEachNutrient(visibleArea, func(block world.Pos, nutrientType int) {
		switch col := 2*block.X + int(hashnoise.Hash(block.X, block.Y)>>8&1); nutrientType {
		case 0:
			f.canvas.DrawGlyph(col, block.Y, canvas.Glyph{'•', '•', '*'}, palette.Green)
		case 1:
			f.canvas.DrawGlyph(col, block.Y, canvas.Glyph{'◆', '♦', '%'}, palette.Cyan)
		default:
			f.canvas.DrawBlockGlyphs(block, canvas.Glyph{'◄', '◄', '<'}, canvas.Glyph{'►', '►', '>'}, palette.Gold)
		}
	})
}

// drawCellBody draws a dark disc with a bright membrane, and a nucleus that is offset in the direction of movement. The
// disc flashes after damage, and has a ring around it while body is immune.
func (f *frame) drawCellBody(body *game.Entity) {
	membraneColour := selectPlayerColour(f.View.FindPlayerInfo(body.Owner))
	fillColour := selectDarkVariant(membraneColour)
	nucleusRune := '@'
	switch {
	case body.DamagedAt > 0 && f.tick-int(body.DamagedAt) < 2*hitFlashTicks:
		membraneColour = palette.White
		fillColour = palette.Danger
	case body.Owner != f.Viewer:
		nucleusRune = '0'
	}
	// Radii are in quarter pixels. The centre snaps to a pixel, so that the outline does not change as the body moves.
	centre := canvas.ToPixel(body.Pos)
	radius := (8 * body.HalfSize.X).ToBlocks()
	nucleusRadius := max(radius/4, 1)
	nucleusOffset := image.Pt(world.Sign(body.Vel.X/64), world.Sign(body.Vel.Y/64)).Mul(radius / 12)
	for y := -radius / 4; y <= radius/4; y++ {
		for x := -radius / 4; x <= radius/4; x++ {
			pixel := centre.Add(image.Pt(x, y))
			distanceSquared := 16 * (x*x + y*y)
			fromNucleus := image.Pt(x, y).Sub(nucleusOffset)
			switch {
			case distanceSquared > (radius+1)*(radius+1):
			case 16*(fromNucleus.X*fromNucleus.X+fromNucleus.Y*fromNucleus.Y) <= nucleusRadius*nucleusRadius:
				f.canvas.DrawPixel(pixel, palette.White, nucleusRune)
			case distanceSquared > (radius-4)*(radius-4), radius > 14 && hashnoise.Hash(x+int(body.ID), y)>>8%14 == 0:
				f.canvas.DrawPixel(pixel, membraneColour, 'o')
			default:
				f.canvas.DrawPixel(pixel, fillColour, ':')
			}
		}
	}
	if body.HasFlag(game.FlagImmune) {
		f.canvas.DrawRing(body.Pos, body.HalfSize.X+world.One, 4, 0, canvas.Glyph{'°', '°', '\''}, palette.Shield)
	}
}

// drawCellBodyLabels draws the owner's name, or "you" for the viewer, above body. For the first three players of the
// leaderboard it draws the mass below body, in gold for the leader.
func (f *frame) drawCellBodyLabels(body *game.Entity) {
	centre := canvas.ToCell(body.Pos)
	offsetRows := body.HalfSize.Y.ToBlocks() + 2
	if body.Owner != f.Viewer {
		f.labels.drawNameTag(centre.X, centre.Y-offsetRows, f.View.FindPlayerInfo(body.Owner))
	} else {
		f.labels.drawViewerTag(centre.X, centre.Y-offsetRows)
	}
	for _, entry := range f.View.Leaderboard[:min(len(f.View.Leaderboard), 3)] {
		if entry.Player == body.Owner {
			colour := palette.Muted
			if entry == f.View.Leaderboard[0] {
				colour = palette.Gold
			}
			var buffer [12]byte
			text := strconv.AppendInt(buffer[:0], int64(entry.Mass), 10)
			f.canvas.DrawCentredText(centre.X, centre.Y+offsetRows, text, colour)
		}
	}
}
