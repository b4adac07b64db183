package lobby

import (
	"fmt"
	"iter"
	"net/netip"
	"sync"
	"time"

	"infection/keys/ratelimit"
	"infection/lobby/internal/persist"
	"infection/lobby/room"
)

// Per-address limits. Each factor multiplies Config.MaxRoomsPerAddress. With its default of 64, 40 players who share an
// address can each run a match against bots at the same time, in any mode or as 4v4.
const (
	signUpBurstFactor     = 2
	matchStartInterval    = 2 * time.Second
	matchStartBurstFactor = 2
	botLimitFactor        = 7
	minBotLimit           = 32 // so that the smallest MaxRoomsPerAddress still allows any one match
)

// maxRoomsPerPlayer limits the open rooms that one player has created; a sandbox stays open after its players leave.
const maxRoomsPerPlayer = 8

var errMatchStartRate = fmt.Errorf("too many new matches from your address: the limit is one every %v",
	matchStartInterval)

// addressLimits enforces the limits on open rooms, match starts and running bots. It implements room.Limiter, and is
// safe for concurrent use.
type addressLimits struct {
	maxRooms           int // limit on the server's open rooms; 0 is no limit
	maxRoomsPerAddress int // 0 disables all per-address limits
	hashAddress        func(netip.Addr) persist.AddressHash
	matchStarts        *ratelimit.PerAddress

	mu         sync.Mutex
	botCharges map[*room.Room]botCharge
}

// botCharge is the running bots of one room, and the address that they count against.
type botCharge struct {
	address  persist.AddressHash
	botCount int
}

func newAddressLimits(maxRooms, maxRoomsPerAddress int, hash func(netip.Addr) persist.AddressHash) *addressLimits {
	return &addressLimits{
		maxRooms:           maxRooms,
		maxRoomsPerAddress: maxRoomsPerAddress,
		hashAddress:        hash,
		matchStarts:        ratelimit.NewPerAddress(matchStartInterval, matchStartBurstFactor*maxRoomsPerAddress),
		botCharges:         map[*room.Room]botCharge{},
	}
}

// checkNewRoomLimits returns an error if adding the room of request to openRooms would exceed the room limit of the
// server, the address or the player, or the bot limit of the address.
func (a *addressLimits) checkNewRoomLimits(openRooms iter.Seq[*room.Room], request roomRequest) error {
	creator := request.creator
	var totalCount, ownerCount, addressCount int
	for r := range openRooms {
		totalCount++
		if r.Creator().Owner == creator.Owner {
			ownerCount++
		}
		if r.Creator().Address == creator.Address && creator.Address != "" {
			addressCount++
		}
	}
	// Once half of maxRooms is in use, the per-address limit drops to a quarter, so that a few addresses cannot exhaust
	// maxRooms.
	addressLimit := a.maxRoomsPerAddress
	if a.maxRooms > 0 && 2*totalCount >= a.maxRooms {
		addressLimit = (addressLimit + 3) / 4
	}
	switch {
	case a.maxRooms > 0 && totalCount >= a.maxRooms:
		return fmt.Errorf("the server has its limit of %d rooms; join one, or try again soon", a.maxRooms)
	case addressLimit > 0 && addressCount >= addressLimit:
		return fmt.Errorf("your address has opened its limit of %d rooms", addressLimit)
	case ownerCount >= maxRoomsPerPlayer:
		return fmt.Errorf("you have opened your limit of %d rooms", maxRoomsPerPlayer)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.checkBotLimitLocked(botCharge{address: creator.Address, botCount: request.settings.CountInitialBots()})
}

// ChargeMatchStart implements room.Limiter.
func (a *addressLimits) ChargeMatchStart(addr netip.Addr) error {
	if a.matchStarts.IsExhausted(addr) {
		return errMatchStartRate
	}
	a.matchStarts.ConsumeToken(addr)
	return nil
}

// ChargeBots implements room.Limiter.
func (a *addressLimits) ChargeBots(r *room.Room, addrs []netip.Addr, botCount int, isMatchStart bool) (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.botCharges, r)
	for _, addr := range addrs {
		charge := botCharge{address: a.hashAddress(addr), botCount: botCount}
		err = a.checkBotLimitLocked(charge)
		if err == nil && isMatchStart {
			err = a.ChargeMatchStart(addr)
		}
		if err == nil {
			a.botCharges[r] = charge
			return nil
		}
	}
	return err
}

func (a *addressLimits) releaseBots(r *room.Room) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.botCharges, r)
}

// checkBotLimitLocked returns an error if charge would exceed the bot limit of its address. The caller holds a.mu.
func (a *addressLimits) checkBotLimitLocked(charge botCharge) error {
	if a.maxRoomsPerAddress == 0 || charge.address == "" || charge.botCount == 0 {
		return nil
	}
	botCount := charge.botCount
	for _, existing := range a.botCharges {
		if existing.address == charge.address {
			botCount += existing.botCount
		}
	}
	if limit := max(botLimitFactor*a.maxRoomsPerAddress, minBotLimit); botCount > limit {
		return fmt.Errorf("too many bots play for your address: the limit is %d; try fewer, or wait for a match to end",
			limit)
	}
	return nil
}
