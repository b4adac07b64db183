package input

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// newTestTime returns the time that is the given number of milliseconds after a fixed start.
func newTestTime(milliseconds int) time.Time {
	return time.Unix(1e9, 0).Add(time.Duration(milliseconds) * time.Millisecond)
}

func TestKeyRepeatMovesContinuouslyAndStopsWithin150ms(t *testing.T) {
	for initialDelayMillis := 250; initialDelayMillis <= 660; initialDelayMillis += 41 {
		for repeatsPerSecond := 11; repeatsPerSecond <= 33; repeatsPerSecond++ {
			var tracker MovementTracker
			require.Equal(t, []AxisCommand{{Sign: 1, Duration: stepDuration}}, tracker.HandlePress(newTestTime(0), Right))
			interval := time.Second / time.Duration(repeatsPerSecond)
			for i := range 40 {
				actual := tracker.HandlePress(newTestTime(initialDelayMillis).Add(time.Duration(i)*interval), Right)
				require.Len(t, actual, 1)
				command := actual[0]
				if command.Sign != 1 || command.Duration <= interval || command.Duration > 150*time.Millisecond {
					t.Fatalf("initial delay %d ms, repeat %d: command is %+v, expected sign 1 for %v to 150ms",
						initialDelayMillis, i, command, interval)
				}
			}
		}
	}
}

// runKeyScript passes the events of script to tracker, and returns the commands for the last one. A script is a list of
// pairs of a time in milliseconds and a key. The keys a, d, w and s are presses, A, D, W and S are releases, f is an
// action key, and ! is a loss of focus.
func runKeyScript(t *testing.T, tracker MovementTracker, script string) (commands []AxisCommand) {
	for events := strings.NewReader(script); events.Len() > 0; {
		var milliseconds int
		var key string
		_, err := fmt.Fscan(events, &milliseconds, &key)
		require.NoError(t, err)
		now := newTestTime(milliseconds)
		switch i := strings.Index("adwsADWS", key); {
		case key == "f":
			commands = tracker.HandleActionKey(now)
		case key == "!":
			commands = tracker.Stop()
		case i < 4:
			commands = tracker.HandlePress(now, Direction(i))
		default:
			commands = tracker.HandleRelease(now, Direction(i-4))
		}
	}
	return commands
}

// formatCommands returns the axis, sign and duration of each command, followed by "landing" if it has UntilLanding.
func formatCommands(commands []AxisCommand) string {
	axisNames := map[bool]string{false: "x", true: "y"}
	var texts []string
	for _, command := range commands {
		text := fmt.Sprintf("%s%d %v", axisNames[command.IsVertical], command.Sign, command.Duration)
		if command.UntilLanding {
			text += " landing"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}

func TestMovementTrackerConvertsKeyEventsToCommands(t *testing.T) {
	const running = "0 d 500 d 540 d 580 d "
	var (
		walking         = MovementTracker{}
		floating        = MovementTracker{IsFloating: true}
		gliding         = MovementTracker{IsGlideEnabled: true}
		floatingGliding = MovementTracker{IsGlideEnabled: true, IsFloating: true}
	)
	for _, tc := range []struct {
		name             string
		tracker          MovementTracker
		script, expected string
	}{
		{"slow taps move one step each", walking, "0 a 300 a 600 a", "x-1 111ms"},
		{"fast taps move continuously", walking, "0 d 200 d 400 d", "x1 250ms"},
		{"opposite key reverses", walking, running + "600 a", "x-1 111ms"},
		{"jump while running keeps direction", walking, running + "600 w", "y-1 111ms, x1 111ms landing"},
		{"jump before first repeat keeps direction", walking, "0 d 300 w", "y-1 111ms, x1 111ms landing"},
		{"jump after stopping is vertical", walking, running + "1200 w", "y-1 111ms"},
		{"airborne press lasts until landing", walking, "0 w 100 a", "x-1 111ms landing"},
		{"action key extends movement", walking, running + "600 f", "x1 700ms"},
		{"action key repeat extends movement", walking, running + "600 f 1260 f", "x1 700ms"},
		{"action key does not restart movement", walking, running + "800 f", ""},
		{"down key stops horizontal movement", walking, running + "600 f 700 s", "y1 111ms, x0 0s"},
		{"floating combines a repeat and a press", floating, running + "600 s", "y1 700ms, x1 700ms"},
		{"floating does not combine taps", floating, "0 d 50 w", "y-1 111ms"},

		{"press before any release is timed", walking, "0 d", "x1 111ms"},
		{"press after a release is unlimited", walking, "0 d 90 D 500 d", "x1 0s"},
		{"first release makes held keys unlimited", walking, "0 d 100 w 200 W", "x1 0s, y0 0s"},
		{"release stops movement", walking, "0 d 90 D 500 d 900 D", "x0 0s"},
		{"jump does not affect a held key", walking, "0 D 100 d 200 w", "y-1 0s"},
		{"action key does not affect a held key", walking, "0 D 100 d 200 f", ""},
		{"release resumes the held opposite key", walking, "0 D 100 d 200 a 300 A", "x1 0s"},
		{"release of a superseded key is ignored", walking, "0 D 100 d 200 a 300 D", ""},
		{"immediate release gets the minimum duration", walking, "0 D 100 w 100 W", "y-1 50ms"},
		{"focus loss stops both axes", walking, "0 D 100 d 200 !", "x0 0s, y0 0s"},
		{"focus loss clears held keys", walking, "0 D 100 d 200 ! 300 a 400 A", "x0 0s"},

		{"glide is unlimited", gliding, "0 d", "x1 0s"},
		{"opposite key reverses a glide", gliding, "0 d 900 a", "x-1 0s"},
		{"jump does not affect a glide", gliding, "0 d 900 w", "y-1 111ms"},
		{"release does not affect a glide", gliding, "0 d 90 D", ""},
		{"first down key only stops a glide", gliding, "0 d 900 s", "x0 0s"},
		{"second down key digs", gliding, "0 d 900 s 1200 s", "y1 111ms"},
		{"floating glide applies vertically", floatingGliding, "0 d 900 s", "y1 0s"},
		{"opposite key stops a floating glide", floatingGliding, "0 d 900 a", "x0 0s"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.expected, formatCommands(runKeyScript(t, tc.tracker, tc.script)))
		})
	}
}
