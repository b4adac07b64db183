// Package pages holds what the screens in its subpackages share: the Context through which they reach their session,
// the screens that several of them open (settings and chat), common menu items, and text formatting.
//
// A screen is a struct that implements nav.Screen, with a function OpenX that loads its data and pushes it.
package pages

import (
	"context"
	"image"

	"infection/game"
	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/admin"
	"infection/lobby/store"
	"infection/tui/input"
	"infection/tui/nav"
	"infection/tui/term"
)

// Context is a screen's access to its session. Only Client may be used outside Update, such as in a background task.
type Context struct {
	Client   *lobby.Client
	Screens  *nav.Stack
	Tasks    *nav.TaskQueue
	Display  Display
	Launcher Launcher

	Quit          func() // ends the session at the player's request
	SyncWithLobby func() // applies the client's current room and settings, without waiting for the lobby's event
}

// Display is the session's terminal window.
type Display interface {
	// ShowNotice shows text on the top screen, or in the HUD if a match is shown with no screen over it.
	ShowNotice(text string)
	// RefreshAfterTick renders the top screen again after a delay in which the room normally applies a queued command.
	RefreshAfterTick()
	// TitleArea returns the cells in which a page leaves the title's logo visible.
	TitleArea() image.Rectangle
	// MatchArea returns the cells between the HUD's rows, or the whole window if no match is shown.
	MatchArea() image.Rectangle
	// ColourDepth returns the depth in use.
	ColourDepth() term.ColourDepth
	// SetColourDepth selects the depth called name, or automatic detection if name matches no depth.
	SetColourDepth(name string)
}

// Launcher opens a room or replay from the menus. Its methods do not block. The session then prompts for a name or seat
// takeover if required, and shows errors as notices.
type Launcher interface {
	StartQuickPlay(mode game.Mode)
	StartBotMatch(mode game.Mode, side rules.Side, botLevel int)
	HostRoom(mode game.Mode, isPublic bool)
	JoinRoom(code string)
	JoinSandbox(name string)
	WatchRoom(code string)
	StartTutorial(side rules.Side)
	// PlayReplay closes all screens and plays the replay with the given id. When the player leaves it, the session
	// opens the home screen and then calls onReturn.
	PlayReplay(id string, onReturn func())
}

// RunTask enqueues work as a background task. If it fails, the error is shown as a notice; otherwise each onSuccess is
// called in order.
func (c *Context) RunTask(work func(context.Context) error, onSuccess ...func()) {
	c.Tasks.Enqueue(work, func(err error) {
		if err != nil {
			c.ShowError(err)
			return
		}
		for _, callback := range onSuccess {
			callback()
		}
	})
}

// RunTaskWithoutContext is RunTask for work that takes no context, because it waits for neither the database nor
// another node.
func (c *Context) RunTaskWithoutContext(work func() error, onSuccess ...func()) {
	c.RunTask(func(context.Context) error { return work() }, onSuccess...)
}

// LoadValueAsync runs load with RunTask. On success it assigns the result to *target in Update, and then calls
// onSuccess.
func LoadValueAsync[T any](c *Context, target *T, load func(context.Context) (T, error), onSuccess ...func()) {
	var value T
	work := func(ctx context.Context) (err error) {
		value, err = load(ctx)
		return err
	}
	assignValue := func() { *target = value }
	c.RunTask(work, append([]func(){assignValue}, onSuccess...)...)
}

// ShowError shows err's message, which must be user-facing, as a notice.
func (c *Context) ShowError(err error) { c.Display.ShowNotice(FormatError(err)) }

// KeyboardLayout returns the layout in the player's settings.
func (c *Context) KeyboardLayout() input.Layout {
	return input.Layout(c.Client.User().Settings.KeyboardLayout)
}

// ChangeSettings applies edit to the player's settings, and the resulting colour depth to the display. It shows a
// failure as a notice.
func (c *Context) ChangeSettings(edit func(*store.Settings)) {
	if err := c.Client.Account().ChangeSettings(edit); err != nil {
		c.ShowError(err)
	}
	c.Display.SetColourDepth(c.Client.User().Settings.ColourDepth)
	c.Screens.MarkDirty()
}

// SetAutoBeam stores the auto-beam setting, and sends it to the running match, if any.
func (c *Context) SetAutoBeam(isOn bool) {
	c.ChangeSettings(func(settings *store.Settings) { settings.AutoBeamOff = !isOn })
	c.Client.QueueCommand(game.Command{Op: game.OpSetAutoBeam, On: isOn})
}

// LeaveRoom leaves the current room in a background task, and then calls each of onLeft.
func (c *Context) LeaveRoom(onLeft ...func()) {
	c.RunTaskWithoutContext(func() error {
		c.Client.LeaveRoom()
		return nil
	}, onLeft...)
}

// ToggleGlide switches the movement setting between step and glide.
func (c *Context) ToggleGlide() {
	c.ChangeSettings(func(settings *store.Settings) { settings.Glide = !settings.Glide })
}

// BindAction returns a handler for a menu item that calls action with c.
func (c *Context) BindAction(action func(*Context)) func() { return func() { action(c) } }

// AdminActions returns the admin actions of the session's client.
func (c *Context) AdminActions() admin.Actions { return admin.NewActions(c.Client) }
