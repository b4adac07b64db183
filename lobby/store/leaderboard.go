package store

import (
	"context"
	"errors"
	"time"

	"infection/lobby/progress"
)

// LeaderboardEntry is one row of a leaderboard.
type LeaderboardEntry struct {
	Rank    int                `json:"place"`
	Profile progress.ProfileID `json:"-"`
	Name    string             `json:"name"`
	Colour  string             `json:"-"`
	Points  int                `json:"points"`
	Rating  int                `json:"rating"`
}

// Prize is the gold paid for a rank at the end of a daily or weekly period.
type Prize struct {
	Profile     progress.ProfileID
	Board       progress.Leaderboard
	PeriodStart time.Time
	Rank        int
	Gold        int
}

type period struct {
	board progress.Leaderboard
	start time.Time
}

// LeaderboardStore reads the leaderboards and pays their prizes.
type LeaderboardStore struct{ db *database }

// ListTopEntries returns up to progress.LeaderboardSize entries of board for the period that contains now, most points
// first. In a daily or weekly period, the earlier of two equal scores ranks higher.
func (s *LeaderboardStore) ListTopEntries(
	ctx context.Context, board progress.Leaderboard, now time.Time,
) ([]LeaderboardEntry, error) {
	start, _ := board.ComputePeriod(now)
	return s.db.newReadConn(ctx).listTopEntries(period{board, start})
}

func (c conn) listTopEntries(p period) (entries []LeaderboardEntry, err error) {
	getScanTargets := func(e *LeaderboardEntry) []any {
		return []any{&e.Profile, &e.Name, &e.Colour, &e.Points, &e.Rating}
	}
	if p.board == progress.AllTime {
		entries, err = queryList(c, getScanTargets, `SELECT id, name, colour, points, rating FROM profiles
			WHERE points > 0 ORDER BY points DESC, id LIMIT $1`, progress.LeaderboardSize)
	} else {
		entries, err = queryList(c, getScanTargets,
			`SELECT id, name, colour, scores.points, rating FROM scores JOIN profiles ON id = profile
			WHERE board = $1 AND start_ms = $2 ORDER BY scores.points DESC, last_ms, profile LIMIT $3`,
			p.board, p.start, progress.LeaderboardSize)
	}
	for i := range entries {
		entries[i].Rank = i + 1
	}
	return entries, err
}

// lockUnpaidPeriods locks the rows of the daily and the weekly period that contain endedAt, creating them if necessary.
// It returns the periods whose prizes have not been paid.
func (c conn) lockUnpaidPeriods(endedAt time.Time) (unpaidPeriods []period, err error) {
	for _, board := range []progress.Leaderboard{progress.Daily, progress.Weekly} {
		start, periodEnd := board.ComputePeriod(endedAt)
		var isPaid bool
		err := c.queryRow(`INSERT INTO periods (board, start_ms, end_ms) VALUES ($1, $2, $3)
			ON CONFLICT (board, start_ms) DO UPDATE SET end_ms = $3 RETURNING settled`,
			board, start, periodEnd).Scan(&isPaid)
		if err != nil {
			return nil, err
		}
		if !isPaid {
			unpaidPeriods = append(unpaidPeriods, period{board, start})
		}
	}
	return unpaidPeriods, nil
}

func (c conn) addPeriodScores(periods []period, reward progress.Reward, endedAt time.Time) error {
	if reward.Points == 0 {
		return nil
	}
	for _, p := range periods {
		err := c.execStatement(`INSERT INTO scores (profile, board, start_ms, points, last_ms) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (profile, board, start_ms) DO UPDATE SET points = scores.points + $4, last_ms = $5`,
			reward.Profile, p.board, p.start, reward.Points, endedAt)
		if err != nil {
			return err
		}
	}
	return nil
}

// PayDuePrizes pays the prizes of every unpaid period that ended by now, however long ago, and returns them. Any node
// may call it at any time: each period is paid once. A result that is stored later does not count for a paid period.
func (s *LeaderboardStore) PayDuePrizes(ctx context.Context, now time.Time) (paidPrizes []Prize, err error) {
	duePeriods, err := queryList(s.db.newReadConn(ctx), func(p *period) []any { return []any{&p.board, &p.start} },
		`SELECT board, start_ms FROM periods WHERE NOT settled AND end_ms <= $1 ORDER BY end_ms, board`, now)
	if err != nil {
		return nil, err
	}
	for _, p := range duePeriods {
		prizes, err := runWriteWithResult(ctx, s.db, func(c conn) ([]Prize, error) { return c.payPrizesAndClosePeriod(p) })
		if err != nil && !errors.Is(err, errAlreadyApplied) {
			return paidPrizes, err
		}
		paidPrizes = append(paidPrizes, prizes...)
	}
	return paidPrizes, nil
}

func (c conn) payPrizesAndClosePeriod(p period) (prizes []Prize, err error) {
	err = c.execRequiringRow(errAlreadyApplied,
		`UPDATE periods SET settled = TRUE WHERE board = $1 AND start_ms = $2 AND NOT settled`,
		p.board, p.start)
	if err != nil {
		return nil, err
	}
	entries, err := c.listTopEntries(p)
	if err != nil {
		return nil, err
	}
	var ids []progress.ProfileID
	for _, e := range entries {
		if gold := p.board.LookupPrize(e.Rank); gold > 0 {
			prizes = append(prizes, Prize{e.Profile, p.board, p.start, e.Rank, gold})
			ids = append(ids, e.Profile)
		}
	}
	if _, err := c.lockProfiles(ids); err != nil {
		return nil, err
	}
	for _, prize := range prizes {
		err := c.execStatement(`UPDATE profiles SET gold = gold + $2 WHERE id = $1`, prize.Profile, prize.Gold)
		if err != nil {
			return nil, err
		}
		err = c.execStatement(`INSERT INTO prizes (profile, board, start_ms, place, gold) VALUES ($1, $2, $3, $4, $5)`,
			prize.Profile, p.board, p.start, prize.Rank, prize.Gold)
		if err != nil {
			return nil, err
		}
	}
	return prizes, c.execStatement(`DELETE FROM scores WHERE board = $1 AND start_ms = $2`, p.board, p.start)
}

// ListPrizes returns up to limit prizes of profile id, newest first.
func (s *LeaderboardStore) ListPrizes(ctx context.Context, id progress.ProfileID, limit int) ([]Prize, error) {
	getScanTargets := func(p *Prize) []any {
		return []any{&p.Profile, &p.Board, &p.PeriodStart, &p.Rank, &p.Gold}
	}
	return queryList(s.db.newReadConn(ctx), getScanTargets,
		`SELECT profile, board, start_ms, place, gold FROM prizes
		WHERE profile = $1 ORDER BY start_ms DESC, board LIMIT $2`, id, max(limit, 0))
}
