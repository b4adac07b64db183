package store_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"infection/lobby/store"

	"github.com/stretchr/testify/require"
)

func TestRepeatedClaimReturnsSameLease(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		lease := mustGetValue(f.Leases.ClaimRoom(ctx, "one", "NEW", "token", time.Hour))
		require.Equal(t, lease, mustGetValue(f.Leases.ClaimRoom(ctx, "one", "NEW", "token", time.Hour)))
		require.ErrorIs(t, getError(f.Leases.ClaimRoom(ctx, "one", "NEW", "another room's", time.Hour)),
			store.ErrRoomExists)
		require.ErrorIs(t, getError(f.Leases.ClaimRoom(ctx, "two", "NEW", "token", time.Hour)), store.ErrRoomExists)
		mustGetValue(f.Leases.ReclaimRooms(ctx, "one", time.Hour))
		require.ErrorIs(t, getError(f.Leases.ClaimRoom(ctx, "one", "NEW", "token", time.Hour)), store.ErrRoomExists)
	})
}

func TestOlderCheckpointDoesNotOverwriteNewer(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		require.NoError(t,
			f.Rooms.SaveCheckpoint(ctx, f.lease, store.Checkpoint{SequenceNumber: 2, State: []byte("newer")}))
		require.NoError(t,
			f.Rooms.SaveCheckpoint(ctx, f.lease, store.Checkpoint{SequenceNumber: 1, State: []byte("older")}))
		require.Equal(t, "newer", string(mustGetValue(f.Rooms.LoadCheckpoint(ctx, "ROOM"))))
		require.NoError(t, f.Rooms.SaveCheckpoint(ctx, mustGetValue(f.Leases.ReclaimRooms(ctx, "one", time.Hour))[0],
			store.Checkpoint{SequenceNumber: 1, State: []byte("next run")}))
		require.Equal(t, "next run", string(mustGetValue(f.Rooms.LoadCheckpoint(ctx, "ROOM"))))
	})
}

func TestAdminActionWithRepeatedTokenIsLoggedOnce(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		for _, token := range []string{"first", "first", "second"} {
			require.NoError(t, f.Moderation.LogAction(t.Context(), store.AdminAction{Action: "say", Token: token}))
		}
		require.Len(t, mustGetValue(f.Moderation.ListActions(t.Context(), 10)), 2)
	})
}

func TestSettingChangesFromTwoNodesMerge(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfile("Ada")
		before := store.Settings{Glide: true, Side: "virus"}
		require.NoError(t, f.Profiles.SaveSettings(ctx, ada, store.DiffSettings(store.Settings{}, before)))
		require.NoError(t, f.Profiles.SaveSettings(ctx, ada, store.DiffSettings(before, store.Settings{Side: "virus"})))
		require.NoError(t, f.Profiles.SaveSettings(ctx, ada,
			store.DiffSettings(before, store.Settings{Glide: true, Side: "virus", KeyboardLayout: "dvorak"})))
		require.Equal(t, store.Settings{Side: "virus", KeyboardLayout: "dvorak"}, f.loadProfile(ada).Settings)
	})
}

func TestIsPermanentDistinguishesInvalidValuesFromOutages(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		require.True(t, store.IsPermanent(f.ExecStatement(ctx,
			`UPDATE profiles SET gold = -1 WHERE id = $1`, f.createProfile("Ada"))))
		require.True(t,
			store.IsPermanent(getError(f.Results.RecordResult(ctx, f.lease, newDuelResult("", 1, 0, getTestTime())))))
		require.NoError(t, f.Close())
		for _, err := range []error{f.Ping(ctx), context.DeadlineExceeded, errors.New("connection reset"), nil} {
			require.False(t, store.IsPermanent(err))
		}
	})
}
