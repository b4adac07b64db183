package selfplay

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
)

func TestSurvivalSummaryReportsWinsAndKills(t *testing.T) {
	command := Command{Mode: game.ModeSurvival, MatchCount: 4, Size: 1, HumanLevel: 15, Seed: 1}
	var out strings.Builder
	require.NoError(t, command.Run(rules.LoadDefault(), &out))
	report := out.String()
	assert.Contains(t, report, "4 of survival: 6 players at level 15")
	assert.Equal(t, 6, strings.Count(report, "%"), "expected one win percentage per spawn point in:\n%s", report)
	assert.NotContains(t, report, "Pistol 0")
}

func TestSurvivalRejectsSizeAboveMaxPlayers(t *testing.T) {
	command := Command{Mode: game.ModeSurvival, MatchCount: 1, Size: 7}
	assert.ErrorContains(t, command.Run(rules.LoadDefault(), io.Discard), "--size")
}

func TestArenaLeaderChangesAndCellsSurviveSpawnProtection(t *testing.T) {
	r := rules.LoadDefault()
	m := freeForAllConfig{rules: r, mode: game.ModeArena, playerCount: 12, level: 15}.startMatch(1)
	leaders := map[game.PlayerID]bool{}
	var peakMass, finishedRunCount int
	minRunDuration := game.Ticks(math.MaxInt32)
	for m.Tick < 5*60*rules.Second {
		m.RunTick()
		if m.Tick > 60*rules.Second {
			leaders[m.Leaderboard[0].Player] = true
			peakMass = max(peakMass, m.Leaderboard[0].Mass)
		}
		for _, player := range m.Snapshot().Players {
			if player.Stats.EndedAt == m.Tick {
				finishedRunCount++
				minRunDuration = min(minRunDuration, player.Stats.EndedAt-player.Stats.StartedAt)
			}
		}
	}
	assert.GreaterOrEqual(t, len(leaders), 3, "distinct leaders")
	assert.GreaterOrEqual(t, peakMass, 5*int(r.Arena.StartMass), "peak mass")
	assert.NotZero(t, finishedRunCount, "finished runs")
	assert.GreaterOrEqual(t, minRunDuration, r.Arena.SpawnProtectionDuration, "duration of the shortest run")
}
