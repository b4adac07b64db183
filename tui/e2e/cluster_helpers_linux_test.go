package e2e

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/game"
	"infection/keys"
	"infection/keys/logtest"
	"infection/lobby/room"
	"infection/lobby/store"
	"infection/lobby/store/storetest"
	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

// The last octets of the addresses in a testCluster's network. The nodes have 1 to 3, as in docs/cluster.md.
const (
	balancerOctet = 10
	playerOctet   = 77
)

// clusterTimeout bounds the waits of cluster tests, which may include the expiry of a lease.
const clusterTimeout = time.Minute

// testCluster is three nodes behind HAProxy, with their own database schema and their own /24 of the loopback network.
type testCluster struct {
	t             *testing.T
	env           *testEnv // holds the admins file that all nodes share
	databaseURL   string   // the URL of PostgreSQL itself, which bypasses databaseProxy
	store         *store.Store
	databaseProxy *databaseProxy // forwards the nodes' database connections, and injects faults
	networkPrefix string         // the first three octets of the cluster's IP addresses, such as "127.5.9."
	sharedFlags   []string
	nodes         []*testServer // each node's name is its index in this slice

	balancerPort, sshPort, relayPort, metricsPort string // port suffixes, such as ":2222"
}

func startTestCluster(t *testing.T) *testCluster {
	databaseURL := storetest.NewPostgresURL(t)
	c := &testCluster{
		t: t, env: newTestEnv(t), databaseURL: databaseURL, store: storetest.Open(t, databaseURL),
		networkPrefix: fmt.Sprintf("127.%d.%d.", 1+rand.N(250), rand.N(250)),
		nodes:         make([]*testServer, 3),
	}
	var proxiedURL string
	c.databaseProxy, proxiedURL = startDatabaseProxy(t, databaseURL)
	c.sharedFlags = []string{
		"--database", proxiedURL, "--admins", c.env.adminsPath(), "--proxy-protocol", c.formatIP(balancerOctet),
		"--max-fps=5", c.env.writeRulesFile(quickWinRules),
	}
	c.chooseFreePorts()
	for i := range c.nodes {
		c.startNode(i)
	}
	c.startBalancer()
	return c
}

func (c *testCluster) formatIP(lastOctet int) string {
	return c.networkPrefix + strconv.Itoa(lastOctet)
}

