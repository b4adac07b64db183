package cluster

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"infection/lobby/store"
)

const (
	pollInterval   = 2 * time.Second
	pollRetryDelay = 250 * time.Millisecond // delay before the next poll if one fails or a takeover is incomplete
	renewTimeout   = 2 * time.Second        // well below store.LeaseDuration, to leave time to retry a lost renewal
	pollTimeout    = 8 * time.Second
	heartbeatTTL   = 4 * pollInterval
)

// memberHost is the interface through which a member accesses its lobby. Its methods are called from the polling
// goroutine; ComputeLoad is also called at shutdown, and OnLeaseValidityChanged from a timer.
type memberHost interface {
	// ComputeLoad returns the node's load, which placement compares with that of the other nodes.
	ComputeLoad() int
	// ListClaimedRooms returns the codes of the running rooms that have been granted a lease.
	ListClaimedRooms() []string
	// OnLeaseLost closes the room with code, because another node has taken it over.
	OnLeaseLost(code string)
	// RestoreRoom starts the room of lease from its checkpoint.
	RestoreRoom(ctx context.Context, lease store.Lease) error
	// OnLeaseValidityChanged is called when the result of member.hasLease has changed.
	OnLeaseValidityChanged()
	// RefreshRemoteState caches remoteRows, and reloads the other shared data that other nodes may have changed.
	RefreshRemoteState(ctx context.Context, remoteRows []store.RoomEntry) error
}

// member is one node's membership of the cluster: it renews leases, sends heartbeats, takes over rooms and chooses
// nodes for new rooms. Its methods are safe for concurrent use.
type member struct {
	store *store.Store
	log   *slog.Logger
	self  store.Node
	host  memberHost

	liveNodes     atomic.Pointer[[]store.Node]
	renewedAt     atomic.Pointer[time.Time] // when the last successful lease renewal was sent
	expiryTimer   *time.Timer               // fires when the leases expire without a renewal
	takeoverMu    sync.Mutex                // held from acquiring leases until their rooms are running
	cancelPolling context.CancelFunc
	pollLoop      sync.WaitGroup

	takeover  takeoverState
	isFailing bool
}

// newMember returns a member whose leases count as renewed now. It reads only self.ID and self.RelayAddress.
func newMember(db *store.Store, self store.Node, host memberHost, log *slog.Logger) *member {
	m := &member{store: db, log: log, self: self, host: host}
	m.liveNodes.Store(new([]store.Node))
	m.renewedAt.Store(new(time.Now()))
	return m
}

// startPolling polls once synchronously, so that the node list is loaded before the first connection, and then in the
// background until stopPollingAndMarkDraining.
func (m *member) startPolling(ctx context.Context) {
	m.expiryTimer = time.AfterFunc(store.LeaseDuration, m.host.OnLeaseValidityChanged)
	delay := m.pollDatabase(ctx)
	ctx, m.cancelPolling = context.WithCancel(context.WithoutCancel(ctx))
	m.pollLoop.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(delay):
				delay = m.pollDatabase(ctx)
			}
		}
	})
}

// hasLease reports whether the last successful renewal was sent less than store.LeaseDuration ago.
func (m *member) hasLease() bool { return time.Since(*m.renewedAt.Load()) < store.LeaseDuration }

// listPeers returns the other live nodes. If the query fails, it uses the list from the last poll.
func (m *member) listPeers(ctx context.Context) []store.Node {
	nodes, err := m.store.Nodes.ListLiveNodes(ctx)
	if err != nil {
		nodes = slices.Clone(*m.liveNodes.Load())
	}
	return slices.DeleteFunc(nodes, func(n store.Node) bool { return n.ID == m.self.ID })
}

// pollDatabase renews the leases and refreshes the membership. It returns the delay until the next poll.
func (m *member) pollDatabase(ctx context.Context) time.Duration {
	startedAt := time.Now()
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	hasMoreWork := false
	err := m.renewLeasesAndCloseLostRooms(ctx)
	if err == nil {
		hasMoreWork, err = m.refreshMembershipAndTakeOverRooms(ctx)
	}
	if isFailing := err != nil; isFailing != m.isFailing && !errors.Is(err, context.Canceled) {
		m.isFailing = isFailing
		if isFailing {
			m.log.Warn("database poll failed; matches continue until their leases expire", "error", err)
		} else {
			m.log.Info("database poll recovered")
		}
	}
	if err != nil || hasMoreWork {
		return pollRetryDelay
	}
	return pollInterval - time.Since(startedAt)
}

