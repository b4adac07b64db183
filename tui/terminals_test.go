package tui_test

import (
	"context"
	"errors"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	lobbyadmin "infection/lobby/admin"
	"infection/tui"
	"infection/tui/console"
	"infection/tui/termtest"
)

// terminalOption modifies the console.Terminal through which a session reaches the emulated terminal.
type terminalOption func(*termtest.Terminal, *console.Terminal)

// enterSandbox starts a sandbox session with ctx for the user ada, accepts the suggested name and advances the clock by
// 5 s. option may be nil.
func (env *testApp) enterSandbox(ctx context.Context, profile termtest.Profile, option terminalOption) *testClient {
	env.Helper()
	p := env.connectToLobby(profile, "ada")
	sessionTerminal := p.ToConsoleTerminal()
	if option != nil {
		option(p.Terminal, &sessionTerminal)
	}
	p.startSession(ctx, sessionTerminal, tui.Request{Type: tui.RequestSandbox})
	p.pressKeys(termtest.Enter)
	env.advanceClock(5 * time.Second)
	return p
}

// runInSandbox runs test with the client from enterSandbox, on a new testApp with the default rules.
func runInSandbox(t *testing.T, profile termtest.Profile, option terminalOption, test func(p *testClient)) {
	t.Helper()
	runWithApp(t, "", func(env *testApp) { test(env.enterSandbox(env.Context(), profile, option)) })
}

const (
	oneWayDelay        = 150 * time.Millisecond
	slowBytesPerSecond = 64_000 / 8
	fastBytesPerSecond = 10 << 20
)

// withSimulatedLink returns the option that limits the session's output to bytesPerSecond, and delays it by
// oneWayDelay.
func withSimulatedLink(bytesPerSecond int) terminalOption {
	return func(screen *termtest.Terminal, sessionTerminal *console.Terminal) {
		link := &termtest.Link{Terminal: screen}
		link.SetRateAndDelay(bytesPerSecond, oneWayDelay)
		sessionTerminal.Out = link
		sessionTerminal.Ping = link.Ping
	}
}

// assertMovesBy sends keys in one packet, and asserts that after 1 s the player's block X has changed by
// expectedBlocks.
func (p *testClient) assertMovesBy(expectedBlocks int, keys ...string) {
	p.env.Helper()
	start := p.getPlayer().Pos.BlockPos()
	p.SendKeys(keys...)
	p.env.advanceClock(time.Second)
	assert.Equal(p.env, expectedBlocks, p.getPlayer().Pos.BlockPos().X-start.X, "blocks moved after %.40q", keys)
}

func TestColourDepthMatchesTerminal(t *testing.T) {
	t.Setenv("TERM", "") // the server's own environment must have no effect
	t.Setenv("NO_COLOR", "1")
	const rgb, indexed, basic, none = `^#`, `^\d+$`, `^([0-9]|1[0-5])$`, `^(reverse)?$`
	for _, c := range []struct{ term, env, colourPattern string }{
		{"", "", indexed},
		{"never-heard-of-it", "", indexed},
		{"xterm", "", indexed},
		{"xterm-256color", "COLORTERM=truecolor", rgb},
		{"linux", "", basic},
		{"screen", "", basic},
		{"vt100", "", none},
		{"xterm-256color", "NO_COLOR=1", none},
	} {
		t.Run(c.term+" "+c.env, func(t *testing.T) {
			setEnv := func(_ *termtest.Terminal, terminal *console.Terminal) { terminal.Env = []string{c.env} }
			runInSandbox(t, termtest.Profile{Term: c.term}, setEnv, func(p *testClient) {
				p.assertMovesBy(1, "d")
				expectedColour := regexp.MustCompile(c.colourPattern)
				for _, panelKey := range []string{"?", "m", "u", termtest.Tab, "t", termtest.Esc} {
					p.pressKeys(panelKey)
					for _, cell := range slices.Concat(p.Cells()...) {
						if !expectedColour.MatchString(cell.BG) || c.colourPattern != none && cell.FG == cell.BG {
							p.env.Fatalf("after key %q, cell %+v is unreadable or does not match %s", panelKey, cell, c.colourPattern)
						}
					}
					p.pressKeys(termtest.Esc)
				}
			})
		})
	}
}