func (c *testCluster) chooseFreePorts() {
	for _, port := range []*string{&c.balancerPort, &c.sshPort, &c.relayPort, &c.metricsPort} {
		listener, err := net.Listen("tcp", c.formatIP(1)+":0")
		require.NoError(c.t, err)
		defer listener.Close() // keep each port bound until all are chosen, so that the ports differ
		*port = ":" + strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
}

// startNode starts, or restarts, the node at nodeIndex with an empty data directory.
func (c *testCluster) startNode(nodeIndex int) {
	nodeEnv := &testEnv{t: c.t, dataDirectory: c.t.TempDir(), adminKey: c.env.adminKey}
	ip := c.formatIP(nodeIndex + 1)
	nodeFlags := []string{
		"--node", strconv.Itoa(nodeIndex), "--listen", ip + c.sshPort, "--relay-listen", ip + c.relayPort,
		"--metrics", ip + c.metricsPort,
	}
	c.nodes[nodeIndex] = nodeEnv.startServer(append(nodeFlags, c.sharedFlags...)...)
	// The connections metric counts a connection without a session up to 1 s late, which connectViaBalancer would
	// mistake for its own connection. Running a command gets the admin's connection counted now.
	c.nodes[nodeIndex].runAsAdmin("whoami")
}

// startBalancer runs HAProxy with the configuration in docs/cluster.md, changing only the addresses and ports.
func (c *testCluster) startBalancer() {
	docs := readTextFile(c.t, moduleRoot+"docs/cluster.md")
	config := strings.NewReplacer(
		"192.0.2.1:22", c.formatIP(balancerOctet)+c.balancerPort,
		"10.0.0.", c.networkPrefix,
		":2222", c.sshPort,
		"port 9222", "port "+c.metricsPort[1:],
	).Replace(regexp.MustCompile("(?s)```haproxy\n(.*?)```").FindStringSubmatch(docs)[1])
	configPath := filepath.Join(c.t.TempDir(), "haproxy.cfg")
	require.NoError(c.t, os.WriteFile(configPath, []byte(config), 0o600))
	var log logtest.Buffer
	balancer := exec.CommandContext(c.t.Context(), "haproxy", "-db", "-n", "200", "-f", configPath)
	balancer.Stdout = &log
	balancer.Stderr = &log
	require.NoError(c.t, balancer.Start())
	c.t.Cleanup(func() {
		_ = balancer.Wait() // cancelling the test's context has killed HAProxy, so an error is expected
		if c.t.Failed() {
			c.t.Log(log.String())
		}
	})
}

// waitUntil is sshtest.WaitUntil with a longer polling interval, so that long waits use little CPU.
func (c *testCluster) waitUntil(description string, condition func() bool) {
	c.t.Helper()
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(clusterTimeout); !condition(); <-ticker.C {
		if time.Now().After(deadline) {
			c.t.Fatalf("timed out after %v waiting until %s", clusterTimeout, description)
		}
	}
}

// fetchMetric returns the value of the metric "infection_"+name on the node at nodeIndex.
func (c *testCluster) fetchMetric(nodeIndex int, name string) int {
	c.t.Helper()
	_, metrics := fetchURL(c.t, "http://"+c.formatIP(nodeIndex+1)+c.metricsPort+"/metrics")
	value, err := strconv.Atoi(regexp.MustCompile(`(?m)^infection_` + name + ` (.*)$`).FindStringSubmatch(metrics)[1])
	require.NoError(c.t, err)
	return value
}

// dialFromPlayerIP connects to address from the players' IP address, and sends preamble before the SSH handshake.
func (c *testCluster) dialFromPlayerIP(address, preamble string, config *ssh.ClientConfig) (sshtest.Client, error) {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(c.formatIP(playerOctet))}}
	conn, err := dialer.Dial("tcp", address)
	if err != nil {
		return sshtest.Client{}, err
	}
	// The balancer may still route to a frozen node.
	require.NoError(c.t, conn.SetDeadline(time.Now().Add(10*time.Second)))
	if _, err := io.WriteString(conn, preamble); err != nil {
		return sshtest.Client{}, err
	}
	client, err := sshtest.NewClient(c.t, conn, config)
	_ = conn.SetDeadline(time.Time{}) // clearing the deadline fails only if the SSH handshake has failed
	return client, err
}

// connectViaBalancer reconnects until the balancer chooses the node at nodeIndex. Connections to other nodes stay open,
// so that this node eventually has the fewest connections and is chosen.
func (c *testCluster) connectViaBalancer(nodeIndex int, user string, signers ...ssh.Signer) (client sshtest.Client) {
	c.t.Helper()
	c.waitUntil(fmt.Sprint(user, " is connected to node ", nodeIndex), func() bool {
		initialCount := c.fetchMetric(nodeIndex, "connections")
		var err error
		client, err = c.dialFromPlayerIP(c.formatIP(balancerOctet)+c.balancerPort, "", sshtest.NewConfig(user, signers...))
		return err == nil && client.RunCommand(c.t, "whoami").ExitStatus == 0 &&
			c.fetchMetric(nodeIndex, "connections") > initialCount
	})
	return client
}

// openScreen starts command on client, in a terminal whose waits last up to clusterTimeout.
func (c *testCluster) openScreen(client sshtest.Client, command string) *sshtest.Screen {
	terminal := termtest.NewKittyProfile().NewTerminal(100, 30)
	terminal.Timeout = clusterTimeout
	return client.OpenScreenInTerminal(c.t, terminal, command)
}

// clusterMatch is a running match between ann, who has a key and plays a human, and bob, a guest who plays the virus.
type clusterMatch struct {
	*testCluster
	code     string
	annKey   ssh.Signer
	ann, bob *sshtest.Screen
	coreX    float64
}

