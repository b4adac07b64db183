package e2e

import (
	"crypto/ed25519"
	"encoding/json"
	"encoding/pem"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/game/rules"
	"infection/lobby/loadtest"
	"infection/lobby/room"
	"infection/tui/sshd/sshtest"
)

// connectLoadClients connects the clients of `infection load` with flags, in this process, until the test ends.
func (s *testServer) connectLoadClients(flags ...string) *loadtest.ClientPool {
	s.t.Helper()
	var command loadtest.Command
	_, err := kong.Must(&command).Parse(append(flags, s.address))
	require.NoError(s.t, err)
	pool, err := command.ConnectClients(s.t.Context(), io.Discard)
	require.NoError(s.t, err)
	s.t.Cleanup(pool.Close)
	return pool
}

// buildShortLoadFlags prepends to flags the flags for a 300 ms measurement in which every client measures latency.
func buildShortLoadFlags(flags ...string) []string {
	return append([]string{"--duration=300ms", "--warm-up=0", "--window=80x24", "--sample=100"}, flags...)
}

func measureLoad(t *testing.T, pool *loadtest.ClientPool) *loadtest.Report {
	t.Helper()
	report, err := pool.RunMeasurement(t.Context())
	require.NoError(t, err)
	return report
}

func assertAllClientsConnected(t *testing.T, report *loadtest.Report) {
	t.Helper()
	assert.Equal(t, report.ClientCount, report.ActiveCount, "connected clients in:\n%v", report)
	assert.Empty(t, report.Rejections)
	assert.Empty(t, report.Drops)
}

// latencySelector returns some of a report's latency statistics.
type latencySelector func(report *loadtest.Report) []loadtest.DurationStats

func selectFrameGap(report *loadtest.Report) []loadtest.DurationStats {
	return []loadtest.DurationStats{report.FrameGap}
}

// waitForLatencySamples repeats measurements until each statistic from selectLatencies has had a sample.
func waitForLatencySamples(t *testing.T, pool *loadtest.ClientPool, selectLatencies latencySelector) {
	t.Helper()
	sampledIndices := map[int]bool{}
	sshtest.WaitUntil(t, "each latency has a sample", func() bool {
		report := measureLoad(t, pool)
		assertAllClientsConnected(t, report)
		latencies := selectLatencies(report)
		for i, latency := range latencies {
			if latency.Count > 0 {
				sampledIndices[i] = true
			}
		}
		return len(sampledIndices) == len(latencies)
	})
}

func TestLoadClientsPlayEachModeAndMeasureLatency(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"infection", "sandbox", "survival", "arena"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			server := newTestEnv(t).startServer()
			pool := server.connectLoadClients(buildShortLoadFlags("--players=2", "--size=1", "--do=stand", "--mode", mode)...)
			server.waitForSingleRoom("both clients are playing", func(listing room.Listing) bool {
				return string(listing.Mode) == mode && listing.PlayerCount == 2 &&
					listing.Stage == room.StagePlaying && listing.IsPublic
			})
			waitForLatencySamples(t, pool, func(report *loadtest.Report) []loadtest.DurationStats {
				if mode == "arena" { // arena mode has no movement latency measurement
					return []loadtest.DurationStats{report.CursorLatency, report.FrameGap}
				}
				return []loadtest.DurationStats{report.MoveLatency, report.CursorLatency, report.FrameGap}
			})
		})
	}
}

func TestLoadClientsMeasureMenuAndChatLatency(t *testing.T) {
	t.Parallel()
	server := newTestEnv(t).startServer()
	browsePool := server.connectLoadClients(buildShortLoadFlags("--players=2", "--do=browse", "--term=vt100")...)
	roomsPool := server.connectLoadClients(buildShortLoadFlags("--players=2", "--do=rooms")...)
	chatPool := server.connectLoadClients(buildShortLoadFlags("--players=4", "--do=chat")...)
	waitForLatencySamples(t, chatPool, func(report *loadtest.Report) []loadtest.DurationStats {
		return []loadtest.DurationStats{report.MenuLatency, report.ChatLatency}
	})
	for _, pool := range []*loadtest.ClientPool{browsePool, roomsPool} {
		waitForLatencySamples(t, pool, func(report *loadtest.Report) []loadtest.DurationStats {
			return []loadtest.DurationStats{report.MenuLatency}
		})
	}
}

