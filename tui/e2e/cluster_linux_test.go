package e2e

import (
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/lobby/room"
	"infection/lobby/store/storetest"
	"infection/tui/sshd/sshtest"
)

// takeoverPendingText is shown to a player while no node serves the room.
const takeoverPendingText = "Waiting for another to take over"

// TestCluster runs its subtests concurrently, regardless of -parallel, since they mostly wait for leases to expire.
func TestCluster(t *testing.T) {
	storetest.NewPostgresURL(t)
	if _, err := exec.LookPath("haproxy"); err != nil {
		t.Skip("HAProxy is not installed:", err)
	}
	var subtests sync.WaitGroup
	for name, runSubtest := range map[string]func(*testing.T, *clusterMatch){
		"play and admin commands across nodes": testPlayAndAdminCommandsAcrossNodes,
		"failover after owner is killed":       testFailoverAfterOwnerIsKilled,
		"failover fences frozen owner":         testFailoverFencesSuspendedOwner,
		"match survives rolling restart":       testMatchSurvivesRollingRestart,
		"match survives database outage":       testMatchSurvivesDatabaseOutage,
	} {
		subtests.Go(func() { t.Run(name, func(t *testing.T) { runSubtest(t, startTestCluster(t).startMatch()) }) })
	}
	subtests.Wait()
}

func testPlayAndAdminCommandsAcrossNodes(t *testing.T, m *clusterMatch) {
	assert.Equal(t, 2, m.fetchMetric(0, "players"), "players on the room's node")
	assert.Zero(t, m.fetchMetric(1, "players"), "players on the relaying node")
	bob := m.nodes[2].findPlayer("bob")
	assert.Equal(t, m.formatIP(playerOctet), bob.Address, "address after the balancer and the relay")
	assert.True(t, bob.IsGuest)
	status := m.nodes[2].fetchStatus()
	assert.Equal(t, 3, status.NodeCount)
	assert.Equal(t, 2, status.PlayerCount)
	for _, node := range m.nodes[1:] {
		assert.Equal(t, m.nodes[0].readHostKeyFingerprint(), node.readHostKeyFingerprint())
	}
	assertClientsCannotImpersonateNodeOrProxy(t, m)

	_, initialRow, _ := m.bob.FindText("flesh")
	m.bob.Resize(110, 40)
	m.waitUntil("the resize has moved bob's status row down", func() bool {
		_, row, _ := m.bob.FindText("flesh")
		return row > initialRow
	})
	m.nodes[2].runAsAdmin("say tea is ready")
	m.bob.WaitForText(t, "Admin: tea is ready")

	// Ann takes over her own seat through node 2, and an admin spectates from there.
	secondClient := m.connectViaBalancer(2, "ann", m.annKey)
	assert.Regexp(t, `room +`+m.code, secondClient.RunCommand(t, "whoami").Stdout)
	firstScreen := m.ann
	m.ann = m.openScreen(secondClient, "")
	m.ann.ClickText(t, "Take over the seat")
	assertDisconnected(t, firstScreen, "took over your seat")
	spectator := m.openScreen(m.nodes[2].admin, "watch")
	spectator.WaitForText(t, "with everything")
	m.playToVictory(1)
	spectator.WaitForText(t, "The humans win")
	m.assertResultStoredOnce()

	m.nodes[2].runAsAdmin("kick bob")
	assertDisconnected(t, m.bob, "An admin removed you")
	m.nodes[1].runAsAdmin("ban ann cheating")
	assertDisconnected(t, m.ann, "cheating")
	sshtest.AssertFailure(t, secondClient.RunCommand(t, "whoami"), "cheating")
}

