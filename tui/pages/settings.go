package pages

import (
	"cmp"

	"infection/lobby/store"
	"infection/tui/input"
	"infection/tui/nav"
	"infection/tui/term"
	"infection/tui/ui"
)

const settingsHelp = "Settings are kept with your key.\n\n" +
	"Most terminals do not say when a key comes up, so holding one pauses before it repeats. " +
	"Glide avoids the pause. In kitty, and terminals that share its keyboard protocol such as foot, " +
	"Ghostty and Alacritty, a key simply acts while it is held."

type settingsScreen struct{ session *Context }

// OpenSettings opens the screen for colours, keyboard, movement, auto-beam and ignored players.
func OpenSettings(session *Context) { session.Screens.Push(&settingsScreen{session}, nav.Options{}) }

func (s *settingsScreen) BuildPage() ui.Page {
	settings := s.session.Client.User().Settings
	movement := "step"
	if settings.Glide {
		movement = "glide"
	}
	items := []ui.Item{
		{
			Label: "Colours", Value: cmp.Or(settings.ColourDepth, "detected: "+s.session.Display.ColourDepth().String()),
			Hint: "Choose 16 or ascii if the blocks look broken.", OnChange: s.cycleColourDepth,
		},
		{
			Label: "Keyboard", Value: cmp.Or(settings.KeyboardLayout, string(input.QWERTY)),
			Hint: "The game's keys stay where they are on qwerty.", OnChange: s.cycleKeyboardLayout,
		},
		{
			Label: "Movement", Value: movement, Hint: DescribeMovement(settings.Glide),
			OnChange: func(int) { s.session.ToggleGlide() },
		},
		{
			Label: "Auto-beam", Value: FormatOnOff(!settings.AutoBeamOff), Hint: "A human's beam picks its own target.",
			OnChange: func(int) { s.session.SetAutoBeam(settings.AutoBeamOff) },
		},
	}
	for _, name := range settings.IgnoredNames {
		items = append(items, BuildIgnoreItem(s.session, name))
	}
	return ui.Page{Title: "Settings", Width: 58, Items: items, Help: settingsHelp}
}

func (s *settingsScreen) cycleColourDepth(delta int) {
	depthNames := []string{
		"", // the empty name selects automatic detection of the colour depth
		term.TrueColour.String(), term.Colours256.String(), term.Colours16.String(), term.ASCII.String(),
	}
	s.session.ChangeSettings(func(settings *store.Settings) {
		settings.ColourDepth = ui.CycleOption(depthNames, settings.ColourDepth, delta)
	})
}

func (s *settingsScreen) cycleKeyboardLayout(delta int) {
	layouts := []input.Layout{input.QWERTY, input.AZERTY, input.Dvorak}
	s.session.ChangeSettings(func(settings *store.Settings) {
		settings.KeyboardLayout = string(ui.CycleOption(layouts, input.Layout(settings.KeyboardLayout), delta))
	})
}

// DescribeMovement returns the description of glide movement if isGlide, and otherwise of step movement.
func DescribeMovement(isGlide bool) string {
	if isGlide {
		return "Glide: a direction stays on until S or the opposite key."
	}
	return "Step: a tap moves one block, and holding runs."
}
