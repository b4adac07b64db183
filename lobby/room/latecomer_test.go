package room_test

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/progress"
	"infection/lobby/room"
	"infection/lobby/store"
)

// withTimedMatch returns an option whose rules end a match after 40 s.
func withTimedMatch(t *testing.T) func(*lobby.Config) {
	return func(c *lobby.Config) {
		c.Rules = lobbytest.BuildRules(t, "clock.truce = 1\nclock.collapse = 36\nclock.collapse_time = 4")
	}
}

func startPublicMatchAgainstBot(t *testing.T, c *lobby.Client, level int) {
	t.Helper()
	require.NoError(t, c.HostRoom(t.Context(), lobby.JoinOptions{IsPublic: true, Size: 1}))
	require.NoError(t, c.Controls().AddBot("", level))
	require.NoError(t, c.Controls().StartMatch())
}

func playUntilResult(clients ...*lobby.Client) {
	for clients[0].Room().LastMatch == nil {
		lobbytest.SimulateActivePlay(1, clients...)
	}
}

func TestShortLatecomerSessionsDoNotChangeRewardOrBotLevel(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		startPublicMatchAgainstBot(t, ada, 25)
		for i := range 20 {
			lobbytest.SimulateActivePlay(1, ada)
			latecomer := s.ConnectGuest(fmt.Sprint("guest", i))
			if i == 0 {
				latecomer = s.ConnectPlayer("bob")
			}
			require.NoError(t, lobbytest.JoinRoom(t, latecomer, ada.Room().Code))
			lobbytest.ConcedeMatch(latecomer)
			require.Equal(t, "You joined late, so you can vote to concede after a minute of play.",
				latecomer.LatestUpdate().Notice.Text)
			if i < 19 {
				latecomer.LeaveRoom()
			} else {
				latecomer.Close()
			}
		}
		require.Equal(t, 25, ada.Room().Members[1].BotLevel)
		playUntilResult(ada)

		history, err := ada.Account().ListMatches(t.Context(), 1)
		require.NoError(t, err)
		match := history[0]
		require.Len(t, match.Players, 21)
		soloResult := match.Result
		soloResult.Players = []progress.Player{match.Players[0], {Bot: true, BotLevel: 25, Team: int(game.FactionVirus)}}
		totals := map[progress.ProfileID]progress.Totals{ada.User().ID: {Rating: progress.InitialRating}}
		expected := progress.ComputeRewards(soloResult, totals)[0]
		if expected.Points == 0 || !reflect.DeepEqual(match.Reward, expected) {
			t.Errorf("reward is %+v, expected %+v", match.Reward, expected)
		}
		replays, err := ada.Replays().ListReplays(t.Context(), 1)
		require.NoError(t, err)
		require.Len(t, replays[0].Players, 2) // the replay's player list omits guests
	}, withTimedMatch(t))
}

func TestLatecomerCanConcedeAfterOneActiveMinute(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		lobbytest.SimulateActivePlay(1, ada)
		require.NoError(t, lobbytest.JoinRoom(t, bob, ada.Room().Code))
		lobbytest.SimulateActivePlay(60, ada, bob)
		lobbytest.ConcedeMatch(bob)
		require.Equal(t, 1, ada.User().Record.Wins)
		require.Zero(t, ada.User().LadderLevel)
	})
}

func TestLatecomerCannotJoinMatchWithoutConnectedPlayers(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		startPublicMatchAgainstBot(t, ada, 1)
		code := ada.Room().Code
		ada.Close()
		gus := s.ConnectGuest("gus")
		require.ErrorIs(t, lobbytest.JoinRoom(t, gus, code), room.ErrDeserted)
		require.False(t, gus.ListRooms()[0].IsOpen)
	})
}

func TestReplayListsStandInDurationAndRecordedOutcome(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		lobbytest.SimulateActivePlay(2, ada, bob)
		bob.Close()
		lobbytest.SimulateActivePlay(50, ada)
		lobbytest.ConcedeMatch(ada)
		require.Equal(t, game.FactionVirus, ada.Room().LastMatch.FinalSnapshot.Result.Winner)
		replays, err := ada.Replays().ListReplays(t.Context(), 1)
		require.NoError(t, err)
		players := replays[0].Players
		require.Equal(t, store.ReplayPlayer{Profile: 1, Name: "ada", Side: "human", Outcome: progress.Loss}, players[0])
		players[1].StandInDuration = players[1].StandInDuration.Round(time.Second)
		expected := store.ReplayPlayer{Profile: 2, Name: "bob", Side: "virus", StandInDuration: 30 * time.Second}
		require.Equal(t, expected, players[1])
		require.Equal(t, progress.MatchRecord{}, s.ConnectPlayer("bob").User().Record)
	})
}
