package tui_test

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/room"
	"infection/tui"
	"infection/tui/termtest"
	"infection/world"
)

const richEconomyRules = "[economy]\nstart = { energy = 200, stone = 900, iron = 900 }\nincome = { energy = 100 }"

// findOwnEntity returns the player's last entity whose definition is called name, or nil.
func (p *testClient) findOwnEntity(name string) (found *game.Entity) {
	view := p.client.View()
	for entity := range view.Entities {
		if view.LookupDef(entity).Name == name && entity.Owner == p.getPlayer().ID {
			found = entity
		}
	}
	return found
}

// requireCursorCell returns the screen cell of the cursor's left bracket.
func (p *testClient) requireCursorCell() (x, y int) {
	p.env.Helper()
	x, y, ok := p.FindText("[]")
	require.True(p.env, ok, "no cursor on the screen:\n%s", p.Text())
	return x, y
}

func TestKeyTapMovesOneBlockAndKeepsCursorOffset(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestSandbox})
		start := p.getPlayer().Pos
		x, y := p.requireCursorCell()
		p.pressKeys(termtest.Up, termtest.Right, "d")
		env.advanceClock(time.Second)
		distanceError := world.Abs(p.getPlayer().Pos.X - start.X - world.One)
		assert.LessOrEqual(env, distanceError, world.One/50, "deviation from one block")
		assert.Equal(env, image.Pt(x+4, y-1), image.Pt(p.requireCursorCell()))
	})
}

func TestCursorMovesBeforeNextTick(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestSandbox})
		_, y := p.requireCursorCell()
		p.SendKeys(termtest.Up)
		env.advanceClock(0)
		_, actualY := p.requireCursorCell()
		assert.Equal(env, y-1, actualY)
	})
}

func TestHumanMouseControls(t *testing.T) {
	runWithApp(t, richEconomyRules, func(env *testApp) {
		env.columnCount = 120
		env.rowCount = 40
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestSandbox})
		x, y := p.requireCursorCell()
		cursorBlock := p.getPlayer().Pos.BlockPos().Add(2, 0)

		p.PressMouseButton(termtest.LeftButton, x, y+1)
		p.MoveMouse(termtest.LeftButton, x, y+3)
		p.ReleaseMouseButton(termtest.LeftButton, x, y+3)
		env.advanceClock(2 * time.Second)
		for dy := 1; dy <= 3; dy++ {
			isDug := p.client.View().Map.HasKindAt(cursorBlock.Add(0, dy), world.OpenKinds)
			assert.True(env, isDug, "the drag did not dig the block at dy=%d", dy)
		}
		p.clickLabel("6 workshop")
		p.requireScreenContains("Workshop makes drones")
		p.PressMouseButton(termtest.RightButton, x+4, y)
		p.ReleaseMouseButton(termtest.RightButton, x+4, y)
		env.advanceClock(10 * time.Second)
		workshop := p.findOwnEntity("workshop")
		require.NotNil(env, workshop, p.Text())
		require.True(env, workshop.IsWorking(), p.Text())
		p.ClickCell(x+4, y)
		env.advanceClock(keyInterval)
		assert.True(env, p.findOwnEntity("workshop").HasFlag(game.FlagPaused), "a click did not pause the workshop")
		p.clickLabel("G flag")
		p.requireScreenContains("Click where it should go")
		p.ClickCell(x, y-3)
		env.advanceClock(keyInterval)
		assert.True(env, p.getPlayer().HasRallyFlag)
		assert.Equal(env, cursorBlock.Add(0, -3), p.getPlayer().RallyFlag)
		p.clickLabel("U upgrades")
		p.clickLabel("Armour")
		p.ClickCell(0, 5)
		env.advanceClock(keyInterval)
		p.requireScreenLacks("take less damage")
		assert.Equal(env, [3]uint8{0, 0, 1}, p.getPlayer().UpgradeLevels)
		p.PressMouseButton(termtest.WheelDown, x, y) // building has reset the hotbar selection to the wall
		env.advanceClock(keyInterval)
		p.requireScreenContains("Solar adds")
	})
}

