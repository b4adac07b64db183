package tui_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui"
	"infection/tui/termtest"
)

// playShortMatch plays a two-player match to its end, and returns the human's client and the replay's ID. env must use
// shortMatchRules.
func (env *testApp) playShortMatch() (ada *testClient, replayID string) {
	ada, _ = env.startTwoPlayerMatch()
	ada.holdKey("d", time.Second)
	ada.holdKey("s", 2*time.Second)
	ada.waitForScreenText("Result", 20*time.Second)
	env.advanceClock(time.Second)
	return ada, ada.client.Room().LastMatch.ID
}

func TestReplayPlaybackControlsAndAccessCheck(t *testing.T) {
	runWithApp(t, shortMatchRules, func(env *testApp) {
		_, replayID := env.playShortMatch()
		p := env.connect("linus", tui.Request{Type: tui.RequestReplay, Target: replayID})
		p.pressKeys(" ", "5")
		env.advanceClock(3 * time.Second)
		p.requireScreenContains(" 0:10 ", "paused")
		p.clickLabel("──  Replay") // the click lands in the last tenth of the timeline, and seeks there
		p.requireScreenContains(" 0:18 ")
		p.pressKeys(",", ",")
		p.requireScreenContains(" 0:00 ")
		p.pressKeys("+", "+", " ")
		env.advanceClock(2 * time.Second)
		p.requireScreenContains(" 0:08 ", "4x")
		p.pressKeys("9")
		env.advanceClock(time.Second)
		p.requireScreenContains(" 0:20 ", "The end: ", "0 rewinds")
		p.pressKeys(esc)
		<-p.done
		assert.NoError(env, p.err)

		nonParticipant := env.connect("eve", tui.Request{Type: tui.RequestReplay, Target: replayID})
		<-nonParticipant.done
		assert.Error(env, nonParticipant.err, "a non-participant opened the replay of a private match")
	})
}

func TestIdleTimeoutAppliesAfterReplayEnds(t *testing.T) {
	runWithApp(t, shortMatchRules, func(env *testApp) {
		_, replayID := env.playShortMatch()
		p := env.connect("linus", tui.Request{Type: tui.RequestReplay, Target: replayID})
		env.advanceClock(12 * time.Minute)
		p.disconnect()
		assert.ErrorContains(env, p.err, "10 minutes")
	})
}

func TestAsciicastRendersInTerminal(t *testing.T) {
	runWithApp(t, shortMatchRules, func(env *testApp) {
		ada, replayID := env.playShortMatch()
		var cast bytes.Buffer
		require.NoError(env, env.app.ExportAsciicast(env.Context(), &cast, ada.client, replayID))
		decoder := json.NewDecoder(&cast)
		var header struct{ Version, Width, Height int }
		require.NoError(env, decoder.Decode(&header))
		require.Equal(env, 2, header.Version)
		screen := termtest.New(header.Width, header.Height)
		elapsedSeconds := 0.0
		for decoder.More() {
			var event []any
			require.NoError(env, decoder.Decode(&event))
			require.GreaterOrEqual(env, event[0], elapsedSeconds, "timestamps must not decrease")
			elapsedSeconds = event[0].(float64)
			_, _ = screen.Write([]byte(event[2].(string)))
		}
		assert.GreaterOrEqual(env, elapsedSeconds, 20.0)
		assert.Contains(env, screen.Text(), " 0:20 ")
		assert.Contains(env, screen.Text(), "ada  health")
		assert.Empty(env, screen.ListChangedModes())
	})
}
