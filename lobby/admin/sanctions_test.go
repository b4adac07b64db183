package admin_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/admin"
	"infection/lobby/lobbytest"
	"infection/lobby/progress"
)

func TestBanCoversAllProfileKeysAndPersistsUntilExpiry(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, secondKeyClient := s.ConnectPlayer("ada"), s.Connect(lobbytest.DeriveIdentity("second-key"))
		linkCode, err := ada.Account().CreateLinkCode(t.Context())
		require.NoError(t, err)
		require.NoError(t, secondKeyClient.Account().LinkKey(t.Context(), linkCode))
		secondKeyClient.Close()
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		bans, err := admin.NewActions(s.ConnectAdmin()).BanPlayer(t.Context(), admin.SanctionRequest{
			Target: "ada", Duration: time.Hour, Reason: "cheating",
		})
		require.NoError(t, err)
		require.Len(t, bans, 2)
		require.ErrorContains(t, ada.DropReason(), "banned from this server until")
		require.Zero(t, s.Lobby.CollectStatus().RoomCount)

		s = s.Restart(time.Minute)
		_, err = s.Lobby.Connect(t.Context(), lobbytest.DeriveIdentity("second-key"))
		require.ErrorContains(t, err, "cheating")
		s.ConnectKeyless("ada") // the address is not banned
		lobbytest.AdvanceClock(time.Hour)
		s.ConnectPlayer("second-key")
	})
}

func TestGuestBanCoversAddressAndExemptsAdmins(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		gus := s.ConnectGuest("gus")
		actions := admin.NewActions(s.ConnectAdmin())
		require.NoError(t, gus.EnterSandbox(t.Context(), "", lobby.JoinOptions{}))
		gus.Close()
		_, err := actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "nobody"})
		require.ErrorIs(t, err, admin.ErrNoPlayer)
		_, err = actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "gus"})
		require.NoError(t, err)
		sanctions, err := actions.ListSanctions()
		require.NoError(t, err)
		require.Equal(t, keys.FormatAddrTarget(gus.Address()), sanctions[0].Target)
		require.Zero(t, s.Lobby.CollectStatus().HeldSeatCount)
		newKeyIdentity := keys.NewIdentity(lobbytest.DeriveKey("new"), "", gus.Address().Next())
		_, err = s.Lobby.Connect(t.Context(), newKeyIdentity)
		require.ErrorContains(t, err, "banned")
		s.Connect(keys.NewIdentity(lobbytest.DeriveKey("root"), "", gus.Address()))
		require.NoError(t, actions.UnbanPlayer(t.Context(), "Gus"))
		require.ErrorContains(t, actions.UnbanPlayer(t.Context(), "gus"), "no ban")
		s.Connect(newKeyIdentity)
	})
}

func TestSanctionIsRejectedForSharedOrUnknownAddress(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		gus := s.ConnectGuest("gus")
		actions := admin.NewActions(s.ConnectAdmin())
		ada := s.Connect(keys.NewIdentity(lobbytest.DeriveKey("ada"), "", gus.Address()))
		require.NoError(t, ada.Account().SetName(t.Context(), "ada"))
		require.NoError(t, gus.EnterSandbox(t.Context(), "", lobby.JoinOptions{}))
		_, err := actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "gus"})
		require.ErrorContains(t, err, "shares an address with 1 more (ada)")
		require.NoError(t, ada.DropReason())
		mutes, err := actions.MutePlayer(t.Context(), admin.SanctionRequest{Target: "gus", Force: true})
		require.NoError(t, err)
		require.Len(t, mutes, 1)

		s = s.Restart(time.Minute)
		actions = admin.NewActions(s.ConnectAdmin())
		_, err = actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "gus"})
		require.ErrorContains(t, err, "no known address")
		_, err = actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "ada", IncludesAddresses: true})
		require.ErrorContains(t, err, "not known")
		sanctions, err := actions.ListSanctions()
		require.NoError(t, err)
		require.Len(t, sanctions, 1)
	})
}

func TestMuteBlocksChatUntilUnmute(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		actions := admin.NewActions(s.ConnectAdmin())
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		mutes, err := actions.MutePlayer(t.Context(), admin.SanctionRequest{
			Target: ada.User().Fingerprint, Reason: "spam", IncludesAddresses: true,
		})
		require.NoError(t, err)
		require.Len(t, mutes, 2)
		require.Equal(t, "You are muted: spam", ada.LatestUpdate().Notice.Text)
		require.ErrorContains(t, ada.Controls().SendChat("hello", false), "muted: spam")
		require.NoError(t, actions.UnmutePlayer(t.Context(), "ada"))
		require.NoError(t, ada.Controls().SendChat("hello", false))
	})
}

// loadTotals waits for the background writes, and returns the stored totals of the profile called name.
func loadTotals(t *testing.T, s *lobbytest.Server, name string) progress.Totals {
	t.Helper()
	lobbytest.AdvanceClock(0)
	profile, err := s.Config.Store.Profiles.FindProfileByName(t.Context(), name, time.Now())
	require.NoError(t, err)
	return profile.Totals
}

