package tui

import (
	"context"
	"time"

	"github.com/charmbracelet/x/ansi"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/account"
	"infection/lobby/progress"
	"infection/lobby/room"
	"infection/tui/hud"
	"infection/tui/match"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/pages/home"
	"infection/tui/pages/ingame"
	"infection/tui/pages/rooms"
)

const (
	// winsToHideTips is the player's win count at or above which the HUD shows no tips.
	winsToHideTips = 3
	// maxChatAge is the age above which a chat line is not shown in the HUD.
	maxChatAge = time.Second
)

// route is the navigation state that the router derives from the lobby. When it changes, all screens are replaced.
type route struct {
	isOnboarded bool   // the prompts that precede the first screen are finished
	roomCode    string // the code of the client's room, or "" outside a room
	isPlaying   bool   // the room's match is running
	playerID    game.PlayerID
}

// lastSeen is the lobby state that the session has already applied or shown.
type lastSeen struct {
	notice    *room.Notice
	user      *account.User
	roomInfo  *room.Info
	chatLine  room.ChatLine
	resultID  string
	runReward *progress.Reward // the reward for the player's last life in the arena
}

// router opens the root screen or match view that follows from the lobby's state, and forwards the lobby's notices,
// chat and settings to it.
type router struct {
	session    *pages.Context
	display    *display
	endSession context.CancelCauseFunc
	route      route
	lastSeen   lastSeen

	isReconnecting bool // the latest request was RequestHome, which resumes a held seat if there is one
	hasKeyReleases bool // the terminal has reported a key release, in this match or an earlier one
}

// syncWithLobby updates the route, the match view, the colour depth and the notice from the client's current state. It
// ends the session if the client has a drop reason.
func (r *router) syncWithLobby() {
	client := r.session.Client
	if err := client.DropReason(); err != nil {
		r.endSession(err)
		return
	}
	if user := client.User(); user != r.lastSeen.user {
		r.lastSeen.user = user
		r.display.SetColourDepth(user.Settings.ColourDepth)
	}
	update := client.LatestUpdate()
	roomInfo := update.Room
	if roomInfo != r.lastSeen.roomInfo && r.session.Screens.Notice() == pages.FormatError(room.ErrNotReady) {
		r.session.Screens.SetNotice("") // the room has changed, so the ErrNotReady notice may be stale
	}
	r.lastSeen.roomInfo = roomInfo
	if next := r.computeRoute(roomInfo); next != r.route {
		r.navigateTo(next, roomInfo)
	}
	r.configureMatchView(roomInfo)
	if r.route.isPlaying {
		r.forwardMatchUpdates(roomInfo)
	}
	r.showNoticeIfNew(update.Notice)
	r.session.Screens.MarkDirty()
}

// computeRoute returns the route of a player who is in roomInfo, or in no room if roomInfo is nil.
func (r *router) computeRoute(roomInfo *room.Info) route {
	if roomInfo == nil {
		return route{isOnboarded: r.route.isOnboarded}
	}
	isPlaying := roomInfo.Stage == room.StagePlaying
	return route{isOnboarded: true, roomCode: roomInfo.Code, isPlaying: isPlaying, playerID: roomInfo.PlayerID}
}

// navigateTo sets the route to next, closes all screens and the match view, and opens the home screen if roomInfo is
// nil, the match if next.isPlaying, and otherwise the waiting room with any new results on top.
func (r *router) navigateTo(next route, roomInfo *room.Info) {
	wasPlaying := r.route.isPlaying
	r.route = next
	r.session.Screens.Clear()
	r.display.closeMatchView()
	switch {
	case roomInfo == nil:
		home.Open(r.session)
	case next.isPlaying:
		r.enterMatch(roomInfo)
	default:
		rooms.OpenWaitingRoom(r.session)
		hasNewResult := roomInfo.LastMatch != nil && roomInfo.LastMatch.ID != r.lastSeen.resultID
		if hasNewResult && (wasPlaying || roomInfo.LastMatch.FindPlayer(roomInfo.SelfID) != nil) {
			r.lastSeen.resultID = roomInfo.LastMatch.ID
			r.showResults(roomInfo)
		}
	}
}

// openHomeIfNotOnboarded opens the home screen, unless the session has already reached it or a room.
func (r *router) openHomeIfNotOnboarded() {
	if !r.route.isOnboarded {
		r.navigateTo(route{isOnboarded: true}, nil)
	}
}

// reopenHome replaces all screens and the match view with the home screen, without changing the route.
func (r *router) reopenHome() { r.navigateTo(r.route, nil) }

