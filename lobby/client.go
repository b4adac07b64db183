package lobby

import (
	"context"
	"net/netip"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/playback"
	"infection/lobby/room"
)

// Client is one connection. It is safe for concurrent use. Methods that take a context may wait for the store or for
// other nodes. Close and LeaveRoom wait at most for a room to finish its tick, and the other methods wait for neither.
type Client struct {
	lobby       *Lobby
	session     *account.Session
	participant *room.Participant

	account  *account.Account
	controls *room.Controls
	replays  *playback.Library
}

// Connect returns a Client for identity, with the profile of its key. It returns ErrShutdown during shutdown, and an
// error with the ban notice if a ban covers identity. It changes no seat. The caller must Close the client.
func (l *Lobby) Connect(ctx context.Context, identity keys.Identity) (*Client, error) {
	session, err := l.accounts.OpenSession(ctx, identity)
	if err != nil {
		return nil, err
	}
	c := &Client{lobby: l, session: session, participant: l.roomFactory.NewParticipant(session)}
	c.account = account.New(session, c)
	c.controls = room.NewControls(c.participant, c.account)
	c.replays = playback.NewLibrary(&l.replayConfig, session)
	// The ban is checked last, so that a concurrent ban is seen by this check or else finds the client in l.clients.
	err = l.clients.addClient(c)
	if err == nil {
		err = session.CheckSanction(keys.Ban)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	session.IsAdmin() // refreshes the cache, so that IsAdminCached is current from the start
	return c, nil
}

// ConnectHandoff is Connect for a session that continues from another node. If the session was on this node before,
// over a link that has broken, the earlier client is dropped.
func (l *Lobby) ConnectHandoff(ctx context.Context, handoff account.Handoff) (*Client, error) {
	c, err := l.Connect(ctx, handoff.Identity)
	if err != nil {
		return nil, err
	}
	c.session.AcceptHandoff(handoff)
	return c, nil
}

// BuildHandoff returns the argument of ConnectHandoff with which the session with sessionID continues on another node.
func (c *Client) BuildHandoff(sessionID string) account.Handoff {
	return c.session.BuildHandoff(sessionID)
}

// Close ends the client. It releases a seat in a waiting room; a seat in a match is held. A seat that another
// connection has taken over is not affected.
func (c *Client) Close() {
	c.session.Drop(ErrClosed)
	c.session.RunCleanup(func() {
		c.participant.Disconnect()
		c.lobby.roomList.removeSubscriber(c.session)
		if c.lobby.clients.hasClient(c) {
			c.lobby.moderator.departures.recordDeparture(c.buildPresence())
			c.lobby.clients.removeClient(c)
		}
		c.session.Close()
	})
}

// SetListeners registers the connection's callbacks, which marks it as interactive rather than an SSH command. onFrame
// is called when View has changed. onChange is called when User, LatestUpdate or a subscribed room list has changed,
// and when the client is dropped. Both are called from any goroutine, and must not block.
func (c *Client) SetListeners(onFrame, onChange func()) {
	c.participant.SetFrameListener(onFrame)
	c.session.SetChangeListener(onChange)
}

// Done returns a channel that is closed when the client is dropped, for example by a kick, a shutdown or Close.
func (c *Client) Done() <-chan struct{} { return c.session.Context().Done() }

// DropReason returns the error with which the client was dropped, or nil while it is active.
func (c *Client) DropReason() error { return c.session.DropReason() }

// Account returns the operations on the player's name, profile, keys and settings.
func (c *Client) Account() *account.Account { return c.account }

// Controls returns the operations on the room in which the player has a seat.
func (c *Client) Controls() *room.Controls { return c.controls }

// Replays returns the replays that the client may watch.
func (c *Client) Replays() *playback.Library { return c.replays }

// User returns the client's current user. Each change yields a new pointer.
func (c *Client) User() *account.User { return c.session.User() }

// Address returns the address from which the player is connected, also if the session is relayed by another node.
func (c *Client) Address() netip.Addr { return c.session.Identity().Addr }

// IsAdminCached reports whether the admins file had the client's key when it was last read. It is only for display;
// AuthorizeAdmin rereads the file.
func (c *Client) IsAdminCached() bool { return c.session.IsAdminCached() }

// Rules returns the server's rules, for screens that offer a choice before there is a room.
func (c *Client) Rules() *rules.Rules { return c.lobby.config.Rules }

// View returns the newest tick of the client's match, or nil if none is running.
func (c *Client) View() *game.View { return c.participant.View() }

// LatestUpdate returns the client's room and newest notice, as they were published together.
func (c *Client) LatestUpdate() room.Update { return c.participant.LatestUpdate() }

// Room returns the room that the client plays in or watches, or nil. Each change yields a new pointer.
func (c *Client) Room() *room.Info { return c.LatestUpdate().Room }

// IsInRoom reports whether the client plays in or watches a room.
func (c *Client) IsInRoom() bool { return c.participant.Room() != nil }

// QueueCommand queues command for the client's own player, regardless of command.Player. If the queue is full, it
// drops command.
func (c *Client) QueueCommand(command game.Command) { c.participant.QueueCommand(command) }

// ListRooms returns the public rooms, and for an admin the private ones too, ordered by stage (waiting, playing, over)
// and then by descending player count. The slice is shared, and must not be modified.
func (c *Client) ListRooms() []room.Listing {
	// A private room's code grants entry, so the cached check is not sufficient. It only spares non-admins the file
	// read.
	includesPrivate := c.IsAdminCached() && c.session.IsAdmin()
	return c.lobby.roomList.getOrRebuildListings(includesPrivate, c.lobby.collectListings)
}

// SetRoomListSubscription enables or disables the calls of onChange, at most one per second, that report a change of
// ListRooms.
func (c *Client) SetRoomListSubscription(isSubscribed bool) {
	if isSubscribed {
		c.lobby.roomList.addSubscriber(c.session, c.session.IsAdmin())
	} else {
		c.lobby.roomList.removeSubscriber(c.session)
	}
}

func (c *Client) buildPresence() Presence {
	return Presence{Name: c.User().Name, Identity: c.session.Identity()}
}
