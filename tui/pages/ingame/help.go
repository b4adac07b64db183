package ingame

import (
	"fmt"
	"slices"
	"strings"

	"infection/game"
	"infection/game/rules"
	"infection/tui/hud"
	"infection/tui/modeui"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

// openPlayerHelp opens the help dialog with the keys, tools and rules of view's mode, for the player with playerID.
func openPlayerHelp(session *pages.Context, view *game.View, playerID game.PlayerID) {
	mode := modeui.Lookup(view.Mode)
	var loadout modeui.Loadout
	var toolTable string
	if mode.Controls == modeui.BuilderControls {
		player := view.FindPlayer(playerID)
		loadout = modeui.Loadout{
			Side:         player.Side,
			AbilityTitle: player.ResolveClass(view.Rules).Ability.Title,
			ToolCount:    hud.CountTools(view.Rules, player.Side),
		}
		toolTable = formatToolTable(view.Rules, player)
	}
	keyTable := pages.FormatKeyTable(mode.ListKeys(loadout), session.KeyboardLayout())
	session.Screens.OpenHelp(joinSections(keyTable, toolTable, mode.Help, mode.HUDHelp))
}

// openSpectatorHelp opens the help dialog with a spectator's keys and the rules of view's mode, unless view is nil.
func openSpectatorHelp(session *pages.Context, view *game.View) {
	if view == nil {
		return
	}
	keyTable := pages.FormatKeyTable(modeui.ListSpectatorKeys(), session.KeyboardLayout())
	session.Screens.OpenHelp(joinSections(keyTable, modeui.Lookup(view.Mode).Help))
}

// joinSections joins the sections that are not empty, with a blank line between them.
func joinSections(sections ...string) string {
	return strings.Join(slices.DeleteFunc(sections, func(section string) bool { return section == "" }), "\n\n")
}

// formatToolTable lists player's hotbar tools with their energy, stone and iron costs, and the ability with its energy
// cost.
func formatToolTable(gameRules *rules.Rules, player *game.Player) string {
	columns := ui.ColumnWidths{1, 8, 46, -4, -4, -4}
	sideColour := palette.SelectSideColour(player.Side)
	lines := []string{ui.DimText(columns.FormatRow("", "item", "", "E", "St", "Fe"))}
	for slot := range hud.CountTools(gameRules, player.Side) {
		tool := hud.LookupTool(gameRules, player, slot)
		lines = append(lines, columns.FormatRow(
			fmt.Sprint((slot+1)%10), ui.Colourize(sideColour, tool.Title), tool.Description,
			tool.Cost.Energy.String(), tool.Cost.Stone.String(), tool.Cost.Iron.String()))
	}
	ability := player.ResolveClass(gameRules).Ability
	abilityLine := columns.FormatRow(
		"Q", ui.Colourize(sideColour, ability.Title), ability.Description, ability.EnergyCost.String())
	return ui.JoinLines(append(lines, abilityLine)...)
}
