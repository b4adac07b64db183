package lobby

import (
	"infection/lobby/account"
	"infection/lobby/room"
)

// Constants for the external tests.
const (
	MatchStartBurstFactor = matchStartBurstFactor
	MaxRoomsPerPlayer     = maxRoomsPerPlayer
)

// Errors for the external tests.
var (
	ErrMatchStartRate = errMatchStartRate
	ErrShutdownLoss   = errShutdownLoss
	ErrShutdownSeated = errShutdownSeated
)

// ListRooms returns the rooms in the directory of l.
func ListRooms(l *Lobby) []*room.Room { return l.directory.listRooms() }

// FindSeat returns the directory's entry for the seat of owner.
func FindSeat(l *Lobby, owner account.OwnerID) (*room.Room, *room.Participant) {
	location := l.directory.findSeat(owner)
	return location.room, location.participant
}

// CountSeats returns the number of seats in the directory of l.
func CountSeats(l *Lobby) int {
	l.directory.mu.Lock()
	defer l.directory.mu.Unlock()
	return len(l.directory.seats)
}
