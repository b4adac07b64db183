// Package ingame connects a match on the screen to its session. PlayerView, SpectatorView and ReplayView handle the
// keys that package match leaves unused, and open the panels over the world: help, scores, upgrades and the match menu.
// ResultsScreen follows a match.
package ingame

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/room"
	"infection/tui/hud"
	"infection/tui/match"
	"infection/tui/modeui"
	"infection/tui/pages"
	"infection/tui/playback"
)

// PlayerView is a live match for a player who has a seat in it.
type PlayerView struct {
	*match.Controls
	session  *pages.Context
	playerID game.PlayerID
}

// NewPlayerView returns the view in which session controls the player with playerID.
func NewPlayerView(session *pages.Context, renderer *match.FrameRenderer, playerID game.PlayerID) *PlayerView {
	controls := match.NewControls(renderer, playerID, session.Client.QueueCommand)
	return &PlayerView{Controls: controls, session: session, playerID: playerID}
}

// IsPermanentlyEliminated reports whether the player is eliminated and cannot rejoin, and so only watches the rest of
// the match.
func (v *PlayerView) IsPermanentlyEliminated() bool {
	view := v.View()
	if view == nil || view.FindPlayerInfo(v.playerID) == nil {
		return false
	}
	return view.FindPlayer(v.playerID).IsEliminated && !view.Mode.Info().AllowsDropIn
}

// HandleInput passes msg to the controls, and handles the keys that open a panel or change a setting.
func (v *PlayerView) HandleInput(msg tea.Msg) {
	switch v.Update(msg) {
	case '?':
		if view := v.View(); view != nil {
			openPlayerHelp(v.session, view, v.playerID)
		}
	case tea.KeyTab:
		openScoresPanel(v.session, v.View)
	case tea.KeyEscape:
		openMatchMenu(v)
	case 't':
		pages.OpenChat(v.session)
	case 'u':
		if hasBuilderControls(v.View()) {
			openUpgradesPanel(v)
		}
	case 'x':
		v.toggleAutoBeam()
	case 'z':
		v.session.ToggleGlide()
		v.session.SyncWithLobby() // apply the new movement setting before the next key press
		v.session.Display.ShowNotice(pages.DescribeMovement(v.session.Client.User().Settings.Glide))
	}
}

func (v *PlayerView) toggleAutoBeam() {
	view := v.View()
	if !hasBuilderControls(view) {
		return
	}
	v.session.SetAutoBeam(!view.FindPlayer(v.playerID).AutoBeam)
	isOn := !v.session.Client.User().Settings.AutoBeamOff
	v.session.Display.ShowNotice("Auto-beam is " + pages.FormatOnOff(isOn) + ".")
}

// hasBuilderControls reports whether view is not nil and its mode uses modeui.BuilderControls.
func hasBuilderControls(view *game.View) bool {
	return view != nil && modeui.Lookup(view.Mode).Controls == modeui.BuilderControls
}

// SpectatorView is a live match for an admin who watches it.
type SpectatorView struct {
	*match.Spectator
	session *pages.Context
}

// NewSpectatorView returns a view that starts by following the first player.
func NewSpectatorView(session *pages.Context, renderer *match.FrameRenderer) *SpectatorView {
	spectator := match.NewSpectator(renderer, 1, hud.Button{Key: 'v', Label: "sight"})
	return &SpectatorView{Spectator: spectator, session: session}
}

// HandleInput passes msg to the Spectator, and handles the keys that open a panel, change the view faction or leave.
func (v *SpectatorView) HandleInput(msg tea.Msg) {
	switch v.Update(msg) {
	case '?':
		openSpectatorHelp(v.session, v.View())
	case tea.KeyTab:
		openScoresPanel(v.session, v.View)
	case tea.KeyEscape:
		v.session.LeaveRoom()
	case 'v':
		v.cycleViewFaction()
	}
}

// cycleViewFaction changes the faction whose visibility the spectator has. With sides it cycles through unrestricted,
// the humans and the virus. Without sides it toggles between unrestricted and the followed player's faction.
func (v *SpectatorView) cycleViewFaction() {
	roomInfo := v.session.Client.Room()
	view := v.View()
	if roomInfo == nil || view == nil {
		return
	}
	sight := game.FactionNeutral
	if roomInfo.Mode.Info().HasSides {
		sight = (roomInfo.ViewFaction + 1) % (game.FactionVirus + 1)
	} else if followed := view.FindPlayer(v.FollowedPlayer()); followed != nil &&
		roomInfo.ViewFaction == game.FactionNeutral {
		sight = followed.Faction
	}
	v.session.RunTaskWithoutContext(func() error { return v.session.AdminActions().SetViewFaction(sight) })
}

// UpdateCaption shows roomInfo's code and view faction in the HUD.
func (v *SpectatorView) UpdateCaption(roomInfo *room.Info) {
	sight := describeViewFaction(roomInfo)
	v.SetCaption(fmt.Sprintf("Watching %s, with %s. WASD or a click frees the camera.", roomInfo.Code, sight))
}

func describeViewFaction(roomInfo *room.Info) string {
	switch {
	case roomInfo.ViewFaction == game.FactionNeutral:
		return "everything"
	case !roomInfo.Mode.Info().HasSides:
		return "one player's sight"
	case roomInfo.ViewFaction == game.FactionOf(rules.Virus):
		return "the virus's sight"
	}
	return "the humans' sight"
}

// ReplayView displays a replay and handles its input.
type ReplayView struct {
	*playback.Player
	session *pages.Context
	onLeave func()
}

// NewReplayView returns a ReplayView for the replay player. Esc calls onLeave.
func NewReplayView(session *pages.Context, player *playback.Player, onLeave func()) *ReplayView {
	return &ReplayView{Player: player, session: session, onLeave: onLeave}
}

// HandleInput passes msg to the Spectator, and handles the keys that open a panel, control playback or leave.
func (v *ReplayView) HandleInput(msg tea.Msg) {
	switch key := v.Update(msg); {
	case key == '?':
		openSpectatorHelp(v.session, v.View())
	case key == tea.KeyTab && v.View() != nil:
		openScoresPanel(v.session, v.View)
	case key == tea.KeyEscape:
		v.onLeave()
	case key != 0:
		v.HandlePlaybackKey(key)
	}
}

// BackgroundView is the last frame of a finished match, behind its results.
type BackgroundView struct{ *match.Spectator }

// HandleInput ignores its message: the results screen is always on top, and receives all input.
func (BackgroundView) HandleInput(tea.Msg) {}
