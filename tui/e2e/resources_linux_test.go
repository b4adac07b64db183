package e2e

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"infection/tui/sshd/sshtest"
)

func TestAdminKeepsSpectatingDuringFileDescriptorExhaustion(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer()
	server.connectAndEnterRoom("ann", env.createProfileWithKey("ann"), "sandbox")
	spectator := server.admin.OpenScreen(t, "watch")
	spectator.WaitForText(t, "with everything")

	pid := server.command.Process.Pid
	var originalLimit unix.Rlimit
	require.NoError(t, unix.Prlimit(pid, unix.RLIMIT_NOFILE, nil, &originalLimit))
	require.NoError(t, unix.Prlimit(pid, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 0, Max: originalLimit.Max}, nil))
	server.waitForLog("the admins file cannot be read")
	require.NoError(t, unix.Prlimit(pid, unix.RLIMIT_NOFILE, &originalLimit, nil))
	server.runAsAdmin("say still watching")
	spectator.WaitForText(t, "Admin: still watching")
	spectator.WaitForText(t, "with everything")
}

func TestFPSLimitFallsUnderCPUQuota(t *testing.T) {
	t.Parallel()
	server := newTestEnv(t).startServer(metricsFlag)
	server.connectLoadClients(buildShortLoadFlags("--players=8", "--size=1", "--do=stand", "--sample=0")...)
	sshtest.WaitUntil(t, "the FPS limit has fallen", func() bool {
		// SIGSTOP and SIGCONT emulate a CPU quota under which the server runs for 20% of each 250 ms.
		server.sendSignal(syscall.SIGSTOP)
		time.Sleep(200 * time.Millisecond)
		server.sendSignal(syscall.SIGCONT)
		time.Sleep(50 * time.Millisecond)
		return server.scrapeMetrics()["infection_frame_rate_limit"] < 20
	})
}
