package ingame

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/progress"
	"infection/lobby/room"
	"infection/tui/match"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

const resultsHelpFormat = "Kills and damage count bodies, units, buildings and homes, but not blocks. " +
	"Siege is damage to the Lander or a core.\n\n" +
	"This map's seed is %d: play it again with play --bots LEVEL --seed."

// ResultsScreen shows the outcome, statistics and rewards of a room's last match.
type ResultsScreen struct {
	session   *pages.Context
	room      pages.RoomTracker
	memberID  room.MemberID
	result    *room.FinishedMatch // replaced once the rewards are stored
	finalView *game.View          // the View of the match's last tick, with nothing hidden
	isSolo    bool
	shortcuts []ui.Item
}

// NewResultsScreen returns the screen for roomInfo.LastMatch, which must not be nil.
func NewResultsScreen(session *pages.Context, roomInfo *room.Info) *ResultsScreen {
	s := &ResultsScreen{
		session: session, room: pages.NewRoomTracker(session.Client), memberID: roomInfo.SelfID,
		result: roomInfo.LastMatch, finalView: roomInfo.LastMatch.FinalSnapshot.NewSpectatorView(),
		isSolo: isSoloMatch(roomInfo),
	}
	s.shortcuts = s.buildShortcuts(roomInfo.Mode)
	return s
}

// isSoloMatch reports whether the player took part in the last match, all other members are bots, and either that match
// had a BotLevel or the room has no host.
func isSoloMatch(roomInfo *room.Info) bool {
	hasOtherPerson := slices.ContainsFunc(roomInfo.Members, func(member room.Member) bool {
		return !member.IsBot && member.ID != roomInfo.SelfID
	})
	isHosted := roomInfo.LastMatch.BotLevel == nil && roomInfo.HostID != 0
	return roomInfo.LastMatch.FindPlayer(roomInfo.SelfID) != nil && !hasOtherPerson && !isHosted
}

// IsSolo reports whether the player played alone against bots in a match that they did not host. The session then
// leaves the room when the screen closes.
func (s *ResultsScreen) IsSolo() bool { return s.isSolo }

// NewBackgroundView returns the view to show behind the screen: the last tick, centred on the player or else on player
// 1.
func (s *ResultsScreen) NewBackgroundView(newRenderer match.RendererFactory) BackgroundView {
	playerID := game.PlayerID(1)
	if self := s.result.FindPlayer(s.memberID); self != nil {
		playerID = self.PlayerID
	}
	renderer := newRenderer(func() *game.View { return s.finalView })
	return BackgroundView{match.NewBackgroundSpectator(renderer, playerID)}
}

func (s *ResultsScreen) buildShortcuts(mode game.Mode) []ui.Item {
	goBack := s.session.Screens.GoBack
	if !s.isSolo {
		return []ui.Item{{Key: tea.KeyEnter, Label: "back to the room", OnActivate: goBack}}
	}
	label, startMatch := s.chooseNextMatch(mode)
	return []ui.Item{
		{Key: tea.KeyEnter, Label: "home", OnActivate: goBack},
		{Key: 'n', Label: label, OnActivate: func() {
			goBack()
			startMatch()
		}},
	}
}

// chooseNextMatch returns the label and the action of the shortcut after a solo match in mode: the other side's
// tutorial, the same ladder level (the next after a win), or quick play.
func (s *ResultsScreen) chooseNextMatch(mode game.Mode) (label string, startMatch func()) {
	launcher := s.session.Launcher
	self := s.result.FindPlayer(s.memberID)
	side := rules.Side(self.Side)
	switch {
	case s.result.IsTutorial:
		return "learn the other side", func() { launcher.StartTutorial(side.Opponent()) }
	case s.result.BotLevel != nil:
		level := *s.result.BotLevel
		if self.Outcome == progress.Win {
			level = min(level+1, rules.MaxBotLevel)
		}
		return fmt.Sprintf("play level %d", level), func() { launcher.StartBotMatch(mode, side, level) }
	}
	return "play again", func() { launcher.StartQuickPlay(mode) }
}

// BuildPage implements nav.Screen.
func (s *ResultsScreen) BuildPage() ui.Page { return s.room.BuildPage(s.buildRoomPage) }

func (s *ResultsScreen) buildRoomPage(roomInfo *room.Info) ui.Page {
	const width = 74
	if roomInfo.LastMatch != nil && roomInfo.LastMatch.ID == s.result.ID {
		s.result = roomInfo.LastMatch
	}
	self := s.result.FindPlayer(s.memberID)
	graphRows := 2 + min((s.session.Screens.WindowSize().Y-nav.MinRows)/6, 2)
	header := ui.JoinLines(describeOutcome(s.finalView, self), formatLifeGraph(s.finalView, width, graphRows))
	return ui.Page{
		Title: "Result", Width: width, Header: strings.TrimSpace(header),
		Body: formatScoreboard(s.finalView), Footer: describeReward(s.result, self), Shortcuts: s.shortcuts,
		Help: fmt.Sprintf(resultsHelpFormat, s.finalView.Result.Seed),
	}
}

// describeOutcome returns the winner, end reason and end time of finalView's match, after a banner if self won or lost.
// self is nil for a member who did not play.
func describeOutcome(finalView *game.View, self *room.FinishedPlayer) string {
	banner := ""
	if self != nil && self.Outcome == progress.Win {
		banner = ui.Colourize(palette.Gold, "VICTORY  ")
	} else if self != nil && self.Outcome == progress.Loss {
		banner = ui.Colourize(palette.Danger, "DEFEAT  ")
	}
	result := finalView.Result
	endTime := finalView.Tick.FormatClock()
	if len(result.Ranking) > 0 {
		winnerName := formatPlayerName(finalView.FindPlayer(result.Ranking[0]))
		return fmt.Sprintf("%s%s is the last alive, after %s.", banner, winnerName, endTime)
	}
	winner := ui.Colourize(palette.Human, "The humans win")
	cause := describeEndReason(result.EndReason, "the virus", "the last core")
	switch result.Winner {
	case game.FactionNeutral:
		return "A draw: both sides fell together, at " + endTime + "."
	case game.FactionOf(rules.Virus):
		winner = ui.Colourize(palette.Virus, "The virus wins")
		cause = describeEndReason(result.EndReason, "the humans", "the Lander")
	}
	return fmt.Sprintf("%s%s: %s at %s.", banner, winner, cause, endTime)
}

// describeEndReason returns the clause that says how losingSide, whose home is losingHome, lost.
func describeEndReason(reason game.EndReason, losingSide, losingHome string) string {
	switch reason {
	case game.EndByAttack:
		return losingHome + " was destroyed"
	case game.EndByDrain:
		return losingHome + " was drained"
	case game.EndByCollapse:
		return losingHome + " fell in the collapse"
	case game.EndByConcession:
		return losingSide + " conceded"
	}
	return ""
}

// describeReward returns self's reward for result, a message if self is a guest or result is not yet stored, or "" if
// self or its reward is nil.
func describeReward(result *room.FinishedMatch, self *room.FinishedPlayer) string {
	switch {
	case self == nil:
		return ""
	case self.Profile == 0:
		return ui.DimText("Guests earn nothing. With an SSH key you would keep points, gold and medals.")
	case !result.IsStored:
		return ui.DimText("Counting your rewards…")
	case self.Reward == nil:
		return ""
	}
	return pages.FormatReward(*self.Reward, "\n")
}
