package cluster_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/account"
	"infection/lobby/admin"
	"infection/lobby/internal/persist"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
	"infection/lobby/store"
)

// checkpointWaitDuration is long enough for every running room to store a checkpoint.
const checkpointWaitDuration = 10 * time.Second

func TestRedirectPreservesGuestNameAndSettings(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		ada, bob := s.A.ConnectPlayer("ada"), s.B.ConnectGuest("bob")
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.NoError(t, bob.Account().SetColour(t.Context(), "pink"))
		setLayout := func(settings *store.Settings) { settings.KeyboardLayout = "azerty" }
		require.NoError(t, bob.Account().ChangeSettings(setLayout))
		require.ErrorIs(t, lobbytest.JoinRoom(t, bob, "AAAA-AAAA"), room.ErrNoRoom)
		bob = s.JoinRoom(bob, ada.Room().Code)
		require.Equal(t, "ada | bob", lobbytest.FormatMembersBySide(ada))
		require.Equal(t, "pink", lobbytest.GetMember(bob).Colour)
		require.Equal(t, "azerty", bob.User().Settings.KeyboardLayout)

		synctest.Wait()
		otherClient := s.C.ConnectKeyless("bob")
		require.ErrorIs(t, otherClient.Account().SetName(t.Context(), "B0B"), store.ErrNameTaken)
		require.ErrorIs(t, s.C.Connect(lobbytest.DeriveIdentity("eve")).Account().SetName(t.Context(), "bob"),
			store.ErrNameTaken)
		require.NotEqual(t, "bob", otherClient.Account().SuggestName(t.Context()))
		code := lobbytest.ExtractCode(bob.Room().ResumeCommand)
		resumed := s.FollowRedirects(otherClient, func(c *lobby.Client, _ lobby.JoinOptions) error {
			return c.ResumeGuestSeat(t.Context(), code)
		})
		require.Equal(t, "bob", resumed.User().Name)
		require.ErrorIs(t, bob.DropReason(), room.ErrTakenOver)
	})
}

func TestKeyHasOneSeatAcrossNodes(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		ada, cy := s.A.ConnectPlayer("ada"), s.C.ConnectPlayer("cy")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		require.NoError(t, cy.HostRoom(t.Context(), lobby.JoinOptions{}))
		synctest.Wait()
		matchCode := ada.Room().Code
		secondClient := s.B.ConnectPlayer("ada")
		require.Equal(t, matchCode, secondClient.FindSeatCode(t.Context()))
		require.ErrorIs(t, secondClient.Account().SetName(t.Context(), "eve"), account.ErrInRoom)
		nodeA := store.Node{ID: "a", RelayAddress: "at a"}
		expected := lobby.RedirectError{Node: nodeA, RoomCode: keys.NormaliseCode(matchCode)}
		for _, err := range []error{
			secondClient.ReturnToSeat(t.Context()),
			secondClient.HostRoom(t.Context(), lobby.JoinOptions{}),
			secondClient.StartQuickPlay(t.Context(), lobby.JoinOptions{}),
			lobbytest.JoinRoom(t, secondClient, cy.Room().Code),
		} {
			require.Equal(t, expected, lobbytest.RequireRedirect(t, err))
		}

		ada.Close()
		ada = s.JoinRoom(secondClient, cy.Room().Code)
		require.Equal(t, matchCode, ada.Room().Code) // leaving would abandon the running match

		// A seat outside a running match is released during the redirect.
		lobbytest.ConcedeMatch(ada)
		bob := s.A.ConnectPlayer("bob")
		require.NoError(t, lobbytest.JoinRoom(t, bob, matchCode))
		s.JoinRoom(ada, cy.Room().Code)
		require.Equal(t, "cy | ada", lobbytest.FormatMembersBySide(cy))
		require.Len(t, bob.Room().Members, 1)
	})
}

func TestHandoffWithSameSessionIDReclaimsSeat(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		handoff := s.B.ConnectPlayer("ada").BuildHandoff("session 1")
		firstClient, err := s.A.Lobby.ConnectHandoff(t.Context(), handoff)
		require.NoError(t, err)
		require.NoError(t, firstClient.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		otherHandoff := handoff
		otherHandoff.SessionID = "session 2"
		otherClient, err := s.A.Lobby.ConnectHandoff(t.Context(), otherHandoff)
		require.NoError(t, err)
		require.ErrorIs(t, otherClient.ReturnToSeat(t.Context()), room.ErrSeatInUse)
		handoffClient, err := s.A.Lobby.ConnectHandoff(t.Context(), handoff)
		require.NoError(t, err)
		require.NoError(t, handoffClient.ReturnToSeat(t.Context()))
	})
}

