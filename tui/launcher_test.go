package tui_test

import (
	"testing"
	"time"

	"infection/tui"
	"infection/tui/termtest"
)

func TestTakeoverOfReleasedSeatOpensHome(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		first := env.connect("ada", tui.Request{Type: tui.RequestHost})
		first.pressKeys(enter)
		first.waitForScreenText("join", time.Second)
		second := env.connect("ada", tui.Request{})
		second.waitForScreenText("Take over the seat", time.Second)
		first.pressKeys(termtest.CtrlC)
		second.pressKeys(enter)
		second.waitForScreenText("Learn to play in two minutes?", time.Second)
	})
}
