package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/lobby/room"
	"infection/lobby/store"
	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

func TestQueryCommandsPrintTextAndJSON(t *testing.T) {
	t.Parallel()
	const wideName = "小明"
	env := newTestEnv(t)
	key := env.createProfileWithKey(wideName)
	server := env.startServer()
	player, guest := server.connectClient("x", key), server.connectClient(wideName)
	for _, command := range []string{"rooms", "top", "top day", "replays"} {
		assert.Equal(t, "[]\n", guest.RunCommand(t, command+" --json").Stdout, command)
		assert.Regexp(t, `^\w.*\.\n$`, guest.RunCommand(t, command).Stdout, command)
	}
	assert.Regexp(t, `(?s)play.*join.*whoami.*For admins.*unban`, guest.RunCommand(t, "help").Stdout)
	assert.Contains(t, guest.RunCommand(t, "help play").Stdout, "--bots=LEVEL")
	assert.Regexp(t, `guest.*ssh-keygen`, guest.RunCommand(t, "whoami").Stdout)
	assertWhoamiFields(t, guest, `{"name":"", "fingerprint":"", "guest":true, "admin":false, "room":""}`)
	assertWhoamiFields(t, server.admin, `{"guest":false, "admin":true}`)

	server.connectAndEnterRoom(wideName, key, "play --bots 2 --side virus --seed 7")
	code := server.listRooms()[0].Code
	playerFields := fmt.Sprintf(`"name":%q, "fingerprint":%q, "room":%q`, wideName, computeFingerprint(key), code)
	assertWhoamiFields(t, player, `{`+playerFields+`, "guest":false, "admin":false}`)
	assertJSONFields(t, sshtest.RunJSON[[]jsonObject](t, server.admin, "rooms --json")[0],
		`{"code":"`+code+`", "mode":"infection", "stage":"playing", "players":1, "tick":"any number"}`)
	assert.Equal(t, "[]\n", guest.RunCommand(t, "rooms --json").Stdout, "a guest must not see a private room")
	assertJSONFields(t, sshtest.RunJSON[[]jsonObject](t, server.admin, "players --json")[1], `{`+playerFields+`,
		"bot":false, "connected":true, "side":"virus", "x":"any number", "y":"any number",
		"health":"any number", "energy":"any number", "stone":"any number", "iron":"any number"}`)

	table := server.admin.OpenScreen(t, "players")
	table.WaitForExit(t)
	headingColumn, _, _ := table.FindText("STATE")
	valueColumn, _, _ := table.FindText("here")
	assert.NotZero(t, valueColumn)
	assert.Equal(t, headingColumn, valueColumn, "a double-width name misaligns the table:\n%s", table.Text())
}

func TestInvalidSSHCommandFailsWithOneLineError(t *testing.T) {
	t.Parallel()
	guest := newTestEnv(t).startServer().connectClient("ann")
	for command, expectedText := range map[string]string{
		"":                   "ssh -t",
		"play":               "ssh -t",
		"join ABCD":          "ssh -t",
		"ls -l":              `no command "ls"; the command help`,
		"scp -t /tmp":        `no command "scp"`,
		"room":               `did you mean "rooms"`,
		"help me":            `no command "me"`,
		"\x1b[2J\xff":        `no command "\x1b[2J\xff"`,
		"play chess":         `no mode "chess"`,
		"play --side green":  "human",
		"play --bots 99":     "from 1 to 30",
		"play --seed 1":      "--seed needs --bots",
		"join":               "see help join",
		"top\u00a0year":      "week",
		"top year":           "week",
		"whoami --yaml":      "--yaml",
		"replay none --cast": "no such replay",
		"link ABCD":          "a guest has no profile",
	} {
		sshtest.AssertFailure(t, guest.RunCommand(t, command), expectedText)
	}
	sshtest.AssertFailure(t, guest.OpenScreen(t, "replay none --cast").WaitForExit(t), "leave out -t")
}

func TestLinkCodeAddsOnlyOneKeyToProfile(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	firstKey := env.createProfileWithKey("ann")
	var code string
	env.runWithStore(func(db *store.Store) {
		profile, err := db.Profiles.FindProfileByKey(t.Context(), computeFingerprint(firstKey), time.Now())
		require.NoError(t, err)
		code, err = db.ProfileKeys.CreateLinkCode(t.Context(), profile.ID, time.Now())
		require.NoError(t, err)
	})
	server := env.startServer()
	linked, unlinked := server.connectClient("x", sshtest.NewKey(t)), server.connectClient("ann", sshtest.NewKey(t))
	assert.Contains(t, linked.RunCommand(t, "link "+strings.ToLower(code[:4]+" "+code[4:])).Stdout, "profile of ann")
	assertWhoamiFields(t, linked, `{"name":"ann"}`)
	sshtest.AssertFailure(t, unlinked.RunCommand(t, "link "+code), "wrong, used or out of date")
	assertWhoamiFields(t, unlinked, `{"name":""}`)
}

func TestNewSessionTakesOverSeatFromDeadConnection(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	annKey := env.createProfileWithKey("ann")
	server := env.startServer()
	oldConn := &sshtest.LossyConn{Conn: server.dialTCP()}
	oldClient, err := sshtest.NewClient(t, oldConn, sshtest.NewConfig("ann", annKey))
	require.NoError(t, err)
	oldScreen := oldClient.OpenScreen(t, "play --bots 1")
	listing := server.waitForSingleRoom("the match is running", func(listing room.Listing) bool {
		return listing.Tick > 0
	})
	oldConn.DiscardWrites()

	newScreen := server.connectClient("ann", annKey).OpenScreen(t, "")
	waitForFirstFrame(t, newScreen)
	newScreen.SendKeys(termtest.Enter) // confirms that the new session takes over the old session's seat
	assertDisconnected(t, oldScreen, "took over")
	oldConn.Close()
	sshtest.WaitUntil(t, "the old connection is closed", func() bool { return server.fetchStatus().ConnectionCount == 2 })
	ann := server.findPlayer("ann")
	assert.True(t, ann.IsConnected)
	assert.Equal(t, listing.Code, ann.RoomCode)
}
