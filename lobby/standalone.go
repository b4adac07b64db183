package lobby

import (
	"context"

	"infection/lobby/account"
	"infection/lobby/progress"
	"infection/lobby/room"
	"infection/lobby/store"
)

// standaloneNodeName is the name on the leases of a server that is not part of a cluster.
const standaloneNodeName = "local"

// standalone is the Cluster of a server without other nodes: its leases never expire, and nothing is remote.
type standalone struct{}

func (standalone) IsClustered() bool                      { return false }
func (standalone) HasLease() bool                         { return true }
func (standalone) NodeName() string                       { return standaloneNodeName }
func (standalone) Join(context.Context, *LocalNode) error { return nil }
func (standalone) Start(context.Context)                  {}
func (standalone) Drain(context.Context)                  {}
func (standalone) Leave(context.Context) error            { return nil }

func (standalone) FindRoom(context.Context, string) (*RedirectError, error) { return nil, nil }

func (standalone) FindSeat(context.Context, progress.ProfileID, account.OwnerID) (*RedirectError, error) {
	return nil, nil
}

func (standalone) ChooseNode(room.Settings) store.Node { return store.Node{ID: standaloneNodeName} }
func (standalone) ListRemoteRooms() []room.Listing     { return nil }

func (standalone) IsNameClaimed(context.Context, string, account.OwnerID) bool { return false }
func (standalone) SignOut(context.Context, account.OwnerID, string)            {}

func (standalone) AddPeerStatus(_ context.Context, local Status) Status { return local }
func (standalone) ListPlayers(context.Context) []PlayerStatus           { return nil }

func (standalone) FindPresences(context.Context, string) (current, departed []Presence) {
	return nil, nil
}

func (standalone) KickPlayers(context.Context, string, string) bool { return false }
func (standalone) CloseRoom(context.Context, string, string) bool   { return false }
func (standalone) SendAnnouncement(context.Context, string)         {}
func (standalone) ReloadSanctions(context.Context)                  {}
