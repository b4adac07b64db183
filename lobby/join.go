package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/room"
)

// DefaultSandbox is the sandbox name that is used when a player specifies none.
const DefaultSandbox = "main"

// JoinOptions are the parameters of the Client methods that enter a room. Each method reads IsSettled and the fields
// that its comment names. The zero value is valid.
//
// Each of these methods needs a name (account.ErrNoName), and on success Client.Room is set. It leaves the room that
// the player is in, unless that would abandon a match: then it returns there instead, with a notice. If another
// connection is in the player's seat, the error is room.ErrSeatInUse: offer TakeOverSeat or Account.PlayAsGuest, and
// try again. In a cluster the error may be a *RedirectError.
type JoinOptions struct {
	Mode     game.Mode  // game.ModeInfection if empty
	Side     rules.Side // the side that the player prefers; not guaranteed
	Size     int        // players per side, or in total without sides; for 0 see room.Info.Size
	IsPublic bool
	BotLevel int     // the bots' difficulty, from 1 to rules.MaxBotLevel
	Seed     *uint64 // the map's seed, or nil for a random map; a seeded match earns no reward

	// IsSettled means that another node has redirected this request after verifying that the player has no other
	// seat, and that any new room belongs on this node. Without it, two nodes with different views of the cluster could
	// redirect a player in a loop.
	IsSettled bool
}

// normaliseAndValidate sets the default mode, and validates Mode, Side and Size.
func (o *JoinOptions) normaliseAndValidate() error {
	o.Mode = cmp.Or(o.Mode, game.ModeInfection)
	if o.Mode.Info().MaxPlayers == 0 {
		return fmt.Errorf("there is no mode called %q", keys.SanitiseText(string(o.Mode), keys.MaxNameRunes))
	}
	return cmp.Or(room.CheckPreferredSide(o.Side), room.CheckSize(o.Mode, o.Size))
}

// HostRoom creates a room with the client as its host. It reads Mode, Size, Side and IsPublic of options.
func (c *Client) HostRoom(ctx context.Context, options JoinOptions) error {
	if err := options.normaliseAndValidate(); err != nil {
		return err
	}
	settings := room.Settings{Mode: options.Mode, Size: options.Size, IsPublic: options.IsPublic}
	return c.releaseSeatAndJoin(ctx, options, nil, func() error {
		return c.openAndJoinRoom(ctx, settings, options, (*room.Room).Join)
	})
}

// StartBotMatch starts a private match against bots immediately. It reads Mode, Side, Size, BotLevel and Seed of
// options. A mode with sides is one against one unless Size is set. A win can count for the ladder only if BotLevel is
// the player's next level.
func (c *Client) StartBotMatch(ctx context.Context, options JoinOptions) error {
	if err := cmp.Or(options.normaliseAndValidate(), room.CheckBotLevel(options.BotLevel)); err != nil {
		return err
	}
	mode := options.Mode.Info()
	if mode.IsPractice {
		return fmt.Errorf("%s has no bots", options.Mode)
	}
	settings := room.Settings{Mode: options.Mode, Size: options.Size, BotLevel: &options.BotLevel, Seed: options.Seed}
	if !mode.HasSides {
		settings.Size = cmp.Or(options.Size, mode.MaxPlayers)
	}
	return c.startPrivateMatch(ctx, settings, options)
}

// StartTutorial starts a private match against a bot of level 0 under tutorialRules. It reads Side and Seed of options.
// The match is not recorded, leaving it is no loss, and only the first win earns a reward.
func (c *Client) StartTutorial(ctx context.Context, options JoinOptions, tutorialRules *rules.Rules) error {
	if err := options.normaliseAndValidate(); err != nil {
		return err
	}
	settings := room.Settings{
		Mode: game.ModeInfection, Size: 1, BotLevel: new(0), Seed: options.Seed, IsTutorial: true, Rules: tutorialRules,
	}
	return c.startPrivateMatch(ctx, settings, options)
}

func (c *Client) startPrivateMatch(ctx context.Context, settings room.Settings, options JoinOptions) error {
	return c.releaseSeatAndJoin(ctx, options, nil, func() error {
		return c.openAndJoinRoom(ctx, settings, options, (*room.Room).JoinAndStartMatch)
	})
}

