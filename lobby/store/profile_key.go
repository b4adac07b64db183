package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"infection/keys"
	"infection/lobby/progress"
)

// Limits on linking keys to a profile.
const (
	LinkCodeDuration  = 10 * time.Minute
	MaxKeysPerProfile = 10
)

// Validation errors for keys. Their text is shown to players.
var (
	ErrNoKey           = errors.New("a guest has no profile; connect with an SSH key")
	ErrKeyInUse        = errors.New("this key already has a profile; unlink it or delete that profile first")
	ErrInvalidLinkCode = errors.New("that link code is wrong, used or out of date")
	ErrLastKey         = errors.New("a profile's only key cannot be unlinked")
	ErrTooManyKeys     = fmt.Errorf("a profile has at most %d keys", MaxKeysPerProfile)
)

// ProfileKey is an SSH public key that authenticates as a profile.
type ProfileKey struct {
	Fingerprint string
	AddedAt     time.Time
}

// ProfileKeyStore stores the public keys of profiles, and the link codes that add a key.
type ProfileKeyStore struct{ db *database }

// ListKeys returns the keys of profile id, oldest first.
func (s *ProfileKeyStore) ListKeys(ctx context.Context, id progress.ProfileID) ([]ProfileKey, error) {
	return s.db.newReadConn(ctx).listKeys(id)
}

func (c conn) listKeys(id progress.ProfileID) ([]ProfileKey, error) {
	return queryList(c, func(k *ProfileKey) []any { return []any{&k.Fingerprint, &k.AddedAt} },
		`SELECT fingerprint, added_ms FROM profile_keys WHERE profile = $1 ORDER BY added_ms, fingerprint`, id)
}

// CreateLinkCode returns a code that links one key to profile id within LinkCodeDuration of now, and invalidates the
// profile's previous code. It returns ErrTooManyKeys if the profile has MaxKeysPerProfile keys.
func (s *ProfileKeyStore) CreateLinkCode(ctx context.Context, id progress.ProfileID, now time.Time) (string, error) {
	code := keys.NewCode(keys.LinkCodeLength)
	return runWriteWithResult(ctx, s.db, func(c conn) (string, error) {
		if err := c.lockProfile(id); err != nil {
			return "", err
		}
		if err := c.checkKeyLimit(id); err != nil {
			return "", err
		}
		return code, c.execStatement(`INSERT INTO link_codes (profile, code_hash, until_ms) VALUES ($1, $2, $3)
			ON CONFLICT (profile) DO UPDATE SET code_hash = $2, until_ms = $3`, id, hashCode(code), now.Add(LinkCodeDuration))
	})
}

// LinkKey consumes code, links the key with fingerprint to the code's profile, and returns that profile. A failed call
// does not consume the code.
func (s *ProfileKeyStore) LinkKey(ctx context.Context, code, fingerprint string, now time.Time) (Profile, error) {
	return runWriteWithResult(ctx, s.db, func(c conn) (Profile, error) {
		var id progress.ProfileID
		err := c.queryRow(`UPDATE profiles SET gold = gold
			WHERE id = (SELECT profile FROM link_codes WHERE code_hash = $1 AND until_ms > $2) RETURNING id`,
			hashCode(code), now).Scan(&id)
		if errors.Is(err, ErrNotFound) {
			err = ErrInvalidLinkCode
		}
		if err != nil {
			return Profile{}, err
		}
		err = c.execRequiringRow(ErrInvalidLinkCode, `DELETE FROM link_codes WHERE code_hash = $1`, hashCode(code))
		if err != nil {
			return Profile{}, err
		}
		if err := c.addProfileKey(id, fingerprint, now); err != nil {
			return Profile{}, err
		}
		return c.loadProfile(id, now)
	})
}

func (c conn) checkKeyLimit(id progress.ProfileID) error {
	linkedKeys, err := c.listKeys(id)
	if len(linkedKeys) >= MaxKeysPerProfile {
		return ErrTooManyKeys
	}
	return err
}

func (c conn) addProfileKey(id progress.ProfileID, fingerprint string, now time.Time) error {
	if fingerprint == "" {
		return ErrNoKey
	}
	return c.execRequiringRow(ErrKeyInUse, `INSERT INTO profile_keys (fingerprint, profile, added_ms) VALUES ($1, $2, $3)
		ON CONFLICT DO NOTHING`, fingerprint, id, now)
}

// UnlinkKey removes the key with fingerprint from profile id, or returns ErrLastKey if it is the only one. It
// invalidates the profile's link code, which that key may have created.
func (s *ProfileKeyStore) UnlinkKey(ctx context.Context, id progress.ProfileID, fingerprint string) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		if err := c.lockProfile(id); err != nil {
			return err
		}
		err := c.execRequiringRow(ErrNotFound,
			`DELETE FROM profile_keys WHERE profile = $1 AND fingerprint = $2`, id, fingerprint)
		if err != nil {
			return err
		}
		remainingKeys, err := c.listKeys(id)
		if err != nil {
			return err
		}
		if len(remainingKeys) == 0 {
			return ErrLastKey
		}
		return c.execStatement(`DELETE FROM link_codes WHERE profile = $1`, id)
	})
}
