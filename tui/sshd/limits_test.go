package sshd

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"

	"infection/tui/sshd/sshtest"
)

func TestConnectionLimitRejectsPlayersButNotAdmins(t *testing.T) {
	server := startTestServer(t, Limits{MaxConnections: 2})
	first := server.connectGuest(clientIP)
	server.openEchoScreen(first)
	server.openEchoScreen(server.connectGuest("192.0.2.2"))
	sshtest.AssertFailure(t, server.connectGuest("192.0.2.3").RunCommand(t, "id"), "full: its limit is 2 connections")
	sshtest.AssertFailure(t, first.RunCommand(t, "id"), "full: its limit is 2 connections")
	admin := server.authenticateConn(server.dialTCP(clientIP), "ann", server.adminKey)
	server.openEchoScreen(admin)

	admin.Close()
	first.Close()
	server.waitForStats("both clients are unregistered", func(stats Stats) bool {
		return stats.SessionCount == 1 && stats.ConnectionCount == 1
	})
	server.openEchoScreen(server.connectGuest("192.0.2.3"))
	assert.Equal(t, int64(2), server.CollectStats().Rejections[rejectedServerFull])
}

func TestPerAddressLimitGroupsIPv6ByPrefix(t *testing.T) {
	server := startTestServer(t, Limits{MaxPerAddress: 2})
	server.openEchoScreen(server.connectGuest("2001:db8::1"))
	server.openEchoScreen(server.connectGuest("2001:db8::2"))
	sshtest.AssertFailure(t, server.connectGuest("2001:db8::ffff:3").RunCommand(t, "id"), "your address: the limit is 2")
	server.openEchoScreen(server.connectGuest("2001:db8:0:1::1"))
	server.openEchoScreen(server.authenticateConn(server.dialTCP("2001:db8::4"), adminUser, server.adminKey))
}

func TestSilentConnectionsAreEvictedAndDoNotBlockPlayers(t *testing.T) {
	for name, chooseSourceIP := range map[string]func(index int) string{
		"one address":    func(int) string { return clientIP },
		"many addresses": func(index int) string { return fmt.Sprintf("2001:db8:%x::1", index) },
	} {
		t.Run(name, func(t *testing.T) {
			server := startTestServer(t, Limits{MaxConnections: 100, MaxPerAddress: 64})
			var silentConns []net.Conn
			for i := range 400 {
				conn := server.dialTCP(chooseSourceIP(i))
				_, err := conn.Read(make([]byte, 1))
				require.NoError(t, err)
				if i%4 == 0 {
					fmt.Fprint(conn, strings.Repeat("GET / HTTP/1.1\x1b[2J", 50))
				}
				silentConns = append(silentConns, conn)
			}
			assert.LessOrEqual(t, server.CollectStats().HandshakeCount, 128)
			player := server.openEchoScreen(server.connectGuest(clientIP))

			server.advanceClockBy(handshakeTimeoutSeconds)
			for _, conn := range silentConns {
				readUntilClosed(conn)
			}
			requireKeysEchoed(t, player)
			server.stop()
			log := server.log.String()
			assert.LessOrEqual(t, strings.Count(log, "\n"), 2, "line count of the log:\n%s", log)
			assert.Contains(t, log, "dropped.slow_handshake=")
		})
	}
}

// exhaustLimiter reserves so many tokens that limiter allows nothing for the rest of the test.
func exhaustLimiter(limiter *rate.Limiter) {
	for range 10000 {
		limiter.Reserve()
	}
}

func TestKeyExchangeRateLimitRejectsWithReason(t *testing.T) {
	server := startTestServer(t, Limits{MaxPerAddress: 16})
	server.connectGuest(clientIP)
	exhaustLimiter(server.registry.listConns()[0].addressState.keyExchangeLimiter)
	_, err := sshtest.NewClient(t, server.dialTCP(clientIP), sshtest.NewConfig("ann"))
	assert.ErrorContains(t, err, "the limit is 4 a second")
	server.openEchoScreen(server.connectGuest("192.0.2.2"))
}

func TestTerminalRateLimitDelaysTerminalsButNotCommands(t *testing.T) {
	server := startTestServer(t, Limits{MaxPerAddress: 16})
	client := server.connectGuest(clientIP)
	exhaustLimiter(server.registry.listConns()[0].addressState.terminalLimiter)
	delayed := client.OpenScreen(t, "")
	server.openEchoScreen(server.connectGuest("192.0.2.2"))
	result := client.RunCommand(t, "id")
	assert.Zero(t, result.ExitStatus, result.Stderr)
	assert.Zero(t, delayed.BytesWritten())
	server.stop()
	sshtest.AssertFailure(t, delayed.WaitForExit(t), "shutting down")
}

func TestOversizedHandshakeIsDropped(t *testing.T) {
	server := startTestServer(t, Limits{})
	_, err := sshtest.NewClient(t, server.dialTCP(clientIP), sshtest.NewConfig(strings.Repeat("a", 200<<10)))
	assert.Error(t, err, "user name of 200 KiB")
	server.waitForStats("the drop is counted", func(stats Stats) bool { return stats.Drops[droppedFlood] == 1 })
}

