// Package account tracks the user of each connection, and implements the operations on that user: names, profile,
// keys, shop and settings. A Service holds all sessions of one server. Errors are worded for the player.
package account

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"infection/keys"
	"infection/keys/ratelimit"
	"infection/lobby/internal/persist"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// Reasons for which a session is dropped.
var (
	ErrKeyRemoved     = errors.New("this key was unlinked from its profile")
	ErrProfileDeleted = errors.New("this profile was deleted")
)

// Peers reaches the Services of the other nodes of a cluster. Nodes that do not respond are skipped.
type Peers interface {
	// IsNameClaimed reports whether Service.IsNameClaimed is true on another node.
	IsNameClaimed(ctx context.Context, name string, exemptOwner OwnerID) bool
	// SignOut calls Service.SignOut on the other nodes.
	SignOut(ctx context.Context, owner OwnerID, fingerprint string)
}

// Config holds the dependencies of a Service. All fields are required, except SignUpBurst.
type Config struct {
	Database  *persist.Database
	Admins    *keys.Admins
	Sanctions *keys.SanctionList
	Peers     Peers

	SignUpBurst      int           // burst size of the per-address limit on profile creation; 0 is no limit
	Seed             func() uint64 // returns a random number; called from many goroutines
	OnProfileDeleted func()        // called after a profile is deleted; must not block
}

// Service holds the sessions of one server and the names that they claim. It is safe for concurrent use, and never
// holds its mutex while it waits for the store or calls a listener.
type Service struct {
	config        Config
	codeLimiter   *CodeLimiter
	signUpLimiter *ratelimit.PerAddress

	mu       sync.Mutex
	sessions map[OwnerID][]*Session // the open sessions whose user has a name
	names    nameClaims
}

// NewService returns a Service without sessions.
func NewService(config Config) *Service {
	return &Service{
		config:        config,
		codeLimiter:   newCodeLimiter(),
		signUpLimiter: ratelimit.NewPerAddress(signUpInterval, config.SignUpBurst),
		sessions:      map[OwnerID][]*Session{},
		names:         nameClaims{},
	}
}

// OpenSession returns a session for identity, with the profile of its key if it has one. The caller must Close it.
func (s *Service) OpenSession(ctx context.Context, identity keys.Identity) (*Session, error) {
	user := User{Fingerprint: identity.Fingerprint, IsGuest: identity.IsGuest()}
	if !user.IsGuest {
		profile, err := s.config.Database.Store.Profiles.FindProfileByKey(ctx, identity.Fingerprint, time.Now())
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, s.config.Database.ToUserError(err)
		}
		user.Profile = profile
	}
	session := newSession(s, identity)
	s.mu.Lock()
	defer s.mu.Unlock()
	session.storeUserLocked(user)
	s.indexSessionLocked(session)
	return session, nil
}

// CodeLimiter returns the limit on wrong codes, which link, room and resume codes share.
func (s *Service) CodeLimiter() *CodeLimiter { return s.codeLimiter }

// PruneLimiters frees the rate-limit state of idle addresses.
func (s *Service) PruneLimiters() {
	s.codeLimiter.failures.PruneFullBuckets()
	s.signUpLimiter.PruneFullBuckets()
}

// SignOut drops the sessions of owner on this node that use the key with fingerprint. An empty fingerprint means that
// the profile was deleted, and drops all of them.
func (s *Service) SignOut(owner OwnerID, fingerprint string) {
	for _, session := range s.listSessions(owner) {
		switch fingerprint {
		case "":
			session.Drop(ErrProfileDeleted)
		case session.identity.Fingerprint:
			session.Drop(ErrKeyRemoved)
		}
	}
}

// signOutOnAllNodes is SignOut on every node. It ignores the cancellation of ctx, because the caller's own session may
// be among those that it drops.
func (s *Service) signOutOnAllNodes(ctx context.Context, owner OwnerID, fingerprint string) {
	s.SignOut(owner, fingerprint)
	s.config.Peers.SignOut(context.WithoutCancel(ctx), owner, fingerprint)
}

// MarkDataLost records on the sessions of profile id that one of its results could not be stored.
func (s *Service) MarkDataLost(id progress.ProfileID) {
	for _, session := range s.listSessions(FormatProfileOwnerID(id)) {
		session.hasLostData.Store(true)
	}
}

// ReloadProfile updates the sessions of profile id from the store. If the store fails, they keep their data.
func (s *Service) ReloadProfile(ctx context.Context, id progress.ProfileID) {
	if len(s.listSessions(FormatProfileOwnerID(id))) == 0 {
		return
	}
	profile, err := s.config.Database.Store.Profiles.LoadProfile(ctx, id, time.Now())
	if s.config.Database.ToUserError(err) == nil {
		s.applyStoredProfile(profile)
	}
}

// applyStoredProfile copies stored to the sessions of that profile, except Settings, which may be newer in memory.
func (s *Service) applyStoredProfile(stored store.Profile) {
	s.updateCachedProfiles(stored.ID, func(profile *store.Profile) {
		stored.Settings = profile.Settings
		*profile = stored
	})
}

// updateCachedProfiles applies update in memory to every session of profile id.
func (s *Service) updateCachedProfiles(id progress.ProfileID, update func(*store.Profile)) {
	for _, session := range s.listSessions(FormatProfileOwnerID(id)) {
		session.updateCachedProfileIfIDMatches(id, update)
	}
}

func (s *Service) listSessions(owner OwnerID) []*Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sessions[owner])
}

// indexSessionLocked adds session to s.sessions and claims a guest's name, unless the user has no name. The caller
// holds s.mu.
func (s *Service) indexSessionLocked(session *Session) {
	user := session.User()
	if user.Name == "" {
		return
	}
	owner := user.ComputeOwnerID()
	s.sessions[owner] = append(s.sessions[owner], session)
	if user.IsGuest {
		s.names.adjustReferenceCount(user.Name, owner, 1)
	}
}

// unindexSessionLocked reverses indexSessionLocked. The caller holds s.mu.
func (s *Service) unindexSessionLocked(session *Session) {
	user := session.User()
	if user.Name == "" {
		return
	}
	owner := user.ComputeOwnerID()
	s.sessions[owner] = slices.DeleteFunc(s.sessions[owner], func(other *Session) bool { return other == session })
	if len(s.sessions[owner]) == 0 {
		delete(s.sessions, owner)
	}
	if user.IsGuest {
		s.names.adjustReferenceCount(user.Name, owner, -1)
	}
}
