// Package consoletest provides a minimal Bubble Tea model for tests of a console and of its transports.
package consoletest

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"infection/tui/console"
	"infection/tui/term"
)

// The keys that make an EchoModel panic.
const (
	KeyPanicInUpdate  = "!"
	KeyPanicInCommand = "C"
	KeyPanicInPaint   = "P"
)

// NewPalette returns a palette of black, white and red. An EchoModel draws white on black.
func NewPalette() *term.Palette {
	return term.NewPalette([]term.Colour{
		{Index256: 16}, {RGB: 0xfefefe, Index256: 231, Index16: 15}, {RGB: 0xaa0000, Index256: 124, Index16: 1},
	})
}

// EchoModel shows the window size and all pressed keys in the first row, as in "80x24 a;enter;". It quits on Ctrl+C.
type EchoModel struct {
	Console *console.Console
	// PaintBody, if not nil, is called for each frame to paint the other rows.
	PaintBody func(grid *term.Grid) term.ScrollHint

	size, keys string // the window size and the pressed keys, as text; only Update writes them
}

// Keys returns the pressed keys, each followed by a semicolon. Call it only after the console's Run has returned.
func (m *EchoModel) Keys() string { return m.keys }

// ShowStatus replaces the first row with status.
func (m *EchoModel) ShowStatus(status string) {
	m.Console.SetDrawable(statusDrawable{status, m.PaintBody})
}

// Init implements tea.Model.
func (m *EchoModel) Init() tea.Cmd { return nil }

// View panics, since a console must never call it.
func (m *EchoModel) View() tea.View { panic("View was called") }

// Update implements tea.Model.
func (m *EchoModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = fmt.Sprintf("%dx%d", msg.Width, msg.Height)
	case tea.KeyPressMsg:
		switch msg.String() {
		case "ctrl+c":
			return m, tea.Quit
		case KeyPanicInUpdate:
			panic("in Update")
		case KeyPanicInCommand:
			return m, tea.Batch(func() tea.Msg { return nil }, func() tea.Msg { panic("in a command") })
		case KeyPanicInPaint:
			m.Console.SetDrawable(panickingDrawable{})
			return m, nil
		}
		m.keys += msg.String() + ";"
	default:
		return m, nil
	}
	m.ShowStatus(m.size + " " + m.keys)
	return m, nil
}

type statusDrawable struct {
	status    string
	paintBody func(grid *term.Grid) term.ScrollHint
}

func (d statusDrawable) Paint(grid *term.Grid, _ term.ColourDepth) term.ScrollHint {
	grid.Fill(term.NewCell(' ', 1, 0))
	grid.DrawText(0, 0, d.status, 1, 0)
	if d.paintBody == nil {
		return term.ScrollHint{}
	}
	return d.paintBody(grid)
}

type panickingDrawable struct{}

func (panickingDrawable) Paint(*term.Grid, term.ColourDepth) term.ScrollHint { panic("in Paint") }
