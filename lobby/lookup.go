package lobby

import (
	"cmp"
	"context"
	"errors"

	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/progress"
	"infection/lobby/room"
)

// findRoomOrRedirect returns the room with code if it is on this node. Otherwise it returns a *RedirectError,
// room.ErrNoRoom or a store error.
func (l *Lobby) findRoomOrRedirect(ctx context.Context, code string) (*room.Room, error) {
	if r := l.directory.findRoom(code); r != nil {
		return r, nil
	}
	switch redirect, err := l.cluster.FindRoom(ctx, keys.NormaliseCode(code)); {
	case err != nil:
		return nil, err
	case redirect != nil:
		return nil, redirect
	}
	if r := l.directory.findRoom(code); r != nil { // this node may have taken the room over during the lookup
		return r, nil
	}
	return nil, room.ErrNoRoom
}

// findRoomOrSandbox is like findRoomOrRedirect, but also accepts the name of a sandbox.
func (l *Lobby) findRoomOrSandbox(ctx context.Context, codeOrName string) (*room.Room, error) {
	if r := cmp.Or(l.directory.findRoom(codeOrName), l.directory.findSandbox(codeOrName)); r != nil {
		return r, nil
	}
	return l.findRoomOrRedirect(ctx, cmp.Or(l.findRemoteSandboxCode(codeOrName), codeOrName))
}

// findRemoteSandboxCode returns the code that another node's sandbox called name had at the last poll, or "".
func (l *Lobby) findRemoteSandboxCode(name string) string {
	name = keys.FoldName(name)
	for _, listing := range l.cluster.ListRemoteRooms() {
		if listing.Name != "" && keys.FoldName(listing.Name) == name {
			return listing.Code
		}
	}
	return ""
}

// checkNoRemoteSeat returns a *RedirectError if a player has a seat on another node. The player is the profile with
// profileID or, if that is 0, the guest with resumeCode.
func (l *Lobby) checkNoRemoteSeat(ctx context.Context, profileID progress.ProfileID, resumeCode string) error {
	var owner account.OwnerID
	switch {
	case profileID != 0:
		owner = account.FormatProfileOwnerID(profileID)
	case resumeCode != "":
		owner = account.ComputeGuestOwnerID(resumeCode)
	default: // a player without a name has no seat
		return nil
	}
	if l.directory.findSeat(owner).room != nil {
		return nil
	}
	redirect, err := l.cluster.FindSeat(ctx, profileID, owner)
	if redirect != nil {
		return redirect
	}
	return err
}

// checkLocalPlacement returns a *RedirectError if the requested sandbox exists on another node or, unless isSettled is
// set, if the cluster chooses another node for request. A tutorial, and a request that a local room matches, stay on
// this node.
func (l *Lobby) checkLocalPlacement(ctx context.Context, request roomRequest, isSettled bool) error {
	settings := request.settings
	if settings.IsTutorial || l.directory.hasSharedRoom(request) {
		return nil
	}
	if code := l.findRemoteSandboxCode(settings.Name); code != "" {
		_, err := l.findRoomOrRedirect(ctx, code)
		if redirect, isRemote := errors.AsType[*RedirectError](err); isRemote {
			return redirect.copyAsSettled()
		}
		if !errors.Is(err, room.ErrNoRoom) {
			return err
		}
	}
	if isSettled {
		return nil
	}
	if node := l.cluster.ChooseNode(settings); node.ID != l.cluster.NodeName() {
		return &RedirectError{Node: node, IsSettled: true}
	}
	return nil
}
