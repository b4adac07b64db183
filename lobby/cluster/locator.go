package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/account"
	"infection/lobby/progress"
	"infection/lobby/room"
	"infection/lobby/store"
)

const lookupTimeout = 5 * time.Second

// FindRoomOwner returns the node, possibly this one, that owns the room with code. The node has no ID while the room
// has no owner. The error for an unknown code is room.ErrNoRoom.
func (n *Node) FindRoomOwner(ctx context.Context, code string) (store.Node, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	db := n.local.Database
	row, err := db.Store.Rooms.FindRoom(ctx, keys.NormaliseCode(code))
	if errors.Is(err, store.ErrNotFound) {
		return store.Node{}, room.ErrNoRoom
	}
	return getLeaseOwner(row), db.ToUserError(err)
}

// FindRoom implements lobby.Locator.
func (n *Node) FindRoom(ctx context.Context, code string) (*lobby.RedirectError, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	return n.buildRedirectOrAwaitTakeover(n.local.Database.Store.Rooms.FindRoom(ctx, code))
}

// FindSeat implements lobby.Locator.
func (n *Node) FindSeat(
	ctx context.Context, profileID progress.ProfileID, owner account.OwnerID,
) (*lobby.RedirectError, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	rooms := n.local.Database.Store.Rooms
	if profileID != 0 {
		return n.buildRedirectOrAwaitTakeover(rooms.FindRoomByProfile(ctx, profileID))
	}
	return n.buildRedirectOrAwaitTakeover(rooms.FindRoomByResumeCode(ctx, string(owner)))
}

// buildRedirectOrAwaitTakeover returns a redirect to the owner of row, or nil if the query found no room or this node
// owns it. If this node owns it, it first waits for any takeover in progress.
func (n *Node) buildRedirectOrAwaitTakeover(row store.RoomEntry, queryErr error) (*lobby.RedirectError, error) {
	switch {
	case errors.Is(queryErr, store.ErrNotFound):
		return nil, nil
	case queryErr != nil:
		return nil, n.local.Database.ToUserError(queryErr)
	case row.NodeID == n.NodeName():
		n.member.waitForTakeover()
		return nil, nil
	}
	return &lobby.RedirectError{Node: getLeaseOwner(row), RoomCode: row.Code}, nil
}

// getLeaseOwner returns the node of row, or the zero Node if its lease has expired.
func getLeaseOwner(row store.RoomEntry) store.Node {
	if !row.IsLeased {
		return store.Node{}
	}
	return store.Node{ID: row.NodeID, RelayAddress: row.RelayAddress}
}

// ChooseNode implements lobby.Locator. A sandbox's node depends only on its name and the active nodes. Quick play uses
// a node that is not overloaded, preferably one with a matching room. Any other room stays on this node, unless this
// node is overloaded or draining.
func (n *Node) ChooseNode(settings room.Settings) store.Node {
	switch {
	case settings.Name != "":
		return n.member.chooseNodeByKey(keys.FoldName(settings.Name))
	case settings.IsHostless:
		rooms := n.remoteRooms.Load().rooms
		return n.member.chooseNonOverloadedNode(string(settings.Mode), func(nodeName string) bool {
			return slices.ContainsFunc(rooms, func(r remoteRoom) bool {
				return r.nodeName == nodeName && r.AcceptsQuickPlay(settings)
			})
		})
	}
	return n.member.chooseNonOverloadedNode(rand.Text(), func(nodeName string) bool { return nodeName == n.NodeName() })
}

// ListRemoteRooms implements lobby.Locator.
func (n *Node) ListRemoteRooms() []room.Listing { return n.remoteRooms.Load().listings }