func TestVirusKeyboardControls(t *testing.T) {
	runWithApp(t, richEconomyRules, func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestSandbox, Side: rules.Virus})
		core := p.getPlayer().Pos.BlockPos()
		for range 12 { // move the cursor far enough to scroll the camera
			p.pressKeys(termtest.Up)
		}
		p.pressKeys("6", "e")
		env.advanceClock(45 * time.Second)
		nest := p.findOwnEntity("nest")
		require.NotNil(env, nest, p.Text())
		require.True(env, nest.IsNear(core.Add(2, -12).Centre(), 0), "core at %v, nest at %v", core, nest.Pos)
		p.pressKeys("8", "e")
		p.requireScreenContains("rally flag")
		p.pressKeys("m", termtest.Up, termtest.Up, "g", esc)
		assert.True(env, p.getPlayer().HasRallyFlag, "G on the minimap did not set the rally flag")
		env.advanceClock(30 * time.Second)
		assert.NotNil(env, p.findOwnEntity("spore"), "the nest did not spawn a spore")
		p.pressKeys("r")
		assert.Equal(env, core, p.getPlayer().Pos.BlockPos(), "position after R")
	})
}

func TestRejectReasonHasPriorityOverChat(t *testing.T) {
	runWithApp(t, "[economy]\nstart = { stone = 0 }", func(env *testApp) {
		ada, linus := env.startTwoPlayerMatch()
		ada.holdKey("d", time.Second/2)
		linus.pressKeys("t", strings.Repeat("long ", 30), enter)
		ada.requireScreenContains("linus: long")
		ada.pressKeys("e")
		ada.requireScreenContains("Not enough stone.")
	})
}

func TestChatHidesEnemyTeamLinesAndIgnoredPlayers(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		ada, linus := env.startTwoPlayerMatch()
		linus.pressKeys("t", termtest.Tab, "secret", enter)
		linus.requireScreenContains("linus (team): secret")
		ada.requireScreenLacks("secret")
		ada.pressKeys(esc)
		ada.clickLabel("Players")
		ada.clickLabel("linus")
		ada.clickLabel("Ignore linus")
		ada.pressKeys(esc, esc, esc)
		linus.pressKeys("t", "hello", enter)
		linus.requireScreenContains("linus: hello")
		ada.requireScreenLacks("hello")
	})
}

func TestSecondConnectionPlaysAsGuestOrTakesOverSeat(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		first := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestSandbox})
		second := env.connect("ada", tui.Request{Type: tui.RequestSandbox})
		second.clickLabel("Play as a guest")
		second.requireScreenContains("You are a guest")
		second.pressKeys("twin", enter)
		second.requireScreenContains("health")
		assert.Len(env, first.client.Room().Members, 2)

		third := env.connect("ada", tui.Request{})
		third.pressKeys(enter)
		third.requireScreenContains("health")
		<-first.done
		assert.ErrorIs(env, first.err, room.ErrTakenOver)
		assert.Empty(env, first.ListChangedModes())
	})
}

func TestGuestExitMessageHasValidResumeCode(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		p := env.connectAndOnboard(guestUser, tui.Request{Type: tui.RequestPlay, BotLevel: new(1)})
		p.requireScreenContains("resume")
		p.pressKeys(termtest.CtrlC)
		<-p.done
		_, code, ok := strings.Cut(p.exitMessage, " resume ")
		require.NoError(env, p.err)
		require.True(env, ok, "no resume command in the exit message %q", p.exitMessage)
		env.connect(guestUser, tui.Request{Type: tui.RequestResume, Target: code}).requireScreenContains("HUMANS")
	})
}

func TestInvalidNameShowsErrorAndUnknownRoomCodeEndsSession(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		env.connectAndOnboard("ada", tui.Request{})
		p := env.connect("linus", tui.Request{Type: tui.RequestJoin, Target: "nowhere"})
		p.pressKeys("x", enter)
		p.requireScreenContains("2 to 16")
		p.pressKeys(termtest.Backspace, "ADA", enter)
		p.requireScreenContains("taken")
		p.pressKeys("2", enter)
		<-p.done
		assert.ErrorIs(env, p.err, room.ErrNoRoom)
	})
}

func TestPastedInvitationJoinsRoomThatShowsReadiness(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		ada := env.connectAndOnboard("ada_has_16_runes", tui.Request{Type: tui.RequestHost})
		linus := env.connectAndOnboard("linus", tui.Request{})
		linus.pressKeys("r", "j", ada.client.Room().JoinCommand, enter)
		linus.requireScreenContains("once you are ready", "… host")
		ada.requireScreenContains("Waiting for linus")
		linus.pressKeys("r")
		ada.requireScreenContains("Everyone is ready")
	})
}

func TestLateJoinNoticeNamesReplacedBot(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		request := tui.Request{Type: tui.RequestPlay, Mode: game.ModeInfection, Side: rules.Human, BotLevel: new(1)}
		ada := env.connectAndOnboard("ada", request)
		linus := env.connectAndOnboard("linus", tui.Request{Type: tui.RequestJoin, Target: ada.client.Room().Code})
		linus.requireScreenContains("You take the place of the virus bot")
		ada.requireScreenContains("linus joined, in the place of the virus bot")
	})
}

