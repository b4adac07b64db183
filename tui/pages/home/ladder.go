package home

import (
	"fmt"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/store"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

const ladderHelp = "The bots of the ladder differ in reaction, aim, pace and planning. " +
	"None of them cheats: each sees only what its side sees. Beat a level, on either side, to open the next."

// ladderScreen sets up a one-on-one match against a bot.
type ladderScreen struct {
	session  *pages.Context
	side     rules.Side
	botLevel int
}

func openLadderScreen(session *pages.Context) {
	user := session.Client.User()
	s := &ladderScreen{session: session, side: rules.Human, botLevel: user.ComputeNextLadderLevel()}
	if user.Settings.Side == string(rules.Virus) {
		s.side = rules.Virus
	}
	session.Screens.Push(s, nav.Options{Area: session.Display.TitleArea})
}

func (s *ladderScreen) BuildPage() ui.Page {
	user := s.session.Client.User()
	sideColour := palette.SelectSideColour(s.side)
	progressBar := ui.FormatProgressBar(user.LadderLevel, rules.MaxBotLevel, rules.MaxBotLevel, sideColour)
	className := user.Settings.PreferredClass(s.side)
	return ui.Page{
		Title: "Ladder", Width: 46, Help: ladderHelp,
		Header: fmt.Sprintf("%s  %d of %d beaten", progressBar, user.LadderLevel, rules.MaxBotLevel),
		Items: []ui.Item{
			{Label: "Start", Hint: "Win to open the next level.", OnActivate: s.startMatch},
			pages.BuildSideItem(s.side, func() { s.side = s.side.Opponent() }),
			pages.BuildClassItem(s.session.Client.Rules(), s.side, className, s.setPreferredClass),
			{
				Label: "Level", Value: fmt.Sprint(s.botLevel), Hint: "Any that you have opened.",
				OnChange: func(delta int) { s.botLevel = pages.CycleLevel(s.botLevel, delta, user.ComputeNextLadderLevel()) },
			},
		},
	}
}

func (s *ladderScreen) startMatch() {
	s.session.Launcher.StartBotMatch(game.ModeInfection, s.side, s.botLevel)
}

func (s *ladderScreen) setPreferredClass(className string) {
	s.session.ChangeSettings(func(settings *store.Settings) { settings.SetPreferredClass(s.side, className) })
}
