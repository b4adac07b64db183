package sshd

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/sshd/sshtest"
)

func TestStallTimeoutDropsClientThatStopsReading(t *testing.T) {
	server := startTestServer(t, Limits{})
	player := server.openEchoScreen(server.connectGuest(clientIP))
	stalledClient := server.connectGuest(clientIP)
	session := stalledClient.OpenSession(t)
	_, err := session.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, session.Start("frames "+strings.Repeat("x", 2000)))

	// The stalled client's SSH library still answers keepalives.
	for conns := server.registry.listConns(); server.CollectStats().Drops[droppedStalled] == 0; {
		server.advanceClockBy(1, conns...)
	}
	_ = stalledClient.Wait()
	requireKeysEchoed(t, player)
	assert.Contains(t, server.log.String(), "cause=stalled address="+clientIP)
}

func TestKeepaliveTimeoutDropsUnresponsiveButNotIdleClient(t *testing.T) {
	server := startTestServer(t, Limits{})
	idlePlayer := server.openEchoScreen(server.connectGuest(clientIP))
	responsiveConns := server.registry.listConns()
	deadConn := server.dialTCP(clientIP)
	deadClient := server.authenticateConn(deadConn, "ann")
	deadClient.RunCommand(t, "id")
	server.waitForStats("the command's session has ended", func(stats Stats) bool { return stats.SessionCount == 1 })
	deadConn.DiscardWrites()

	server.advanceClockBy(keepaliveIntervalSeconds, responsiveConns...)
	require.Equal(t, 2, server.CollectStats().ConnectionCount, "before the timeout")
	server.advanceClockBy(2*stallTimeoutSeconds, responsiveConns...)
	_ = deadClient.Wait()
	requireKeysEchoed(t, idlePlayer)
	drops := server.CollectStats().Drops
	assert.Equal(t, int64(1), drops[droppedKeepaliveTimeout])
	assert.Zero(t, drops[droppedStalled])
}

func TestConnectionWithoutSessionsStaysOpenUntilUnusedTimeout(t *testing.T) {
	server := startTestServer(t, Limits{})
	client := server.connectGuest(clientIP)
	_, _, err := client.SendRequest(keepaliveRequest, true, nil)
	require.NoError(t, err)
	server.advanceClockBy(2*handshakeTimeoutSeconds, server.registry.listConns()...)
	for range 2 {
		server.openEchoScreen(client).Session.Close()
		server.waitForStats("the session has ended", func(stats Stats) bool {
			return stats.SessionCount == 0 && stats.ConnectionCount == 1
		})
	}
	conns := server.registry.listConns()
	sshtest.WaitUntil(t, "the session is removed from its connection", func() bool { return !conns[0].hasSession() })
	server.advanceClockBy(unusedTimeoutSeconds+1, conns...)
	_ = client.Wait()
	assert.Equal(t, int64(1), server.CollectStats().Drops[droppedUnused])
}

func TestHandshakeTimeoutDropsSessionWithoutCommand(t *testing.T) {
	server := startTestServer(t, Limits{})
	client := server.connectGuest(clientIP)
	client.RunCommand(t, "id")
	server.waitForStats("the first session has ended", func(stats Stats) bool { return stats.SessionCount == 0 })
	client.OpenSession(t)
	server.advanceClockBy(handshakeTimeoutSeconds+1, server.registry.listConns()...)
	_ = client.Wait()
	assert.Equal(t, int64(1), server.CollectStats().Drops[droppedHandshakeTimeout])
}
