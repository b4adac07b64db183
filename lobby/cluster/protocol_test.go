package cluster_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"infection/lobby"
	"infection/lobby/admin"
	"infection/lobby/cluster"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
)

func TestHandleRequestAcceptsPayloadsOfEarlierReleases(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		gus := s.A.ConnectGuest("gus")
		node := s.A.Config.Cluster.(*cluster.Node)
		for _, request := range []struct {
			requestType     string
			isExpectedFound bool
		}{
			{"players", false}, {"status", false}, {"people", false}, {"sanctions", false}, {"sign out", false},
			{"close", false}, {"name", true}, {"kick", true},
		} {
			payload := fmt.Appendf(nil, `{"About":%q,"Who":"gus","Why":"spam","Holder":""}`, request.requestType)
			data, err := node.HandleRequest(t.Context(), payload)
			require.NoError(t, err, request.requestType)
			var response struct{ Found bool }
			require.NoError(t, json.Unmarshal(data, &response))
			require.Equal(t, request.isExpectedFound, response.Found, request.requestType)
		}
		require.EqualError(t, gus.DropReason(), "spam")

		_, err := node.HandleRequest(t.Context(), []byte(`{"About":"unknown"}`))
		require.ErrorContains(t, err, "unknown request type")
	})
}

func TestEqualAnnouncementsFromTwoNodesAreEachShownOnce(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		ada := s.A.ConnectPlayer("ada")
		var previous *room.Notice
		for _, server := range []*lobbytest.Server{s.B, s.A} {
			require.NoError(t, admin.NewActions(server.ConnectAdmin()).SendAnnouncement(t.Context(), "hello"))
			notice := ada.LatestUpdate().Notice
			require.NotSame(t, previous, notice)
			require.Equal(t, "hello", notice.Text)
			previous = notice
		}
		lobbytest.AdvanceClock(2 * lobbytest.PollDuration)
		require.Same(t, previous, ada.LatestUpdate().Notice)
	})
}

func TestCancelledContextAbortsLookupButNotKick(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		ada := s.A.ConnectPlayer("ada")
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		require.ErrorIs(t, ada.JoinRoom(ctx, "AAAA-AAAA", lobby.JoinOptions{}), context.Canceled)
		require.NoError(t, admin.NewActions(s.B.ConnectAdmin()).KickPlayers(ctx, "ada", "spam"))
		require.ErrorContains(t, ada.DropReason(), "spam")
	})
}
