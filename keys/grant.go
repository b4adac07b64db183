package keys

import (
	"errors"
	"fmt"
	"net/netip"
	"path"
	"strings"
	"time"
)

// grant holds the options of one line of the admins file, which restrict where and when the key is valid.
type grant struct {
	sourcePatterns []addrPattern // the client addresses that the from option allows; empty allows any
	expiresAt      time.Time     // when the grant expires; zero means never
	noPTY          bool          // the line has the restrict or no-pty option, which is logged but not enforced

	noTouchRequired bool // a security key's signature needs no proof of user presence
}

func (g grant) isValidFor(addr netip.Addr, now time.Time) bool {
	if !g.expiresAt.IsZero() && !now.Before(g.expiresAt) {
		return false
	}
	allowed := len(g.sourcePatterns) == 0
	for _, pattern := range g.sourcePatterns {
		if pattern.matchesAddr(addr) {
			if pattern.negated {
				return false
			}
			allowed = true
		}
	}
	return allowed
}

// applyOption applies one authorized_keys option (see sshd(8)) to g. It returns an error for an invalid value or an
// unsupported option, because ignoring it could grant more than the operator intended.
func (g *grant) applyOption(option string) error {
	name, value, _ := strings.Cut(option, "=")
	value = strings.Trim(value, `"`)
	switch strings.ToLower(name) {
	case "from":
		return g.applyFromOption(value)
	case "expiry-time":
		return g.applyExpiryOption(value)
	case "no-touch-required":
		g.noTouchRequired = true
		return nil
	case "restrict", "no-pty", "pty":
		g.noPTY = !strings.EqualFold(name, "pty")
		return nil
	case "agent-forwarding", "no-agent-forwarding", "port-forwarding", "no-port-forwarding",
		"x11-forwarding", "no-x11-forwarding", "user-rc", "no-user-rc", "permitopen", "permitlisten", "tunnel",
		"environment":
		return nil // these options concern a login shell and forwarding, which the server never provides
	default:
		return fmt.Errorf("the option %q is not supported; remove it to enable this admin key", SanitiseText(name, 24))
	}
}

func (g *grant) applyExpiryOption(value string) error {
	location := time.Local
	digits, isUTC := strings.CutSuffix(strings.ToUpper(value), "Z")
	if isUTC {
		location = time.UTC
	}
	for _, layout := range []string{"20060102", "200601021504", "20060102150405"} {
		if t, err := time.ParseInLocation(layout, digits, location); err == nil && t.Unix() > 0 {
			if g.expiresAt.IsZero() || t.Before(g.expiresAt) {
				g.expiresAt = t
			}
			return nil
		}
	}
	return errors.New("expiry-time must be YYYYMMDD, YYYYMMDDHHMM or YYYYMMDDHHMMSS, with Z after it for UTC")
}

func (g *grant) applyFromOption(patternList string) error {
	if g.sourcePatterns != nil {
		return errors.New("duplicate from option; list all addresses in one, separated by commas")
	}
	for text := range strings.SplitSeq(strings.ToLower(patternList), ",") {
		var pattern addrPattern
		text, pattern.negated = strings.CutPrefix(strings.TrimSpace(text), "!")
		if network, err := parseNetwork(text); err == nil {
			pattern.network = network
		} else if isAddrWildcard(text) {
			pattern.wildcard = text
		} else {
			return errors.New("the from option accepts addresses, CIDR networks and patterns such as 192.0.2.*, " +
				"but not host names")
		}
		g.sourcePatterns = append(g.sourcePatterns, pattern)
	}
	return nil
}

// addrPattern is one item of a from option: either a network, or an address with the wildcards * and ?.
type addrPattern struct {
	negated  bool
	network  netip.Prefix
	wildcard string
}

func (p addrPattern) matchesAddr(addr netip.Addr) bool {
	matched, _ := path.Match(p.wildcard, addr.String()) // isAddrWildcard has rejected malformed patterns
	return addr.IsValid() && (matched || p.network.Contains(addr))
}

func isAddrWildcard(text string) bool {
	alphabet := "*?.0123456789"
	if strings.Contains(text, ":") {
		alphabet += ":abcdef"
	}
	return strings.ContainsAny(text, "*?") && strings.Trim(text, alphabet) == ""
}

// parseNetwork parses text as a CIDR prefix, or as a single address, for which it returns a full-length prefix.
func parseNetwork(text string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		addr = normaliseAddr(addr)
		return addr.Prefix(addr.BitLen())
	}
	network, err := netip.ParsePrefix(text)
	if addr := network.Addr(); addr.Is4In6() && network.Bits() >= 96 {
		return addr.Unmap().Prefix(network.Bits() - 96)
	}
	return network, err
}
