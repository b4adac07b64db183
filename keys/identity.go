// Package keys identifies and authorises connections: the server's host key, players' public keys and names, guests,
// admins, bans and mutes. It imports no other package of this module, and declares the storage interfaces that it
// needs.
package keys

import (
	"net/netip"

	"golang.org/x/crypto/ssh"
)

const maxUserRunes = 32

// Identity holds the properties of a connection that the SSH handshake established.
type Identity struct {
	// Fingerprint identifies the authenticating key, in the format of ssh-keygen -l. It is empty for a guest.
	Fingerprint string     `json:"Fingerprint"`
	User        string     `json:"User"` // the SSH user name, sanitised but unauthenticated
	Addr        netip.Addr `json:"Addr"` // the client's IP address; zero if the listener provides none
	// TouchWaived is set if a security key authenticated without being required to prove user presence.
	TouchWaived bool `json:"TouchWaived"`
}

// NewIdentity returns the Identity of a connection. key must be the key that authenticated it, or nil for a guest.
func NewIdentity(key ssh.PublicKey, user string, addr netip.Addr) Identity {
	id := Identity{User: SanitiseText(user, maxUserRunes), Addr: normaliseAddr(addr)}
	if certificate, ok := key.(*ssh.Certificate); ok {
		key = certificate.Key // the certified key, which is stable across certificate renewals
	}
	if key != nil {
		id.Fingerprint = ssh.FingerprintSHA256(key)
	}
	return id
}

// IsGuest reports whether the connection authenticated without a key.
func (id Identity) IsGuest() bool { return id.Fingerprint == "" }

// ComputeAddrGroup returns the prefix that rate limits and bans treat as one client: /32 for IPv4, and for IPv6 the /64
// that one subscriber is assigned. For the zero addr it returns the zero prefix.
func ComputeAddrGroup(addr netip.Addr) netip.Prefix {
	addr = normaliseAddr(addr)
	return netip.PrefixFrom(addr, min(addr.BitLen(), 64)).Masked()
}

// normaliseAddr removes the zone from addr, and converts an IPv4-mapped address, which a dual-stack listener reports
// for IPv4 clients, to IPv4.
func normaliseAddr(addr netip.Addr) netip.Addr { return addr.Unmap().WithZone("") }
