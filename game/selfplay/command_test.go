package selfplay

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
)

func newValidCommand() Command {
	return Command{
		MatchCount: 3, Size: 1, HumanLevel: 30, VirusLevel: 30, Seed: 7,
		HumanStyle: bot.StyleBalanced, VirusStyle: bot.StyleBalanced,
	}
}

// runShortMatches runs command with rules that end a match after 100 to 110 s, and returns its output.
func runShortMatches(t *testing.T, command Command) string {
	t.Helper()
	r, err := rules.LoadDefault().ApplyOverrides([]byte("clock = { collapse = 100, collapse_time = 10 }"))
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, command.Run(r, &out))
	return out.String()
}

func TestJSONOutputHasOneDeterministicLinePerSeed(t *testing.T) {
	command := newValidCommand()
	command.JSON = true
	lines := strings.Split(strings.TrimSpace(runShortMatches(t, command)), "\n")
	require.Len(t, lines, command.MatchCount)
	var previousHashes []string
	for i, line := range lines {
		var outcome Outcome
		require.NoError(t, json.Unmarshal([]byte(line), &outcome))
		assert.Equal(t, command.Seed+uint64(i), outcome.Seed, line)
		assert.NotEmpty(t, outcome.Winner, line)
		assert.GreaterOrEqual(t, outcome.DurationSeconds, 100, line)
		assert.LessOrEqual(t, outcome.DurationSeconds, 110, line)
		assert.NotZero(t, outcome.UsageCounts["Solar"], line)
		assert.NotContains(t, previousHashes, outcome.StateHash, line)
		previousHashes = append(previousHashes, outcome.StateHash)
	}
	command.Seed += 2
	command.MatchCount = 1
	assert.Equal(t, lines[2], strings.TrimSpace(runShortMatches(t, command)), "the third seed, run separately")
}

func TestIdleSideLosesWithZeroUsage(t *testing.T) {
	command := newValidCommand()
	command.VirusStyle = bot.StyleIdle
	report := runShortMatches(t, command)
	assert.Contains(t, report, "3 of 1v1")
	assert.Contains(t, report, "human 100.0%, virus 0.0%")
	assert.Contains(t, report, "Gland 0, Root 0")
}

func TestSummaryAggregatesOutcomes(t *testing.T) {
	config := TeamMatchConfig{Rules: rules.LoadDefault(), TeamSize: 1}
	totals := newSummary(config.Rules)
	for _, outcome := range []Outcome{
		{Winner: "human", DurationSeconds: 299, EndReason: game.EndByAttack, UsageCounts: map[string]int{"Mole": 2}},
		{Winner: "human", DurationSeconds: 720, EndReason: game.EndByAttack, UsageCounts: map[string]int{"Mole": 3}},
		{Winner: "virus", DurationSeconds: 300, EndReason: game.EndByDrain},
		{Winner: "virus", DurationSeconds: 500, EndReason: game.EndByAttack},
		{Winner: winnerDraw, DurationSeconds: 900, EndReason: game.EndByCollapse},
	} {
		totals.addOutcome(outcome)
	}
	report := config.formatSummary(totals)
	assert.Contains(t, report, "human 40.0%, virus 40.0%, draw 20.0%")
	assert.Contains(t, report, "median 8:20, shortest 4:59, longest 15:00; 20.0% end before 5:00")
	assert.Contains(t, report, "attack 60.0% (40.0% before 12:00), drain 20.0%, collapse 20.0%")
	assert.Contains(t, report, "Mole 5")
}

func TestCommandRejectsOutOfRangeFlags(t *testing.T) {
	for expectedError, setInvalidFlag := range map[string]func(*Command){
		"--matches must be from 1 to 100000, not 0": func(c *Command) { c.MatchCount = 0 },
		"--size must be from 1 to 8, not 9":         func(c *Command) { c.Size = 9 },
		"--human must be from 0 to 30, not -1":      func(c *Command) { c.HumanLevel = -1 },
		"--virus must be from 0 to 30, not 31":      func(c *Command) { c.VirusLevel = 31 },
	} {
		command := newValidCommand()
		setInvalidFlag(&command)
		assert.EqualError(t, command.Run(rules.LoadDefault(), nil), expectedError)
	}
}
