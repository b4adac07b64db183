package tui_test

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/store/storetest"
	"infection/tui"
	"infection/tui/console"
	"infection/tui/termtest"
)

// testApp is a complete server without SSH, on the fake clock of a synctest bubble.
type testApp struct {
	*testing.T
	lobby                 *lobby.Lobby
	app                   *tui.App
	columnCount, rowCount int                           // the window size of new clients
	writeBarrier          atomic.Pointer[chan struct{}] // if set, database writes block until it is closed
}

const (
	adminUser = "root"    // the user whose key is in the admins file
	guestUser = "visitor" // the user who connects without an SSH key
)

const (
	enter = termtest.Enter
	esc   = termtest.Esc
)

// runWithApp runs test with a new testApp whose rules have ruleOverrides, in TOML, applied. Map seeds and room codes
// are deterministic.
func runWithApp(t *testing.T, ruleOverrides string, test func(env *testApp)) {
	t.Helper()
	cryptotest.SetGlobalRandom(t, 1)
	gameRules, err := rules.LoadDefault().ApplyOverrides([]byte(ruleOverrides))
	require.NoError(t, err)
	adminsPath := filepath.Join(t.TempDir(), "admins")
	log := slog.New(slog.DiscardHandler)
	require.NoError(t, os.WriteFile(adminsPath, ssh.MarshalAuthorizedKey(derivePublicKey(t, adminUser)), 0o600))
	synctest.Test(t, func(t *testing.T) {
		var lastSeed atomic.Uint64
		env := &testApp{T: t, app: tui.NewApp(tui.Options{}), columnCount: 80, rowCount: 24}
		database := storetest.New(t)
		database.InterceptWrites(func(write func() error) error {
			if barrier := env.writeBarrier.Load(); barrier != nil {
				<-*barrier
			}
			return write()
		})
		gameLobby, err := lobby.Open(t.Context(), lobby.Config{
			Store: database, PendingDirectory: t.TempDir(), Rules: gameRules,
			Admins: keys.NewAdmins(adminsPath, log), Log: log,
			PublicAddress: "play.example:2222", MaxReplayBytes: 1 << 30, Seed: func() uint64 { return lastSeed.Add(1) },
		})
		require.NoError(t, err)
		t.Cleanup(func() {
			assert.NoError(t, gameLobby.Close(context.Background()))
			time.Sleep(time.Minute) // lets Bubble Tea's remaining timers expire before the bubble ends
		})
		env.lobby = gameLobby
		test(env)
	})
}

// runAtBothWindowSizes calls runWithApp in two subtests, with windows of 80x24 and 120x40.
func runAtBothWindowSizes(t *testing.T, ruleOverrides string, test func(env *testApp)) {
	t.Helper()
	for _, size := range [][2]int{{80, 24}, {120, 40}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			runWithApp(t, ruleOverrides, func(env *testApp) {
				env.columnCount = size[0]
				env.rowCount = size[1]
				test(env)
			})
		})
	}
}

// derivePublicKey returns a public key that depends only on user, or nil for guestUser.
func derivePublicKey(t *testing.T, user string) ssh.PublicKey {
	if user == guestUser {
		return nil
	}
	seed := sha256.Sum256([]byte(user))
	key, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(seed[:]).Public())
	require.NoError(t, err)
	return key
}

// testClient is one session of a testApp, with the emulated terminal on which it runs.
type testClient struct {
	*termtest.Terminal
	env         *testApp
	client      *lobby.Client
	done        chan struct{} // closed once App.Run has returned exitMessage and err
	exitMessage string
	err         error
}

// connect starts a session for user on a plain terminal, without answering any prompt.
func (env *testApp) connect(user string, request tui.Request) *testClient {
	return env.connectWithProfile(termtest.NewPlainProfile(), user, request)
}

// connectWithProfile starts a session for user on a terminal with profile, and waits until the session is blocked.
func (env *testApp) connectWithProfile(profile termtest.Profile, user string, request tui.Request) *testClient {
	env.Helper()
	p := env.connectToLobby(profile, user)
	p.startSession(context.Background(), p.ToConsoleTerminal(), request)
	synctest.Wait()
	return p
}

// connectToLobby connects user to the lobby, but does not start the session.
func (env *testApp) connectToLobby(profile termtest.Profile, user string) *testClient {
	env.Helper()
	identity := keys.NewIdentity(derivePublicKey(env.T, user), user, netip.MustParseAddr("192.0.2.7"))
	client, err := env.lobby.Connect(env.Context(), identity)
	require.NoError(env, err)
	terminal := profile.NewTerminal(env.columnCount, env.rowCount)
	return &testClient{Terminal: terminal, env: env, client: client, done: make(chan struct{})}
}

