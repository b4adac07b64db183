package match

import (
	"image"
	"time"

	"infection/game"
	"infection/tui/hud"
	"infection/tui/modeui"
	"infection/tui/palette"
	"infection/tui/scene"
	"infection/tui/term"
	"infection/tui/tutorial"
	"infection/tui/ui"
	"infection/world"
)

// Frame holds the rendering inputs that Update sets for a match. It is passed by value to the console's renderer, and
// is comparable, so that == detects a change.
type Frame struct {
	Panel ui.RenderedPage // the page that is drawn over the world

	renderer     *FrameRenderer
	hudState     hud.State
	cursorOffset world.Pos // the cursor's offset from the player, in blocks
	hasCursor    bool
	showsTips    bool
	isFollowing  bool        // the camera follows hudState.PlayerID
	mapPointer   image.Point // the pointer's position, in window cells
	// incremented by each move of a camera that follows nobody, so that the move changes the Frame
	panCount     int
	noticeExpiry time.Time
	chatExpiry   time.Time
}

// Paint draws the newest View, the HUD and f.Panel on grid. It draws only f.Panel if there is no View, the controlled
// player is not in it, or the renderer is closed. It implements console.Drawable.
func (f Frame) Paint(grid *term.Grid, depth term.ColourDepth) term.ScrollHint {
	r := f.renderer
	r.mu.Lock()
	defer r.mu.Unlock()
	if view := r.viewSource(); view != nil {
		r.lastView = view
	}
	view := r.lastView
	hudState := f.buildHUDState()
	if view == nil || r.sceneRenderer == nil || view.FindPlayerInfo(hudState.PlayerID) == nil && !hudState.IsSpectating {
		grid.Fill(term.NewCell(' ', palette.Text, palette.Background))
		f.Panel.Paint(grid)
		return term.ScrollHint{}
	}
	top, bottom := hudState.ComputeWorldRows(grid.H)
	r.viewport = image.Rect(0, top, grid.W, bottom)
	player := view.FindPlayer(hudState.PlayerID)
	mode := r.lookupModeRow(view.Mode)
	r.updateCamera(view, player, f.isFollowing)

	params := f.buildSceneParams(view, player, mode.Controls)
	var scrollHint term.ScrollHint
	if hudState.IsMapOpen {
		f.drawMinimap(grid, depth, view, mode.Controls)
	} else {
		scrollHint = r.sceneRenderer.Draw(grid, top, bottom, depth, params)
	}
	if f.showsTips && mode.ShowsTips {
		hudState.Tip = r.getCachedTip(view, player)
	}
	hudState.Draw(grid, view, mode.HUD)
	if hudState.IsTutorial {
		f.updateAndDrawTutorial(grid, tutorial.PlayerState{
			View: view, Player: player, Cursor: params.Cursor, SelectedSlot: hudState.SelectedSlot,
		})
	}
	f.Panel.Paint(grid)
	return scrollHint
}

// buildHUDState returns f.hudState with the current ping, and without a notice or chat line that has expired.
func (f *Frame) buildHUDState() hud.State {
	state := f.hudState
	state.Ping = f.renderer.pingSource()
	if state.Notice != "" && time.Now().After(f.noticeExpiry) {
		state.Notice = ""
	}
	if state.Chat.Text != "" && time.Now().After(f.chatExpiry) {
		state.Chat = hud.ChatLine{}
	}
	return state
}

// buildSceneParams returns the scene's parameters. They include the cursor if f.hasCursor and player is not eliminated,
// with an action preview for modeui.BuilderControls. f.renderer.mu must be held.
func (f *Frame) buildSceneParams(
	view *game.View, player *game.Player, controls modeui.ControlScheme,
) scene.FrameParams {
	params := scene.FrameParams{View: view, Camera: f.renderer.camera, Viewer: f.hudState.PlayerID}
	if f.hasCursor && !player.IsEliminated {
		params.Cursor = offsetPlayerBlock(player, f.cursorOffset)
		params.ShowCursor = f.Panel.Grid == nil
		params.IsActionAllowed = true
		if controls == modeui.BuilderControls {
			f.renderer.preview.refreshAndApply(&params, player, f.cursorOffset, f.hudState.SelectedSlot)
		}
	}
	return params
}

// drawMinimap draws the minimap instead of the world, with the pointer for a spectator or for modeui.BuilderControls.
// f.renderer.mu must be held.
func (f *Frame) drawMinimap(grid *term.Grid, depth term.ColourDepth, view *game.View, controls modeui.ControlScheme) {
	r := f.renderer
	visibleBlocks := r.camera.ComputeVisibleBlocks(grid.W, r.viewport.Dy())
	r.minimap = r.sceneRenderer.DrawMinimap(grid, r.viewport, depth, view, f.hudState.PlayerID, visibleBlocks)
	if f.hudState.IsSpectating || controls == modeui.BuilderControls {
		grid.Set(f.mapPointer.X, f.mapPointer.Y, term.NewCell('+', palette.Background, palette.Gold))
	}
}

// updateAndDrawTutorial updates the tutorial's progress from state, and draws the resulting instruction and its marker.
// f.renderer.mu must be held.
func (f *Frame) updateAndDrawTutorial(grid *term.Grid, state tutorial.PlayerState) {
	r := f.renderer
	instruction := r.goalTracker.UpdateProgress(state)
	f.hudState.DrawInstruction(grid, instruction)
	if instruction.HasMarker && !f.hudState.IsMapOpen {
		column, row := r.camera.ConvertBlockToCell(instruction.Marker)
		f.hudState.DrawMarker(grid, column, r.viewport.Min.Y+row)
	}
}

// offsetPlayerBlock returns the block that lies offset blocks from player.
func offsetPlayerBlock(player *game.Player, offset world.Pos) world.Pos {
	return player.Pos.BlockPos().Add(offset.X, offset.Y)
}
