// Package admin has the screens for a server's admins: status, rooms, players, sanctions and the audit log.
package admin

import (
	"context"

	"infection/keys"
	"infection/lobby"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/ui"
)

const adminHelp = "Every action here is logged, and is also an SSH command: run help to see them. " +
	"A spectator is unseen by the match."

// restrictedScreen shows inner only to an admin. It checks on every rendering, so that removing a key from the admins
// file also revokes access to a screen that is already open.
type restrictedScreen struct {
	client *lobby.Client
	inner  nav.Screen
}

func pushAdminOnlyScreen(session *pages.Context, screen nav.Screen, options nav.Options) {
	session.Screens.Push(&restrictedScreen{client: session.Client, inner: screen}, options)
}

func (s *restrictedScreen) BuildPage() ui.Page {
	if !s.client.IsAdminCached() {
		return ui.Page{Title: "Admin", Width: 40, Header: pages.FormatError(lobby.ErrNotAdmin)}
	}
	page := s.inner.BuildPage()
	page.Help = adminHelp
	return page
}

// openReasonPrompt asks for a reason and runs action with it in a background task. On success it closes both the prompt
// and the screen that offered the action, and shows a notice.
func openReasonPrompt(session *pages.Context, title string, action func(ctx context.Context, reason string) error) {
	session.Screens.OpenPrompt(nav.Prompt{
		Title: title, Question: "Why? Those whom it concerns will see this.", MaxRunes: keys.MaxChatRunes,
		OnSubmit: func(reason string, closePrompt func()) {
			session.RunTask(func(ctx context.Context) error { return action(ctx, reason) }, func() {
				closePrompt()
				session.Screens.GoBack()
				session.Display.ShowNotice("Done.")
			})
		},
	})
}
