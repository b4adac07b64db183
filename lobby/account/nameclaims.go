package account

import (
	"context"
	"errors"
	"time"

	"infection/keys"
	"infection/lobby/store"
)

// nameClaims holds the names that are in use but not stored, by keys.FoldName: those of guests who are connected or
// seated, and those reserved by a SetName in progress.
type nameClaims map[string]nameClaim

type nameClaim struct {
	owner          OwnerID
	referenceCount int // number of unreleased claims of the name; at least 1
}

// adjustReferenceCount adds delta to the reference count of name, and deletes the claim when the count reaches 0.
func (claims nameClaims) adjustReferenceCount(name string, owner OwnerID, delta int) {
	key := keys.FoldName(name)
	if count := claims[key].referenceCount + delta; count > 0 {
		claims[key] = nameClaim{owner: owner, referenceCount: count}
	} else {
		delete(claims, key)
	}
}

// isClaimed reports whether an owner other than exemptOwner claims name. exemptOwner may be empty.
func (claims nameClaims) isClaimed(name string, exemptOwner OwnerID) bool {
	claim, found := claims[keys.FoldName(name)]
	return found && (exemptOwner == "" || claim.owner != exemptOwner)
}

// IsNameClaimed reports whether an owner other than exemptOwner claims name on this node. exemptOwner may be empty.
func (s *Service) IsNameClaimed(name string, exemptOwner OwnerID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.names.isClaimed(name, exemptOwner)
}

// RetainName keeps a guest's name claimed for owner until the matching ReleaseName, even while no session has it.
func (s *Service) RetainName(name string, owner OwnerID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.names.adjustReferenceCount(name, owner, 1)
}

// ReleaseName reverses one call of RetainName.
func (s *Service) ReleaseName(name string, owner OwnerID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.names.adjustReferenceCount(name, owner, -1)
}

// reserveName claims name for owner until ReleaseName, or returns store.ErrNameTaken. It queries the other nodes after
// the local claim, so that of two concurrent reservations at least one sees the other.
func (s *Service) reserveName(ctx context.Context, name string, owner OwnerID) error {
	if !s.reserveNameLocally(name, owner) {
		return store.ErrNameTaken
	}
	if s.config.Peers.IsNameClaimed(ctx, name, owner) {
		s.ReleaseName(name, owner)
		return store.ErrNameTaken
	}
	return nil
}

func (s *Service) reserveNameLocally(name string, owner OwnerID) (isReserved bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.names.isClaimed(name, owner) {
		return false
	}
	s.names.adjustReferenceCount(name, owner, 1)
	return true
}

// checkNameUnregistered returns store.ErrNameTaken if a profile has name.
func (s *Service) checkNameUnregistered(ctx context.Context, name string) error {
	_, err := s.config.Database.Store.Profiles.FindProfileByName(ctx, name, time.Now())
	switch {
	case err == nil:
		return store.ErrNameTaken
	case errors.Is(err, store.ErrNotFound):
		return nil
	}
	return s.config.Database.ToUserError(err)
}

// isNameAvailable reports whether no node claims name and no profile has it. A store error counts as available.
func (s *Service) isNameAvailable(ctx context.Context, name string) bool {
	if s.IsNameClaimed(name, "") || s.config.Peers.IsNameClaimed(ctx, name, "") {
		return false
	}
	return !errors.Is(s.checkNameUnregistered(ctx, name), store.ErrNameTaken)
}
