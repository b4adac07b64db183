package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

func TestMatchSurvivesExtremeWindowSizesAndInvalidTERM(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer()
	for name, testCase := range map[string]struct {
		termName  string
		dimension int // the terminal's width in columns, and also its height in rows
	}{"zero": {"", 0}, "tiny": {"no-such-terminal", 1}, "huge": {"\x1b[2J\xff", 65535}} {
		session := server.connectClient(name, env.createProfileWithKey(name)).OpenSession(t)
		screen := termtest.New(100, 30)
		session.Stdin = screen
		session.Stdout = screen
		require.NoError(t, session.RequestPty(testCase.termName, testCase.dimension, testCase.dimension, nil))
		require.NoError(t, session.Start("sandbox "+name))
		sshtest.WaitUntil(t, name+" is in a room", func() bool { return server.findPlayer(name).RoomCode != "" })
		for _, dimension := range []int{65535, 0, 1} {
			require.NoError(t, session.WindowChange(dimension, dimension))
		}
		require.NoError(t, session.WindowChange(30, 100))
		server.runAsAdmin("say hello " + name)
		screen.WaitForText(t, "hello "+name)
		screen.Close()
	}
}

func TestPastedTextIsNotMovementInput(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer()
	screen := server.connectAndEnterRoom("ann", env.createProfileWithKey("ann"), "sandbox")
	server.runAsAdmin("say ready")
	screen.WaitForText(t, "ready")
	initialX := server.findPlayer("ann").X
	screen.PasteText(strings.Repeat("d", 1<<20))
	screen.SendKeys(termtest.CtrlC)
	result := screen.WaitForExit(t)
	assert.Zero(t, result.ExitStatus, result.Stderr)
	assert.Equal(t, initialX, server.findPlayer("ann").X)
}

func TestColourDepthFollowsClientWhenServerHasNoTERM(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer() // the server inherits no environment variables, as under systemd
	screen := server.connectAndEnterRoom("ann", env.createProfileWithKey("ann"), "sandbox")
	screen.WaitForText(t, "health")
	backgrounds := map[string]bool{}
	for _, row := range screen.Cells() {
		for _, cell := range row {
			backgrounds[cell.BG] = true
		}
	}
	assert.Greater(t, len(backgrounds), 8, "background colours: %v", backgrounds)
}
