package admin_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/account"
	"infection/lobby/admin"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
)

func TestEveryActionRejectsNonAdmins(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, revokedAdmin := s.ConnectPlayer("ada"), s.ConnectAdmin()
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.True(t, revokedAdmin.IsAdminCached())
		require.NoError(t, os.Remove(s.AdminsFile))
		ctx := t.Context()
		code := ada.Room().Code
		request := admin.SanctionRequest{Target: "ada"}
		nonAdmins := []*lobby.Client{s.Connect(lobbytest.DeriveIdentity("admin")), s.ConnectGuest("root"), revokedAdmin}
		for _, c := range nonAdmins {
			actions := admin.NewActions(c)
			for _, err := range []error{
				lobbytest.GetError(actions.ListPlayers(t.Context())),
				lobbytest.GetError(actions.LoadStatus(t.Context())),
				lobbytest.GetError(actions.ListAuditLog(ctx, 9)),
				lobbytest.GetError(actions.ListSanctions()),
				actions.SendAnnouncement(t.Context(), "hi"),
				actions.CloseRoom(t.Context(), code, ""),
				actions.KickPlayers(t.Context(), "ada", ""),
				lobbytest.GetError(actions.BanPlayer(ctx, request)),
				lobbytest.GetError(actions.MutePlayer(ctx, request)),
				actions.UnbanPlayer(ctx, "ada"),
				actions.UnmutePlayer(ctx, "ada"),
				actions.WatchRoom(t.Context(), code),
				actions.SetViewFaction(game.FactionVirus),
			} {
				require.ErrorIs(t, err, lobby.ErrNotAdmin)
			}
			require.Empty(t, c.ListRooms())
		}
	})
}

func TestListPlayersAndLoadStatusReportCurrentState(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, adminClient := s.ConnectPlayer("ada"), s.ConnectAdmin()
		s.ConnectGuest("gus")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		lobbytest.AdvanceClock(time.Second)
		players, err := admin.NewActions(adminClient).ListPlayers(t.Context())
		require.NoError(t, err)
		player := lobbytest.GetPlayer(ada)
		require.Len(t, players, 3)
		for _, actual := range players {
			switch actual.Name {
			case "ada":
				require.Equal(t, player.Pos.BlockPos().X, int(actual.X))
				require.Equal(t, player.Pos.BlockPos().Y, int(actual.Y))
				require.Equal(t, lobby.PlayerStatus{
					Name:        "ada",
					Fingerprint: ada.User().Fingerprint,
					Address:     ada.Address().String(),
					IsConnected: true,
					RoomCode:    ada.Room().Code,
					Side:        rules.Human,
					X:           actual.X,
					Y:           actual.Y,
					Health:      ada.View().FindEntity(player.BodyID).HP.Points(),
					Energy:      player.Resources.Energy.Points(),
					Stone:       player.Resources.Stone.Points(),
					Iron:        player.Resources.Iron.Points(),
				}, actual)
			case "gus":
				require.True(t, actual.IsGuest)
				require.Empty(t, actual.RoomCode)
			default:
				require.True(t, actual.IsBot && actual.Health > 0)
			}
		}
		status, err := admin.NewActions(adminClient).LoadStatus(t.Context())
		require.NoError(t, err)
		require.Equal(t, lobby.Status{
			StartedAt:         status.StartedAt,
			ConnectionCount:   3,
			PlayerCount:       1,
			BotCount:          1,
			RoomCount:         1,
			RunningMatchCount: 1,
			TickCount:         30,
		}, status)
	})
}

func TestSpectatorIsHiddenFromPlayersAndRemovedWhenKeyIsRevoked(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob, adminClient := s.ConnectPlayer("ada"), s.ConnectPlayer("bob"), s.ConnectAdmin()
		require.ErrorContains(t, admin.NewActions(adminClient).WatchRoom(t.Context(), ""), "no room")
		require.NoError(t, s.ConnectPlayer("cy").HostRoom(t.Context(), lobby.JoinOptions{}))
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		require.NoError(t, admin.NewActions(adminClient).WatchRoom(t.Context(), ""))
		require.Equal(t, ada.Room().Code, adminClient.Room().Code)
		require.True(t, adminClient.Room().IsSpectator)
		require.Len(t, ada.Room().Members, 2)
		require.Len(t, ada.Room().ChatLines, 2)
		require.Equal(t, game.FactionNeutral, adminClient.View().Faction)
		require.NoError(t, admin.NewActions(adminClient).SetViewFaction(game.FactionVirus))
		adminClient.QueueCommand(game.Command{Player: 1, Op: game.OpConcede, On: true})
		require.ErrorIs(t, adminClient.Controls().SendChat("boo", false), room.ErrNotInRoom)
		lobbytest.AdvanceClock(time.Second)
		require.Same(t, bob.View(), adminClient.View())
		require.NoError(t, admin.NewActions(adminClient).SetViewFaction(99))
		require.Equal(t, game.FactionNeutral, adminClient.View().Faction)

		ada.Close()
		bob.Close()
		require.Equal(t, room.PauseNobodyConnected, adminClient.Room().PauseReason)
		require.NoError(t, os.WriteFile(s.AdminsFile, nil, 0o600))
		lobbytest.AdvanceClock(250 * time.Millisecond) // the interval at which the admins file is reread
		lobbytest.RequireRemovedFromRoom(t, adminClient, "no longer an admin")
	})
}

