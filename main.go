// Infection is a multiplayer game that is played over SSH. At startup it prints the ssh command to connect with.
//
// This file is the composition root: it builds, starts and stops the components of every layer.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/crypto/ssh"

	"infection/game/rules"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/cluster"
	"infection/lobby/cluster/transport"
	"infection/lobby/config"
	"infection/lobby/datadir"
	"infection/lobby/monitoring"
	"infection/tui"
	"infection/tui/console"
	"infection/tui/relay"
	"infection/tui/sshd"
	"infection/tui/sshd/command"
)

// gcPercent is half of Go's default GOGC. With it the server uses about 25% less memory and 2% more CPU.
const gcPercent = 50

// version is set by the linker in a release build, and is otherwise empty.
var version string

func main() {
	var c config.CommandLine
	kongContext := kong.Parse(&c, kong.Name("infection"), kong.DefaultEnvars("INFECTION"), kong.Help(printHelp),
		kong.Vars{"version": formatVersion()},
		kong.Description("Humans against a virus, in a block world that is played over SSH."))
	if kongContext.Selected().Name == "help" {
		_, err := kongContext.Parse(append(c.Help.Command, "--help")) // prints the help, and exits
		kongContext.FatalIfErrorf(err)
	}
	if err := runCommand(&c, kongContext.Selected().Name); err != nil {
		// prints the error on one line, since a database driver's error can span several
		kongContext.Fatalf("%s", strings.Join(strings.Fields(err.Error()), " "))
	}
}

func runCommand(c *config.CommandLine, commandName string) (err error) {
	switch commandName {
	case "rules":
		_, err = c.Flags.LoadRules()
		if err == nil {
			_, err = fmt.Print(rules.BuiltInText())
		}
	case "simulate":
		err = runSimulation(c)
	case "load":
		err = c.Load.Run(newSignalContext(), os.Stdout, os.Stderr)
	case "backup":
		err = datadir.Backup(newSignalContext(), c.Flags.ResolveDataLocation(), c.Backup.Path, os.Stdout)
	case "copy":
		err = datadir.CopyToPostgres(newSignalContext(), c.Flags.ResolveDataLocation(), os.Stdout)
	case "version":
		_, err = fmt.Println(formatVersion())
	default:
		signal.Ignore(syscall.SIGPIPE) // the log's reader may exit first, as tee does at Ctrl+C
		err = runServer(newSignalContext(), &c.Flags, slog.New(slog.NewTextHandler(os.Stderr, nil)))
	}
	return err
}

func runSimulation(c *config.CommandLine) error {
	r, err := c.Flags.LoadRules()
	switch {
	case err != nil:
		return err
	case c.Simulate.DataDirectory != "":
		return c.Simulate.WriteCheckpoints(newSignalContext(), &c.Simulate.Command, r, os.Stdout)
	}
	return c.Simulate.Run(r, os.Stdout)
}

// newSignalContext returns a context that the first termination signal cancels. A second signal kills the process.
func newSignalContext() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // under nohup SIGHUP is ignored, and must stay ignored
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx
}

func formatVersion() string { return "infection " + resolveVersion() }

// resolveVersion returns version or, if the linker has not set it, the main module's version.
func resolveVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// printHelp prints the selected command's help. It hides the server's flags if a command other than serve is selected.
func printHelp(options kong.HelpOptions, kongContext *kong.Context) error {
	if command := kongContext.Selected(); command != nil && command.Name != "serve" {
		for _, flag := range kongContext.Model.Flags {
			flag.Hidden = flag.Group != nil
		}
	}
	options.Compact = true
	return kong.DefaultHelpPrinter(options, kongContext)
}

// resources holds the dependencies that a server acquires before it opens its lobby.
type resources struct {
	flags         *config.Flags
	log           *slog.Logger
	rules         *rules.Rules
	listener      net.Listener // accepts the players' SSH connections
	monitor       *monitoring.Monitor
	dataDirectory *datadir.Directory
	hostKey       keys.HostKey
	admins        *keys.Admins
}

