package room

import (
	"slices"

	"infection/lobby/account"
	"infection/lobby/internal/persist"
)

const maxBansPerRoom = 100

// banList is the people whom the host has removed, oldest first. It is part of the checkpoint.
type banList struct {
	owners    []account.OwnerID
	addresses []persist.AddressHash // banned only for guests, who have a new OwnerID on each connection
}

// addBan bans owner and, unless address is empty, all guests from address. Each list keeps its newest maxBansPerRoom.
func (b *banList) addBan(owner account.OwnerID, address persist.AddressHash) {
	b.owners = appendBounded(b.owners, owner, maxBansPerRoom)
	if address != "" {
		b.addresses = appendBounded(b.addresses, address, maxBansPerRoom)
	}
}

// checkNotBanned returns an error if user, who connects from address, is banned.
func (b *banList) checkNotBanned(user *account.User, address persist.AddressHash) error {
	switch {
	case slices.Contains(b.owners, user.ComputeOwnerID()):
		return errOwnerBanned
	case user.IsGuest && slices.Contains(b.addresses, address):
		return errAddressBanned
	}
	return nil
}

// appendBounded appends item, and drops the oldest items beyond maxLength.
func appendBounded[T any](items []T, item T, maxLength int) []T {
	items = append(items, item)
	return items[max(0, len(items)-maxLength):]
}
