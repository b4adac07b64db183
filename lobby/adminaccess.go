package lobby

import (
	"context"

	"infection/game"
	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/room"
)

// AdminAccess is the result of a successful authorisation, and the only path from a Client to privileged operations.
// Package admin obtains one for each action; it must not be retained.
type AdminAccess struct {
	Local     *LocalNode
	Peers     Peers
	Sanctions *keys.SanctionList
	Admins    *keys.Admins

	client *Client
}

// AuthorizeAdmin rereads the admins file, and returns ErrNotAdmin unless it contains the client's key.
func (c *Client) AuthorizeAdmin() (*AdminAccess, error) {
	if !c.session.IsAdmin() {
		return nil, ErrNotAdmin
	}
	l := c.lobby
	return &AdminAccess{
		Local: newLocalNode(l), Peers: l.cluster, Sanctions: l.moderator.sanctions, Admins: l.config.Admins, client: c,
	}, nil
}

// Client returns the admin's client.
func (a *AdminAccess) Client() *Client { return a.client }

// FindRoom returns the room whose code or sandbox name is codeOrName, if it is on this node. Otherwise it returns a
// *RedirectError, room.ErrNoRoom or a store error.
func (a *AdminAccess) FindRoom(ctx context.Context, codeOrName string) (*room.Room, error) {
	return a.client.lobby.findRoomOrSandbox(ctx, codeOrName)
}

// SpectateRoom stops any current spectating, and attaches the admin to r as a spectator. It returns account.ErrInRoom
// if the admin occupies a seat. Otherwise it calls beforeAttach before the admin can see r; the attachment then fails
// only if r has ended.
func (a *AdminAccess) SpectateRoom(r *room.Room, beforeAttach func()) error {
	c := a.client
	return c.session.RunTransition(func() error {
		c.participant.StopSpectating()
		if c.IsInRoom() {
			return account.ErrInRoom
		}
		beforeAttach()
		return r.AddSpectator(c.participant)
	})
}

// SetViewFaction selects the faction whose visibility applies to the spectating admin.
func (a *AdminAccess) SetViewFaction(faction game.Faction) error {
	return a.client.participant.SetViewFaction(faction)
}
