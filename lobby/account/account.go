package account

import (
	"context"
	"errors"

	"infection/lobby/internal/persist"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// Errors for an operation that the session's state does not allow.
var (
	ErrNoName = errors.New("pick a name first")
	ErrInRoom = errors.New("leave your room first")
)

// SeatLocator reports the room of one session's user.
type SeatLocator interface {
	// IsInRoom reports whether the session is attached to a room, as a player or a spectator.
	IsInRoom() bool
	// FindSeatCode returns the code of the room, on any node, in which the user has a seat, or "".
	FindSeatCode(ctx context.Context) string
}

// Account is the set of operations that one session's player can perform on their name, profile, keys and settings.
// It is safe for concurrent use. Methods that take a context may wait for the store or for other nodes.
type Account struct {
	session *Session
	service *Service
	db      *persist.Database
	seats   SeatLocator
}

// New returns the Account of session.
func New(session *Session, seats SeatLocator) *Account {
	return &Account{session: session, service: session.service, db: session.service.config.Database, seats: seats}
}

// getActiveProfileID returns the ID of the session's profile, or the reason why the session cannot use one.
func (a *Account) getActiveProfileID() (progress.ProfileID, error) {
	switch user := a.session.User(); {
	case a.session.DropReason() != nil:
		return 0, a.session.DropReason()
	case user.IsGuest:
		return 0, store.ErrNoKey
	case user.ID == 0:
		return 0, ErrNoName
	default:
		return user.ID, nil
	}
}
