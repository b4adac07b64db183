package room

import (
	"log/slog"
	"net/netip"
	"time"

	"infection/game/rules"
	"infection/lobby/account"
	"infection/lobby/internal/persist"
)

// Config holds the dependencies that all rooms of a server share. All fields are required, except OnTick.
type Config struct {
	Registry Registry
	Limiter  Limiter
	Cluster  Cluster
	Database *persist.Database
	Rules    *rules.Rules
	Log      *slog.Logger

	SSHTarget string // the arguments of ssh that reach this server, for invitations

	// NewRedirectError returns the drop reason for a participant whose room has moved to another node.
	NewRedirectError func(code string, isSpectator bool) error
	// Seed returns the seed of a match or a bot. It is called from many goroutines.
	Seed func() uint64
	// OnTick receives the duration of each tick of each room, and how late the tick began. It must not block.
	OnTick func(duration, lateness time.Duration)
}

// Registry is the server's index of rooms and seats. Rooms call it from their goroutines, so no method may wait for a
// room.
type Registry interface {
	// ClaimSeat records that owner has a seat in r, unless owner has a seat already, and reports whether it did.
	// guestName is the name to keep reserved while the seat exists; it is empty for a profile.
	ClaimSeat(r *Room, owner account.OwnerID, guestName string) bool
	// UpdateSeat records that p, which is nil after a disconnect, is attached to the seat of owner.
	UpdateSeat(owner account.OwnerID, p *Participant)
	// ReleaseSeat reverses ClaimSeat. It does nothing if the seat of owner is not in r.
	ReleaseSeat(r *Room, owner account.OwnerID)
	// InvalidateRoomList is called when a room's Summary changes or it closes. isPublic is set if it is or was public.
	InvalidateRoomList(isPublic bool)
	// RemoveRoom unregisters r and releases its bot quota. It is called when r closes.
	RemoveRoom(r *Room)
}

// Limiter enforces the per-address limits on matches and bots. Rooms call it from their goroutines, so no method may
// wait for a room.
type Limiter interface {
	// ChargeMatchStart counts one match or arena run against addr, or returns an error if addr is over its rate limit.
	ChargeMatchStart(addr netip.Addr) error
	// ChargeBots replaces r's share of the per-address bot quota: it counts botCount against the first of addrs that
	// stays within its limit and, if isMatchStart is set, passes ChargeMatchStart. If none does, r's bots count against
	// no address.
	ChargeBots(r *Room, addrs []netip.Addr, botCount int, isMatchStart bool) error
}

// Cluster reports this node's cluster membership and lease state to its rooms.
type Cluster interface {
	// IsClustered reports whether other nodes can find this node's rooms and take them over.
	IsClustered() bool
	// HasLease reports whether this node may run its rooms. It must not block.
	HasLease() bool
}
