package lobbytest

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/room"
)

// JoinRoom calls client.JoinRoom with default options.
func JoinRoom(tb testing.TB, client *lobby.Client, code string) error {
	return client.JoinRoom(tb.Context(), code, lobby.JoinOptions{})
}

// HostAndJoinRoom makes the first of clients host a room with options, and the others join it.
func HostAndJoinRoom(tb testing.TB, options lobby.JoinOptions, clients ...*lobby.Client) {
	tb.Helper()
	host := clients[0]
	require.NoError(tb, host.HostRoom(tb.Context(), options))
	for _, client := range clients[1:] {
		require.NoError(tb, JoinRoom(tb, client, host.Room().Code))
	}
}

// StartDuel makes human host a room with options, makes virus join it, and starts the match.
func StartDuel(tb testing.TB, options lobby.JoinOptions, human, virus *lobby.Client) {
	tb.Helper()
	HostAndJoinRoom(tb, options, human, virus)
	require.NoError(tb, virus.Controls().SetReady(true))
	require.NoError(tb, human.Controls().StartMatch())
}

// StartAndConcedeDuel plays a duel that virus concedes after one second, and returns the match's ID.
func StartAndConcedeDuel(tb testing.TB, options lobby.JoinOptions, human, virus *lobby.Client) (matchID string) {
	tb.Helper()
	StartDuel(tb, options, human, virus)
	AdvanceClock(time.Second)
	ConcedeMatch(virus)
	return human.Room().LastMatch.ID
}

// SimulateActivePlay advances the clock by seconds. Each of clients sends a command every second, so that it is not
// idle.
func SimulateActivePlay(seconds int, clients ...*lobby.Client) {
	for range seconds {
		for _, client := range clients {
			client.QueueCommand(game.Command{Op: game.OpStopFiring})
		}
		AdvanceClock(time.Second)
	}
}

// ConcedeMatch sends the client's vote to concede, and advances the clock until the match has applied it.
func ConcedeMatch(client *lobby.Client) {
	client.QueueCommand(game.Command{Op: game.OpConcede, On: true})
	AdvanceClock(2 * rules.TickInterval)
}

// GetPlayer returns the client's own player in its current View.
func GetPlayer(client *lobby.Client) *game.Player {
	return client.View().FindPlayer(client.Room().PlayerID)
}

// GetMember returns the client's own member of its room.
func GetMember(client *lobby.Client) *room.Member {
	return client.Room().FindMember(client.Room().SelfID)
}

// GetLastMatchResult returns the client's own row in the last match of its room.
func GetLastMatchResult(client *lobby.Client) *room.FinishedPlayer {
	return client.Room().LastMatch.FindPlayer(client.Room().SelfID)
}

// ExtractCode returns the code at the end of an invitation or a resume command.
func ExtractCode(command string) string { return command[strings.LastIndex(command, " ")+1:] }

// FormatMembersBySide returns the members of the client's room by side, humans first, as in "ada bot | bob cy".
func FormatMembersBySide(client *lobby.Client) string {
	names := map[rules.Side][]string{}
	for _, member := range client.Room().Members {
		if member.IsBot {
			member.Name = "bot"
		}
		names[member.Side] = append(names[member.Side], member.Name)
	}
	return strings.Join(names[rules.Human], " ") + " | " + strings.Join(names[rules.Virus], " ")
}

// RequireRemovedFromRoom fails the test unless client has no room and no seat, and a notice that contains reason.
func RequireRemovedFromRoom(tb testing.TB, client *lobby.Client, reason string) {
	tb.Helper()
	update := client.LatestUpdate()
	require.Nil(tb, update.Room)
	require.Nil(tb, client.View())
	require.Equal(tb, lobby.NoSeat, client.GetSeatState())
	require.NotNil(tb, update.Notice)
	require.Contains(tb, update.Notice.Text, reason)
}
