package admin

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"infection/game"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/room"
)

// CloseRoom ends the room whose code or sandbox name is codeOrName, on any node, without a result.
func (a Actions) CloseRoom(ctx context.Context, codeOrName, reason string) error {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return err
	}
	message := appendReason("An admin closed the room", reason)
	ctx = context.WithoutCancel(ctx) // the action completes even if the admin disconnects
	r, err := access.FindRoom(ctx, codeOrName)
	var code string
	switch redirect, isRemote := errors.AsType[*lobby.RedirectError](err); {
	case err == nil:
		r.Close(message)
		code = r.Code()
	case !isRemote:
		return err
	case access.Peers.CloseRoom(ctx, redirect.RoomCode, message):
		code = redirect.RoomCode
	default:
		return errors.New("that room's server does not answer; try again in half a minute, when another has it")
	}
	queueAuditEntry(access, "close", keys.FormatCode(code), reason)
	return nil
}

// WatchRoom spectates the room whose code or sandbox name is codeOrName or, if that is empty, the room that
// compareActivity ranks highest. Client.View and Client.Room then work as for a player, until Client.LeaveRoom or until
// the key is removed from the admins file. The audit entry is queued before the admin sees the room.
func (a Actions) WatchRoom(ctx context.Context, codeOrName string) error {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return err
	}
	if codeOrName == "" {
		listings := a.client.ListRooms()
		if len(listings) == 0 {
			return errors.New("there is no room to watch")
		}
		codeOrName = slices.MaxFunc(listings, compareActivity).Code
	}
	r, err := access.FindRoom(ctx, codeOrName)
	if err != nil {
		return err
	}
	return access.SpectateRoom(r, func() { queueAuditEntry(access, "watch", keys.FormatCode(r.Code()), "") })
}

// SetViewFaction limits a spectator's view to what is visible to faction; game.FactionNeutral shows all.
func (a Actions) SetViewFaction(faction game.Faction) error {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return err
	}
	return access.SetViewFaction(faction)
}

// compareActivity orders rooms without a match before paused matches before running matches, and then by ascending
// player count.
func compareActivity(a, b room.Listing) int {
	return cmp.Or(computeActivityRank(a)-computeActivityRank(b), a.PlayerCount-b.PlayerCount)
}

func computeActivityRank(listing room.Listing) int {
	switch {
	case listing.Stage != room.StagePlaying:
		return 0
	case listing.IsPaused:
		return 1
	}
	return 2
}