func TestBasicTerminalsReceiveOnlySupportedGlyphs(t *testing.T) {
	newCodePage437Matcher := func(extraGlyphs string) func(rune) bool {
		return func(r rune) bool {
			_, ok := charmap.CodePage437.EncodeRune(r)
			return ok || strings.ContainsRune("•♦▲▼←↑→↓"+extraGlyphs, r) // the code page's glyphs for control codes
		}
	}
	for termName, isSupported := range map[string]func(rune) bool{
		"vt100": func(r rune) bool { return r < 0x80 },
		"linux": newCodePage437Matcher(""),
		"xterm": newCodePage437Matcher("×…‹›⌂▪▬►◄○●"), // the glyphs that PuTTY can show with the fonts of Windows
	} {
		runInSandbox(t, termtest.Profile{Term: termName}, nil, func(p *testClient) {
			keys := []string{"s", "f", "q", "2", "m", "m", "?", esc, "u", esc, esc, termtest.Up, termtest.Up, enter, enter}
			for _, key := range keys {
				p.pressKeys(key, "")
				for _, r := range p.Text() {
					if !isSupported(r) {
						p.env.Fatalf("TERM=%s received the unsupported glyph %q:\n%s", termName, r, p.Text())
					}
				}
			}
		})
	}
}

func TestScrolledScreenEqualsFullRedraw(t *testing.T) {
	xterm := termtest.Profile{Term: "xterm", Version: "XTerm(379)", HasTrueColour: true}
	for _, profile := range []termtest.Profile{xterm, {Term: "xterm"}, {Term: "linux"}, {Term: "vt100"}} {
		runInSandbox(t, profile, nil, func(p *testClient) {
			for _, key := range []string{"d", "a", "s"} {
				p.holdKey(key, 3*time.Second)
				scrolledCells := p.Cells()
				byteCount := p.BytesWritten()
				p.SendKeys(termtest.CtrlL)
				p.env.advanceClock(0)
				require.Greater(p.env, p.BytesWritten(), byteCount, "TERM=%s: Ctrl+L produced no output", profile.Term)
				require.Equal(p.env, scrolledCells, p.Cells(), "TERM=%s, after holding %q", profile.Term, key)
			}
		})
	}
}

func TestExtremeWindowSizeAllocationIsBoundedAndSessionRecovers(t *testing.T) {
	for _, size := range []console.Size{{}, {W: 1, H: 1}, {W: 65535, H: 65535}} {
		var resize func(console.Size)
		runInSandbox(t, termtest.NewPlainProfile(), func(screen *termtest.Terminal, sessionTerminal *console.Terminal) {
			screen.Resize(console.MaxWidth, console.MaxHeight)
			sessionTerminal.Size = size
			sessionTerminal.OnResize = func(handler func(console.Size)) { resize = handler }
		}, func(p *testClient) {
			resize(console.Size{W: 80, H: 24})
			p.pressKeys("", enter, "") // repeated, because input is dropped while the window is too small
			p.requireScreenContains("HUMANS")
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			resize(size)
			p.pressKeys("", "")
			runtime.ReadMemStats(&after)
			assert.LessOrEqual(p.env, after.TotalAlloc-before.TotalAlloc, uint64(64<<20), "bytes allocated for size %v", size)
			resize(console.Size{W: 80, H: 24})
			p.pressKeys("", "")
			p.requireScreenContains("HUMANS", "health")
			p.assertMovesBy(1, "d")
		})
	}
}

// panickingTerminal is a terminal whose Read panics when it reads Ctrl+P.
type panickingTerminal struct{ *termtest.Terminal }

func (t panickingTerminal) Read(p []byte) (int, error) {
	n, err := t.Terminal.Read(p)
	if slices.Contains(p[:n], 'P'-'@') {
		panic("injected panic")
	}
	return n, err
}