// addAdminWithKeyFile adds a second admin, and returns the path of its private key.
func (e *testEnv) addAdminWithKeyFile() string {
	_, private, err := ed25519.GenerateKey(nil)
	require.NoError(e.t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	require.NoError(e.t, err)
	key, err := ssh.NewSignerFromKey(private)
	require.NoError(e.t, err)
	e.writeAdminsFile(e.adminKey, key)
	path := filepath.Join(e.t.TempDir(), "key")
	require.NoError(e.t, os.WriteFile(path, pem.EncodeToMemory(block), 0o600))
	return path
}

func TestLoadClientsResumeAndSpectateSimulatedMatches(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	adminKeyPath := env.addAdminWithKeyFile()
	simulateArgs := []string{"simulate", "--checkpoints", env.dataDirectory, "--at=20s", "--matches=2", "--seed=5"}
	result := runProgram(t, "infection", simulateArgs...)
	require.Zero(t, result.ExitStatus, result.Stderr)
	assert.Contains(t, result.Stdout, "load --resume --seed 5 --players 4")
	sshtest.AssertFailure(t, runProgram(t, "infection", simulateArgs...), "has rooms already")

	server := env.startServer()
	server.connectLoadClients(buildShortLoadFlags("--resume", "--seed=5", "--players=4", "--rate=0")...)
	sshtest.WaitUntil(t, "both matches have resumed without bots", func() bool {
		rooms := server.listRooms()
		return len(rooms) == 2 && min(rooms[0].Tick, rooms[1].Tick) > 20*rules.Second &&
			rooms[0].BotCount+rooms[1].BotCount == 0
	})
	watchFlags := buildShortLoadFlags("--players=2", "--do=watch", "--admin-key", adminKeyPath)
	waitForLatencySamples(t, server.connectLoadClients(watchFlags...), selectFrameGap)
}

func TestLoadClientsPlayConsecutiveMatchesAndWatchReplays(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer(env.writeRulesFile("[clock]\ntruce = 2\ncollapse = 2\ncollapse_time = 1\n"))
	server.connectLoadClients(buildShortLoadFlags("--players=2", "--size=1", "--do=run", "--sample=0")...)
	sshtest.WaitUntil(t, "two matches have ended", func() bool {
		return len(sshtest.RunJSON[[]struct{}](t, server.admin, "replays --json")) >= 2
	})
	replayPool := server.connectLoadClients(buildShortLoadFlags("--players=2", "--do=replay")...)
	waitForLatencySamples(t, replayPool, selectFrameGap)
}

func TestLoadCommandReportsRejectedClients(t *testing.T) {
	t.Parallel()
	server := newTestEnv(t).startServer("--max-connections=5", metricsFlag)
	// The admin's connection counts against --max-connections only after its first session, so run a command.
	require.Empty(t, server.listRooms())
	flags := buildShortLoadFlags("--players=6", "--do=idle", "--json", "--server-metrics", server.readMetricsAddress())
	result := runProgram(t, "infection", append([]string{"load", server.address}, flags...)...)
	assert.NotZero(t, result.ExitStatus)
	assert.Regexp(t, `\d of 6 clients were refused or dropped`, result.Stderr)

	var report loadtest.Report
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report))
	rejectedCount := 0
	for reason, count := range report.Rejections {
		assert.Contains(t, reason, "the server is full")
		rejectedCount += count
	}
	assert.Equal(t, 2, rejectedCount)
	assert.Equal(t, 6-rejectedCount, report.ActiveCount)
	assert.GreaterOrEqual(t, report.Server.Rejections["connections"], rejectedCount)
	assert.NotZero(t, report.Server.ResidentMiB)
}
