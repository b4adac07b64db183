package room_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/account"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
)

func TestReconnectRestoresSeatAndPosition(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		ada.QueueCommand(game.Command{Op: game.OpRun, Direction: 1, DurationMs: 300})
		lobbytest.AdvanceClock(2 * time.Second)
		ada.QueueCommand(game.Command{Op: game.OpRun, Direction: -1}) // ada holds the run-left key and never releases it
		lobbytest.AdvanceClock(rules.TickInterval)
		position := lobbytest.GetPlayer(ada).Pos.BlockPos()
		memberID := ada.Room().SelfID
		ada.Close()
		lobbytest.AdvanceClock(room.StandInDelay - time.Second)
		require.False(t, bob.Room().FindMember(memberID).IsConnected)
		require.False(t, bob.Room().FindMember(memberID).HasStandIn)

		ada = s.ConnectPlayer("ada")
		require.Equal(t, lobby.SeatHeld, ada.GetSeatState())
		require.Equal(t, bob.Room().Code, ada.FindSeatCode(t.Context()))
		require.False(t, bob.Room().FindMember(memberID).IsConnected)
		require.NoError(t, ada.ReturnToSeat(t.Context()))
		require.Equal(t, position, lobbytest.GetPlayer(ada).Pos.BlockPos())
		require.Equal(t, lobby.Seated, ada.GetSeatState())
	})
}

func TestStandInBotPlaysUntilReconnect(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectRatedPlayer("bob", 1300)
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		memberID := bob.Room().SelfID
		playerID := bob.Room().PlayerID
		bob.Close()
		lobbytest.AdvanceClock(room.StandInDelay)
		m := ada.Room().FindMember(memberID)
		if !m.HasStandIn || m.BotLevel != 20 || !ada.View().FindPlayerInfo(playerID).IsBot {
			t.Fatalf("member is %+v, expected a stand-in with BotLevel=20 whose player has IsBot", m)
		}
		require.ErrorIs(t, lobbytest.JoinRoom(t, s.ConnectPlayer("cy"), ada.Room().Code), room.ErrRoomFull)
		lobbytest.AdvanceClock(10 * time.Second)
		bob = s.ConnectPlayer("bob")
		require.NoError(t, bob.ReturnToSeat(t.Context()))
		require.Positive(t, lobbytest.GetPlayer(bob).Stats.BlocksGrown)
		require.False(t, lobbytest.GetPlayer(bob).IsBot)
		require.False(t, lobbytest.GetMember(bob).HasStandIn)
		lobbytest.ConcedeMatch(ada)
		require.Zero(t, lobbytest.GetLastMatchResult(bob).PresentPercent)
		require.Zero(t, lobbytest.GetLastMatchResult(bob).ActivePercent)
	})
}

func TestSeatIsReleasedAfterSeatHoldDuration(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		require.NoError(t, ada.EnterSandbox(t.Context(), "", lobby.JoinOptions{}))
		ada.Close()
		ada = s.ConnectPlayer("ada")
		lobbytest.AdvanceClock(room.SeatHoldDuration - time.Second)
		require.Equal(t, lobby.SeatHeld, ada.GetSeatState())
		lobbytest.AdvanceClock(time.Second)
		require.ErrorIs(t, ada.ReturnToSeat(t.Context()), room.ErrNoSeat)
		require.Empty(t, ada.ListRooms())
	})
}

func TestStaleClientCannotAffectSeatAfterTakeover(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		staleClient, newClient := s.ConnectPlayer("ada"), s.ConnectPlayer("ada")
		require.NoError(t, staleClient.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		for _, err := range []error{
			newClient.ReturnToSeat(t.Context()),
			newClient.StartQuickPlay(t.Context(), lobby.JoinOptions{}),
			lobbytest.JoinRoom(t, newClient, staleClient.Room().Code),
		} {
			require.ErrorIs(t, err, room.ErrSeatInUse)
		}
		require.NoError(t, staleClient.DropReason())
		require.NoError(t, newClient.TakeOverSeat(t.Context()))
		<-staleClient.Done()
		require.ErrorIs(t, staleClient.DropReason(), room.ErrTakenOver)
		require.ErrorIs(t, staleClient.TakeOverSeat(t.Context()), room.ErrTakenOver)
		staleClient.QueueCommand(game.Command{Op: game.OpConcede, On: true})
		staleClient.LeaveRoom()
		staleClient.Close()
		lobbytest.AdvanceClock(time.Second)
		require.True(t, lobbytest.GetMember(newClient).IsConnected)
		require.EqualValues(t, 30, newClient.View().Tick)
	})
}

func TestSecondConnectionOfKeyCanJoinAsGuest(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		firstClient, secondClient := s.ConnectPlayer("ada"), s.ConnectPlayer("ada")
		require.NoError(t, firstClient.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.NoError(t, secondClient.Account().PlayAsGuest())
		require.ErrorIs(t, lobbytest.JoinRoom(t, secondClient, firstClient.Room().Code), account.ErrNoName)
		require.NoError(t, secondClient.Account().SetName(t.Context(), "twin"))
		require.NoError(t, lobbytest.JoinRoom(t, secondClient, firstClient.Room().Code))
		require.Equal(t, "ada | twin", lobbytest.FormatMembersBySide(firstClient))
		require.True(t, lobbytest.GetMember(secondClient).IsGuest)
		require.Empty(t, firstClient.Room().ResumeCommand)
		require.Equal(t, 1, s.CountRows("profiles"))
	})
}

func TestGuestResumesSeatWithResumeCode(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		gus := s.ConnectGuest("gus")
		require.NoError(t, gus.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		resumeCommand := gus.Room().ResumeCommand
		require.Equal(t, "ssh -t -p 2222 example.org resume "+lobbytest.ExtractCode(resumeCommand), resumeCommand)
		secondClient := s.ConnectKeyless("anybody")
		require.ErrorIs(t, secondClient.ResumeGuestSeat(t.Context(), ""), room.ErrResumeCode)
		require.ErrorIs(t, secondClient.ResumeGuestSeat(t.Context(), gus.Room().Code), room.ErrResumeCode)
		require.NoError(t, secondClient.ResumeGuestSeat(t.Context(), lobbytest.ExtractCode(resumeCommand)))
		require.ErrorIs(t, gus.DropReason(), room.ErrTakenOver)
		require.Equal(t, "gus", secondClient.User().Name)
		require.Equal(t, resumeCommand, secondClient.Room().ResumeCommand)
		secondClient.LeaveRoom()
		require.ErrorIs(t, s.ConnectKeyless("x").ResumeGuestSeat(t.Context(), lobbytest.ExtractCode(resumeCommand)),
			room.ErrResumeCode)
	})
}

func TestDisconnectedPlayerLosesSeatAtMatchEnd(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		ada.Close()
		lobbytest.ConcedeMatch(bob)
		require.Equal(t, " | bob", lobbytest.FormatMembersBySide(bob))
		require.Equal(t, bob.Room().SelfID, bob.Room().HostID)
		require.Equal(t, lobby.NoSeat, s.ConnectPlayer("ada").GetSeatState())
	})
}
