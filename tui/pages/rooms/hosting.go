package rooms

import (
	"infection/game"
	"infection/tui/modeui"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/ui"
)

// hostingScreen chooses the settings with which a new room opens.
type hostingScreen struct {
	session  *pages.Context
	mode     game.Mode
	isPublic bool
}

func openHostingScreen(session *pages.Context) {
	session.Screens.Push(&hostingScreen{session: session, mode: listHostableModes()[0]}, nav.Options{})
}

func (s *hostingScreen) BuildPage() ui.Page {
	return ui.Page{
		Title: "Host a room", Width: 52,
		Items: []ui.Item{
			{Label: "Open the room", OnActivate: func() { s.session.Launcher.HostRoom(s.mode, s.isPublic) }},
			{Label: "Mode", Value: string(s.mode), OnChange: s.cycleMode},
			buildAccessItem(s.isPublic, func() { s.isPublic = !s.isPublic }),
		},
		Help: "Once the room is open you can set its size, add bots and change who may join.",
	}
}

func (s *hostingScreen) cycleMode(delta int) {
	s.mode = ui.CycleOption(listHostableModes(), s.mode, delta)
}

func listHostableModes() []game.Mode {
	var modes []game.Mode
	for row := range modeui.Rows {
		if row.IsHostable {
			modes = append(modes, row.Mode)
		}
	}
	return modes
}

// buildAccessItem returns the menu item that shows whether a room is public. Changing it calls onToggle.
func buildAccessItem(isPublic bool, onToggle func()) ui.Item {
	item := ui.Item{
		Label: "Who may join", Value: "by code", Hint: "Only those who have the code.",
		OnChange: func(int) { onToggle() },
	}
	if isPublic {
		item.Value = "anybody"
		item.Hint = "The room is in the list, and starts by itself."
	}
	return item
}
