// Package scene draws a game.View: entities, effects, labels and the minimap. It also draws the title art and the
// previews of looks.
//
// Package tiles renders the terrain and shares it among viewers; everything that moves is drawn over it in each frame.
// A frame depends only on its FrameParams, so a replay looks as the match did. Package canvas defines the units (cell,
// block, pixel), and package sprite holds the images.
package scene

import (
	"image"

	"infection/game"
	"infection/game/rules"
	"infection/tui/scene/canvas"
	"infection/tui/scene/tiles"
	"infection/tui/term"
	"infection/world"
)

// FrameParams is the complete input of one frame.
type FrameParams struct {
	View            *game.View
	Camera          Camera
	Viewer          game.PlayerID // the viewing player, or 0 for a spectator
	Cursor          world.Pos
	ShowCursor      bool
	IsActionAllowed bool             // whether a click at Cursor would be accepted; it colours the cursor and Ghost
	Ghost           *rules.EntityDef // the building to preview before it is placed, or nil
	GhostPosition   world.Pos        // the top left block of Ghost
	Route           []world.Pos      // the blocks of a tendril to preview before it is ordered
}

// Renderer draws frames for one viewer. It is not safe for concurrent use.
type Renderer struct {
	terrain *tiles.Layer
	frame   frame // reused, so that drawing does not allocate
	minimap minimapCache
}

// NewRenderer returns a renderer that shares terrain tiles through cache. The caller must close it.
func NewRenderer(cache *tiles.Cache) *Renderer { return &Renderer{terrain: tiles.NewLayer(cache)} }

// Close releases the cached terrain, the minimap and the last view. The renderer may be used again.
func (r *Renderer) Close() {
	r.terrain.Close()
	*r = Renderer{terrain: r.terrain}
}

// Draw draws a frame on rows top to bottom-1 of grid, and returns the scroll hint for the encoder.
func (r *Renderer) Draw(grid *term.Grid, top, bottom int, depth term.ColourDepth, params FrameParams) term.ScrollHint {
	top, bottom = max(top, 0), min(bottom, grid.H)
	if top >= bottom || grid.W == 0 {
		return term.ScrollHint{}
	}
	f := &r.frame
	f.canvas = canvas.New(grid, image.Rect(0, top, grid.W, bottom), image.Pt(params.Camera.X, params.Camera.Y), depth)
	f.beginFrame(&params)

	r.terrain.Draw(&f.canvas, params.View)
	f.drawVents()
	f.drawNutrients()
	f.drawAllyJobsAndRallyFlags()
	f.drawEntitiesAndEvents()
	f.drawEdgeIndicatorsAndAlert()
	f.drawOrderPreview()
	f.drawCursor()
	return term.ScrollHint{Top: top, Bottom: bottom, CameraX: params.Camera.X, CameraY: params.Camera.Y}
}