// renewLeasesAndCloseLostRooms extends all leases of this node. It closes the rooms whose leases were lost before it
// resumes paused rooms, so that no lost room runs again.
func (m *member) renewLeasesAndCloseLostRooms(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, renewTimeout)
	defer cancel()
	claimedCodes := m.host.ListClaimedRooms()
	sentAt := time.Now()
	leases, err := m.store.Leases.RenewLeases(ctx, m.self.ID, store.LeaseDuration)
	if err != nil {
		return err
	}
	orphanedLeases := make(map[string]store.Lease, len(leases))
	for _, lease := range leases {
		orphanedLeases[lease.RoomCode] = lease
	}
	for _, code := range claimedCodes {
		if _, isRenewed := orphanedLeases[code]; !isRenewed {
			m.host.OnLeaseLost(code)
		}
		delete(orphanedLeases, code)
	}
	sinceLastRenewal := time.Since(*m.renewedAt.Swap(&sentAt))
	m.takeover.recordRenewal(orphanedLeases, sinceLastRenewal)
	m.expiryTimer.Reset(store.LeaseDuration - time.Since(sentAt))
	if sinceLastRenewal >= store.LeaseDuration {
		m.host.OnLeaseValidityChanged()
	}
	return nil
}

// refreshMembershipAndTakeOverRooms sends a heartbeat, reloads the nodes and their rooms, and takes over rooms with
// expired leases. It reports whether that takeover is incomplete.
func (m *member) refreshMembershipAndTakeOverRooms(ctx context.Context) (hasMoreWork bool, err error) {
	if err := m.sendHeartbeat(ctx, false); err != nil {
		return false, err
	}
	nodes, err := m.store.Nodes.ListLiveNodes(ctx)
	if err != nil {
		return false, err
	}
	m.liveNodes.Store(&nodes)
	rooms, err := m.store.Rooms.ListRooms(ctx)
	if err != nil {
		return false, err
	}
	rooms = slices.DeleteFunc(rooms, func(r store.RoomEntry) bool { return r.NodeID == m.self.ID })
	hasMoreWork, err = m.releaseOrphansAndTakeOverRooms(ctx, rooms)
	return hasMoreWork, errors.Join(err, m.host.RefreshRemoteState(ctx, rooms))
}

func (m *member) sendHeartbeat(ctx context.Context, isDraining bool) error {
	node := m.self
	node.Load = m.host.ComputeLoad()
	node.Draining = isDraining
	return m.store.Nodes.RecordHeartbeat(ctx, node, heartbeatTTL)
}

// stopPollingAndMarkDraining stops the polling and marks this node as draining, so that other nodes place no new rooms
// on it.
func (m *member) stopPollingAndMarkDraining(ctx context.Context) {
	m.cancelPolling()
	m.pollLoop.Wait()
	m.expiryTimer.Stop()
	ctx, cancel := context.WithTimeout(ctx, renewTimeout)
	defer cancel()
	_ = m.sendHeartbeat(ctx, true) // on failure, other nodes detect the shutdown by rejected connections
}

// releaseLeasesAndUnregister releases all leases, so that other nodes can take over the rooms immediately, and
// unregisters this node. The rooms must have been stopped and stored.
func (m *member) releaseLeasesAndUnregister(ctx context.Context) error {
	leases, err := m.store.Leases.RenewLeases(ctx, m.self.ID, store.LeaseDuration)
	for _, lease := range leases {
		if err := m.releaseLease(ctx, lease); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	m.log.Info("released room leases for takeover", "rooms", len(leases))
	return m.store.Nodes.RemoveNode(ctx, m.self.ID)
}

func (m *member) releaseLease(ctx context.Context, lease store.Lease) error {
	if err := m.store.Leases.ReleaseRoom(ctx, lease); !errors.Is(err, store.ErrFenced) {
		return err
	}
	return nil
}
