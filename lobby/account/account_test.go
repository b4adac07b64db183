package account_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/account"
	"infection/lobby/lobbytest"
	"infection/lobby/progress"
	"infection/lobby/room"
	"infection/lobby/store"
)

func TestProfileIsIdentifiedByKeyNotBySSHUserName(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.Connect(lobbytest.DeriveIdentity("ada"))
		require.ErrorIs(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}), account.ErrNoName)
		require.Zero(t, s.CountRows("profiles"))
		require.NoError(t, ada.Account().SetName(t.Context(), ada.Account().SuggestName(t.Context())))
		sameKeyClient := s.Connect(keys.NewIdentity(lobbytest.DeriveKey("ada"), "other", ada.Address()))
		require.Equal(t, "ada", sameKeyClient.User().Name)

		for _, fingerprint := range []string{"", lobbytest.DeriveIdentity("eve").Fingerprint} {
			otherKeyClient := s.Connect(keys.Identity{Fingerprint: fingerprint, User: "ada"})
			require.Zero(t, otherKeyClient.User().ID)
			require.ErrorIs(t, otherKeyClient.Account().SetName(t.Context(), "ADA"), store.ErrNameTaken)
			require.Equal(t, keys.SuggestName("ada", 1), otherKeyClient.Account().SuggestName(t.Context()))
		}
	})
}

func TestGuestNameIsReservedWhileConnectedOrSeated(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		gus, keyClient := s.ConnectGuest("gus"), s.Connect(lobbytest.DeriveIdentity("ada"))
		require.ErrorIs(t, s.ConnectKeyless("x").Account().SetName(t.Context(), "Gus"), store.ErrNameTaken)
		require.NoError(t, gus.Account().SetName(t.Context(), "gil"))
		s.ConnectGuest("gus")
		require.NoError(t, gus.EnterSandbox(t.Context(), "", lobby.JoinOptions{}))
		require.ErrorIs(t, gus.Account().SetName(t.Context(), "gyp"), account.ErrInRoom)
		gus.Close()
		require.ErrorIs(t, keyClient.Account().SetName(t.Context(), "gil"), store.ErrNameTaken)
		lobbytest.AdvanceClock(room.SeatHoldDuration)
		require.NoError(t, keyClient.Account().SetName(t.Context(), "gil"))
		require.ErrorIs(t, keyClient.Account().SetName(t.Context(), "a\x1b[2J"), keys.ErrNameCharacters)
	})
}

func TestNoStoredOrIndexedStateRemainsAfterGuestsDisconnect(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		gus, gil := s.ConnectGuest("gus"), s.ConnectGuest("gil")
		require.NoError(t, gus.Account().SetColour(t.Context(), "pink"))
		require.ErrorIs(t, gus.Account().BuyAndEquipLook(t.Context(), "suit_gold"), store.ErrNoKey)
		lobbytest.StartDuel(t, lobby.JoinOptions{}, gus, gil)
		require.Equal(t, "pink", lobbytest.GetPlayer(gus).Look.Colour)
		lobbytest.SimulateActivePlay(6, gus, gil)
		lobbytest.ConcedeMatch(gil)
		gus.Close()
		gil.Close()
		for _, table := range []string{"profiles", "results", "rooms", "checkpoints", "seats", "replays", "replay_segments"} {
			require.Zero(t, s.CountRows(table))
		}
		require.Zero(t, account.CountIndexEntries(gus.Account()))
		require.Zero(t, s.Lobby.CollectStatus().ConnectionCount)
		require.Zero(t, s.Lobby.CollectStatus().RoomCount)
	})
}

func TestProfileChangesPropagateToAllSessionsAndPersist(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		firstClient, secondClient := s.ConnectPlayer("ada"), s.ConnectPlayer("ada")
		require.ErrorIs(t, firstClient.Account().BuyAndEquipLook(t.Context(), "suit_hazmat"), store.ErrInsufficientGold)
		s.RunSQL("UPDATE profiles SET gold = 10000")
		require.NoError(t, firstClient.Account().ChangeSettings(func(settings *store.Settings) { settings.Glide = true }))
		require.NoError(t, firstClient.Account().BuyAndEquipLook(t.Context(), "suit_hazmat"))
		require.NoError(t, firstClient.Account().SetColour(t.Context(), "green"))
		require.NoError(t, firstClient.Account().SetName(t.Context(), "Ida"))
		require.ErrorIs(t, firstClient.Account().SetColour(t.Context(), "octarine"), store.ErrUnknownColour)
		for _, c := range []*lobby.Client{secondClient, s.Restart(time.Hour).ConnectPlayer("ada")} {
			user := c.User()
			require.Equal(t, "Ida", user.Name)
			require.Equal(t, "green", user.Colour)
			require.True(t, user.Settings.Glide)
			require.Equal(t, "suit_hazmat", user.ComputeOutfit(time.Now()).Suit)
		}
	})
}

