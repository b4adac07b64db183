package command

import (
	"strings"
	"time"

	"infection/lobby"
	"infection/lobby/admin"
)

type playersCommand struct{ formatFlags }

func (c *playersCommand) run(cc *commandContext) error {
	players, err := admin.NewActions(cc.client).ListPlayers(cc.ctx)
	if err != nil {
		return err
	}
	const heading = "NAME STATE ROOM SIDE HEALTH ENERGY STONE IRON ADDRESS KEY"
	return printList(cc, c.formatFlags, players, "Nobody is here.", heading, func(p lobby.PlayerStatus) []any {
		state := "away"
		if p.IsBot {
			state = "bot"
		} else if p.IsConnected {
			state = "here"
		}
		return []any{p.Name, state, p.RoomCode, p.Side, p.Health, p.Energy, p.Stone, p.Iron, p.Address, p.Fingerprint}
	})
}

type statusCommand struct{ formatFlags }

func (c *statusCommand) run(cc *commandContext) error {
	status, err := admin.NewActions(cc.client).LoadStatus(cc.ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return cc.printJSON(status)
	}
	computeTickMean := func(total time.Duration) time.Duration {
		return (total / time.Duration(max(status.TickCount, 1))).Round(time.Microsecond)
	}
	rows := [][]any{
		{"started", status.StartedAt},
		{"connections", status.ConnectionCount},
		{"players", status.PlayerCount},
		{"held seats", status.HeldSeatCount},
		{"bots", status.BotCount},
		{"rooms", status.RoomCount},
		{"rooms playing", status.RunningMatchCount},
		{"matches finished", status.FinishedMatchCount},
		{"mean tick time", computeTickMean(status.TickDuration)},
		{"mean tick lateness", computeTickMean(status.TickLateness)},
		{"skipped ticks", status.SkippedTickCount},
		{"panics", status.PanicCount},
		{"database failing", status.IsDatabaseFailing},
		{"results not stored", status.UnstoredResultCount},
	}
	if status.NodeCount > 0 {
		rows = append(rows, []any{"nodes", status.NodeCount}, []any{"nodes not answering", status.UnresponsiveNodeCount})
	}
	return cc.printTable(rows)
}

type targetArgument struct {
	Target string `name:"who" arg:"" help:"A name, a key's fingerprint (SHA256:...) or an address."`
}

type reasonArgument struct {
	Reason []string `name:"reason" arg:"" optional:"" help:"Shown to whoever it hits."`
}

func (a reasonArgument) joinReason() string { return strings.Join(a.Reason, " ") }

type kickCommand struct {
	targetArgument
	reasonArgument
}

func (c *kickCommand) run(cc *commandContext) error {
	if err := admin.NewActions(cc.client).KickPlayers(cc.ctx, c.Target, c.joinReason()); err != nil {
		return err
	}
	return cc.printLine("Kicked %s.", c.Target)
}

type sayCommand struct {
	Text []string `name:"text" arg:"" passthrough:"" help:"At most 200 characters."`
}

func (c *sayCommand) run(cc *commandContext) error {
	if err := admin.NewActions(cc.client).SendAnnouncement(cc.ctx, strings.Join(c.Text, " ")); err != nil {
		return err
	}
	return cc.printLine("Said.")
}

type closeCommand struct {
	Code string `name:"code" arg:"" help:"A room's code or a sandbox's name."`
	reasonArgument
}

func (c *closeCommand) run(cc *commandContext) error {
	if err := admin.NewActions(cc.client).CloseRoom(cc.ctx, c.Code, c.joinReason()); err != nil {
		return err
	}
	return cc.printLine("Closed %s.", c.Code)
}
