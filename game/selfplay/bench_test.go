package selfplay

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/game/sim"
)

// The late game is from 5:00 to 6:00, when the unit counts are at their peak and no core has been destroyed yet.
const (
	lateGameStartTick = 300 * rules.Second
	lateGameDuration  = 60 * rules.Second
)

func newMaxBotLevelConfig(teamSize int) TeamMatchConfig {
	team := TeamConfig{Level: rules.MaxBotLevel, Style: bot.StyleBalanced}
	return TeamMatchConfig{Rules: rules.LoadDefault(), TeamSize: teamSize, Human: team, Virus: team}
}

// prepareLateGame plays a match up to lateGameStartTick, and returns a function that restores it with new bots.
func prepareLateGame(b *testing.B, teamSize int) (restore func() *Match) {
	config := newMaxBotLevelConfig(teamSize)
	m := config.StartMatch(1)
	for m.Tick < lateGameStartTick && !m.IsOver() {
		m.RunTick()
	}
	require.False(b, m.IsOver(), "the match ended before the late game: %+v", m.Result)
	checkpoint, err := m.CreateCheckpoint().MarshalBinary()
	require.NoError(b, err)
	return func() *Match {
		state, err := sim.Load(checkpoint, config.Rules)
		require.NoError(b, err)
		var bots []*bot.Bot
		for _, original := range m.Bots {
			bots = append(bots, bot.New(original.Player, original.Level, 1))
		}
		return NewMatch(state, bots...)
	}
}

func isLateGameOver(m *Match) bool { return m.Tick >= lateGameStartTick+lateGameDuration || m.IsOver() }

// measureLateGameTicks benchmarks runTick on consecutive ticks, and calls restore whenever the late game is over.
func measureLateGameTicks(b *testing.B, restore func() *Match, runTick func(*Match)) {
	b.ReportAllocs()
	m := restore()
	for b.Loop() {
		if isLateGameOver(m) {
			b.StopTimer()
			m = restore()
			b.StartTimer()
		}
		runTick(m)
	}
	b.ReportMetric(float64(len(m.Snapshot().Entities)), "entities")
}

func BenchmarkLate4v4TickWithViews(b *testing.B) {
	restore := prepareLateGame(b, 4)
	var commandsByTick [lateGameDuration][]game.Command
	for m := restore(); !isLateGameOver(m); {
		m.RunTick()
		commandsByTick[m.Tick-lateGameStartTick-1] = slices.Clone(m.commands)
	}
	measureLateGameTicks(b, restore, func(m *Match) {
		m.Step(commandsByTick[m.Tick-lateGameStartTick])
		m.View(game.FactionHumans)
		m.View(game.FactionVirus)
	})
}

func BenchmarkLate8v8TickWithBots(b *testing.B) {
	measureLateGameTicks(b, prepareLateGame(b, 8), (*Match).RunTick)
}

func BenchmarkSelfPlay1v1(b *testing.B) {
	config := newMaxBotLevelConfig(1)
	simulatedSeconds := 0
	var seed uint64
	for b.Loop() {
		seed++
		simulatedSeconds += config.StartMatch(seed).PlayToEnd().DurationSeconds
	}
	b.ReportMetric(float64(simulatedSeconds)/b.Elapsed().Seconds(), "×realtime")
}
