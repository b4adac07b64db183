package store_test

import (
	"testing"
	"time"

	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

func TestConcurrentPurchasesCannotOverspend(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ada := f.createProfileWithGold("Ada")
		nodes := []*store.Store{f.Store, storetest.Open(t, f.pathOrURL)}
		lookNames := []string{"suit_arctic", "flesh_striped", "beam_violet"}
		require.Equal(t, 1, runConcurrently(t, 12, func(i int) error {
			return getError(nodes[i%2].Shop.BuyAndEquipLook(t.Context(), ada, lookNames[i%3], getTestTime()))
		}, store.ErrInsufficientGold, store.ErrLookAlreadyOwned))
		require.Equal(t, 40, f.loadProfile(ada).Gold)
		require.Len(t, f.loadProfile(ada).Looks, 1)
	})
}

func TestLookCanBeBoughtAndEquippedAndExpiresAfter24Hours(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfileWithGold("Ada")
		expiresAt := getTestTime().Add(24 * time.Hour)
		beforeExpiry := expiresAt.Add(-time.Millisecond)
		require.ErrorIs(t, getError(f.Shop.BuyAndEquipLook(ctx, ada, "cape", getTestTime())), store.ErrNoSuchLook)
		require.ErrorIs(t, getError(f.Shop.BuyAndEquipLook(ctx, ada, "suit_gold", getTestTime())), store.ErrInsufficientGold)
		require.ErrorIs(t, getError(f.Shop.EquipLook(ctx, ada, progress.Suit, "suit_gold", getTestTime())),
			store.ErrLookNotOwned)
		mustGetValue(f.Shop.BuyAndEquipLook(ctx, ada, "beam_red", getTestTime()))
		require.Equal(t, progress.Outfit{Beam: "beam_green"},
			mustGetValue(f.Shop.BuyAndEquipLook(ctx, ada, "beam_green", getTestTime())).ComputeOutfit(getTestTime()))
		require.Equal(t, progress.Outfit{},
			mustGetValue(f.Shop.EquipLook(ctx, ada, progress.Beam, "", getTestTime())).ComputeOutfit(getTestTime()))
		require.ErrorIs(t, getError(f.Shop.EquipLook(ctx, ada, progress.Suit, "beam_red", getTestTime())),
			store.ErrLookNotOwned)

		p := mustGetValue(f.Shop.EquipLook(ctx, ada, progress.Beam, "beam_red", beforeExpiry))
		require.Equal(t, progress.Outfit{Beam: "beam_red"}, p.ComputeOutfit(beforeExpiry))
		require.Equal(t, progress.Outfit{}, p.ComputeOutfit(expiresAt))
		require.ErrorIs(t, getError(f.Shop.BuyAndEquipLook(ctx, ada, "beam_red", beforeExpiry)), store.ErrLookAlreadyOwned)
		require.ErrorIs(t, getError(f.Shop.EquipLook(ctx, ada, progress.Beam, "beam_red", expiresAt)),
			store.ErrLookNotOwned)
		p = mustGetValue(f.Shop.BuyAndEquipLook(ctx, ada, "beam_red", expiresAt))
		require.Equal(t, 10, p.Gold)
		require.Equal(t,
			[]store.OwnedLook{
				{
					Name: "beam_red", Slot: progress.Beam, ExpiresAt: expiresAt.Add(24 * time.Hour), IsEquipped: true,
				},
			}, p.Looks)
	})
}
