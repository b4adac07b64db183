package account

import (
	"context"
	"time"

	"infection/keys"
	"infection/lobby/store"
)

// ListKeys returns the keys that are linked to the profile, oldest first.
func (a *Account) ListKeys(ctx context.Context) ([]store.ProfileKey, error) {
	id, err := a.getActiveProfileID()
	if err != nil {
		return nil, err
	}
	linkedKeys, err := a.db.Store.ProfileKeys.ListKeys(ctx, id)
	return linkedKeys, a.db.ToUserError(err)
}

// CreateLinkCode returns a short-lived code with which one more key can call LinkKey.
func (a *Account) CreateLinkCode(ctx context.Context) (string, error) {
	id, err := a.getActiveProfileID()
	if err != nil {
		return "", err
	}
	code, err := a.db.Store.ProfileKeys.CreateLinkCode(ctx, id, time.Now())
	return keys.FormatCode(code), a.db.ToUserError(err)
}

// LinkKey adds this session's key, which must have no profile yet, to the profile that created code.
func (a *Account) LinkKey(ctx context.Context, code string) error {
	return a.session.RunTransition(func() error {
		if a.session.User().IsGuest {
			return store.ErrNoKey
		}
		identity := a.session.identity
		return a.service.codeLimiter.RunAttempt(identity.Addr, store.ErrInvalidLinkCode, func() error {
			profile, err := a.db.Store.ProfileKeys.LinkKey(ctx, code, identity.Fingerprint, time.Now())
			if err == nil {
				a.session.setUser(User{Profile: profile, Fingerprint: identity.Fingerprint})
			}
			return a.db.ToUserError(err)
		})
	})
}

// UnlinkKey removes the key with fingerprint from the profile, and drops the sessions that use it, including this one.
func (a *Account) UnlinkKey(ctx context.Context, fingerprint string) error {
	id, err := a.getActiveProfileID()
	if err != nil {
		return err
	}
	if err := a.db.Store.ProfileKeys.UnlinkKey(ctx, id, fingerprint); err != nil {
		return a.db.ToUserError(err)
	}
	a.service.signOutOnAllNodes(ctx, FormatProfileOwnerID(id), fingerprint)
	return nil
}
