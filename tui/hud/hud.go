// Package hud draws the status rows above and below the world. They change on most frames, so unlike menus they are
// written straight to cells, without Lip Gloss and without allocating.
//
// The top row shows the state of the match. The rows below the world are the player's status, the hotbar, the message
// row and, in a tall window, a row of buttons.
package hud

import (
	"image"
	"time"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/tui/input"
	"infection/tui/modeui"
	"infection/tui/palette"
	"infection/tui/term"
)

// State is the session's input to the HUD: all that it shows apart from the View. It is comparable.
type State struct {
	PlayerID       game.PlayerID // the player whose status is shown; while spectating, it may be absent from the View
	IsSpectating   bool          // the viewer watches PlayerID and does not control that player
	SelectedSlot   int           // the index of the selected hotbar slot
	PendingKey     rune          // the key of an action that waits for a click on its target, or 0
	KeyboardLayout input.Layout
	Ping           time.Duration
	IsHidden       bool // no rows are drawn, and the world fills the window
	IsMapOpen      bool
	IsTutorial     bool // rows below the top row are reserved for DrawInstruction

	Notice       string     // a notice from the server or the session, shown in the message row
	Chat         ChatLine   // the latest chat line, until it expires
	Tip          string     // advice for a new player; it alternates with the description of the tool in slot 0
	Caption      string     // the text that a spectator sees instead of the tool's description
	ReplayLength game.Ticks // the replay's duration, or 0 in a live match, which has no timeline
	Buttons      *[]Button  // a spectator's buttons; a pointer, so that State stays comparable
}

// ChatLine is one chat message.
type ChatLine struct {
	Name, Text string
	Colour     term.ColourIndex // the colour in which Name is drawn
}

const (
	bottomRowCount   = 3 // the player's status, the hotbar and the message row
	tutorialRowCount = 2
	// minTallHeight is the window height from which the buttons have a row of their own.
	minTallHeight = 30
)

// ComputeWorldRows returns the rows, from top up to but excluding bottom, that the HUD leaves free for the world.
func (s *State) ComputeWorldRows(windowHeight int) (top, bottom int) {
	if s.IsHidden {
		return 0, windowHeight
	}
	top = 1
	bottom = windowHeight - bottomRowCount
	if s.IsTutorial {
		top += tutorialRowCount
	}
	if windowHeight >= minTallHeight {
		bottom--
	}
	return top, bottom
}

// Draw draws the HUD for view on grid in the given layout, except the tutorial's rows. It does nothing if s.IsHidden.
func (s *State) Draw(grid *term.Grid, view *game.View, layout modeui.HUDLayout) {
	if s.IsHidden {
		return
	}
	_, bottom := s.ComputeWorldRows(grid.H)
	blank := term.NewCell(' ', palette.Text, palette.Panel)
	grid.FillRect(0, 0, grid.W, 1, blank)
	grid.FillRect(0, bottom, grid.W, grid.H-bottom, blank)
	w := rowWriter{grid: grid, width: grid.W, height: grid.H, layout: layout}
	s.drawRows(&w, view)
	if player := view.FindPlayer(s.PlayerID); w.layout == modeui.ArenaHUD && !s.IsSpectating && player.IsEliminated {
		drawRunSummary(grid, view, player)
	}
}

// FindKeyAt returns the key of the button or slot at cell in a window of windowSize, or 0 if there is none.
func (s *State) FindKeyAt(view *game.View, layout modeui.HUDLayout, windowSize, cell image.Point) rune {
	w := rowWriter{grid: new(term.Grid), width: windowSize.X, height: windowSize.Y, layout: layout, clickedCell: cell}
	s.drawRows(&w, view)
	return w.clickedKey
}

// drawRows writes the rows of w.layout, then the message row and the buttons.
func (s *State) drawRows(w *rowWriter, view *game.View) {
	_, statusY := s.ComputeWorldRows(w.height)
	messageY := statusY + 2
	player := view.FindPlayer(s.PlayerID)
	switch w.layout {
	case modeui.TeamHUD:
		s.drawTeamRows(w, view, player, statusY)
	case modeui.SurvivalHUD:
		s.drawSurvivalRows(w, view, player, statusY)
	case modeui.ArenaHUD:
		s.drawArenaRows(w, view, player, statusY)
	}
	// In a window shorter than minTallHeight, the buttons follow the hotbar. In the arena the leaderboard fills that
	// row, so the help and menu buttons are drawn at the right end of the message row.
	hasButtonRow := messageY+1 < w.height
	if !hasButtonRow && w.layout != modeui.ArenaHUD {
		s.drawAllButtons(w, view, player)
	}
	w.startRow(messageY)
	s.drawMessageRow(w, view, player)
	if hasButtonRow {
		w.startRow(messageY + 1)
		s.drawAllButtons(w, view, player)
	} else if w.layout == modeui.ArenaHUD {
		w.startRow(messageY)
		w.x = w.width - len("? help  Esc  ")
		w.writeSpaces(1)
		s.drawButtons(w, []Button{{'?', "help"}, {tea.KeyEscape, ""}})
	}
}
