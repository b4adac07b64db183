package store

import (
	"context"
	"errors"
	"time"

	"infection/lobby/progress"
)

// Validation errors of the shop. Their text is shown to players.
var (
	ErrNoSuchLook       = errors.New("the shop has no such look")
	ErrInsufficientGold = errors.New("not enough gold")
	ErrLookAlreadyOwned = errors.New("you have that look already")
	ErrLookNotOwned     = errors.New("you do not have that look, or its time is up")
)

// OwnedLook is a purchased look that had not expired when the profile was read.
type OwnedLook struct {
	Name       string
	Slot       progress.Slot
	ExpiresAt  time.Time
	IsEquipped bool
}

// ComputeOutfit returns the looks that are equipped and unexpired at now.
func (p Profile) ComputeOutfit(now time.Time) progress.Outfit {
	equipped := map[progress.Slot]string{}
	for _, look := range p.Looks {
		if look.IsEquipped && now.Before(look.ExpiresAt) {
			equipped[look.Slot] = look.Name
		}
	}
	return progress.Outfit{Suit: equipped[progress.Suit], Flesh: equipped[progress.Flesh], Beam: equipped[progress.Beam]}
}

func (c conn) listOwnedLooks(id progress.ProfileID, now time.Time) ([]OwnedLook, error) {
	return queryList(c, func(l *OwnedLook) []any { return []any{&l.Name, &l.Slot, &l.ExpiresAt, &l.IsEquipped} },
		`SELECT look, slot, until_ms, worn FROM looks WHERE profile = $1 AND until_ms > $2 ORDER BY until_ms, look`, id, now)
}

// ShopStore stores the looks that profiles have bought and equipped.
type ShopStore struct{ db *database }

// BuyAndEquipLook buys the look called name for profile id, deducting its price in gold, and equips it. It returns
// ErrLookAlreadyOwned if the profile owns it unexpired, so that a repeated key press is charged once.
func (s *ShopStore) BuyAndEquipLook(
	ctx context.Context, id progress.ProfileID, name string, now time.Time,
) (Profile, error) {
	look, ok := progress.FindLook(name)
	if !ok {
		return Profile{}, ErrNoSuchLook
	}
	return s.ensureOwnedAndEquipLook(ctx, id, look.Slot, name, now, func(c conn) error {
		err := c.execRequiringRow(ErrLookAlreadyOwned,
			`INSERT INTO looks (profile, look, slot, until_ms, worn) VALUES ($1, $2, $3, $4, FALSE)
			ON CONFLICT (profile, look) DO UPDATE SET until_ms = $4 WHERE looks.until_ms <= $5`,
			id, name, look.Slot, now.Add(progress.LookDuration), now)
		if err != nil {
			return err
		}
		return c.execRequiringRow(ErrInsufficientGold,
			`UPDATE profiles SET gold = gold - $2 WHERE id = $1 AND gold >= $2`, id, look.Price)
	})
}

// EquipLook equips the owned look called name in slot or, if name is empty, clears slot.
func (s *ShopStore) EquipLook(
	ctx context.Context, id progress.ProfileID, slot progress.Slot, name string, now time.Time,
) (Profile, error) {
	return s.ensureOwnedAndEquipLook(ctx, id, slot, name, now, func(c conn) error {
		if name == "" {
			return nil
		}
		return c.execRequiringRow(ErrLookNotOwned,
			`UPDATE looks SET worn = TRUE WHERE profile = $1 AND slot = $2 AND look = $3 AND until_ms > $4`,
			id, slot, name, now)
	})
}

// ensureOwnedAndEquipLook calls ensureOwned and, in the same transaction, makes name the only equipped look in slot. An
// empty name clears slot. It returns the updated profile.
func (s *ShopStore) ensureOwnedAndEquipLook(
	ctx context.Context, id progress.ProfileID, slot progress.Slot, name string, now time.Time,
	ensureOwned func(conn) error,
) (Profile, error) {
	return runWriteWithResult(ctx, s.db, func(c conn) (Profile, error) {
		if err := c.lockProfile(id); err != nil {
			return Profile{}, err
		}
		if err := ensureOwned(c); err != nil {
			return Profile{}, err
		}
		err := c.execStatement(`UPDATE looks SET worn = (look = $3) WHERE profile = $1 AND slot = $2`, id, slot, name)
		if err != nil {
			return Profile{}, err
		}
		return c.loadProfile(id, now)
	})
}
