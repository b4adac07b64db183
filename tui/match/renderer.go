// Package match is the user interface of a running match: it translates keys and clicks to commands, and draws Views.
//
// Controls and Spectator run in Bubble Tea's Update. They pass their state to the console's renderer as a Frame, which
// reads the newest View each time it is painted, so a tick never passes through Bubble Tea.
package match

import (
	"image"
	"sync"
	"time"

	"infection/game"
	"infection/game/rules"
	"infection/tui/modeui"
	"infection/tui/scene"
	"infection/tui/scene/tiles"
	"infection/tui/tutorial"
	"infection/world"
)

// cellsPerBlock is the width of a block on the screen. Its height is one cell.
const cellsPerBlock = 2

// tipRefreshInterval is how long a tip is cached, which saves computation and prevents flicker.
const tipRefreshInterval = rules.Second

// FrameRenderer holds the state that persists from one painted Frame of a match to the next.
type FrameRenderer struct {
	viewSource func() *game.View
	pingSource func() time.Duration

	// mu guards the fields below. Frame.Paint holds it throughout; Update locks it to find a block, move the camera or
	// close.
	mu            sync.Mutex
	sceneRenderer *scene.Renderer // nil after Close
	lastView      *game.View
	modeRow       modeui.Row // the modeui.Row for lastView's game mode, cached by lookupModeRow
	camera        scene.Camera
	followedID    game.PlayerID   // the player that the camera follows, or 0 if it follows nobody
	viewport      image.Rectangle // the cells that show the world
	minimap       scene.Minimap   // the minimap as it was last drawn
	preview       actionPreview
	goalTracker   tutorial.GoalTracker
	tip           string
	tipTick       game.Ticks // the tick at which the tip field was chosen
}

// RendererFactory returns a new FrameRenderer for the Views from viewSource.
type RendererFactory func(viewSource func() *game.View) *FrameRenderer

// NewFrameRenderer returns a FrameRenderer for the Views from viewSource. While that returns nil, the last View stays
// on the screen. Both sources are called from the console's renderer. The caller must call Close.
func NewFrameRenderer(
	cache *tiles.Cache, viewSource func() *game.View, pingSource func() time.Duration,
) *FrameRenderer {
	return &FrameRenderer{viewSource: viewSource, pingSource: pingSource, sceneRenderer: scene.NewRenderer(cache)}
}

// Close releases the match's tiles in the shared cache. A Frame that is painted afterwards shows no world.
func (r *FrameRenderer) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sceneRenderer.Close()
	r.sceneRenderer = nil
}

// lookupModeRow returns the modeui.Row of mode, and calls modeui.Lookup only when mode has changed. r.mu must be held.
func (r *FrameRenderer) lookupModeRow(mode game.Mode) *modeui.Row {
	if r.modeRow.Mode != mode {
		r.modeRow = modeui.Lookup(mode)
	}
	return &r.modeRow
}

// getCachedTip returns the cached tip for player, after recomputing it if it is tipRefreshInterval old. r.mu must be
// held.
func (r *FrameRenderer) getCachedTip(view *game.View, player *game.Player) string {
	if view.Tick >= r.tipTick+tipRefreshInterval {
		r.tip = tutorial.ChooseTip(view, player)
		r.tipTick = view.Tick
	}
	return r.tip
}

// updateCamera moves the camera towards player if isFollowing and player's position is known, and otherwise only clamps
// it to the map. player may be nil. r.mu must be held.
func (r *FrameRenderer) updateCamera(view *game.View, player *game.Player, isFollowing bool) {
	columns, rows := r.viewport.Dx(), r.viewport.Dy()
	target := r.camera.BlockAt(columns/2, rows/2).Centre()
	if !isFollowing {
		r.followedID = 0
	}
	if isFollowing && player != nil && player.Pos != (world.Vec{}) { // a hidden enemy has the zero position in a View
		target = player.Pos
		if player.ID != r.followedID { // jump to a new target, since a paused replay has no ticks to interpolate
			r.camera = scene.Camera{}
			r.followedID = player.ID
		}
	}
	r.camera.FollowTarget(target, view.Tick, columns, rows, view.Map)
}

// findBlockAt returns the block that the window's cell shows, on the map if isMapOpen and otherwise in the world. It
// returns false if cell is outside that area.
func (r *FrameRenderer) findBlockAt(cell image.Point, isMapOpen bool) (world.Pos, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if isMapOpen {
		return r.minimap.BlockAt(cell.X, cell.Y)
	}
	return r.camera.BlockAt(cell.X, cell.Y-r.viewport.Min.Y), cell.In(r.viewport)
}

// panCamera moves a free camera by delta, in blocks.
func (r *FrameRenderer) panCamera(delta world.Pos) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.camera.X += cellsPerBlock * delta.X
	r.camera.Y += delta.Y
}

// centreCamera moves a free camera so that block is in the middle of the viewport.
func (r *FrameRenderer) centreCamera(block world.Pos) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.camera.X = cellsPerBlock*block.X - r.viewport.Dx()/2
	r.camera.Y = block.Y - r.viewport.Dy()/2
}