func TestEquippedLooksApplyInMatch(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		s.RunSQL("UPDATE profiles SET gold = 10000")
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.NoError(t, ada.Account().BuyAndEquipLook(t.Context(), "beam_red"))
		require.NoError(t, ada.Account().BuyAndEquipLook(t.Context(), "suit_gold"))
		require.NoError(t, ada.Account().EquipLook(t.Context(), progress.Suit, ""))
		require.NoError(t, ada.Controls().StartMatch())
		require.Equal(t, "beam_red", lobbytest.GetPlayer(ada).Look.Beam+lobbytest.GetPlayer(ada).Look.Suit)
	})
}

func TestLinkKeyAddsKeyAndUnlinkKeyDropsItsSessions(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, secondKeyClient := s.ConnectPlayer("ada"), s.Connect(lobbytest.DeriveIdentity("second-key"))
		code, err := ada.Account().CreateLinkCode(t.Context())
		require.NoError(t, err)
		require.ErrorIs(t, secondKeyClient.Account().LinkKey(t.Context(), "WRONG"), store.ErrInvalidLinkCode)
		require.ErrorIs(t, s.ConnectGuest("gus").Account().LinkKey(t.Context(), code), store.ErrNoKey)
		require.NoError(t, secondKeyClient.Account().LinkKey(t.Context(), code))
		linkedKeys, err := ada.Account().ListKeys(t.Context())
		require.NoError(t, err)
		require.Len(t, linkedKeys, 2)
		require.NoError(t, ada.EnterSandbox(t.Context(), "", lobby.JoinOptions{}))
		require.Equal(t, lobby.SeatInUse, secondKeyClient.GetSeatState())

		require.NoError(t, ada.Account().UnlinkKey(t.Context(), secondKeyClient.User().Fingerprint))
		require.ErrorIs(t, secondKeyClient.DropReason(), account.ErrKeyRemoved)
		require.ErrorIs(t, secondKeyClient.TakeOverSeat(t.Context()), account.ErrKeyRemoved)
		require.Empty(t, s.Connect(lobbytest.DeriveIdentity("second-key")).User().Name)
		require.ErrorIs(t, ada.Account().UnlinkKey(t.Context(), ada.User().Fingerprint), store.ErrLastKey)
	})
}

func TestDeleteProfileRequiresNoSeatAndDropsOtherSessions(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		firstClient, secondClient := s.ConnectPlayer("ada"), s.ConnectPlayer("ada")
		require.NoError(t, secondClient.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.ErrorIs(t, firstClient.Account().DeleteProfile(t.Context()), account.ErrInRoom)
		secondClient.LeaveRoom()
		require.NoError(t, firstClient.Account().DeleteProfile(t.Context()))
		require.Empty(t, firstClient.User().Name)
		require.ErrorIs(t, secondClient.DropReason(), account.ErrProfileDeleted)
		require.Zero(t, s.CountRows("profiles"))
	})
}

func TestResultGrantsRewardAndPrizesArePaidAfterDowntime(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{IsPublic: true}, ada, bob)
		lobbytest.SimulateActivePlay(15, ada, bob)
		lobbytest.ConcedeMatch(bob)
		reward := lobbytest.GetLastMatchResult(ada).Reward
		winner := ada.User()
		require.NotZero(t, reward.Points)
		require.Equal(t, reward.Points, winner.Points)
		require.Greater(t, winner.Rating, progress.InitialRating)
		require.NotEmpty(t, winner.Medals)
		require.Equal(t, winner.Rating, lobbytest.GetMember(ada).Rating)
		require.Equal(t, 1, bob.User().Record.Losses)
		entries, err := bob.Account().LoadLeaderboard(t.Context(), progress.Daily)
		require.NoError(t, err)
		require.Equal(t, "ada", entries[0].Name)
		history, err := bob.Account().ListMatches(t.Context(), 5)
		require.NoError(t, err)
		require.Equal(t, bob.Room().LastMatch.ID, history[0].ID)
		task, completedCount := ada.Account().LoadDailyTask(t.Context())
		require.Equal(t, progress.SelectDailyTask(time.Now()).Name, task.Name)
		require.Equal(t, reward.TaskProgress, completedCount)

		s = s.Restart(25 * time.Hour)
		lobbytest.AdvanceClock(0)
		ada = s.ConnectPlayer("ada")
		prizes, err := ada.Account().ListPrizes(t.Context(), 5)
		require.NoError(t, err)
		require.Len(t, prizes, 1)
		require.Equal(t, winner.Gold+prizes[0].Gold, ada.User().Gold)
		require.Equal(t, winner.Medals, ada.User().Medals)
	})
}

func TestNameAdminIsReservedForAdmins(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		for _, c := range []*lobby.Client{s.Connect(lobbytest.DeriveIdentity("Admin")), s.ConnectKeyless("Admin")} {
			require.ErrorIs(t, c.Account().SetName(t.Context(), "ADM1N"), store.ErrNameTaken)
			require.Equal(t, "Admin2", c.Account().SuggestName(t.Context()))
		}
		require.NoError(t, s.ConnectAdmin().Account().SetName(t.Context(), "Admin"))
	})
}
