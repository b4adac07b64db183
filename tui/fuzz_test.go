package tui_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/tui"
	"infection/tui/console"
	"infection/tui/termtest"
	"infection/world"
)

// listScreenSetups returns functions that each connect a client and open one initial screen for FuzzScreens.
func listScreenSetups() []func(*testApp) *testClient {
	newSetup := func(user string, request tui.Request, keys ...string) func(*testApp) *testClient {
		return func(env *testApp) *testClient {
			p := env.connectAndOnboard(user, request)
			p.pressKeys(keys...)
			return p
		}
	}
	return []func(*testApp) *testClient{
		func(env *testApp) *testClient { return env.connect("ada", tui.Request{}) },
		newSetup("ada", tui.Request{}),
		newSetup(guestUser, tui.Request{}, "o"),
		newSetup("ada", tui.Request{}, "o"),
		newSetup("ada", tui.Request{}, "t", enter, enter),
		newSetup("ada", tui.Request{Type: tui.RequestHost}),
		newSetup("ada", tui.Request{Type: tui.RequestSandbox}),
		newSetup("ada", tui.Request{Type: tui.RequestSandbox, Side: rules.Virus}),
		newSetup("ada", tui.Request{Type: tui.RequestPlay, BotLevel: new(30)}),
		newSetup("ada", tui.Request{Type: tui.RequestPlay, Mode: game.ModeSurvival}, enter),
		newSetup("ada", tui.Request{Type: tui.RequestPlay, Mode: game.ModeArena}),
		func(env *testApp) *testClient {
			env.startTwoPlayerMatch()
			return newSetup(adminUser, tui.Request{}, "m")(env)
		},
		func(env *testApp) *testClient {
			env.connectAndOnboard("ada", tui.Request{Type: tui.RequestPlay, Mode: game.ModeArena})
			roomCode := env.connect(adminUser, tui.Request{}).client.ListRooms()[0].Code
			return env.connect(adminUser, tui.Request{Type: tui.RequestWatch, Target: roomCode})
		},
		func(env *testApp) *testClient {
			ada, _ := env.playShortMatch()
			return ada
		},
		func(env *testApp) *testClient {
			_, id := env.playShortMatch()
			return env.connect("linus", tui.Request{Type: tui.RequestReplay, Target: id})
		},
	}
}

// FuzzScreens checks that no input causes a panic or leaves a terminal mode set. Each three bytes of script encode one
// event, as an opcode and two operands: a key, a mouse event, a paste, a resize or a delay.
func FuzzScreens(f *testing.F) {
	for setupIndex := range listScreenSetups() {
		rng := world.Rand(setupIndex)
		script := make([]byte, 3*120)
		for i := range script {
			script[i] = byte(rng.Uint64())
		}
		f.Add(uint8(setupIndex), script)
	}
	keys := []string{
		enter, enter, esc, termtest.Tab, termtest.Up, termtest.Down, termtest.Down, termtest.Left, termtest.Right,
		termtest.Backspace, "\x1b[5~", "\x1b[6~", "界",
	}
	buttons := []termtest.Button{termtest.LeftButton, 1, termtest.RightButton, termtest.WheelUp, termtest.WheelDown}
	f.Fuzz(func(t *testing.T, setupIndex uint8, script []byte) {
		runWithApp(t, shortMatchRules, func(env *testApp) {
			p := listScreenSetups()[int(setupIndex)%len(listScreenSetups())](env)
			for script = script[:min(len(script), 3*400)]; len(script) >= 3; script = script[3:] {
				opcode, a, b := script[0], int(script[1]), int(script[2])
				switch opcode % 16 {
				case 0, 1:
					p.PressMouseButton(buttons[int(opcode/16)%len(buttons)], a%90, b%30)
				case 2:
					p.MoveMouse(termtest.Button(opcode/16%4), a, b%45)
				case 3:
					p.ReleaseMouseButton(termtest.LeftButton, a, b)
				case 4:
					p.Resize(70+a%70, 22+b%24)
				case 5:
					p.PasteText(string(script[:min(a, len(script))]))
				case 6:
					env.advanceClock(time.Duration(a) * 4 * time.Millisecond)
				case 7, 8, 9, 10, 11:
					p.SendKeys(keys[a%len(keys)])
				default:
					p.SendKeys(string(rune(' ' + a%95)))
				}
				env.advanceClock(time.Duration(b%3) * 30 * time.Millisecond) // a delay of 0 lets the next event overlap this one
			}
			p.disconnect()
			assert.NotErrorIs(env, p.err, console.ErrPanic)
			assert.Zero(env, env.lobby.CollectStatus().PanicCount, "room panics")
			assert.Empty(env, p.ListChangedModes())
		})
	})
}
