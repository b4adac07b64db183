// Package selfplay runs headless matches between bots, to measure game balance.
package selfplay

import (
	"fmt"
	"iter"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/game/sim"
	"infection/world"
)

// TeamConfig configures the bots of one side.
type TeamConfig struct {
	Level int
	Style bot.Style
}

// TeamMatchConfig configures a match of infection between two teams of bots, apart from its seed.
type TeamMatchConfig struct {
	Rules        *rules.Rules
	TeamSize     int // players per side
	Human, Virus TeamConfig
}

// StartMatch returns a new match. The seed determines the map, the classes and every decision of the bots.
func (c TeamMatchConfig) StartMatch(seed uint64) *Match {
	rng := world.Rand(^seed)
	var bots []*bot.Bot
	var players []game.PlayerInfo
	for seatIndex := range 2 * c.TeamSize {
		side := rules.Human
		team := c.Human
		if seatIndex >= c.TeamSize {
			side = rules.Virus
			team = c.Virus
		}
		class := bot.ChooseClass(c.Rules, side, rng.Uint64())
		players = append(players, game.PlayerInfo{Name: bot.GenerateName(seatIndex), IsBot: true, Side: side, Class: class})
		b := bot.New(game.PlayerID(seatIndex+1), team.Level, rng.Uint64())
		b.Style = team.Style
		bots = append(bots, b)
	}
	return NewMatch(sim.New(sim.Setup{Mode: game.ModeInfection, Seed: seed, Rules: c.Rules, Players: players}), bots...)
}

// playMatches plays matchCount matches in parallel, and yields their outcomes in order of seed, from firstSeed.
func (c TeamMatchConfig) playMatches(firstSeed uint64, matchCount int) iter.Seq[Outcome] {
	return RunSeedsInOrder(firstSeed, matchCount, func(seed uint64) Outcome { return c.StartMatch(seed).PlayToEnd() })
}

// Match is a simulation together with the bots that play in it.
type Match struct {
	*sim.State
	Bots []*bot.Bot

	commands    []game.Command // the bots' commands in the latest tick
	usageCounts map[string]int // the running totals for Outcome.UsageCounts
}

// NewMatch returns a match on state in which each of bots controls its player.
func NewMatch(state *sim.State, bots ...*bot.Bot) *Match {
	return &Match{State: state, Bots: bots, usageCounts: map[string]int{}}
}

// RunTick collects the commands of every bot, steps the simulation by one tick, and updates the usage counts.
func (m *Match) RunTick() {
	var view *game.View
	m.commands = m.commands[:0]
	for _, b := range m.Bots {
		if faction := m.FactionOf(b.Player); view == nil || view.Faction != faction {
			view = m.View(faction)
		}
		m.commands = b.AppendCommands(view, m.commands)
	}
	m.Step(m.commands)
	m.updateUsageCounts(m.Snapshot())
}

// updateUsageCounts adds to usageCounts the entities completed and abilities used in snapshot's tick and, in a mode
// with elimination, the causes of death.
func (m *Match) updateUsageCounts(snapshot *game.Snapshot) {
	for i := len(snapshot.Events) - 1; i >= 0 && snapshot.Events[i].Tick == snapshot.Tick; i-- {
		switch event := &snapshot.Events[i]; event.Type {
		case game.EventEntityReady:
			m.usageCounts[snapshot.Rules.EntityDef(event.DefID).Title]++
		case game.EventPlayerKilled:
			if snapshot.Mode.Info().HasElimination {
				m.usageCounts[describeCauseOfDeath(snapshot.Rules, event)]++
			}
		case game.EventAbilityUsed:
			m.usageCounts[snapshot.Players[event.Player-1].ResolveClass(snapshot.Rules).Ability.Title]++
		}
	}
}

// Outcome is the result of one match, and one line of the output of `infection simulate --json`.
type Outcome struct {
	Seed uint64 `json:"seed"`
	// "human", "virus" or "draw"; in survival, the number of the winner's spawn point
	Winner          string         `json:"winner"`
	DurationSeconds int            `json:"seconds"`
	StateHash       string         `json:"hash"` // the hash of the final simulation state
	EndReason       game.EndReason `json:"how"`
	// UsageCounts counts buildings, units, abilities and upgrades by title. In survival it counts kills by cause.
	UsageCounts map[string]int `json:"used"`
}

// winnerDraw is the Outcome.Winner of a match that neither side won.
const winnerDraw = "draw"

// PlayToEnd runs a match with sides until it is over, and returns its outcome.
func (m *Match) PlayToEnd() Outcome {
	for !m.IsOver() {
		m.RunTick()
	}
	final := m.Snapshot()
	for _, player := range final.Players {
		for track, upgrade := range final.Rules.ListUpgrades(player.Side) {
			if player.UpgradeLevels[track] > 0 {
				m.usageCounts[upgrade.Title] += int(player.UpgradeLevels[track])
			}
		}
	}
	winnerNames := [...]string{
		game.FactionNeutral: winnerDraw,
		game.FactionHumans:  string(rules.Human),
		game.FactionVirus:   string(rules.Virus),
	}
	return m.buildOutcome(winnerNames[final.Result.Winner])
}

// buildOutcome returns the outcome of the finished match, with the given Winner.
func (m *Match) buildOutcome(winner string) Outcome {
	return Outcome{
		Seed: m.Result.Seed, Winner: winner, DurationSeconds: int(m.Tick / rules.Second),
		StateHash: fmt.Sprintf("%016x", m.ComputeHash()), EndReason: m.Result.EndReason, UsageCounts: m.usageCounts,
	}
}
