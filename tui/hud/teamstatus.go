package hud

import (
	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/term"
)

// drawTeamRows writes the top row, the player's status on row statusY and the hotbar below it, for modeui.TeamHUD.
// player is nil if a spectator follows no player.
func (s *State) drawTeamRows(w *rowWriter, view *game.View, player *game.Player, statusY int) {
	w.startRow(0)
	drawMatchStatus(w, view)
	w.startRow(statusY)
	s.drawPlayerStatus(w, view, player)
	w.startRow(statusY + 1)
	if !s.IsSpectating {
		s.drawHotbar(w, view, player)
	}
}

// drawMatchStatus writes each side's life bar at its end of the row and, between them, the vent owners. The clock and
// the next phase follow the vents, except in a practice mode.
func drawMatchStatus(w *rowWriter, view *game.View) {
	const minBarWidth, maxBarWidth, widthWithoutBars, clockWidth = 10, 48, 52, 25
	barWidth := min(max((w.width-widthWithoutBars)/2, minBarWidth), maxBarWidth)
	w.writeText("HUMANS ", palette.Human)
	drawLifeBar(w, view.Team(game.FactionHumans), barWidth, palette.Human, false)

	w.x = w.width/2 - (len(view.Vents)+clockWidth)/2
	drawVentOwners(w, view)
	w.writeSpaces(2)
	if view.Mode.Info().IsPractice {
		w.writeText("practice: no clock", palette.Muted)
	} else {
		w.writeClock(view.Tick, palette.Text)
		w.writeSpaces(2)
		drawPhaseCountdownOrDrain(w, view)
	}

	w.x = w.width - barWidth - len(" VIRUS ")
	drawLifeBar(w, view.Team(game.FactionVirus), barWidth, palette.Virus, true)
	w.writeText(" VIRUS", palette.Virus)
}

// drawVentOwners writes one glyph per vent, which shows the faction that holds it.
func drawVentOwners(w *rowWriter, view *game.View) {
	for _, vent := range view.Vents {
		switch vent.Faction {
		case game.FactionHumans:
			w.writeRepeatedGlyph('■', 1, palette.Human)
		case game.FactionVirus:
			w.writeRepeatedGlyph('●', 1, palette.Virus)
		default:
			w.writeRepeatedGlyph('○', 1, palette.Muted)
		}
	}
}

// drawLifeBar writes team's life in width cells, with its shield over the inner end of the filled part. The bar is
// filled from the left, or from the right if isMirrored.
func drawLifeBar(w *rowWriter, team *game.Team, width int, colour term.ColourIndex, isMirrored bool) {
	lifeWidth := computeFilledWidth(team.Life, team.MaxLife, width)
	shieldWidth := min(computeFilledWidth(team.Shield, team.MaxLife, width), lifeWidth)
	if isMirrored {
		w.writeRepeatedGlyph('─', width-lifeWidth, palette.Faint)
		w.writeRepeatedGlyph('▬', shieldWidth, palette.Shield)
		w.writeRepeatedGlyph('▬', lifeWidth-shieldWidth, colour)
		return
	}
	w.writeRepeatedGlyph('▬', lifeWidth-shieldWidth, colour)
	w.writeRepeatedGlyph('▬', shieldWidth, palette.Shield)
	w.writeRepeatedGlyph('─', width-lifeWidth, palette.Faint)
}

// phaseChange is a tick of the match clock at which the rules change.
type phaseChange struct {
	tick           game.Ticks
	countdownLabel string // the text before the countdown to the tick field
	announcement   string // the text shown in the message row once the phase has changed
}

func listPhaseChanges(clock *rules.ClockRules) [5]phaseChange {
	return [...]phaseChange{
		{clock.VentsOpenTick, "vents in ", "The vents are open: claim them for stone and iron."},
		{clock.TruceEndTick, "homes safe ", "The Lander and the cores can be hurt from now on."},
		{clock.DrainStartTick, "drain in ", "The drain has begun: the side with fewer vents loses life."},
		{clock.CollapseStartTick, "collapse in ", "The collapse has begun: no shields, and both sides lose life."},
		{clock.EndTick(), "ends in ", ""},
	}
}

// drawPhaseCountdownOrDrain writes the countdown to the next phase change within maxLookahead, if any. While a side is
// being drained before the collapse, it names that side instead, until the last warningDuration of the countdown.
func drawPhaseCountdownOrDrain(w *rowWriter, view *game.View) {
	const warningDuration, maxLookahead = 10 * rules.Second, 20 * 60 * rules.Second
	next := phaseChange{tick: view.Tick + maxLookahead}
	for _, change := range listPhaseChanges(&view.Rules.Clock) {
		if change.tick > view.Tick && change.tick < next.tick {
			next = change
		}
	}
	if next.countdownLabel == "" {
		return
	}
	remaining := next.tick - view.Tick
	humanVentLead := view.Team(game.FactionHumans).VentCount - view.Team(game.FactionVirus).VentCount
	if view.IsDraining && !view.IsCollapsing && humanVentLead != 0 && remaining > warningDuration {
		if humanVentLead < 0 {
			w.writeText("humans draining", palette.Danger)
		} else {
			w.writeText("virus draining", palette.Danger)
		}
		return
	}
	colour := palette.Muted
	if remaining <= warningDuration || view.IsCollapsing {
		colour = palette.Warning
	}
	w.writeText(next.countdownLabel, colour)
	w.writeCountdown(remaining, colour)
}
