// Package admin implements the admin actions on a server or a whole cluster: list and kick players, ban and mute them,
// make announcements, and watch or close rooms.
//
// Every action begins with lobby.Client.AuthorizeAdmin, which rereads the admins file and is the only way to privileged
// operations. Kicks, sanctions, announcements, and watching or closing a room are recorded in the audit log. Errors are
// worded for the admin.
package admin

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/room"
	"infection/lobby/store"
)

// ErrNoPlayer is returned for a target that matches no player.
var ErrNoPlayer = errors.New("there is no such player")

// Actions is the admin actions of one client. Each returns lobby.ErrNotAdmin unless the client is an admin at the time
// of the call. A target is a player's name, a key's fingerprint or an address.
//
// Once an action has changed something on this node, it reaches the other nodes even if its context is cancelled.
type Actions struct {
	client *lobby.Client
}

// NewActions returns the Actions of client, which need not be an admin.
func NewActions(client *lobby.Client) Actions { return Actions{client: client} }

// LoadStatus returns the status of the server, or the sum over the cluster.
func (a Actions) LoadStatus(ctx context.Context) (lobby.Status, error) {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return lobby.Status{}, err
	}
	return access.Peers.AddPeerStatus(ctx, access.Local.CollectStatus()), nil
}

// ListPlayers returns every seat, including those of bots, and every named player in the menus, on all nodes. They are
// sorted by descending room code and then by name.
func (a Actions) ListPlayers(ctx context.Context) ([]lobby.PlayerStatus, error) {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return nil, err
	}
	players := append(access.Local.Moderator.ListPlayers(), access.Peers.ListPlayers(ctx)...)
	slices.SortFunc(players, func(a, b lobby.PlayerStatus) int {
		return cmp.Or(cmp.Compare(b.RoomCode, a.RoomCode), cmp.Compare(a.Name, b.Name))
	})
	return players, nil
}

// SendAnnouncement shows text to every connection.
func (a Actions) SendAnnouncement(ctx context.Context, text string) error {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return err
	}
	if utf8.RuneCountInString(text) > keys.MaxChatRunes {
		return room.ErrChatLength
	}
	text = keys.SanitiseText(text, keys.MaxChatRunes)
	if text == "" {
		return errors.New("there is nothing to say")
	}
	access.Local.Moderator.ShowAnnouncement(text)
	queueAuditEntry(access, "say", "", text)
	access.Peers.SendAnnouncement(context.WithoutCancel(ctx), text)
	return nil
}

// KickPlayers drops the connections that match target on all nodes, except the admin's own, and removes their seats. It
// returns ErrNoPlayer if nothing matches.
func (a Actions) KickPlayers(ctx context.Context, target, reason string) error {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return err
	}
	message := appendReason("An admin removed you from the server", reason)
	wasFoundLocally := access.Local.Moderator.KickPlayers(target, message, a.client)
	wasFoundRemotely := access.Peers.KickPlayers(context.WithoutCancel(ctx), target, message)
	if !wasFoundLocally && !wasFoundRemotely {
		return ErrNoPlayer
	}
	queueAuditEntry(access, "kick", target, reason)
	return nil
}

// ListAuditLog returns the last limit entries of the audit log, newest first.
func (a Actions) ListAuditLog(ctx context.Context, limit int) ([]store.AdminAction, error) {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return nil, err
	}
	db := access.Local.Database
	entries, err := db.Store.Moderation.ListActions(ctx, limit)
	return entries, db.ToUserError(err)
}

// queueAuditEntry appends to the audit log in the background.
func queueAuditEntry(access *lobby.AdminAccess, action, target, detail string) {
	access.Local.Database.QueueAdminAction(store.AdminAction{
		Time:   time.Now(),
		Admin:  formatAdminIdentity(access),
		Action: action,
		Target: keys.SanitiseText(target, keys.MaxChatRunes),
		Detail: keys.SanitiseText(detail, 2*keys.MaxChatRunes),
	})
}

// formatAdminIdentity returns the admin's name, if any, and fingerprint for the audit log. The fingerprint is always
// included, because a name can change.
func formatAdminIdentity(access *lobby.AdminAccess) string {
	user := access.Client().User()
	if user.Name == "" {
		return user.Fingerprint
	}
	return user.Name + " " + user.Fingerprint
}

// appendReason sanitises reason, and returns "sentence: reason", or "sentence." if reason is then empty.
func appendReason(sentence, reason string) string {
	reason = keys.SanitiseText(reason, keys.MaxChatRunes)
	if reason == "" {
		return sentence + "."
	}
	return sentence + ": " + reason
}