func TestSharedAddressBanRequiresForceAndRecordsLossOnlyForNamedPlayer(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		actions := admin.NewActions(s.ConnectAdmin())
		mal := s.ConnectPlayerFrom("shared", "mal")
		ada := s.ConnectPlayerFrom("shared", "ada")
		bob := s.ConnectPlayerFrom("shared", "bob")
		cy := s.ConnectPlayerFrom("shared", "cy")
		lobbytest.StartDuel(t, lobby.JoinOptions{IsPublic: true}, ada, bob)
		lobbytest.StartDuel(t, lobby.JoinOptions{IsPublic: true}, mal, cy)
		lobbytest.SimulateActivePlay(15, ada, bob, mal, cy)

		request := admin.SanctionRequest{Target: "mal", IncludesAddresses: true}
		_, err := actions.BanPlayer(t.Context(), request)
		require.ErrorContains(t, err, "with 3 more (ada, bob, cy); add --force")
		_, err = actions.MutePlayer(t.Context(), request)
		require.ErrorContains(t, err, "add --force")
		require.NoError(t, mal.DropReason())
		sanctions, err := actions.ListSanctions()
		require.NoError(t, err)
		require.Empty(t, sanctions)

		request.Force = true
		_, err = actions.BanPlayer(t.Context(), request)
		require.NoError(t, err)
		require.ErrorContains(t, ada.DropReason(), "banned")
		for _, name := range []string{"ada", "bob", "cy"} {
			totals := loadTotals(t, s, name)
			require.Equal(t, progress.MatchRecord{}, totals.Record, name)
			require.Equal(t, progress.InitialRating, totals.Rating, name)
		}
		require.Equal(t, 1, loadTotals(t, s, "mal").Record.Losses)
	})
}

func TestKickByAddressRecordsNoLossForKickedPlayer(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayerFrom("shared", "ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{IsPublic: true}, ada, bob)
		lobbytest.SimulateActivePlay(15, ada, bob)
		require.NoError(t, admin.NewActions(s.ConnectAdmin()).KickPlayers(t.Context(), ada.Address().String(), ""))
		lobbytest.SimulateActivePlay(1, bob)
		lobbytest.ConcedeMatch(bob)
		require.Zero(t, loadTotals(t, s, "ada").Record.CountMatches())
		require.Equal(t, 1, loadTotals(t, s, "bob").Record.Losses)
	})
}

func TestDepartedPlayerAddressIsRetainedForOneHour(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		actions := admin.NewActions(s.ConnectAdmin())
		mal, gus := s.ConnectPlayer("mal"), s.ConnectGuest("gus")
		_, err := actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "mal"})
		require.NoError(t, err)
		require.NoError(t, actions.KickPlayers(t.Context(), "gus", ""))
		mal.Close()
		gus.Close()
		lobbytest.AdvanceClock(time.Hour - time.Second)
		for _, target := range []string{"mal", mal.User().Fingerprint} {
			bans, err := actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: target, IncludesAddresses: true})
			require.NoError(t, err)
			require.Equal(t, keys.FormatAddrTarget(mal.Address()), bans[0].Target)
		}
		bans, err := actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "gus"})
		require.NoError(t, err)
		require.Equal(t, keys.FormatAddrTarget(gus.Address()), bans[0].Target)
		lobbytest.AdvanceClock(time.Second)
		_, err = actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "mal", IncludesAddresses: true})
		require.ErrorContains(t, err, "not known")
	})
}

func TestAddressBanExcludesPreviousOwnerOfName(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		s.ConnectGuest("mal").Close()
		mal := s.ConnectPlayerFrom("other", "mal")
		actions := admin.NewActions(s.ConnectAdmin())
		bans, err := actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "mal", IncludesAddresses: true})
		require.NoError(t, err)
		require.Len(t, bans, 2)
		require.Equal(t, keys.FormatAddrTarget(mal.Address()), bans[0].Target)
	})
}

func TestSharedAddressErrorListsRecentlyDepartedPlayers(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		s.ConnectPlayerFrom("shared", "mal").Close()
		s.ConnectPlayerFrom("shared", "ada").Close()
		actions := admin.NewActions(s.ConnectAdmin())
		_, err := actions.BanPlayer(t.Context(), admin.SanctionRequest{Target: "mal", IncludesAddresses: true})
		require.ErrorContains(t, err, "1 more (ada)")
	})
}

func TestUnmutePlayerRereadsAdminsFile(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		adminClient := s.ConnectAdmin()
		actions := admin.NewActions(adminClient)
		s.ConnectPlayer("ada")
		_, err := actions.MutePlayer(t.Context(), admin.SanctionRequest{Target: "ada"})
		require.NoError(t, err)
		require.NoError(t, os.Remove(s.AdminsFile))

		require.True(t, adminClient.IsAdminCached())
		require.ErrorIs(t, actions.UnmutePlayer(t.Context(), "ada"), lobby.ErrNotAdmin)
	})
}
