package e2e

import (
	"flag"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/lobby/loadtest"
	"infection/lobby/loadtest/faultclient"
	"infection/tui/sshd/sshtest"
)

var (
	soakDuration = flag.Duration("soak", 0, "run TestSoak with abusive clients for this long (15m is usual)")
	soakBaseline = flag.Duration("soak.quiet", 3*time.Minute, "the duration of TestSoak's baseline run")
	soakPlayers  = flag.Int("soak.players", 200, "the number of normal players in TestSoak")
	soakSources  = flag.Int("soak.addresses", 2, "the abusive clients' addresses, besides one shared with players")
	soakFilter   = flag.String("soak.only", "", "run only the abusive client types whose names contain this")
	soakCPUs     = flag.String("soak.cpus", "", "the CPUs of TestSoak's server, in the format of taskset -c")
)

const (
	playerNetwork    = "127.0.1.0/28" // the load clients' source addresses; all of 127/8 is loopback on Linux
	allModesFlag     = "--mode=infection,survival,arena,sandbox"
	maxResidentBytes = 1 << 30
)

// soakServer is a server with the default limits and with metrics.
type soakServer struct {
	*testServer
	adminKey ssh.Signer
}

func startSoakServer(t *testing.T) soakServer {
	env := newTestEnv(t)
	return soakServer{env.startServer(metricsFlag), env.adminKey}
}

// connectPlayers connects load clients from playerNetwork, which play all modes.
func (s soakServer) connectPlayers(flags ...string) *loadtest.ClientPool {
	s.t.Helper()
	flags = append(flags, allModesFlag, "--from", playerNetwork, "--server-metrics", s.readMetricsAddress())
	return s.connectLoadClients(flags...)
}

// startAbusiveClients starts one set of abusive clients at an address in playerNetwork, and one set at each of
// extraAddressCount addresses from 127.0.0.2 upwards.
func (s soakServer) startAbusiveClients(extraAddressCount int) *faultclient.Pool {
	sources := []netip.Addr{netip.MustParsePrefix(playerNetwork).Addr()}
	for i := range extraAddressCount {
		sources = append(sources, netip.AddrFrom4([4]byte{127, 0, 0, byte(2 + i)}))
	}
	abusiveClients, err := faultclient.Start(s.t.Context(), netip.MustParseAddrPort(s.address), *soakFilter, sources...)
	require.NoError(s.t, err)
	s.t.Cleanup(abusiveClients.Stop)
	return abusiveClients
}

type resourceUsage struct{ goroutineCount, descriptorCount, heapKiB int }

// isWithinBaseline reports whether u is at most baseline, plus a margin for the database's pooled connections and their
// files, and for maps that do not shrink.
func (u resourceUsage) isWithinBaseline(baseline resourceUsage) bool {
	const descriptorMargin, heapMarginKiB = 8, 2 << 10
	return u.goroutineCount <= baseline.goroutineCount &&
		u.descriptorCount <= baseline.descriptorCount+descriptorMargin &&
		u.heapKiB <= baseline.heapKiB+heapMarginKiB
}

func (s soakServer) fetchPprofProfile(query string) string {
	_, body := fetchURL(s.t, "http://"+s.readMetricsAddress()+"/debug/pprof/"+query)
	return body
}

// measureResourceUsage returns the server's resource usage after two GC cycles, which empty each sync.Pool. The heap
// size comes from the heap profile, because the metrics would include the megabytes of garbage from writing that
// profile.
func (s soakServer) measureResourceUsage() resourceUsage {
	s.fetchPprofProfile("heap?gc=1")
	heapBytes := parseNumberAfter(s.t, "# HeapAlloc =", s.fetchPprofProfile("heap?gc=1&debug=1"))
	metrics := s.scrapeMetrics()
	return resourceUsage{int(metrics["go_goroutines"]), int(metrics["process_open_fds"]), heapBytes >> 10}
}

func (s soakServer) readPeakResidentBytes() int {
	status := readTextFile(s.t, fmt.Sprintf("/proc/%d/status", s.command.Process.Pid))
	return parseNumberAfter(s.t, "VmHWM:", status) << 10
}

// parseNumberAfter returns the integer that follows label in text.
func parseNumberAfter(t *testing.T, label, text string) int {
	number, err := strconv.Atoi(regexp.MustCompile(label + `\s*(\d+)`).FindStringSubmatch(text)[1])
	require.NoError(t, err)
	return number
}

