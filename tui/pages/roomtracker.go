package pages

import (
	"infection/lobby"
	"infection/lobby/room"
	"infection/tui/ui"
)

// RoomTracker supplies a screen with its client's room. It keeps the last room.Info, because a screen can be rendered
// after the client has left the room and before the session has closed that screen.
type RoomTracker struct {
	client   *lobby.Client
	roomInfo *room.Info
}

// NewRoomTracker returns a RoomTracker that starts with client's current room.
func NewRoomTracker(client *lobby.Client) RoomTracker {
	return RoomTracker{client: client, roomInfo: client.Room()}
}

// BuildPage returns build's page for the latest room.Info, or a blank page if the tracker has never seen a room.
func (t *RoomTracker) BuildPage(build func(*room.Info) ui.Page) ui.Page {
	if current := t.client.Room(); current != nil {
		t.roomInfo = current
	}
	if t.roomInfo == nil {
		return ui.Page{Width: 20}
	}
	return build(t.roomInfo)
}
