package room_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
)

func TestPrivateRoomRunsMatchAndRematch(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectGuest("bob")
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		code := ada.Room().Code
		require.Equal(t, "ssh -t -p 2222 example.org join "+code, ada.Room().JoinCommand)
		require.Empty(t, bob.ListRooms())
		require.NoError(t, lobbytest.JoinRoom(t, bob, " "+strings.ToLower(strings.ReplaceAll(code, "-", " "))))
		require.Equal(t, "ada | bob", lobbytest.FormatMembersBySide(ada))
		require.NoError(t, bob.Controls().SetClass("brood"))
		require.ErrorContains(t, bob.Controls().SetClass("soldier"), "no class")
		require.ErrorIs(t, ada.Controls().StartMatch(), room.ErrNotReady)
		require.NoError(t, bob.Controls().SetReady(true))
		require.ErrorIs(t, bob.Controls().StartMatch(), room.ErrNotHost)
		require.NoError(t, ada.Controls().SetReady(true))
		lobbytest.AdvanceClock(time.Minute)
		require.Equal(t, room.StageWaiting, bob.Room().Stage)

		require.NoError(t, ada.Controls().StartMatch())
		require.Equal(t, "brood", lobbytest.GetPlayer(bob).Class)
		require.Equal(t, game.FactionVirus, bob.View().Faction)
		require.ErrorIs(t, bob.Controls().SetSide(rules.Human), room.ErrMatchRunning)
		lobbytest.ConcedeMatch(bob)
		require.Equal(t, room.StageOver, ada.Room().Stage)
		require.Nil(t, ada.View())
		require.Equal(t, game.FactionHumans, ada.Room().LastMatch.FinalSnapshot.Result.Winner)
		require.True(t, ada.Room().LastMatch.IsStored)
		require.False(t, lobbytest.GetMember(bob).IsReady)
		firstMatchID := ada.Room().LastMatch.ID
		lobbytest.AdvanceClock(room.OverStageDuration)
		require.Equal(t, room.StageWaiting, ada.Room().Stage)

		require.NoError(t, bob.Controls().SetReady(true))
		require.NoError(t, ada.Controls().StartMatch())
		require.Nil(t, ada.Room().LastMatch)
		lobbytest.AdvanceClock(time.Second)
		listedMatchID := s.ConnectAdmin().ListRooms()[0].MatchID
		lobbytest.ConcedeMatch(ada)
		require.NotEqual(t, firstMatchID, ada.Room().LastMatch.ID)
		require.Equal(t, ada.Room().LastMatch.ID, listedMatchID)
		require.Equal(t, 2, s.CountRows("results"))
	})
}

func TestPublicRoomCountdownFollowsReadyCount(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob, cy := s.ConnectPlayer("ada"), s.ConnectPlayer("bob"), s.ConnectPlayer("cy")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{IsPublic: true}, ada, bob, cy)
		require.NoError(t, ada.Controls().SetReady(true))
		require.Zero(t, cy.Room().CountdownSeconds)
		require.NoError(t, bob.Controls().SetReady(true))
		lobbytest.AdvanceClock(5 * time.Second)
		require.Equal(t, 10, cy.Room().CountdownSeconds)
		require.NoError(t, cy.Controls().SetReady(true))
		require.Equal(t, 3, cy.Room().CountdownSeconds)
		require.NoError(t, cy.Controls().SetReady(false))
		require.Equal(t, 10, cy.Room().CountdownSeconds)
		require.NoError(t, bob.Controls().SetReady(false))
		lobbytest.AdvanceClock(time.Minute)
		require.Equal(t, room.StageWaiting, cy.Room().Stage)
		require.NoError(t, bob.Controls().SetReady(true))
		lobbytest.AdvanceClock(room.MajorityReadyDelay)
		require.Equal(t, room.StagePlaying, cy.Room().Stage)
		require.Equal(t, "ada cy | bob bot", lobbytest.FormatMembersBySide(cy))
		lobbytest.ConcedeMatch(bob)
		require.Equal(t, "ada cy | bob", lobbytest.FormatMembersBySide(cy))
	})
}

func TestRemovalBansGuestsFromSameAddress(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectGuest("bob")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{Size: 2}, ada, bob)
		code := ada.Room().Code
		require.NoError(t, ada.Controls().RemoveMember(lobbytest.GetMember(bob).ID))
		bob.Close()
		secondClient := s.ConnectKeyless("bob")
		require.NoError(t, secondClient.Account().SetName(t.Context(), "rob"))
		require.ErrorIs(t, lobbytest.JoinRoom(t, secondClient, code), room.ErrAddressBanned)

		bannedAddr := lobbytest.DeriveIdentity("bob").Addr
		sameAddressClient := s.Connect(keys.NewIdentity(lobbytest.DeriveKey("cy"), "cy", bannedAddr))
		require.NoError(t, sameAddressClient.Account().SetName(t.Context(), "cy"))
		require.NoError(t, lobbytest.JoinRoom(t, sameAddressClient, code))
		require.NoError(t, lobbytest.JoinRoom(t, s.ConnectGuest("di"), code))
	})
}

