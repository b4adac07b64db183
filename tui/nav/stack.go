// Package nav holds a session's stack of open screens, the standard dialogs, and the queue of background tasks that run
// outside Bubble Tea's Update. It does not depend on the lobby or on any particular screen.
//
// Its types are not safe for concurrent use: call their methods only from Update.
package nav

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"infection/tui/input"
	"infection/tui/ui"
)

// The smallest window that the screens are designed for, in cells.
const (
	MinColumns = 80
	MinRows    = 24
)

// Screen is a menu, a dialog or a panel over a match. An implementation is a pointer to a struct that holds the
// screen's state, so that Stack.IsTop can compare screens by identity.
type Screen interface {
	// BuildPage returns the screen's current contents. It is called whenever they may have changed.
	BuildPage() ui.Page
}

// Options control how a Stack shows a Screen. The zero value centres it in the window and lets Esc close it.
type Options struct {
	IsRoot  bool                   // Esc and GoBack do not close the screen
	IsLive  bool                   // the screen's contents change without an event, so it needs a periodic refresh
	Area    func() image.Rectangle // returns the cells to centre the page in; nil means the whole window
	OnClose func()                 // called after the screen has left the stack; may be nil
}

// stackEntry is an open screen with its selection state and its latest rendering.
type stackEntry struct {
	screen   Screen
	options  Options
	menu     ui.Menu
	rendered ui.RenderedPage
}

// Stack is the open screens of one session. Only the top screen is visible and receives input.
type Stack struct {
	entries    []*stackEntry
	windowSize image.Point
	notice     string // replaces the top screen's hint until the next input that the screen handles
	isDirty    bool   // the top screen must be rendered again
	beforePush func()
}

// NewStack returns an empty Stack that calls beforePush each time a screen is about to open.
func NewStack(beforePush func()) *Stack { return &Stack{beforePush: beforePush} }

// Push opens screen on top of the others, and clears the notice.
func (s *Stack) Push(screen Screen, options Options) {
	s.beforePush()
	entry := &stackEntry{screen: screen, options: options}
	s.entries = append(s.entries, entry)
	s.notice = ""
	s.isDirty = true
	s.renderEntry(entry) // sets the menu's items before the next queued input is handled
}

// Pop closes the top screen, even a root screen. The stack must not be empty.
func (s *Stack) Pop() {
	top := s.getTopEntry()
	s.entries = slices.Delete(s.entries, len(s.entries)-1, len(s.entries))
	s.isDirty = true
	if top.options.OnClose != nil {
		top.options.OnClose()
	}
}

// GoBack closes the top screen, unless it is a root screen or the stack is empty.
func (s *Stack) GoBack() {
	if top := s.getTopEntry(); top != nil && !top.options.IsRoot {
		s.Pop()
	}
}

// GoBackIfTop calls GoBack only if screen is the top screen. It is for the callback of a background task.
func (s *Stack) GoBackIfTop(screen Screen) {
	if s.IsTop(screen) {
		s.GoBack()
	}
}

// Clear closes every screen, from the top down.
func (s *Stack) Clear() {
	for !s.IsEmpty() {
		s.Pop()
	}
}

// IsEmpty reports whether no screen is open.
func (s *Stack) IsEmpty() bool { return len(s.entries) == 0 }

// IsTop reports whether screen is the top screen.
func (s *Stack) IsTop(screen Screen) bool { return !s.IsEmpty() && s.getTopEntry().screen == screen }

// IsTopLive reports whether the top screen was opened with Options.IsLive.
func (s *Stack) IsTopLive() bool { return !s.IsEmpty() && s.getTopEntry().options.IsLive }

// getTopEntry returns the top entry, or nil if the stack is empty.
func (s *Stack) getTopEntry() *stackEntry {
	if s.IsEmpty() {
		return nil
	}
	return s.entries[len(s.entries)-1]
}

// WindowSize returns the terminal's size in cells.
func (s *Stack) WindowSize() image.Point { return s.windowSize }

// SetWindowSize records the terminal's new size in cells.
func (s *Stack) SetWindowSize(size image.Point) {
	s.windowSize = size
	s.isDirty = true
}

// IsWindowTooSmall reports whether the terminal is below MinColumns or MinRows.
func (s *Stack) IsWindowTooSmall() bool {
	return s.windowSize.X < MinColumns || s.windowSize.Y < MinRows
}

// Notice returns the text that replaces the top screen's hint, or "".
func (s *Stack) Notice() string { return s.notice }

// SetNotice shows text instead of the top screen's hint, until a screen handles an input or Push is called.
func (s *Stack) SetNotice(text string) {
	s.notice = text
	s.isDirty = true
}

// MarkDirty makes the next RenderTop rebuild the top screen's page.
func (s *Stack) MarkDirty() { s.isDirty = true }

// IsDirty reports whether the next RenderTop must rebuild the top screen's page.
func (s *Stack) IsDirty() bool { return s.isDirty }

// HandleInput passes a key, paste or mouse message to the top screen, and reports whether the screen handled it.
// The stack must not be empty.
func (s *Stack) HandleInput(msg tea.Msg, layout input.Layout) bool {
	previousNotice := s.notice
	s.notice = "" // cleared before the handler runs, because the handler may set a new notice
	if !s.getTopEntry().menu.Update(msg, layout) {
		s.notice = previousNotice
		return false
	}
	s.isDirty = true
	return true
}

// IsCellInTopPage reports whether the cell at x, y lies within the top screen's border. The stack must not be empty.
func (s *Stack) IsCellInTopPage(x, y int) bool { return s.getTopEntry().menu.Contains(x, y) }

// RenderTop returns the top screen's page, which it rebuilds only if the stack is dirty, and clears the dirty flag.
// It returns the zero RenderedPage if the stack is empty.
func (s *Stack) RenderTop() ui.RenderedPage {
	var rendered ui.RenderedPage
	if top := s.getTopEntry(); top != nil {
		if s.isDirty {
			s.renderEntry(top)
		}
		rendered = top.rendered
	}
	s.isDirty = false
	return rendered
}

// renderEntry builds entry's page, and stores its rendering in entry. It adds the back shortcut unless the screen is a
// root, and the help shortcut if the page has Help and no Field.
func (s *Stack) renderEntry(entry *stackEntry) {
	page := entry.screen.BuildPage()
	page.Shortcuts = slices.Clone(page.Shortcuts)
	if !entry.options.IsRoot {
		page.Shortcuts = append(page.Shortcuts, ui.Item{Key: tea.KeyEscape, Label: "back", OnActivate: s.GoBack})
	}
	if page.Help != "" && page.Field == nil {
		openHelp := func() { s.OpenHelp(page.Help + "\n\n" + ui.HighlightKeys(menuHelp)) }
		page.Shortcuts = append(page.Shortcuts, ui.Item{Key: '?', Label: "help", OnActivate: openHelp})
	}
	area := image.Rect(0, 0, max(s.windowSize.X, MinColumns), max(s.windowSize.Y, MinRows))
	if entry.options.Area != nil && !s.IsWindowTooSmall() {
		area = entry.options.Area()
	}
	entry.rendered = entry.menu.Render(page, area, s.notice)
}
