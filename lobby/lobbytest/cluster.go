package lobbytest

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"infection/lobby"
	"infection/lobby/cluster"
	"infection/lobby/store"
	"infection/lobby/store/storetest"
)

// PollDuration is long enough for every node to poll the database once.
const PollDuration = 2*time.Second + time.Millisecond

// maxRedirects is the number of attempts after which FollowRedirects assumes a loop.
const maxRedirects = 3

// Cluster is the nodes "a", "b" and "c" on one SQLite file. SQLite uses the real clock, so a lease expires in the
// database only when a test updates its row.
type Cluster struct {
	A, B, C *Server

	t         *testing.T
	reachable sync.Map // maps the name of each node that accepts requests to its *Server
}

// memoryTransport is a cluster.Transport that calls the other node directly.
type memoryTransport struct {
	name      string
	reachable *sync.Map // maps the name of each node that accepts requests to its *Server
}

func (m memoryTransport) Name() string    { return m.name }
func (m memoryTransport) Address() string { return "at " + m.name }

func (m memoryTransport) SendRequest(ctx context.Context, node store.Node, request []byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	server, isReachable := m.reachable.Load(node.ID)
	if !isReachable {
		return nil, fmt.Errorf("node %q is unreachable", node.ID)
	}
	return server.(*Server).Config.Cluster.(*cluster.Node).HandleRequest(ctx, request)
}

// AsIsolatedNode returns an Option that makes a Server the cluster node called name, whose requests reach no other
// node.
func AsIsolatedNode(name string) Option {
	return func(config *lobby.Config) { config.Cluster = cluster.NewNode(memoryTransport{name, new(sync.Map)}) }
}

// RunCluster marks t as parallel, and runs test in a synctest bubble with a Cluster whose nodes are all registered.
func RunCluster(t *testing.T, test func(*testing.T, *Cluster)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := &Cluster{t: t}
		path := storetest.NewSQLitePath(t)
		sharedStore := storetest.Open(t, path) // separate stores would wait for each other's locks on the fake clock
		openNode := func(name string) *Server {
			server := Open(t, path, func(config *lobby.Config) {
				config.Store = sharedStore
				config.Cluster = cluster.NewNode(memoryTransport{name, &c.reachable})
			})
			c.reachable.Store(name, server)
			AdvanceClock(10 * time.Millisecond) // staggers the nodes' poll timers, so they poll in the order A, B, C
			return server
		}
		c.A = openNode("a")
		c.B = openNode("b")
		c.C = openNode("c")
		AdvanceClock(PollDuration)
		test(t, c)
	})
}

// MakeUnreachable makes all requests to the node called name fail. That node keeps polling the database.
func (c *Cluster) MakeUnreachable(name string) { c.reachable.Delete(name) }

// FailRoomWrites makes each update of the table rooms fail if it meets the SQL condition, until restore is called.
func (c *Cluster) FailRoomWrites(condition string) (restore func()) {
	c.A.RunSQL(`CREATE TRIGGER fault BEFORE UPDATE ON rooms WHEN ` + condition + ` BEGIN SELECT RAISE(FAIL, 'fault'); END`)
	return func() { c.A.RunSQL(`DROP TRIGGER fault`) }
}

// EnterFunc is a request to enter a room. Only IsSettled is set in its options.
type EnterFunc func(*lobby.Client, lobby.JoinOptions) error

// FollowRedirects runs enter, and repeats it on each node that it redirects to, as the relay does. It returns the
// client for which enter succeeded.
func (c *Cluster) FollowRedirects(client *lobby.Client, enter EnterFunc) *lobby.Client {
	c.t.Helper()
	var options lobby.JoinOptions
	for range maxRedirects {
		synctest.Wait()
		err := enter(client, options)
		if err == nil {
			return client
		}
		redirect := RequireRedirect(c.t, err)
		options.IsSettled = redirect.IsSettled
		handoff := client.BuildHandoff(client.User().Name)
		client.Close()
		entry, _ := c.reachable.Load(redirect.Node.ID)
		server := entry.(*Server)
		client, err = server.Lobby.ConnectHandoff(c.t.Context(), handoff)
		require.NoError(c.t, err)
		server.setListenersAndCleanup(client)
	}
	c.t.Fatalf("the request was redirected %d times", maxRedirects)
	return nil
}

// ReturnToSeat is FollowRedirects for Client.ReturnToSeat.
func (c *Cluster) ReturnToSeat(client *lobby.Client) *lobby.Client {
	c.t.Helper()
	return c.FollowRedirects(client, func(client *lobby.Client, _ lobby.JoinOptions) error {
		return client.ReturnToSeat(c.t.Context())
	})
}

// JoinRoom is FollowRedirects for Client.JoinRoom.
func (c *Cluster) JoinRoom(client *lobby.Client, code string) *lobby.Client {
	c.t.Helper()
	return c.FollowRedirects(client, func(client *lobby.Client, options lobby.JoinOptions) error {
		return client.JoinRoom(c.t.Context(), code, options)
	})
}

// RequireRedirect returns the *lobby.RedirectError in err, and fails the test if there is none.
func RequireRedirect(tb testing.TB, err error) lobby.RedirectError {
	tb.Helper()
	var redirect *lobby.RedirectError
	require.ErrorAs(tb, err, &redirect)
	return *redirect
}
