package store_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

func TestLeaderboardsResetAtMidnightUTC(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ada := f.createProfile("Ada")
		bob := f.createProfile("Bob")
		sunday := getWeekStart().Add(-time.Millisecond)
		tuesday := getWeekStart().AddDate(0, 0, 1)
		f.recordDuel("sunday", ada, bob, sunday)
		f.recordDuel("monday", bob, ada, getWeekStart())
		f.recordDuel("tuesday", bob, 0, tuesday)
		require.Equal(t, "1 Ada 100, 2 Bob 30", f.formatLeaderboard(progress.Daily, sunday))
		require.Equal(t, "1 Bob 100, 2 Ada 30", f.formatLeaderboard(progress.Daily, tuesday.Add(-time.Millisecond)))
		require.Equal(t, "1 Bob 100", f.formatLeaderboard(progress.Daily, tuesday.In(time.FixedZone("west", -8*3600))))
		require.Equal(t, "1 Ada 100, 2 Bob 30", f.formatLeaderboard(progress.Weekly, sunday))
		require.Equal(t, "1 Bob 200, 2 Ada 30", f.formatLeaderboard(progress.Weekly, sunday.AddDate(0, 0, 7)))
		require.Empty(t, f.formatLeaderboard(progress.Weekly, getWeekStart().AddDate(0, 0, 7)))
		require.Equal(t, "1 Bob 230, 2 Ada 130", f.formatLeaderboard(progress.AllTime, tuesday))
	})
}

func TestLeaderboardIsTruncatedAndTiesRankByTime(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		for i := range 32 {
			f.recordDuel(fmt.Sprint(i), f.createProfile(fmt.Sprint("p", i)), 0, getTestTime().Add(-time.Duration(i)*time.Minute))
		}
		entries := mustGetValue(f.Leaderboards.ListTopEntries(t.Context(), progress.Daily, getTestTime()))
		require.Len(t, entries, 30)
		require.Equal(t, "p31", entries[0].Name)
		require.Equal(t, "p2", entries[29].Name)
		require.Len(t, mustGetValue(f.Leaderboards.ListTopEntries(t.Context(), progress.AllTime, getTestTime())), 30)
		require.Len(t, mustGetValue(f.Leaderboards.PayDuePrizes(t.Context(), getTestTime().AddDate(0, 0, 1))), 10)
	})
}

func TestPrizesArePaidOnceEvenAfterDowntime(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfile("Ada")
		bob := f.createProfile("Bob")
		tuesday := getWeekStart().AddDate(0, 0, 1)
		f.recordDuel("monday", ada, bob, getTestTime())
		require.Empty(t, mustGetValue(f.Leaderboards.PayDuePrizes(ctx, tuesday.Add(-time.Millisecond))))
		require.Equal(t, []store.Prize{
			{Profile: ada, Board: progress.Daily, PeriodStart: getWeekStart(), Rank: 1, Gold: 100},
			{Profile: bob, Board: progress.Daily, PeriodStart: getWeekStart(), Rank: 2, Gold: 60},
		}, mustGetValue(f.Leaderboards.PayDuePrizes(ctx, tuesday)))
		f.recordDuel("stored late", bob, 0, getTestTime())
		f.recordDuel("tuesday", bob, 0, tuesday)
		goldBefore := f.loadProfile(bob).Gold
		require.NoError(t, f.Close())

		nodes := []*store.Store{storetest.Open(t, f.pathOrURL), storetest.Open(t, f.pathOrURL)}
		nextMonth := getWeekStart().AddDate(0, 1, 0)
		var paidCount atomic.Int64
		runConcurrently(t, 6, func(i int) error {
			prizes, err := nodes[i%2].Leaderboards.PayDuePrizes(ctx, nextMonth)
			paidCount.Add(int64(len(prizes)))
			return err
		})
		f.Store = nodes[0]
		require.Equal(t, int64(3), paidCount.Load())
		require.Equal(t, goldBefore+100+400, f.loadProfile(bob).Gold)
		require.Equal(t, []store.Prize{
			{Profile: ada, Board: progress.Daily, PeriodStart: getWeekStart(), Rank: 1, Gold: 100},
			{Profile: ada, Board: progress.Weekly, PeriodStart: getWeekStart(), Rank: 2, Gold: 250},
		}, mustGetValue(f.Leaderboards.ListPrizes(ctx, ada, 10)))
		require.Equal(t, 0, f.countRows("scores"))
	})
}
