package hud

import (
	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/game/rules"
	"infection/tui/modeui"
	"infection/tui/palette"
)

// Button is a key that the HUD shows. A click on it is equivalent to pressing Key.
type Button struct {
	Key   rune // the button's shortcut key, named by its label on a QWERTY keyboard
	Label string
}

// drawAllButtons writes a spectator's buttons, or else player's action buttons followed by those that open a panel.
func (s *State) drawAllButtons(w *rowWriter, view *game.View, player *game.Player) {
	switch {
	case s.IsSpectating:
		s.drawButtons(w, *s.Buttons)
		return
	case w.layout == modeui.TeamHUD:
		s.drawTeamButtons(w, view, player)
	default:
		w.hasLabelSpace = w.width-w.x > len("F fire M map Tab scores T chat ? help Esc menu")
		s.drawButton(w, Button{'f', "fire"}, player.IsEliminated)
	}
	s.drawButtons(w, []Button{{'m', "map"}, {tea.KeyTab, "scores"}, {'t', "chat"}, {'?', "help"}, {tea.KeyEscape, "menu"}})
}

// drawTeamButtons writes the action buttons of player's side. It dims the ability and the lash during their cooldown,
// and auto-beam while it is off.
func (s *State) drawTeamButtons(w *rowWriter, view *game.View, player *game.Player) {
	s.drawButton(w, Button{'q', player.ResolveClass(view.Rules).Ability.Title}, player.AbilityReadyAt > view.Tick)
	if player.Side == rules.Virus {
		s.drawButton(w, Button{'v', "lash"}, player.LashReadyAt > view.Tick)
		s.drawButton(w, Button{'r', "alert"}, false)
	} else {
		s.drawButton(w, Button{'x', "auto-beam"}, !player.AutoBeam)
		s.drawButton(w, Button{'r', "recall"}, false)
	}
	s.drawButtons(w, []Button{{'g', "flag"}, {'c', "cancel"}, {'u', "upgrades"}})
}

func (s *State) drawButtons(w *rowWriter, buttons []Button) {
	for _, button := range buttons {
		s.drawButton(w, button, false)
	}
}

// drawButton writes button's key, and its label if the window has space for labels, s.IsSpectating or the key is '?'.
// The button of s.PendingKey is highlighted.
func (s *State) drawButton(w *rowWriter, button Button, isDimmed bool) {
	startX := w.x
	keyColour, labelColour := palette.Gold, palette.Muted
	if isDimmed {
		keyColour = palette.Faint
		labelColour = palette.Faint
	}
	if s.PendingKey == button.Key {
		keyColour = palette.Background
		labelColour = palette.Background
		w.background = palette.Text
	}
	showsAllLabels := s.IsSpectating || w.isTall() && w.isWide() || w.hasLabelSpace
	showsLabel := button.Label != "" && (showsAllLabels || button.Key == '?')
	if !showsAllLabels || button.Label == "" {
		w.writeSpaces(1)
	}
	w.writeKeyLabel(s.KeyboardLayout.FromQWERTY(button.Key), keyColour)
	if showsLabel {
		w.writeSpaces(1)
		w.writeLowerCase(button.Label, labelColour)
	}
	w.background = palette.Panel
	w.writeSpaces(1)
	w.hitTestKey(button.Key, startX)
	if showsLabel && w.isWide() {
		w.writeSpaces(1)
	}
}
