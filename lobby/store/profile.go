package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"infection/keys"
	"infection/lobby/progress"
)

// Validation errors for profiles. Their text is shown to players.
var (
	ErrNameTaken     = errors.New("that name, or one that looks like it, is taken")
	ErrUnknownColour = errors.New("there is no such colour")
)

// Profile is the stored account of a player who has an SSH key. Its Day and Looks are those at the time passed as now
// to the call that returned it.
type Profile struct {
	ID        progress.ProfileID
	Name      string
	Colour    string // the favourite colour: one of progress.ListFavouriteColours, or "" for none
	Settings  Settings
	CreatedAt time.Time
	progress.Totals
	Looks []OwnedLook
}

// ProfileStore stores profiles, with their names and settings.
type ProfileStore struct {
	db      *database
	replays *ReplayStore // DeleteProfile uses it to delete the replays that have no remaining player
}

// FindProfileByKey returns the profile to which the key with fingerprint is linked, or ErrNotFound. It writes nothing.
func (s *ProfileStore) FindProfileByKey(ctx context.Context, fingerprint string, now time.Time) (Profile, error) {
	return s.db.newReadConn(ctx).queryProfile(now,
		`id = (SELECT profile FROM profile_keys WHERE fingerprint = $1)`, fingerprint)
}

// LoadProfile returns the profile with id, or ErrNotFound.
func (s *ProfileStore) LoadProfile(ctx context.Context, id progress.ProfileID, now time.Time) (Profile, error) {
	return s.db.newReadConn(ctx).loadProfile(id, now)
}

// FindProfileByName returns the profile whose name equals name after keys.FoldName, or ErrNotFound.
func (s *ProfileStore) FindProfileByName(ctx context.Context, name string, now time.Time) (Profile, error) {
	return s.db.newReadConn(ctx).queryProfile(now, `folded = $1`, keys.FoldName(name))
}

func (c conn) loadProfile(id progress.ProfileID, now time.Time) (Profile, error) {
	return c.queryProfile(now, `id = $1`, id)
}

func (c conn) queryProfile(now time.Time, condition string, value any) (p Profile, err error) {
	dayStart, _ := progress.Daily.ComputePeriod(now)
	err = c.queryRow(`SELECT id, name, colour, settings, created_ms, points, gold, rating, ladder,
			wins, losses, draws, paid, rated, COALESCE(task, 0), COALESCE(private_paid, 0)
		FROM profiles LEFT JOIN days ON days.profile = id AND start_ms = $2 WHERE `+condition, value, dayStart).Scan(
		&p.ID, &p.Name, &p.Colour, jsonColumn{&p.Settings}, &p.CreatedAt, &p.Points, &p.Gold, &p.Rating, &p.LadderLevel,
		&p.Record.Wins, &p.Record.Losses, &p.Record.Draws, &p.Record.RewardedCount, &p.Record.RatedCount,
		&p.Day.TaskProgress, &p.Day.RewardedPrivateCount,
	)
	if err != nil {
		return Profile{}, err
	}
	p.Medals, err = queryList[string](c, getSingleScanTarget,
		`SELECT medal FROM medals WHERE profile = $1 ORDER BY won_ms, medal`, p.ID)
	if err != nil {
		return Profile{}, err
	}
	p.Looks, err = c.listOwnedLooks(p.ID, now)
	return p, err
}

// lockProfile locks the row of profile id until the transaction ends, or returns ErrNotFound.
func (c conn) lockProfile(id progress.ProfileID) error {
	return c.execRequiringRow(ErrNotFound, `UPDATE profiles SET gold = gold WHERE id = $1`, id)
}

// lockProfiles locks the existing profiles among ids, in ascending order, and returns their IDs.
func (c conn) lockProfiles(ids []progress.ProfileID) (lockedIDs []progress.ProfileID, err error) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if err := c.lockProfile(id); err == nil {
			lockedIDs = append(lockedIDs, id)
		} else if !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	return lockedIDs, nil
}

