package tui

import (
	"context"
	"errors"

	"infection/game"
	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/admin"
	"infection/lobby/room"
	"infection/tui/tutorial"
)

// RequestType selects the action that a Request performs.
type RequestType uint8

// The request types, except RequestTutorial, correspond to the SSH commands that need a terminal. Their order must not
// change, because nodes of different releases exchange the values.
const (
	RequestHome RequestType = iota
	RequestPlay
	RequestHost
	RequestJoin
	RequestResume
	RequestSandbox
	RequestReplay
	RequestWatch
	RequestTutorial // starts the tutorial; no SSH command maps to it
)

// Request is the action with which a session starts, or one that a menu launches, with its arguments. The zero value is
// an SSH session without a command.
type Request struct {
	Type     RequestType `json:"Verb"`
	Mode     game.Mode   `json:"Mode"`
	Side     rules.Side  `json:"Side"`
	BotLevel *int        `json:"Bots"` // the bots' difficulty, or nil for quick play
	Seed     *uint64     `json:"Seed"` // the map's seed, or nil for a random map
	RoomSize int         `json:"Size"` // the requested room size, or 0 for any size
	Target   string      `json:"Name"` // a room code, resume code, sandbox name or replay ID

	IsPublic   bool `json:"Public"`   // the room that RequestHost creates is public
	IsFromMenu bool `json:"FromMenu"` // a failure is shown as a notice instead of ending the session

	// IsSettled is copied to lobby.JoinOptions.IsSettled. Between nodes it is sent in the lobby.RedirectError.
	IsSettled bool `json:"-"`
}

// HandoffError is the error with which a session ends if it must continue on another node of the cluster.
type HandoffError struct {
	*lobby.RedirectError
	Request Request // the request that the destination node must run
}

// NewRejoinRequest returns the request that returns a player or a spectator to the room with roomCode, after another
// node has taken it over.
func NewRejoinRequest(roomCode string, isSpectator bool) Request {
	if isSpectator {
		return Request{Type: RequestWatch, Target: roomCode, IsFromMenu: true}
	}
	return Request{Type: RequestHome}
}

// dispatchRequest calls the lobby operation that corresponds to request.Type. It may block, so it must run in a
// background task. For RequestHome it returns the player to a held seat, and succeeds if there is none.
func dispatchRequest(ctx context.Context, client *lobby.Client, request Request) error {
	options := lobby.JoinOptions{
		Mode: request.Mode, Side: request.Side, Size: request.RoomSize, Seed: request.Seed,
		IsPublic: request.IsPublic, IsSettled: request.IsSettled,
	}
	switch request.Type {
	case RequestPlay:
		if request.BotLevel == nil {
			return client.StartQuickPlay(ctx, options)
		}
		options.BotLevel = *request.BotLevel
		return client.StartBotMatch(ctx, options)
	case RequestHost:
		return client.HostRoom(ctx, options)
	case RequestJoin:
		return client.JoinRoom(ctx, request.Target, options)
	case RequestResume:
		return client.ResumeGuestSeat(ctx, request.Target)
	case RequestSandbox:
		return client.EnterSandbox(ctx, request.Target, options)
	case RequestWatch:
		return admin.NewActions(client).WatchRoom(ctx, request.Target)
	case RequestTutorial:
		tutorialRules, err := tutorial.BuildRules(request.Side)
		if err != nil {
			return err
		}
		options.Seed = new(tutorial.MapSeed)
		return client.StartTutorial(ctx, options, tutorialRules)
	}
	if err := client.ReturnToSeat(ctx); !errors.Is(err, room.ErrNoSeat) {
		return err
	}
	return nil
}
