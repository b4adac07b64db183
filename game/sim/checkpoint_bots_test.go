package sim_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/game/sim"
)

// newBotMatchFixture sets up a 4v4 of bots with ample resources and a long truce. It returns a constructor of the
// match's State, and a function that generates the bots' commands for one tick.
func newBotMatchFixture(t testing.TB) (newState func() *sim.State, generateCommands func(*sim.State) []game.Command) {
	const override = "economy = {start = {stone = 9000, iron = 9000}, income = {energy = 12}}\nclock.truce = 720"
	r, err := rules.LoadDefault().ApplyOverrides([]byte(override))
	require.NoError(t, err)
	setup := sim.Setup{Mode: game.ModeInfection, Seed: 1, Rules: r}
	var bots []*bot.Bot
	for i := range 8 {
		setup.Players = append(setup.Players, game.PlayerInfo{Side: []rules.Side{rules.Human, rules.Virus}[i%2]})
		bots = append(bots, bot.New(game.PlayerID(i+1), rules.MaxBotLevel, uint64(i)))
	}
	return func() *sim.State { return sim.New(setup) }, func(s *sim.State) (commands []game.Command) {
		for _, b := range bots {
			commands = b.AppendCommands(s.View(s.FactionOf(b.Player)), commands)
		}
		return commands
	}
}

// Bots reach states that random commands rarely do: sieges, cut tendrils and repairs.
func TestRestoredBotMatchEqualsUninterruptedMatch(t *testing.T) {
	newState, generateCommands := newBotMatchFixture(t)
	uninterrupted, restored := newState(), newState()
	for uninterrupted.Tick < 200*rules.Second {
		commands := generateCommands(uninterrupted)
		uninterrupted.Step(commands)
		restored.Step(commands)
		if uninterrupted.Tick%197 != 0 {
			continue
		}
		data, err := restored.CreateCheckpoint().MarshalBinary()
		require.NoError(t, err)
		restored, err = sim.Load(data, uninterrupted.Snapshot().Rules)
		require.NoError(t, err)
		require.Equal(t, uninterrupted.ComputeHash(), restored.ComputeHash(), "hash at tick %d", uninterrupted.Tick)
	}
}

func BenchmarkLateCheckpoint(b *testing.B) {
	newState, generateCommands := newBotMatchFixture(b)
	s := newState()
	for s.Tick < 600*rules.Second && !s.IsOver() {
		s.Step(generateCommands(s))
	}
	saved := s.CreateCheckpoint()
	data, err := saved.MarshalBinary()
	require.NoError(b, err)
	for name, operation := range map[string]func(){
		"save":    func() { s.CreateCheckpoint() },
		"marshal": func() { _, _ = saved.MarshalBinary() },
		"hash":    func() { s.ComputeHash() },
		"load":    func() { _, _ = sim.Load(data, s.Snapshot().Rules) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				operation()
			}
			b.ReportMetric(float64(len(data)), "bytes")
			b.ReportMetric(float64(len(s.Snapshot().Entities)), "entities")
		})
	}
}
