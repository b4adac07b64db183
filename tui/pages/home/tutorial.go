package home

import (
	"infection/game/rules"
	"infection/tui/modeui"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/tutorial"
	"infection/tui/ui"
)

// tutorialMenu asks which side's tutorial to play.
type tutorialMenu struct{ session *pages.Context }

func openTutorialMenu(session *pages.Context) {
	session.Screens.Push(&tutorialMenu{session}, nav.Options{Area: session.Display.TitleArea})
}

func (s *tutorialMenu) BuildPage() ui.Page {
	return ui.Page{
		Title: "Tutorial", Width: 46, Header: "Learn to play in two minutes?", Help: modeui.GameHelp,
		Items: []ui.Item{
			s.buildSideItem("As a human", rules.Human),
			s.buildSideItem("As the virus", rules.Virus),
			{Label: "Skip it", Hint: "It stays on the home screen.", OnActivate: s.session.Screens.GoBack},
		},
	}
}

func (s *tutorialMenu) buildSideItem(label string, side rules.Side) ui.Item {
	return ui.Item{
		Label: label, Hint: pages.DescribeSideObjective(side), OnActivate: func() { openTutorialStory(s.session, side) },
	}
}

// storyScreen shows the introduction to one side's tutorial.
type storyScreen struct {
	session *pages.Context
	side    rules.Side
}

func openTutorialStory(session *pages.Context, side rules.Side) {
	session.Screens.Push(&storyScreen{session: session, side: side}, nav.Options{Area: session.Display.TitleArea})
}

func (s *storyScreen) BuildPage() ui.Page {
	return ui.Page{
		Title: "Tutorial", Width: 74, Header: tutorial.GetIntroductionText(s.side),
		Items: []ui.Item{{Label: "Begin", OnActivate: func() { s.session.Launcher.StartTutorial(s.side) }}},
	}
}
