package scene

import (
	"image"

	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/tui/term"
	"infection/world"
)

// drawAttack draws the sparks, aura, beam or tracers of an entity that is firing or tunnelling. It draws nothing for an
// attack by projectiles.
func (f *frame) drawAttack(attacker *game.Entity, def *rules.EntityDef) {
	switch {
	case attacker.HasFlag(game.FlagTunnelling):
		f.drawSparks(attacker.Aim, palette.ClayLit)
	case def.Aura != nil && def.Side == rules.Virus:
		f.drawAura(attacker, def, canvas.Glyph{'○', '°', 'o'}, palette.Acid)
	case def.Aura != nil:
		f.drawAura(attacker, def, canvas.Glyph{'+', '+', '+'}, palette.Sun)
	case def.Attack != nil && def.Attack.Projectile.EntityDef != nil:
		// Its projectiles are entities, which have their own sprites.
	case def.Side == rules.Virus:
		f.drawSparks(attacker.Aim, palette.Danger)
	case def.Role == rules.RoleBody:
		drawBeam(&f.canvas, attacker.Pos, attacker.Aim, f.View.FindPlayerInfo(attacker.Owner), f.tick/effectFrameTicks)
		f.drawSparks(attacker.Aim, palette.Flame)
	default:
		f.drawTracers(attacker)
	}
}

// selectLineGlyph returns a horizontal, vertical or diagonal line glyph that approximates direction.
func selectLineGlyph(direction world.Vec) canvas.Glyph {
	dx, dy := world.Abs(direction.X), world.Abs(direction.Y)
	switch {
	case dx >= dy:
		return canvas.Glyph{'━', '─', '-'}
	case dy > 4*dx:
		return canvas.Glyph{'┃', '│', '|'}
	case direction.X > 0 == (direction.Y > 0):
		return canvas.Glyph{'╲', '\\', '\\'}
	}
	return canvas.Glyph{'╱', '/', '/'}
}

// drawBeam draws owner's beam from start to end. Every eighth pixel is white, and advances with frameIndex.
func drawBeam(c *canvas.Canvas, start, end world.Vec, owner *game.PlayerInfo, frameIndex int) {
	asciiFallback := selectLineGlyph(end.Sub(start))[canvas.StyleASCII]
	canvas.TraceLine(start, end, func(step int, pixel image.Point) {
		colour := selectBeamColour(owner, step)
		if (step-2*frameIndex)&7 == 0 {
			colour = palette.White
		}
		c.DrawPixel(pixel, colour, asciiFallback)
	})
}

// drawTracers draws a moving dashed line from attacker, such as a turret, to attacker.Aim, and an impact mark there.
func (f *frame) drawTracers(attacker *game.Entity) {
	muzzle := attacker.Pos
	muzzle.Y -= attacker.HalfSize.Y / 2
	dash := selectLineGlyph(attacker.Aim.Sub(muzzle))[f.canvas.Style()]
	frameIndex := f.tick / effectFrameTicks
	canvas.TraceLine(muzzle, attacker.Aim, func(step int, pixel image.Point) {
		if step > 2 && (step-frameIndex)%3 == 0 {
			f.canvas.DrawRune(pixel.X, pixel.Y>>1, dash, palette.Cyan)
		}
	})
	f.canvas.DrawGlyphAt(attacker.Aim, canvas.Glyph{'*', '*', '*'}, palette.White)
}

// drawAura draws the boundary of def's aura around source, and four moving copies of particle inside it.
func (f *frame) drawAura(source *game.Entity, def *rules.EntityDef, particle canvas.Glyph, colour term.ColourIndex) {
	radius := def.Aura.Radius.Fixed()
	frameIndex := f.tick / (3 * effectFrameTicks)
	f.canvas.DrawRing(source.Pos, radius, 2, 0, canvas.Glyph{'·', '·', '.'}, colour)
	f.canvas.DrawRing(source.Pos, radius.Scale(2+frameIndex%3, 5), rightAngle, frameIndex/3*3, particle, colour)
}

// drawSparks draws two particles around target, one in colour and one in palette.Sun. Their directions change with each
// animation frame.
func (f *frame) drawSparks(target world.Vec, colour term.ColourIndex) {
	direction := int(hashnoise.Hash(f.tick/effectFrameTicks, 0) >> 8)
	f.canvas.DrawParticle(target.Add(canvas.NewPolarVector(direction, world.One*3/4)), colour)
	f.canvas.DrawParticle(target.Add(canvas.NewPolarVector(direction+canvas.DirectionCount/3, world.One)), palette.Sun)
}
