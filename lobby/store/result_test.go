package store_test

import (
	"fmt"
	"testing"
	"time"

	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

func TestRecordResultIsIdempotent(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ada, bob := f.createProfile("Ada"), f.createProfile("Bob")
		rewards := f.recordDuel("match", ada, bob, getTestTime())
		profileAfterFirstRecord := f.loadProfile(ada)
		require.Equal(t, 100, profileAfterFirstRecord.Points)
		require.Equal(t, 1024, profileAfterFirstRecord.Rating)
		require.Equal(t, progress.MatchRecord{Wins: 1, RewardedCount: 1, RatedCount: 1}, profileAfterFirstRecord.Record)
		require.Equal(t, []string{"first_match", "first_win"}, profileAfterFirstRecord.Medals)

		// A match restored from a checkpoint can end with a different winner.
		require.Equal(t, rewards, f.recordDuel("match", bob, ada, getTestTime().Add(time.Minute)))
		require.Equal(t, profileAfterFirstRecord, f.loadProfile(ada))
		require.Equal(t, 100,
			mustGetValue(f.Leaderboards.ListTopEntries(t.Context(), progress.Daily, getTestTime()))[0].Points)
	})
}

func TestConcurrentResultsAreEachAppliedOnce(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ids := []progress.ProfileID{f.createProfile("Ada"), f.createProfile("Bob")}
		nodes := []*store.Store{f.Store, storetest.Open(t, f.pathOrURL)}
		require.Equal(t, 12, runConcurrently(t, 12, func(i int) error {
			// Both nodes record each match's result. Consecutive matches are a week apart, and swap the two players.
			node, match := nodes[i%2], i/2
			lease, err := node.Leases.ClaimRoom(ctx, "node", fmt.Sprint("room", i), "", time.Hour)
			if err != nil {
				return err
			}
			endedAt := getTestTime().AddDate(0, 0, 7*match)
			return getError(node.Results.RecordResult(ctx, lease,
				newDuelResult(fmt.Sprint(match), ids[match%2], ids[1-match%2], endedAt)))
		}))
		for _, id := range ids {
			require.Equal(t, 3*100+3*30, f.loadProfile(id).Points)
		}
	})
}

func TestHistoryListsNewestFirstWithCurrentNames(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfile("Ada")
		bob := f.createProfile("Bob")
		f.recordDuel("old", ada, bob, getTestTime())
		r := newDuelResult("new", 0, ada, getTestTime().Add(time.Hour))
		r.Players = append(r.Players, progress.Player{Name: "Sprocket", Bot: true, BotLevel: 4, Team: 1})
		rewards := mustGetValue(f.Results.RecordResult(ctx, f.lease, r))
		f.storeReplay("old", false, getTestTime(), 1, ada)
		mustGetValue(f.Profiles.RenameProfile(ctx, ada, "Adele"))

		history := mustGetValue(f.Results.ListHistory(ctx, ada, 10))
		r.Players[0].Name, r.Players[1].Name = "", "Adele"
		require.Len(t, history, 2)
		require.Equal(t, store.HistoryEntry{Result: r, Reward: rewards[0]}, history[0])
		require.True(t, history[1].HasReplay)
		require.Len(t, mustGetValue(f.Results.ListHistory(ctx, ada, 1)), 1)

		require.Empty(t, f.recordDuel("guests", 0, 0, getTestTime()))
		require.Equal(t, 2, f.countRows("results"))
	})
}

func TestDailyTaskProgressResetsAtMidnight(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ada := f.createProfile("Ada")
		day := getWeekStart()
		for progress.SelectDailyTask(day).Name != "play" {
			day = day.AddDate(0, 0, 1)
		}
		midnight := day.AddDate(0, 0, 1)
		f.recordDuel("1", ada, 0, day)
		f.recordDuel("2", ada, 0, day.Add(time.Hour))
		require.False(t, f.recordDuel("next day", ada, 0, midnight)[0].TaskDone)
		require.True(t, f.recordDuel("3, stored late", ada, 0, midnight.Add(-time.Millisecond))[0].TaskDone)
		require.False(t, f.recordDuel("4", ada, 0, midnight.Add(-time.Millisecond))[0].TaskDone)
		require.Equal(t, 3, mustGetValue(f.Profiles.LoadProfile(t.Context(), ada, day)).Day.TaskProgress)
		require.Equal(t, 1, mustGetValue(f.Profiles.LoadProfile(t.Context(), ada, midnight)).Day.TaskProgress)
		require.Equal(t, 5*20+progress.SelectDailyTask(day).Gold, f.loadProfile(ada).Gold)
	})
}
