package tui

import (
	"context"
	"image"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"infection/lobby"
	"infection/tui/input"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/pages/home"
)

// sessionModel is the Bubble Tea model of one session. It routes messages to its components: the launcher runs
// requests, the router selects the screen from the lobby's state, and the display shows it.
type sessionModel struct {
	ctx            context.Context
	initialRequest Request
	session        *pages.Context
	display        *display
	router         *router
	launcher       *launcher
	idleMonitor    *idleMonitor

	backgroundCommands tea.Cmd     // the commands that the current Update will return, or nil
	isSyncScheduled    atomic.Bool // a Callback that syncs the router has been scheduled, but has not yet run
}

// newSessionModel returns the model of client's session, which endSession ends by cancelling ctx.
func newSessionModel(
	ctx context.Context, endSession context.CancelCauseFunc, display *display, client *lobby.Client, request Request,
) *sessionModel {
	session := &pages.Context{
		Client: client, Screens: display.screens, Display: display, Quit: func() { endSession(errQuit) },
	}
	router := &router{session: session, display: display, endSession: endSession}
	m := &sessionModel{ctx: ctx, initialRequest: request, session: session, display: display, router: router}
	m.launcher = &launcher{
		session: session, display: display, router: router, endSession: endSession,
		identityPrompts: home.NewIdentityPrompts(ctx, session), runInBackground: m.runInBackground,
	}
	m.idleMonitor = &idleMonitor{display: display, isSpectating: router.isSpectating, endSession: endSession}
	session.Launcher = m.launcher
	session.SyncWithLobby = router.syncWithLobby
	session.Tasks = nav.NewTaskQueue(router.syncWithLobby)
	return m
}

// scheduleSync makes Update sync the router with the lobby, and coalesces calls until it has. It is safe to call from
// any goroutine, and does not block.
func (m *sessionModel) scheduleSync() {
	if m.isSyncScheduled.Swap(true) {
		return
	}
	go m.display.sendCallback(func() {
		m.isSyncScheduled.Store(false)
		m.router.syncWithLobby()
	})
}

// Init starts the idle timer, applies the player's colour depth setting and handles the session's initial request.
func (m *sessionModel) Init() tea.Cmd {
	m.idleMonitor.start()
	m.display.SetColourDepth(m.session.Client.User().Settings.ColourDepth)
	m.launcher.handleInitialRequest(m.initialRequest)
	return m.drainCommands()
}

// Update handles msg, and passes a new Drawable to the console if msg changed the display.
func (m *sessionModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case nav.Callback:
		msg()
		m.session.Screens.MarkDirty()
	case tea.WindowSizeMsg:
		m.session.Screens.SetWindowSize(image.Pt(msg.Width, msg.Height))
	default:
		m.handleInput(msg)
	}
	m.display.syncConsole()
	return m, m.drainCommands()
}

// View is never called, because the console paints the display's Drawables in place of Bubble Tea's renderer.
func (m *sessionModel) View() tea.View { return tea.View{} }

// handleInput records key presses and clicks as activity, records that the terminal reports key releases, and handles
// Ctrl+C and Ctrl+L. It passes all other input to the display.
func (m *sessionModel) handleInput(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.idleMonitor.recordActivity()
		if key := input.QWERTY.ToQWERTY(msg.Key()); msg.Mod.Contains(tea.ModCtrl) && (key == 'c' || key == 'l') {
			if key == 'c' {
				m.session.Quit()
			}
			m.display.console.RequestRedraw()
			return
		}
	case tea.MouseClickMsg:
		m.idleMonitor.recordActivity()
	case tea.KeyReleaseMsg:
		m.router.hasKeyReleases = true
	}
	m.display.handleInput(msg, m.session.KeyboardLayout())
}

// runInBackground schedules work on its own goroutine, outside the task queue, so that long work blocks no task. The
// Callback that work returns is called in Update.
func (m *sessionModel) runInBackground(work func(context.Context) nav.Callback) {
	m.backgroundCommands = tea.Batch(m.backgroundCommands, func() tea.Msg { return work(m.ctx) })
}

// drainCommands returns a batch of the next task's command, if a task can start, and m.backgroundCommands, which it
// clears.
func (m *sessionModel) drainCommands() tea.Cmd {
	cmd := m.session.Tasks.StartNext(m.ctx)
	if m.backgroundCommands != nil {
		cmd = tea.Batch(cmd, m.backgroundCommands)
		m.backgroundCommands = nil
	}
	return cmd
}

// close stops the idle and refresh timers and closes the match view. It must be called after the program has ended.
func (m *sessionModel) close() {
	m.idleMonitor.stop()
	m.display.close()
}
