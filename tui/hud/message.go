package hud

import (
	"github.com/charmbracelet/x/ansi"

	"infection/game"
	"infection/game/rules"
	"infection/tui/modeui"
	"infection/tui/palette"
	"infection/tui/term"
)

const (
	// announcementDuration is how long the message row shows an alert or a phase change.
	announcementDuration = 5 * rules.Second
	// objectiveDuration is how long the message row shows the side's objective at the start of a match.
	objectiveDuration = 12 * rules.Second
	// tipInterval is the alternation period: a tip is shown for two intervals, then the tool's description for one.
	tipInterval = 4 * rules.Second

	// minHelpWidth is the number of cells that chat must leave free for the context help to be shown beside it.
	minHelpWidth = 80
)

// drawMessageRow writes the message with the highest priority, or else the context help. Chat follows at the right, and
// displaces the context help if it leaves fewer than minHelpWidth cells. A replay's result replaces all of these.
func (s *State) drawMessageRow(w *rowWriter, view *game.View, player *game.Player) {
	if s.drawReplayResult(w, view) {
		return
	}
	if s.Notice != "" {
		s.drawReplayTimeline(w, view.Tick)
	}
	// Each function below reports whether it wrote a message, so their order is the messages' priority.
	hasMessage := s.drawRejectReason(w, view) || s.drawNotice(w) || s.drawMapLegend(w, player) ||
		s.drawPlayerCondition(w, view, player) || drawAlert(w, view) ||
		drawKillMessage(w, view) || drawPhaseAnnouncement(w, view)
	chatWidth := 0
	if s.Chat.Text != "" {
		chatWidth = ansi.StringWidth(s.Chat.Name) + ansi.StringWidth(s.Chat.Text) + len(":  ")
	}
	if !hasMessage && (chatWidth == 0 || w.width-chatWidth >= minHelpWidth) {
		s.drawContextHelp(w, view, player)
	}
	if chatWidth > 0 {
		s.drawChat(w, chatWidth)
	}
}

// drawChat writes s.Chat, which is chatWidth cells wide. It is right-aligned unless it is alone on the row.
func (s *State) drawChat(w *rowWriter, chatWidth int) {
	const minGap = 3
	if w.x > 1 {
		w.x = max(w.x+minGap, w.width-chatWidth)
	}
	w.writeText(s.Chat.Name, s.Chat.Colour)
	if s.Chat.Name != "" {
		w.writeText(": ", s.Chat.Colour)
	}
	w.writeText(s.Chat.Text, palette.Text)
}

// drawRejectReason writes the reject reason of the player's latest rejected command in view, and reports whether it
// did. It writes nothing for a spectator.
func (s *State) drawRejectReason(w *rowWriter, view *game.View) bool {
	var reason game.RejectReason
	for event := range view.Notices {
		if event.Type == game.EventRejected && event.Player == s.PlayerID && !s.IsSpectating {
			reason = event.Reason
		}
	}
	if reason == "" {
		return false
	}
	w.writeText(describeRejectReason(reason), palette.Danger)
	w.writeText(".", palette.Danger)
	return true
}

// drawNotice writes s.Notice, and reports whether there is one.
func (s *State) drawNotice(w *rowWriter) bool {
	w.writeText(s.Notice, palette.Warning)
	return s.Notice != ""
}

// drawMapLegend writes the map's legend if the map is open, and reports whether it did.
func (s *State) drawMapLegend(w *rowWriter, player *game.Player) bool {
	const symbols = "⌂ Lander  ● core  ◆ vent  ■ building  "
	switch {
	case !s.IsMapOpen:
		return false
	case w.layout != modeui.TeamHUD:
		w.writeText("@ players in sight", palette.Muted)
	case s.IsSpectating:
		w.writeText(symbols+"Arrows and Enter, or a click, go there", palette.Muted)
	case player.Side == rules.Virus:
		w.writeText(symbols+"Arrows point; F goes there, G flags it", palette.Muted)
	default:
		w.writeText(symbols+"Arrows point; G plants the rally flag", palette.Muted)
	}
	return true
}

// drawPlayerCondition writes a state of player that overrides normal play, such as a pending target click, a recall or
// a respawn, and reports whether it did. It writes nothing for a spectator or in the arena.
func (s *State) drawPlayerCondition(w *rowWriter, view *game.View, player *game.Player) bool {
	switch {
	case s.IsSpectating, w.layout == modeui.ArenaHUD:
		return false
	case w.layout == modeui.SurvivalHUD:
		return drawSurvivalCondition(w, view, player)
	case s.PendingKey != 0:
		w.writeText("Click where it should go.", palette.Warning)
	case player.IsEliminated:
		w.writeText("Your core has fallen. You watch with your team's sight.", palette.Warning)
	case player.RecallAt > 0:
		w.writeText("Going home in ", palette.Human)
		w.writeNumber(roundUpToSeconds(player.RecallAt-view.Tick), 0, palette.Human)
		w.writeText(". Damage breaks it.", palette.Muted)
	case player.Side == rules.Human && player.BodyID == 0:
		w.writeText("You died. Back in ", palette.Danger)
		w.writeNumber(roundUpToSeconds(player.RespawnAt-view.Tick), 0, palette.Danger)
		w.writeText(".", palette.Danger)
		if !view.IsTruce && view.Rules.Human.DeathPenalty > 0 {
			w.writeText(" Each death costs the Lander some life.", palette.Text)
		}
	default:
		return false
	}
	return true
}

