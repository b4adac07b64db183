package lobby

import (
	"errors"
	"fmt"

	"infection/lobby/internal/persist"
	"infection/lobby/store"
)

// Reasons for which a client is dropped, as returned by Client.DropReason. Packages account and room have others.
var (
	ErrShutdown = errors.New("the server is stopping; connect again in a moment")
	ErrClosed   = errors.New("the connection has ended")

	errShutdownSeated = fmt.Errorf("%w: your seat is kept", ErrShutdown)
	errShutdownLoss   = errors.New("the server is stopping, and can write to neither its database nor its disk: " +
		"your latest play and results are lost")
)

// Errors that callers can test for with errors.Is.
var (
	ErrNotAdmin = errors.New("only admins can do that")
	// ErrDatabase replaces an unexpected store error, in this package and its subpackages. The cause is logged.
	ErrDatabase = persist.ErrDatabase
)

// RedirectError means that a request to enter a room must be retried on another node. It is also the drop reason of
// a client whose room another node has taken over.
type RedirectError struct {
	Node        store.Node `json:"Node"`     // the node to retry on; its ID is empty while no node owns the room
	RoomCode    string     `json:"Room"`     // empty for a room that is not open yet
	IsSpectator bool       `json:"Watching"` // the client was dropped while spectating
	IsSettled   bool       `json:"Settled"`  // the value of JoinOptions.IsSettled for the retried request
}

func (*RedirectError) Error() string { return "that room has moved to another server; try again" }

// copyAsSettled returns a copy of e with IsSettled set.
func (e *RedirectError) copyAsSettled() *RedirectError {
	settled := *e
	settled.IsSettled = true
	return &settled
}

// newMovedRoomError implements room.Config.NewRedirectError.
func newMovedRoomError(code string, isSpectator bool) error {
	return &RedirectError{RoomCode: code, IsSpectator: isSpectator}
}
