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

// effectFrameTicks is the duration of one animation frame of an attack or effect. Each frame costs output bytes.
const effectFrameTicks = 3

// rightAngle is 90° in canvas directions. As the step of a ring, it yields four glyphs.
const rightAngle = canvas.DirectionCount / 4

// The duration of each effect, in ticks.
const (
	debrisTicks    = 12
	explosionTicks = 14
	shockwaveTicks = 12 // also the duration of drawRisingGlyphs
	lashTicks      = 8
)

// effect is the animation of one event at one age. Each method draws nothing once its duration has elapsed.
type effect struct {
	canvas *canvas.Canvas
	view   *game.View
	event  *game.Event
	age    int // ticks since the event
}

// drawDebris draws particleCount particles that are launched upward from the event and fall on parabolas.
func (e *effect) drawDebris(particleCount int, colour term.ColourIndex) {
	if e.age >= debrisTicks {
		return
	}
	const straightAngle = canvas.DirectionCount / 2
	origin := e.event.Pos
	flightTicks := e.age/effectFrameTicks*effectFrameTicks + 2
	for i := range particleCount {
		hash := int(hashnoise.Hash(int(origin.X)+i, int(origin.Y)+int(e.event.Tick)) >> 8)
		distance := world.One.Scale(flightTicks*(6+particleCount+hash>>8%6), 64)
		position := origin.Add(canvas.NewPolarVector(straightAngle+hash%(straightAngle+1), distance))
		position.Y += world.One.Scale(flightTicks*flightTicks, 64)
		e.canvas.DrawParticle(position, colour)
	}
}

// drawExplosion draws a disc of fire, or of acid for the virus. It grows to radius, darkens from the edge inward and
// becomes hollow.
func (e *effect) drawExplosion(radius world.Fixed, side rules.Side) {
	if e.age >= explosionTicks {
		return
	}
	gradient := [...]term.ColourIndex{palette.White, palette.Yellow, palette.Flame, palette.Ember, palette.Smoke}
	if side == rules.Virus {
		gradient = [...]term.ColourIndex{palette.White, palette.Acid, palette.Acid, palette.AcidDark, palette.GlowDark}
	}
	stage := e.age / effectFrameTicks
	centre := canvas.ToPixel(e.event.Pos)
	outerRadius := max((2*radius).ToBlocks()*min(stage+3, 5)/5, 1) // the current radius of the disc, in pixels
	innerRadius := outerRadius * max(stage-1, 0) / 4
	for dy := -outerRadius; dy <= outerRadius; dy++ {
		for dx := -outerRadius; dx <= outerRadius; dx++ {
			hash := int(hashnoise.Hash(dx+int(e.event.Tick), dy) >> 8)
			distanceSquared := dx*dx + dy*dy + hash%(outerRadius+1)
			if distanceSquared > outerRadius*outerRadius+outerRadius || distanceSquared < innerRadius*innerRadius ||
				stage > 2 && hash>>8%3 < stage-2 {
				continue
			}
			gradientIndex := min(stage+distanceSquared*2/(outerRadius*outerRadius+1), len(gradient)-1)
			e.canvas.DrawPixel(centre.Add(image.Pt(dx, dy)), gradient[gradientIndex], rune("@#*+:"[gradientIndex]))
		}
	}
}

// drawShockwave draws a ring of glyph that expands from the event to maxRadius.
func (e *effect) drawShockwave(maxRadius world.Fixed, glyph canvas.Glyph, colour term.ColourIndex) {
	if e.age >= shockwaveTicks {
		return
	}
	radius := maxRadius.Scale(e.age/effectFrameTicks+2, shockwaveTicks/effectFrameTicks+1)
	step := max(canvas.DirectionCount/(6*maxRadius.ToBlocks()+1), 1)
	e.canvas.DrawRing(e.event.Pos, radius, step, 0, glyph, colour)
}

// drawRisingGlyphs draws four columns of glyph, with white tips, that rise from the event.
func (e *effect) drawRisingGlyphs(glyph canvas.Glyph, colour term.ColourIndex) {
	if e.age >= shockwaveTicks {
		return
	}
	origin := canvas.ToCell(e.event.Pos)
	for dx := -2; dx < 2; dx++ {
		row := origin.Y - e.age/effectFrameTicks - dx&1
		e.canvas.DrawGlyph(origin.X+dx, row, glyph, colour)
		e.canvas.DrawGlyph(origin.X+dx, row-1, glyph, palette.White)
	}
}

// drawLashWarning draws flesh that extends from event.Origin, a dotted line from there to the target, and an
// exclamation mark beside the target.
func (e *effect) drawLashWarning() {
	warningTicks := int(e.view.Rules.Lash.WarningDuration)
	if e.age >= warningTicks {
		return
	}
	target := e.event.Pos
	if victim := e.view.FindEntity(e.event.Entity); victim != nil {
		target = victim.Pos
	}
	lastFleshStep := 1 + e.age*3/warningTicks
	end := target.Sub(target.Sub(e.event.Origin).WithLen(world.One))
	canvas.TraceLine(e.event.Origin, end, func(step int, pixel image.Point) {
		if step <= lastFleshStep {
			e.canvas.DrawPixel(pixel, palette.FleshPale, '@')
		} else if step&1 == 0 {
			e.canvas.DrawGlyph(pixel.X, pixel.Y>>1, canvas.Glyph{'·', '·', '.'}, palette.Danger)
		}
	})
	cell := canvas.ToCell(target)
	e.canvas.SetCell(cell.X-3, cell.Y-1, term.NewCell('!', palette.Background, palette.Danger))
}

// drawLash draws a bent line with a white tip from event.Origin to event.Pos. It retracts in the second half of
// lashTicks.
func (e *effect) drawLash() {
	if e.age >= lashTicks {
		return
	}
	base := e.event.Origin
	extent := e.event.Pos.Sub(base).Scale(min(2*(lashTicks-e.age), lashTicks), lashTicks)
	bend := base.Add(extent.Scale(1, 2)).Add(world.Vec{X: extent.Y, Y: -world.Abs(extent.X)}.Scale(1, 5))
	tip := base.Add(extent)
	canvas.TraceLine(base, bend, func(_ int, pixel image.Point) { e.canvas.DrawPixel(pixel, palette.FleshLit, '~') })
	canvas.TraceLine(bend, tip, func(_ int, pixel image.Point) { e.canvas.DrawPixel(pixel, palette.FleshPale, '~') })
	e.canvas.DrawGlyphAt(tip, canvas.Glyph{'◆', '♦', '*'}, palette.White)
}
