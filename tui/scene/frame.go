package scene

import (
	"image"

	"infection/game"
	"infection/tui/scene/canvas"
	"infection/world"
)

// frame is the state of the frame being drawn. Its draw methods are grouped by layer, one layer per file.
type frame struct {
	FrameParams
	canvas        canvas.Canvas
	tick          int // View.Tick, converted to int
	mode          game.ModeInfo
	viewerFaction game.Faction
	viewerBody    *game.Entity // nil if the viewer has no body

	sprites   spriteTable
	labels    labelWriter
	visible   []*game.Entity // the entities that may draw inside the window
	offScreen []*game.Entity // the entities outside the window that may get an edge indicator
}

// beginFrame stores params and the values derived from them, updates the sprite table and clears the reserved labels.
func (f *frame) beginFrame(params *FrameParams) {
	f.FrameParams = *params
	f.tick = int(f.View.Tick)
	f.mode = f.View.Mode.Info()
	f.viewerFaction, f.viewerBody = findViewerFactionAndBody(f.View, f.Viewer)
	f.sprites.rebuildIfRulesChanged(f.View.Rules)
	f.labels.beginFrame(&f.canvas)
}

// findViewerFactionAndBody returns the faction of viewer, and its body or nil. It searches view.Allies because an
// unfiltered view has no faction of its own. If viewer is not among them, it returns view.Faction and nil.
func findViewerFactionAndBody(view *game.View, viewer game.PlayerID) (game.Faction, *game.Entity) {
	for player := range view.Allies {
		if player.ID == viewer {
			return player.Faction, view.FindEntity(player.BodyID)
		}
	}
	return view.Faction, nil
}

// findViewer returns the viewing player, or nil for a spectator.
func (f *frame) findViewer() *game.Player { return f.View.FindPlayer(f.Viewer) }

// computeSpriteAnchor returns the sprite anchor of entity: the pixel below its bottom edge and right of its centre.
func (f *frame) computeSpriteAnchor(entity *game.Entity) image.Point {
	position := entity.Pos
	// An entity with the viewer's horizontal speed uses the viewer's rounding error, or it would jitter on scrolling.
	if body := f.viewerBody; body != nil && entity.Vel.X != 0 && world.Abs(entity.Vel.X) == world.Abs(body.Vel.X) {
		roundingError := world.One.Scale(canvas.ToColumnEdge(body.Pos), 2) - body.Pos.X
		if entity.Vel.X != body.Vel.X {
			roundingError = -roundingError
		}
		position.X += roundingError
	}
	return image.Pt(canvas.ToColumnEdge(position), (2*(position.Y+entity.HalfSize.Y) + world.One/2).ToBlocks())
}
