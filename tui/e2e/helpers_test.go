package e2e

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/keys/logtest"
	"infection/lobby"
	"infection/lobby/loadtest"
	"infection/lobby/room"
	"infection/lobby/store"
	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

// raceOptions make a process exit at its first data race, and remove the race detector's 1 s delay at a normal exit.
const raceOptions = "halt_on_error=1 atexit_sleep_ms=0"

// Arguments for a listener on a free loopback port.
const (
	listenFlag  = "--listen=127.0.0.1:0"
	metricsFlag = "--metrics=127.0.0.1:0"
)

// namePrompt is the title of the screen on which a new player chooses a name.
const namePrompt = "What shall we call you?"

// newCommand returns a command that does not inherit the environment, which may hold a real server's settings.
func newCommand(t *testing.T, name string, args ...string) *exec.Cmd {
	require.NoError(t, registerServerSources())
	command := exec.CommandContext(t.Context(), name, args...)
	command.Env = []string{"GORACE=" + raceOptions}
	return command
}

// runProgram runs a program until it exits. A failing exit status is part of the result, not a test failure.
func runProgram(t *testing.T, name string, args ...string) sshtest.Result {
	t.Helper()
	var stdout, stderr strings.Builder
	command := newCommand(t, name, args...)
	command.Stdout = &stdout
	command.Stderr = &stderr
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return sshtest.Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitStatus: command.ProcessState.ExitCode()}
}

func readTextFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// fetchURL returns the status and body of an HTTP GET. It disables keep-alive, so that the server keeps no idle
// connection.
func fetchURL(t *testing.T, url string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(data)
}

func computeFingerprint(key ssh.Signer) string { return ssh.FingerprintSHA256(key.PublicKey()) }

// testEnv is a data directory with one admin, on which a test starts servers.
type testEnv struct {
	t             *testing.T
	dataDirectory string
	adminKey      ssh.Signer
	logFile       *os.File // if not nil, receives the servers' stderr instead of testServer.log
}

func newTestEnv(t *testing.T) *testEnv {
	t.Helper()
	env := &testEnv{t: t, dataDirectory: t.TempDir(), adminKey: sshtest.NewKey(t)}
	env.writeAdminsFile(env.adminKey)
	return env
}

func (e *testEnv) adminsPath() string   { return filepath.Join(e.dataDirectory, "admins") }
func (e *testEnv) databasePath() string { return filepath.Join(e.dataDirectory, "infection.db") }
func (e *testEnv) pendingPath() string  { return filepath.Join(e.dataDirectory, "pending") }

// writeAdminsFile makes adminKeys the only admins.
func (e *testEnv) writeAdminsFile(adminKeys ...ssh.Signer) {
	e.t.Helper()
	var lines []byte
	for _, key := range adminKeys {
		lines = append(lines, ssh.MarshalAuthorizedKey(key.PublicKey())...)
	}
	require.NoError(e.t, os.WriteFile(e.adminsPath(), lines, 0o600))
}

// writeRulesFile writes text to a temporary file, and returns the --rules flag for it.
func (e *testEnv) writeRulesFile(text string) (flag string) {
	e.t.Helper()
	path := filepath.Join(e.t.TempDir(), "rules.toml")
	require.NoError(e.t, os.WriteFile(path, []byte(text), 0o600))
	return "--rules=" + path
}

// runWithStore calls use with the SQLite database open. A server may be running on it.
func (e *testEnv) runWithStore(use func(*store.Store)) {
	e.t.Helper()
	db, err := store.Open(e.t.Context(), e.databasePath())
	require.NoError(e.t, err)
	defer db.Close()
	use(db)
}

// queryValue runs statement on the SQLite database, and returns the single value of its first row.
func (e *testEnv) queryValue(statement string) (value string) {
	e.t.Helper()
	db, err := sql.Open("sqlite", "file:"+e.databasePath()+"?_pragma=busy_timeout(30000)")
	require.NoError(e.t, err)
	defer db.Close()
	require.NoError(e.t, db.QueryRow(statement).Scan(&value))
	return value
}

// createProfileWithKey creates a profile called name and returns its key, which then skips the name prompt.
func (e *testEnv) createProfileWithKey(name string) ssh.Signer {
	e.t.Helper()
	key := sshtest.NewKey(e.t)
	e.runWithStore(func(db *store.Store) {
		_, err := db.Profiles.CreateProfile(e.t.Context(), computeFingerprint(key), name, time.Now())
		require.NoError(e.t, err)
	})
	return key
}

// runSubcommand runs `infection name` on the data directory until it exits.
func (e *testEnv) runSubcommand(name string, args ...string) sshtest.Result {
	e.t.Helper()
	return runProgram(e.t, "infection", append([]string{name, "--data", e.dataDirectory}, args...)...)
}

