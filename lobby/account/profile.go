package account

import (
	"context"
	"slices"
	"time"

	"infection/lobby/progress"
	"infection/lobby/store"
)

// ChangeSettings applies change to the player's settings in memory and, for a profile, queues the write. It returns
// store.ErrSettingsTooLarge if the result has more than store.MaxIgnoredNames ignored names.
func (a *Account) ChangeSettings(change func(*store.Settings)) error {
	user := a.session.User()
	settings := user.Settings
	settings.IgnoredNames = slices.Clone(settings.IgnoredNames)
	change(&settings)
	if len(settings.IgnoredNames) > store.MaxIgnoredNames {
		return store.ErrSettingsTooLarge
	}
	a.session.updateCachedProfile(func(profile *store.Profile) { profile.Settings = settings })
	if user.ID != 0 {
		a.db.QueueSettings(user.ID, store.DiffSettings(user.Settings, settings))
	}
	return nil
}

// SetColour sets the favourite colour of a profile or a guest. colour is one of progress.ListFavouriteColours, or ""
// for none.
func (a *Account) SetColour(ctx context.Context, colour string) error {
	if colour != "" && !slices.Contains(progress.ListFavouriteColours(), colour) {
		return store.ErrUnknownColour
	}
	if id := a.session.User().ID; id != 0 {
		if err := a.db.Store.Profiles.SetColour(ctx, id, colour); err != nil {
			return a.db.ToUserError(err)
		}
	}
	a.session.updateCachedProfile(func(profile *store.Profile) { profile.Colour = colour })
	return nil
}

// ReloadProfile rereads the profile from the store, to refresh date-dependent data: the daily task and the looks.
func (a *Account) ReloadProfile(ctx context.Context) {
	if id := a.session.User().ID; id != 0 {
		a.service.ReloadProfile(ctx, id)
	}
}

// LoadDailyTask returns today's task, and the player's progress towards its goal.
func (a *Account) LoadDailyTask(ctx context.Context) (task progress.Task, completedCount int) {
	a.ReloadProfile(ctx)
	return progress.SelectDailyTask(time.Now()), a.session.User().Day.TaskProgress
}

// LoadLeaderboard returns the top entries of board.
func (a *Account) LoadLeaderboard(ctx context.Context, board progress.Leaderboard) ([]store.LeaderboardEntry, error) {
	entries, err := a.db.Store.Leaderboards.ListTopEntries(ctx, board, time.Now())
	return entries, a.db.ToUserError(err)
}

// ListMatches returns up to limit of the player's matches, newest first.
func (a *Account) ListMatches(ctx context.Context, limit int) ([]store.HistoryEntry, error) {
	id, err := a.getActiveProfileID()
	if err != nil {
		return nil, err
	}
	matches, err := a.db.Store.Results.ListHistory(ctx, id, limit)
	return matches, a.db.ToUserError(err)
}

// ListPrizes returns up to limit of the player's leaderboard prizes, newest first.
func (a *Account) ListPrizes(ctx context.Context, limit int) ([]store.Prize, error) {
	id, err := a.getActiveProfileID()
	if err != nil {
		return nil, err
	}
	prizes, err := a.db.Store.Leaderboards.ListPrizes(ctx, id, limit)
	return prizes, a.db.ToUserError(err)
}

// BuyAndEquipLook buys a look of progress.ListLooks, and equips it.
func (a *Account) BuyAndEquipLook(ctx context.Context, look string) error {
	return a.updateStoredProfile(func(id progress.ProfileID) (store.Profile, error) {
		return a.db.Store.Shop.BuyAndEquipLook(ctx, id, look, time.Now())
	})
}

// EquipLook equips an owned look. An empty look resets slot to the default.
func (a *Account) EquipLook(ctx context.Context, slot progress.Slot, look string) error {
	return a.updateStoredProfile(func(id progress.ProfileID) (store.Profile, error) {
		return a.db.Store.Shop.EquipLook(ctx, id, slot, look, time.Now())
	})
}

// updateStoredProfile runs write on the session's profile, and copies the result to all sessions of that profile.
func (a *Account) updateStoredProfile(write func(progress.ProfileID) (store.Profile, error)) error {
	id, err := a.getActiveProfileID()
	if err != nil {
		return err
	}
	profile, err := write(id)
	if err == nil {
		a.service.applyStoredProfile(profile)
	}
	return a.db.ToUserError(err)
}

// DeleteProfile deletes all stored data of a player who has no seat. This session then has no profile and no name, and
// the profile's other sessions are dropped.
func (a *Account) DeleteProfile(ctx context.Context) error {
	return a.session.RunTransition(func() error {
		if a.seats.FindSeatCode(ctx) != "" {
			return ErrInRoom
		}
		id, err := a.getActiveProfileID()
		if err != nil {
			return err
		}
		if err := a.db.Store.Profiles.DeleteProfile(ctx, id); err != nil {
			return a.db.ToUserError(err)
		}
		a.service.config.OnProfileDeleted()
		a.session.setUser(User{Fingerprint: a.session.identity.Fingerprint})
		a.service.signOutOnAllNodes(ctx, FormatProfileOwnerID(id), "")
		return nil
	})
}
