package lobby

import (
	"context"
	"log/slog"

	"infection/lobby/account"
	"infection/lobby/internal/persist"
	"infection/lobby/room"
	"infection/lobby/store"
)

// LocalNode is the privileged interface of a lobby. It acts on this node only, and checks no authorisation. Only a
// Cluster, through Join, and an admin, through Client.AuthorizeAdmin, can obtain it.
type LocalNode struct {
	Database  *persist.Database
	Accounts  *account.Service
	Moderator *Moderator
	Log       *slog.Logger

	lobby *Lobby
}

func newLocalNode(l *Lobby) *LocalNode {
	return &LocalNode{Database: l.db, Accounts: l.accounts, Moderator: l.moderator, Log: l.config.Log, lobby: l}
}

// CollectStatus returns the gauges and counters of this node.
func (n *LocalNode) CollectStatus() Status { return n.lobby.CollectStatus() }

// FindRoom returns the running room with code, or nil.
func (n *LocalNode) FindRoom(code string) *room.Room { return n.lobby.directory.findRoom(code) }

// ListRooms returns the running rooms.
func (n *LocalNode) ListRooms() []*room.Room { return n.lobby.directory.listRooms() }

// RestoreRoom starts the room of lease from its checkpoint.
func (n *LocalNode) RestoreRoom(ctx context.Context, lease store.Lease) error {
	_, err := n.lobby.restoreRooms(ctx, []store.Lease{lease})
	return err
}

// InvalidateRoomList must be called when the result of Cluster.ListRemoteRooms has changed.
func (n *LocalNode) InvalidateRoomList() { n.lobby.roomList.invalidateAndScheduleNotification(true) }
