package room_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/lobby/admin"
	"infection/lobby/lobbytest"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// storeReport builds a text dump of a store. The same code, run on the released version, generated expected.txt.
type storeReport struct {
	db   *store.Store
	text strings.Builder
}

func (r *storeReport) addLine(values ...any) { fmt.Fprintln(&r.text, values...) }

// buildStoreReport returns a text dump of the profiles of keyNames and of all server-wide data.
func buildStoreReport(t *testing.T, s *lobbytest.Server, keyNames []string) string {
	ctx := t.Context()
	db := s.Config.Store
	r := &storeReport{db: db}
	for _, keyName := range keyNames {
		r.addProfile(t, keyName)
	}
	for _, board := range []progress.Leaderboard{progress.Daily, progress.Weekly, progress.AllTime} {
		entries, err := db.Leaderboards.ListTopEntries(ctx, board, time.Now())
		require.NoError(t, err)
		for _, entry := range entries {
			r.addLine("board", board, entry.Rank, entry.Profile, entry.Name, entry.Colour, entry.Points, entry.Rating)
		}
	}
	replays, err := db.Replays.ListReplays(ctx, store.Viewer{Admin: true}, 100)
	require.NoError(t, err)
	for _, replay := range replays {
		r.addLine("replay", replay.ID, replay.Mode, replay.Public, replay.EndedAt, replay.Duration, replay.Bytes)
		for _, p := range replay.Players {
			r.addLine("  player", p.Profile, p.Name, p.Side, p.Bot, p.Outcome)
		}
	}
	replayBytes, err := db.Replays.ReadTotalBytes(ctx)
	require.NoError(t, err)
	r.addLine("replay bytes", replayBytes)
	sanctions, err := db.Moderation.ListSanctions(ctx)
	require.NoError(t, err)
	for _, sanction := range sanctions {
		r.addLine("sanction", sanction.Kind, sanction.Target, sanction.Name, sanction.Reason, sanction.Admin,
			sanction.CreatedAt, sanction.ExpiresAt)
	}
	actions, err := db.Moderation.ListActions(ctx, 100)
	require.NoError(t, err)
	for _, action := range actions {
		r.addLine("action", action.Time, action.Admin, action.Action, action.Target, action.Detail)
	}
	hostKey, err := db.Secrets.LoadHostKey(ctx)
	require.NoError(t, err)
	r.addLine("host key", fmt.Sprintf("%x", sha256.Sum256(hostKey)))
	adminClient := s.ConnectAdmin()
	for _, entry := range adminClient.ListRooms() {
		r.addLine("room", entry.Code, entry.Name, entry.Mode, entry.Stage, entry.PlayerCount, entry.BotCount, entry.Capacity,
			entry.IsPublic, entry.HostName, entry.MeanRating, entry.Tick, entry.MatchID)
	}
	players, err := admin.NewActions(adminClient).ListPlayers(t.Context())
	require.NoError(t, err)
	for _, p := range players {
		r.addLine("seat", p.RoomCode, p.Name, p.Fingerprint, p.IsGuest, p.IsBot, p.Side, p.X, p.Y, p.Health, p.Energy,
			p.Stone, p.Iron)
	}
	return r.text.String()
}

