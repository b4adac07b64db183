package hud

import (
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"infection/game"
	"infection/tui/palette"
	"infection/tui/term"
)

// drawArenaRows writes the top row and, from row leaderboardY, the leaderboard, for modeui.ArenaHUD. player is nil if a
// spectator follows no player.
func (s *State) drawArenaRows(w *rowWriter, view *game.View, player *game.Player, leaderboardY int) {
	w.startRow(0)
	w.writeText("ARENA  ", palette.Human)
	if player != nil && !player.IsEliminated {
		s.drawFollowedPlayerName(w, player)
		drawMassAndRank(w, view, player)
	}
	if !s.IsSpectating && !w.isTall() { // below minTallHeight, the buttons have no row of their own
		w.x = w.width - len(" M  Tab  T ") - positionWidth - pingWidth - 2
		s.drawButtons(w, []Button{{'m', ""}, {tea.KeyTab, ""}, {'t', ""}})
	}
	s.drawPositionAndPing(w, view, player)
	s.drawLeaderboard(w, view, leaderboardY)
}

// drawMassAndRank writes player's mass, in palette.Danger if it is below twice Arena.MinMass, and their rank.
func drawMassAndRank(w *rowWriter, view *game.View, player *game.Player) {
	massColour := palette.Success
	if player.Mass < 2*int(view.Rules.Arena.MinMass) {
		massColour = palette.Danger
	}
	w.writeText("mass ", palette.Muted)
	w.writeNumber(player.Mass, 5, massColour)
	w.writeText("place ", palette.Muted)
	w.writeNumber(player.Stats.Rank, 0, palette.Text)
	w.writeText(" of ", palette.Muted)
	w.writeNumber(view.AliveCount, 4, palette.Muted)
}

// drawLeaderboard writes view.Leaderboard on rows y and y+1. It is not a box over the world, because such a box would
// have to be sent again with every scrolled frame.
func (s *State) drawLeaderboard(w *rowWriter, view *game.View, y int) {
	const entriesPerRow = 5
	entryWidth := (w.width - 1) / entriesPerRow
	for i, entry := range view.Leaderboard {
		info := view.FindPlayerInfo(entry.Player)
		colour := palette.Text
		if entry.Player == s.PlayerID {
			colour = palette.Gold
		} else if info.IsBot {
			colour = palette.Muted
		}
		w.startRow(y + i/entriesPerRow)
		w.x += i % entriesPerRow * entryWidth
		endX := w.x + entryWidth
		w.writeNumber(i+1, 0, palette.Faint)
		w.writeSpaces(1)
		if info.IsBot { // a bot's name is bracketed, as on its label in the world
			w.writeRepeatedGlyph('[', 1, colour)
		}
		maxNameEndX := endX - len("] 0 ")
		for mass := entry.Mass; mass >= 10; mass /= 10 {
			maxNameEndX--
		}
		w.writeText(info.Name, colour)
		if w.x > maxNameEndX {
			w.x = maxNameEndX - 1
			w.writeRepeatedGlyph('…', 1, colour)
		}
		if info.IsBot {
			w.writeRepeatedGlyph(']', 1, colour)
		}
		w.writeSpaces(1)
		w.writeNumber(entry.Mass, endX-w.x, palette.Success)
	}
}

// drawArenaHelp writes the controls at the start of player's run, the rules afterwards, and nothing once player is
// eliminated. It is the only introduction for a player who enters with the SSH command "play arena".
func (s *State) drawArenaHelp(w *rowWriter, view *game.View, player *game.Player) {
	switch {
	case player.IsEliminated:
	case view.Tick < player.Stats.StartedAt+objectiveDuration/2:
		for _, key := range "wasd" {
			w.writeKeyLabel(s.KeyboardLayout.FromQWERTY(key), palette.Gold)
		}
		w.writeText(" moves. Eat the dots to grow; F or a click shoots.", palette.Text)
	default:
		w.writeText("Eat to grow. F or a click shoots: it costs mass, a hit takes more.", palette.Text)
	}
}

// drawRunSummary draws a box over the world with the statistics of player's last run and, after game.RejoinDelay, the
// key to rejoin.
func drawRunSummary(grid *term.Grid, view *game.View, player *game.Player) {
	const width, height, labelX, valueX = 44, 10, 3, 24
	left, top := (grid.W-width)/2, (grid.H-height)/2-1
	grid.FillRect(left, top, width, height, term.NewCell(' ', palette.Text, palette.Panel))
	w := &rowWriter{grid: grid, width: grid.W, height: grid.H}
	writeLabel := func(row int, label string) {
		w.startRow(top + row)
		w.x = left + labelX
		w.writeText(label, palette.Muted)
		w.x = left + valueX
	}
	writeStatistic := func(row int, label string, value int) {
		writeLabel(row, label)
		w.writeNumber(value, 0, palette.Text)
	}
	stats := &player.Stats
	if killer := view.FindPlayerInfo(stats.EliminatedBy); killer != nil {
		writeLabel(1, "You are out, hit by")
		w.writeText(ansi.Truncate(killer.Name, width-valueX-2, ""), palette.Danger)
	} else {
		writeLabel(1, "You are out.")
	}
	writeLabel(2, "Lasted")
	w.writeClock(stats.EndedAt-stats.StartedAt, palette.Text)
	writeStatistic(3, "Greatest mass", stats.PeakMass)
	writeStatistic(4, "Best place", stats.BestRank)
	writeStatistic(5, "Nutrients eaten", stats.NutrientsEaten)
	writeStatistic(6, "Cells put out", stats.Kills)
	if view.Tick >= stats.EndedAt+game.RejoinDelay {
		w.startRow(top + 8)
		w.x = left + labelX
		w.writeText("Enter", palette.Gold)
		w.writeText(" or a click: play again", palette.Text)
	}
}
