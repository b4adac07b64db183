package playback_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/lobby"
	"infection/lobby/admin"
	"infection/lobby/lobbytest"
	"infection/lobby/playback"
	"infection/lobby/progress"
)

func TestReplayMatchesSpectatorViewsAcrossRestart(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		require.NoError(t, s.ConnectPlayer("ada").StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 20}))
		var liveViews []*game.View
		for range 2 {
			s = s.Restart(0)
			adminClient := s.ConnectAdmin()
			require.NoError(t, s.ConnectPlayer("ada").ReturnToSeat(t.Context()))
			require.NoError(t, admin.NewActions(adminClient).WatchRoom(t.Context(), ""))
			for range 3 {
				lobbytest.AdvanceClock(6100 * time.Millisecond)
				liveViews = append(liveViews, adminClient.View())
			}
		}
		ada := s.ConnectPlayer("ada")
		require.NoError(t, ada.TakeOverSeat(t.Context()))
		lobbytest.ConcedeMatch(ada)
		lastMatch := ada.Room().LastMatch
		reader, err := ada.Replays().OpenReplay(t.Context(), strings.ToLower(lastMatch.ID))
		require.NoError(t, err)
		require.True(t, lastMatch.HasReplay)
		require.Equal(t, lastMatch.FinalSnapshot.Tick, reader.LastTick)
		for _, liveView := range slices.Backward(liveViews) {
			snapshot, err := reader.ReadSnapshot(liveView.Tick)
			require.NoError(t, err)
			replayedView := snapshot.NewSpectatorView()
			require.Equal(t, liveView.Tick, replayedView.Tick)
			require.True(t, reflect.DeepEqual(slices.Collect(replayedView.Entities), slices.Collect(liveView.Entities)))
		}
	})
}

func TestOldestReplaysArePrunedAndDamagedReplaysAreQuarantined(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartAndConcedeDuel(t, lobby.JoinOptions{}, ada, bob)
		replayBytes, _, err := ada.Replays().ReadStorageUsage(t.Context())
		require.NoError(t, err)
		s = s.Restart(0, func(c *lobby.Config) { c.MaxReplayBytes = replayBytes * 3 / 2 })
		ada, bob = s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		newestID := lobbytest.StartAndConcedeDuel(t, lobby.JoinOptions{}, ada, bob)
		replays, err := ada.Replays().ListReplays(t.Context(), 9)
		require.NoError(t, err)
		require.Len(t, replays, 1)
		require.Equal(t, newestID, replays[0].ID)

		s.RunSQL("UPDATE replay_segments SET data = substr(data, 1, 200)")
		_, err = ada.Replays().OpenReplay(t.Context(), newestID)
		require.ErrorIs(t, err, playback.ErrReplayDamaged)
		lobbytest.AdvanceClock(0)
		replays, err = ada.Replays().ListReplays(t.Context(), 9)
		require.NoError(t, err)
		require.Empty(t, replays)
		require.Equal(t, 1, s.CountInLog("replay is damaged"))
	})
}

func TestDeletedProfileNameIsRedactedFromReplays(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob, cy := s.ConnectPlayer("ada"), s.ConnectPlayer("bob"), s.ConnectPlayer("cy")
		lobbytest.StartDuel(t, lobby.JoinOptions{Size: 2}, ada, bob)
		lobbytest.SimulateActivePlay(1)
		require.NoError(t, lobbytest.JoinRoom(t, cy, ada.Room().Code))
		lobbytest.SimulateActivePlay(2)
		cy.LeaveRoom()
		require.NoError(t, cy.Account().DeleteProfile(t.Context())) // cy deletes the profile while the match is running
		lobbytest.SimulateActivePlay(45, ada, bob)
		lobbytest.ConcedeMatch(bob)
		matchID := ada.Room().LastMatch.ID
		bob.LeaveRoom()

		listNames := func() string {
			reader, err := ada.Replays().OpenReplay(t.Context(), matchID)
			require.NoError(t, err)
			names := map[string]bool{}
			for tick := range reader.LastTick + 1 {
				snapshot, err := reader.ReadSnapshot(tick)
				require.NoError(t, err)
				for _, player := range snapshot.Players {
					if !player.IsBot {
						names[player.Name] = true
					}
				}
			}
			for _, player := range reader.Players {
				if !player.Bot {
					names[player.Name] = true
				}
			}
			return fmt.Sprint(slices.Sorted(maps.Keys(names)))
		}
		require.Equal(t, "[(deleted) ada bob]", listNames())
		// Deleting directly in the store defers the rewrite to the next maintenance pass.
		require.NoError(t, s.Config.Store.Profiles.DeleteProfile(t.Context(), bob.User().ID))
		require.Equal(t, "[(deleted) ada]", listNames())
		require.Equal(t, 1, s.CountRows("replay_redactions"))
		lobbytest.AdvanceClock(lobbytest.MaintenanceInterval)
		require.Equal(t, "[(deleted) ada]", listNames())
		require.Zero(t, s.CountRows("replay_redactions"))
		history, err := ada.Account().ListMatches(t.Context(), 1)
		require.NoError(t, err)
		match := history[0]
		require.True(t, match.HasReplay)
		require.Len(t, match.Players, 5)
		require.Equal(t, progress.Win, match.Reward.Outcome)
	})
}
