package room

import (
	"errors"
	"fmt"

	"infection/keys"
)

// ErrTakenOver is the drop reason of a session whose seat another connection has taken over.
var ErrTakenOver = errors.New("another connection took over your seat")

// Errors that callers can test with errors.Is.
var (
	ErrSeatInUse    = errors.New("this key is playing on another connection")
	ErrNoSeat       = errors.New("no seat is held for you")
	ErrResumeCode   = errors.New("no seat is held for that code")
	ErrNoRoom       = errors.New("there is no room with that code")
	ErrRoomFull     = errors.New("that room is full")
	ErrNotInRoom    = errors.New("you are not in a room")
	ErrMatchRunning = errors.New("the match has started")
	ErrNotHost      = errors.New("only the host can do that")
	ErrNotReady     = errors.New("not everyone is ready")
	ErrChatLength   = fmt.Errorf("a chat line has at most %d characters", keys.MaxChatRunes)
	ErrChatRate     = fmt.Errorf("the limit is %d chat lines in %v", maxChatLinesPerWindow, chatRateWindow)
)

// Errors that callers only display.
var (
	errTutorial       = errors.New("a tutorial is for one player against one bot")
	errOwnerBanned    = errors.New("the host removed you from that room")
	errAddressBanned  = errors.New("the host removed somebody at your address, so that room takes no guests from there")
	errDeserted       = errors.New("that match is paused until one of its players is back")
	errAbandoned      = errors.New("you left that match; you can join the room again when it ends")
	errNoSides        = errors.New("this mode has no sides")
	errSideFull       = errors.New("that side is full; you will swap as soon as someone on it asks for yours")
	errNoMember       = errors.New("there is no such member in the room")
	errNotSpectating  = errors.New("you are not watching a room")
	errSeatChangeRate = fmt.Errorf("that is too fast: the limit is one new seat every %v", seatChangeInterval)
)
