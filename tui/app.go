// Package tui is the Bubble Tea program that each session runs: the session model, and the routing between screens. It
// depends on a console.Terminal and a lobby.Client, but not on SSH.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/room"
	"infection/tui/console"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/playback"
	"infection/tui/scene/tiles"
)

// App holds the configuration and caches that all of a server's sessions share. It is safe for concurrent use.
type App struct {
	consoleOptions console.Options
	budgets        *console.Budgets
	tileCache      *tiles.Cache
	titleCache     titleCache
}

// Options configure the frame rate limit, the output rate limit and the metrics of an App.
type Options struct {
	MaxFPS   func() int        // passed to console.Options.MaxFPS
	Counters *console.Counters // count the frames and bytes of all sessions; may be nil
	Budgets  *console.Budgets  // limit the output of each address group; may be nil
}

// NewApp returns an App with a new palette and empty caches.
func NewApp(options Options) *App {
	return &App{
		consoleOptions: console.Options{Palette: palette.New(), MaxFPS: options.MaxFPS, Counters: options.Counters},
		budgets:        options.Budgets,
		tileCache:      tiles.NewCache(),
	}
}

// errQuit is the cause with which a session ends at the player's request. Run does not return it.
var errQuit = errors.New("the player quit the session")

// Run runs one session on terminal, starting with request. Cancelling ctx ends the session with ctx's cause. When Run
// returns, the terminal's modes are restored, and the caller prints exitMessage or err.
func (a *App) Run(
	ctx context.Context, terminal console.Terminal, client *lobby.Client, request Request,
) (exitMessage string, err error) {
	sessionCtx, endSession := context.WithCancelCause(ctx)
	defer endSession(nil)
	share, releaseShare := a.budgets.AcquireShare(keys.ComputeAddrGroup(client.Address()))
	defer releaseShare()
	options := a.consoleOptions
	options.Share = share
	sessionConsole := console.New(terminal, options)
	model := newSessionModel(sessionCtx, endSession, newDisplay(a, sessionConsole), client, request)
	defer model.close()
	client.SetListeners(sessionConsole.RequestFrame, model.scheduleSync)
	err = translateExitError(ctx, client, sessionConsole.Run(sessionCtx, model))
	return buildExitMessage(client.Room()), err
}

// translateExitError converts err, with which a session's console stopped, to the error that Run returns. ctx is the
// context that was passed to Run.
func translateExitError(ctx context.Context, client *lobby.Client, err error) error {
	if !errors.Is(err, console.ErrStalled) {
		if errors.Is(err, errQuit) {
			err = nil
		}
		// A stopping server cancels ctx and closes the client. Prefer the drop reason, which includes the seat's state.
		if reason := client.DropReason(); reason != nil && ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
			err = reason
		}
		if redirect, ok := errors.AsType[*lobby.RedirectError](err); ok { // another node has taken the room over
			err = &HandoffError{RedirectError: redirect, Request: NewRejoinRequest(redirect.RoomCode, redirect.IsSpectator)}
		}
	}
	isResumable := errors.Is(err, lobby.ErrShutdown) || errors.Is(err, errIdle)
	if roomInfo := client.Room(); roomInfo != nil && roomInfo.ResumeCommand != "" && isResumable {
		err = WithResumeHint(err, roomInfo.ResumeCommand)
	}
	return err
}

// WithResumeHint wraps err, which ended a guest's session, and appends the resumeCommand for their seat to its message.
func WithResumeHint(err error, resumeCommand string) error {
	return fmt.Errorf("%w. To come back: %s", err, resumeCommand)
}

// buildExitMessage returns the line to print after a session ends. roomInfo is the player's room, or nil.
func buildExitMessage(roomInfo *room.Info) string {
	switch {
	case roomInfo == nil || roomInfo.IsSpectator || roomInfo.Stage != room.StagePlaying:
		return "See you underground."
	case roomInfo.ResumeCommand != "":
		return pages.DescribeSeatHoldDuration() + " To come back: " + roomInfo.ResumeCommand
	}
	return pages.DescribeSeatHoldDuration() + " Connect again to come back."
}

// ExportAsciicast writes the replay with replayID to w. The camera follows client's own player, or else the first.
func (a *App) ExportAsciicast(ctx context.Context, w io.Writer, client *lobby.Client, replayID string) error {
	replay, err := client.Replays().OpenReplay(ctx, replayID)
	if err != nil {
		return err
	}
	exporter := playback.Exporter{TileCache: a.tileCache, Palette: a.consoleOptions.Palette}
	return exporter.WriteAsciicast(ctx, w, replay, client.User().Name)
}