// EnterSandbox enters the sandbox called name, and creates it if it does not exist. name defaults to DefaultSandbox,
// and options.Side to rules.Human.
func (c *Client) EnterSandbox(ctx context.Context, name string, options JoinOptions) error {
	name, err := keys.ParseName(cmp.Or(name, DefaultSandbox))
	if err != nil {
		return fmt.Errorf("a sandbox is named like a player: %w", err)
	}
	options.Side = cmp.Or(options.Side, rules.Human)
	if err := room.CheckSide(options.Side); err != nil {
		return err
	}
	settings := room.Settings{Mode: game.ModeSandbox, Name: name, IsPublic: true}
	return c.releaseSeatAndJoin(ctx, options, c.lobby.directory.findSandbox(name), func() error {
		return c.openAndJoinRoom(ctx, settings, options, (*room.Room).Join)
	})
}

// JoinRoom enters the room with code, in any spelling that keys.NormaliseCode accepts. In a running match the player
// replaces a bot. Unless the room is known to be public, the attempt is subject to account.CodeLimiter.
func (c *Client) JoinRoom(ctx context.Context, code string, options JoinOptions) error {
	codeLimiter := c.lobby.accounts.CodeLimiter()
	r, lookupErr := c.lobby.findRoomOrRedirect(ctx, code)
	if redirect, isRemote := errors.AsType[*RedirectError](lookupErr); isRemote {
		if err := codeLimiter.RunAttempt(c.Address(), room.ErrNoRoom, func() error { return nil }); err != nil {
			return err
		}
		return c.releaseSeatAndJoin(ctx, options, nil, func() error { return redirect.copyAsSettled() })
	}
	if lookupErr != nil && !errors.Is(lookupErr, room.ErrNoRoom) {
		return lookupErr
	}
	if r == nil || !r.Summary().IsPublic {
		if err := codeLimiter.RunAttempt(c.Address(), room.ErrNoRoom, func() error { return lookupErr }); err != nil {
			return err
		}
	}
	return c.releaseSeatAndJoin(ctx, options, r, func() error { return r.Join(c.participant, rules.NoSide) })
}

// releaseSeatAndJoin releases the player's current seat, if any, and then runs join. It skips join if the seat is on
// another node or if the room keeps the seat. destination is the room that join will enter, or nil if that is not known
// yet.
func (c *Client) releaseSeatAndJoin(
	ctx context.Context, options JoinOptions, destination *room.Room, join func() error,
) error {
	return c.session.RunTransition(func() error {
		user := c.User()
		if user.Name == "" {
			return account.ErrNoName
		}
		if err := c.participant.ChargeSeatChange(); err != nil {
			return err
		}
		c.participant.StopSpectating()
		if !options.IsSettled {
			if err := c.lobby.checkNoRemoteSeat(ctx, user.ID, user.ResumeCode()); err != nil {
				return err
			}
		}
		if r := c.findLocalSeat().room; r != nil {
			if isKept, err := r.ReleaseOrReattachSeat(c.participant, r == destination); isKept {
				return err
			}
		}
		return join()
	})
}

// joinFunc is a method of room.Room that assigns a new seat to a participant.
type joinFunc func(r *room.Room, p *room.Participant, preferredSide rules.Side) error

// openAndJoinRoom finds or creates a room with settings, and calls join on it. It returns a *RedirectError if the room
// exists or should be created on another node.
func (c *Client) openAndJoinRoom(
	ctx context.Context, settings room.Settings, options JoinOptions, join joinFunc,
) error {
	request := c.buildRoomRequest(settings)
	if err := c.lobby.checkLocalPlacement(ctx, request, options.IsSettled); err != nil {
		return err
	}
	r, err := c.lobby.directory.findOrCreateRoom(request, c.lobby.roomFactory)
	if err != nil {
		return err
	}
	return join(r, c.participant, options.Side)
}

func (c *Client) buildRoomRequest(settings room.Settings) roomRequest {
	user := c.User()
	creator := room.Creator{Owner: user.ComputeOwnerID(), Address: c.lobby.db.HashAddress(c.Address())}
	return roomRequest{settings: settings, creator: creator, rating: user.Rating}
}
