package room_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/progress"
	"infection/lobby/room"
	"infection/world"
)

func TestArenaReplacesBotsWithPlayersAndOverflowsToNewRoom(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		var clients []*lobby.Client
		for i := range game.ModeArena.Info().MaxPlayers + 1 {
			c := s.ConnectGuest(fmt.Sprint("g", i+2))
			require.NoError(t, c.StartQuickPlay(t.Context(), lobby.JoinOptions{Mode: game.ModeArena}))
			require.Equal(t, c.User().Name, lobbytest.GetPlayer(c).Name)
			clients = append(clients, c)
			require.Len(t, clients[0].Room().Members, min(max(room.TargetPopulation, i+1), 30))
		}
		rooms := clients[0].ListRooms()
		require.Equal(t, 30, rooms[0].PlayerCount)
		require.Zero(t, rooms[0].BotCount)
		require.Equal(t, 1, rooms[1].PlayerCount)
		require.Equal(t, room.TargetPopulation-1, rooms[1].BotCount)
		for _, c := range clients[1:] {
			c.LeaveRoom()
		}
		rooms = clients[0].ListRooms()
		require.Len(t, rooms, 1)
		require.Equal(t, room.TargetPopulation-1, rooms[0].BotCount)
	})
}

func TestEachArenaRunIsStoredAsResult(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectGuest("bob")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{Mode: game.ModeArena, Size: 2}, ada, bob)
		for second := 0; !lobbytest.GetPlayer(ada).IsEliminated; second++ {
			require.Less(t, second, 120)
			if second >= 20 {
				offset := lobbytest.GetPlayer(ada).Pos.Sub(lobbytest.GetPlayer(bob).Pos)
				bob.QueueCommand(game.Command{Op: game.OpRun, Direction: int8(world.Sign(offset.X)), DurationMs: 200})
				bob.QueueCommand(game.Command{Op: game.OpMoveVertical, Direction: int8(world.Sign(offset.Y)), DurationMs: 200})
				bob.QueueCommand(game.Command{Op: game.OpFireAtNearest, DurationMs: 1000})
			}
			lobbytest.SimulateActivePlay(1, ada)
		}
		require.Equal(t, ada.User().Points, ada.Room().RunReward.Points)
		require.Positive(t, ada.User().Points)

		lobbytest.SimulateActivePlay(1)
		ada.QueueCommand(game.Command{Op: game.OpRejoin})
		bob.LeaveRoom()
		lobbytest.SimulateActivePlay(6, ada)
		require.Nil(t, ada.Room().RunReward)
		ada.LeaveRoom()
		require.NoError(t, ada.StartQuickPlay(t.Context(), lobby.JoinOptions{Mode: game.ModeArena}))
		lobbytest.SimulateActivePlay(1, ada)
		ada.LeaveRoom()
		require.Equal(t, 2, s.CountRows("results"))
		require.Equal(t, progress.MatchRecord{}, ada.User().Record)
	}, lobbytest.WithRules(t, "[arena]\nradius = 16\nbite = 500\n"))
}

func TestSurvivalRanksPlayersAndLeavingAfterEliminationIsNotAbandonment(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		require.NoError(t, ada.StartQuickPlay(t.Context(), lobby.JoinOptions{Mode: game.ModeSurvival}))
		require.NoError(t, bob.StartQuickPlay(t.Context(), lobby.JoinOptions{Mode: game.ModeSurvival}))
		require.ErrorIs(t, ada.Controls().SetSide(rules.Virus), room.ErrNoSides)
		require.NoError(t, ada.Controls().StartMatch())
		require.Len(t, ada.Room().Members, 6)
		require.NotEqual(t, bob.View().Faction, ada.View().Faction)
		for ada.Room().LastMatch == nil {
			if bob.View() != nil && lobbytest.GetPlayer(bob).IsEliminated {
				bob.LeaveRoom()
			}
			lobbytest.SimulateActivePlay(1, ada, bob)
		}
		lastMatch := ada.Room().LastMatch
		require.Len(t, lastMatch.Players, 6)
		for _, p := range lastMatch.Players {
			require.Equal(t, p.PlayerID, lastMatch.FinalSnapshot.Result.Ranking[p.Rank-1])
			require.Equal(t, p.Rank == 1, p.Outcome == progress.Win)
			require.False(t, p.Abandoned)
		}
		require.Equal(t, 1, bob.User().Record.CountMatches())
		require.Equal(t, 1, s.CountRows("replays"))
	}, lobbytest.WithRules(t, "[survival]\ncloses = 5\nclosed = 20\n"))
}