// runServer serves the game until ctx ends or the listener fails. It loads the rules and binds --listen and --metrics
// before it opens the data directory, so that an error in those flags creates no files.
func runServer(ctx context.Context, flags *config.Flags, log *slog.Logger) (err error) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	r := &resources{flags: flags, log: log}
	r.rules, err = flags.LoadRules()
	if err != nil {
		return err
	}
	r.listener, err = sshd.Listen(ctx, flags.ListenAddress, flags.TrustedProxies)
	if err != nil {
		return err
	}
	defer r.listener.Close()
	r.monitor, err = monitoring.Listen(flags.MetricsAddress)
	if err != nil {
		return err
	}
	defer r.monitor.Close()

	r.dataDirectory, err = datadir.Open(ctx, flags.ResolveDataLocation(), log)
	if err != nil {
		return err
	}
	defer r.dataDirectory.Close()
	if err := r.dataDirectory.RecordDatabaseType(); err != nil {
		return err
	}
	r.hostKey, err = r.dataDirectory.LoadHostKey(ctx)
	if err != nil {
		return err
	}
	stopMaintenance := r.dataDirectory.StartMaintenance(ctx)
	defer func() { err = errors.Join(err, stopMaintenance()) }()
	r.admins = keys.NewAdmins(flags.ResolveAdminsFile(), log)

	if !flags.IsClusterNode() {
		return r.serveGame(ctx, nil)
	}
	node, err := r.openClusterNode(ctx)
	if err != nil {
		return err
	}
	defer node.listener.Close()
	return r.serveGame(ctx, node)
}

func (r *resources) listenAddress() *net.TCPAddr { return r.listener.Addr().(*net.TCPAddr) }

// serveGame builds the lobby, the UI and the SSH server, and calls serveUntilShutdown. node is nil outside a cluster.
func (r *resources) serveGame(ctx context.Context, node *clusterNode) error {
	budgets := console.NewBudgets(r.flags.MaxPerAddress)
	fpsLimiter := console.NewAdaptiveFPSLimiter(r.flags.MaxFPS, budgets)
	rooms, err := r.dataDirectory.OpenLobby(ctx, r.buildLobbyConfig(node, fpsLimiter))
	if err != nil {
		return err
	}
	go fpsLimiter.Run(ctx, r.log)

	frameCounters := new(console.Counters)
	appOptions := tui.Options{MaxFPS: fpsLimiter.FPS, Counters: frameCounters, Budgets: budgets}
	var screens command.Screens = tui.NewApp(appOptions)
	if node != nil {
		relayNode := relay.NewNode(node.transport, node.cluster, rooms, screens, r.log)
		stopServing := node.startServing(ctx, transport.Handlers{
			AnswerRequest: node.cluster.HandleRequest, ServeSession: relayNode.ServeSession,
		})
		defer stopServing()
		screens = relayNode
	}
	sshServer, err := sshd.New(sshd.Options{
		HostKey: r.hostKey, Admins: r.admins, Log: r.log,
		Limits:  sshd.Limits{MaxConnections: r.flags.MaxConnections, MaxPerAddress: r.flags.MaxPerAddress},
		Handler: command.NewHandler(rooms, screens),
	})
	if err != nil {
		return errors.Join(err, datadir.CloseLobby(rooms))
	}
	collectors := []prometheus.Collector{sshd.NewCollector(sshServer), console.NewCollector(frameCounters, fpsLimiter)}
	r.monitor.Start(monitoring.Sources{Lobby: rooms, DataDirectory: r.dataDirectory, Collectors: collectors}, r.log)

	fmt.Print(r.buildBanner(node))
	return r.serveUntilShutdown(ctx, sshServer, rooms)
}