// assertClientsCannotImpersonateNodeOrProxy asserts that the relay listener rejects every key but the cluster's, that
// the players' listener rejects relay channels, and that a PROXY header is ignored unless the balancer sends it.
func assertClientsCannotImpersonateNodeOrProxy(t *testing.T, m *clusterMatch) {
	hostKeyPEM, err := m.store.Secrets.LoadHostKey(t.Context())
	require.NoError(t, err)
	hostKey, err := ssh.ParsePrivateKey(hostKeyPEM)
	require.NoError(t, err)
	for name, offeredKeys := range map[string][]ssh.Signer{
		"no key": nil, "player key": {m.annKey}, "admin key": {m.env.adminKey}, "host key": {hostKey},
	} {
		_, err := m.dialFromPlayerIP(m.formatIP(1)+m.relayPort, "", sshtest.NewConfig("0", offeredKeys...))
		assert.ErrorContains(t, err, "unable to authenticate", name)
	}
	for _, channelType := range []string{"visit-1", "question-1"} {
		_, _, err := m.nodes[0].admin.OpenChannel(channelType, []byte(`{"About":"players"}`))
		assert.Error(t, err, channelType)
	}
	const forgedHeader = "PROXY TCP4 192.0.2.7 192.0.2.1 1024 22\r\n"
	eve, err := m.dialFromPlayerIP(m.nodes[0].address, forgedHeader, sshtest.NewConfig("eve"))
	require.NoError(t, err)
	acceptSuggestedName(t, m.openScreen(eve, ""))
	m.waitUntil("eve is listed with her real address", func() bool {
		return m.nodes[1].findPlayer("eve").Address == m.formatIP(playerOctet)
	})
}

func testFailoverAfterOwnerIsKilled(t *testing.T, m *clusterMatch) {
	savedTick := m.nodes[2].listRooms()[0].Tick
	killedAt := time.Now()
	m.nodes[0].kill()
	m.bob.WaitForText(t, takeoverPendingText)
	assert.Empty(t, m.bob.ListChangedModes(), "terminal modes during the wait")
	m.reconnectAnn(2)
	m.ann.WaitForText(t, takeoverPendingText)
	m.waitForMatchScreens()
	t.Log("failover took", time.Since(killedAt))
	ownerIndex := m.waitForOwner(0)
	m.requireMatchResumedFromTick(ownerIndex, savedTick)
	m.playToVictory(ownerIndex)
	m.assertResultStoredOnce()
}

func testFailoverFencesSuspendedOwner(t *testing.T, m *clusterMatch) {
	frozenNode, frozenScreen := m.nodes[0], m.ann
	frozenNode.sendSignal(syscall.SIGSTOP)
	m.bob.WaitForText(t, takeoverPendingText)
	m.reconnectAnn(2)
	m.waitForMatchScreens()
	m.playToVictory(m.waitForOwner(0))
	expectedFence := m.loadRoomEntry().Fence

	frozenNode.sendSignal(syscall.SIGCONT)
	frozenScreen.WaitForText(t, "Already playing") // ann's first session was redirected to the room's new node
	m.waitUntil("the resumed node has closed its copy of the room", func() bool { return m.fetchMetric(0, "rooms") == 0 })
	assert.Regexp(t, "lease lost.*discarding its writes.*"+m.code, frozenNode.log.String())
	frozenNode.stop() // a graceful stop makes the node attempt any database writes that it still has queued
	row := m.loadRoomEntry()
	assert.Equal(t, expectedFence, row.Fence)
	assert.NotContains(t, string(row.Listing), string(room.StagePlaying))
	m.assertResultStoredOnce()
}