// startSession calls App.Run on a new goroutine. The session is disconnected when the test ends.
func (p *testClient) startSession(ctx context.Context, terminal console.Terminal, request tui.Request) {
	go func() {
		defer close(p.done)
		defer p.client.Close()
		defer p.Close()
		p.exitMessage, p.err = p.env.app.Run(ctx, terminal, p.client, request)
	}()
	p.env.Cleanup(p.disconnect)
}

// connectAndOnboard connects a new user, accepts the suggested name and, for RequestHome, skips the tutorial.
func (env *testApp) connectAndOnboard(user string, request tui.Request) *testClient {
	env.Helper()
	p := env.connect(user, request)
	p.requireScreenContains("What shall we call you?")
	p.pressKeys(termtest.Enter)
	if request.Type == tui.RequestHome {
		p.clickLabel("Skip it")
	}
	return p
}

// disconnect closes the terminal, and waits for the session to end.
func (p *testClient) disconnect() {
	_ = p.Close()
	<-p.done
}

// keyInterval exceeds the input decoder's timeout for a lone Esc, and spans several ticks.
const keyInterval = 110 * time.Millisecond

// pressKeys sends each of keys, and advances the clock by keyInterval after it. An empty key only advances the clock.
func (p *testClient) pressKeys(keys ...string) {
	for _, key := range keys {
		p.SendKeys(key)
		p.env.advanceClock(keyInterval)
	}
}

// holdKey sends key every 40 ms for d, like the auto-repeat of a terminal that reports no key releases.
func (p *testClient) holdKey(key string, d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); {
		p.SendKeys(key)
		p.env.advanceClock(40 * time.Millisecond)
	}
}

// advanceClock advances the fake clock by d, and waits until all other goroutines are blocked.
func (env *testApp) advanceClock(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// clickLabel clicks text, which must be on the screen, and advances the clock by keyInterval.
func (p *testClient) clickLabel(text string) {
	p.env.Helper()
	p.requireScreenContains(text)
	p.ClickText(p.env, text)
	p.env.advanceClock(keyInterval)
}

func (p *testClient) hasScreenText(text string) bool { return strings.Contains(p.Text(), text) }

func (p *testClient) requireScreenContains(texts ...string) {
	p.env.Helper()
	for _, text := range texts {
		if !p.hasScreenText(text) {
			p.env.Fatalf("%q is not on the screen:\n%s", text, p.Text())
		}
	}
}

func (p *testClient) requireScreenLacks(text string) {
	p.env.Helper()
	if p.hasScreenText(text) {
		p.env.Fatalf("%q is on the screen:\n%s", text, p.Text())
	}
}

// waitForScreenText advances the clock until text is on the screen, and fails the test after timeout.
func (p *testClient) waitForScreenText(text string, timeout time.Duration) {
	p.env.Helper()
	for end := time.Now().Add(timeout); !p.hasScreenText(text) && time.Now().Before(end); {
		p.env.advanceClock(time.Second / 2)
	}
	p.requireScreenContains(text)
}

// assertGoldenScreen compares the screen with the golden frame called name. It also requires expectedText, so that
// -update cannot record the wrong screen.
func (p *testClient) assertGoldenScreen(name, expectedText string) {
	p.env.Helper()
	p.requireScreenContains(expectedText)
	p.AssertGolden(p.env, fmt.Sprintf("%dx%d/%s", p.env.columnCount, p.env.rowCount, name))
}

func (p *testClient) getPlayer() *game.Player {
	return p.client.View().FindPlayer(p.client.Room().PlayerID)
}

// openTwoPlayerRoom returns ada, who hosts a room, and linus, who has joined it on the opposite side.
func (env *testApp) openTwoPlayerRoom() (ada, linus *testClient) {
	ada = env.connectAndOnboard("ada", tui.Request{Type: tui.RequestHost})
	linus = env.connectAndOnboard("linus", tui.Request{Type: tui.RequestJoin, Target: ada.client.Room().Code})
	return ada, linus
}

// startTwoPlayerMatch starts a match with ada as the human and linus as the virus.
func (env *testApp) startTwoPlayerMatch() (ada, linus *testClient) {
	ada, linus = env.openTwoPlayerRoom()
	linus.pressKeys("r")
	ada.pressKeys("g")
	ada.waitForScreenText("HUMANS", 10*time.Second)
	return ada, linus
}

// shortMatchRules end a match by collapse within 20 seconds. Without attacks the humans win, because the Lander
// outlasts the core.
const shortMatchRules = "[clock]\nvents = 0\ntruce = 0\nconcede = 0\ncollapse = 10\ncollapse_time = 10"
