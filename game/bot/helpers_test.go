package bot_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/game/selfplay"
)

const second = rules.Second

// The player IDs in a 1v1 match.
const humanID, virusID game.PlayerID = 1, 2

func newBalancedTeam(level int) selfplay.TeamConfig {
	return selfplay.TeamConfig{Level: level, Style: bot.StyleBalanced}
}

func newIdleTeam() selfplay.TeamConfig { return selfplay.TeamConfig{Style: bot.StyleIdle} }

// start1v1Match starts a 1v1 match. rulesOverride is TOML that is applied to the built-in rules.
func start1v1Match(t *testing.T, seed uint64, human, virus selfplay.TeamConfig, rulesOverride string) *selfplay.Match {
	t.Helper()
	r, err := rules.LoadDefault().ApplyOverrides([]byte(rulesOverride))
	require.NoError(t, err)
	return selfplay.TeamMatchConfig{Rules: r, TeamSize: 1, Human: human, Virus: virus}.StartMatch(seed)
}

// stepUntil runs m until condition holds for a spectator's View. It fails the test, with description, if timeout
// elapses or the match ends first.
func stepUntil(
	t *testing.T, m *selfplay.Match, timeout game.Ticks, description string, condition func(*game.View) bool,
) {
	t.Helper()
	for deadline := m.Tick + timeout; !condition(m.Snapshot().NewSpectatorView()); m.RunTick() {
		if m.Tick >= deadline || m.IsOver() {
			t.Fatalf("seed %d: condition %q is still false at %s", m.Seed, description, m.Tick.FormatClock())
		}
	}
}

// stepWithCommands steps m for duration with the same commands in every tick, and without its bots.
func stepWithCommands(m *selfplay.Match, duration game.Ticks, commands ...game.Command) {
	for range duration {
		m.Step(commands)
	}
}

// newMinVentCountCondition returns a condition for stepUntil: faction owns at least ventCount vents.
func newMinVentCountCondition(faction game.Faction, ventCount int) func(*game.View) bool {
	return func(view *game.View) bool { return view.Team(faction).VentCount >= ventCount }
}
