// Package cluster implements lobby.Cluster for several nodes on one PostgreSQL database. The database decides which
// node owns each room: a node polls it on one timer to renew its leases, to take over rooms without an owner, and to
// discover the other nodes. Data that exists only in a node's memory is exchanged in direct requests between nodes.
package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"infection/lobby"
	"infection/lobby/room"
	"infection/lobby/store"
)

// Transport sends requests to other nodes.
type Transport interface {
	// Name returns this node's name, which is the same at each start.
	Name() string
	// Address returns the HOST:PORT at which other nodes reach this one.
	Address() string
	// SendRequest sends request to node, and returns the result of Node.HandleRequest there.
	SendRequest(ctx context.Context, node store.Node, request []byte) (response []byte, err error)
}

// Node is this server as a cluster node. It is passed to one lobby.Open, and is safe for concurrent use once that
// has returned.
type Node struct {
	transport Transport

	// Join sets these.
	local  *lobby.LocalNode
	member *member

	remoteRooms atomic.Pointer[remoteRooms] // the other nodes' rooms, as read by the latest database poll
}

var _ lobby.Cluster = (*Node)(nil)

// remoteRooms is the rooms of the other nodes at one poll. It is immutable, and its slices are parallel.
type remoteRooms struct {
	rooms    []remoteRoom
	listings []room.Listing
}

type remoteRoom struct {
	room.SharedListing
	nodeName string
}

// NewNode returns a Node that reaches the other nodes through transport.
func NewNode(transport Transport) *Node {
	n := &Node{transport: transport}
	n.remoteRooms.Store(new(remoteRooms))
	return n
}

// IsClustered implements lobby.Membership.
func (n *Node) IsClustered() bool { return true }

// HasLease implements lobby.Membership.
func (n *Node) HasLease() bool { return n.member.hasLease() }

// NodeName implements lobby.Membership.
func (n *Node) NodeName() string { return n.transport.Name() }

// Join implements lobby.Membership.
func (n *Node) Join(ctx context.Context, local *lobby.LocalNode) error {
	self := store.Node{ID: n.NodeName(), RelayAddress: n.transport.Address()}
	n.local = local
	n.member = newMember(local.Database.Store, self, lobbyHost{n}, local.Log)
	nodes, err := local.Database.Store.Nodes.ListLiveNodes(ctx)
	if err != nil {
		return err
	}
	for _, other := range nodes {
		if other.ID != self.ID || other.RelayAddress == self.RelayAddress {
			continue
		}
		if _, err := n.sendRequest(ctx, other, peerRequest{Type: requestStatus}); err == nil {
			return fmt.Errorf("node name %s is in use at %s; give each node its own name", other.ID, other.RelayAddress)
		}
	}
	return nil
}

// Start implements lobby.Membership.
func (n *Node) Start(ctx context.Context) { n.member.startPolling(ctx) }

// Drain implements lobby.Membership.
func (n *Node) Drain(ctx context.Context) { n.member.stopPollingAndMarkDraining(ctx) }

// Leave implements lobby.Membership.
func (n *Node) Leave(ctx context.Context) error { return n.member.releaseLeasesAndUnregister(ctx) }

// updateRemoteRooms replaces the cached rooms of other nodes with rows, and invalidates the room list on a change.
func (n *Node) updateRemoteRooms(rows []store.RoomEntry) {
	var remote remoteRooms
	for _, row := range rows {
		r := remoteRoom{nodeName: row.NodeID}
		if json.Unmarshal(row.Listing, &r.SharedListing) != nil { // a room that was just claimed has no listing
			continue
		}
		r.IsPaused = r.IsPaused || !row.IsLeased
		remote.rooms = append(remote.rooms, r)
		remote.listings = append(remote.listings, r.Listing)
	}
	if previous := n.remoteRooms.Swap(&remote); !slices.Equal(previous.rooms, remote.rooms) {
		n.local.InvalidateRoomList()
	}
}

// lobbyHost implements memberHost on the lobby of a Node.
type lobbyHost struct{ node *Node }

func (h lobbyHost) ComputeLoad() int {
	status := h.node.local.CollectStatus()
	return status.ConnectionCount + status.RunningMatchCount
}

func (h lobbyHost) ListClaimedRooms() (codes []string) {
	for _, r := range h.node.local.ListRooms() {
		if r.IsClaimed() {
			codes = append(codes, r.Code())
		}
	}
	return codes
}

func (h lobbyHost) OnLeaseLost(code string) {
	if r := h.node.local.FindRoom(code); r != nil { // nil means that the room has closed and released its lease
		r.HandleLostLease()
	}
}

func (h lobbyHost) RestoreRoom(ctx context.Context, lease store.Lease) error {
	return h.node.local.RestoreRoom(ctx, lease)
}

func (h lobbyHost) OnLeaseValidityChanged() {
	for _, r := range h.node.local.ListRooms() {
		r.RecheckLease()
	}
}

func (h lobbyHost) RefreshRemoteState(ctx context.Context, remoteRows []store.RoomEntry) error {
	h.node.updateRemoteRooms(remoteRows)
	return h.node.local.Moderator.ReloadAndEnforceSanctions(ctx)
}
