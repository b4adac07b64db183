// Package lobby is the backend of the screens and the SSH commands. It admits connections, finds or opens rooms for
// them, lists rooms, and restores rooms at startup. A connection gets a Client, through which it reaches its account,
// the controls of its room, and the replays.
//
// Each component has its own mutex. Only a session's transition mutex is held while waiting for a room or the store.
// Errors are worded for the player.
package lobby

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"time"

	"infection/game/rules"
	"infection/game/sim"
	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/internal/persist"
	"infection/lobby/internal/writequeue"
	"infection/lobby/playback"
	"infection/lobby/room"
	"infection/lobby/store"
)

// Config holds the dependencies and limits of a Lobby. Store, PendingDirectory, Rules, Admins and Log are required.
// A limit of 0 is no limit.
type Config struct {
	Store  *store.Store
	Rules  *rules.Rules
	Admins *keys.Admins
	Log    *slog.Logger
	// PendingDirectory holds the writes that Store had not accepted at shutdown; the next start applies them.
	PendingDirectory string

	PublicAddress string // HOST or HOST:PORT, as shown in invitations
	MaxRooms      int
	// MaxRoomsPerAddress limits the open rooms that one address has created. The address's limits on new profiles,
	// matches and bots derive from it.
	MaxRoomsPerAddress int
	MaxReplayBytes     int64 // limit on the total size of all replays

	// Cluster connects the lobby to the other nodes that use Store. If it is nil, the lobby is standalone.
	Cluster Cluster

	// Seed returns the seed of a match or a bot; nil selects random seeds. It is called from many goroutines.
	Seed func() uint64
	// OnTick, if set, receives the duration of each tick of each room, and the delay of its start. It must not block.
	OnTick func(duration, lateness time.Duration)
}

// Lobby holds every room and connection of one server. It is safe for concurrent use.
type Lobby struct {
	config  Config
	cluster Cluster
	db      *persist.Database

	accounts    *account.Service
	clients     *clientSet
	roomFactory *room.Factory
	directory   *directory
	roomList    *roomList
	limits      *addressLimits
	moderator   *Moderator

	replayConfig     playback.Config
	replayMaintainer *playback.Maintainer

	stopMaintenance context.CancelFunc
	maintenance     sync.WaitGroup
}

// Open starts a lobby, and restores the rooms that its store holds from the previous run. ctx covers only the call.
func Open(ctx context.Context, config Config) (*Lobby, error) {
	l, err := newLobby(ctx, config)
	if err != nil {
		return nil, err
	}
	// Join runs before the rooms are reclaimed, so that a running node with the same name does not lose its rooms.
	if err := l.cluster.Join(ctx, newLocalNode(l)); err != nil {
		return nil, fmt.Errorf("join cluster as node %q: %w", l.cluster.NodeName(), err)
	}
	// Pending writes are applied first, because reclaiming the rooms invalidates the previous run's leases.
	if err := l.db.ApplyPendingWrites(ctx); err != nil {
		return nil, err
	}
	if err := l.reclaimAndRestoreRooms(ctx); err != nil {
		return nil, fmt.Errorf("restore rooms from checkpoints: %w", err)
	}
	l.db.Start()
	l.cluster.Start(ctx)
	l.startMaintenance(ctx)
	return l, nil
}

