package console

import tea "charm.land/bubbletea/v2"

// recoveringModel wraps the application's model. It supplies the window size and recovers panics, which Bubble Tea
// would print to the server's standard error.
type recoveringModel struct {
	console     *Console
	model       tea.Model
	fail        func(error)
	hasPanicked bool // set before each call of model and cleared on return; if set, model is not called again
	hasQuit     bool // model returned tea.Quit
}

// quitMsg replaces a tea.QuitMsg from the wrapped model, to distinguish it from a cancellation.
type quitMsg struct{}

func (m *recoveringModel) Init() tea.Cmd {
	defer recoverPanic(m.fail)
	m.hasPanicked = true
	initCmd := m.wrapCommand(m.model.Init())
	return tea.Batch(initCmd, m.updateModel(m.applyPendingResize()))
}

func (m *recoveringModel) Update(msg tea.Msg) (self tea.Model, cmd tea.Cmd) {
	self = m
	defer recoverPanic(m.fail)
	switch msg.(type) {
	case tea.WindowSizeMsg, tea.ColorProfileMsg, tea.EnvMsg:
		return m, nil // ignores messages about Bubble Tea's dummy terminal, which is not the client's
	case quitMsg:
		m.hasQuit = true
		return m, tea.Quit
	case resizeMsg:
		msg = m.applyPendingResize()
		defer m.console.RequestFrame() // requests a frame even if the model sets no new drawable
	}
	if m.hasPanicked {
		return m, nil
	}
	return m, m.updateModel(msg)
}

func (m *recoveringModel) View() tea.View { return tea.View{} }

func (m *recoveringModel) updateModel(msg tea.Msg) (cmd tea.Cmd) {
	m.hasPanicked = true
	m.model, cmd = m.model.Update(msg)
	m.hasPanicked = false
	return m.wrapCommand(cmd)
}

func (m *recoveringModel) applyPendingResize() tea.Msg {
	c := m.console
	size := c.consumeWindowSize()
	c.updateState(func() {
		// The encoder redraws only if the size differs, but a resize back to the old size also corrupts the screen.
		if size.applyDefaultsAndLimits() == c.size.applyDefaultsAndLimits() {
			c.requests |= redrawRequested
		}
		c.size = size
	})
	size = size.applyDefaultsAndLimits()
	return tea.WindowSizeMsg{Width: size.W, Height: size.H}
}

// wrapCommand returns cmd wrapped so that its panic ends the console and its tea.QuitMsg becomes a quitMsg.
func (m *recoveringModel) wrapCommand(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		defer recoverPanic(m.fail)
		switch msg := cmd().(type) {
		case tea.QuitMsg:
			return quitMsg{}
		case tea.BatchMsg:
			wrapped := make(tea.BatchMsg, len(msg))
			for i := range msg {
				wrapped[i] = m.wrapCommand(msg[i])
			}
			return wrapped
		default:
			return msg
		}
	}
}