func (r *resources) buildLobbyConfig(node *clusterNode, fpsLimiter *console.AdaptiveFPSLimiter) lobby.Config {
	lobbyConfig := lobby.Config{
		Rules:              r.rules,
		Admins:             r.admins,
		PublicAddress:      r.flags.ResolvePublicAddress(r.listenAddress()),
		MaxRooms:           r.flags.MaxRooms,
		MaxRoomsPerAddress: r.flags.MaxPerAddress,
		MaxReplayBytes:     int64(r.flags.ReplaySpace),
		OnTick: func(duration, lateness time.Duration) {
			r.monitor.ObserveTick(duration, lateness)
			fpsLimiter.ObserveTick(lateness)
		},
	}
	if node != nil {
		lobbyConfig.Cluster = node.cluster
	}
	return lobbyConfig
}

func (r *resources) buildBanner(node *clusterNode) config.Banner {
	banner := config.Banner{
		Version:            resolveVersion(),
		ListenAddress:      r.listenAddress(),
		PublicAddress:      r.flags.ResolvePublicAddress(r.listenAddress()),
		DataDirectory:      r.flags.ResolveDataLocation().Path,
		IsNewDatabase:      r.hostKey.IsNew,
		AdminsFile:         r.flags.ResolveAdminsFile(),
		AdminCount:         r.admins.CountKeys(),
		HostKeyFingerprint: ssh.FingerprintSHA256(r.hostKey.Signer.PublicKey()),
		MetricsAddress:     r.monitor.Address(),
	}
	if node != nil {
		banner.NodeName = node.transport.Name()
		banner.RelayAddress = node.transport.Address()
	}
	return banner
}

// serveUntilShutdown serves SSH until ctx ends or the listener fails. It closes the lobby before the connections, since
// a player who disconnects first would be removed from a waiting room.
func (r *resources) serveUntilShutdown(ctx context.Context, sshServer *sshd.Server, rooms *lobby.Lobby) error {
	serveCtx, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopServing()
	serveResult := make(chan error, 1)
	go func() { serveResult <- sshServer.Serve(serveCtx, r.listener) }()
	select {
	case err := <-serveResult:
		return errors.Join(err, datadir.CloseLobby(rooms))
	case <-ctx.Done():
	}
	r.log.Info("stopping", "rooms", rooms.CollectStatus().RoomCount)
	err := datadir.CloseLobby(rooms)
	stopServing()
	return errors.Join(err, <-serveResult)
}

// clusterNode holds the additional parts of a server on PostgreSQL: the transport to the other nodes, and the
// lobby.Cluster that uses it.
type clusterNode struct {
	listener  net.Listener
	transport *transport.Transport
	cluster   *cluster.Node
}

// openClusterNode binds --relay-listen, and builds the transport and the cluster.Node. The caller closes the listener.
func (r *resources) openClusterNode(ctx context.Context) (*clusterNode, error) {
	secret, err := r.dataDirectory.Store().Secrets.LoadOrCreateClusterSecret(ctx)
	if err != nil {
		return nil, fmt.Errorf("load the cluster secret: %w", err)
	}
	address := r.flags.RelayListenAddress
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s; choose another HOST:PORT with --relay-listen: %w", address, err)
	}
	nodeTransport, err := transport.New(transport.Options{
		Secret:  secret,
		Name:    r.flags.ResolveNodeName(r.listenAddress()),
		Address: r.flags.ResolveRelayAddress(listener.Addr().(*net.TCPAddr)),
		Log:     r.log,
	})
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return &clusterNode{listener: listener, transport: nodeTransport, cluster: cluster.NewNode(nodeTransport)}, nil
}

// startServing serves other nodes until stop is called. It ignores the cancellation of ctx, since relayed sessions
// continue during shutdown.
func (n *clusterNode) startServing(ctx context.Context, handlers transport.Handlers) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var serving sync.WaitGroup
	serving.Go(func() { n.transport.Serve(ctx, n.listener, handlers) })
	return func() {
		cancel()
		serving.Wait()
	}
}
