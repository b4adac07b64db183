package e2e

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game/rules"
	"infection/lobby"
	"infection/lobby/room"
	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

// quickWinRules let a human dig to a core and destroy it in a few seconds. They disable income, so that resources
// change only by digging.
const quickWinRules = `
[map]
width = 64
height = 40
surface = 10
vents = [1, 1, 1]
vent_rows = [18, 18]
core_rows = [26, 26]
core_gap = 10
[economy]
income = { energy = 0, iron = 0 }
[beam]
damage = 1000
draw = 0
[base]
pulse = 0
[lash]
damage = 0
[clock]
truce = 0
[blocks]
dirt = { dig = 0, dig_energy = 0 }
stone = { dig = 0, dig_energy = 0 }
ore = { dig = 0, dig_energy = 0 }
flesh = { sting = 0, knock = 0 }
[things]
core = { hp = 100 }
`

// destroyCore moves the human called name to coreX, and digs down until screen shows the victory.
func (s *testServer) destroyCore(screen *sshtest.Screen, name string, coreX float64) {
	s.t.Helper()
	sshtest.WaitUntil(s.t, name+" has won", func() bool {
		switch dx := coreX - s.findPlayer(name).X; {
		case strings.Contains(screen.Text(), "VICTORY"):
			return true
		case math.Abs(dx) <= 1:
			screen.SendKeys("s")
		case dx > 0:
			screen.SendKeys("d")
		default:
			screen.SendKeys("a")
		}
		return false
	})
}

// startHostedMatch marks the virus player as ready, and makes the host start the match.
func startHostedMatch(t *testing.T, host, virus *sshtest.Screen) {
	t.Helper()
	virus.WaitForText(t, "‹ Virus ›")
	virus.SendKeys("r")
	host.WaitForText(t, "Everyone is ready")
	host.SendKeys("g")
	host.WaitForText(t, "health")
	virus.WaitForText(t, "flesh")
}

func TestHostedMatchRunsFromInvitationThroughReconnectToResult(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer(env.writeRulesFile(quickWinRules))
	annKey := sshtest.NewKey(t)

	ann := server.connectClient("ann", annKey).OpenScreen(t, "host")
	acceptSuggestedName(t, ann)
	joinCommand := waitForSubmatch(t, ann, `ssh -t -p \d+ 127.0.0.1 (join [-\w]+)`)
	bob := server.connectClient("bob", sshtest.NewKey(t)).OpenScreen(t, strings.ToLower(joinCommand))
	acceptSuggestedName(t, bob)
	startHostedMatch(t, ann, bob)
	spectator := server.admin.OpenScreen(t, "watch")
	spectator.WaitForText(t, "with everything")
	coreX := server.findPlayer("bob").X

	// Ann digs, disconnects, and reconnects with the same position and resources.
	initialStatus := server.findPlayer("ann")
	sshtest.WaitUntil(t, "ann has dug", func() bool {
		ann.SendKeys("s")
		return server.findPlayer("ann").Stone > initialStatus.Stone
	})
	require.NoError(t, ann.Session.Close())
	var disconnected lobby.PlayerStatus
	sshtest.WaitUntil(t, "ann is disconnected and stationary", func() bool {
		previous, tick := server.findPlayer("ann"), server.listRooms()[0].Tick
		server.waitForSingleRoom("a second has passed", func(listing room.Listing) bool {
			return listing.Tick > tick+rules.Second
		})
		disconnected = server.findPlayer("ann")
		return !disconnected.IsConnected && disconnected == previous
	})
	ann = server.connectAndEnterRoom("ann", annKey, "")
	reconnected := server.findPlayer("ann")
	assert.Equal(t, disconnected.X, reconnected.X)
	assert.Equal(t, disconnected.Y, reconnected.Y)
	assert.Equal(t, disconnected.Stone, reconnected.Stone)
	assert.Equal(t, disconnected.Iron, reconnected.Iron)
	assert.Equal(t, disconnected.Energy, reconnected.Energy)
	assert.Greater(t, reconnected.Y, initialStatus.Y)

	bob.SendKeys("w")
	server.destroyCore(ann, "ann", coreX)
	ann.WaitForText(t, "VICTORY  The humans win: the last core was destroyed")
	bob.WaitForText(t, "DEFEAT")
	spectator.WaitForText(t, "The humans win")
	for _, screen := range []*sshtest.Screen{ann, bob} {
		screen.SendKeys(termtest.Enter)
		screen.WaitForText(t, joinCommand)
	}
}

func TestMatchRewardsPersistAcrossRestart(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	annKey := env.createProfileWithKey("ann")
	server := env.startServer(env.writeRulesFile(quickWinRules))
	screen := server.connectAndEnterRoom("ann", annKey, "play --bots 1 --side human")
	var coreX float64
	for _, player := range server.listPlayers() {
		if player.IsBot {
			coreX = player.X
		}
	}
	server.waitForSingleRoom("the match is long enough for rewards", func(listing room.Listing) bool {
		screen.SendKeys("c")
		return listing.Tick > 10*rules.Second
	})
	server.destroyCore(screen, "ann", coreX)
	earnedPoints := waitForSubmatch(t, screen, `\+(\d+) points`)
	earnedGold := waitForSubmatch(t, screen, `\+(\d+) gold`)
	waitForSubmatch(t, screen, `New medals: .*(First Win)`)
	screen.SendKeys(termtest.CtrlC)
	screen.WaitForExit(t)
	server.stop()

	screen = env.startServer().connectClient("anybody", annKey).OpenScreen(t, "")
	screen.ClickText(t, "Skip it")
	screen.WaitForText(t, "Ladder: level 2")
	screen.SendKeys("o")
	assert.Equal(t, earnedPoints, waitForSubmatch(t, screen, `Points +(\d+)`))
	assert.Equal(t, earnedGold, waitForSubmatch(t, screen, `Gold +(\d+)`))
	screen.SendKeys("m")
	screen.WaitForText(t, "● First Win")
}
