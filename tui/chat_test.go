package tui_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/lobby"
	"infection/tui"
)

func TestChatKeepsTextWhenTaskQueueIsFull(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		ada := env.connectAndOnboard("ada", tui.Request{})
		barrier := make(chan struct{})
		env.writeBarrier.Store(&barrier)
		ada.pressKeys("o")
		ada.clickLabel("Colour") // saving the colour waits on writeBarrier, which blocks the task queue
		require.NoError(env, ada.client.HostRoom(env.Context(), lobby.JoinOptions{}))
		ada.waitForScreenText("Invite", time.Second)
		ada.pressKeys(slices.Repeat([]string{"r"}, 16)...)
		ada.pressKeys("t", "still here", enter)
		ada.requireScreenContains("still busy", "to all: still here")

		close(barrier)
		env.advanceClock(time.Second)
		ada.pressKeys(enter)
		ada.requireScreenContains("ada: still here")
		ada.requireScreenLacks("to all:")
	})
}
