package ingame

import (
	"infection/game"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/ui"
)

// panelContent is a page over a match that is built from a View.
type panelContent interface {
	buildPage(*game.View) ui.Page
}

// panel is a nav.Screen, opened with nav.Options.IsLive, that builds its content from the newest View.
type panel struct {
	content    panelContent
	viewSource func() *game.View
	lastView   *game.View // used once viewSource returns nil, as it does when the match has ended
}

// openPanel opens content between the HUD's rows. It does nothing if viewSource has no View yet.
func openPanel(session *pages.Context, viewSource func() *game.View, content panelContent) {
	view := viewSource()
	if view == nil {
		return
	}
	p := &panel{content: content, viewSource: viewSource, lastView: view}
	session.Screens.Push(p, nav.Options{IsLive: true, Area: session.Display.MatchArea})
}

func (p *panel) BuildPage() ui.Page {
	if view := p.viewSource(); view != nil {
		p.lastView = view
	}
	return p.content.buildPage(p.lastView)
}

// sendPanelCommand queues command for the match, and schedules a refresh of the open panel to show its effect.
func sendPanelCommand(session *pages.Context, command game.Command) {
	session.Client.QueueCommand(command)
	session.Display.RefreshAfterTick()
}