// startMatch starts a match that ann hosts on node 0, and that bob joins through node 1.
func (c *testCluster) startMatch() *clusterMatch {
	m := &clusterMatch{testCluster: c, annKey: sshtest.NewKey(c.t)}
	m.ann = c.openScreen(c.connectViaBalancer(0, "ann", m.annKey), "host")
	c.t.Cleanup(func() {
		if c.t.Failed() && m.bob != nil {
			c.t.Logf("ann's screen:\n%s\nbob's screen:\n%s", m.ann.Text(), m.bob.Text())
		}
	})
	acceptSuggestedName(c.t, m.ann)
	m.code = waitForSubmatch(c.t, m.ann, `ssh -t .* join (\w{4}-\w{4})`)
	c.waitUntil("node 0 owns the room", func() bool { return m.loadRoomEntry().NodeID == "0" })
	m.bob = c.openScreen(c.connectViaBalancer(1, "bob"), "join "+m.code)
	acceptSuggestedName(c.t, m.bob)
	startHostedMatch(c.t, m.ann, m.bob)
	m.coreX = c.nodes[2].findPlayer("bob").X
	c.waitUntil("node 2 lists the match", func() bool {
		rooms := c.nodes[2].listRooms()
		return len(rooms) == 1 && rooms[0].Code == m.code && rooms[0].Stage == room.StagePlaying
	})
	return m
}

// reconnectAnn replaces m.ann with a new session through the node at nodeIndex.
func (m *clusterMatch) reconnectAnn(nodeIndex int) {
	m.t.Helper()
	m.ann = m.openScreen(m.connectViaBalancer(nodeIndex, "ann", m.annKey), "")
}

// waitForMatchScreens waits until both players see their status rows.
func (m *clusterMatch) waitForMatchScreens() {
	m.t.Helper()
	m.ann.WaitForText(m.t, "health")
	m.bob.WaitForText(m.t, "flesh")
}

// loadRoomEntry returns the room's database row, or the zero value if the row is missing or the query fails.
func (m *clusterMatch) loadRoomEntry() store.RoomEntry {
	row, _ := m.store.Rooms.FindRoom(m.t.Context(), keys.NormaliseCode(m.code))
	return row
}

// waitForOwner waits until a node other than excludedIndex owns the room, and returns its index. -1 excludes none.
func (m *clusterMatch) waitForOwner(excludedIndex int) (ownerIndex int) {
	m.t.Helper()
	m.waitUntil(fmt.Sprint("a node other than ", excludedIndex, " owns the room"), func() bool {
		var err error
		ownerIndex, err = strconv.Atoi(m.loadRoomEntry().NodeID)
		return err == nil && ownerIndex != excludedIndex
	})
	return ownerIndex
}

// requireMatchResumedFromTick requires that the node at nodeIndex lists only this match, at minTick or later.
func (m *clusterMatch) requireMatchResumedFromTick(nodeIndex int, minTick game.Ticks) {
	m.t.Helper()
	rooms := m.nodes[nodeIndex].listRooms()
	require.Len(m.t, rooms, 1)
	require.Equal(m.t, m.code, rooms[0].Code)
	require.GreaterOrEqual(m.t, rooms[0].Tick, minTick)
}

// playToVictory makes ann win, and waits for the stored result. It queries the players on the node at nodeIndex.
func (m *clusterMatch) playToVictory(nodeIndex int) {
	m.t.Helper()
	for _, name := range []string{"ann", "bob"} {
		m.waitUntil(name+" is in the match", func() bool {
			player := m.nodes[nodeIndex].findPlayer(name)
			return player.IsConnected && player.RoomCode == m.code
		})
	}
	m.nodes[nodeIndex].destroyCore(m.ann, "ann", m.coreX)
	m.bob.WaitForText(m.t, "DEFEAT")
	m.waitUntil("the result is stored", func() bool { return countPostgresRows(m.t, m.databaseURL, "results") > 0 })
}

func (m *clusterMatch) assertResultStoredOnce() {
	m.t.Helper()
	assert.Equal(m.t, 1, countPostgresRows(m.t, m.databaseURL, "results"))
	assert.Equal(m.t, 1, countPostgresRows(m.t, m.databaseURL, "profiles WHERE wins <= 1"))
}
