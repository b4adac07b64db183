package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"infection/lobby/progress"
)

// ResultStore stores match results, and applies their rewards to profiles.
type ResultStore struct{ db *database }

// RecordResult stores result, applies its rewards and returns them, or returns ErrFenced if lease is invalid. If
// result.ID is already stored, it writes nothing and returns the original rewards. A result in which no player has an
// existing profile is not stored.
func (s *ResultStore) RecordResult(
	ctx context.Context, lease Lease, result progress.Result,
) ([]progress.Reward, error) {
	return s.recordResult(ctx, result, func(c conn) error { return c.validateAndLockLease(lease) })
}

// RecordDetachedResult is RecordResult without the lease check, for a match that ended under a lease that is now
// invalid.
func (s *ResultStore) RecordDetachedResult(ctx context.Context, result progress.Result) ([]progress.Reward, error) {
	return s.recordResult(ctx, result, func(conn) error { return nil })
}

// HasResult reports whether the result with id is stored.
func (s *ResultStore) HasResult(ctx context.Context, id string) (exists bool, err error) {
	err = s.db.newReadConn(ctx).queryRow(`SELECT EXISTS (SELECT 1 FROM results WHERE id = $1)`, id).Scan(&exists)
	return exists, err
}

func (s *ResultStore) recordResult(
	ctx context.Context, result progress.Result, checkLease func(conn) error,
) ([]progress.Reward, error) {
	if result.ID == "" || result.EndedAt.IsZero() {
		return nil, fmt.Errorf("%w: result has ID=%q, EndedAt=%v; both must be set", ErrInvalid, result.ID, result.EndedAt)
	}
	return runWriteWithResult(ctx, s.db, func(c conn) ([]progress.Reward, error) {
		if err := checkLease(c); err != nil {
			return nil, err
		}
		err := c.execRequiringRow(errAlreadyApplied,
			`INSERT INTO results (id, mode, public, ladder, chosen_seed, ended_ms, length_ms)
			VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
			result.ID, result.Mode, result.Public, result.LadderLevel, result.ChosenSeed, result.EndedAt, result.Duration)
		if errors.Is(err, errAlreadyApplied) {
			return queryList(c, func(reward *progress.Reward) []any { return []any{jsonColumn{reward}} },
				`SELECT reward FROM result_players WHERE result = $1 AND reward <> 'null' ORDER BY seat`, result.ID)
		}
		if err != nil {
			return nil, err
		}
		return c.applyRewardsAndStorePlayers(result)
	})
}

func (c conn) applyRewardsAndStorePlayers(result progress.Result) ([]progress.Reward, error) {
	periods, err := c.lockUnpaidPeriods(result.EndedAt)
	if err != nil {
		return nil, err
	}
	previousTotals, err := c.lockAndLoadTotals(result)
	if err != nil {
		return nil, err
	}
	if len(previousTotals) == 0 {
		return nil, c.execStatement(`DELETE FROM results WHERE id = $1`, result.ID)
	}
	rewards := progress.ComputeRewards(result, previousTotals)
	for _, reward := range rewards {
		if err := c.storeProfileProgress(result, reward,
			previousTotals[reward.Profile].AddReward(result, reward)); err != nil {
			return nil, err
		}
		if err := c.addPeriodScores(periods, reward, result.EndedAt); err != nil {
			return nil, err
		}
	}
	for playerIndex, p := range result.Players {
		_, hasProfile := previousTotals[p.Profile]
		profile := sql.NullInt64{Int64: int64(p.Profile), Valid: hasProfile}
		p.Profile = 0
		if !p.Bot {
			p.Name = "" // names are not stored with a result; ListHistory reads a profile's current name
		}
		var reward *progress.Reward
		isOwnReward := func(candidate progress.Reward) bool { return candidate.PlayerIndex == playerIndex }
		if i := slices.IndexFunc(rewards, isOwnReward); i >= 0 {
			reward = &rewards[i]
		}
		err := c.execStatement(`INSERT INTO result_players (result, seat, profile, ended_ms, player, reward)
			VALUES ($1, $2, $3, $4, $5, $6)`,
			result.ID, playerIndex, profile, result.EndedAt, jsonColumn{p}, jsonColumn{reward})
		if err != nil {
			return nil, err
		}
	}
	return rewards, nil
}

// lockAndLoadTotals locks the profiles in result and returns their totals. Profiles deleted during the match are
// omitted.
func (c conn) lockAndLoadTotals(result progress.Result) (map[progress.ProfileID]progress.Totals, error) {
	var ids []progress.ProfileID
	for _, p := range result.Players {
		ids = append(ids, p.Profile)
	}
	ids, err := c.lockProfiles(ids)
	if err != nil {
		return nil, err
	}
	totals := map[progress.ProfileID]progress.Totals{}
	for _, id := range ids {
		p, err := c.loadProfile(id, result.EndedAt)
		if err != nil {
			return nil, err
		}
		totals[id] = p.Totals
	}
	return totals, nil
}

func (c conn) storeProfileProgress(result progress.Result, reward progress.Reward, totals progress.Totals) error {
	err := c.execStatement(`UPDATE profiles SET points = $2, gold = $3, rating = $4, ladder = $5,
		wins = $6, losses = $7, draws = $8, paid = $9, rated = $10 WHERE id = $1`,
		reward.Profile, totals.Points, totals.Gold, totals.Rating, totals.LadderLevel,
		totals.Record.Wins, totals.Record.Losses, totals.Record.Draws,
		totals.Record.RewardedCount, totals.Record.RatedCount)
	if err != nil {
		return err
	}
	for _, medal := range reward.Medals {
		err := c.execStatement(`INSERT INTO medals (profile, medal, won_ms) VALUES ($1, $2, $3)`,
			reward.Profile, medal, result.EndedAt)
		if err != nil {
			return err
		}
	}
	dayStart, _ := progress.Daily.ComputePeriod(result.EndedAt)
	return c.execStatement(`INSERT INTO days (profile, start_ms, task, private_paid) VALUES ($1, $2, $3, $4)
		ON CONFLICT (profile, start_ms) DO UPDATE SET task = $3, private_paid = $4`,
		reward.Profile, dayStart, totals.Day.TaskProgress, totals.Day.RewardedPrivateCount)
}
