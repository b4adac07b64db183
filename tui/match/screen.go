package match

import (
	"image"
	"time"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/tui/hud"
	"infection/tui/input"
	"infection/tui/modeui"
	"infection/world"
)

// The display durations of messages in the HUD.
const (
	noticeDuration = 5 * time.Second
	chatDuration   = 8 * time.Second
)

// Options configure the controls and the HUD from the user's settings, the room and the terminal's capabilities.
type Options struct {
	Layout         input.Layout
	Glide          bool // the player keeps moving after a movement key press, until the movement is cancelled
	IsTutorial     bool
	ShowsTips      bool
	HasKeyReleases bool // the terminal has reported at least one key release
}

// screen is the state and behaviour that Controls and Spectator share.
type screen struct {
	frame      Frame
	windowSize image.Point
}

// Frame returns a copy of the current Frame.
func (s *screen) Frame() Frame { return s.frame }

// Resize records the window's new size in cells.
func (s *screen) Resize(windowSize image.Point) { s.windowSize = windowSize }

// Viewport returns the cells between the HUD's rows, which show the world and any panel.
func (s *screen) Viewport() image.Rectangle {
	top, bottom := s.frame.hudState.ComputeWorldRows(s.windowSize.Y)
	return image.Rect(0, top, s.windowSize.X, bottom)
}

// ShowNotice shows text in the HUD for noticeDuration.
func (s *screen) ShowNotice(text string) {
	s.frame.hudState.Notice = text
	s.frame.noticeExpiry = time.Now().Add(noticeDuration)
}

// ShowChat shows line in the HUD for chatDuration.
func (s *screen) ShowChat(line hud.ChatLine) {
	s.frame.hudState.Chat = line
	s.frame.chatExpiry = time.Now().Add(chatDuration)
}

// View returns the newest View, or nil if there is none.
func (s *screen) View() *game.View { return s.frame.renderer.viewSource() }

// Close closes the screen's FrameRenderer.
func (s *screen) Close() { s.frame.renderer.Close() }

func (s *screen) isMapOpen() bool { return s.frame.hudState.IsMapOpen }

// toggleMap opens or closes the map, and moves its pointer to the middle of the viewport.
func (s *screen) toggleMap() {
	s.frame.hudState.IsMapOpen = !s.isMapOpen()
	viewport := s.Viewport()
	s.frame.mapPointer = viewport.Min.Add(viewport.Size().Div(2))
}

// moveMapPointer moves the pointer by one arrow key's delta, unless that would move it off the map.
func (s *screen) moveMapPointer(delta world.Pos) {
	target := s.frame.mapPointer.Add(image.Pt(cellsPerBlock*delta.X, delta.Y))
	if _, isOnMap := s.frame.renderer.findBlockAt(target, true); isOnMap {
		s.frame.mapPointer = target
	}
}

// findClickedKey returns the key of the HUD's button or slot under mouse, or 0 if there is none.
func (s *screen) findClickedKey(view *game.View, mouse tea.Mouse) rune {
	return s.frame.hudState.FindKeyAt(view, modeui.Lookup(view.Mode).HUD, s.windowSize, image.Pt(mouse.X, mouse.Y))
}

// translateToQWERTY returns the QWERTY key at the position of key, or 0 for a combination with Ctrl. A question mark is
// recognised by its text, in any layout.
func (s *screen) translateToQWERTY(key tea.Key) rune {
	if key.Text == "?" {
		return '?'
	}
	if key.Mod.Contains(tea.ModCtrl) {
		return 0
	}
	return s.frame.hudState.KeyboardLayout.ToQWERTY(key)
}

// parseMovementKey returns the direction of W, A, S, D or Space, or false for any other key.
func parseMovementKey(key rune) (input.Direction, bool) {
	switch key {
	case 'a':
		return input.Left, true
	case 'd':
		return input.Right, true
	case 'w', tea.KeySpace:
		return input.Up, true
	case 's':
		return input.Down, true
	}
	return 0, false
}

// parseArrowKey returns the unit vector of an arrow key, or false for any other key.
func parseArrowKey(key rune) (world.Pos, bool) {
	switch key {
	case tea.KeyLeft:
		return world.Pos{X: -1}, true
	case tea.KeyRight:
		return world.Pos{X: 1}, true
	case tea.KeyUp:
		return world.Pos{Y: -1}, true
	case tea.KeyDown:
		return world.Pos{Y: 1}, true
	}
	return world.Pos{}, false
}