func TestIdleSessionIsWarnedAndThenDisconnected(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{})
		byteCount := p.BytesWritten()
		env.advanceClock(9 * time.Minute)
		assert.Equal(env, byteCount, p.BytesWritten(), "an unchanged menu must produce no output")
		p.waitForScreenText("Still there?", time.Minute+time.Second)
		p.pressKeys(termtest.Down)
		env.advanceClock(5 * time.Minute)
		p.requireScreenLacks("Still there?")
		env.advanceClock(6*time.Minute + 5*time.Second)
		<-p.done
		assert.ErrorContains(env, p.err, "10 minutes")
		assert.Empty(env, p.ListChangedModes())
	})
}

func TestSpectatorInWaitingRoomGetsNoIdleWarning(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		ada := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestHost})
		p := env.connect(adminUser, tui.Request{Type: tui.RequestWatch})
		env.advanceClock(5 * time.Minute)
		ada.pressKeys(termtest.Down)
		env.advanceClock(5*time.Minute + 30*time.Second)
		p.requireScreenContains("ada")
		p.requireScreenLacks("Still there?")
	})
}

func TestArenaPanelsOpenByMouseInSmallWindow(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestPlay, Mode: game.ModeArena})
		p.clickLabel("Tab")
		p.requireScreenContains("Scores")
		p.clickLabel("back")
		p.clickLabel(" T ")
		p.requireScreenContains("to all:")
	})
}

func TestSettingsPersistAcrossSessions(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestSandbox})
		p.pressKeys("z", "x")
		p.disconnect()
		env.advanceClock(10 * time.Second)
		p = env.connect("ada", tui.Request{})
		p.pressKeys("d")
		assert.False(env, p.getPlayer().AutoBeam)
		start := p.getPlayer().Pos.X
		env.advanceClock(time.Second)
		assert.GreaterOrEqual(env, p.getPlayer().Pos.X-start, 5*world.One, "distance covered by gliding for 1 s")
	})
}

func TestAdminScreenAnnouncesSpectatesBansAndUnbans(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		ada, linus := env.startTwoPlayerMatch()
		ada.requireScreenLacks("admin")
		root := env.connectAndOnboard(adminUser, tui.Request{})
		root.pressKeys("m", "y", "back soon", enter)
		linus.requireScreenContains("Admin: back soon")

		root.clickLabel(ada.client.Room().Code)
		root.clickLabel("Watch")
		root.requireScreenContains("ada  health")
		root.pressKeys("n")
		root.requireScreenContains("linus  flesh")
		root.pressKeys("v")
		root.requireScreenContains("the humans' sight")
		root.pressKeys(esc, "m", "p")
		root.clickLabel("linus")
		root.clickLabel("Ban")
		root.pressKeys("cheating", enter)
		<-linus.done
		assert.ErrorContains(env, linus.err, "cheating")
		root.pressKeys(esc, "b")
		root.clickLabel("linus")
		root.requireScreenContains("Nobody is banned")
	})
}

func TestArenaEliminationShowsSummaryAndEnterRejoins(t *testing.T) {
	runWithApp(t, "[arena]\nradius = 20\nbite = 100\nshelter = 1", func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestPlay, Mode: game.ModeArena})
		for end := time.Now().Add(5 * time.Minute); !p.getPlayer().IsEliminated && time.Now().Before(end); {
			env.advanceClock(time.Second)
		}
		p.waitForScreenText("play again", 2*time.Second)
		p.requireScreenContains("Greatest mass")
		p.pressKeys(enter)
		assert.False(env, p.getPlayer().IsEliminated)
	})
}

func TestLadderResultOffersNextMatch(t *testing.T) {
	runWithApp(t, shortMatchRules, func(env *testApp) {
		p := env.connectAndOnboard("ada", tui.Request{Type: tui.RequestPlay, BotLevel: new(3), Side: rules.Human})
		p.requireScreenContains("Dig down")
		firstRoomCode := p.client.Room().Code
		p.disconnect()
		p = env.connect("ada", tui.Request{})
		p.pressKeys(esc)
		p.clickLabel("Vote to concede")
		p.waitForScreenText("DEFEAT", time.Second)
		p.requireScreenContains("the humans conceded")
		p.clickLabel("play level 3")
		roomInfo := p.client.Room()
		require.NotNil(env, roomInfo, p.Text())
		assert.NotEqual(env, firstRoomCode, roomInfo.Code)
		assert.Equal(env, room.StagePlaying, roomInfo.Stage)
	})
}
