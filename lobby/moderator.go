package lobby

import (
	"context"
	"errors"
	"strings"
	"time"

	"infection/keys"
	"infection/lobby/room"
)

// Presence is the player name and SSH identity of a connection or a seat.
type Presence struct {
	Name     string        `json:"Name"`
	Identity keys.Identity `json:"Identity"`
}

// Moderator finds, notifies and disconnects the players of this node. It checks no authorisation, and is safe for
// concurrent use. A target is a player's name, a key's fingerprint or an address.
type Moderator struct {
	clients    *clientSet
	directory  *directory
	sanctions  *keys.SanctionList
	admins     *keys.Admins
	departures *departureLog
}

func newModerator(
	clients *clientSet, directory *directory, sanctions *keys.SanctionList, admins *keys.Admins,
) *Moderator {
	return &Moderator{
		clients: clients, directory: directory, sanctions: sanctions, admins: admins, departures: newDepartureLog(),
	}
}

// FindPresences returns the connections and seats that match target, and the matching departures of the last
// departureRetention, oldest first.
func (m *Moderator) FindPresences(target string) (current, departed []Presence) {
	matches := newTargetMatcher(target)
	for _, c := range m.clients.listClients() {
		if presence := c.buildPresence(); matches(presence) {
			current = append(current, presence)
		}
	}
	for _, r := range m.directory.listRooms() {
		for _, seat := range r.BuildInspection().Seats {
			if presence := buildSeatPresence(seat); !seat.IsBot && matches(presence) {
				current = append(current, presence)
			}
		}
	}
	return current, m.departures.listMatchingDepartures(matches)
}

// ShowAnnouncement shows text to every client, as a notice from an admin.
func (m *Moderator) ShowAnnouncement(text string) {
	for _, c := range m.clients.listClients() {
		c.participant.ShowNotice(room.Notice{Text: text, IsAnnouncement: true})
	}
}

// KickPlayers drops the connections that match target with reason, and removes the matching seats. It skips exempt,
// which may be nil, and reports whether anything matched.
func (m *Moderator) KickPlayers(target, reason string, exempt *Client) bool {
	namedPlayer := target
	if isAddress(target) {
		namedPlayer = ""
	}
	return m.kickMatchingPlayers(newTargetMatcher(target), namedPlayer, errors.New(reason), exempt) > 0
}

// EnforceSanction kicks the players whom a new ban covers, except exempt, which may be nil. For a new mute it notifies
// the covered players. Admins are skipped in both cases.
func (m *Moderator) EnforceSanction(sanction keys.Sanction, exempt *Client) {
	matchesTarget := newTargetMatcher(sanction.Target)
	isCovered := func(presence Presence) bool {
		return matchesTarget(presence) && !m.admins.Has(presence.Identity, time.Now())
	}
	if sanction.Kind == keys.Ban {
		namedPlayer := sanction.Target
		if isAddress(sanction.Target) {
			namedPlayer = sanction.Name
		}
		m.kickMatchingPlayers(isCovered, namedPlayer, errors.New(sanction.FormatNotice()), exempt)
		return
	}
	for _, c := range m.clients.listClients() {
		if isCovered(Presence{Identity: c.session.Identity()}) {
			c.participant.ShowNotice(room.Notice{Text: sanction.FormatNotice()})
		}
	}
}

// ReloadAndEnforceSanctions rereads the bans and mutes from the store, and enforces those that were not loaded before.
func (m *Moderator) ReloadAndEnforceSanctions(ctx context.Context) error {
	type sanctionKey struct {
		kind            keys.SanctionKind
		target          string
		createdAtMillis int64
	}
	buildKey := func(s keys.Sanction) sanctionKey { return sanctionKey{s.Kind, s.Target, s.CreatedAt.UnixMilli()} }
	isKnown := map[sanctionKey]bool{}
	for _, sanction := range m.sanctions.ListActive(time.Now()) {
		isKnown[buildKey(sanction)] = true
	}
	err := m.sanctions.Reload(ctx)
	for _, sanction := range m.sanctions.ListActive(time.Now()) {
		if !isKnown[buildKey(sanction)] {
			m.EnforceSanction(sanction, nil)
		}
	}
	return err
}

// kickMatchingPlayers drops, with reason, the connections for which matches returns true, removes the matching seats,
// and returns the total of both. It skips bots and exempt. A running match counts as abandoned only for namedPlayer, a
// name or a fingerprint that is empty if the admin gave only an address.
func (m *Moderator) kickMatchingPlayers(matches presenceMatcher, namedPlayer string, reason error, exempt *Client) int {
	matchCount := 0
	for _, c := range m.clients.listClients() {
		if c != exempt && c.DropReason() == nil && matches(c.buildPresence()) {
			c.session.Drop(reason)
			matchCount++
		}
	}
	isNamedPlayer := newTargetMatcher(namedPlayer)
	for _, r := range m.directory.listRooms() {
		// Seats is a copy, so the room is not locked while the admins file is read.
		for _, seat := range r.BuildInspection().Seats {
			presence := buildSeatPresence(seat)
			if seat.IsBot || exempt != nil && seat.Participant == exempt.participant || !matches(presence) {
				continue
			}
			expulsion := room.ExpelledByAddress
			if isNamedPlayer(presence) {
				expulsion = room.ExpelledByName
			}
			m.departures.recordDeparture(presence)
			r.ExpelMember(seat.Owner, expulsion)
			matchCount++
		}
	}
	return matchCount
}

func buildSeatPresence(seat room.SeatInfo) Presence {
	return Presence{Name: seat.Name, Identity: seat.Identity}
}

// presenceMatcher selects connections and seats.
type presenceMatcher func(Presence) bool

// newTargetMatcher returns the matcher for a name, a fingerprint or an address. An empty target matches nothing.
func newTargetMatcher(target string) presenceMatcher {
	if parsed, err := keys.ParseTarget(target); err == nil {
		return func(presence Presence) bool {
			return presence.Identity.Fingerprint == parsed || keys.FormatAddrTarget(presence.Identity.Addr) == parsed
		}
	}
	foldedName := keys.FoldName(strings.TrimSpace(target))
	return func(presence Presence) bool { return presence.Name != "" && keys.FoldName(presence.Name) == foldedName }
}

func isAddress(target string) bool {
	parsed, err := keys.ParseTarget(target)
	return err == nil && !strings.HasPrefix(parsed, "SHA256:")
}
