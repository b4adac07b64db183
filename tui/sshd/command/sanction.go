package command

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"infection/keys"
	"infection/lobby/admin"
)

// durationValue is a positive duration flag, in the syntax of time.ParseDuration or in whole days, as in "7d".
type durationValue time.Duration

func (v *durationValue) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if days, found := strings.CutSuffix(string(text), "d"); found {
		var dayCount uint64
		dayCount, err = strconv.ParseUint(days, 10, 16)
		d = time.Duration(dayCount) * 24 * time.Hour
	}
	if err != nil || d <= 0 {
		return errors.New("give a time such as 30m, 12h or 7d")
	}
	*v = durationValue(d)
	return nil
}

// sanctionArguments are the arguments and flags of the ban and mute commands.
type sanctionArguments struct {
	targetArgument
	reasonArgument
	formatFlags
	Duration  durationValue `name:"for" placeholder:"TIME" help:"How long, such as 30m, 12h or 7d. Without it, for good."`
	ByAddress bool          `name:"address" help:"Also cover the addresses from which the player was connected in the last hour."`
	Force     bool          `name:"force" help:"Cover an address even though other players are at it."`
}

// imposeAndPrintSanctions calls impose with c's values, and prints the sanctions that it created.
func (c *sanctionArguments) imposeAndPrintSanctions(
	cc *commandContext, impose func(context.Context, admin.SanctionRequest) ([]keys.Sanction, error),
) error {
	sanctions, err := impose(cc.ctx, admin.SanctionRequest{
		Target: c.Target, Duration: time.Duration(c.Duration), Reason: c.joinReason(),
		IncludesAddresses: c.ByAddress, Force: c.Force,
	})
	if err != nil {
		return err
	}
	return printSanctions(cc, c.formatFlags, sanctions)
}

type banCommand struct{ sanctionArguments }

func (c *banCommand) run(cc *commandContext) error {
	return c.imposeAndPrintSanctions(cc, admin.NewActions(cc.client).BanPlayer)
}

type muteCommand struct{ sanctionArguments }

func (c *muteCommand) run(cc *commandContext) error {
	return c.imposeAndPrintSanctions(cc, admin.NewActions(cc.client).MutePlayer)
}

type unbanCommand struct{ targetArgument }

func (c *unbanCommand) run(cc *commandContext) error {
	if err := admin.NewActions(cc.client).UnbanPlayer(cc.ctx, c.Target); err != nil {
		return err
	}
	return cc.printLine("Lifted the ban of %s.", c.Target)
}

type unmuteCommand struct{ targetArgument }

func (c *unmuteCommand) run(cc *commandContext) error {
	if err := admin.NewActions(cc.client).UnmutePlayer(cc.ctx, c.Target); err != nil {
		return err
	}
	return cc.printLine("Lifted the mute of %s.", c.Target)
}

type bansCommand struct{ formatFlags }

func (c *bansCommand) run(cc *commandContext) error {
	sanctions, err := admin.NewActions(cc.client).ListSanctions()
	if err != nil {
		return err
	}
	return printSanctions(cc, c.formatFlags, sanctions)
}

func printSanctions(cc *commandContext, format formatFlags, sanctions []keys.Sanction) error {
	const heading = "KIND NAME TARGET UNTIL REASON"
	return printList(cc, format, sanctions, "Nobody is banned or muted.", heading, func(s keys.Sanction) []any {
		var expiry any = "for good"
		if !s.ExpiresAt.IsZero() {
			expiry = s.ExpiresAt
		}
		return []any{s.Kind, s.Name, s.Target, expiry, s.Reason}
	})
}
