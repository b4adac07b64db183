package tui

import (
	"context"
	"errors"

	"infection/game"
	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/account"
	lobbyplayback "infection/lobby/playback"
	"infection/lobby/room"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/pages/home"
	"infection/tui/pages/ingame"
	"infection/tui/playback"
)

// launcher runs a session's requests to enter a room or play a replay: the initial one from the SSH command, and
// those from the menus. It implements pages.Launcher.
type launcher struct {
	session         *pages.Context
	display         *display
	router          *router
	identityPrompts *home.IdentityPrompts
	endSession      context.CancelCauseFunc
	runInBackground func(work func(context.Context) nav.Callback)
}

// handleInitialRequest runs the request that the session started with. It first prompts an unnamed player for a name,
// except for RequestReplay, RequestResume and RequestWatch.
func (l *launcher) handleInitialRequest(request Request) {
	switch {
	case request.Type == RequestReplay:
		l.loadAndPlayReplay(request.Target, l.endSession, l.session.Quit)
	case l.session.Client.User().Name == "" && request.Type != RequestResume && request.Type != RequestWatch:
		l.identityPrompts.OpenNamePrompt(func() { l.enqueueRequest(request) })
	default:
		l.enqueueRequest(request)
	}
}

// enqueueRequest enqueues a background task that dispatches request to the lobby, and then calls handleRequestResult.
func (l *launcher) enqueueRequest(request Request) {
	l.router.isReconnecting = request.Type == RequestHome
	l.session.Tasks.Enqueue(
		func(ctx context.Context) error { return dispatchRequest(ctx, l.session.Client, request) },
		func(err error) { l.handleRequestResult(request, err) })
}

// handleRequestResult handles err, the result of request. For a missing name or a seat in use it prompts the player and
// retries. A redirect ends the session, and so does any other error unless request.IsFromMenu.
func (l *launcher) handleRequestResult(request Request, err error) {
	retryRequest := func() { l.enqueueRequest(request) }
	switch redirect, isRedirect := errors.AsType[*lobby.RedirectError](err); {
	case isRedirect:
		l.endSession(&HandoffError{RedirectError: redirect, Request: request})
	case errors.Is(err, account.ErrNoName):
		l.identityPrompts.OpenNamePrompt(retryRequest)
	case errors.Is(err, room.ErrSeatInUse):
		request.IsSettled = false // the seat may move to another node while the prompt is open
		l.openTakeoverPrompt(retryRequest)
	case err == nil:
		l.router.openHomeIfNotOnboarded()
	case request.IsFromMenu:
		l.router.openHomeIfNotOnboarded() // a session that was redirected from another node's menus has no screen yet
		l.session.ShowError(err)
	default:
		l.endSession(err)
	}
}

// openTakeoverPrompt offers to take over a seat in use or to play as a guest. Either choice then calls retryRequest,
// unless the takeover has put the player into a running match.
func (l *launcher) openTakeoverPrompt(retryRequest func()) {
	l.identityPrompts.OpenTakeoverPrompt(home.TakeoverOptions{
		IsRoot:       !l.router.route.isOnboarded,
		OnGuestNamed: retryRequest,
		OnTakenOver: func() {
			if !l.router.route.isPlaying {
				retryRequest()
			}
		},
	})
}

func (l *launcher) enqueueMenuRequest(request Request) {
	request.IsFromMenu = true
	l.enqueueRequest(request)
}

func (l *launcher) StartQuickPlay(mode game.Mode) {
	l.enqueueMenuRequest(Request{Type: RequestPlay, Mode: mode})
}

func (l *launcher) StartBotMatch(mode game.Mode, side rules.Side, botLevel int) {
	l.enqueueMenuRequest(Request{Type: RequestPlay, Mode: mode, Side: side, BotLevel: &botLevel})
}

func (l *launcher) HostRoom(mode game.Mode, isPublic bool) {
	l.enqueueMenuRequest(Request{Type: RequestHost, Mode: mode, IsPublic: isPublic})
}

func (l *launcher) JoinRoom(code string) {
	l.enqueueMenuRequest(Request{Type: RequestJoin, Target: code})
}

func (l *launcher) JoinSandbox(name string) {
	l.enqueueMenuRequest(Request{Type: RequestSandbox, Target: name})
}

func (l *launcher) WatchRoom(code string) {
	l.enqueueMenuRequest(Request{Type: RequestWatch, Target: code})
}

func (l *launcher) StartTutorial(side rules.Side) {
	l.enqueueMenuRequest(Request{Type: RequestTutorial, Side: side})
}

func (l *launcher) PlayReplay(id string, onReturn func()) {
	l.loadAndPlayReplay(id, l.session.ShowError, func() {
		l.router.reopenHome()
		onReturn()
	})
}

// loadAndPlayReplay loads the replay with the given id in a background task, and shows it unless the player has entered
// a room in the meantime. It calls onError if loading fails.
func (l *launcher) loadAndPlayReplay(id string, onError func(error), onLeave func()) {
	var replay *lobbyplayback.Reader
	loadReplay := func(ctx context.Context) (err error) {
		replay, err = l.session.Client.Replays().OpenReplay(ctx, id)
		return err
	}
	l.session.Tasks.Enqueue(loadReplay, func(err error) {
		if err != nil {
			onError(err)
		} else if l.router.route.roomCode == "" {
			l.startReplayPlayback(replay, onError, onLeave)
		}
	})
}

// startReplayPlayback plays replay in place of the menus. It calls onLeave when the player leaves it. If a frame cannot
// be read, it calls onLeave and then onError.
func (l *launcher) startReplayPlayback(replay *lobbyplayback.Reader, onError func(error), onLeave func()) {
	view := ingame.NewReplayView(l.session, playback.NewPlayer(replay, l.display.newFrameRenderer), onLeave)
	l.session.Screens.Clear()
	l.display.replaceMatchView(view, l.session.KeyboardLayout())
	l.runInBackground(func(ctx context.Context) nav.Callback {
		err := view.Run(ctx, l.display.console.RequestFrame)
		return func() {
			if err != nil && l.display.matchView == view {
				onLeave()
				onError(err)
			}
		}
	})
}