func TestOnlyHostChangesSettingsAndMembers(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob, cy := s.ConnectPlayer("ada"), s.ConnectPlayer("bob"), s.ConnectPlayer("cy")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{Size: 2}, ada, bob)
		code := ada.Room().Code
		for _, err := range []error{
			bob.Controls().SetPublic(true),
			bob.Controls().SetSize(1),
			bob.Controls().AddBot("", 1),
			bob.Controls().SetBotLevel(1, 1),
			bob.Controls().RemoveMember(1),
		} {
			require.ErrorIs(t, err, room.ErrNotHost)
		}
		require.NoError(t, ada.Controls().AddBot("", 0))
		require.NoError(t, ada.Controls().AddBot(rules.Virus, 3))
		require.ErrorContains(t, ada.Controls().AddBot(rules.Virus, 3), "limit is 2")
		require.NoError(t, ada.Controls().SetBotLevel(ada.Room().Members[3].ID, 7))
		require.Equal(t, 7, bob.Room().Members[3].BotLevel)
		require.NoError(t, lobbytest.JoinRoom(t, cy, code))
		require.Equal(t, "ada cy | bob bot", lobbytest.FormatMembersBySide(cy))
		require.ErrorContains(t, ada.Controls().SetSize(1), "3 people")

		require.NoError(t, ada.Controls().RemoveMember(lobbytest.GetMember(cy).ID))
		lobbytest.RequireRemovedFromRoom(t, cy, "host removed you")
		require.ErrorIs(t, lobbytest.JoinRoom(t, cy, code), room.ErrOwnerBanned)
		require.NoError(t, bob.Controls().SetSide(rules.Human))
		require.NoError(t, ada.Controls().SetSize(1))
		require.Equal(t, "ada | bob", lobbytest.FormatMembersBySide(bob))
		require.ErrorIs(t, lobbytest.JoinRoom(t, s.ConnectPlayer("di"), code), room.ErrRoomFull)
		require.NoError(t, ada.Controls().SetPublic(true))
		require.Equal(t, "ada", cy.ListRooms()[0].HostName)

		ada.Close()
		require.Equal(t, bob.Room().SelfID, bob.Room().HostID)
		bob.LeaveRoom()
		require.Empty(t, cy.ListRooms())
	})
}

func TestFullSidesSwapOnMutualRequestAndClassIsSaved(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{Size: 1}, ada, bob)
		require.NoError(t, ada.Controls().SetClass("miner"))
		require.ErrorIs(t, ada.Controls().SetSide(rules.Virus), room.ErrSideFull)
		require.NoError(t, bob.Controls().SetSide(rules.Human))
		require.Equal(t, "bob | ada", lobbytest.FormatMembersBySide(ada))
		require.NoError(t, ada.EnterSandbox(t.Context(), "", lobby.JoinOptions{}))
		require.Equal(t, "miner", lobbytest.GetPlayer(ada).Class)
	})
}

func TestSeatChangesAreRateLimited(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		for range room.SeatChangeBurst {
			require.NoError(t, ada.EnterSandbox(t.Context(), "", lobby.JoinOptions{}))
		}
		require.ErrorIs(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}), room.ErrSeatChangeRate)
		require.ErrorIs(t, ada.Controls().SetSide(rules.Virus), room.ErrSeatChangeRate)
		lobbytest.AdvanceClock(room.SeatChangeInterval)
		require.NoError(t, ada.Controls().SetSide(rules.Virus))
	})
}

func TestNamedSandboxEvictsAbsentPlayerAndClosesWhenIdle(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectGuest("bob")
		require.NoError(t, ada.EnterSandbox(t.Context(), "Pit", lobby.JoinOptions{}))
		require.NoError(t, bob.EnterSandbox(t.Context(), "pit", lobby.JoinOptions{Side: rules.Virus}))
		require.Equal(t, "ada | bob", lobbytest.FormatMembersBySide(ada))
		require.NoError(t, bob.Controls().SetSide(rules.Human))
		require.NoError(t, bob.Controls().SetClass("engineer"))
		require.Equal(t, "engineer", lobbytest.GetPlayer(bob).Class)
		require.Same(t, ada.View(), bob.View())

		bob.Close()
		var clients []*lobby.Client
		for i := range 15 {
			clients = append(clients, s.ConnectGuest(fmt.Sprint("g", i+2)))
			require.NoError(t, clients[i].EnterSandbox(t.Context(), "pit", lobby.JoinOptions{}))
		}
		require.NotContains(t, lobbytest.FormatMembersBySide(ada), "bob")
		require.ErrorContains(t, s.ConnectGuest("late").EnterSandbox(t.Context(), "pit", lobby.JoinOptions{}), "limit is 16")
		for _, c := range append(clients, ada) {
			c.LeaveRoom()
		}
		lobbytest.AdvanceClock(room.SandboxIdleTimeout - time.Second)
		require.Equal(t, "Pit", ada.ListRooms()[0].Name)
		lobbytest.AdvanceClock(time.Second)
		require.Zero(t, len(ada.ListRooms())+s.CountRows("rooms"))
	})
}

func TestFullRoomHasNoJoinCommand(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{Size: 1}, ada, bob)
		require.Empty(t, ada.Room().JoinCommand)
		bob.LeaveRoom()
		require.Equal(t, ada.Room().Code, lobbytest.ExtractCode(ada.Room().JoinCommand))
	})
}

func TestRemovalAndItsNoticeArePublishedInOneUpdate(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		bob := s.ConnectPlayer("bob")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, ada, bob)
		var updates []room.Update // the room's goroutine appends to updates before RemoveMember returns
		bob.SetListeners(func() {}, func() { updates = append(updates, bob.LatestUpdate()) })
		require.NoError(t, ada.Controls().RemoveMember(bob.Room().SelfID))
		require.Len(t, updates, 1)
		require.Nil(t, updates[0].Room)
		require.Equal(t, "The host removed you from the room.", updates[0].Notice.Text)
	})
}
