package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/keys"
	"infection/tui/sshd/sshtest"
)

func TestAdminCommandsRejectGuestsPlayersAndRevokedAdmins(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	annKey, bobKey := env.createProfileWithKey("ann"), env.createProfileWithKey("bob")
	server := env.startServer()
	server.connectAndEnterRoom("ann", annKey, "sandbox")
	server.runAsAdmin("mute bob")
	initialBans := server.runAsAdmin("bans")

	revokedKey := sshtest.NewKey(t)
	env.writeAdminsFile(revokedKey, env.adminKey)
	revokedAdmin := server.connectClient("admin", revokedKey)
	assert.Regexp(t, `players +1`, revokedAdmin.RunCommand(t, "status").Stdout)
	env.writeAdminsFile(env.adminKey)

	guest, player := server.connectClient("root"), server.connectClient("root", bobKey)
	for _, client := range []sshtest.Client{guest, player, revokedAdmin} {
		for _, command := range []string{
			"watch", "players", "players --json", "status", "kick ann", "mute ann", "unmute bob", "ban ann", "unban ann",
			"bans", "say hi", "close main",
		} {
			sshtest.AssertFailure(t, client.RunCommand(t, command), "only admins")
		}
		sshtest.AssertFailure(t, client.OpenScreen(t, "watch main").WaitForExit(t), "only admins")
	}
	assert.True(t, server.findPlayer("ann").IsConnected)
	assert.Equal(t, initialBans, server.runAsAdmin("bans"))
}

func TestAdminSayMuteCloseKickAndBanTakeEffect(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	annKey := env.createProfileWithKey("ann")
	server := env.startServer()
	screen := server.connectAndEnterRoom("ann", annKey, "sandbox")

	server.runAsAdmin("say it's \x1b[31m--late, isn't it")
	screen.WaitForText(t, "--late, isn't it")
	assert.Regexp(t, `mute +ann +SHA256:\S+ +20\S+ +too loud`, server.runAsAdmin(`mute ANN "too loud" --for 2d`))
	server.runAsAdmin("unmute ann")
	sshtest.AssertFailure(t, server.admin.RunCommand(t, "unmute ann"), "no mute")
	sshtest.AssertFailure(t, server.admin.RunCommand(t, "kick nobody"), "no such player")
	sshtest.AssertFailure(t, server.admin.RunCommand(t, "ban ann --for soon"), "such as 30m")
	assert.Equal(t, "Closed main.\n", server.runAsAdmin("close main for maintenance"))
	screen.WaitForText(t, "for maintenance")
	assert.Equal(t, "Kicked ann.\n", server.runAsAdmin("kick ann calm down"))
	assertDisconnected(t, screen, "calm down")

	screen = server.connectAndEnterRoom("ann", annKey, "sandbox")
	bans := sshtest.RunJSON[[]keys.Sanction](t, server.admin, "ban ann --for 1h --json no \x07cheating")
	require.Len(t, bans, 1)
	assert.Equal(t, time.Hour, bans[0].ExpiresAt.Sub(bans[0].CreatedAt))
	assertDisconnected(t, screen, "no cheating")
	server.stop()
	assert.Contains(t, server.log.String(), "action=kick target=ann")
	assert.NotRegexp(t, "[\x1b\x07]", server.log.String(), "control characters in the log")

	// The ban persists across a restart, and applies to the key under any user name.
	server = env.startServer()
	sshtest.AssertFailure(t, server.connectClient("another-name", annKey).RunCommand(t, "whoami"), "no cheating")
	server.runAsAdmin("unban ann")

	// A sanction on an IP address affects every player connected from that address.
	server.connectAndEnterRoom("ann", annKey, "sandbox")
	server.connectAndEnterRoom("bob", env.createProfileWithKey("bob"), "sandbox")
	sshtest.AssertFailure(t, server.admin.RunCommand(t, "mute ann --address"), "1 more (bob); add --force")
	assert.Regexp(t, `mute +ann +127.0.0.1/32`, server.runAsAdmin("mute ann --address --force"))
	server.runAsAdmin("ban 127.0.0.1 the whole address")
	sshtest.AssertFailure(t, server.connectClient("guest").RunCommand(t, "whoami"), "the whole address")
	server.runAsAdmin("unban 127.0.0.1")
}
