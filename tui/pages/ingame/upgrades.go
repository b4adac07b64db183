package ingame

import (
	"fmt"
	"strings"

	"infection/game"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

// upgradesPanel lists the upgrades of the player's side, and sends game.OpUpgrade for the activated one.
type upgradesPanel struct {
	session  *pages.Context
	playerID game.PlayerID
}

func openUpgradesPanel(owner *PlayerView) {
	openPanel(owner.session, owner.View, &upgradesPanel{session: owner.session, playerID: owner.playerID})
}

func (p *upgradesPanel) buildPage(view *game.View) ui.Page {
	player := view.FindPlayer(p.playerID)
	page := ui.Page{
		Title: "Upgrades", Width: 54,
		Header:    "You have " + ui.Colourize(palette.Iron, fmt.Sprintf("%d iron", player.Resources.Iron.Points())) + ".",
		Shortcuts: []ui.Item{{Key: 'u', OnActivate: p.session.Screens.GoBack}},
		Help:      "Iron comes from ore and from vents. An upgrade is yours alone, and lasts for the match.",
	}
	columns := ui.ColumnWidths{1, 7, 2, 25, -9}
	for track, upgrade := range view.Rules.ListUpgrades(player.Side) {
		level := int(player.UpgradeLevels[track])
		price := ui.DimText("done")
		if level < len(upgrade.IronCosts) {
			price = formatIronPrice(upgrade.IronCosts[level], player.Resources.Iron)
		}
		page.Items = append(page.Items, ui.Item{
			ID: upgrade.Name, Key: rune('1' + track),
			Value: " ", // a blank Value hides the Key shown at the right, since Label starts with that key
			Label: columns.FormatRow(ui.Colourize(palette.Gold, fmt.Sprint(track+1)), upgrade.Title,
				formatLevelIndicator(level, len(upgrade.IronCosts)), ui.DimText(upgrade.Description), price),
			OnActivate: func() { sendPanelCommand(p.session, game.Command{Op: game.OpUpgrade, Index: uint8(track)}) },
		})
	}
	return page
}

// formatIronPrice returns price with its unit, in a faint colour if it exceeds balance.
func formatIronPrice(price, balance game.Amount) string {
	colour := palette.Iron
	if balance < price {
		colour = palette.Faint
	}
	return ui.Colourize(colour, price.String()+" iron")
}

// formatLevelIndicator returns maxLevel circles, of which level are filled.
func formatLevelIndicator(level, maxLevel int) string {
	return ui.Colourize(palette.Success, strings.Repeat("●", level)) + ui.DimText(strings.Repeat("○", maxLevel-level))
}
