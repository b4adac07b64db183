package lobby_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/lobbytest"
	"infection/lobby/room"
)

func TestInvalidJoinOptionsAreRejectedAndKeepCurrentSeat(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
		code := ada.Room().Code
		require.ErrorContains(t, ada.HostRoom(t.Context(), lobby.JoinOptions{Mode: "che\x1bss"}), `no mode called "chess"`)
		require.ErrorContains(t, ada.HostRoom(t.Context(), lobby.JoinOptions{Size: 9}), "1 to 8 players a side")
		require.ErrorContains(t, ada.StartQuickPlay(t.Context(), lobby.JoinOptions{Side: "both"}), "human or virus")
		require.ErrorContains(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 31}), "1 to 30")
		require.ErrorIs(t, ada.EnterSandbox(t.Context(), "a\x1b]0;b", lobby.JoinOptions{}), keys.ErrNameCharacters)
		require.ErrorIs(t, lobbytest.JoinRoom(t, ada, "nonsense"), room.ErrNoRoom)
		require.Equal(t, code, ada.Room().Code)
	})
}
