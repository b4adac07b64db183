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

// BenchmarkReplayCount measures the calls whose cost must not depend on the number of replays. All but the oldest 50
// replays are private matches of one profile, and their total size is at the limit.
func BenchmarkReplayCount(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		b.Run(fmt.Sprint("sqlite/", count), func(b *testing.B) { benchmarkReplayCount(b, storetest.NewSQLitePath(b), count) })
		b.Run(fmt.Sprint("postgres/", count), func(b *testing.B) {
			benchmarkReplayCount(b, storetest.NewPostgresURL(b), count)
		})
	}
}

func benchmarkReplayCount(b *testing.B, pathOrURL string, replayCount int) {
	const replayBytes = 1000
	const limit = 50
	ctx := b.Context()
	s := storetest.Open(b, pathOrURL)
	ada := mustGetValue(s.Profiles.CreateProfile(ctx, "a", "Ada", getTestTime())).ID
	bob := mustGetValue(s.Profiles.CreateProfile(ctx, "b", "Bob", getTestTime())).ID
	require.NoError(b, s.ExecStatement(ctx, fmt.Sprintf(
		`WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < %d)
		INSERT INTO replays (id, public, ended_ms, bytes) SELECT 'r' || n, n <= %d, n, %d FROM numbers`,
		replayCount, limit, replayBytes)))
	require.NoError(b, s.ExecStatement(ctx,
		`INSERT INTO replay_players (replay, profile) SELECT id, CAST($1 AS BIGINT) FROM replays`, ada))
	if store.IsPostgres(pathOrURL) {
		// Update the query planner's statistics, as PostgreSQL's autovacuum does in production.
		require.NoError(b, s.ExecStatement(ctx, `ANALYZE replays, replay_players`))
	}
	for name, viewer := range map[string]store.Viewer{
		"player":          {Profile: ada},
		"non-participant": {Profile: bob},
		"admin":           {Admin: true},
	} {
		b.Run("list-"+name, func(b *testing.B) {
			for b.Loop() {
				require.Len(b, mustGetValue(s.Replays.ListReplays(ctx, viewer, limit)), limit)
				mustGetValue(s.Replays.ReadTotalBytes(ctx))
			}
		})
	}
	lease := mustGetValue(s.Leases.ClaimRoom(ctx, "one", "ROOM", "", time.Hour))
	resultCount := 0
	b.Run("result", func(b *testing.B) {
		for b.Loop() {
			resultCount++
			result := newDuelResult(fmt.Sprint("new", resultCount), ada, bob, getTestTime())
			mustGetValue(s.Results.RecordResult(ctx, lease, result))
			replay := store.Replay{
				ID:      result.ID,
				Mode:    progress.Infection,
				EndedAt: result.EndedAt,
				Players: []store.ReplayPlayer{{Profile: ada}},
			}
			require.NoError(b,
				s.Replays.FinishReplay(ctx, lease, replay, []store.Segment{{Data: make([]byte, replayBytes)}}))
			removedCount, _, err := s.Replays.PruneReplays(ctx, int64(replayCount*replayBytes))
			require.NoError(b, err)
			require.Equal(b, 1, removedCount)
		}
	})
}
