package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/lobby/room"
	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

// buildOpenSSHArgs returns the arguments, up to the host, with which OpenSSH connects as a guest without reading the
// user's configuration or keys. A prompt would fail, since there is no terminal. It skips the test without OpenSSH.
func (s *testServer) buildOpenSSHArgs(options ...string) []string {
	if _, err := exec.LookPath("ssh"); err != nil {
		s.t.Skip("OpenSSH is not installed")
	}
	host, port, _ := net.SplitHostPort(s.address)
	defaults := []string{
		"-F", "none", "-p", port, "-l", "ann", "-o", "IdentityAgent=none", "-o", "IdentityFile=none",
		"-o", "LogLevel=ERROR", "-o", "UserKnownHostsFile=" + os.DevNull, "-o", "StrictHostKeyChecking=no",
	}
	return slices.Concat(options, defaults, []string{host}) // OpenSSH uses the first value of each option
}

func TestOpenSSHRunsCommandsAndShowsRejectionReasons(t *testing.T) {
	t.Parallel()
	server := newTestEnv(t).startServer()
	whoami := runProgram(t, "ssh", append(server.buildOpenSSHArgs(), "whoami", "--json")...)
	assert.Contains(t, whoami.Stdout, `"guest":true`)
	sshtest.AssertFailure(t, runProgram(t, "ssh", server.buildOpenSSHArgs()...), "ssh -t")
	sshtest.AssertFailure(t, runProgram(t, "ssh", append(server.buildOpenSSHArgs("-s"), "sftp")...), "no files to copy")
	forwarding := runProgram(t, "ssh", server.buildOpenSSHArgs("-o", "LogLevel=INFO", "-W", server.address)...)
	assert.NotZero(t, forwarding.ExitStatus)
	assert.Contains(t, forwarding.Stderr, "forwards nothing")
}

// From version 9.5, OpenSSH also sends keystroke obfuscation packets among the keys that this test types.
func TestOpenSSHGameSessionRunsOverControlMaster(t *testing.T) {
	t.Parallel()
	server := newTestEnv(t).startServer()
	socketDirectory, err := os.MkdirTemp("", "ssh") // a path in t.TempDir is too long for a Unix socket
	require.NoError(t, err)
	defer os.RemoveAll(socketDirectory)
	socketPath := filepath.Join(socketDirectory, "s")
	master := newCommand(t, "ssh", server.buildOpenSSHArgs("-S", socketPath, "-M", "-N")...)
	require.NoError(t, master.Start())
	t.Cleanup(func() { _ = master.Wait() })
	sshtest.WaitUntil(t, "the control socket exists", func() bool {
		_, err := os.Stat(socketPath)
		return err == nil
	})

	screen := termtest.New(80, 24)
	client := newCommand(t, "ssh", append(server.buildOpenSSHArgs("-S", socketPath, "-tt"), "sandbox")...)
	client.Env = []string{"TERM=xterm-256color"}
	client.Stdout = screen
	stdin, err := client.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, client.Start())
	pressKeyUntil := func(key, description string, condition func() bool) {
		t.Helper()
		sshtest.WaitUntil(t, description, func() bool {
			_, err := stdin.Write([]byte(key))
			require.NoError(t, err)
			return condition()
		})
	}
	screen.WaitForText(t, "ann")
	pressKeyUntil(termtest.Enter, "ann is in the sandbox", func() bool { return server.findPlayer("ann").RoomCode != "" })
	initialX := server.findPlayer("ann").X
	pressKeyUntil("d", "ann has moved", func() bool { return server.findPlayer("ann").X > initialX })

	require.NoError(t, client.Process.Kill())
	_ = client.Wait()
	server.waitForSingleRoom("the room is paused", func(listing room.Listing) bool { return listing.IsPaused })
	result := runProgram(t, "ssh", server.buildOpenSSHArgs("-S", socketPath, "-O", "check")...)
	assert.Zero(t, result.ExitStatus, "the master connection must outlive its session: %+v", result)
}

func TestOpenSSHConnectsAfterSlowHostKeyConfirmation(t *testing.T) {
	t.Parallel()
	server := newTestEnv(t).startServer()
	askpassPath := filepath.Join(t.TempDir(), "askpass")
	// The script delays its answer to OpenSSH's prompt for 17 s, which exceeds the server's handshake timeout.
	const askpassScript = "#!/bin/sh\nsleep 17\necho yes\n"
	require.NoError(t, os.WriteFile(askpassPath, []byte(askpassScript), 0o700))
	client := newCommand(t, "ssh", append(server.buildOpenSSHArgs("-o", "StrictHostKeyChecking=ask"), "whoami")...)
	client.Env = []string{"SSH_ASKPASS=" + askpassPath, "SSH_ASKPASS_REQUIRE=force", "PATH=" + os.Getenv("PATH")}
	output, err := client.CombinedOutput()
	require.NoError(t, err)
	assert.Contains(t, string(output), "You are a guest")
}
