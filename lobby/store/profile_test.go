package store_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"infection/keys"
	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/lobby/store/storetest"

	"github.com/stretchr/testify/require"
)

func TestProfilePersistsAcrossReopen(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfile("Ada")
		settings := store.Settings{
			ColourDepth:    "256",
			KeyboardLayout: "azerty",
			Glide:          true,
			AutoBeamOff:    true,
			IgnoredNames:   []string{"Bob"},
			Side:           "virus",
		}
		require.NoError(t, f.Profiles.SaveSettings(ctx, ada, store.DiffSettings(store.Settings{}, settings)))
		require.NoError(t, f.Profiles.SetColour(ctx, ada, "cyan"))
		require.ErrorIs(t, f.Profiles.SetColour(ctx, ada, "unknown"), store.ErrUnknownColour)
		oversized := store.Settings{IgnoredNames: make([]string, store.MaxIgnoredNames+1)}
		err := f.Profiles.SaveSettings(ctx, ada, store.DiffSettings(store.Settings{}, oversized))
		require.ErrorIs(t, err, store.ErrSettingsTooLarge)
		require.NoError(t, f.Close())

		reopened := storetest.Open(t, f.pathOrURL)
		require.Equal(t, store.Profile{
			ID:        ada,
			Name:      "Ada",
			Colour:    "cyan",
			Settings:  settings,
			CreatedAt: getTestTime(),
			Totals:    progress.Totals{Rating: progress.InitialRating},
		},
			mustGetValue(reopened.Profiles.FindProfileByKey(ctx, "key-Ada", getTestTime())))
		require.ErrorIs(t, getError(reopened.Profiles.FindProfileByKey(ctx, "unknown key", getTestTime())),
			store.ErrNotFound)
		require.ErrorIs(t, getError(reopened.Profiles.FindProfileByKey(ctx, "", getTestTime())), store.ErrNotFound)
	})
}

func TestProfileNamesAreUniqueAfterFolding(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		coco := f.createProfile("Coco")
		bob := f.createProfile("Bob")
		for _, name := range []string{"Coco", "COCO", "C0c0", "Сосо"} {
			require.ErrorIs(t, getError(f.Profiles.CreateProfile(ctx, "new key", name, getTestTime())), store.ErrNameTaken)
			require.ErrorIs(t, getError(f.Profiles.RenameProfile(ctx, bob, name)), store.ErrNameTaken)
			require.Equal(t, coco, mustGetValue(f.Profiles.FindProfileByName(ctx, name, getTestTime())).ID)
		}
		require.ErrorIs(t, getError(f.Profiles.CreateProfile(ctx, "new key", "x", getTestTime())), keys.ErrNameLength)
		require.ErrorIs(t, getError(f.Profiles.CreateProfile(ctx, "key-Bob", "Bob", getTestTime())), store.ErrKeyInUse)
		require.ErrorIs(t, getError(f.Profiles.CreateProfile(ctx, "", "Guest", getTestTime())), store.ErrNoKey)
		require.Equal(t, 2, f.countRows("profiles"))

		require.Equal(t, "COCO", mustGetValue(f.Profiles.RenameProfile(ctx, coco, " COCO ")))
		require.Equal(t, "Carl", mustGetValue(f.Profiles.RenameProfile(ctx, coco, "Carl")))
		require.Equal(t, "Coco", mustGetValue(f.Profiles.RenameProfile(ctx, bob, "Coco")))
		require.Equal(t, 1, runConcurrently(t, 8, func(i int) error {
			if i < 2 {
				return getError(f.Profiles.RenameProfile(ctx, []progress.ProfileID{coco, bob}[i], "Contested"))
			}
			return getError(f.Profiles.CreateProfile(ctx, fmt.Sprint("key", i), "Contested", getTestTime()))
		}, store.ErrNameTaken))
	})
}

func TestLinkCodeAddsOneKeyUnlessExpiredOrInvalidated(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfile("Ada")
		bob := f.createProfile("Bob")
		replacedCode := mustGetValue(f.ProfileKeys.CreateLinkCode(ctx, ada, getTestTime()))
		code := mustGetValue(f.ProfileKeys.CreateLinkCode(ctx, ada, getTestTime()))
		expiresAt := getTestTime().Add(store.LinkCodeDuration)
		require.ErrorIs(t, getError(f.ProfileKeys.LinkKey(ctx, replacedCode, "laptop", getTestTime())),
			store.ErrInvalidLinkCode)
		require.ErrorIs(t, getError(f.ProfileKeys.LinkKey(ctx, code, "laptop", expiresAt)), store.ErrInvalidLinkCode)
		require.ErrorIs(t, getError(f.ProfileKeys.LinkKey(ctx, code, "key-Bob", getTestTime())), store.ErrKeyInUse)
		require.Equal(t, bob, mustGetValue(f.Profiles.FindProfileByKey(ctx, "key-Bob", getTestTime())).ID)

		input := " " + strings.ToLower(keys.FormatCode(code))
		require.Equal(t, ada,
			mustGetValue(f.ProfileKeys.LinkKey(ctx, input, "laptop", expiresAt.Add(-time.Millisecond))).ID)
		require.Equal(t, ada, mustGetValue(f.Profiles.FindProfileByKey(ctx, "laptop", getTestTime())).ID)
		require.ErrorIs(t, getError(f.ProfileKeys.LinkKey(ctx, code, "third key", getTestTime())),
			store.ErrInvalidLinkCode)

		code = mustGetValue(f.ProfileKeys.CreateLinkCode(ctx, ada, getTestTime()))
		require.ErrorIs(t, f.ProfileKeys.UnlinkKey(ctx, ada, "key-Bob"), store.ErrNotFound)
		require.NoError(t, f.ProfileKeys.UnlinkKey(ctx, ada, "laptop"))
		require.ErrorIs(t, getError(f.ProfileKeys.LinkKey(ctx, code, "laptop", getTestTime())), store.ErrInvalidLinkCode)
		require.ErrorIs(t, f.ProfileKeys.UnlinkKey(ctx, ada, "key-Ada"), store.ErrLastKey)
		require.Equal(t, []store.ProfileKey{{Fingerprint: "key-Ada", AddedAt: getTestTime()}},
			mustGetValue(f.ProfileKeys.ListKeys(ctx, ada)))
	})
}

