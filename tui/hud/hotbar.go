package hud

import (
	"infection/game"
	"infection/tui/palette"
	"infection/tui/term"
)

// minWidthForAllTitles is the window width from which every slot shows its title, even beside the buttons.
const minWidthForAllTitles = 150

// drawHotbar writes one slot per tool of player, and dims the unselected tools that player cannot afford.
func (s *State) drawHotbar(w *rowWriter, view *game.View, player *game.Player) {
	boost := player.ComputeBoost(view.Rules)
	showsAllTitles := w.isWide() && w.isTall() || w.width >= minWidthForAllTitles
	for slot := range CountTools(view.Rules, player.Side) {
		tool := buildTool(view.Rules, player.Side, boost, slot)
		key := rune('0' + (slot+1)%10)
		isSelected := slot == s.SelectedSlot
		startX := w.x
		colour := beginHotbarSlot(w, key, isSelected, palette.SelectSideColour(player.Side))
		if !isSelected && player.CheckCost(tool.Cost) != "" {
			colour = palette.Faint
			// redraw in palette.Faint the key digit that beginHotbarSlot wrote
			w.grid.Set(w.x-2, w.y, term.NewCell(key, colour, w.background))
		}
		if isSelected || showsAllTitles {
			w.writeLowerCase(tool.Title, colour)
			w.writeSpaces(1)
		}
		w.hitTestKey(key, startX)
		w.background = palette.Panel
		if w.isWide() {
			w.writeSpaces(1)
		}
	}
}

// beginHotbarSlot sets w's background for a hotbar slot, writes the slot's key, and returns the colour for the rest of
// its text. The caller resets the background.
func beginHotbarSlot(w *rowWriter, key rune, isSelected bool, selectedBackground term.ColourIndex) term.ColourIndex {
	colour := palette.Text
	w.background = palette.Raised
	if isSelected {
		colour = palette.Background
		w.background = selectedBackground
	}
	w.writeSpaces(1)
	w.writeRepeatedGlyph(key, 1, colour)
	w.writeSpaces(1)
	return colour
}