// enterMatch shows roomInfo's running match to a spectator or a player. For a player it also sends the auto-beam
// setting to the match, and shows the resume command or the reconnection notice if one applies.
func (r *router) enterMatch(roomInfo *room.Info) {
	client := r.session.Client
	if len(roomInfo.ChatLines) > 0 {
		r.lastSeen.chatLine = roomInfo.ChatLines[len(roomInfo.ChatLines)-1] // the HUD shows only later lines
	}
	renderer := r.display.newFrameRenderer(client.View)
	if roomInfo.IsSpectator {
		r.display.replaceMatchView(ingame.NewSpectatorView(r.session, renderer), r.session.KeyboardLayout())
		return
	}
	playerView := ingame.NewPlayerView(r.session, renderer, roomInfo.PlayerID)
	r.display.replaceMatchView(playerView, r.session.KeyboardLayout())
	isAutoBeamOn := roomInfo.IsTutorial || !client.User().Settings.AutoBeamOff
	client.QueueCommand(game.Command{Op: game.OpSetAutoBeam, On: isAutoBeamOn})
	if roomInfo.ResumeCommand != "" {
		playerView.ShowNotice("If you drop: " + roomInfo.ResumeCommand)
	} else if view := client.View(); r.isReconnecting && view != nil && view.Tick > rules.Second {
		playerView.ShowNotice("Welcome back: your seat was held.")
	}
}

// showResults opens the results of roomInfo's last match over its final frame. Closing them after a solo match leaves
// the room.
func (r *router) showResults(roomInfo *room.Info) {
	results := ingame.NewResultsScreen(r.session, roomInfo)
	r.display.replaceMatchView(results.NewBackgroundView(r.display.newFrameRenderer), r.session.KeyboardLayout())
	r.session.Screens.Push(results, nav.Options{OnClose: func() {
		r.display.closeMatchView()
		if results.IsSolo() && r.route.roomCode == roomInfo.Code {
			r.session.LeaveRoom()
		}
	}})
}

// configureMatchView applies the player's settings to the match view, if there is one. roomInfo is nil for a replay.
func (r *router) configureMatchView(roomInfo *room.Info) {
	if r.display.matchView == nil {
		return
	}
	user := r.session.Client.User()
	r.display.matchView.Configure(match.Options{
		Layout:         r.session.KeyboardLayout(),
		Glide:          user.Settings.Glide,
		HasKeyReleases: r.hasKeyReleases,
		IsTutorial:     r.route.isPlaying && roomInfo.IsTutorial && !roomInfo.IsSpectator,
		ShowsTips:      user.Record.Wins < winsToHideTips,
	})
}

// forwardMatchUpdates shows roomInfo's pause, spectator caption, new run reward and new chat line in the HUD.
func (r *router) forwardMatchUpdates(roomInfo *room.Info) {
	view := r.display.matchView
	if roomInfo.PauseReason != "" {
		countdown := pages.FormatCountdown(". Going on in %d s.", roomInfo.CountdownSeconds)
		view.ShowNotice(string(roomInfo.PauseReason) + countdown)
	}
	if spectatorView, ok := view.(*ingame.SpectatorView); ok {
		spectatorView.UpdateCaption(roomInfo)
	}
	if reward := roomInfo.RunReward; reward != r.lastSeen.runReward {
		r.lastSeen.runReward = reward
		if reward != nil {
			view.ShowNotice(ansi.Strip(pages.FormatReward(*reward, "  ")))
		}
	}
	if len(roomInfo.ChatLines) == 0 {
		return
	}
	line := roomInfo.ChatLines[len(roomInfo.ChatLines)-1]
	if line == r.lastSeen.chatLine || time.Since(line.SentAt) > maxChatAge {
		return
	}
	r.lastSeen.chatLine = line
	view.ShowChat(hud.ChatLine{
		Name: pages.FormatChatSender(line), Text: line.Text, Colour: pages.ChooseNameColour(line.Colour, line.Side),
	})
}

// showNoticeIfNew shows notice, unless it is the one that was forwarded last.
func (r *router) showNoticeIfNew(notice *room.Notice) {
	if notice == r.lastSeen.notice {
		return
	}
	r.lastSeen.notice = notice
	if notice.IsAnnouncement {
		r.display.ShowNotice("Admin: " + notice.Text)
	} else {
		r.display.ShowNotice(pages.Capitalise(notice.Text))
	}
}

// isSpectating reports whether the session needs no input: the player is eliminated and cannot rejoin, a replay is
// playing, or the client is a room's spectator.
func (r *router) isSpectating() bool {
	switch view := r.display.matchView.(type) {
	case *ingame.PlayerView:
		return view.IsPermanentlyEliminated()
	case *ingame.ReplayView:
		return view.IsPlaying()
	}
	roomInfo := r.session.Client.Room()
	return roomInfo != nil && roomInfo.IsSpectator
}