// assertStartFails asserts that a server started with flags on the data directory fails with a one-line error that
// contains expectedText.
func (e *testEnv) assertStartFails(expectedText string, flags ...string) {
	e.t.Helper()
	args := append([]string{listenFlag, "--data", e.dataDirectory}, flags...)
	sshtest.AssertFailure(e.t, runProgram(e.t, "infection", args...), expectedText)
}

// testServer is a server process, with a connection as its admin.
type testServer struct {
	t           *testing.T
	command     *exec.Cmd
	exited      chan struct{}
	banner, log logtest.Buffer // banner captures the process's stdout, and log its stderr
	address     string
	admin       sshtest.Client
}

// startServer starts a server on a free port, connects its admin client, and kills the server when the test ends. A
// data race or a panic in its log fails the test.
func (e *testEnv) startServer(flags ...string) *testServer {
	e.t.Helper()
	server := &testServer{t: e.t, exited: make(chan struct{})}
	server.command = newCommand(e.t, "infection", append([]string{listenFlag, "--data", e.dataDirectory}, flags...)...)
	server.command.Stdout = &server.banner
	server.command.Stderr = &server.log
	if e.logFile != nil {
		server.command.Stderr = e.logFile
	}
	require.NoError(e.t, server.command.Start())
	go func() {
		_ = server.command.Wait() // ProcessState holds the exit status
		close(server.exited)
	}()
	e.t.Cleanup(func() {
		server.kill()
		log := server.log.String()
		if e.t.Failed() && log != "" || strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			e.t.Errorf("server log:\n%s", log)
		}
	})
	sshtest.WaitUntil(e.t, "the server has printed its banner", func() bool {
		select {
		case <-server.exited:
			e.t.Fatal("the server exited during startup")
		default:
		}
		return strings.Contains(server.banner.String(), "Host key")
	})
	server.address = server.findBannerSubmatch(`listening on (\S+)`)
	server.admin = server.connectClient("admin", e.adminKey)
	return server
}

// kill sends SIGKILL, and waits for the process to exit.
func (s *testServer) kill() {
	_ = s.command.Process.Kill() // Kill fails if the process has already exited
	<-s.exited
}

func (s *testServer) sendSignal(signal os.Signal) {
	s.t.Helper()
	require.NoError(s.t, s.command.Process.Signal(signal))
}

// stop sends SIGTERM, and requires the process to exit with status 0.
func (s *testServer) stop() {
	s.t.Helper()
	s.sendSignal(syscall.SIGTERM)
	<-s.exited
	require.True(s.t, s.command.ProcessState.Success(), "the server ended with %v", s.command.ProcessState)
}

// findBannerSubmatch returns the first capture group of pattern, which must match the banner.
func (s *testServer) findBannerSubmatch(pattern string) string {
	s.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(s.banner.String())
	require.NotNil(s.t, match, "no match for %s in the banner:\n%s", pattern, s.banner.String())
	return match[1]
}

func (s *testServer) readHostKeyFingerprint() string { return s.findBannerSubmatch(`Host key +(\S+)`) }
func (s *testServer) readMetricsAddress() string     { return s.findBannerSubmatch(`http://(\S+)/metrics`) }

// fetchHealthStatus returns the HTTP status of /healthz. The server must have been started with metricsFlag.
func (s *testServer) fetchHealthStatus() int {
	s.t.Helper()
	status, _ := fetchURL(s.t, "http://"+s.readMetricsAddress()+"/healthz")
	return status
}

// scrapeMetrics returns the current metrics. The server must have been started with metricsFlag.
func (s *testServer) scrapeMetrics() loadtest.Metrics {
	s.t.Helper()
	metrics, err := loadtest.ScrapeMetrics(s.t.Context(), s.readMetricsAddress())
	require.NoError(s.t, err)
	return metrics
}

func (s *testServer) waitForLog(text string) {
	s.t.Helper()
	sshtest.WaitUntil(s.t, "the log contains "+text, func() bool { return strings.Contains(s.log.String(), text) })
}

// connectClient returns an SSH client for user that is closed when the test ends. With no signers, it is a guest.
func (s *testServer) connectClient(user string, signers ...ssh.Signer) sshtest.Client {
	s.t.Helper()
	return sshtest.Dial(s.t, s.address, user, signers...)
}

// dialTCP opens a connection without an SSH handshake.
func (s *testServer) dialTCP() net.Conn {
	s.t.Helper()
	conn, err := net.Dial("tcp", s.address)
	require.NoError(s.t, err)
	return conn
}

// runAsAdmin runs an SSH command, which must succeed, and returns its stdout.
func (s *testServer) runAsAdmin(command string) string {
	s.t.Helper()
	result := s.admin.RunCommand(s.t, command)
	require.Zero(s.t, result.ExitStatus, "command %q: %+v", command, result)
	return result.Stdout
}

