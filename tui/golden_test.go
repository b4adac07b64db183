package tui_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/tui"
	"infection/tui/termtest"
)

// assertGoldenSubscreen opens a screen with keys, calls assertGoldenScreen, and closes the screen with Esc.
func (p *testClient) assertGoldenSubscreen(name, expectedText string, keys ...string) {
	p.env.Helper()
	p.pressKeys(keys...)
	p.assertGoldenScreen(name, expectedText)
	p.pressKeys(esc)
}

func TestGoldenMenus(t *testing.T) {
	runAtBothWindowSizes(t, "", func(env *testApp) {
		env.connectAndOnboard("linus", tui.Request{Type: tui.RequestSandbox})
		p := env.connect("ada", tui.Request{})
		p.assertGoldenScreen("name", "What shall we call you?")
		p.pressKeys(enter)
		p.assertGoldenScreen("tutorial-offer", "two minutes")
		p.assertGoldenSubscreen("tutorial-story", "quiet world", enter)
		p.pressKeys(esc)
		p.assertGoldenScreen("home", "Rooms and friends")
		p.assertGoldenSubscreen("help", "Humans burn downward", "?")
		p.assertGoldenSubscreen("ladder", "0 of 30", "l")
		p.assertGoldenSubscreen("settings", "qwerty", "e")
		env.advanceClock(time.Second)
		p.pressKeys("r")
		p.assertGoldenScreen("rooms", "1 of 16")
		p.assertGoldenSubscreen("hosting", "Open the room", "h")
		p.pressKeys(esc, "o")
		p.assertGoldenSubscreen("medals", "First Win", "m")
		p.assertGoldenSubscreen("shop", "Hazmat", "p")
		p.assertGoldenSubscreen("keys", "The code works once", "k", enter)
		p.pressKeys(esc, "p")
		p.assertGoldenScreen("quick-play", "Looking for players")
		env.connect("ada", tui.Request{}).assertGoldenScreen("take-over", "Take over the seat")
	})
}

func TestGoldenMatch(t *testing.T) {
	runAtBothWindowSizes(t, shortMatchRules, func(env *testApp) {
		ada, linus := env.openTwoPlayerRoom()
		linus.pressKeys("r", "t", "glhf 世界", enter)
		ada.assertGoldenScreen("room", "glhf")
		ada.pressKeys("g")
		ada.waitForScreenText("HUMANS", 10*time.Second)

		linus.pressKeys(termtest.Up, termtest.Up, termtest.Up, termtest.Up, termtest.Up, "f")
		linus.pressKeys(termtest.Right, termtest.Right, termtest.Right)
		ada.holdKey("d", time.Second)
		ada.pressKeys("2", "e")
		ada.holdKey("s", 2*time.Second)
		ada.assertGoldenScreen("match-human", "health")
		linus.assertGoldenScreen("match-virus", "flesh")
		ada.assertGoldenSubscreen("match-help", "run; push to dig", "?")
		ada.assertGoldenSubscreen("match-map", "@", "m")
		ada.assertGoldenSubscreen("match-scores", "Creeper", termtest.Tab)
		ada.assertGoldenSubscreen("match-upgrades", "burn harder", "u")
		ada.assertGoldenSubscreen("match-chat", "to all: on my way", "t", "on my way")
		ada.assertGoldenSubscreen("match-menu", "Abandon", esc)

		root := env.connectAndOnboard(adminUser, tui.Request{})
		root.pressKeys("m")
		root.assertGoldenScreen("admin", "Connected: 3")
		root.assertGoldenSubscreen("admin-players", "192.0.2.7", "p")
		root.clickLabel(ada.client.Room().Code)
		root.clickLabel("Watch")
		root.assertGoldenScreen("watching", "with everything")

		for range 10 { // a match without player input earns no reward
			ada.pressKeys("a")
			linus.pressKeys("a")
			env.advanceClock(time.Second)
		}
		ada.waitForScreenText("Result", 10*time.Second)
		ada.assertGoldenScreen("results", "points")
		ada.pressKeys(enter)
		ada.requireScreenContains("Invite:")
		ada.pressKeys(esc)
		ada.clickLabel("Skip it")
		ada.pressKeys("o")
		ada.assertGoldenScreen("profile", "Rating")
		ada.assertGoldenSubscreen("boards", "ada you", "b")
		ada.assertGoldenSubscreen("history", "infection", "h")
		ada.pressKeys("r")
		ada.assertGoldenScreen("replays", "ada, linus")
		ada.pressKeys(enter, " ", "3")
		ada.assertGoldenScreen("replay", "paused")
	})
}

func TestGoldenTutorial(t *testing.T) {
	runAtBothWindowSizes(t, "", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{})
		p.pressKeys("t")
		p.clickLabel("As the virus")
		p.pressKeys(enter)
		p.holdKey("w", 300*time.Millisecond)
		env.advanceClock(time.Second)
		p.assertGoldenScreen("tutorial", "Grow a tendril")
	})
}

func TestGoldenSurvival(t *testing.T) {
	runAtBothWindowSizes(t, "[survival]\ncloses = 2\nclosed = 10\nends = 15", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{})
		p.pressKeys("v")
		p.assertGoldenScreen("survival-how-to", "one life")
		p.pressKeys(enter, enter)
		p.holdKey("d", time.Second/2)
		p.assertGoldenScreen("survival", "alive")
		p.assertGoldenSubscreen("survival-scores", "place", termtest.Tab)
		p.waitForScreenText("last alive, after", 20*time.Second)
		p.assertGoldenScreen("survival-results", "crates")
	})
}

func TestGoldenArena(t *testing.T) {
	runAtBothWindowSizes(t, "", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestPlay, Mode: game.ModeArena})
		start := p.getPlayer().Pos
		p.pressKeys("d")
		assert.Greater(env, p.getPlayer().Pos.X, start.X, "X position %v after the name was accepted", 2*keyInterval)
		p.assertGoldenScreen("arena", "mass")
	})
}
