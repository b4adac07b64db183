package sshd

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/tui/console/consoletest"
	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

func TestForwardingAndSubsystemsAreRejected(t *testing.T) {
	client := startTestServer(t, Limits{}).connectGuest(clientIP)
	for _, channelType := range []string{"direct-tcpip", "direct-streamlocal@openssh.com", "x11", "tun@openssh.com"} {
		_, _, err := client.OpenChannel(channelType, nil)
		assert.ErrorContains(t, err, "forwards nothing", channelType)
	}
	for _, requestType := range []string{"tcpip-forward", "streamlocal-forward@openssh.com"} {
		isAccepted, _, err := client.SendRequest(requestType, true, nil)
		assert.NoError(t, err, requestType)
		assert.False(t, isAccepted, requestType)
	}
	channel, requests, err := client.OpenChannel("session", nil)
	require.NoError(t, err)
	for _, requestType := range []string{
		"auth-agent-req@openssh.com", "x11-req", "signal", "break", "pty-req", "window-change",
	} {
		isAccepted, err := channel.SendRequest(requestType, true, nil)
		assert.NoError(t, err, requestType)
		assert.False(t, isAccepted, requestType)
	}

	_, err = channel.SendRequest("subsystem", true, ssh.Marshal(struct{ Name string }{"sftp"}))
	require.NoError(t, err)
	stderr, err := io.ReadAll(channel.Stderr())
	require.NoError(t, err)
	exitStatus := int((<-requests).Payload[3])
	sshtest.AssertFailure(t, sshtest.Result{Stderr: string(stderr), ExitStatus: exitStatus}, "no files to copy")
}

func TestCommandAndEnvironmentSizesAreLimited(t *testing.T) {
	client := startTestServer(t, Limits{}).connectGuest(clientIP)
	sshtest.AssertFailure(t, client.RunCommand(t, "id "+strings.Repeat("x", maxCommandBytes)), "at most 2048 bytes")

	session := client.OpenSession(t)
	assert.Error(t, session.Setenv("LONG", strings.Repeat("x", maxValueBytes)))
	for i := range maxEnvVariables + 10 {
		_ = session.Setenv(fmt.Sprint("V", i), "1")
	}
	require.NoError(t, session.RequestPty(strings.Repeat("x", 10000), 24, 80, nil))
	stdout, err := session.Output("env")
	require.NoError(t, err)
	var termAndEnv []string
	require.NoError(t, json.Unmarshal(stdout, &termAndEnv))
	require.Len(t, termAndEnv, 1+maxEnvVariables)
	assert.Equal(t, []string{"", "V0=1"}, termAndEnv[:2])
	assert.Regexp(t, "]\r\n$", string(stdout))
}

func TestSessionHandlesExtremeWindowSizes(t *testing.T) {
	server := startTestServer(t, Limits{})
	for _, dimension := range []int{0, 1, 65535, 1<<31 - 1} {
		session := server.connectGuest(clientIP).OpenSession(t)
		screen := termtest.New(120, 40)
		session.Stdout = screen
		_, err := session.StdinPipe()
		require.NoError(t, err)
		require.NoError(t, session.RequestPty("xterm", dimension, dimension, nil))
		require.NoError(t, session.Shell())
		for i := range 500 {
			require.NoError(t, session.WindowChange(dimension, dimension*(i%2)))
		}
		require.NoError(t, session.WindowChange(40, 120))
		screen.WaitForText(t, "120x40")
	}
}

func TestSessionStaysResponsiveAfterMegabytePaste(t *testing.T) {
	server := startTestServer(t, Limits{})
	player := server.openEchoScreen(server.connectGuest(clientIP))
	player.PasteText(strings.Repeat("wasd"+consoletest.KeyPanicInUpdate, 1<<20/5))
	requireKeysEchoed(t, player)
}

func TestSessionRestoresTerminalOnEveryExit(t *testing.T) {
	for name, testCase := range map[string]struct {
		triggerExit                 func(*testServer, *sshtest.Screen)
		expectedStatus              int
		expectedStderr, expectedLog string
	}{
		"quit": {func(_ *testServer, screen *sshtest.Screen) { screen.SendKeys(termtest.CtrlC) }, 0, "", ""},
		"panic": {
			func(_ *testServer, screen *sshtest.Screen) { screen.SendKeys(consoletest.KeyPanicInUpdate) },
			1, ErrInternal.Error() + "\r\n", "in Update",
		},
		"shutdown": {func(server *testServer, _ *sshtest.Screen) { server.stop() }, 1, ErrShutdown.Error() + "\r\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			server := startTestServer(t, Limits{})
			screen := server.openEchoScreen(server.connectGuest(clientIP))
			require.NotEmpty(t, screen.ListChangedModes())
			testCase.triggerExit(server, screen)
			result := screen.WaitForExit(t)
			assert.Equal(t, testCase.expectedStatus, result.ExitStatus)
			assert.Equal(t, testCase.expectedStderr, result.Stderr)
			assert.Empty(t, screen.ListChangedModes())
			assert.Contains(t, server.log.String(), testCase.expectedLog)
		})
	}
}

func TestHandlerPanicEndsOnlyItsSession(t *testing.T) {
	server := startTestServer(t, Limits{})
	client := server.connectGuest(clientIP)
	player := server.openEchoScreen(client)
	sshtest.AssertFailure(t, client.RunCommand(t, "panic"), "its log says what")
	requireKeysEchoed(t, player)
	assert.Contains(t, server.log.String(), "in the handler")
	assert.Contains(t, server.log.String(), "helpers_test.go", "stack trace")
}

func TestShutdownCompletesDespiteUnresponsiveClient(t *testing.T) {
	t.Parallel()
	server := startTestServer(t, Limits{})
	deadConn := server.dialTCP(clientIP)
	server.openEchoScreen(server.authenticateConn(deadConn, "ann"))
	deadConn.DiscardWrites()
	silentConn := server.dialTCP(clientIP)
	server.stop()
	readUntilClosed(silentConn)
	server.waitForNoClients()
}
