package profile

import (
	"context"
	"fmt"
	"time"

	"infection/lobby/store"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/ui"
)

// linkedKeysScreen lists the SSH keys that are linked to the profile, creates link codes and unlinks keys.
type linkedKeysScreen struct {
	session    *pages.Context
	linkedKeys []store.ProfileKey
	linkCode   string // the code that links another SSH key to the account; "" until requested
}

func openLinkedKeys(session *pages.Context) {
	s := &linkedKeysScreen{session: session}
	s.loadKeys()
	session.Screens.Push(s, nav.Options{})
}

func (s *linkedKeysScreen) loadKeys() {
	pages.LoadValueAsync(s.session, &s.linkedKeys, s.session.Client.Account().ListKeys)
}

func (s *linkedKeysScreen) createLinkCode() {
	pages.LoadValueAsync(s.session, &s.linkCode, s.session.Client.Account().CreateLinkCode)
}

func (s *linkedKeysScreen) BuildPage() ui.Page {
	page := ui.Page{
		Title: "Keys", Width: 74,
		Items: []ui.Item{
			{Label: "Link another key", Hint: "Play as yourself from another computer.", OnActivate: s.createLinkCode},
		},
		Help: "Each key here opens your profile. " +
			"A key that has a profile of its own cannot be linked, so use the code on its first visit.",
	}
	if s.linkCode != "" {
		page.Footer = fmt.Sprintf("On the other computer, connect with the command %s, "+
			"or press Tab when it asks for a name. The code works once, for %d minutes.",
			ui.Colourize(palette.Gold, "link "+s.linkCode), int(store.LinkCodeDuration.Minutes()))
	}
	for _, key := range s.linkedKeys {
		detail := key.AddedAt.UTC().Format(time.DateOnly)
		if key.Fingerprint == s.session.Client.User().Fingerprint {
			detail = "this key"
		}
		page.Items = append(page.Items, ui.Item{
			Label: key.Fingerprint, Value: ui.DimText(detail), Hint: "Choose it to unlink it.",
			OnActivate: func() { s.openUnlinkConfirmation(key.Fingerprint) },
		})
	}
	return page
}

func (s *linkedKeysScreen) openUnlinkConfirmation(fingerprint string) {
	unlinkKey := func(ctx context.Context) error { return s.session.Client.Account().UnlinkKey(ctx, fingerprint) }
	s.session.Screens.OpenConfirmation(nav.Confirmation{
		Title: "Unlink", Question: "That key will no longer open this profile.", ConfirmLabel: "Yes, unlink it",
		OnConfirm: func() { s.session.RunTask(unlinkKey, s.loadKeys) },
	})
}
