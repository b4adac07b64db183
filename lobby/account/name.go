package account

import (
	"context"
	"errors"
	"time"

	"infection/keys"
	"infection/lobby/progress"
	"infection/lobby/store"
)

const (
	maxNameSuggestionAttempts = 20

	// signUpInterval prevents one address from filling the database, or registering every name, with new keys.
	signUpInterval = time.Minute
)

var errSignUpRate = errors.New("too many new profiles from your address: the limit is one a minute")

// SuggestName returns an available name derived from the SSH user name. After maxNameSuggestionAttempts unavailable
// names it returns one with a random suffix, which it does not check.
func (a *Account) SuggestName(ctx context.Context) string {
	sshUser := a.session.identity.User
	for attempt := range maxNameSuggestionAttempts {
		name := keys.SuggestName(sshUser, attempt)
		if !a.isImpersonatingAdmin(name) && a.service.isNameAvailable(ctx, name) {
			return name
		}
	}
	return keys.SuggestName(sshUser, maxNameSuggestionAttempts+int(a.service.config.Seed()%9000))
}

// SetName sets the name of a player who has no seat. For a key without a profile, it creates the profile.
func (a *Account) SetName(ctx context.Context, input string) error {
	name, err := keys.ParseName(input)
	if err != nil {
		return err
	}
	return a.session.RunTransition(func() error {
		switch user := a.session.User(); {
		case a.isImpersonatingAdmin(name):
			return store.ErrNameTaken
		case a.seats.FindSeatCode(ctx) != "":
			return ErrInRoom
		case user.IsGuest:
			return a.setGuestName(ctx, name)
		default:
			return a.createOrRenameProfile(ctx, user, name)
		}
	})
}

// PlayAsGuest replaces the user with an unnamed guest who has the same settings. In a room it returns ErrInRoom.
func (a *Account) PlayAsGuest() error {
	return a.session.RunTransition(func() error {
		if a.seats.IsInRoom() {
			return ErrInRoom
		}
		a.session.SetGuestUser(Guest{})
		return nil
	})
}

// isImpersonatingAdmin reports whether name folds to "admin" and the session is not an admin's. Chat under that name
// would look like an announcement.
func (a *Account) isImpersonatingAdmin(name string) bool {
	return keys.FoldName(name) == keys.FoldName("admin") && !a.session.IsAdmin()
}

func (a *Account) setGuestName(ctx context.Context, name string) error {
	user := *a.session.User()
	user.Name = name
	if user.resumeCode == "" {
		user.resumeCode = keys.NewCode(keys.ResumeCodeLength)
		user.Rating = progress.InitialRating
	}
	if err := a.service.reserveName(ctx, name, user.ComputeOwnerID()); err != nil {
		return err
	}
	defer a.service.ReleaseName(name, user.ComputeOwnerID())
	if err := a.service.checkNameUnregistered(ctx, name); err != nil {
		return err
	}
	a.session.setUser(user)
	return nil
}

func (a *Account) createOrRenameProfile(ctx context.Context, user *User, name string) error {
	if err := a.service.reserveName(ctx, name, user.ComputeOwnerID()); err != nil {
		return err
	}
	defer a.service.ReleaseName(name, user.ComputeOwnerID())
	if user.ID == 0 {
		return a.createProfile(ctx, name)
	}
	storedName, err := a.db.Store.Profiles.RenameProfile(ctx, user.ID, name)
	if err == nil {
		a.service.updateCachedProfiles(user.ID, func(profile *store.Profile) { profile.Name = storedName })
	}
	return a.db.ToUserError(err)
}

func (a *Account) createProfile(ctx context.Context, name string) error {
	identity := a.session.identity
	if a.service.signUpLimiter.IsExhausted(identity.Addr) && !a.session.IsAdmin() {
		return errSignUpRate
	}
	profile, err := a.db.Store.Profiles.CreateProfile(ctx, identity.Fingerprint, name, time.Now())
	if errors.Is(err, store.ErrKeyInUse) { // another session of this key created the profile first
		profile, err = a.db.Store.Profiles.FindProfileByKey(ctx, identity.Fingerprint, time.Now())
	}
	if err != nil {
		return a.db.ToUserError(err)
	}
	a.service.signUpLimiter.ConsumeToken(identity.Addr) // after the error check, so ErrNameTaken consumes no token
	a.session.setUser(User{Profile: profile, Fingerprint: identity.Fingerprint})
	return nil
}
