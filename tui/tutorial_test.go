package tui_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game/rules"
	"infection/tui"
	"infection/tui/termtest"
)

// During the match, this test presses only the first key that the hint row shows in brackets.
func TestTutorialIsWonByPressingHintedKeys(t *testing.T) {
	keyPattern := regexp.MustCompile(`\[(.)\]`)
	arrowReplacer := strings.NewReplacer("↑", termtest.Up, "↓", termtest.Down, "←", termtest.Left, "→", termtest.Right)
	for _, sideLabel := range []string{"As a human", "As the virus"} {
		t.Run(sideLabel, func(t *testing.T) {
			runWithApp(t, "", func(env *testApp) {
				p := env.connect("ada", tui.Request{})
				p.pressKeys(termtest.Enter)
				p.clickLabel(sideLabel)
				p.clickLabel("Begin")
				seenGoals := map[string]bool{}
				start := time.Now()
				for !p.hasScreenText("VICTORY") {
					rows := strings.Split(p.Text(), "\n")
					require.LessOrEqual(env, time.Since(start), 2*time.Minute, "no victory:\n%s", p.Text())
					if strings.ContainsAny(rows[1], "○") && strings.HasPrefix(rows[0], " HUMANS") {
						seenGoals[rows[1]] = true
					}
					if key := keyPattern.FindStringSubmatch(rows[2]); key != nil {
						p.SendKeys(arrowReplacer.Replace(key[1]))
					}
					env.advanceClock(90 * time.Millisecond)
				}
				env.Log("won in", time.Since(start))
				assert.Len(env, seenGoals, 6)
				env.advanceClock(time.Second)
				p.requireScreenContains("gold")
				p.pressKeys(termtest.Enter)
				p.requireScreenContains("Ladder: level 1")
			})
		})
	}
}

func TestHUDShowsTipsToNewPlayer(t *testing.T) {
	runWithApp(t, "clock.vents = 20", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestPlay, BotLevel: new(1), Side: rules.Human})
		p.waitForScreenText("another worker: solar ([2], then [E])", 15*time.Second)
		p.waitForScreenText("claim one with a drill ([3], then [E])", 15*time.Second)
		p.pressKeys("4")
		p.requireScreenContains("Turret ")
	})
}

func TestTutorialKeepsProgressAfterReconnect(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestTutorial, Side: rules.Virus})
		p.pressKeys(termtest.Up, termtest.Up, termtest.Up, termtest.Up, "f")
		env.advanceClock(10 * time.Second)
		p.disconnect()
		env.connect("ada", tui.Request{}).requireScreenContains("Grow a tendril to the vent")
	})
}