// CreateProfile creates a profile with name and links the key with fingerprint to it. Validation errors are those of
// keys.ParseName, ErrNameTaken, ErrKeyInUse and ErrNoKey.
func (s *ProfileStore) CreateProfile(ctx context.Context, fingerprint, name string, now time.Time) (Profile, error) {
	name, err := keys.ParseName(name)
	if err != nil {
		return Profile{}, err
	}
	return runWriteWithResult(ctx, s.db, func(c conn) (Profile, error) {
		counterValue, err := c.incrementCounter("profile")
		if err != nil {
			return Profile{}, err
		}
		id := progress.ProfileID(counterValue)
		// The key is checked before the name, so that a repeated request returns ErrKeyInUse, not ErrNameTaken.
		err = c.execStatement(`INSERT INTO profiles (id, name, folded, created_ms, rating) VALUES ($1, '', '', $2, $3)`,
			id, now, progress.InitialRating)
		if err != nil {
			return Profile{}, err
		}
		if err := c.addProfileKey(id, fingerprint, now); err != nil {
			return Profile{}, err
		}
		if err := c.setProfileName(id, name); err != nil {
			return Profile{}, err
		}
		return c.loadProfile(id, now)
	})
}

// RenameProfile sets the name of profile id, and returns name in its normalised form. Validation errors are those of
// keys.ParseName, and ErrNameTaken.
func (s *ProfileStore) RenameProfile(ctx context.Context, id progress.ProfileID, name string) (string, error) {
	name, err := keys.ParseName(name)
	if err != nil {
		return "", err
	}
	return runWriteWithResult(ctx, s.db, func(c conn) (string, error) {
		if err := c.execStatement(`UPDATE counters SET value = value WHERE name = 'profile'`); err != nil {
			return "", err
		}
		if err := c.lockProfile(id); err != nil {
			return "", err
		}
		return name, c.setProfileName(id, name)
	})
}

// setProfileName sets the name of profile id, or returns ErrNameTaken. The caller must hold the lock on the "profile"
// counter, which serialises name assignment.
func (c conn) setProfileName(id progress.ProfileID, name string) error {
	return c.execRequiringRow(ErrNameTaken, `UPDATE profiles SET name = $2, folded = $3
		WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM profiles WHERE folded = $3 AND id <> $1)`, id, name, keys.FoldName(name))
}

// SetColour sets the favourite colour of profile id: one of progress.ListFavouriteColours, or empty for none.
func (s *ProfileStore) SetColour(ctx context.Context, id progress.ProfileID, colour string) error {
	if colour != "" && !slices.Contains(progress.ListFavouriteColours(), colour) {
		return ErrUnknownColour
	}
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		return c.execRequiringRow(ErrNotFound, `UPDATE profiles SET colour = $2 WHERE id = $1`, id, colour)
	})
}

// DeleteProfile deletes profile id with its keys and progress, the results that have no other profile, and the replays
// for which hasRemainingPlayer is false. It anonymises the player in the other results and replays; see
// FindNextRedaction. Sanctions and the audit log are kept.
func (s *ProfileStore) DeleteProfile(ctx context.Context, id progress.ProfileID) error {
	var orphanedReplayIDs []string
	err := s.db.runWriteTransaction(ctx, func(c conn) (err error) {
		if err := c.lockProfile(id); err != nil {
			return err
		}
		orphanedReplayIDs, err = c.anonymiseProfileInReplays(id)
		if err != nil {
			return err
		}
		err = c.execStatement(`DELETE FROM results WHERE id IN (SELECT result FROM result_players WHERE profile = $1)
			AND NOT EXISTS (SELECT 1 FROM result_players WHERE result = results.id AND profile <> $1)`, id)
		if err != nil {
			return err
		}
		err = c.execStatement(`UPDATE result_players SET profile = NULL, reward = 'null' WHERE profile = $1`, id)
		if err != nil {
			return err
		}
		if err := c.execStatement(`DELETE FROM seats WHERE holder = $1`, fmt.Sprint(id)); err != nil {
			return err
		}
		return c.execStatement(`DELETE FROM profiles WHERE id = $1`, id)
	})
	if err != nil {
		return err
	}
	// These are separate transactions, so that a corrupt replay cannot block the profile's deletion. After a failure,
	// FindNextRedaction returns the remaining replays.
	for ids := range slices.Chunk(orphanedReplayIDs, pruneBatchSize) {
		if _, err := s.replays.deleteOrQuarantineBatch(ctx, ids); err != nil {
			break
		}
	}
	s.db.truncateWAL(ctx)
	return nil
}