func TestQuickPlayAndSandboxUseOneRoomAcrossNodes(t *testing.T) {
	for name, request := range map[string]func(context.Context, *lobby.Client, lobby.JoinOptions) error{
		"quick play": func(ctx context.Context, c *lobby.Client, options lobby.JoinOptions) error {
			return c.StartQuickPlay(ctx, options)
		},
		"arena": func(ctx context.Context, c *lobby.Client, options lobby.JoinOptions) error {
			options.Mode = game.ModeArena
			return c.StartQuickPlay(ctx, options)
		},
		"sandbox": func(ctx context.Context, c *lobby.Client, options lobby.JoinOptions) error {
			return c.EnterSandbox(ctx, "Pit", options)
		},
	} {
		t.Run(name, func(t *testing.T) {
			lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
				enter := func(c *lobby.Client, options lobby.JoinOptions) error { return request(t.Context(), c, options) }
				code := s.FollowRedirects(s.A.ConnectGuest("first"), enter).Room().Code
				// Join both before and after the other nodes have polled the room.
				for _, delay := range []time.Duration{0, lobbytest.PollDuration} {
					lobbytest.AdvanceClock(delay)
					for i, node := range []*lobbytest.Server{s.B, s.C} {
						require.Equal(t, code,
							s.FollowRedirects(node.ConnectGuest(fmt.Sprint("p", i, "w", delay.Milliseconds())), enter).Room().Code)
					}
				}
				lobbytest.AdvanceClock(lobbytest.PollDuration)
				for _, node := range []*lobbytest.Server{s.A, s.B, s.C} {
					rooms := node.ConnectKeyless("eve").ListRooms()
					require.Len(t, rooms, 1)
					require.Equal(t, 5, rooms[0].PlayerCount)
				}
			})
		})
	}
}

func TestOverloadedNodeRedirectsNewRooms(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		require.NoError(t, s.A.ConnectPlayer("ada").HostRoom(t.Context(), lobby.JoinOptions{}))
		for i := range 20 {
			s.A.ConnectKeyless(fmt.Sprint(i))
		}
		lobbytest.AdvanceClock(lobbytest.PollDuration)
		bob := s.A.ConnectPlayer("bob")
		for _, err := range []error{
			bob.HostRoom(t.Context(), lobby.JoinOptions{}),
			bob.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}),
			bob.StartQuickPlay(t.Context(), lobby.JoinOptions{}),
		} {
			redirect := lobbytest.RequireRedirect(t, err)
			if redirect.Node.ID == "a" || redirect.RoomCode != "" || !redirect.IsSettled {
				t.Errorf("redirect is %+v, expected another node, no RoomCode and IsSettled", redirect)
			}
		}
		// If the target node is unreachable, the session returns with IsSettled, and is not redirected again.
		handoffClient, err := s.A.Lobby.ConnectHandoff(t.Context(), bob.BuildHandoff(""))
		require.NoError(t, err)
		require.NoError(t, handoffClient.HostRoom(t.Context(), lobby.JoinOptions{IsSettled: true}))
		require.Equal(t, 2, s.A.Lobby.CollectStatus().RoomCount)
	})
}

