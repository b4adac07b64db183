package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/lobby/room"
	"infection/tui"
)

var errNoTerminal = usageError{errors.New("playing needs a terminal: connect with ssh -t, or run the command help")}

// runScreens runs an interactive session that starts with request, and then prints its exit message, if any. It returns
// errNoTerminal if the SSH session has no terminal.
func (cc *commandContext) runScreens(request tui.Request) error {
	if cc.Terminal == nil {
		return errNoTerminal
	}
	exitMessage, err := cc.screens.Run(cc.ctx, *cc.Terminal, cc.client, request)
	if err != nil || exitMessage == "" {
		return err
	}
	_, err = fmt.Fprintln(cc.Out, exitMessage)
	return err
}

type modeArgument struct {
	Mode game.Mode `name:"mode" arg:"" default:"infection" help:"infection, survival or arena."`
}

func (a modeArgument) validateMode() error {
	if a.Mode.Info().MaxPlayers == 0 {
		return fmt.Errorf("there is no mode %.32q", a.Mode)
	}
	return nil
}

type playCommand struct {
	modeArgument
	Side *rules.Side `name:"side" enum:"human,virus" placeholder:"SIDE" help:"The side that you would like: human or virus."`
	Bots *int        `name:"bots" placeholder:"LEVEL" help:"Start at once against bots of this level, from 1 to 30."`
	Seed *uint64     `name:"seed" placeholder:"N" help:"With --bots, the map to play on. Nothing is earned on a chosen map."`
}

// Validate is called by kong. It rejects an unknown mode, --seed without --bots, a bot level out of range, and --side
// in a mode without sides, so that the error appears before the name prompt.
func (c *playCommand) Validate() error {
	switch {
	case c.Bots == nil && c.Seed != nil:
		return errors.New("--seed needs --bots")
	case c.Bots != nil && (*c.Bots < 1 || *c.Bots > rules.MaxBotLevel):
		return fmt.Errorf("--bots takes a level from 1 to %d", rules.MaxBotLevel)
	}
	if err := c.validateMode(); err != nil || c.Side == nil || c.Mode.Info().HasSides {
		return err
	}
	return fmt.Errorf("%s has no sides", c.Mode)
}

func (c *playCommand) run(cc *commandContext) error {
	request := tui.Request{Type: tui.RequestPlay, Mode: c.Mode, BotLevel: c.Bots, Seed: c.Seed}
	if c.Side != nil {
		request.Side = *c.Side
	}
	return cc.runScreens(request)
}

type hostCommand struct {
	modeArgument
	Size int `name:"size" placeholder:"N" help:"Players a side, or in all where there are no sides. Bots take the empty seats."`
}

// Validate is called by kong. It rejects an unknown mode, and a size that the mode does not allow.
func (c *hostCommand) Validate() error {
	return cmp.Or(c.validateMode(), room.CheckSize(c.Mode, c.Size))
}

func (c *hostCommand) run(cc *commandContext) error {
	return cc.runScreens(tui.Request{Type: tui.RequestHost, Mode: c.Mode, RoomSize: c.Size})
}

type codeArgument struct {
	Code []string `name:"code" arg:"" help:"The code, in any case, with or without its dashes."`
}

func (a codeArgument) normaliseCode() string { return keys.NormaliseCode(strings.Join(a.Code, "")) }

type joinCommand struct{ codeArgument }

func (c *joinCommand) run(cc *commandContext) error {
	return cc.runScreens(tui.Request{Type: tui.RequestJoin, Target: c.normaliseCode()})
}

type resumeCommand struct{ codeArgument }

func (c *resumeCommand) run(cc *commandContext) error {
	return cc.runScreens(tui.Request{Type: tui.RequestResume, Target: c.normaliseCode()})
}

type sandboxCommand struct {
	Name string `name:"name" arg:"" optional:"" help:"Friends who give the same name meet there."`
}

func (c *sandboxCommand) run(cc *commandContext) error {
	return cc.runScreens(tui.Request{Type: tui.RequestSandbox, Target: c.Name})
}

type watchCommand struct {
	Code []string `name:"code" arg:"" optional:"" help:"A room's code or a sandbox's name; with none, the fullest match."`
}

func (c *watchCommand) run(cc *commandContext) error {
	return cc.runScreens(tui.Request{Type: tui.RequestWatch, Target: strings.Join(c.Code, "")})
}
