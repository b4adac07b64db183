package match

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/tui/hud"
	"infection/tui/input"
	"infection/world"
)

// panBlocksPerKey is the distance, in blocks, by which one key press moves a camera that follows no player.
const panBlocksPerKey = 3

// Spectator controls the camera of a user who watches a live match or a replay. It sends no commands to the simulation.
type Spectator struct{ screen }

// NewSpectator returns a Spectator that follows the player with followedID. The HUD shows extraButtons before the
// standard ones, and Update returns their keys.
func NewSpectator(renderer *FrameRenderer, followedID game.PlayerID, extraButtons ...hud.Button) *Spectator {
	buttons := slices.Concat(extraButtons, []hud.Button{
		{Key: 'n', Label: "follow"}, {Key: 'm', Label: "map"}, {Key: tea.KeyTab, Label: "scores"},
		{Key: '?', Label: "help"}, {Key: tea.KeyEscape, Label: "leave"},
	})
	hudState := hud.State{PlayerID: followedID, IsSpectating: true, Buttons: &buttons}
	return &Spectator{screen{frame: Frame{renderer: renderer, hudState: hudState, isFollowing: true}}}
}

// NewBackgroundSpectator returns a Spectator without a HUD, centred on the player with followedID. It shows a
// finished match behind its results.
func NewBackgroundSpectator(renderer *FrameRenderer, followedID game.PlayerID) *Spectator {
	s := NewSpectator(renderer, followedID)
	s.frame.hudState.IsHidden = true
	return s
}

// Configure applies options.Layout. The other options do not apply to a spectator.
func (s *Spectator) Configure(options Options) { s.frame.hudState.KeyboardLayout = options.Layout }

// ReleaseInputs does nothing, because no input of a spectator stays in effect while it is held.
func (s *Spectator) ReleaseInputs() {}

// SetCaption sets the HUD's description of the watched match or replay.
func (s *Spectator) SetCaption(text string) { s.frame.hudState.Caption = text }

// SetReplayLength makes the HUD show a timeline for a replay of the given length.
func (s *Spectator) SetReplayLength(length game.Ticks) { s.frame.hudState.ReplayLength = length }

// FollowedPlayer returns the player whose status the HUD shows, even while the camera is free.
func (s *Spectator) FollowedPlayer() game.PlayerID { return s.frame.hudState.PlayerID }

// Update handles a key press or a click. It returns a pressed key or clicked button that the camera does not use, and
// otherwise 0.
func (s *Spectator) Update(msg tea.Msg) (unusedKey rune) {
	view := s.View()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return s.handleKey(view, s.translateToQWERTY(msg.Key()))
	case tea.MouseClickMsg:
		if !s.centreCameraOnCell(image.Pt(msg.X, msg.Y)) && view != nil {
			return s.handleKey(view, s.findClickedKey(view, msg.Mouse()))
		}
	}
	return 0
}

// handleKey pans the camera, changes the followed player or operates the map, according to key. view may be nil.
func (s *Spectator) handleKey(view *game.View, key rune) (unusedKey rune) {
	delta, isArrow := parseArrowKey(key)
	if direction, ok := parseMovementKey(key); ok && key != tea.KeySpace { // Space pauses a replay
		unitVectors := [...]world.Pos{input.Left: {X: -1}, input.Right: {X: 1}, input.Up: {Y: -1}, input.Down: {Y: 1}}
		delta = unitVectors[direction]
	}
	switch {
	case isArrow && s.isMapOpen():
		s.moveMapPointer(delta)
	case delta != world.Pos{}:
		s.frame.isFollowing = false
		s.frame.renderer.panCamera(world.Pos{X: delta.X * panBlocksPerKey, Y: delta.Y * panBlocksPerKey})
		s.frame.panCount++
	case key == 'n' && view != nil:
		s.followNextPlayer(view)
	case key == 'm', key == tea.KeyEscape && s.isMapOpen():
		s.toggleMap()
	case key == tea.KeyEnter && s.isMapOpen():
		s.centreCameraOnCell(s.frame.mapPointer)
	default:
		return key
	}
	return 0
}

// centreCameraOnCell stops following a player, centres the camera on the block at the window's cell and closes the map.
// It does nothing, and returns false, if cell shows no block.
func (s *Spectator) centreCameraOnCell(cell image.Point) bool {
	block, ok := s.frame.renderer.findBlockAt(cell, s.isMapOpen())
	if ok {
		s.frame.isFollowing = false
		s.frame.hudState.IsMapOpen = false
		s.frame.renderer.centreCamera(block)
		s.frame.panCount++
	}
	return ok
}

// followNextPlayer follows the next player in view.Allies, wrapping around. If the camera is not following anyone, it
// first resumes following FollowedPlayer, provided that this player is in view.Allies.
func (s *Spectator) followNextPlayer(view *game.View) {
	var ids []game.PlayerID
	for player := range view.Allies {
		ids = append(ids, player.ID)
	}
	if index := slices.Index(ids, s.FollowedPlayer()); len(ids) > 0 && (s.frame.isFollowing || index < 0) {
		s.frame.hudState.PlayerID = ids[(index+1)%len(ids)]
	}
	s.frame.isFollowing = true
}
