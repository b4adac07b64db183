package store_test

import (
	"testing"

	"infection/keys"
	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

func TestSanctionsAndAuditLogPersistAcrossReopen(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ban := keys.Sanction{
			Kind: keys.Ban, Target: "192.0.2.1/32", Name: "Mal", Reason: "spam", Admin: "Ada",
			CreatedAt: getTestTime(),
		}
		mute := keys.Sanction{Kind: keys.Mute, Target: "192.0.2.1/32", CreatedAt: getWeekStart(), ExpiresAt: getTestTime()}
		list := mustGetValue(keys.LoadSanctions(ctx, f.Moderation))
		require.NoError(t, list.Add(ctx, mute))
		require.Equal(t, []keys.Sanction{mute}, mustGetValue(f.Moderation.ListSanctions(ctx)))
		require.NoError(t, list.Add(ctx, ban))
		actions := []store.AdminAction{
			{Time: getTestTime(), Admin: "Ada", Action: "ban", Target: "Mal", Detail: "spam"},
			{Time: getTestTime(), Action: "say"},
		}
		require.NoError(t, f.Moderation.LogAction(ctx, actions[1]))
		require.NoError(t, f.Moderation.LogAction(ctx, actions[0]))

		reopened := storetest.Open(t, f.pathOrURL)
		require.Equal(t, []keys.Sanction{ban}, mustGetValue(reopened.Moderation.ListSanctions(ctx)))
		require.Equal(t, actions, mustGetValue(reopened.Moderation.ListActions(ctx, 10)))
		require.True(t, mustGetValue(reopened.Moderation.DeleteSanction(ctx, keys.Ban, ban.Target)))
		require.False(t, mustGetValue(reopened.Moderation.DeleteSanction(ctx, keys.Ban, ban.Target)))
	})
}
