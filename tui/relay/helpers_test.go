package relay

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"infection/game/rules"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/cluster"
	"infection/lobby/cluster/transport"
	"infection/lobby/store"
	"infection/lobby/store/storetest"
	"infection/tui"
	"infection/tui/console"
	"infection/tui/sshd/command"
)

// stubScreens implements command.Screens with a function in place of Run.
type stubScreens func(ctx context.Context, t console.Terminal, c *lobby.Client, r tui.Request) (string, error)

func (s stubScreens) Run(ctx context.Context, t console.Terminal, c *lobby.Client, r tui.Request) (string, error) {
	return s(ctx, t, c, r)
}

func (stubScreens) ExportAsciicast(context.Context, io.Writer, *lobby.Client, string) error {
	return nil
}

// testNode is a Node with its own lobby and a transport on loopback.
type testNode struct {
	*Node
	nodeTransport *countingTransport
	record        store.Node // the ID and address by which other nodes reach this node
	stop          func()     // closes this node's connections to other nodes, to simulate a crash
}

// countingTransport counts the calls that need a link to another node.
type countingTransport struct {
	*transport.Transport
	callCount atomic.Int64
}

func (c *countingTransport) SendRequest(ctx context.Context, node store.Node, request []byte) ([]byte, error) {
	c.callCount.Add(1)
	return c.Transport.SendRequest(ctx, node, request)
}

func (c *countingTransport) OpenSession(ctx context.Context, node store.Node) (io.ReadWriteCloser, error) {
	c.callCount.Add(1)
	return c.Transport.OpenSession(ctx, node)
}

// startNode starts a node that serves screens until the test ends. Nodes with one databasePath form a cluster.
func startNode(tb testing.TB, databasePath, name string, screens command.Screens) *testNode {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	log := slog.New(slog.DiscardHandler)
	nodeTransport := new(countingTransport)
	nodeTransport.Transport, err = transport.New(transport.Options{
		Secret: []byte(clusterSecret), Name: name, Address: listener.Addr().String(), Log: log,
	})
	require.NoError(tb, err)
	clusterNode := cluster.NewNode(nodeTransport)
	localLobby, err := lobby.Open(tb.Context(), lobby.Config{
		Store: storetest.Open(tb, databasePath), PendingDirectory: tb.TempDir(),
		Rules: rules.LoadDefault(), Admins: keys.NewAdmins(filepath.Join(tb.TempDir(), "admins"), log),
		Log: log, Cluster: clusterNode,
	})
	require.NoError(tb, err)
	ctx, cancel := context.WithCancel(context.Background())
	var serverGroup sync.WaitGroup
	n := &testNode{
		Node:          NewNode(nodeTransport, clusterNode, localLobby, screens, log),
		nodeTransport: nodeTransport, record: store.Node{ID: name, RelayAddress: nodeTransport.Address()}, stop: cancel,
	}
	handlers := transport.Handlers{AnswerRequest: clusterNode.HandleRequest, ServeSession: n.ServeSession}
	serverGroup.Go(func() { nodeTransport.Serve(ctx, listener, handlers) })
	tb.Cleanup(func() {
		require.NoError(tb, localLobby.Close(context.Background()))
		cancel()
		serverGroup.Wait()
	})
	return n
}

// newRedirectingScreens returns screens that hand every session off to n.
func newRedirectingScreens(n *testNode) stubScreens {
	return func(_ context.Context, _ console.Terminal, _ *lobby.Client, r tui.Request) (string, error) {
		return "", &tui.HandoffError{RedirectError: &lobby.RedirectError{Node: n.record}, Request: r}
	}
}

func newGuestIdentity() keys.Identity {
	return keys.Identity{User: "ann", Addr: netip.MustParseAddr("192.0.2.7")}
}

// runResult holds the return values of Node.Run.
type runResult struct {
	exitMessage string
	err         error
}

// startSession runs a guest's session on a new goroutine, and returns the channel that receives its result.
func (n *testNode) startSession(tb testing.TB, terminal console.Terminal, request tui.Request) <-chan runResult {
	client, err := n.lobby.Connect(tb.Context(), newGuestIdentity())
	require.NoError(tb, err)
	results := make(chan runResult, 1)
	go func() {
		exitMessage, err := n.Run(tb.Context(), terminal, client, request)
		results <- runResult{exitMessage, err}
	}()
	return results
}

// newPipeTerminal returns a terminal, the writer of its input and the reader of its output.
func newPipeTerminal(tb testing.TB) (console.Terminal, io.WriteCloser, io.Reader) {
	in, keyboard := io.Pipe()
	screen, out := io.Pipe()
	tb.Cleanup(func() {
		in.Close()
		screen.Close()
	})
	return console.Terminal{In: in, Out: out}, keyboard, screen
}