func TestConcurrentLinkAndUnlinkRespectKeyLimits(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfile("Ada")
		for round := range store.MaxKeysPerProfile - 1 {
			code := mustGetValue(f.ProfileKeys.CreateLinkCode(ctx, ada, getTestTime()))
			require.Equal(t, 1, runConcurrently(t, 4, func(i int) error {
				return getError(f.ProfileKeys.LinkKey(ctx, code, fmt.Sprint(round, i), getTestTime()))
			}, store.ErrInvalidLinkCode))
		}
		require.ErrorIs(t, getError(f.ProfileKeys.CreateLinkCode(ctx, ada, getTestTime())), store.ErrTooManyKeys)
		linkedKeys := mustGetValue(f.ProfileKeys.ListKeys(ctx, ada))
		require.Equal(t, store.MaxKeysPerProfile-1, runConcurrently(t, len(linkedKeys), func(i int) error {
			return f.ProfileKeys.UnlinkKey(ctx, ada, linkedKeys[i].Fingerprint)
		}, store.ErrLastKey))
	})
}

func TestDeleteProfileRemovesAllPersonalData(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		deletedID := f.createProfileWithGold("Forgettable")
		f.recordDuel("alone", deletedID, 0, getTestTime().Add(-24*time.Hour))
		mustGetValue(f.Leaderboards.PayDuePrizes(ctx, getTestTime()))
		f.recordDuel("again", deletedID, 0, getTestTime())
		mustGetValue(f.Shop.BuyAndEquipLook(ctx, deletedID, "beam_red", getTestTime()))
		mustGetValue(f.ProfileKeys.CreateLinkCode(ctx, deletedID, getTestTime()))
		f.storeReplay("alone", true, getTestTime(), 10, deletedID)
		require.NoError(t,
			f.Rooms.SaveCheckpoint(ctx, f.lease, store.Checkpoint{Profiles: []progress.ProfileID{deletedID}}))
		personalTables := strings.Fields(`profiles profile_keys link_codes medals looks days results result_players
			scores prizes seats replays replay_players replay_segments`)
		for _, table := range personalTables {
			require.Positive(t, f.countRows(table), table)
		}
		require.NoError(t, f.Profiles.DeleteProfile(ctx, deletedID))
		for _, table := range personalTables {
			require.Zero(t, f.countRows(table), table)
		}
		if !store.IsPostgres(f.pathOrURL) {
			for _, file := range mustGetValue(filepath.Glob(f.pathOrURL + "*")) {
				require.False(t, bytes.Contains(mustGetValue(os.ReadFile(file)), []byte("Forgettable")))
			}
		}
		require.ErrorIs(t, f.Profiles.DeleteProfile(ctx, deletedID), store.ErrNotFound)
		require.NotEqual(t, deletedID, f.createProfile("Forgettable"))
	})
}

func TestDeleteProfileAnonymisesSharedResultsAndReplays(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f fixture) {
		ctx := t.Context()
		ada := f.createProfile("Ada")
		bob := f.createProfile("Bob")
		f.recordDuel("first", ada, bob, getTestTime())
		require.NoError(t, f.Profiles.DeleteProfile(ctx, ada))
		match := mustGetValue(f.Results.ListHistory(ctx, bob, 10))[0]
		require.Len(t, match.Players, 2)
		require.Equal(t, progress.ProfileID(0), match.Players[0].Profile)
		require.Empty(t, match.Players[0].Name)
		require.Equal(t, "Bob", match.Players[match.Reward.PlayerIndex].Name)

		// Simulate a match during which Ada's profile was deleted.
		require.Len(t, f.recordDuel("second", bob, ada, getTestTime()), 1)
		replay := store.Replay{
			ID:      "second",
			Players: []store.ReplayPlayer{{Profile: ada, Name: "Ada"}, {Profile: bob, Name: "Bob"}},
		}
		require.NoError(t, f.Replays.FinishReplay(ctx, f.lease, replay, []store.Segment{{Data: []byte("Ada")}}))
		require.Equal(t, []store.ReplayPlayer{{Name: store.DeletedName}, replay.Players[1]},
			mustGetValue(f.Replays.FindReplay(ctx, store.Viewer{Profile: bob}, "second")).Players)
		redaction := mustGetValue(f.Replays.FindNextRedaction(ctx))
		require.Equal(t, store.Redaction{ReplayID: "second", Names: []string{"Ada"}, HasPlayer: true}, redaction)
		require.NoError(t, f.Replays.FinishRedaction(ctx, redaction, []store.Segment{{Data: []byte("nobody")}}))
		require.NoError(t,
			f.Replays.FinishRedaction(ctx, redaction, []store.Segment{{Data: []byte("from a slower node")}}))
		require.Equal(t, "nobody", string(mustGetValue(f.Replays.FindSegment(ctx, "second", 0)).Data))
		require.Equal(t, int64(6), mustGetValue(f.Replays.ReadTotalBytes(ctx)))
		require.ErrorIs(t, getError(f.Replays.FindNextRedaction(ctx)), store.ErrNotFound)
	})
}
