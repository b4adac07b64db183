package sim

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

func newTeamPlayers(humanCount, virusCount int) (players []game.PlayerInfo) {
	for i := range humanCount + virusCount {
		side := rules.Human
		classes := []string{"soldier", "miner", "engineer"}
		if i >= humanCount {
			side = rules.Virus
			classes = []string{"creeper", "brood", "bastion"}
		}
		players = append(players, game.PlayerInfo{Name: fmt.Sprint("p", i), Side: side, Class: classes[i%3]})
	}
	return players
}

// smallMapRules sets small maps, ample resources and short durations, so that random players interact.
const smallMapRules = `
map.width = 64
map.width_a_player = 0
map.height = 40
map.surface = 10
map.vent_rows = [18, 20]
map.core_rows = [28, 30]
map.core_gap = 6
sandbox.width = 96
sandbox.height = 40
sandbox.surface = 10
sandbox.vents = [3, 3, 3]
sandbox.vent_rows = [18, 20]
sandbox.core_rows = [28, 30]
sandbox.core_gap = 6
economy.income = { energy = 40, iron = 5 }
economy.start.stone = 5000
virus = { wither_after = 3 }
base.no_buildings = 4
clock = { vents = 1, truce = 2, cores = 30, drain = 30, concede = 7000, collapse = 70, collapse_time = 10 }
blocks = { air.grow = 0.1, dirt.grow = 0.1, stone.grow = 0.1, stone.dig = 0.1 }
things = { node.aura.sustains = 4, mole.time = 1, spore.time = 1, crawler.time = 1, drone.time = 1 }`

// commandFuzzer generates random commands, most of them plausible and some with out-of-range fields.
type commandFuzzer struct{ world.Rand }

// fuzzTick returns random commands for one tick. In a drop-in mode, it occasionally also replaces a player in s.
func (f *commandFuzzer) fuzzTick(s *State) (commands []game.Command) {
	if s.Mode.Info().AllowsDropIn && f.IntN(150) == 0 {
		s.RemovePlayer(game.PlayerID(f.IntN(len(s.Players) + 2)))
		s.AddPlayer(newTeamPlayers(3, 3)[f.IntN(6)])
	}
	for _, p := range s.Players {
		if f.IntN(3) != 0 {
			continue
		}
		c := game.Command{
			Player: p.ID, Op: game.Op(f.IntN(int(game.OpCount) + 1)), Pos: p.Pos.BlockPos(),
			Direction: int8(f.IntBetween(-1, 1)), DurationMs: uint16(f.IntN(900)),
			On: f.IntN(2) == 0, Item: rules.EntityDefID(f.IntN(len(s.rules.EntityDefs()))), Index: uint8(f.IntN(5)),
		}
		switch f.IntN(12) {
		case 0:
			c.Player = game.PlayerID(f.IntN(20))
			c.Direction = int8(f.Uint64())
			c.Item = rules.EntityDefID(f.Uint64())
			c.DurationMs = uint16(f.Uint64())
			c.Pos = world.Pos{X: int(f.Uint64()), Y: int(f.Uint64())}
		case 1, 2, 3:
			c.Op = game.OpBuild
			if !s.Mode.Info().HasSides {
				c.Op = []game.Op{game.OpRun, game.OpFireAtNearest}[f.IntN(2)]
			}
		}
		// Make the operations that undo progress rare; otherwise no building would be completed.
		if c.Op == game.OpCancelJobs || c.Op == game.OpRecall || c.Op == game.OpRemove {
			c.Op = []game.Op{c.Op, game.OpMoveVertical, game.OpGrow, game.OpClick}[f.IntN(4)]
		}
		if len(s.Entities) > 0 && f.IntN(3) == 0 {
			c.Pos = s.Entities[f.IntN(len(s.Entities))].Pos.BlockPos()
		} else if len(s.Vents) > 0 && f.IntN(8) == 0 {
			c.Pos = s.Vents[f.IntN(len(s.Vents))].Pos
		}
		c.Pos = c.Pos.Add(f.IntBetween(-4, 4), f.IntBetween(-4, 4))
		commands = append(commands, c)
	}
	return commands
}

// runRandomMatch runs setup with random commands for up to maxTicks. After each tick it checks the invariants and calls
// afterTick, if that is not nil, and it stops at the first error.
func runRandomMatch(setup Setup, maxTicks game.Ticks, afterTick func(*State) error) (s *State, err error) {
	s = New(setup)
	fuzzer := commandFuzzer{world.Rand(^setup.Seed)}
	for s.Tick < maxTicks && !s.IsOver() && err == nil {
		s.Step(fuzzer.fuzzTick(s))
		err = checkInvariants(s)
		if err == nil && afterTick != nil {
			err = afterTick(s)
		}
	}
	if err != nil {
		err = fmt.Errorf("%s, seed %d, tick %d: %w", setup.Mode, setup.Seed, s.Tick, err)
	}
	return s, err
}

func TestRandomCommandsKeepInvariants(t *testing.T) {
	r := mustOverrideRules(loadPinnedRules(), smallMapRules)
	createdDefs := map[string]bool{}
	for seed := range uint64(*seedCount) {
		mode := []game.Mode{game.ModeInfection, game.ModeInfection, game.ModeSandbox}[seed%3]
		setup := Setup{Mode: mode, Seed: seed, Rules: r, Players: newTeamPlayers(1+int(seed%4), 3)}
		_, err := runRandomMatch(setup, r.Clock.EndTick(), func(s *State) error {
			if !s.isPeriodicTick(7, 0) {
				return nil
			}
			for _, e := range s.Entities {
				createdDefs[e.def.Name] = true
			}
			return checkFleshNetwork(s)
		})
		assert.NoError(t, err)
	}
	for _, def := range slices.Concat(r.ListItems(rules.Human), r.ListItems(rules.Virus)) {
		if !createdDefs[def.Name] && !def.ClaimsVent {
			t.Errorf("no match created a %s", def.Name)
		}
	}
}

func TestIdlePlayersDrawAtFifteenMinutes(t *testing.T) {
	s := New(Setup{Mode: game.ModeInfection, Rules: loadPinnedRules(), Players: newTeamPlayers(1, 1)})
	for range 16 * 60 * second {
		s.Step(nil)
	}
	assert.Equal(t, "15:00", s.Tick.FormatClock(), "clock")
	assert.Equal(t, game.FactionNeutral, s.Result.Winner, "winner")
}

func TestSameSeedAndCommandsProduceSameHash(t *testing.T) {
	r := mustOverrideRules(loadPinnedRules(), smallMapRules)
	for _, mode := range []game.Mode{game.ModeInfection, game.ModeSurvival, game.ModeArena} {
		computeHash := func(seed uint64) uint64 {
			s, _ := runRandomMatch(Setup{Mode: mode, Seed: seed, Rules: r, Players: newTeamPlayers(3, 3)}, 30*second, nil)
			return s.ComputeHash()
		}
		first := computeHash(1)
		assert.Equal(t, first, computeHash(1), "%s hash with the same seed", mode)
		assert.NotEqual(t, first, computeHash(2), "%s hash with another seed", mode)
	}
}