func (r *storeReport) addProfile(t *testing.T, keyName string) {
	ctx := t.Context()
	db := r.db
	p, err := db.Profiles.FindProfileByKey(ctx, lobbytest.DeriveIdentity(keyName).Fingerprint, time.Now())
	require.NoError(t, err)
	r.addLine("profile of key", keyName, p.ID, p.Name, p.Colour, p.CreatedAt, p.Points, p.Gold, p.Rating,
		p.LadderLevel, p.Medals)
	r.addLine("  record", p.Record.Wins, p.Record.Losses, p.Record.Draws, p.Record.RewardedCount,
		p.Record.RatedCount, p.Day.TaskProgress, p.Day.RewardedPrivateCount)
	settings := p.Settings
	r.addLine("  settings", settings.ColourDepth, settings.KeyboardLayout, settings.Glide, settings.AutoBeamOff,
		settings.TutorialSeen, settings.IgnoredNames, settings.Side, settings.HumanClass, settings.VirusClass)
	for _, look := range p.Looks {
		r.addLine("  look", look.Name, look.Slot, look.ExpiresAt, look.IsEquipped)
	}
	linkedKeys, err := db.ProfileKeys.ListKeys(ctx, p.ID)
	require.NoError(t, err)
	for _, key := range linkedKeys {
		r.addLine("  key", key.Fingerprint, key.AddedAt)
	}
	replays, err := db.Replays.ListReplays(ctx, store.Viewer{Profile: p.ID}, 100)
	require.NoError(t, err)
	for _, replay := range replays {
		r.addLine("  may watch", replay.ID)
	}
	history, err := db.Results.ListHistory(ctx, p.ID, 100)
	require.NoError(t, err)
	for _, match := range history {
		reward := match.Reward
		r.addLine("  match", match.ID, match.Mode, match.Public, match.LadderLevel, match.ChosenSeed, match.EndedAt,
			match.Duration, match.HasReplay)
		r.addLine("    reward", reward.PlayerIndex, reward.Outcome, reward.WithholdReason, reward.Points, reward.Gold,
			reward.Rated, reward.RatingDelta, reward.LadderLevel, reward.TaskProgress, reward.TaskDone, reward.Medals)
		for _, player := range match.Players {
			r.addLine("    player", player.Profile, player.Name, player.Bot, player.BotLevel, player.Side, player.Team,
				player.Outcome, player.Rank, player.Abandoned, player.Late, player.PresentPercent, player.ActivePercent,
				player.EliminatedDuration, player.Stats)
		}
	}
}

// verifyAndSampleReplays reads and checks every tick of every replay, and returns the first, middle and last snapshots
// as CBOR, by replay ID.
func verifyAndSampleReplays(t *testing.T, s *lobbytest.Server) []byte {
	samples := map[string][]game.Snapshot{}
	adminClient := s.ConnectAdmin()
	replays, err := adminClient.Replays().ListReplays(t.Context(), 100)
	require.NoError(t, err)
	for _, listed := range replays {
		playback, err := adminClient.Replays().OpenReplay(t.Context(), listed.ID)
		require.NoError(t, err)
		for tick := range playback.LastTick + 1 {
			snapshotAtTick, err := playback.ReadSnapshot(tick)
			require.NoError(t, err)
			snapshot := *snapshotAtTick
			require.Equal(t, tick, snapshot.Tick)
			require.Equal(t, tick == playback.LastTick, snapshot.IsOver())
			if tick == 0 || tick == playback.LastTick/2 || tick == playback.LastTick {
				snapshot.Rules = nil
				samples[listed.ID] = append(samples[listed.ID], snapshot)
			}
		}
	}
	data, err := cbor.Marshal(samples)
	require.NoError(t, err)
	return data
}

// assertCBORSubset fails the test for each value of expected that actual lacks or has changed. New keys are allowed.
func assertCBORSubset(t testing.TB, path string, expected, actual cbor.RawMessage) {
	t.Helper()
	var expectedFields, actualFields map[string]cbor.RawMessage
	var expectedItems, actualItems []cbor.RawMessage
	switch {
	case string(expected) == string(actual):
	case cbor.Unmarshal(expected, &expectedFields) == nil && cbor.Unmarshal(actual, &actualFields) == nil:
		for key, value := range expectedFields {
			assertCBORSubset(t, path+"."+key, value, actualFields[key])
		}
	case cbor.Unmarshal(expected, &expectedItems) == nil && cbor.Unmarshal(actual, &actualItems) == nil &&
		len(expectedItems) == len(actualItems):
		for i, item := range expectedItems {
			assertCBORSubset(t, fmt.Sprintf("%s[%d]", path, i), item, actualItems[i])
		}
	default:
		t.Errorf("%s is CBOR %.40x, expected %.40x", path, []byte(actual), []byte(expected))
	}
}
