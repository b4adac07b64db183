package command

import (
	"cmp"
	"fmt"

	"infection/lobby/progress"
	"infection/lobby/room"
	"infection/lobby/store"
)

type whoamiCommand struct{ formatFlags }

func (c *whoamiCommand) run(cc *commandContext) error {
	user := cc.client.User()
	identity := struct {
		Name        string `json:"name"`
		Fingerprint string `json:"fingerprint"`
		Guest       bool   `json:"guest"`
		Admin       bool   `json:"admin"`
		Room        string `json:"room"`
		Rating      int    `json:"rating"`
		Points      int    `json:"points"`
		Gold        int    `json:"gold"`
	}{
		Name: user.Name, Fingerprint: user.Fingerprint, Guest: user.IsGuest, Admin: isAdmin(cc.client),
		Room: cc.client.FindSeatCode(cc.ctx), Rating: user.Rating, Points: user.Points, Gold: user.Gold,
	}
	if c.JSON {
		return cc.printJSON(identity)
	}
	if user.IsGuest {
		return cc.printLine("You are a guest: you can play, but nothing is kept. " +
			"To keep a profile, make a key with: ssh-keygen -t ed25519")
	}
	return cc.printTable([][]any{
		{"name", cmp.Or(identity.Name, "none yet; connect with no command to pick one")},
		{"key", identity.Fingerprint},
		{"admin", identity.Admin},
		{"room", identity.Room},
		{"rating", identity.Rating},
		{"points", identity.Points},
		{"gold", identity.Gold},
	})
}

type roomsCommand struct{ formatFlags }

func (c *roomsCommand) run(cc *commandContext) error {
	const heading = "CODE MODE STAGE PLAYERS BOTS PUBLIC HOST/SANDBOX"
	return printList(cc, c.formatFlags, cc.client.ListRooms(), "No room is open.", heading, func(r room.Listing) []any {
		occupancy := fmt.Sprintf("%d/%d", r.PlayerCount, r.Capacity)
		return []any{r.Code, r.Mode, r.Stage, occupancy, r.BotCount, r.IsPublic, cmp.Or(r.Name, r.HostName)}
	})
}

type topCommand struct {
	formatFlags
	Board progress.Leaderboard `name:"board" arg:"" enum:"day,week,all" default:"all" help:"day, week or all."`
}

func (c *topCommand) run(cc *commandContext) error {
	entries, err := cc.client.Account().LoadLeaderboard(cc.ctx, c.Board)
	if err != nil {
		return err
	}
	buildRow := func(e store.LeaderboardEntry) []any { return []any{e.Rank, e.Name, e.Points, e.Rating} }
	return printList(cc, c.formatFlags, entries, "Nobody is on this board yet.", "PLACE NAME POINTS RATING", buildRow)
}

type linkCommand struct{ codeArgument }

func (c *linkCommand) run(cc *commandContext) error {
	if err := cc.client.Account().LinkKey(cc.ctx, c.normaliseCode()); err != nil {
		return err
	}
	return cc.printLine("This key now opens the profile of %s.", cc.client.User().Name)
}
