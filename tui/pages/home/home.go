// Package home has the home screen, the screens that start a match from it, and the prompts that precede it.
package home

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/lobby/store"
	"infection/tui/modeui"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/pages/admin"
	"infection/tui/pages/profile"
	"infection/tui/pages/rooms"
	"infection/tui/ui"
)

type homeScreen struct{ session *pages.Context }

// Open opens the home screen. For a named player without Settings.TutorialSeen, it sets that flag and opens the
// tutorial menu on top.
func Open(session *pages.Context) {
	session.Screens.Push(&homeScreen{session}, nav.Options{IsRoot: true, Area: session.Display.TitleArea})
	if user := session.Client.User(); user.Name != "" && !user.Settings.TutorialSeen {
		session.ChangeSettings(func(settings *store.Settings) { settings.TutorialSeen = true })
		openTutorialMenu(session)
	}
}

func (s *homeScreen) BuildPage() ui.Page {
	user := s.session.Client.User()
	page := ui.Page{
		Title: user.Name, Width: 46, Help: modeui.GameHelp,
		Items: slices.Concat(
			s.buildMainGameItems(user.ComputeNextLadderLevel()), s.buildModeItems(), s.buildSubmenuItems(),
		),
		Shortcuts: []ui.Item{{Key: tea.KeyEscape, Label: "leave", OnActivate: s.openQuitConfirmation}},
	}
	if user.IsGuest {
		page.Title += " (guest)"
	}
	if s.session.Client.IsAdminCached() {
		page.Shortcuts = append(page.Shortcuts,
			ui.Item{Key: 'm', Label: "admin", OnActivate: s.session.BindAction(admin.Open)})
	}
	return page
}

func (s *homeScreen) buildMainGameItems(ladderLevel int) []ui.Item {
	return []ui.Item{
		{
			Key: 'p', Label: "Play", Hint: "Humans against the virus. Bots fill the gaps.",
			OnActivate: func() { s.session.Launcher.StartQuickPlay(game.ModeInfection) },
		},
		{
			Key: 'l', ID: "ladder", Label: fmt.Sprintf("Ladder: level %d", ladderLevel),
			Hint: "One on one against 30 levels of bot.", OnActivate: s.session.BindAction(openLadderScreen),
		},
	}
}

// buildModeItems returns an item for each mode that declares a HomeKey.
func (s *homeScreen) buildModeItems() []ui.Item {
	var items []ui.Item
	for mode := range modeui.Rows {
		if mode.HomeKey != 0 {
			openIntro := func() { openModeIntro(s.session, mode) }
			items = append(items, ui.Item{Key: mode.HomeKey, Label: mode.Title, Hint: mode.HomeHint, OnActivate: openIntro})
		}
	}
	return items
}

func (s *homeScreen) buildSubmenuItems() []ui.Item {
	buildItem := func(key rune, label, hint string, open func(*pages.Context)) ui.Item {
		return ui.Item{Key: key, Label: label, Hint: hint, OnActivate: s.session.BindAction(open)}
	}
	return []ui.Item{
		buildItem('r', "Rooms and friends", "Host, join with a code, or practise.", rooms.OpenList),
		buildItem('t', "Tutorial", "Learn either side in two minutes.", openTutorialMenu),
		buildItem('o', "Profile and boards", "Medals, the shop, top players, replays.", profile.Open),
		buildItem('e', "Settings", "Colours, keyboard and movement.", pages.OpenSettings),
	}
}

func (s *homeScreen) openQuitConfirmation() {
	s.session.Screens.OpenConfirmation(nav.Confirmation{
		Title: "Leave", Question: "Close the connection?", ConfirmLabel: "Yes, leave", OnConfirm: s.session.Quit,
	})
}

// modeIntroScreen shows a mode's rules and keys before quick play.
type modeIntroScreen struct {
	session *pages.Context
	mode    modeui.Row
}

func openModeIntro(session *pages.Context, mode modeui.Row) {
	session.Screens.Push(&modeIntroScreen{session: session, mode: mode}, nav.Options{})
}

func (s *modeIntroScreen) BuildPage() ui.Page {
	keyTable := pages.FormatKeyTable(s.mode.ListKeys(modeui.Loadout{}), s.session.KeyboardLayout())
	return ui.Page{
		Title: s.mode.Title, Width: 72, Header: s.mode.Help + "\n\n" + keyTable,
		Items: []ui.Item{{Label: "Play", OnActivate: func() { s.session.Launcher.StartQuickPlay(s.mode.Mode) }}},
	}
}
