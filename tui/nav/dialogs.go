package nav

import (
	"strings"

	"infection/tui/ui"
)

// Confirmation describes a yes-or-no dialog before an irreversible action.
type Confirmation struct {
	Title, Question string
	ConfirmLabel    string
	OnConfirm       func() // called after the dialog has closed
}

type confirmationDialog struct {
	stack        *Stack
	confirmation Confirmation
}

// OpenConfirmation opens a dialog with a cancel item, which is initially selected, and a confirm item.
func (s *Stack) OpenConfirmation(confirmation Confirmation) {
	s.Push(&confirmationDialog{stack: s, confirmation: confirmation}, Options{})
}

func (d *confirmationDialog) BuildPage() ui.Page {
	return ui.Page{Title: d.confirmation.Title, Width: 46, Header: d.confirmation.Question, Items: []ui.Item{
		{Label: "No, go back", OnActivate: d.stack.GoBack},
		{Label: d.confirmation.ConfirmLabel, OnActivate: d.closeAndConfirm},
	}}
}

func (d *confirmationDialog) closeAndConfirm() {
	d.stack.GoBack()
	d.confirmation.OnConfirm()
}

// Prompt describes a dialog that asks for one line of text.
type Prompt struct {
	Title, Question string
	Suggestion      string // the initial text, which typing replaces
	MaxRunes        int
	// OnSubmit receives the text on Enter. The dialog stays open, so that the player can correct rejected text, until
	// closePrompt is called. closePrompt does nothing if the dialog is no longer the top screen.
	OnSubmit func(text string, closePrompt func())
}

type promptDialog struct {
	prompt Prompt
	field  *ui.TextField
}

// OpenPrompt opens a dialog with one text field.
func (s *Stack) OpenPrompt(prompt Prompt) {
	dialog := &promptDialog{prompt: prompt}
	dialog.field = ui.NewTextField("> ", prompt.Suggestion, prompt.MaxRunes, func(text string) {
		prompt.OnSubmit(text, func() { s.GoBackIfTop(dialog) })
	})
	s.Push(dialog, Options{})
}

func (d *promptDialog) BuildPage() ui.Page {
	return ui.Page{Title: d.prompt.Title, Width: 56, Header: d.prompt.Question, Field: d.field}
}

// menuHelp is appended to ui.Page.Help when the ? shortcut opens the help dialog.
const menuHelp = "[↑] [↓] select   [←] [→] change   [Enter] choose   [Esc] back\n" +
	"The mouse works too. [Ctrl+L] redraws, and [Ctrl+C] disconnects."

type helpDialog struct {
	stack *Stack
	text  string
}

// OpenHelp opens a scrollable dialog that shows text. Both ? and Esc close it.
func (s *Stack) OpenHelp(text string) { s.Push(&helpDialog{stack: s, text: text}, Options{}) }

func (d *helpDialog) BuildPage() ui.Page {
	const reservedRows = 8 // window rows taken by the border, the shortcuts and wrapped lines
	return ui.Page{
		Title: "Help", Width: 74, Body: d.text,
		HasMore:   strings.Count(d.text, "\n") > d.stack.windowSize.Y-reservedRows,
		Shortcuts: []ui.Item{{Key: '?', OnActivate: d.stack.GoBack}},
	}
}
