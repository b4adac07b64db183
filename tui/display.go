package tui

import (
	"image"
	"time"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/tui/console"
	"infection/tui/hud"
	"infection/tui/input"
	"infection/tui/match"
	"infection/tui/nav"
	"infection/tui/term"
	"infection/tui/ui"
)

const (
	// liveRefreshInterval is the longest interval between two renderings of a top screen with nav.Options.IsLive.
	liveRefreshInterval = time.Second
	// commandRefreshDelay is the delay of RefreshAfterTick, within which a room normally applies a queued command.
	commandRefreshDelay = 100 * time.Millisecond
)

// matchView displays a live, replayed or finished match and handles its input. Package ingame implements it.
type matchView interface {
	HandleInput(tea.Msg)
	Frame() match.Frame
	Viewport() image.Rectangle
	Resize(image.Point)
	Configure(match.Options)
	ShowNotice(text string)
	ShowChat(hud.ChatLine)
	ReleaseInputs()
	Close()
}

// display is a session's window. It has two layers: a match view or the title art at the back, and the top screen of a
// stack in front. It implements pages.Display. Only sendCallback and requestRefresh may be called concurrently with
// Update.
type display struct {
	app           *App
	console       *console.Console
	screens       *nav.Stack
	matchView     matchView        // the match being shown, or nil in the menus
	shownDrawable console.Drawable // the Drawable last passed to the console
	refreshTimer  *time.Timer      // nil until a screen with nav.Options.IsLive has been shown
}

func newDisplay(app *App, sessionConsole *console.Console) *display {
	d := &display{app: app, console: sessionConsole}
	d.screens = nav.NewStack(d.releaseMatchInputs)
	return d
}

// sendCallback makes Update call callback and then render the top screen again. It blocks until Update receives the
// message, so it must not be called from Update.
func (d *display) sendCallback(callback nav.Callback) { d.console.Send(callback) }

// releaseMatchInputs releases the held keys and buttons in the match view, if any. It is called before a screen opens.
func (d *display) releaseMatchInputs() {
	if d.matchView != nil {
		d.matchView.ReleaseInputs()
	}
}

// newFrameRenderer returns a renderer for the Views from source, with the server's shared tile cache.
func (d *display) newFrameRenderer(source func() *game.View) *match.FrameRenderer {
	return match.NewFrameRenderer(d.app.tileCache, source, d.console.RoundTripTime)
}

// replaceMatchView closes the current match view, if any, and installs view with the window's size and the keyboard
// layout.
func (d *display) replaceMatchView(view matchView, layout input.Layout) {
	d.closeMatchView()
	d.matchView = view
	view.Resize(d.screens.WindowSize())
	view.Configure(match.Options{Layout: layout})
}

func (d *display) closeMatchView() {
	if d.matchView != nil {
		d.matchView.Close()
	}
	d.matchView = nil
	d.screens.MarkDirty()
}

// handleInput passes msg to the top screen or, if there is none, to the match view. Over a match, an unhandled click
// outside the top screen closes that screen. Input is dropped while the window is too small.
func (d *display) handleInput(msg tea.Msg, layout input.Layout) {
	switch {
	case d.screens.IsWindowTooSmall():
	case !d.screens.IsEmpty():
		isHandled := d.screens.HandleInput(msg, layout)
		click, isClick := msg.(tea.MouseClickMsg)
		if !isHandled && isClick && d.matchView != nil && !d.screens.IsCellInTopPage(click.X, click.Y) {
			d.screens.GoBack()
		}
	case d.matchView != nil:
		d.matchView.HandleInput(msg)
	}
}

// syncConsole passes the current Drawable to the console if it has changed. If the screen stack was dirty, it also
// updates the terminal's input reporting modes and restarts the refresh timer.
func (d *display) syncConsole() {
	wasDirty := d.screens.IsDirty()
	drawable := d.buildDrawable(d.screens.RenderTop())
	if wasDirty {
		d.console.SetGameInputReporting(d.matchView != nil && d.screens.IsEmpty())
		d.restartRefreshTimer()
	}
	if drawable != nil && drawable != d.shownDrawable {
		d.shownDrawable = drawable
		d.console.SetDrawable(drawable)
	}
}

// buildDrawable returns topPage in front of the match or the title art, or the message that the window is too small. It
// returns nil to keep d.shownDrawable.
func (d *display) buildDrawable(topPage ui.RenderedPage) console.Drawable {
	switch {
	case d.screens.IsWindowTooSmall():
		return windowTooSmallDrawable{}
	case d.matchView != nil:
		d.matchView.Resize(d.screens.WindowSize())
		frame := d.matchView.Frame()
		frame.Panel = topPage
		// The frames are compared before the conversion to console.Drawable, which allocates.
		if shownFrame, ok := d.shownDrawable.(match.Frame); ok && shownFrame == frame {
			return nil
		}
		return frame
	case !d.screens.IsEmpty():
		return menuDrawable{titleCache: &d.app.titleCache, page: topPage}
	}
	return nil // the session is entering a room, and sending the title art would only add latency
}

// restartRefreshTimer cancels the pending refresh, and schedules a new one if the top screen is live.
func (d *display) restartRefreshTimer() {
	d.stopRefreshTimer()
	if d.screens.IsTopLive() {
		d.refreshTimer = time.AfterFunc(liveRefreshInterval, d.requestRefresh)
	}
}

func (d *display) stopRefreshTimer() {
	if d.refreshTimer != nil {
		d.refreshTimer.Stop()
	}
}

// requestRefresh makes Update render the top screen again. It runs on a timer's goroutine.
func (d *display) requestRefresh() { d.sendCallback(func() {}) }

func (d *display) RefreshAfterTick() { time.AfterFunc(commandRefreshDelay, d.requestRefresh) }

func (d *display) ShowNotice(text string) {
	if d.screens.IsEmpty() && d.matchView != nil {
		d.matchView.ShowNotice(text)
	} else {
		d.screens.SetNotice(text)
	}
}

func (d *display) TitleArea() image.Rectangle {
	size := d.screens.WindowSize()
	menuArea := d.app.titleCache.getTitleArt(size, d.console.Depth(), true).menuArea
	return image.Rect(0, menuArea.Min.Y-1, size.X, min(menuArea.Max.Y+3, size.Y))
}

func (d *display) MatchArea() image.Rectangle {
	if d.matchView == nil {
		return image.Rectangle{Max: d.screens.WindowSize()}
	}
	return d.matchView.Viewport()
}

func (d *display) ColourDepth() term.ColourDepth { return d.console.Depth() }

func (d *display) SetColourDepth(name string) {
	for depth := term.TrueColour; depth <= term.ASCII; depth++ {
		if depth.String() == name {
			d.console.SetColourDepthOverride(depth)
			return
		}
	}
	d.console.ClearColourDepthOverride()
}

func (d *display) close() {
	d.stopRefreshTimer()
	d.closeMatchView()
}
