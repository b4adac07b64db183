package lobby

import (
	"context"
	"errors"

	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/room"
)

// SeatState is the state of a player's seat on this node, as one connection sees it.
type SeatState int

// The states of a seat.
const (
	NoSeat    SeatState = iota
	Seated              // this connection occupies the seat
	SeatHeld            // no connection occupies the seat; use ReturnToSeat
	SeatInUse           // another connection occupies the seat; use TakeOverSeat or Account.PlayAsGuest
)

// GetSeatState returns the state of the player's seat, without changing it.
func (c *Client) GetSeatState() SeatState {
	switch location := c.findLocalSeat(); {
	case location.room == nil:
		return NoSeat
	case location.participant == c.participant:
		return Seated
	case location.participant == nil || location.participant.Session().DropReason() != nil:
		return SeatHeld
	}
	return SeatInUse
}

// FindSeatCode returns the code of the room, on any node, in which the player has a seat, or "".
func (c *Client) FindSeatCode(ctx context.Context) string {
	user := c.User()
	err := c.lobby.checkNoRemoteSeat(ctx, user.ID, user.ResumeCode())
	if redirect, isRemote := errors.AsType[*RedirectError](err); isRemote {
		return keys.FormatCode(redirect.RoomCode)
	}
	if r := c.findLocalSeat().room; r != nil {
		return keys.FormatCode(r.Code())
	}
	return ""
}

func (c *Client) findLocalSeat() seatLocation {
	return c.lobby.directory.findSeat(c.User().ComputeOwnerID())
}

// ReturnToSeat attaches the client to the player's held seat. Its errors include room.ErrNoSeat and room.ErrSeatInUse.
func (c *Client) ReturnToSeat(ctx context.Context) error { return c.reattachToSeat(ctx, false) }

// TakeOverSeat is like ReturnToSeat, but drops any connection that occupies the seat, with room.ErrTakenOver.
func (c *Client) TakeOverSeat(ctx context.Context) error { return c.reattachToSeat(ctx, true) }

func (c *Client) reattachToSeat(ctx context.Context, allowsTakeOver bool) error {
	return c.session.RunTransition(func() error {
		user := c.User()
		if err := c.lobby.checkNoRemoteSeat(ctx, user.ID, user.ResumeCode()); err != nil {
			return err
		}
		r := c.findLocalSeat().room
		if r == nil {
			return room.ErrNoSeat
		}
		c.participant.StopSpectating()
		return r.ReturnToSeat(c.participant, allowsTakeOver)
	})
}

// ResumeGuestSeat makes the client the guest with resumeCode, and takes over that guest's seat. It needs no name.
func (c *Client) ResumeGuestSeat(ctx context.Context, resumeCode string) error {
	resumeCode = keys.NormaliseCode(resumeCode)
	return c.session.RunTransition(func() error {
		if c.IsInRoom() {
			return account.ErrInRoom
		}
		lookupErr := c.lobby.checkNoRemoteSeat(ctx, 0, resumeCode)
		r := c.lobby.directory.findSeat(account.ComputeGuestOwnerID(resumeCode)).room
		if lookupErr == nil && r == nil {
			lookupErr = room.ErrResumeCode
		}
		codeLimiter := c.lobby.accounts.CodeLimiter()
		err := codeLimiter.RunAttempt(c.Address(), room.ErrResumeCode, func() error { return lookupErr })
		if err != nil {
			return err
		}
		return r.ResumeGuestSeat(c.participant, resumeCode)
	})
}

// LeaveRoom releases the client's seat, or stops spectating. Leaving a running match abandons it, which is a loss.
func (c *Client) LeaveRoom() { c.session.RunCleanup(c.participant.LeaveRoom) }
