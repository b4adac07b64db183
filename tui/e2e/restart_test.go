package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/room"
	"infection/lobby/store"
	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

func TestSIGTERMNotifiesPlayersAndRestartRestoresRooms(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	annKey, bobKey := env.createProfileWithKey("ann"), env.createProfileWithKey("bob")
	server := env.startServer()
	matchScreen := server.connectAndEnterRoom("ann", annKey, "play --bots 1 --side human")
	match := server.waitForSingleRoom("the match is running", func(listing room.Listing) bool { return listing.Tick > 15 })
	waitingScreen := server.connectAndEnterRoom("bob", bobKey, "host")
	annBeforeRestart := server.findPlayer("ann")
	waitingCode := server.findPlayer("bob").RoomCode
	server.stop()
	assertDisconnected(t, matchScreen, "your seat is kept")
	assertDisconnected(t, waitingScreen, "your seat is kept")

	server = env.startServer()
	rooms := server.listRooms()
	require.Len(t, rooms, 2)
	require.Equal(t, waitingCode, rooms[0].Code)
	require.Equal(t, match.Code, rooms[1].Code)
	require.GreaterOrEqual(t, rooms[1].Tick, match.Tick)
	annAfterRestart := server.findPlayer("ann")
	assert.False(t, annAfterRestart.IsConnected)
	assert.Equal(t, annBeforeRestart.X, annAfterRestart.X)
	assert.GreaterOrEqual(t, annAfterRestart.Stone, annBeforeRestart.Stone)
	savedTick := server.listRooms()[1].Tick
	server.connectAndEnterRoom("ann", annKey, "")
	sshtest.WaitUntil(t, "the match has resumed", func() bool { return server.listRooms()[1].Tick > savedTick })
}

func TestSIGTERMPrintsResumeCommandForGuest(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer()
	guest := server.connectClient("gus").OpenScreen(t, "sandbox")
	guest.WaitForText(t, "gus")
	guest.SendKeys(termtest.Enter)
	guest.WaitForText(t, "resume")
	server.stop()
	resumeCommand := waitForResumeCommand(t, guest)

	server = env.startServer()
	server.connectClient("another-name").OpenScreen(t, resumeCommand)
	sshtest.WaitUntil(t, "the guest has reconnected", func() bool { return server.findPlayer("gus").IsConnected })
}

func TestServerSurvivesBrokenLogPipe(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer writer.Close()
	require.NoError(t, reader.Close())
	env := newTestEnv(t)
	env.logFile = writer
	server := env.startServer()
	server.runAsAdmin("say a line for the log")
	server.stop()
}

func TestRepeatedSIGKILLResumesFromCheckpointsAndStoresResultOnce(t *testing.T) {
	t.Parallel()
	const (
		killCount = 20
		endTick   = 6 * rules.Second // the tick at which the match ends, just after its first periodic checkpoint
	)
	env := newTestEnv(t)
	annKey := env.createProfileWithKey("ann")
	rulesFlag := env.writeRulesFile("[clock]\ntruce = 5\ncollapse = 5\ncollapse_time = 1\n")
	server := env.startServer(rulesFlag)
	server.connectAndEnterRoom("ann", annKey, "play --bots 1")
	code := server.listRooms()[0].Code
	sshtest.WaitUntil(t, "the match has a checkpoint", func() bool {
		return env.queryValue(`SELECT count(*) FROM checkpoints`) == "1"
	})

	// Each run resumes from its checkpoint and is killed a few ticks later, except for the middle kill, which is
	// shortly before endTick, and the last three, which are around endTick.
	var savedTick game.Ticks
	for killIndex := range killCount {
		killTick := savedTick + rand.N[game.Ticks](8)
		switch {
		case killIndex == killCount/2:
			killTick = endTick - 25 + rand.N[game.Ticks](5)
		case killIndex >= killCount-3:
			killTick = endTick - 2 + rand.N[game.Ticks](4)
		}
		killedRoom := server.waitForSingleRoom("the kill tick is reached", func(listing room.Listing) bool {
			return listing.Tick >= killTick || listing.Stage != room.StagePlaying
		})
		server.kill()
		label := fmt.Sprintf("kill %d at tick %d", killIndex, killedRoom.Tick)
		require.Equal(t, "ok", env.queryValue(`PRAGMA integrity_check`), label)
		server = env.startServer(rulesFlag)
		rooms := server.listRooms()
		require.Len(t, rooms, 1, label)
		require.Equal(t, code, rooms[0].Code, label)
		if rooms[0].Stage == room.StagePlaying {
			require.GreaterOrEqual(t, rooms[0].Tick, savedTick, label)
		}
		savedTick = rooms[0].Tick
		server.connectAndEnterRoom("ann", annKey, "")
	}
	server.waitForSingleRoom("the match has ended", func(listing room.Listing) bool {
		return listing.Stage != room.StagePlaying
	})
	sshtest.WaitUntil(t, "the replay is listed", func() bool {
		return strings.Contains(server.runAsAdmin("replays"), "the oldest are removed")
	})
	ann := server.connectClient("ann", annKey)
	replays := sshtest.RunJSON[[]jsonObject](t, ann, "replays --json")
	require.Len(t, replays, 1)
	castCommand := fmt.Sprint("replay --cast ", replays[0]["id"])
	assert.Regexp(t, `^\{.*"version":2.*\}\n\[0,"o",`, ann.RunCommand(t, castCommand).Stdout)
	sshtest.AssertFailure(t, server.connectClient("guest").RunCommand(t, castCommand), "not yours")
	server.stop()

	assert.Equal(t, "1", env.queryValue(`SELECT count(*) FROM results`))
	env.runWithStore(func(db *store.Store) {
		profile, err := db.Profiles.FindProfileByKey(t.Context(), computeFingerprint(annKey), time.Now())
		require.NoError(t, err)
		history, err := db.Results.ListHistory(t.Context(), profile.ID, killCount)
		require.NoError(t, err)
		assert.Len(t, history, 1)
	})
}

func TestTruncatedCheckpointIsQuarantinedAtStartup(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer()
	server.connectAndEnterRoom("ann", env.createProfileWithKey("ann"), "play --bots 1")
	server.connectAndEnterRoom("bob", env.createProfileWithKey("bob"), "play --bots 1")
	corruptCode, intactCode := server.findPlayer("ann").RoomCode, server.findPlayer("bob").RoomCode
	server.stop()
	storedCode := strings.ReplaceAll(corruptCode, "-", "")
	env.queryValue(`UPDATE checkpoints SET state = substr(state, 1, 100) WHERE room = '` + storedCode + `' RETURNING room`)

	server = env.startServer()
	server.waitForSingleRoom("the intact room is restored", func(listing room.Listing) bool {
		return listing.Code == intactCode
	})
	server.stop()
	assert.Regexp(t, `level=ERROR.*damaged.*room=`+corruptCode, server.log.String())
	assert.Equal(t, "1", env.queryValue(`SELECT count(*) FROM damaged_checkpoints`))
}