func TestKickAnnouncementAndCloseAreAudited(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob, adminClient := s.ConnectPlayer("ada"), s.ConnectGuest("bob"), s.ConnectAdmin()
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		require.ErrorIs(t, admin.NewActions(adminClient).KickPlayers(t.Context(), "nobody", ""), admin.ErrNoPlayer)
		require.ErrorIs(t, admin.NewActions(adminClient).KickPlayers(t.Context(), "", ""), admin.ErrNoPlayer)
		require.NoError(t, admin.NewActions(adminClient).KickPlayers(t.Context(), "BOB", "ru\x1bde"))
		require.ErrorContains(t, bob.DropReason(), "removed you from the server: rude")
		require.Equal(t, "ada | bot", lobbytest.FormatMembersBySide(ada))
		lobbytest.AdvanceClock(time.Second)
		require.NoError(t, admin.NewActions(adminClient).SendAnnouncement(t.Context(), "back\a soon"))
		expectedNotice := room.Notice{Text: "back soon", IsAnnouncement: true, CreatedAt: time.Now()}
		require.Equal(t, expectedNotice, *ada.LatestUpdate().Notice)
		lobbytest.AdvanceClock(time.Second)
		require.NoError(t, admin.NewActions(adminClient).CloseRoom(t.Context(), ada.Room().Code, "repairs"))
		lobbytest.RequireRemovedFromRoom(t, ada, "closed the room: repairs")
		require.Zero(t, s.CountRows("results"))

		var summaries []string
		entries, err := admin.NewActions(adminClient).ListAuditLog(t.Context(), 9)
		require.NoError(t, err)
		for _, entry := range entries {
			summaries = append(summaries, entry.Action+" "+entry.Detail)
		}
		require.Equal(t, "close repairs, say back soon, kick rude", strings.Join(summaries, ", "))
		require.Equal(t, 3, s.CountInLog("admin action"))
		require.Zero(t, s.CountInLog(`\x1b`))
	})
}

func TestWatchRoomIsAuditedUnlessRejected(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, adminClient := s.ConnectPlayer("ada"), s.ConnectAdmin()
		actions := admin.NewActions(adminClient)
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		code := ada.Room().Code
		require.NoError(t, adminClient.Account().SetName(t.Context(), "root"))
		require.NoError(t, adminClient.HostRoom(t.Context(), lobby.JoinOptions{}))

		require.ErrorIs(t, actions.WatchRoom(t.Context(), "unknown"), room.ErrNoRoom)
		require.ErrorIs(t, actions.WatchRoom(t.Context(), code), account.ErrInRoom)
		require.Zero(t, s.CountRows("admin_actions"))

		adminClient.LeaveRoom()
		require.NoError(t, actions.WatchRoom(t.Context(), code))
		require.Equal(t, 1, s.CountRows("admin_actions"))
		entries, err := actions.ListAuditLog(t.Context(), 1)
		require.NoError(t, err)
		require.Equal(t, "watch", entries[0].Action)
		require.Equal(t, code, entries[0].Target)
	})
}

func TestSpectateRoomCallsBeforeAttachEvenIfRoomHasEnded(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		access, err := s.ConnectAdmin().AuthorizeAdmin()
		require.NoError(t, err)
		r, err := access.FindRoom(t.Context(), ada.Room().Code)
		require.NoError(t, err)
		r.Close("closed between the lookup and the attachment")

		callCount := 0
		require.ErrorIs(t, access.SpectateRoom(r, func() { callCount++ }), room.ErrNoRoom)
		require.Equal(t, 1, callCount)
	})
}