// resetToIdle reconnects the admin, waits for the other clients to disconnect, and closes the rooms, which would
// otherwise reserve those clients' seats for half an hour.
func (s soakServer) resetToIdle() {
	s.t.Helper()
	s.admin.Close() // in a long run, the server has closed this connection as idle
	s.admin = s.connectClient("admin", s.adminKey)
	sshtest.WaitUntil(s.t, "only the admin is connected", func() bool {
		metrics := s.scrapeMetrics()
		return metrics["infection_connections"]+metrics["infection_handshakes"] == 1
	})
	sshtest.WaitUntil(s.t, "all rooms are closed", func() bool {
		rooms := s.listRooms()
		for _, room := range rooms {
			s.admin.RunCommand(s.t, "close "+room.Code) // the command fails harmlessly if the room has just closed
		}
		return len(rooms) == 0
	})
}

// resetAndAssertNoLeaks calls resetToIdle, asserts that the server's usage returns to baseline within a minute, and
// returns the last usage.
func (s soakServer) resetAndAssertNoLeaks(baseline resourceUsage) (usage resourceUsage) {
	s.t.Helper()
	s.resetToIdle()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		usage = s.measureResourceUsage()
		if usage.isWithinBaseline(baseline) {
			return usage
		}
	}
	s.t.Errorf("usage %+v exceeds the baseline %+v:\n%s", usage, baseline, s.fetchPprofProfile("goroutine?debug=1"))
	return usage
}

func TestAbusiveClientsNeitherStarvePlayersNorLeakResources(t *testing.T) {
	t.Parallel()
	server := startSoakServer(t)
	flags := []string{"--players=8", "--size=1", "--do=run", "--window=80x24", "--duration=100ms", "--warm-up=0"}
	server.connectPlayers(flags...).Close() // a warm-up run fills the server's caches before the baseline is measured
	server.resetToIdle()
	baseline := server.measureResourceUsage()

	players := server.connectPlayers(flags...)
	abusiveClients := server.startAbusiveClients(1)
	sshtest.WaitUntil(t, "each abusive client type has acted twice", func() bool {
		for _, actionCount := range abusiveClients.CountActions() {
			if actionCount < 2 {
				return false
			}
		}
		return true
	})
	const minFramesPerPlayer = 5
	for i, initialFrames := range players.ListFrameCounts() {
		sshtest.WaitUntil(t, fmt.Sprint("player ", i, " has received frames"), func() bool {
			return players.ListFrameCounts()[i] >= initialFrames+minFramesPerPlayer
		})
	}
	assertAllClientsConnected(t, measureLoad(t, players))
	abusiveClients.Stop()
	players.Close()
	server.resetAndAssertNoLeaks(baseline)
}

// TestSoak compares a long run under abusive clients with a baseline run, and checks frame gaps, peak memory and leaks.
func TestSoak(t *testing.T) {
	if *soakDuration == 0 {
		t.Skip("run it with: go test ./tui/e2e -run TestSoak -v -timeout 30m -soak 15m")
	}
	server := startSoakServer(t)
	if *soakCPUs != "" {
		require.NoError(t, newCommand(t, "taskset", "-acp", *soakCPUs, strconv.Itoa(server.command.Process.Pid)).Run())
	}
	connectPlayers := func(duration time.Duration) *loadtest.ClientPool {
		return server.connectPlayers(fmt.Sprint("--players=", *soakPlayers), "--duration", duration.String(), "--rate=50")
	}
	initialUsage := server.measureResourceUsage()

	players := connectPlayers(*soakBaseline)
	baselineReport := measureLoad(t, players)
	players.Close()
	t.Logf("Baseline:\n%v", baselineReport)
	server.resetToIdle()
	baselineUsage := server.measureResourceUsage()

	players = connectPlayers(*soakDuration)
	abusiveClients := server.startAbusiveClients(*soakSources)
	abuseReport := measureLoad(t, players)
	abusiveClients.Stop()
	players.Close()
	t.Logf("With abusive clients:\n%v\nTheir action counts: %v", abuseReport, abusiveClients.CountActions())
	finalUsage := server.resetAndAssertNoLeaks(baselineUsage)
	peakBytes := server.readPeakResidentBytes()
	frameGapRatio := abuseReport.FrameGap.P99 / baselineReport.FrameGap.P99
	t.Logf("Usage: initial %+v; after the baseline run %+v; final %+v", initialUsage, baselineUsage, finalUsage)
	t.Logf("Peak resident memory %d MiB; p99 frame gap %.2f times the baseline", peakBytes>>20, frameGapRatio)

	assertAllClientsConnected(t, baselineReport)
	assertAllClientsConnected(t, abuseReport)
	assert.LessOrEqual(t, frameGapRatio, 1.5, "p99 frame gap relative to the baseline")
	assert.LessOrEqual(t, peakBytes, maxResidentBytes, "peak resident bytes")
}
