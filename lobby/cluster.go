package lobby

import (
	"context"

	"infection/lobby/account"
	"infection/lobby/progress"
	"infection/lobby/room"
	"infection/lobby/store"
)

// Cluster connects a lobby to the other nodes that share its store. Package cluster implements it; a server without
// other nodes uses standalone. It must be safe for concurrent use.
type Cluster interface {
	Membership
	Locator
	Peers
}

// Membership is this node's life cycle in the cluster. The lobby calls Join, Start, Drain and Leave in that order.
type Membership interface {
	room.Cluster

	// NodeName returns the name on this node's leases. It is the same at each start, and valid before Join.
	NodeName() string
	// Join binds the cluster to local, before any room is restored. It fails if a running node has the same name.
	Join(ctx context.Context, local *LocalNode) error
	// Start starts the renewal of this node's leases and the takeover of ownerless rooms. ctx covers only the call.
	Start(ctx context.Context)
	// Drain stops the lease renewal and the takeovers, and marks this node so that others place no new rooms on it.
	Drain(ctx context.Context)
	// Leave releases this node's rooms, which have stopped and been stored, for other nodes to take over at once.
	Leave(ctx context.Context) error
}

// Locator finds rooms on other nodes, and chooses the node for a new room. Its errors are worded for the player.
type Locator interface {
	// FindRoom returns a redirect to the room with code if it is on another node, or else nil. If a takeover of the room
	// by this node is in progress, it waits until the room runs.
	FindRoom(ctx context.Context, code string) (*RedirectError, error)
	// FindSeat is FindRoom for the room in which owner has a seat. profileID is 0 if owner is a guest.
	FindSeat(ctx context.Context, profileID progress.ProfileID, owner account.OwnerID) (*RedirectError, error)
	// ChooseNode returns the node, possibly this one, that should serve a request for a room with settings.
	ChooseNode(settings room.Settings) store.Node
	// ListRemoteRooms returns the rooms of the other nodes as of the last poll. The slice must not be modified.
	ListRemoteRooms() []room.Listing
}

// Peers runs an operation on all other nodes, with a timeout of a few seconds. It skips unresponsive nodes.
type Peers interface {
	account.Peers

	// AddPeerStatus returns the sum of local and the LocalNode.CollectStatus results of the other nodes.
	AddPeerStatus(ctx context.Context, local Status) Status
	// ListPlayers concatenates the results of Moderator.ListPlayers.
	ListPlayers(ctx context.Context) []PlayerStatus
	// FindPresences concatenates the results of Moderator.FindPresences.
	FindPresences(ctx context.Context, target string) (current, departed []Presence)
	// KickPlayers calls Moderator.KickPlayers, and reports whether any node found a player.
	KickPlayers(ctx context.Context, target, reason string) bool
	// CloseRoom closes the room with code, and reports whether any node had it.
	CloseRoom(ctx context.Context, code, reason string) bool
	// SendAnnouncement calls Moderator.ShowAnnouncement.
	SendAnnouncement(ctx context.Context, text string)
	// ReloadSanctions calls Moderator.ReloadAndEnforceSanctions, so that a change applies before each node's next poll.
	ReloadSanctions(ctx context.Context)
}
