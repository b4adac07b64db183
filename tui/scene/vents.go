package scene

import (
	"image"

	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/sprite"
	"infection/tui/term"
)

// drawVents draws each vent near the window: open with bubbles if View.VentsOpen is set, otherwise closed.
func (f *frame) drawVents() {
	for _, vent := range f.View.Vents {
		box := vent.Box()
		if !f.canvas.IsNearWindow(box.Min, 4) {
			continue
		}
		anchor := computeFootprintAnchor(vent.Pos, box.Max.Sub(box.Min))
		spriteName := "vent_shut"
		if f.View.VentsOpen {
			spriteName = "vent"
			f.drawVentBubbles(anchor, selectFactionColour(vent.Faction, palette.Glow))
		}
		spriteFrame := sprite.Find(spriteName).SelectFrame(f.canvas.Style(), sprite.PoseIdle, 0)
		spriteFrame.Draw(&f.canvas, anchor, 1, &sprite.Colours{})
	}
}

// drawVentBubbles draws two bubbles that rise from the vent whose sprite is at anchor.
func (f *frame) drawVentBubbles(anchor image.Point, colour term.ColourIndex) {
	const ticksPerStep, stepCount = 15, 3
	glyphs := [stepCount]canvas.Glyph{{'●', '•', 'O'}, {'○', 'o', 'o'}, {'°', '°', '.'}}
	for i := range 2 {
		age := (f.tick/ticksPerStep + 2*i) % stepCount
		f.canvas.DrawGlyph(anchor.X-1+i+age/2*(2*i-1), anchor.Y/2-3-age, glyphs[age], colour)
	}
}
