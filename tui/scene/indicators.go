package scene

import (
	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/term"
	"infection/world"
)

const (
	alertTicks = 5 * rules.Second // how long an alert is shown
	// a blinking alert is visible for 2*alertBlinkTicks, then hidden for alertBlinkTicks
	alertBlinkTicks = 10
	// limits the edge arrows towards enemies, since each costs output when the viewport scrolls
	maxEnemyIndicators = 8
)

// The icons of edge indicators and of the minimap.
var (
	ventIcon   = canvas.Glyph{'◆', '♦', 'V'}
	landerIcon = canvas.Glyph{'⌂', '⌂', 'H'}
	coreIcon   = canvas.Glyph{'●', '•', 'C'}
	bodyIcon   = canvas.Glyph{'@', '@', '@'}
	enemyIcon  = canvas.Glyph{'×', 'x', 'x'}
	alertIcon  = canvas.Glyph{'!', '!', '!'}
)

func selectHomeIcon(side rules.Side) canvas.Glyph {
	if side == rules.Virus {
		return coreIcon
	}
	return landerIcon
}

// drawEdgeIndicatorsAndAlert draws arrows on the window's edge towards off-screen vents, homes, mobile enemies, the
// safe zone and the alert, and for a spectator towards bodies. It also marks the alert's position. The alert is drawn
// last, to cover the others.
func (f *frame) drawEdgeIndicatorsAndAlert() {
	window := f.canvas.Window()
	for _, vent := range f.View.Vents {
		// A vent more than half a window's width beyond the left or right edge appears only on the minimap.
		centre := vent.Pos.Add(1, 1).TopLeft()
		if world.Abs(2*canvas.ToCell(centre).X-window.Min.X-window.Max.X) < 2*window.Dx() {
			f.drawEdgeIndicator(centre, ventIcon, selectFactionColour(vent.Faction, palette.Glow), palette.Void)
		}
	}
	enemyCount := 0
	for _, entity := range f.offScreen {
		switch def := f.View.LookupDef(entity); {
		case def.Role == rules.RoleHome:
			f.drawEdgeIndicator(entity.Pos, selectHomeIcon(def.Side), palette.SelectSideColour(def.Side), palette.Void)
		case f.Viewer == 0 && def.Role == rules.RoleBody:
			f.drawEdgeIndicator(entity.Pos, bodyIcon, selectPlayerColour(f.View.FindPlayerInfo(entity.Owner)), palette.Void)
		case def.IsDamageable() && !def.IsStationary() && entity.Faction != f.viewerFaction &&
			enemyCount < maxEnemyIndicators:
			enemyCount++
			f.drawEdgeIndicator(entity.Pos, enemyIcon, palette.Danger, palette.Void)
		}
	}
	f.drawSafeZoneIndicator()
	if isAlertVisible(f.View) {
		centre := f.View.Alert.Pos.Centre()
		f.drawEdgeIndicator(centre, alertIcon, palette.Background, palette.Warning)
		f.canvas.DrawRing(centre, 2*world.One, rightAngle, rightAngle/2, alertIcon, palette.Warning)
	}
}

// drawSafeZoneIndicator draws an indicator towards the off-screen centre of the mode's shrinking ring, if the viewer is
// not eliminated and is outside the ring or within warningMargin of its boundary.
func (f *frame) drawSafeZoneIndicator() {
	const warningMargin = 6 * world.One
	if !f.mode.HasShrinkingRing {
		return
	}
	safeZone := f.View.Ring
	safeZone.Radius -= warningMargin
	if viewer := f.findViewer(); viewer != nil && !viewer.IsEliminated && !safeZone.Contains(viewer.Pos) {
		f.drawEdgeIndicator(safeZone.Centre, canvas.Glyph{'+', '+', '+'}, palette.Background, palette.Success)
	}
}

// isAlertVisible reports whether view.Alert is younger than alertTicks and in the on phase of its blinking.
func isAlertVisible(view *game.View) bool {
	age := view.Tick - view.Alert.Tick
	return view.Alert.Tick > 0 && age < alertTicks && age/alertBlinkTicks%3 != 2
}

// drawEdgeIndicator draws icon and an arrow at the cell of the window nearest to target, unless target is in the
// window. Along the edge it stays aligned with target, so it scrolls with the terrain and costs no output.
func (f *frame) drawEdgeIndicator(target world.Vec, icon canvas.Glyph, fg, bg term.ColourIndex) {
	cell := canvas.ToCell(target)
	window := f.canvas.Window()
	if cell.In(window) {
		return
	}
	col, row := min(max(cell.X, window.Min.X), window.Max.X-2), min(max(cell.Y, window.Min.Y), window.Max.Y-1)
	left, right := icon, canvas.Glyph{'▼', '▼', 'v'}
	// In a corner of the window, the arrow points along the axis on which target is farther away.
	isHorizontal := world.Abs(cell.X-col) > 2*world.Abs(cell.Y-row)
	switch {
	case cell.X < window.Min.X && isHorizontal:
		left = canvas.Glyph{'◄', '◄', '<'}
		right = icon
	case cell.X >= window.Max.X && isHorizontal:
		right = canvas.Glyph{'►', '►', '>'}
	case cell.Y < window.Min.Y:
		right = canvas.Glyph{'▲', '▲', '^'}
	}
	f.canvas.SetCell(col, row, term.NewCell(left[f.canvas.Style()], fg, bg))
	f.canvas.SetCell(col+1, row, term.NewCell(right[f.canvas.Style()], fg, bg))
}