// testMatchSurvivesRollingRestart restarts each node once, preferring the room's owner, so that the room changes owner
// at least twice.
func testMatchSurvivesRollingRestart(t *testing.T, m *clusterMatch) {
	annNodeIndex, bobNodeIndex := 0, 1
	for needsRestart := map[int]bool{0: true, 1: true, 2: true}; len(needsRestart) > 0; {
		ownerIndex := m.waitForOwner(-1)
		nodeIndex := ownerIndex
		for !needsRestart[nodeIndex] {
			nodeIndex = (nodeIndex + 1) % len(m.nodes)
		}
		delete(needsRestart, nodeIndex)
		tickBeforeStop := m.nodes[ownerIndex].listRooms()[0].Tick
		m.nodes[nodeIndex].stop()
		if nodeIndex == annNodeIndex {
			assertDisconnected(t, m.ann, "connect again")
			annNodeIndex = (nodeIndex + 1) % len(m.nodes)
			m.reconnectAnn(annNodeIndex)
		}
		if nodeIndex == bobNodeIndex {
			resumeCommand := waitForResumeCommand(t, m.bob)
			bobNodeIndex = (nodeIndex + 2) % len(m.nodes)
			m.bob = m.openScreen(m.connectViaBalancer(bobNodeIndex, "bob"), resumeCommand)
		}
		ownerIndex = m.waitForOwner(nodeIndex)
		m.waitUntil("the owner has loaded the room", func() bool { return m.fetchMetric(ownerIndex, "rooms") == 1 })
		m.requireMatchResumedFromTick(ownerIndex, tickBeforeStop)
		m.waitUntil("the match runs with both players", func() bool {
			return m.fetchMetric(ownerIndex, "players") == 2 && m.fetchMetric(ownerIndex, "rooms_playing") == 1
		})
		m.waitForMatchScreens()
		m.startNode(nodeIndex)
	}
	m.playToVictory(0)
	m.assertResultStoredOnce()
}

func testMatchSurvivesDatabaseOutage(t *testing.T, m *clusterMatch) {
	const (
		outageDuration = 20 * time.Second
		// observationDuration is longer than a room lease that was granted just before the outage.
		observationDuration = outageDuration + 6*time.Second
	)
	initialFence := m.loadRoomEntry().Fence
	m.databaseProxy.startOutage()
	startedAt := time.Now()
	defer time.AfterFunc(outageDuration, m.databaseProxy.endOutage).Stop()
	sshtest.AssertFailure(t, m.nodes[1].admin.RunCommand(t, "whoami"), "cannot use its database")
	for time.Since(startedAt) < observationDuration {
		initialTicks, initialBytes := m.fetchMetric(0, "tick_seconds_count"), m.bob.BytesWritten()
		m.waitUntil("bob has received another second of the match", func() bool {
			require.Equal(t, 1, m.fetchMetric(0, "rooms_playing"), "the match has paused")
			return m.fetchMetric(0, "tick_seconds_count") > initialTicks+30 && m.bob.BytesWritten() > initialBytes
		})
	}
	row := m.loadRoomEntry()
	assert.Equal(t, initialFence, row.Fence)
	assert.True(t, row.IsLeased)
	m.playToVictory(1)
	m.assertResultStoredOnce()
}

func TestCopyCommandMigratesSQLiteIntoCluster(t *testing.T) {
	databaseFlag := "--database=" + storetest.NewPostgresURL(t)
	t.Parallel()
	env := newTestEnv(t)
	annKey := env.createProfileWithKey("ann")
	standalone := env.startServer()
	standalone.connectAndEnterRoom("ann", annKey, "play --bots 1")
	code := standalone.findPlayer("ann").RoomCode
	sshtest.AssertFailure(t, env.runSubcommand("copy", databaseFlag), directoryInUseText)
	standalone.stop()
	sshtest.AssertFailure(t, env.runSubcommand("copy"), "--database")
	assert.Regexp(t, `^Copied \d+ rows`, env.runSubcommand("copy", databaseFlag).Stdout)
	sshtest.AssertFailure(t, env.runSubcommand("copy", databaseFlag), "not empty")

	node := newTestEnv(t).startServer(databaseFlag)
	node.connectAndEnterRoom("ann", annKey, "")
	assert.Equal(t, code, node.findPlayer("ann").RoomCode)
	assert.Equal(t, standalone.readHostKeyFingerprint(), node.readHostKeyFingerprint())
	nodeName := node.findBannerSubmatch(`Node +(\S+),`)
	newTestEnv(t).assertStartFails("give each node its own name", databaseFlag, "--node", nodeName)
}
