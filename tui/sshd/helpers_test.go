package sshd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/pires/go-proxyproto"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/crypto/ssh"

	"infection/keys"
	"infection/keys/logtest"
	"infection/tui/console"
	"infection/tui/console/consoletest"
	"infection/tui/sshd/sshtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// clientIP is the source address of clients whose address does not matter to the test.
const clientIP = "192.0.2.1"

// testServer is a Server on loopback with one admin, and with handleTestSession as its Handler.
type testServer struct {
	*Server
	tb         testing.TB
	address    string
	adminKey   ssh.Signer
	adminsFile string
	log        logtest.Buffer
	stop       func() // shuts the server down and waits for it to exit; idempotent
}

func startTestServer(tb testing.TB, limits Limits) *testServer {
	tb.Helper()
	directory := tb.TempDir()
	s := &testServer{tb: tb, adminKey: sshtest.NewKey(tb), adminsFile: filepath.Join(directory, "admins")}
	require.NoError(tb, os.WriteFile(s.adminsFile, ssh.MarshalAuthorizedKey(s.adminKey.PublicKey()), 0o600))
	hostKey, err := keys.LoadOrCreateHostKeyFile(filepath.Join(directory, "key"))
	require.NoError(tb, err)
	log := s.log.NewLogger()
	s.Server, err = New(Options{
		HostKey: hostKey, Admins: keys.NewAdmins(s.adminsFile, log), Limits: limits, Handler: handleTestSession, Log: log,
	})
	require.NoError(tb, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	s.address = listener.Addr().String()

	ctx, cancel := context.WithCancel(context.Background())
	serveResult := make(chan error)
	go func() { serveResult <- s.Serve(ctx, &proxyproto.Listener{Listener: listener}) }()
	s.stop = sync.OnceFunc(func() {
		cancel()
		require.NoError(tb, <-serveResult)
	})
	tb.Cleanup(s.stop)
	return s
}

// handleTestSession runs the test command id, env, fail, panic or frames. For any other command it runs an EchoModel.
func handleTestSession(ctx context.Context, session Session) error {
	switch command, argument, _ := strings.Cut(session.Command, " "); command {
	case "id":
		return json.NewEncoder(session.Out).Encode(session.Identity)
	case "env":
		return json.NewEncoder(session.Out).Encode(append([]string{session.Terminal.Term}, session.Terminal.Env...))
	case "fail":
		return fmt.Errorf("no %s", argument)
	case "panic":
		panic("in the handler")
	case "frames": // writes len(argument) bytes repeatedly, until a write fails
		for frame := make([]byte, len(argument)); ; {
			if _, err := session.Out.Write(frame); err != nil {
				return err
			}
		}
	}
	c := console.New(*session.Terminal, console.Options{Palette: testPalette})
	return c.Run(ctx, &consoletest.EchoModel{Console: c})
}

// testPalette is shared by all sessions, as in a real server, so that the benchmarks do not count it.
var testPalette = consoletest.NewPalette()

// dialWithProxyHeader connects to address and sends a PROXY header with sourceIP. The connection closes when the test
// ends.
func dialWithProxyHeader(tb testing.TB, address, sourceIP string) *sshtest.LossyConn {
	tb.Helper()
	conn, err := net.Dial("tcp", address)
	require.NoError(tb, err)
	tb.Cleanup(func() { conn.Close() })
	source := net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(sourceIP), 1))
	_, err = proxyproto.HeaderProxyFromAddrs(2, source, source).WriteTo(conn)
	require.NoError(tb, err)
	return &sshtest.LossyConn{Conn: conn}
}

func (s *testServer) dialTCP(sourceIP string) *sshtest.LossyConn {
	s.tb.Helper()
	return dialWithProxyHeader(s.tb, s.address, sourceIP)
}

func (s *testServer) authenticateConn(conn net.Conn, user string, signers ...ssh.Signer) sshtest.Client {
	s.tb.Helper()
	client, err := sshtest.NewClient(s.tb, conn, sshtest.NewConfig(user, signers...))
	require.NoError(s.tb, err)
	return client
}

func (s *testServer) connectGuest(sourceIP string) sshtest.Client {
	s.tb.Helper()
	return s.authenticateConn(s.dialTCP(sourceIP), "guest")
}

// openEchoScreen starts an EchoModel on client, and waits for its first frame.
func (s *testServer) openEchoScreen(client sshtest.Client) *sshtest.Screen {
	s.tb.Helper()
	screen := client.OpenScreen(s.tb, "")
	screen.WaitForText(s.tb, "120x40")
	return screen
}

// requireKeysEchoed types two keys, and waits until screen echoes them as its first keys.
func requireKeysEchoed(tb testing.TB, screen *sshtest.Screen) {
	tb.Helper()
	screen.SendKeys("ok")
	screen.WaitForText(tb, "120x40 o;k;")
}

func (s *testServer) waitForStats(description string, condition func(Stats) bool) {
	s.tb.Helper()
	sshtest.WaitUntil(s.tb, description, func() bool { return condition(s.CollectStats()) })
}

func (s *testServer) waitForNoClients() {
	s.tb.Helper()
	s.waitForStats("the server has no clients", func(stats Stats) bool {
		return stats.HandshakeCount+stats.ConnectionCount+stats.SessionCount == 0
	})
}

// advanceClockBy calls runMaintenanceTick once for each second of duration. After each call, it waits until
// responsiveConns have answered their keepalives.
func (s *testServer) advanceClockBy(duration seconds, responsiveConns ...*conn) {
	s.tb.Helper()
	for range duration {
		s.runMaintenanceTick()
		for _, c := range responsiveConns {
			sshtest.WaitUntil(s.tb, "the keepalive is answered", func() bool { return !c.isKeepalivePending.Load() })
		}
	}
}

func readUntilClosed(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }

func measureHeapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second cycle empties each sync.Pool
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
