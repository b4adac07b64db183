package e2e

import (
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/sshd/sshtest"
)

func TestCommandLineScripts(t *testing.T) {
	t.Parallel()
	require.NoError(t, registerServerSources())
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("INFECTION_DATA", filepath.Join(env.WorkDir, "data"))
			env.Setenv("INFECTION_LISTEN", "127.0.0.1:0")
			env.Setenv("GORACE", raceOptions)
			return nil
		},
	})
}

func TestFirstStartPrintsBannerAndCreatesPrivateLockedDataDirectory(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	adminsPath := env.adminsPath()
	env.dataDirectory = filepath.Join(t.TempDir(), "new", "my data")
	server := env.startServer("--admins", adminsPath)
	_, port, _ := net.SplitHostPort(server.address)
	for _, expected := range []string{
		"ssh -p " + port + " 127.0.0.1\n", "--listen :" + port, "1 in " + adminsPath, env.dataDirectory,
	} {
		assert.Contains(t, server.banner.String(), expected)
	}
	paths, err := filepath.Glob(filepath.Join(env.dataDirectory, "*"))
	require.NoError(t, err)
	for _, path := range append(paths, env.dataDirectory) {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, "%s has mode %v", path, info.Mode())
	}

	samePortResult := runProgram(t, "infection", "--listen", server.address, "--data", t.TempDir())
	sshtest.AssertFailure(t, samePortResult, "cannot listen on "+server.address)
	env.assertStartFails(directoryInUseText)
	server.runAsAdmin("status")
}

func TestLimitAndPublicAddressFlagsTakeEffect(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	annKey, bobKey := env.createProfileWithKey("ann"), env.createProfileWithKey("bob")
	server := env.startServer("--max-connections=3", "--max-rooms=1", "--public-address=play.example.org:2200")
	server.connectAndEnterRoom("ann", annKey, "host").WaitForText(t, "ssh -t -p 2200 play.example.org join")
	sshtest.AssertFailure(t, server.connectClient("bob", bobKey).OpenScreen(t, "host").WaitForExit(t), "limit")
	sshtest.AssertFailure(t, server.connectClient("cat").RunCommand(t, "whoami"), "its limit is 3 connections")
	// Admins are exempt from --max-connections.
	waitForFirstFrame(t, server.connectClient("admin", env.adminKey).OpenScreen(t, ""))
}
