package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/store"
)

// maxListedOtherPlayers is the maximum number of names in the error about a shared address.
const maxListedOtherPlayers = 10

// sanctionSubject is the resolved form of the player or address that an admin has named.
type sanctionSubject struct {
	name          string   // the player's name; "" if it is unknown
	directTargets []string // the player's fingerprints, or the address that the admin gave
	addresses     []string // the player's current and recent addresses, or the one that the admin gave
	isAddress     bool     // the admin gave an address
	isKeyless     bool     // the admin named a guest who has no key
}

// listTargets returns the fingerprints and addresses that a sanction on s covers, sorted.
func (s sanctionSubject) listTargets(includesAddresses bool) []string {
	if includesAddresses || s.isKeyless {
		return sortAndDeduplicate(slices.Concat(s.directTargets, s.addresses))
	}
	return sortAndDeduplicate(s.directTargets)
}

// addPresence merges the name, fingerprint and address of presence into s.
func (s *sanctionSubject) addPresence(presence lobby.Presence) {
	if presence.Name != "" {
		s.name = presence.Name
	}
	identity := presence.Identity
	if identity.IsGuest() {
		s.isKeyless = true
	} else {
		s.directTargets = append(s.directTargets, identity.Fingerprint)
	}
	if identity.Addr.IsValid() {
		s.addresses = append(s.addresses, keys.FormatAddrTarget(identity.Addr))
	}
}

// subjectResolver looks up players in the store and on all nodes.
type subjectResolver struct {
	access *lobby.AdminAccess
}

// resolveSubject looks up a name, a fingerprint or an address. It returns ErrNoPlayer for an unknown name.
func (r subjectResolver) resolveSubject(ctx context.Context, target string) (subject sanctionSubject, err error) {
	parsed, parseErr := keys.ParseTarget(target)
	switch {
	case strings.HasPrefix(parsed, "SHA256:"):
		subject.directTargets = []string{parsed}
	case parseErr == nil: // target is an IP address, which identifies no particular player
		return sanctionSubject{directTargets: []string{parsed}, addresses: []string{parsed}, isAddress: true}, nil
	case strings.ContainsAny(target, "/:"): // target is not a name, because names never contain '/' or ':'
		return subject, parseErr
	default:
		subject.name, subject.directTargets, err = r.findProfileNameAndKeys(ctx, target)
		if err != nil {
			return subject, err
		}
	}
	for _, presence := range r.findSubjectPresences(ctx, target, subject.directTargets) {
		subject.addPresence(presence)
	}
	subject.addresses = sortAndDeduplicate(subject.addresses)
	if len(subject.directTargets) == 0 && !subject.isKeyless {
		return subject, ErrNoPlayer
	}
	return subject, nil
}

// findProfileNameAndKeys returns the exact name and the fingerprints of the profile called input, or zero values if
// none.
func (r subjectResolver) findProfileNameAndKeys(
	ctx context.Context, input string,
) (name string, fingerprints []string, err error) {
	db := r.access.Local.Database
	profile, err := db.Store.Profiles.FindProfileByName(ctx, input, time.Now())
	if errors.Is(err, store.ErrNotFound) {
		return "", nil, nil
	}
	if err != nil {
		return "", nil, db.ToUserError(err)
	}
	linkedKeys, err := db.Store.ProfileKeys.ListKeys(ctx, profile.ID)
	for _, key := range linkedKeys {
		fingerprints = append(fingerprints, key.Fingerprint)
	}
	return profile.Name, fingerprints, db.ToUserError(err)
}

// findSubjectPresences returns the departures of target that have one of fingerprints, followed by its current
// presences. If there are neither fingerprints nor current presences, it returns only the last departure, if any.
func (r subjectResolver) findSubjectPresences(
	ctx context.Context, target string, fingerprints []string,
) []lobby.Presence {
	current, departed := r.findPresences(ctx, target)
	if len(fingerprints) == 0 && len(current) == 0 {
		return departed[max(0, len(departed)-1):]
	}
	departed = slices.DeleteFunc(departed, func(presence lobby.Presence) bool {
		return !slices.Contains(fingerprints, presence.Identity.Fingerprint)
	})
	return append(departed, current...)
}

// findPresences returns the connections, seats and recent departures that match target, on all nodes.
func (r subjectResolver) findPresences(ctx context.Context, target string) (current, departed []lobby.Presence) {
	current, departed = r.access.Local.Moderator.FindPresences(target)
	remoteCurrent, remoteDeparted := r.access.Peers.FindPresences(ctx, target)
	return append(current, remoteCurrent...), append(departed, remoteDeparted...)
}

// checkAddressCoverage returns an error if request needs an address of subject that is unknown, or that other players
// share. Sharing is allowed if request.Force is set or the admin gave the address itself.
func (r subjectResolver) checkAddressCoverage(
	ctx context.Context, subject sanctionSubject, request SanctionRequest,
) error {
	switch {
	case subject.isKeyless && len(subject.addresses) == 0:
		return fmt.Errorf("%s has no key, and has no known address while away; a kick frees the seat", subject.name)
	case request.IncludesAddresses && len(subject.addresses) == 0:
		return errors.New("the address of a player who has been away for an hour, or since a restart, is not known; " +
			"leave it out to cover the keys alone")
	case request.Force, subject.isAddress, !request.IncludesAddresses && !subject.isKeyless:
		return nil
	}
	otherNames := r.listPlayersSharingAddress(ctx, subject)
	if len(otherNames) == 0 {
		return nil
	}
	description := cmp.Or(subject.name, "that key")
	if subject.isKeyless {
		description += " has no key, and"
	}
	names := strings.Join(otherNames[:min(len(otherNames), maxListedOtherPlayers)], ", ")
	if len(otherNames) > maxListedOtherPlayers {
		names += ", ..."
	}
	return fmt.Errorf("%s shares an address with %d more (%s); add --force to cover them too",
		description, len(otherNames), names)
}

// listPlayersSharingAddress returns the sorted names of the other players, except admins, who use or recently used an
// address of subject.
func (r subjectResolver) listPlayersSharingAddress(ctx context.Context, subject sanctionSubject) (names []string) {
	for _, address := range subject.addresses {
		current, departed := r.findPresences(ctx, address)
		for _, presence := range append(current, departed...) {
			isSubject := presence.Name == subject.name || slices.Contains(subject.directTargets, presence.Identity.Fingerprint)
			if presence.Name != "" && !isSubject && !r.access.Admins.Has(presence.Identity, time.Now()) {
				names = append(names, presence.Name)
			}
		}
	}
	return sortAndDeduplicate(names)
}

func sortAndDeduplicate(items []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}