// drawAlert writes view.Alert with its position if it is at most announcementDuration old, and reports whether it did.
func drawAlert(w *rowWriter, view *game.View) bool {
	alert := view.Alert
	if alert.Tick == 0 || view.Tick > alert.Tick+announcementDuration {
		return false
	}
	if alert.IsCut {
		w.writeText("A tendril is cut", palette.Danger)
	} else {
		w.writeText(view.Rules.EntityDef(alert.DefID).Title, palette.Danger)
		w.writeText(" under attack", palette.Danger)
	}
	w.writeText(" at x ", palette.Muted)
	w.writeNumber(alert.Pos.X, 0, palette.Muted)
	w.writeText(" y ", palette.Muted)
	w.writeNumber(alert.Pos.Y, 0, palette.Muted)
	return true
}

// drawKillMessage writes the victim and the killer of the latest kill in view, and reports whether there is one.
func drawKillMessage(w *rowWriter, view *game.View) bool {
	var kill *game.Event
	for event := range view.Notices {
		if event.Type == game.EventPlayerKilled {
			kill = event
		}
	}
	if kill == nil {
		return false
	}
	victim := view.FindPlayerInfo(kill.Victim)
	w.writeText(victim.Name, palette.SelectSideColour(victim.Side))
	if view.Rules.EntityDef(kill.DefID).Role == rules.RoleHome {
		w.writeText("'s core", palette.Text)
	}
	w.writeText(" fell", palette.Text)
	if killer := view.FindPlayerInfo(kill.Player); killer != nil {
		w.writeText(" to ", palette.Text)
		w.writeText(killer.Name, palette.SelectSideColour(killer.Side))
		if weapon := view.Rules.Entities[kill.WeaponName]; weapon != nil && w.layout == modeui.SurvivalHUD {
			w.writeText("'s ", palette.Text)
			w.writeLowerCase(weapon.Title, palette.Text)
		}
	}
	return true
}

// drawPhaseAnnouncement writes the announcement of a phase change within the last announcementDuration, and reports
// whether it did. It writes nothing in a mode without HasAssault.
func drawPhaseAnnouncement(w *rowWriter, view *game.View) bool {
	if !view.Mode.Info().HasAssault {
		return false
	}
	for _, change := range listPhaseChanges(&view.Rules.Clock) {
		if change.tick > 0 && change.tick <= view.Tick && view.Tick < change.tick+announcementDuration {
			w.writeText(change.announcement, palette.Warning)
			return true
		}
	}
	return false
}

// drawContextHelp writes the message row's default: a spectator's timeline and caption, the mode's objective or rules,
// a tip, or the description of the selected tool or weapon.
func (s *State) drawContextHelp(w *rowWriter, view *game.View, player *game.Player) {
	switch {
	case s.IsSpectating:
		s.drawReplayTimeline(w, view.Tick)
		if view.IsOver() {
			w.writeText("It is over. ", palette.Text)
		}
		w.writeText(s.Caption, palette.Muted)
	case w.layout == modeui.SurvivalHUD:
		drawSurvivalHelp(w, view, player)
	case w.layout == modeui.ArenaHUD:
		s.drawArenaHelp(w, view, player)
	case view.Tick < objectiveDuration && view.Mode.Info().HasAssault && !s.IsTutorial && s.SelectedSlot == 0:
		w.writeText(describeObjective(player.Side), palette.Success)
	case s.Tip != "" && s.SelectedSlot == 0 && view.Tick/tipInterval%3 != 2:
		s.drawHint(w, s.Tip)
	default:
		drawToolDescriptionAndCost(w, player, LookupTool(view.Rules, player, s.SelectedSlot))
	}
}

func describeObjective(side rules.Side) string {
	if side == rules.Virus {
		return "Grow (F) up to a vent ◆ and root it (3, E). Then eat the Lander."
	}
	return "Dig down (S) to a vent ◆ and drill it (3, E). Then burn the cores."
}

// drawToolDescriptionAndCost writes tool's title, description and cost. A cost that exceeds player's balance is in
// palette.Danger.
func drawToolDescriptionAndCost(w *rowWriter, player *game.Player, tool Tool) {
	w.writeTitleAndDescription(tool.Title, tool.Description, palette.SelectSideColour(player.Side))
	separator := ": "
	writeCost := func(cost, balance game.Amount, unit string, colour term.ColourIndex) {
		if cost == 0 {
			return
		}
		if balance < cost {
			colour = palette.Danger
		}
		w.writeText(separator, palette.Text)
		w.writeNumber(cost.Points(), 0, colour)
		w.writeText(unit, colour)
		separator = ", "
	}
	writeCost(tool.Cost.Energy, player.Resources.Energy, " energy", palette.Energy)
	writeCost(tool.Cost.Stone, player.Resources.Stone, " stone", palette.Text)
	writeCost(tool.Cost.Iron, player.Resources.Iron, " iron", palette.Iron)
}
