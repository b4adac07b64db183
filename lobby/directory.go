package lobby

import (
	"maps"
	"slices"
	"sync"

	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/room"
)

// directory indexes the rooms and seats of this node, and runs the rooms' goroutines. It implements room.Registry, and
// is safe for concurrent use. It may call accounts and limits while it holds mu, but not roomList.
type directory struct {
	accounts *account.Service
	limits   *addressLimits
	roomList *roomList

	runningRooms sync.WaitGroup

	mu        sync.Mutex
	rooms     map[string]*room.Room // open rooms, keyed by room code
	sandboxes map[string]*room.Room // open sandboxes, keyed by keys.FoldName of the sandbox's name
	seats     map[account.OwnerID]seatLocation
	isClosed  bool
}

// seatLocation is where an owner's one seat is. The zero value means that there is no seat.
type seatLocation struct {
	room        *room.Room
	participant *room.Participant // nil while the seat's owner is not connected to it
	guestName   string            // the guest's name, kept claimed while the seat exists; "" for a profile
}

func newDirectory(accounts *account.Service, limits *addressLimits, list *roomList) *directory {
	return &directory{
		accounts:  accounts,
		limits:    limits,
		roomList:  list,
		rooms:     map[string]*room.Room{},
		sandboxes: map[string]*room.Room{},
		seats:     map[account.OwnerID]seatLocation{},
	}
}

// findRoom returns the room with code, in any spelling that keys.NormaliseCode accepts, or nil.
func (d *directory) findRoom(code string) *room.Room {
	code = keys.NormaliseCode(code)
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rooms[code]
}

// findSandbox returns the sandbox called name, or nil.
func (d *directory) findSandbox(name string) *room.Room {
	name = keys.FoldName(name)
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.sandboxes[name]
}

func (d *directory) findSeat(owner account.OwnerID) seatLocation {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.seats[owner]
}

func (d *directory) listRooms() []*room.Room {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.rooms))
}

// roomRequest describes the room that a player requests to find or create.
type roomRequest struct {
	settings room.Settings
	creator  room.Creator
	rating   int          // the requesting player's rating
	excluded []*room.Room // quick-play rooms that have rejected the player
}

// findOrCreateRoom returns the existing sandbox or quick-play room that matches request, or else starts a new room from
// factory. Search and creation are atomic, so concurrent players get the same room.
func (d *directory) findOrCreateRoom(request roomRequest, factory *room.Factory) (*room.Room, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.isClosed {
		return nil, ErrShutdown
	}
	if r := d.findSharedRoomLocked(request); r != nil {
		return r, nil
	}
	if err := d.limits.checkNewRoomLimits(maps.Values(d.rooms), request); err != nil {
		return nil, err
	}
	code := keys.NewCode(keys.RoomCodeLength)
	for d.rooms[code] != nil {
		code = keys.NewCode(keys.RoomCodeLength)
	}
	r := factory.CreateRoom(code, request.settings, request.creator, request.rating)
	d.registerAndStartRoomLocked(r)
	return r, nil
}

// hasSharedRoom reports whether findOrCreateRoom would return an existing room.
func (d *directory) hasSharedRoom(request roomRequest) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.findSharedRoomLocked(request) != nil
}

// findSharedRoomLocked returns the existing sandbox or quick-play room that matches request, or nil. The caller holds
// d.mu.
func (d *directory) findSharedRoomLocked(request roomRequest) *room.Room {
	switch {
	case request.settings.Name != "":
		return d.sandboxes[keys.FoldName(request.settings.Name)]
	case request.settings.IsHostless:
		return chooseQuickPlayRoom(maps.Values(d.rooms), request)
	}
	return nil
}

// registerAndStartRestoredRoom registers r, starts its goroutine, and invalidates the room list.
func (d *directory) registerAndStartRestoredRoom(r *room.Room) {
	d.mu.Lock()
	d.registerAndStartRoomLocked(r)
	d.mu.Unlock()
	d.InvalidateRoomList(r.Summary().IsPublic)
}

// registerAndStartRoomLocked registers r, and starts its goroutine. The caller holds d.mu.
func (d *directory) registerAndStartRoomLocked(r *room.Room) {
	d.rooms[r.Code()] = r
	if r.Name() != "" {
		d.sandboxes[keys.FoldName(r.Name())] = r
	}
	d.runningRooms.Go(r.Run)
}

// closeAndSuspendRooms rejects new rooms, suspends the existing ones, and waits for their goroutines.
func (d *directory) closeAndSuspendRooms() {
	d.mu.Lock()
	d.isClosed = true
	d.mu.Unlock()
	for _, r := range d.listRooms() {
		r.Suspend(ErrShutdown)
	}
	d.runningRooms.Wait()
}

// ClaimSeat implements room.Registry.
func (d *directory) ClaimSeat(r *room.Room, owner account.OwnerID, guestName string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.seats[owner].room != nil {
		return false
	}
	d.seats[owner] = seatLocation{room: r, guestName: guestName}
	if guestName != "" {
		d.accounts.RetainName(guestName, owner)
	}
	return true
}

// UpdateSeat implements room.Registry.
func (d *directory) UpdateSeat(owner account.OwnerID, p *room.Participant) {
	d.mu.Lock()
	defer d.mu.Unlock()
	location := d.seats[owner]
	location.participant = p
	d.seats[owner] = location
}

// ReleaseSeat implements room.Registry.
func (d *directory) ReleaseSeat(r *room.Room, owner account.OwnerID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	location := d.seats[owner]
	if location.room != r {
		return
	}
	delete(d.seats, owner)
	if location.guestName != "" {
		d.accounts.ReleaseName(location.guestName, owner)
	}
}

// InvalidateRoomList implements room.Registry.
func (d *directory) InvalidateRoomList(isPublic bool) {
	d.roomList.invalidateAndScheduleNotification(isPublic)
}

// RemoveRoom implements room.Registry.
func (d *directory) RemoveRoom(r *room.Room) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.rooms, r.Code())
	if name := keys.FoldName(r.Name()); d.sandboxes[name] == r {
		delete(d.sandboxes, name)
	}
	d.limits.releaseBots(r)
}
