package store_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

// getWeekStart returns a Monday at 00:00 UTC, which starts both a daily and a weekly period.
func getWeekStart() time.Time { return time.Date(2030, time.January, 7, 0, 0, 0, 0, time.UTC) }

// getTestTime returns 12:00 UTC on the day of getWeekStart.
func getTestTime() time.Time { return getWeekStart().Add(12 * time.Hour) }

// fixture is an open store in which node "one" holds the lease of room "ROOM".
type fixture struct {
	*store.Store
	t         *testing.T
	pathOrURL string
	lease     store.Lease
}

func newFixture(t *testing.T, pathOrURL string) fixture {
	t.Helper()
	s := storetest.Open(t, pathOrURL)
	return fixture{s, t, pathOrURL, mustGetValue(s.Leases.ClaimRoom(t.Context(), "one", "ROOM", "", time.Hour))}
}

// runWithFixture runs test once on SQLite and once on PostgreSQL.
func runWithFixture(t *testing.T, test func(*testing.T, fixture)) {
	storetest.RunOnEachDatabase(t, func(t *testing.T, pathOrURL string) { test(t, newFixture(t, pathOrURL)) })
}

func (f fixture) createProfile(name string) progress.ProfileID {
	return mustGetValue(f.Profiles.CreateProfile(f.t.Context(), "key-"+name, name, getTestTime())).ID
}

func (f fixture) loadProfile(id progress.ProfileID) store.Profile {
	return mustGetValue(f.Profiles.LoadProfile(f.t.Context(), id, getTestTime()))
}

// recordDuel records a two-player result and returns its rewards. Before any bonus, they are 100 points and 20 gold for
// winner, and 30 points and 6 gold for loser.
func (f fixture) recordDuel(id string, winner, loser progress.ProfileID, endedAt time.Time) []progress.Reward {
	return mustGetValue(f.Results.RecordResult(f.t.Context(), f.lease, newDuelResult(id, winner, loser, endedAt)))
}

func newDuelResult(id string, winner, loser progress.ProfileID, endedAt time.Time) progress.Result {
	return progress.Result{
		ID:       id,
		Mode:     progress.Infection,
		Public:   true,
		EndedAt:  endedAt,
		Duration: 5 * time.Minute,
		Players: []progress.Player{
			{
				Profile:        winner,
				Name:           "winner",
				Side:           "virus",
				Outcome:        progress.Win,
				PresentPercent: 100,
				ActivePercent:  90,
				Stats:          progress.Stats{progress.StatKills: 2},
			},
			{
				Profile: loser, Name: "loser", Side: "human", Team: 1, Outcome: progress.Loss, PresentPercent: 100,
				ActivePercent: 90,
			},
		},
	}
}

// createProfileWithGold creates a profile with 100 gold.
func (f fixture) createProfileWithGold(name string) progress.ProfileID {
	id := f.createProfile(name)
	require.NoError(f.t, f.ExecStatement(f.t.Context(), `UPDATE profiles SET gold = 100 WHERE id = $1`, id))
	return id
}

func (f fixture) countRows(table string) int { return mustGetValue(f.CountRows(f.t.Context(), table)) }

func (f fixture) storeReplay(
	id string, isPublic bool, endedAt time.Time, byteCount int, players ...progress.ProfileID,
) {
	f.t.Helper()
	replay := store.Replay{ID: id, Mode: progress.Infection, Public: isPublic, EndedAt: endedAt, Duration: time.Minute}
	for _, p := range players {
		replay.Players = append(replay.Players, store.ReplayPlayer{Profile: p, Name: f.loadProfile(p).Name})
	}
	require.NoError(f.t, f.Replays.FinishReplay(f.t.Context(), f.lease, replay,
		[]store.Segment{{LastTick: 99, Data: make([]byte, byteCount)}}))
}

// runConcurrently runs call in callCount goroutines, and returns the number of calls that succeeded. The test fails if
// a call returns an error that is not in allowedErrors.
func runConcurrently(t *testing.T, callCount int, call func(i int) error, allowedErrors ...error) (successCount int) {
	t.Helper()
	errs := make([]error, callCount)
	var group sync.WaitGroup
	for i := range callCount {
		group.Go(func() { errs[i] = call(i) })
	}
	group.Wait()
	for _, err := range errs {
		isAllowed := err == nil
		for _, allowed := range allowedErrors {
			isAllowed = isAllowed || errors.Is(err, allowed)
		}
		if !isAllowed {
			t.Errorf("unexpected error: %v", err)
		}
		if err == nil {
			successCount++
		}
	}
	return successCount
}

// mustGetValue returns value, or panics if err is not nil, so that a call can be used inside an assertion.
func mustGetValue[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("unexpected error: %v", err))
	}
	return value
}

// getError returns the error of a call with two results.
func getError[T any](_ T, err error) error { return err }

func (f fixture) formatLeaderboard(board progress.Leaderboard, now time.Time) string {
	var lines []string
	for _, e := range mustGetValue(f.Leaderboards.ListTopEntries(f.t.Context(), board, now)) {
		lines = append(lines, fmt.Sprint(e.Rank, " ", e.Name, " ", e.Points))
	}
	return strings.Join(lines, ", ")
}

func (f fixture) formatVisibleReplayIDs(viewer store.Viewer) string {
	var ids []string
	for _, r := range mustGetValue(f.Replays.ListReplays(f.t.Context(), viewer, 100)) {
		ids = append(ids, r.ID)
	}
	return strings.Join(ids, " ")
}

func (f fixture) pruneReplays(maxBytes int64) (removedCount int) {
	f.t.Helper()
	removedCount, quarantinedIDs, err := f.Replays.PruneReplays(f.t.Context(), maxBytes)
	require.NoError(f.t, err)
	require.Nil(f.t, quarantinedIDs)
	return removedCount
}