func TestAdminActionsApplyToAllNodes(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		adminClient := s.C.ConnectAdmin()
		actions := admin.NewActions(adminClient)
		ada := s.A.ConnectPlayer("ada")
		bob := s.A.ConnectGuest("bob")
		cy := s.B.ConnectGuest("cy")
		dee := s.B.ConnectPlayer("dee")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, ada, bob)
		code := ada.Room().Code
		lobbytest.AdvanceClock(lobbytest.PollDuration)
		require.Empty(t, cy.ListRooms())
		require.Equal(t, code, adminClient.ListRooms()[0].Code)
		require.Equal(t, "a", lobbytest.RequireRedirect(t, actions.WatchRoom(t.Context(), code)).Node.ID)
		var names []string
		players, err := actions.ListPlayers(t.Context())
		require.NoError(t, err)
		for _, p := range players {
			names = append(names, p.Name)
		}
		require.Equal(t, []string{"ada", "bob", "cy", "dee"}, names)

		require.NoError(t, actions.SendAnnouncement(t.Context(), "hello"))
		firstNotice := adminClient.LatestUpdate().Notice
		lobbytest.AdvanceClock(2 * lobbytest.PollDuration)
		require.Equal(t, "hello", cy.LatestUpdate().Notice.Text)
		require.Same(t, firstNotice, adminClient.LatestUpdate().Notice)

		require.NoError(t,
			lobbytest.GetError(actions.MutePlayer(t.Context(), admin.SanctionRequest{Target: "bob", Reason: "noise"})))
		require.ErrorContains(t, bob.Controls().SendChat("hi", false), "noise")
		require.NoError(t, admin.NewActions(s.B.ConnectAdmin()).UnmutePlayer(t.Context(), "bob"))
		require.NoError(t, bob.Controls().SendChat("hi", false))
		require.NoError(t, actions.KickPlayers(t.Context(), "cy", "go"))
		require.ErrorContains(t, cy.DropReason(), "go")
		require.ErrorIs(t, actions.KickPlayers(t.Context(), "nobody", ""), admin.ErrNoPlayer)

		// An unreachable node's counts are omitted from the status, but the node loads bans at its next poll.
		s.MakeUnreachable("b")
		status, err := actions.LoadStatus(t.Context())
		require.NoError(t, err)
		require.Equal(t, 2, status.NodeCount)
		require.Equal(t, 1, status.UnresponsiveNodeCount)
		require.Equal(t, 2, status.PlayerCount)
		require.Equal(t, 1, status.RoomCount)
		require.NoError(t,
			lobbytest.GetError(actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "dee", Reason: "cheat"})))
		require.NoError(t, dee.DropReason())
		lobbytest.AdvanceClock(lobbytest.PollDuration)
		require.ErrorContains(t, dee.DropReason(), "cheat")

		require.NoError(t, actions.CloseRoom(t.Context(), code, "late"))
		lobbytest.RequireRemovedFromRoom(t, ada, "late")
	})
}

func TestKeyUnlinkAndProfileDeletionSignOutOnAllNodes(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		ada := s.A.ConnectPlayer("ada")
		secondClient := s.B.ConnectPlayer("ada")
		laptop := s.C.Connect(lobbytest.DeriveIdentity("laptop"))
		linkCode, err := ada.Account().CreateLinkCode(t.Context())
		require.NoError(t, err)
		require.NoError(t, laptop.Account().LinkKey(t.Context(), linkCode))
		require.NoError(t, ada.Account().UnlinkKey(t.Context(), laptop.User().Fingerprint))
		require.ErrorIs(t, laptop.DropReason(), account.ErrKeyRemoved)
		require.NoError(t, secondClient.DropReason())
		require.NoError(t, ada.Account().DeleteProfile(t.Context()))
		require.ErrorIs(t, secondClient.DropReason(), account.ErrProfileDeleted)
	})
}

func TestShutdownDistributesRoomsAcrossRemainingNodes(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		for i := range 6 {
			require.NoError(t, s.A.ConnectGuest(fmt.Sprint("host", i)).HostRoom(t.Context(), lobby.JoinOptions{}))
		}
		require.NoError(t, s.A.Lobby.Close(t.Context()))
		lobbytest.AdvanceClock(2 * lobbytest.PollDuration)
		if b, c := s.B.Lobby.CollectStatus().RoomCount, s.C.Lobby.CollectStatus().RoomCount; b+c != 6 || min(b, c) < 2 {
			t.Errorf("nodes b and c have %d and %d rooms, expected 6 in total and at least 2 each", b, c)
		}
		require.Equal(t, 2, s.A.CountRows("nodes"))
	})
}