func (s *testServer) fetchStatus() lobby.Status {
	s.t.Helper()
	return sshtest.RunJSON[lobby.Status](s.t, s.admin, "status --json")
}

func (s *testServer) listRooms() []room.Listing {
	s.t.Helper()
	return sshtest.RunJSON[[]room.Listing](s.t, s.admin, "rooms --json")
}

// waitForSingleRoom waits until the server has exactly one room and it satisfies condition, and returns that room.
func (s *testServer) waitForSingleRoom(description string, condition func(room.Listing) bool) room.Listing {
	s.t.Helper()
	var rooms []room.Listing
	sshtest.WaitUntil(s.t, description, func() bool {
		rooms = s.listRooms()
		return len(rooms) == 1 && condition(rooms[0])
	})
	return rooms[0]
}

// waitForReplays waits until the admin's list has exactly count replays, and returns them.
func (s *testServer) waitForReplays(count int) (replays []jsonObject) {
	s.t.Helper()
	sshtest.WaitUntil(s.t, fmt.Sprint(count, " replays are listed"), func() bool {
		replays = sshtest.RunJSON[[]jsonObject](s.t, s.admin, "replays --json")
		return len(replays) == count
	})
	return replays
}

func (s *testServer) listPlayers() []lobby.PlayerStatus {
	s.t.Helper()
	return sshtest.RunJSON[[]lobby.PlayerStatus](s.t, s.admin, "players --json")
}

// findPlayer returns the status of the player called name, or the zero value if there is none.
func (s *testServer) findPlayer(name string) lobby.PlayerStatus {
	s.t.Helper()
	for _, player := range s.listPlayers() {
		if player.Name == name {
			return player
		}
	}
	return lobby.PlayerStatus{}
}

// connectAndEnterRoom connects with key, runs command in a terminal, and waits until the player called name is in a
// room and the console has set its terminal modes.
func (s *testServer) connectAndEnterRoom(name string, key ssh.Signer, command string) *sshtest.Screen {
	s.t.Helper()
	screen := s.connectClient(name, key).OpenScreen(s.t, command)
	sshtest.WaitUntil(s.t, name+" is in a room", func() bool {
		player := s.findPlayer(name)
		return player.IsConnected && player.RoomCode != "" && len(screen.ListChangedModes()) > 0
	})
	return screen
}

// acceptSuggestedName waits for the name prompt, and presses Enter.
func acceptSuggestedName(t *testing.T, screen *sshtest.Screen) {
	t.Helper()
	screen.WaitForText(t, namePrompt)
	screen.SendKeys(termtest.Enter)
}

func waitForFirstFrame(t *testing.T, screen *sshtest.Screen) {
	t.Helper()
	screen.WaitUntil(t, "the screen is not blank", func(text string) bool { return strings.TrimSpace(text) != "" })
}

// waitForSubmatch waits until pattern matches the screen, and returns its first capture group.
func waitForSubmatch(t *testing.T, screen *sshtest.Screen, pattern string) string {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	screen.WaitUntil(t, pattern, expression.MatchString)
	return expression.FindStringSubmatch(screen.Text())[1]
}

// waitForResumeCommand waits for a guest's session to end, and returns the resume command in its exit message.
func waitForResumeCommand(t *testing.T, screen *sshtest.Screen) string {
	t.Helper()
	return regexp.MustCompile(`resume [-\w]+`).FindString(screen.WaitForExit(t).Stderr)
}

// assertDisconnected asserts that the session ends with expectedReason, and that the terminal's modes are restored.
func assertDisconnected(t *testing.T, screen *sshtest.Screen, expectedReason string) {
	t.Helper()
	sshtest.AssertFailure(t, screen.WaitForExit(t), expectedReason)
	assert.Empty(t, screen.ListChangedModes(), "terminal modes after the session")
}

type jsonObject = map[string]any

// assertJSONFields asserts that actual has each field of expectedJSON. The value "any number" matches every number.
func assertJSONFields(t *testing.T, actual jsonObject, expectedJSON string) {
	t.Helper()
	var expectedFields jsonObject
	require.NoError(t, json.Unmarshal([]byte(expectedJSON), &expectedFields))
	for name, expected := range expectedFields {
		if expected == "any number" {
			assert.IsType(t, 0.0, actual[name], "field %q", name)
		} else {
			assert.Equal(t, expected, actual[name], "field %q", name)
		}
	}
}

// assertWhoamiFields asserts that the output of `whoami --json` on client has each field of expectedJSON.
func assertWhoamiFields(t *testing.T, client sshtest.Client, expectedJSON string) {
	t.Helper()
	assertJSONFields(t, sshtest.RunJSON[jsonObject](t, client, "whoami --json"), expectedJSON)
}
