package hud

import (
	"time"

	"infection/game"
	"infection/game/rules"
	"infection/tui/modeui"
	"infection/tui/palette"
)

// drawPlayerStatus writes player's health and resources, unless player is nil, and then the position and the ping.
func (s *State) drawPlayerStatus(w *rowWriter, view *game.View, player *game.Player) {
	if player != nil {
		s.drawFollowedPlayerName(w, player)
		barWidth := 5
		if w.isWide() {
			barWidth = 10
		}
		drawHealthOrFleshCount(w, view, player, barWidth)
		drawResourcesAndWorkers(w, view, player, barWidth)
	}
	s.drawPositionAndPing(w, view, player)
}

// drawFollowedPlayerName writes player's name if s.IsSpectating, and otherwise nothing.
func (s *State) drawFollowedPlayerName(w *rowWriter, player *game.Player) {
	if s.IsSpectating {
		w.writeText(player.Name, palette.SelectSideColour(player.Side))
		w.writeSpaces(2)
	}
}

// drawHealthOrFleshCount writes a health bar of barWidth cells or, for a virus player, who has no body, the flesh count
// and limit.
func drawHealthOrFleshCount(w *rowWriter, view *game.View, player *game.Player, barWidth int) {
	if player.Side == rules.Virus {
		w.writeText("flesh ", palette.Muted)
		w.writeNumber(player.FleshCount, 0, palette.Virus)
		w.writeRepeatedGlyph('/', 1, palette.Faint)
		w.writeNumber(player.MaxFlesh, 0, palette.Muted)
		w.writeSpaces(2)
		return
	}
	filledWidth := 0
	if body := view.FindEntity(player.BodyID); body != nil {
		filledWidth = computeFilledWidth(body.HP, body.MaxHP, barWidth)
	}
	w.writeText("health ", palette.Muted)
	w.writeBar(filledWidth, barWidth, palette.Health)
	w.writeSpaces(2)
}

// drawResourcesAndWorkers writes player's energy, comeback bonus, stone, iron, workers and queued jobs. A wide window
// also has an energy bar of barWidth cells.
func drawResourcesAndWorkers(w *rowWriter, view *game.View, player *game.Player, barWidth int) {
	w.writeText("energy ", palette.Muted)
	if w.isWide() {
		filledWidth := computeFilledWidth(player.Resources.Energy, view.Rules.Economy.MaxResources.Energy, barWidth)
		w.writeBar(filledWidth, barWidth, palette.Energy)
		w.writeSpaces(1)
	}
	w.writeNumber(player.Resources.Energy.Points(), 3, palette.Energy)
	if view.Team(player.Faction).HasComebackBonus {
		w.writeText(" +comeback", palette.Success)
	}
	w.writeText("  stone ", palette.Muted)
	w.writeNumber(player.Resources.Stone.Points(), 3, palette.Text)
	w.writeText("  iron ", palette.Muted)
	w.writeNumber(player.Resources.Iron.Points(), 3, palette.Iron)
	w.writeText(" workers ", palette.Muted)
	w.writeRepeatedGlyph('●', player.WorkerCount-player.BusyWorkerCount, palette.Success)
	w.writeRepeatedGlyph('○', player.BusyWorkerCount, palette.Muted)
	if queuedJobCount := len(player.Jobs) - player.BusyWorkerCount; queuedJobCount > 0 {
		w.writeText(" +", palette.Muted)
		w.writeNumber(queuedJobCount, 0, palette.Muted)
	}
}

const (
	positionWidth = 13 // the width of the player's coordinates, in cells
	pingWidth     = 8  // the width of the latency display, in cells

	pingWarningThreshold = 250 * time.Millisecond
	maxShownPingMs       = 9999
)

// drawPositionAndPing writes player's position, unless player is nil, and the ping, if it is positive, at the right end
// of the row. Each is omitted if its cells are already written. In the arena, the position is relative to the centre.
func (s *State) drawPositionAndPing(w *rowWriter, view *game.View, player *game.Player) {
	if startX := w.width - positionWidth - pingWidth; player != nil && w.x < startX {
		position := player.Pos
		if w.layout == modeui.ArenaHUD {
			position = position.Sub(view.Ring.Centre)
		}
		w.x = startX
		w.writeText("x ", palette.Faint)
		w.writeNumber(position.X.ToBlocks(), 4, palette.Muted)
		w.writeText("y ", palette.Faint)
		w.writeNumber(position.Y.ToBlocks(), 4, palette.Muted)
	}
	if startX := w.width - pingWidth; s.Ping > 0 && w.x < startX {
		colour := palette.Muted
		if s.Ping > pingWarningThreshold {
			colour = palette.Warning
		}
		w.x = startX
		w.writeNumber(min(max(int(s.Ping/time.Millisecond), 1), maxShownPingMs), 0, colour)
		w.writeText(" ms", palette.Faint)
	}
}
