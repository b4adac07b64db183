package persist

import (
	"context"
	"errors"
	"slices"

	"infection/keys"
	"infection/lobby/store"
)

// ErrDatabase is shown to a player in place of an unexpected store error.
var ErrDatabase = errors.New("the server cannot use its database just now; try again soon")

// ToUserError returns err if it is nil or an expected validation or store error. Otherwise it logs err and returns
// ErrDatabase.
func (db *Database) ToUserError(err error) error {
	expected := []error{
		context.Canceled,
		keys.ErrInvalidTarget, keys.ErrNameLength, keys.ErrNameCharacters, keys.ErrNameScripts, keys.ErrNameDirection,
		store.ErrNotFound, store.ErrNoKey, store.ErrKeyInUse, store.ErrInvalidLinkCode, store.ErrLastKey,
		store.ErrTooManyKeys, store.ErrNameTaken, store.ErrUnknownColour, store.ErrNoSuchLook,
		store.ErrInsufficientGold, store.ErrLookAlreadyOwned, store.ErrLookNotOwned,
	}
	if IgnoreErrors(err, expected...) == nil {
		return err
	}
	db.LogFailure(err)
	return ErrDatabase
}

// IgnoreErrors returns nil if err is one of ignored, and otherwise err.
func IgnoreErrors(err error, ignored ...error) error {
	if slices.ContainsFunc(ignored, func(target error) bool { return errors.Is(err, target) }) {
		return nil
	}
	return err
}
