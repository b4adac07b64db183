package hud

import (
	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
)

// drawSurvivalRows writes the top row, the player's status on row statusY and the weapons below it, for
// modeui.SurvivalHUD. player is nil if a spectator follows no player.
func (s *State) drawSurvivalRows(w *rowWriter, view *game.View, player *game.Player, statusY int) {
	const healthBarWidth = 20
	w.startRow(0)
	drawSurvivalStatus(w, view)
	w.startRow(statusY)
	if player != nil && !player.IsEliminated {
		s.drawFollowedPlayerName(w, player)
		drawHealthOrFleshCount(w, view, player, healthBarWidth)
		drawBonuses(w, view, player)
	}
	s.drawPositionAndPing(w, view, player)
	w.startRow(statusY + 1)
	if !s.IsSpectating && !player.IsEliminated {
		drawWeaponSlots(w, view, player)
	}
}

// drawSurvivalStatus writes the survivor count, the clock, and the countdown until the ring shrinks or else that it is
// shrinking.
func drawSurvivalStatus(w *rowWriter, view *game.View) {
	w.writeText("SURVIVAL  ", palette.Human)
	w.writeNumber(view.AliveCount, 0, palette.Text)
	w.writeText(" alive", palette.Muted)
	w.x = w.width/2 - 2
	w.writeClock(view.Tick, palette.Text)
	w.writeSpaces(2)
	if remaining := view.Rules.Survival.ShrinkStartTick - view.Tick; remaining > 0 {
		w.writeText("the flesh closes in ", palette.Muted)
		w.writeCountdown(remaining, palette.Muted)
	} else {
		w.writeText("the flesh is closing in", palette.Virus)
	}
}

// drawBonuses writes the title of each of player's bonuses, with its remaining seconds if it expires.
func drawBonuses(w *rowWriter, view *game.View, player *game.Player) {
	for _, bonus := range player.Bonuses {
		w.writeLowerCase(view.Rules.EntityDef(bonus.DefID).Title, palette.Success)
		if bonus.ExpiresAt > 0 {
			w.writeSpaces(1)
			w.writeNumber(roundUpToSeconds(bonus.ExpiresAt-view.Tick), 0, palette.Muted)
		}
		w.writeSpaces(2)
	}
}

// drawWeaponSlots writes a hotbar slot for each of player's weapons that has ammunition, and the selected one's reload
// bar.
func drawWeaponSlots(w *rowWriter, view *game.View, player *game.Player) {
	const reloadBarWidth = 5
	for slot, weapon := range player.Weapons {
		if weapon.Ammo == 0 {
			continue
		}
		key := rune('1' + slot)
		isSelected := slot == int(player.WeaponIndex)
		startX := w.x
		colour := beginHotbarSlot(w, key, isSelected, palette.Human)
		if isSelected || w.isWide() {
			w.writeLowerCase(view.Rules.EntityDef(weapon.DefID).Title, colour)
			w.writeSpaces(1)
		}
		if weapon.Ammo != game.UnlimitedAmmo {
			w.writeRepeatedGlyph('x', 1, colour)
			w.writeNumber(weapon.Ammo, 0, colour)
			w.writeSpaces(1)
		}
		w.hitTestKey(key, startX)
		w.background = palette.Panel
		if isSelected {
			filledWidth := int(weapon.ComputeReloadProgress(view.Tick) * reloadBarWidth / rules.HundredPercent)
			w.writeBar(filledWidth, reloadBarWidth, palette.Energy)
		}
		w.writeSpaces(1)
	}
}

// drawSurvivalCondition writes that player is eliminated, is outside the safe ring or has just collected a pickup, and
// reports whether any of these applies.
func drawSurvivalCondition(w *rowWriter, view *game.View, player *game.Player) bool {
	if player.IsEliminated {
		w.writeText("Out, in place ", palette.Warning)
		w.writeNumber(player.Stats.Rank, 0, palette.Warning)
		if followedPlayer := view.FindPlayerInfo(player.SpectatedPlayer); followedPlayer != nil {
			w.writeText(". Watching ", palette.Text)
			w.writeText(followedPlayer.Name, palette.Human)
			w.writeText(": A, D for another; Esc for the menu.", palette.Text)
		}
		return true
	}
	if !view.Ring.Contains(player.Pos) {
		w.writeText("The flesh is on you: make for the middle!", palette.Danger)
		return true
	}
	var lastPickup *rules.EntityDef
	for event := range view.Events {
		if event.Type == game.EventPickup && event.Player == player.ID {
			lastPickup = view.Rules.EntityDef(event.DefID)
		}
	}
	if lastPickup == nil {
		return false
	}
	w.writeText("Found: ", palette.Success)
	w.writeTitleAndDescription(lastPickup.Title, lastPickup.Description, palette.Success)
	return true
}

// drawSurvivalHelp writes the objective until player has opened a crate, and then the selected weapon's description.
func drawSurvivalHelp(w *rowWriter, view *game.View, player *game.Player) {
	if player.Stats.Crates == 0 {
		w.writeText("Be the last alive: keep to the middle, open crates. F fires at the nearest.", palette.Text)
		return
	}
	weapon := view.Rules.EntityDef(player.Weapons[player.WeaponIndex].DefID)
	w.writeTitleAndDescription(weapon.Title, weapon.Description, palette.Human)
}
