package account

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"infection/keys"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// Session is the identity, the current user and the lifetime of one connection. It is safe for concurrent use.
type Session struct {
	service  *Service
	identity keys.Identity
	ctx      context.Context // cancelled by Drop, with the reason as its cause
	cancel   context.CancelCauseFunc

	transitionMu sync.Mutex // held while the session changes its user or its room

	// Any goroutine may load these four fields.
	user        atomic.Pointer[User]   // written with service.mu held
	onChange    atomic.Pointer[func()] // the change listener; written by SetChangeListener
	handoffID   atomic.Pointer[string] // written by AcceptHandoff; nil until then
	hasLostData atomic.Bool            // written by Service.MarkDataLost

	isClosed bool // guarded by service.mu
}

func newSession(service *Service, identity keys.Identity) *Session {
	s := &Session{service: service, identity: identity}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	context.AfterFunc(s.ctx, s.NotifyChange)
	return s
}

// Close removes the session from its Service, and releases a guest's name. The caller has called Drop, and is inside
// RunCleanup. Further calls do nothing.
func (s *Session) Close() {
	s.service.mu.Lock()
	defer s.service.mu.Unlock()
	if !s.isClosed {
		s.isClosed = true
		s.service.unindexSessionLocked(s)
	}
}

// Identity returns the key, user name and address from the SSH handshake.
func (s *Session) Identity() keys.Identity { return s.identity }

// User returns the current user. Each change yields a new pointer.
func (s *Session) User() *User { return s.user.Load() }

// Drop ends the session with reason. Only the first reason is kept.
func (s *Session) Drop(reason error) { s.cancel(reason) }

// DropReason returns the reason that was passed to Drop, or nil while the session is active.
func (s *Session) DropReason() error { return context.Cause(s.ctx) }

// Context returns a context that Drop cancels.
func (s *Session) Context() context.Context { return s.ctx }

// HasLostData reports whether a result of the session's profile could not be stored.
func (s *Session) HasLostData() bool { return s.hasLostData.Load() }

// SetChangeListener registers the function that NotifyChange calls. It is called from any goroutine, and must not
// block.
func (s *Session) SetChangeListener(onChange func()) { s.onChange.Store(&onChange) }

// IsInteractive reports whether the session has a change listener. The UI registers one; an SSH command does not.
func (s *Session) IsInteractive() bool { return s.onChange.Load() != nil }

// NotifyChange calls the change listener, if there is one.
func (s *Session) NotifyChange() {
	if onChange := s.onChange.Load(); onChange != nil {
		(*onChange)()
	}
}

// RunTransition runs transition, which changes the session's user or room, while no other transition or cleanup of
// the session runs. If the session has been dropped, it returns the DropReason instead.
func (s *Session) RunTransition(transition func() error) error {
	s.transitionMu.Lock()
	defer s.transitionMu.Unlock()
	if err := s.DropReason(); err != nil {
		return err
	}
	return transition()
}

// RunCleanup runs cleanup under the same mutex as RunTransition, even if the session has been dropped.
func (s *Session) RunCleanup(cleanup func()) {
	s.transitionMu.Lock()
	defer s.transitionMu.Unlock()
	cleanup()
}

// IsAdmin rereads the admins file and reports whether it has the session's key. Every authorisation uses it.
func (s *Session) IsAdmin() bool {
	return !s.identity.IsGuest() && s.service.config.Admins.Has(s.identity, time.Now())
}

// IsAdminCached is like IsAdmin, but uses the last read of the file. It never blocks, and is only for display.
func (s *Session) IsAdminCached() bool {
	return !s.identity.IsGuest() && s.service.config.Admins.HasCached(s.identity, time.Now())
}

// CheckSanction returns an error with the notice of the ban or mute of kind that covers the session, if there is one.
// Admins are exempt, so that an address ban cannot block their access.
func (s *Session) CheckSanction(kind keys.SanctionKind) error {
	if sanction, found := s.service.config.Sanctions.FindActive(kind, s.identity, time.Now()); found && !s.IsAdmin() {
		return errors.New(sanction.FormatNotice())
	}
	return nil
}

// Guest is the state of a named guest, which exists only in memory and in the guest's seat.
type Guest struct {
	Name       string
	Colour     string
	Rating     int
	ResumeCode string
}

// SetGuestUser makes guest the session's user, and keeps the settings. The caller is inside RunTransition.
func (s *Session) SetGuestUser(guest Guest) { s.setUser(s.buildGuestUser(guest)) }

func (s *Session) buildGuestUser(guest Guest) User {
	user := User{Fingerprint: s.identity.Fingerprint, IsGuest: true, resumeCode: guest.ResumeCode}
	user.Name = guest.Name
	user.Colour = guest.Colour
	user.Rating = guest.Rating
	user.Settings = s.User().Settings
	return user
}

// setUser replaces the session's user, reindexes the session and notifies the listener. The caller holds transitionMu.
func (s *Session) setUser(user User) {
	s.service.mu.Lock()
	s.service.unindexSessionLocked(s)
	s.storeUserLocked(user)
	s.service.indexSessionLocked(s)
	s.service.mu.Unlock()
	s.NotifyChange()
}

// updateCachedProfile applies update in memory to the session's profile, and to the other sessions of that profile.
func (s *Session) updateCachedProfile(update func(*store.Profile)) {
	if id := s.User().ID; id != 0 {
		s.service.updateCachedProfiles(id, update)
	} else {
		s.updateCachedProfileIfIDMatches(0, update)
	}
}

// updateCachedProfileIfIDMatches applies update in memory to this session only, if its profile ID is still id. It
// always notifies the change listener.
func (s *Session) updateCachedProfileIfIDMatches(id progress.ProfileID, update func(*store.Profile)) {
	s.service.mu.Lock()
	if user := *s.User(); user.ID == id {
		update(&user.Profile)
		s.storeUserLocked(user)
	}
	s.service.mu.Unlock()
	s.NotifyChange()
}

// storeUserLocked derives user.ignoredNames, and stores user atomically. The caller holds service.mu.
func (s *Session) storeUserLocked(user User) {
	user.ignoredNames = foldNames(user.Settings.IgnoredNames)
	s.user.Store(&user)
}
