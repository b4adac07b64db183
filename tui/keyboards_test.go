package tui_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui"
	"infection/tui/termtest"
	"infection/world"
)

func TestOpenPanelDisablesKeyReleaseAndMouseMotionReporting(t *testing.T) {
	runInSandbox(t, termtest.NewKittyProfile(), nil, func(p *testClient) {
		for _, panelKey := range []string{"t", "?", esc} {
			// With more kitty flags, the shell would receive no plain letters after a lost connection.
			assert.Contains(p.env, p.ListChangedModes(), "kitty=3")
			p.pressKeys(panelKey)
			assert.NotContains(p.env, p.ListChangedModes(), "kitty=3", "after key %q", panelKey)
			assert.NotContains(p.env, p.ListChangedModes(), "mouse-motion", "after key %q", panelKey)
			p.pressKeys(esc)
		}
	})
}

func TestHeldKeyMovesPlayerUntilReleaseOrBlur(t *testing.T) {
	runInSandbox(t, termtest.NewKittyProfile(), nil, func(p *testClient) {
		p.ReleaseKey('x')
		for key, stopEvent := range map[string]string{"d": "\x1b[100;65:3u", "a": termtest.Blur} {
			start := p.getPlayer().Pos
			p.pressKeys(key, "", "", stopEvent)
			distance := p.getPlayer().Pos.BlockPos().ManhattanDistance(start.BlockPos())
			assert.GreaterOrEqual(p.env, distance, 2, "blocks moved while %q was held", key)
			p.assertMovesBy(0)
		}
	})
}

func TestMovementKeysWorkWithCapsLockAndOtherLayouts(t *testing.T) {
	runInSandbox(t, termtest.NewPlainProfile(), nil, func(p *testClient) {
		for _, keys := range [][2]string{{"d", "a"}, {"D", "A"}, {"в", "ф"}, {"В", "Ф"}, {"δ", "α"}} {
			p.assertMovesBy(1, keys[0])
			p.assertMovesBy(-1, keys[1])
		}
		p.pressKeys(esc)
		p.clickLabel("Settings")
		p.pressKeys(termtest.Down, termtest.Right)
		p.requireScreenContains("azerty")
		p.pressKeys(esc, esc)
		p.assertMovesBy(1, "d")
		p.assertMovesBy(-1, "q")
		p.pressKeys("é")
		p.requireScreenContains("2 solar")
	})
}

func TestInputDecodingIgnoresPacketBoundaries(t *testing.T) {
	runInSandbox(t, termtest.NewPlainProfile(), nil, func(p *testClient) {
		p.assertMovesBy(1, "2", "d")
		p.requireScreenContains("2 solar")

		p.SendKeys("\x1b[<35;4") // a split mouse report, whose digits must not be decoded as hotbar keys
		p.env.advanceClock(900 * time.Millisecond)
		p.pressKeys("1;13M")
		p.requireScreenContains("2 solar")

		p.pressKeys("?")
		p.assertMovesBy(-1, esc, "a")
		p.pressKeys("thello\r")
		p.requireScreenContains("ada: hello")
	})
}

func TestSessionIsUsableWithKeyboardOnly(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		p := env.connect("ada", tui.Request{})
		p.pressKeys(enter, esc, "r", "h", enter)
		p.requireScreenContains("Invite:")
		p.pressKeys("g")
		p.waitForScreenText("HUMANS", 10*time.Second)
		p.holdKey("d", time.Second) // move away from the Lander, since nothing may be built beside it
		env.advanceClock(time.Second)
		p.pressKeys(termtest.Down, termtest.Down, "f")
		env.advanceClock(2 * time.Second)
		p.pressKeys("e")
		env.advanceClock(2 * time.Second)
		cursorBlock := p.getPlayer().Pos.BlockPos().Add(2, 2)
		assert.EqualValues(env, 1, p.getPlayer().Stats.BlocksDug, p.Text())
		assert.Equal(env, world.Wall, p.client.View().Map.At(cursorBlock).Kind, p.Text())
		p.pressKeys(esc, termtest.Up, enter)
		<-p.done
	})
}

// With mouse reporting enabled, GNU Screen withholds a lone Esc.
func TestMouseReportingIsDisabledInGNUScreen(t *testing.T) {
	const gnuScreenAttributes, tmuxAttributes = "83;40900;0", "84;0;0"
	for attributes, expectsMouse := range map[string]bool{gnuScreenAttributes: false, tmuxAttributes: true} {
		runInSandbox(t, termtest.Profile{Term: "screen-256color", Attributes: attributes}, nil, func(p *testClient) {
			for _, mode := range []string{"mouse-drag", "mouse-motion"} {
				isEnabled := slices.Contains(p.ListChangedModes(), mode)
				assert.Equal(p.env, expectsMouse, isEnabled, "%s with attributes %s", mode, attributes)
			}
			p.pressKeys(termtest.CtrlC)
			<-p.done
			assert.Empty(p.env, p.ListChangedModes(), "attributes %s", attributes)
		})
	}
}

func TestKeyDuplicatedOnReleaseIsHandledOnce(t *testing.T) {
	for _, c := range []struct {
		term, version string
		duplicatesKey bool
	}{
		{"xterm-kitty", "kitty(0.26.5)", true},
		{"foot", "foot(1.13.1)", true},
		{"alacritty", "", true},
		{"xterm-kitty", "kitty(0.33.0)", false},
	} {
		// On a high-latency link the key is released before the terminal receives the mode change for the panel.
		profile := termtest.Profile{Term: c.term, Version: c.version, HasKittyKeyboard: true}
		runInSandbox(t, profile, withSimulatedLink(fastBytesPerSecond), func(p *testClient) {
			p.pressKeys(termtest.Tab, termtest.Tab, "", "")
			require.Equal(p.env, c.duplicatesKey, p.hasScreenText("Scores"), "%+v, after two Tabs:\n%s", c, p.Text())
			p.pressKeys(esc, "", "", "")
			if !c.duplicatesKey {
				return
			}
			p.pressKeys("t", "", "", "hiii", termtest.Backspace, termtest.Backspace, "!", enter, "", "", enter, "", "")
			p.requireScreenContains("ada: hi!")
			p.requireScreenLacks("to all:")
		})
	}
}