func TestDatabaseOutagePausesRoomWithoutTakeover(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		var players []*lobby.Client
		for i, node := range []*lobbytest.Server{s.A, s.B, s.C} {
			players = append(players, node.ConnectPlayer(fmt.Sprint("player", i)), node.ConnectPlayer(fmt.Sprint("rival", i)))
		}
		ada := players[0]
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, players[1])
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, players[2:4]...)
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, players[4:]...)
		s.A.RunSQL(`UPDATE rooms SET until_ms = 1`)
		restoreWrites := s.FailRoomWrites("TRUE")
		lobbytest.AdvanceClock(22 * time.Second)
		require.Empty(t, ada.Room().PauseReason)
		lobbytest.AdvanceClock(store.LeaseDuration - 22*time.Second)
		require.Equal(t, room.PauseLeaseExpired, ada.Room().PauseReason)
		tick := ada.View().Tick

		// The other nodes reach the database first, and do not take over the room during their grace period.
		restoreWrites()
		restoreWrites = s.FailRoomWrites("NEW.node = 'a'")
		lobbytest.AdvanceClock(2 * lobbytest.PollDuration)
		require.NoError(t, ada.DropReason())
		require.Equal(t, tick, ada.View().Tick)
		restoreWrites()
		lobbytest.AdvanceClock(time.Second)
		require.Greater(t, ada.View().Tick, tick)
	})
}

func TestOrphanedLeaseIsReleased(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		require.NoError(t, lobbytest.GetError(s.A.Config.Store.Leases.ClaimRoom(t.Context(), "a", "STRAY", "", time.Hour)))
		lobbytest.AdvanceClock(store.LeaseDuration)
		require.Equal(t, 1, s.A.CountRows("rooms"))
		lobbytest.AdvanceClock(store.LeaseDuration + 4*lobbytest.PollDuration)
		require.Zero(t, s.A.CountRows("rooms"))
	})
}

func TestLeasedResultIsRecordedOnceAfterTakeover(t *testing.T) {
	lobbytest.RunCluster(t, func(t *testing.T, s *lobbytest.Cluster) {
		ada, bob := s.A.ConnectPlayer("ada"), s.A.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		lobbytest.SimulateActivePlay(6, ada, bob)
		restoreWrites := s.FailRoomWrites("NEW.node = 'a'")
		lobbytest.ConcedeMatch(bob)
		s.A.RunSQL(`UPDATE rooms SET until_ms = 1, node = ''`)
		lobbytest.AdvanceClock(2 * lobbytest.PollDuration)
		restoreWrites()
		require.Equal(t, 1, s.B.ConnectPlayer("ada").User().Record.Wins)
		require.Equal(t, 1, s.A.CountRows("results"))
		returnedClient := s.FollowRedirects(s.B.ConnectPlayer("ada"), func(c *lobby.Client, _ lobby.JoinOptions) error {
			return persist.IgnoreErrors(c.ReturnToSeat(t.Context()), room.ErrNoSeat)
		})
		lobbytest.AdvanceClock(checkpointWaitDuration)
		require.Nil(t, returnedClient.Room())
		require.Equal(t, 1, s.B.ConnectPlayer("ada").User().Record.CountMatches())
		require.Equal(t, 1, s.A.CountRows("results"))
		require.Zero(t, s.A.CountRows("rooms"))
	})
}

func TestSpooledResultClosesRoomRestoredOnAnotherNode(t *testing.T) {
	var isDatabaseDown atomic.Bool
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		lobbytest.SimulateActivePlay(6, ada, bob)
		isDatabaseDown.Store(true)
		lobbytest.ConcedeMatch(bob)
		require.NoError(t, s.Lobby.Close(t.Context()))

		s.RunSQL("UPDATE rooms SET until_ms = 0 WHERE code = $1", keys.NormaliseCode(ada.Room().Code))
		otherServer := lobbytest.Open(t, s.Database, lobbytest.AsIsolatedNode("b"),
			func(c *lobby.Config) { c.PendingDirectory = t.TempDir() })
		lobbytest.AdvanceClock(0)
		lobbytest.Open(t, s.Database, lobbytest.AsIsolatedNode("a"),
			func(c *lobby.Config) { c.Store = otherServer.Config.Store })
		lobbytest.AdvanceClock(0)
		ada = otherServer.ConnectPlayer("ada")
		require.Equal(t, 1, ada.User().Record.Wins)
		require.NoError(t, ada.ReturnToSeat(t.Context()))
		lobbytest.AdvanceClock(checkpointWaitDuration)
		lobbytest.RequireRemovedFromRoom(t, ada, "had already ended")
		require.Equal(t, 1, s.CountRows("results"))
		require.Zero(t, s.CountRows("rooms"))
	}, lobbytest.WithWriteOutage(&isDatabaseDown), lobbytest.AsIsolatedNode("a"))
}
