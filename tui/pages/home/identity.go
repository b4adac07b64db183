package home

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/room"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/ui"
)

// IdentityPrompts opens the screens that establish who is playing: the choice of a name, and the choice between
// taking over a seat that is in use and playing as a guest.
type IdentityPrompts struct {
	session       *pages.Context
	suggestedName string
}

// NewIdentityPrompts returns the prompts of session. If the player has no name, it queries the database for a
// suggestion. Call it before the program starts, so that a buffered Enter key submits that suggestion.
func NewIdentityPrompts(ctx context.Context, session *pages.Context) *IdentityPrompts {
	p := &IdentityPrompts{session: session}
	if session.Client.User().Name == "" {
		p.suggestedName = session.Client.Account().SuggestName(ctx)
	}
	return p
}

// nameScreen asks a new player for a name, or lets them link their key to an existing profile.
type nameScreen struct {
	session *pages.Context
	field   *ui.TextField
	onNamed func()
}

// OpenNamePrompt asks for a name. Once the player has one, it closes the screen and calls onNamed.
func (p *IdentityPrompts) OpenNamePrompt(onNamed func()) {
	s := &nameScreen{session: p.session, onNamed: onNamed}
	s.field = ui.NewTextField("> ", p.suggestedName, 2*keys.MaxNameRunes, s.submitName)
	p.session.Screens.Push(s, nav.Options{IsRoot: true, Area: p.session.Display.TitleArea})
}

func (s *nameScreen) BuildPage() ui.Page {
	page := ui.Page{Title: "Welcome", Width: 52, Field: s.field, Header: "What shall we call you?\n"}
	switch user := s.session.Client.User(); {
	case user.Fingerprint == "":
		page.Header += ui.DimText("You have no SSH key, so you are a guest and nothing is kept. " +
			"To get one, run ssh-keygen and connect again.")
	case user.IsGuest:
		page.Header += ui.DimText("You are a guest on this connection, so nothing is kept.")
	default:
		page.Header += ui.DimText("Your SSH key will remember it. There is no password.")
		page.Shortcuts = []ui.Item{
			{Key: tea.KeyTab, Label: "I have a profile on another key", OnActivate: s.openLinkCodePrompt},
		}
	}
	return page
}

func (s *nameScreen) submitName(name string) {
	setName := func(ctx context.Context) error { return s.session.Client.Account().SetName(ctx, name) }
	s.session.RunTask(setName, s.finishNaming)
}

func (s *nameScreen) openLinkCodePrompt() {
	s.session.Screens.OpenPrompt(nav.Prompt{
		Title: "Link this key", MaxRunes: 40,
		Question: "With your other key, open Profile, then Keys, then Link another key. Type the code that it shows.",
		OnSubmit: func(code string, closePrompt func()) {
			linkKey := func(ctx context.Context) error { return s.session.Client.Account().LinkKey(ctx, code) }
			s.session.RunTask(linkKey, closePrompt, s.finishNaming)
		},
	})
}

// finishNaming closes the screen and calls onNamed, unless the screen is no longer on top.
func (s *nameScreen) finishNaming() {
	if s.session.Screens.IsTop(s) {
		s.session.Screens.Pop()
		s.onNamed()
	}
}

// TakeoverOptions configure OpenTakeoverPrompt.
type TakeoverOptions struct {
	IsRoot       bool   // passed to nav.Options.IsRoot, so that Esc does not close the prompt
	OnTakenOver  func() // called once the seat is no longer in use by the other connection
	OnGuestNamed func() // called once the player has become a guest and has chosen a name
}

type takeoverScreen struct {
	session *pages.Context
	prompts *IdentityPrompts
	options TakeoverOptions
}

// OpenTakeoverPrompt asks a player whose key is seated on another connection to take that seat or play as a guest.
func (p *IdentityPrompts) OpenTakeoverPrompt(options TakeoverOptions) {
	s := &takeoverScreen{session: p.session, prompts: p, options: options}
	p.session.Screens.Push(s, nav.Options{IsRoot: options.IsRoot, Area: p.session.Display.TitleArea})
}

func (s *takeoverScreen) BuildPage() ui.Page {
	return ui.Page{
		Title: "Already playing", Width: 50, Header: "This key is in a room on another connection.",
		Items: []ui.Item{
			{Label: "Take over the seat", Hint: "The other connection is told why, and closed.", OnActivate: s.takeOverSeat},
			{
				Label: "Play as a guest", Key: 'g', Hint: "Be a second player; the first one plays on.",
				OnActivate: s.switchToGuestAndPromptForName,
			},
		},
		Help: "A key has one seat. Take it over if the other connection is stuck or elsewhere. " +
			"Play as a guest to try two players at once.",
	}
}

func (s *takeoverScreen) takeOverSeat() {
	work := func(ctx context.Context) error {
		err := s.session.Client.TakeOverSeat(ctx)
		if _, isRedirect := errors.AsType[*lobby.RedirectError](err); isRedirect || errors.Is(err, room.ErrNoSeat) {
			return nil // the seat was moved or released meanwhile; the retried request handles both cases
		}
		return err
	}
	s.session.RunTask(work, func() { s.session.Screens.GoBackIfTop(s) }, s.options.OnTakenOver)
}

func (s *takeoverScreen) switchToGuestAndPromptForName() {
	work := func(ctx context.Context) (suggestedName string, err error) {
		err = s.session.Client.Account().PlayAsGuest()
		return s.session.Client.Account().SuggestName(ctx), err
	}
	pages.LoadValueAsync(s.session, &s.prompts.suggestedName, work, func() {
		if s.session.Screens.IsTop(s) {
			s.session.Screens.Pop()
			s.prompts.OpenNamePrompt(s.options.OnGuestNamed)
		}
	})
}
