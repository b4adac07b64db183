package command

import (
	"context"
	"io"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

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
	"infection/tui/sshd"
	"infection/tui/sshd/sshtest"
)

// stubScreens implements Screens, and records the last request.
type stubScreens struct {
	request  tui.Request
	onExport func() error // called during ExportAsciicast; may be nil
}

func (s *stubScreens) Run(_ context.Context, _ console.Terminal, _ *lobby.Client, request tui.Request) (string, error) {
	s.request = request
	return "Goodbye.", nil
}

func (s *stubScreens) ExportAsciicast(_ context.Context, w io.Writer, _ *lobby.Client, _ string) error {
	if _, err := io.WriteString(w, "cast\n"); err != nil || s.onExport == nil {
		return err
	}
	return s.onExport()
}

// newTestHandler returns a handler for an empty lobby, and the identity of that lobby's admin.
func newTestHandler(tb testing.TB, screens Screens) (sshd.Handler, keys.Identity) {
	tb.Helper()
	adminKey := sshtest.NewKey(tb).PublicKey()
	adminsPath := filepath.Join(tb.TempDir(), "admins")
	require.NoError(tb, os.WriteFile(adminsPath, ssh.MarshalAuthorizedKey(adminKey), 0o600))
	log := slog.New(slog.DiscardHandler)
	gameLobby, err := lobby.Open(tb.Context(), lobby.Config{
		Store: storetest.New(tb), PendingDirectory: tb.TempDir(), Rules: rules.LoadDefault(),
		Admins: keys.NewAdmins(adminsPath, log), Log: log,
	})
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, gameLobby.Close(context.Background())) })
	return NewHandler(gameLobby, screens), keys.NewIdentity(adminKey, "admin", netip.Addr{})
}

func TestCommandLineIsParsedIntoRequest(t *testing.T) {
	screens := new(stubScreens)
	handler, adminIdentity := newTestHandler(t, screens)
	for commandLine, expected := range map[string]tui.Request{
		" ":                 {Type: tui.RequestHome},
		"play":              {Type: tui.RequestPlay, Mode: game.ModeInfection},
		"play --side=virus": {Type: tui.RequestPlay, Mode: game.ModeInfection, Side: rules.Virus},
		"play infection --bots 3 --seed 0\r": {
			Type: tui.RequestPlay, Mode: game.ModeInfection, BotLevel: new(3), Seed: new(uint64(0)),
		},
		"host --size 4":           {Type: tui.RequestHost, Mode: game.ModeInfection, RoomSize: 4},
		"join 7k3m q9tb":          {Type: tui.RequestJoin, Target: "7K3MQ9TB"},
		`resume "7K3M-Q9TB-7K3M"`: {Type: tui.RequestResume, Target: "7K3MQ9TB7K3M"},
		"sandbox пещера":          {Type: tui.RequestSandbox, Target: "пещера"},
		"replay R1":               {Type: tui.RequestReplay, Target: "R1"},
		"watch":                   {Type: tui.RequestWatch},
	} {
		var out strings.Builder
		session := sshd.Session{Identity: adminIdentity, Command: commandLine, Terminal: &console.Terminal{}, Out: &out}
		assert.NoError(t, handler(t.Context(), session), commandLine)
		assert.Equal(t, expected, screens.request, commandLine)
		assert.Equal(t, "Goodbye.\n", out.String(), commandLine)
	}
}

func TestExportsAreLimitedToOnePerAddressGroup(t *testing.T) {
	screens := new(stubScreens)
	handler, _ := newTestHandler(t, screens)
	exportReplay := func(address string) error {
		identity := keys.Identity{Addr: netip.MustParseAddr(address)}
		return handler(t.Context(), sshd.Session{Identity: identity, Command: "replay R1 --cast", Out: io.Discard})
	}
	screens.onExport = func() error {
		screens.onExport = nil
		assert.ErrorIs(t, exportReplay("2001:db8::2"), errExportLimit, "concurrent export in the same address group")
		return exportReplay("192.0.2.1")
	}
	assert.NoError(t, exportReplay("2001:db8::1"))
	assert.NoError(t, exportReplay("2001:db8::1"), "export after the first has ended")
}

// FuzzCommand checks that no command line causes a panic, prints a control character other than LF, or runs an admin
// command for a guest.
func FuzzCommand(f *testing.F) {
	for _, seed := range []string{
		"help", "help ban", "-h", "--", "''", `"`, "whoami --json", "rooms", "top week", "replays", "link 1 2",
		"play --bots=-1", "host --size 99999999999999999999", "ban 192.0.2.1 \x1b]0;x\x07 --for 65535d",
		"mute SHA256:x --for=1ns --address", "bans", "unban 192.0.2.1", "kick \xff\u202e", "say --json", "close - -",
		"status", "players", "replay --cast=false x", "play --side=",
	} {
		f.Add(seed, true, false)
		f.Add(seed, false, true)
	}
	handler, adminIdentity := newTestHandler(f, new(stubScreens))
	adminCommands := strings.Fields("watch players status kick mute unmute ban unban bans say close")
	isForbiddenRune := func(r rune) bool { return unicode.IsControl(r) && r != '\n' }
	f.Fuzz(func(t *testing.T, commandLine string, isAdmin, hasTerminal bool) {
		var out strings.Builder
		session := sshd.Session{Command: commandLine, Out: &out}
		if isAdmin {
			session.Identity = adminIdentity
		}
		if hasTerminal {
			session.Terminal = &console.Terminal{}
		}
		err := handler(t.Context(), session)
		output := out.String()
		assert.True(t, utf8.ValidString(output), "%q printed invalid UTF-8: %q", commandLine, output)
		assert.False(t, strings.ContainsFunc(output, isForbiddenRune),
			"%q printed a control character: %q", commandLine, output)
		commandName, _, _ := strings.Cut(commandLine, " ")
		if !isAdmin && slices.Contains(adminCommands, commandName) && !strings.HasPrefix(output, "Usage:") {
			assert.Error(t, err, "a guest ran %q", commandLine)
		}
	})
}