func TestEveryExitPathRestoresTerminalAndReportsReason(t *testing.T) {
	for expectedReason, endSession := range map[string]func(p *testClient, cancel context.CancelCauseFunc){
		"seat is held": func(p *testClient, _ context.CancelCauseFunc) { p.pressKeys("d", "\x1b[99;5u") },
		"be nice": func(p *testClient, _ context.CancelCauseFunc) {
			root := p.env.connect(adminUser, tui.Request{})
			require.NoError(p.env, lobbyadmin.NewActions(root.client).KickPlayers(p.env.Context(), "ada", "be nice"))
		},
		"10 minutes": func(p *testClient, _ context.CancelCauseFunc) {
			p.pressKeys(esc, termtest.Up, termtest.Up, enter, enter) // leaves the match, so that no ticks need simulating
			p.env.advanceClock(11 * time.Minute)
		},
		"another connection": func(p *testClient, _ context.CancelCauseFunc) {
			p.env.connect("ada", tui.Request{}).pressKeys(enter)
		},
		"shutting down":  func(_ *testClient, cancel context.CancelCauseFunc) { cancel(errors.New("shutting down")) },
		"injected panic": func(p *testClient, _ context.CancelCauseFunc) { p.pressKeys("\x10") },
	} {
		t.Run(expectedReason, func(t *testing.T) {
			runWithApp(t, "", func(env *testApp) {
				ctx, cancel := context.WithCancelCause(env.Context())
				defer cancel(nil)
				injectPanic := func(screen *termtest.Terminal, terminal *console.Terminal) {
					terminal.In = panickingTerminal{screen}
				}
				p := env.enterSandbox(ctx, termtest.NewKittyProfile(), injectPanic)
				endSession(p, cancel)
				<-p.done
				actualReason := p.exitMessage
				if p.err != nil {
					actualReason = p.err.Error()
				}
				assert.Contains(env, actualReason, expectedReason)
				assert.Empty(env, p.ListChangedModes())
				assert.Empty(env, strings.TrimSpace(p.Text()))
			})
		})
	}
}

func TestFirstFrameNeedsNoTerminalReplyAndErasesPrintedQueries(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		reference := env.connect("ada", tui.Request{})
		profile := termtest.Profile{Term: "xterm-256color", PrintsQueries: true}
		queryPrinter := env.connectWithProfile(profile, "ada", tui.Request{})
		queryPrinter.requireScreenContains("What shall we call you?") // the prompt appears without any advance of the clock
		assert.Equal(env, reference.Text(), queryPrinter.Text())
	})
}

func TestWideAndCombiningChatTextKeepsLayout(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		ada, linus := env.openTwoPlayerRoom()
		linus.pressKeys("t", "plain", enter)
		x, _, _ := ada.FindText("linus: plain")
		before := ada.Cells()
		linus.pressKeys("t", "世界 🙂 👨‍👩‍👧 🇳🇿 e\u0301\u0302 ❤️ end", enter)
		ada.requireScreenContains("世界", "end")
		_, row, _ := ada.FindText("世界")
		for y, cells := range ada.Cells() {
			textStart, textEnd := x, x+40 // the columns of the chat text, which may change
			if y != row && y != row-1 {
				textEnd = textStart
			}
			assert.Equal(env, before[y][:textStart], cells[:textStart], "row %d, left of the text", y)
			assert.Equal(env, before[y][textEnd:], cells[textEnd:], "row %d, right of the text", y)
		}
	})
}

func TestQuitOverHighLatencyLinkDrainsInput(t *testing.T) {
	runInSandbox(t, termtest.NewKittyProfile(), withSimulatedLink(fastBytesPerSecond), func(p *testClient) {
		p.SendKeys("d", "\x1b[99;5u")
		p.env.advanceClock(2*oneWayDelay - time.Millisecond) // advance to the last moment at which a key release can arrive
		select {
		case <-p.done:
			p.env.Fatal("the session ended while input could still be in flight")
		default:
		}
		p.ReleaseKey('d')
		<-p.done
		unreadByteCount, _ := p.Read(make([]byte, 16))
		assert.Zero(p.env, unreadByteCount, "input bytes left for the shell")
		assert.Empty(p.env, p.ListChangedModes())
	})
}

func TestInputLatencyAndFrameRateAreBoundedOnSlowLink(t *testing.T) {
	runWithApp(t, "", func(env *testApp) {
		env.columnCount = 120
		env.rowCount = 40
		p := env.enterSandbox(env.Context(), termtest.NewKittyProfile(), withSimulatedLink(slowBytesPerSecond))
		p.pressKeys("z")
		for i := range 12 {
			p.pressKeys([]string{"d", "a"}[i%2])
			env.advanceClock(5 * time.Second)
		}
		var maxLatency time.Duration
		start := time.Now()
		startFrameCount := p.FrameCount()
		for i := range 20 {
			p.pressKeys([]string{"d", "a"}[i/5%2], "", "", "")
			maxLatency = max(maxLatency, p.MeasureHighlightLatency(env, []string{"2 solar", "1 wall"}[i%2], oneWayDelay))
		}
		fps := float64(p.FrameCount()-startFrameCount) / time.Since(start).Seconds()
		env.Logf("maximum input latency %v, at %.1f frames per second", maxLatency, fps)
		assert.LessOrEqual(env, maxLatency, 800*time.Millisecond)
		assert.GreaterOrEqual(env, fps, 3.0)
		assert.LessOrEqual(env, fps, 29.0)
	})
}