// newLobby builds and connects the parts of a lobby. It starts no goroutine.
func newLobby(ctx context.Context, config Config) (*Lobby, error) {
	if config.Cluster == nil {
		config.Cluster = standalone{}
	}
	if config.Seed == nil {
		config.Seed = rand.Uint64
	}
	l := &Lobby{config: config, cluster: config.Cluster, clients: newClientSet(), roomList: newRoomList()}
	sanctions, err := keys.LoadSanctions(ctx, config.Store.Moderation)
	if err != nil {
		return nil, fmt.Errorf("load bans and mutes: %w", err)
	}
	l.db, err = persist.Open(ctx, persist.Config{
		Store:            config.Store,
		Log:              config.Log,
		Listener:         writeListener{l},
		PendingDirectory: config.PendingDirectory,
		NodeName:         l.cluster.NodeName(),
		IsClustered:      l.cluster.IsClustered(),
	})
	if err != nil {
		return nil, err
	}
	l.replayConfig = playback.Config{Database: l.db, Rules: config.Rules, Log: config.Log, MaxBytes: config.MaxReplayBytes}
	l.replayMaintainer = playback.NewMaintainer(&l.replayConfig)
	l.accounts = account.NewService(account.Config{
		Database:         l.db,
		Admins:           config.Admins,
		Sanctions:        sanctions,
		Peers:            l.cluster,
		SignUpBurst:      signUpBurstFactor * config.MaxRoomsPerAddress,
		Seed:             config.Seed,
		OnProfileDeleted: l.replayMaintainer.RequestPass,
	})
	l.limits = newAddressLimits(config.MaxRooms, config.MaxRoomsPerAddress, l.db.HashAddress)
	l.directory = newDirectory(l.accounts, l.limits, l.roomList)
	l.roomFactory = room.NewFactory(room.Config{
		Registry:         l.directory,
		Limiter:          l.limits,
		Cluster:          l.cluster,
		Database:         l.db,
		Rules:            config.Rules,
		Log:              config.Log,
		SSHTarget:        FormatSSHTarget(config.PublicAddress),
		NewRedirectError: newMovedRoomError,
		Seed:             config.Seed,
		OnTick:           config.OnTick,
	})
	l.moderator = newModerator(l.clients, l.directory, sanctions, config.Admins)
	return l, nil
}

// reclaimAndRestoreRooms restores and starts the rooms that this node had in its previous run.
func (l *Lobby) reclaimAndRestoreRooms(ctx context.Context) error {
	leases, err := l.db.Store.Leases.ReclaimRooms(ctx, l.cluster.NodeName(), store.LeaseDuration)
	if err != nil {
		return err
	}
	roomCount, err := l.restoreRooms(ctx, leases)
	if roomCount > 0 {
		l.config.Log.Info("restored the rooms of the previous run", "rooms", roomCount)
	}
	return err
}

// restoreRooms starts the rooms of leases from their checkpoints, and returns how many it started, also on error.
func (l *Lobby) restoreRooms(ctx context.Context, leases []store.Lease) (roomCount int, err error) {
	rooms, err := l.roomFactory.RestoreRooms(ctx, leases)
	for _, r := range rooms {
		l.directory.registerAndStartRestoredRoom(r)
	}
	return len(rooms), err
}

// StartRoomFromState starts a public room that continues state, a two-sided match that was created outside the lobby,
// and takes ownership of state. The seat of the i-th player is held for profiles[i], as it would be after a restart. It
// fails if one of profiles already has a seat on this node.
func (l *Lobby) StartRoomFromState(state *sim.State, seed uint64, profiles []store.Profile) error {
	for _, profile := range profiles {
		if l.directory.findSeat(account.FormatProfileOwnerID(profile.ID)).room != nil {
			return fmt.Errorf("profile %q (ID %d) already has a seat", profile.Name, profile.ID)
		}
	}
	l.directory.registerAndStartRestoredRoom(l.roomFactory.AdoptMatch(state, seed, profiles))
	return nil
}

// CountPendingWrites returns the number of writes that a stopped server has left in its Config.PendingDirectory.
func CountPendingWrites(directory string) (int, error) {
	names, err := writequeue.Spool(directory).ListFiles()
	return len(names), err
}

// FormatSSHTarget converts HOST or HOST:PORT to the arguments of ssh.
func FormatSSHTarget(address string) string {
	host, port, err := net.SplitHostPort(address)
	switch {
	case err != nil:
		return strings.Trim(address, "[]")
	case port != "22":
		return "-p " + port + " " + host
	}
	return host
}
