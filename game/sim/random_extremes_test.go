package sim

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
)

var (
	seedCount = flag.Int("seeds", 6, "number of seeds that each random test runs")
	thorough  = flag.Bool("thorough", false, "test the extreme values of every rule, in longer matches")
)

// listNumericAssignments returns a TOML assignment for each numeric key under table, with %[1]s in place of each
// number.
func listNumericAssignments(prefix string, table map[string]any) (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		switch v := table[key].(type) {
		case map[string]any:
			lines = append(lines, listNumericAssignments(prefix+key+".", v)...)
		case []any:
			lines = append(lines, prefix+key+" = [%[1]s"+strings.Repeat(", %[1]s", len(v)-1)+"]")
		case int64, float64:
			lines = append(lines, prefix+key+" = %[1]s")
		}
	}
	return lines
}

// By default this tests every 16th rule; with -thorough it tests all of them.
func TestExtremeRuleValuesAreRejectedOrKeepInvariants(t *testing.T) {
	var file map[string]any
	require.NoError(t, toml.Unmarshal([]byte(rules.BuiltInText()), &file))
	base := mustOverrideRules(rules.LoadDefault(), smallMapRules)
	rangePattern := regexp.MustCompile(`from 0 to (\d+)`)
	for i, line := range listNumericAssignments("", file) {
		if !*thorough && i%16 != 0 {
			continue
		}
		key, _, _ := strings.Cut(line, " ")
		t.Run(key, func(t *testing.T) {
			t.Parallel()
			maxValue := "999999"
			_, err := base.ApplyOverrides(fmt.Appendf(nil, line, maxValue))
			if err != nil && rangePattern.MatchString(err.Error()) {
				maxValue = rangePattern.FindStringSubmatch(err.Error())[1]
			}
			for _, value := range []string{"0", maxValue} {
				r, err := base.ApplyOverrides(fmt.Appendf([]byte("\n"), line, value))
				if err == nil {
					assertRulesKeepInvariants(t, r, key, value)
				} else if !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), key) {
					t.Errorf("error for value %s does not name the line and key: %v", value, err)
				}
			}
		})
	}
}

// assertRulesKeepInvariants runs random matches under r, in which key has value, and asserts the invariants. It uses
// the mode that key's table names, or else infection; -thorough then adds survival and the arena.
func assertRulesKeepInvariants(t *testing.T, r *rules.Rules, key, value string) {
	ticks := 5 * second
	modes := []game.Mode{game.ModeInfection}
	if *thorough {
		ticks = 40 * second
	}
	switch table, _, _ := strings.Cut(key, "."); {
	case game.Mode(table).Info().MaxPlayers > 0:
		modes = []game.Mode{game.Mode(table)}
	case *thorough:
		modes = append(modes, game.ModeSurvival, game.ModeArena)
	}
	for _, mode := range modes {
		_, err := runRandomMatch(Setup{Mode: mode, Seed: 1, Rules: r, Players: newTeamPlayers(3, 3)}, ticks, nil)
		assert.NoError(t, err, "value %s", value)
	}
}
