package keys

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/netip"
	"strings"
	"time"
)

// SanctionKind distinguishes bans from mutes. Its values are stored.
type SanctionKind string

// The values of SanctionKind.
const (
	Ban  SanctionKind = "ban"
	Mute SanctionKind = "mute"
)

// Sanction is a ban or a mute of one key or one address group.
type Sanction struct {
	Kind      SanctionKind `json:"kind"`
	Target    string       `json:"target"` // a fingerprint, or an address group in CIDR form
	Name      string       `json:"name"`   // the target's player name when the sanction was created, if known
	Reason    string       `json:"reason"`
	Admin     string       `json:"by"`
	CreatedAt time.Time    `json:"since"`
	ExpiresAt time.Time    `json:"until,omitzero"` // when the sanction ends; zero means that it is permanent
}

// ErrInvalidTarget is returned for a target that is neither a fingerprint nor an address group.
var ErrInvalidTarget = errors.New(
	"give a key's fingerprint (SHA256:...), an IPv4 address, or an IPv6 address or its /64")

// ParseTarget returns the Sanction.Target for a fingerprint, an address or an address group.
func ParseTarget(text string) (string, error) {
	text = strings.TrimSpace(text)
	if digest, ok := strings.CutPrefix(text, "SHA256:"); ok {
		sum, err := base64.RawStdEncoding.DecodeString(digest)
		if err != nil || len(sum) != sha256.Size {
			return "", ErrInvalidTarget
		}
		return "SHA256:" + base64.RawStdEncoding.EncodeToString(sum), nil
	}
	network, err := parseNetwork(text)
	group := ComputeAddrGroup(network.Addr())
	if err != nil || network.Bits() < group.Bits() {
		return "", ErrInvalidTarget
	}
	return group.String(), nil
}

// FormatAddrTarget returns the Sanction.Target of addr's address group.
func FormatAddrTarget(addr netip.Addr) string { return ComputeAddrGroup(addr).String() }

// FormatNotice returns the message for the sanctioned player: the kind, and the expiry time and the reason if set.
func (s Sanction) FormatNotice() string {
	text := "You are banned from this server"
	if s.Kind == Mute {
		text = "You are muted"
	}
	if !s.ExpiresAt.IsZero() {
		text += " until " + s.ExpiresAt.UTC().Format("2006-01-02 15:04 UTC")
	}
	if s.Reason == "" {
		return text + "."
	}
	return text + ": " + s.Reason
}

func (s Sanction) isActive(now time.Time) bool {
	return s.ExpiresAt.IsZero() || now.Before(s.ExpiresAt)
}
