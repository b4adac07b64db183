package ui

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
)

// TextField is an editable line of text.
type TextField struct {
	input         textinput.Model
	hasSuggestion bool // the text is still the unedited suggestion, which typing or pasting replaces
	onSubmit      func(text string)
}

// NewTextField returns a field that starts with suggestion and holds at most maxRunes. Enter calls onSubmit.
func NewTextField(prompt, suggestion string, maxRunes int, onSubmit func(text string)) *TextField {
	input := textinput.New()
	input.Prompt = prompt
	input.CharLimit = maxRunes
	input.KeyMap.Paste.SetEnabled(false) // this binding would read the server's clipboard
	input.SetStyles(textinput.Styles{})
	input.SetValue(suggestion)
	input.Focus()
	return &TextField{input: input, hasSuggestion: suggestion != "", onSubmit: onSubmit}
}

// SetPrompt replaces the label to the left of the text.
func (f *TextField) SetPrompt(prompt string) { f.input.Prompt = prompt }

// handleInput applies a key press or a paste to the text, or submits the text on Enter.
func (f *TextField) handleInput(msg tea.Msg) {
	key, isKey := msg.(tea.KeyPressMsg)
	if isKey && key.Code == tea.KeyEnter {
		f.submitText()
		return
	}
	if f.hasSuggestion && (!isKey || key.Text != "") {
		f.input.Reset()
	}
	f.hasSuggestion = false
	f.input, _ = f.input.Update(msg) // the discarded command only blinks the cursor
}

func (f *TextField) submitText() { f.onSubmit(f.input.Value()) }

// renderLine returns the prompt, the visible part of the text and the cursor, in width cells.
func (f *TextField) renderLine(width int) string {
	f.input.SetWidth(width - len(f.input.Prompt) - 1)
	return f.input.View()
}
