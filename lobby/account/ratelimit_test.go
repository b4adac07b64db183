package account_test

import (
	"fmt"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/account"
	"infection/lobby/lobbytest"
	"infection/lobby/store"
	"infection/lobby/store/storetest"
)

func TestWrongCodesAreRateLimitedByAddressAcrossKeys(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		require.NoError(t, bob.HostRoom(t.Context(), lobby.JoinOptions{IsPublic: true}))
		var eve *lobby.Client
		for i := range account.WrongCodeBurst {
			identity := lobbytest.DeriveIdentity(fmt.Sprint("eve", i))
			identity.Addr = netip.MustParseAddr(fmt.Sprint("2001:db8::", i+1))
			eve = s.Connect(identity)
			codeAttempts := []func(string) error{
				func(code string) error { return lobbytest.JoinRoom(t, eve, code) },
				func(code string) error { return eve.ResumeGuestSeat(t.Context(), code) },
				func(code string) error { return eve.Account().LinkKey(t.Context(), code) },
			}
			require.ErrorContains(t, codeAttempts[i%3]("WRONG"), "that")
		}
		require.NoError(t, eve.Account().SetName(t.Context(), "eve"))
		require.ErrorIs(t, lobbytest.JoinRoom(t, eve, ada.Room().Code), account.ErrTooManyWrongCodes)
		require.NoError(t, lobbytest.JoinRoom(t, eve, bob.Room().Code))
		require.NoError(t, lobbytest.JoinRoom(t, s.ConnectPlayer("cy"), ada.Room().Code))
		lobbytest.AdvanceClock(account.WrongCodeInterval)
		require.NoError(t, lobbytest.JoinRoom(t, eve, ada.Room().Code))
		lobbytest.AdvanceClock(2 * lobbytest.MaintenanceInterval)
		require.Zero(t, account.CountWrongCodeBuckets(eve.Account()))
	})
}

func TestProfileCreationIsRateLimitedByAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := lobbytest.Open(t, storetest.NewSQLitePath(t), func(c *lobby.Config) { c.MaxRoomsPerAddress = 1 })
		signUp := func(keyName, name string) error {
			identity := keys.NewIdentity(lobbytest.DeriveKey(keyName), keyName, lobbytest.DeriveIdentity("ann").Addr)
			return s.Connect(identity).Account().SetName(t.Context(), name)
		}
		require.NoError(t, signUp("ann", "ann"))
		require.ErrorIs(t, signUp("bob", "ann"), store.ErrNameTaken)
		require.NoError(t, signUp("bob", "bob"))
		require.ErrorIs(t, signUp("cyd", "cyd"), account.ErrSignUpRate)
		s.ConnectPlayer("dan")
		time.Sleep(account.SignUpInterval)
		require.NoError(t, signUp("cyd", "cyd"))
	})
}