func TestInputRateLimitThrottlesOnlyFloodingConnection(t *testing.T) {
	server := startTestServer(t, Limits{})
	abuser := server.openEchoScreen(server.connectGuest(clientIP))
	addressLimiter := server.registry.listConns()[0].addressState.inputLimiter
	for range 1000 { // reserves enough tokens to exhaust the address's input rate limiter for hours
		addressLimiter.ReserveN(time.Now(), addressBurstBytes/2)
	}
	initialTokens := addressLimiter.TokensAt(time.Time{})
	abuser.PasteText(strings.Repeat("x", 1<<20))
	abuser.SendKeys("z")
	sshtest.WaitUntil(t, "the paste waits for the address's limiter", func() bool {
		return addressLimiter.TokensAt(time.Time{}) != initialTokens
	})

	requireKeysEchoed(t, server.openEchoScreen(server.connectGuest(clientIP)))
	assert.NotContains(t, abuser.Text(), "z;", "the paste was read without throttling")
	for _, c := range server.registry.listConns() {
		c.Close()
	}
}

func TestSessionsPerConnectionAreLimited(t *testing.T) {
	client := startTestServer(t, Limits{}).connectGuest(clientIP)
	for range maxSessionsPerConn {
		client.OpenSession(t)
	}
	_, err := client.NewSession()
	assert.ErrorContains(t, err, "at most 8 sessions")
}

func TestRequestFloodDropsOnlyItsConnection(t *testing.T) {
	for name, sendMessage := range map[string]func(sshtest.Client, ssh.Channel) error{
		"channels": func(client sshtest.Client, _ ssh.Channel) error {
			go func() { _, _, _ = client.OpenChannel("direct-tcpip", nil) }()
			_, _, err := client.SendRequest("x", true, nil)
			return err
		},
		"global requests": func(client sshtest.Client, _ ssh.Channel) error {
			_, _, err := client.SendRequest("tcpip-forward", false, nil)
			return err
		},
		"environment variables": func(_ sshtest.Client, channel ssh.Channel) error {
			_, err := channel.SendRequest("env", false, ssh.Marshal(struct{ Name, Value string }{"A", "b"}))
			return err
		},
		"stderr data": func(_ sshtest.Client, channel ssh.Channel) error {
			_, err := channel.Stderr().Write([]byte{0})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := startTestServer(t, Limits{})
			player := server.openEchoScreen(server.connectGuest(clientIP))
			abuser := server.connectGuest(clientIP)
			channel, _, err := abuser.OpenChannel("session", nil)
			for err == nil {
				err = sendMessage(abuser, channel)
			}
			requireKeysEchoed(t, player)
			assert.Equal(t, int64(1), server.CollectStats().Drops[droppedFlood])
		})
	}
}

// countOpenDescriptors returns the process's file descriptor count, or 0 on a system without /proc.
func countOpenDescriptors() int {
	entries, _ := os.ReadDir("/proc/self/fd")
	return len(entries)
}

// connectAndResetOnCleanup opens a connection that is reset when t ends. index selects its source address and its final
// state: a running shell, an open session, a partial handshake, or no data.
func connectAndResetOnCleanup(t *testing.T, address string, index int) {
	conn := dialWithProxyHeader(t, address, fmt.Sprintf("2001:db8:%x::1", index))
	require.NoError(t, conn.Conn.(*net.TCPConn).SetLinger(0))
	switch {
	case index%10 < 2:
		client, err := sshtest.NewClient(t, conn, sshtest.NewConfig("ann"))
		require.NoError(t, err)
		session := client.OpenSession(t)
		if index%10 == 0 {
			require.NoError(t, session.RequestPty("xterm", 40, 120, nil))
			require.NoError(t, session.Shell())
		}
	case index%2 == 0:
		fmt.Fprint(conn, "SSH-2.0-gone\r\n\x00\x00\x01")
	}
}

func TestConnectionResetsLeakNoResources(t *testing.T) {
	server := startTestServer(t, Limits{})
	warmUpClient := server.connectGuest(clientIP)
	server.openEchoScreen(warmUpClient).Close()
	warmUpClient.Close()
	server.waitForNoClients()
	initialGoroutines := goleak.IgnoreCurrent()
	initialDescriptors := countOpenDescriptors()
	initialHeapBytes := measureHeapBytes()

	for i := range 1000 {
		// The subtest's cleanup releases the client's resources.
		t.Run("reset", func(t *testing.T) { connectAndResetOnCleanup(t, server.address, i) })
	}
	server.waitForNoClients()
	sshtest.WaitUntil(t, "the goroutines have exited", func() bool { return goleak.Find(initialGoroutines) == nil })
	sshtest.WaitUntil(t, "the descriptors are closed", func() bool { return countOpenDescriptors() <= initialDescriptors })
	server.advanceClockBy(1)
	server.registry.mu.Lock()
	defer server.registry.mu.Unlock()
	assert.LessOrEqual(t, measureHeapBytes()-initialHeapBytes, 4<<20, "heap growth in bytes")
	assert.Empty(t, server.registry.addresses)
}
