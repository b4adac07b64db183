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

// BenchmarkLargeServer measures a database with 100,000 profiles, all on the current leaderboards, and 1,000,000
// results of two players each.
func BenchmarkLargeServer(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchmarkLargeServer(b, storetest.NewSQLitePath(b)) })
	b.Run("postgres", func(b *testing.B) { benchmarkLargeServer(b, storetest.NewPostgresURL(b)) })
}

const (
	largeProfileCount = 100_000
	largeResultCount  = 1_000_000
)

func populateLargeServer(b *testing.B, s *store.Store) {
	formatSeries := func(n int) string {
		return fmt.Sprintf(
			`WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < %d) `, n)
	}
	for _, statement := range []string{
		formatSeries(largeProfileCount) + `INSERT INTO profiles (id, name, folded, created_ms, rating, points)
			SELECT n, 'p' || n, 'p' || n, 1, 1000, n * 7919 % 50000 FROM numbers`,
		`INSERT INTO profile_keys SELECT 'key' || id, id, 1 FROM profiles`,
		`INSERT INTO medals SELECT id, 'first_win', 1 FROM profiles`,
		fmt.Sprintf(`INSERT INTO scores SELECT id, 'day', %d, points, id FROM profiles`, getWeekStart().UnixMilli()),
		`INSERT INTO scores SELECT profile, 'week', start_ms, points, last_ms FROM scores`,
		formatSeries(largeResultCount) +
			`INSERT INTO results SELECT 'r' || n, 'infection', TRUE, 0, FALSE, n, 300000 FROM numbers`,
		fmt.Sprintf(`INSERT INTO result_players SELECT id, seat, (ended_ms / 10 + seat) %% %d + 1, ended_ms, '{}', '{}'
			FROM results CROSS JOIN (SELECT 0 AS seat UNION ALL SELECT 1) AS two`, largeProfileCount),
	} {
		require.NoError(b, s.ExecStatement(b.Context(), statement))
	}
}

func benchmarkLargeServer(b *testing.B, pathOrURL string) {
	ctx := b.Context()
	s := storetest.Open(b, pathOrURL)
	populateLargeServer(b, s)
	if store.IsPostgres(pathOrURL) {
		// Update the query planner's statistics, as PostgreSQL's autovacuum does in production.
		require.NoError(b, s.ExecStatement(ctx, `ANALYZE profiles, profile_keys, medals, scores, results, result_players`))
	}
	lease := mustGetValue(s.Leases.ClaimRoom(ctx, "one", "ROOM", "", time.Hour))
	iteration := 0
	runBenchmark := func(name string, call func(id progress.ProfileID)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				iteration++
				call(progress.ProfileID(iteration*7919%largeProfileCount + 1))
			}
		})
	}
	runBenchmark("sign-in", func(id progress.ProfileID) {
		mustGetValue(s.Profiles.FindProfileByKey(ctx, fmt.Sprint("key", id), getTestTime()))
	})
	for _, board := range []progress.Leaderboard{progress.Daily, progress.Weekly, progress.AllTime} {
		runBenchmark("board-"+string(board), func(progress.ProfileID) {
			require.Len(b, mustGetValue(s.Leaderboards.ListTopEntries(ctx, board, getTestTime())), progress.LeaderboardSize)
		})
	}
	runBenchmark("history", func(id progress.ProfileID) {
		require.Len(b, mustGetValue(s.Results.ListHistory(ctx, id, 10)), 10)
	})
	runBenchmark("result", func(id progress.ProfileID) {
		mustGetValue(s.Results.RecordResult(ctx, lease,
			newDuelResult(fmt.Sprint("new", iteration), id, id%largeProfileCount+1, getTestTime())))
	})
	state := make([]byte, 32<<10)
	runBenchmark("checkpoint-32KiB", func(id progress.ProfileID) {
		state[iteration%len(state)]++
		require.NoError(b,
			s.Rooms.SaveCheckpoint(ctx, lease, store.Checkpoint{State: state, Profiles: []progress.ProfileID{id}}))
	})
}
