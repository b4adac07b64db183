package console_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"infection/tui/console"
	"infection/tui/console/consoletest"
	"infection/tui/term"
	"infection/tui/termtest"
)

func TestRunRestoresTerminalOnEveryExit(t *testing.T) {
	errKicked := errors.New("kicked")
	for name, testCase := range map[string]struct {
		triggerExit  func(*testConsole)
		expectedErr  error
		expectedText string // a substring of the expected error message
	}{
		"quit":         {func(c *testConsole) { c.sendKeysAndWait(termtest.CtrlC + "keys after it") }, nil, ""},
		"cancel":       {func(c *testConsole) { c.cancel(errKicked) }, errKicked, ""},
		"end of input": {func(c *testConsole) { c.screen.Close() }, console.ErrHangup, ""},
		"panic in Update": {
			func(c *testConsole) { c.sendKeysAndWait(consoletest.KeyPanicInUpdate + "aa") },
			console.ErrPanic, "(*EchoModel).Update",
		},
		"panic in command": {
			func(c *testConsole) { c.sendKeysAndWait(consoletest.KeyPanicInCommand) }, console.ErrPanic, "in a command",
		},
		"panic in Paint": {
			func(c *testConsole) { c.sendKeysAndWait(consoletest.KeyPanicInPaint) }, console.ErrPanic, "Drawable.Paint",
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := startConsoleWithProfile(t, termtest.NewKittyProfile())
				c.SetGameInputReporting(true)
				c.sendKeysAndWait("a")
				testCase.triggerExit(c)
				err := <-c.result
				assert.ErrorIs(t, err, testCase.expectedErr)
				if testCase.expectedErr != nil {
					assert.ErrorContains(t, err, testCase.expectedText)
				}
				assert.Empty(t, c.screen.ListChangedModes())
				assert.Empty(t, strings.TrimSpace(c.screen.Text()))
			})
		})
	}
}

func TestGameInputReportingTogglesOnlySupportedModes(t *testing.T) {
	menuModes := []string{"alt-screen", "focus", "hidden-cursor", "mouse-drag", "mouse-sgr", "no-wrap", "paste"}
	for profile, playModes := range map[termtest.Profile][]string{
		termtest.NewPlainProfile(): {"mouse-motion"},
		termtest.NewKittyProfile(): {"mouse-motion", "kitty=3"},
		{HasWin32Input: true}:      {"mouse-motion", "win32"},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := startConsoleWithProfile(t, profile)
			for _, isPlaying := range []bool{false, true, true, false} {
				c.SetGameInputReporting(isPlaying)
				synctest.Wait()
				expected := menuModes
				if isPlaying {
					expected = slices.Sorted(slices.Values(slices.Concat(menuModes, playModes)))
				}
				assert.Equal(t, expected, c.screen.ListChangedModes(), "profile %+v, isPlaying=%v", profile, isPlaying)
			}
		})
	}
}

func TestFirstFrameNeedsNoQueryReplyAndErasesEchoedQueries(t *testing.T) {
	for _, termName := range []string{"", "unknown-terminal", "xterm", "linux", "vt100"} {
		synctest.Test(t, func(t *testing.T) {
			c := startConsoleWithProfile(t, termtest.Profile{Term: termName, PrintsQueries: true})
			assert.Equal(t, "80x24", strings.TrimSpace(c.screen.Text()), "TERM=%s", termName)
		})
	}
}

func TestColourDepthFollowsQueryRepliesAndOverride(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startConsoleWithProfile(t, termtest.Profile{Term: "xterm", HasTrueColour: true})
		assertDepth := func(expectedDepth term.ColourDepth, expectedForeground string) {
			t.Helper()
			synctest.Wait()
			assert.Equal(t, expectedDepth, c.Depth())
			assert.Equal(t, expectedForeground, c.screen.Cells()[0][0].FG)
		}
		assertDepth(term.TrueColour, "#fefefe")
		c.SetColourDepthOverride(term.Colours16)
		assertDepth(term.Colours16, "15")
		c.ClearColourDepthOverride()
		assertDepth(term.TrueColour, "#fefefe")
	})
}

func TestDuplicateEnterFromOldKittyIsDeliveredOnce(t *testing.T) {
	for version, expected := range map[string]string{"kitty(0.26.5)": "enter;a;", "kitty(0.39.1)": "enter;enter;a;"} {
		synctest.Test(t, func(t *testing.T) {
			c := startConsoleWithProfile(t, termtest.Profile{Term: "xterm-kitty", Version: version, HasKittyKeyboard: true})
			c.SetGameInputReporting(true)
			synctest.Wait()
			c.sendKeysAndWait("\r\ra")
			c.screen.WaitForText(t, " "+expected)
		})
	}
}

func TestResizesAreClampedAndCoalesced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		screen := termtest.New(400, 120)
		var setSize func(console.Size)
		terminal := screen.ToConsoleTerminal()
		terminal.Size = console.Size{}
		terminal.OnResize = func(onResize func(console.Size)) { setSize = onResize }
		c := startConsole(t, screen, terminal, newOptionsWithMaxFPS(30))
		screen.WaitForText(t, "80x24")
		setSize(console.Size{W: 65535, H: 65535})
		screen.WaitForText(t, "400x120")
		setSize(console.Size{W: 1, H: 1})
		screen.WaitUntil(t, "one cell is drawn", func(text string) bool { return strings.TrimSpace(text) == "1" })

		initialPaintCount := c.paintCount.Load()
		for i := range 1000 {
			setSize(console.Size{W: 20 + i%7, H: 2})
			time.Sleep(time.Millisecond)
		}
		setSize(console.Size{W: 100, H: 30})
		screen.WaitForText(t, "100x30")
		assert.LessOrEqual(t, c.paintCount.Load()-initialPaintCount, int64(36), "frames in one second of resizing")
	})
}

func TestRedrawAndResizeToSameSizeRepaintScreen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startConsoleWithProfile(t, termtest.NewPlainProfile())
		_, _ = io.WriteString(c.screen, "\x1b[Hgarbage")
		c.RequestRedraw()
		c.screen.WaitForText(t, "80x24")
		c.screen.Resize(2, 2)
		c.screen.Resize(80, 24)
		c.screen.WaitForText(t, "80x24")
	})
}

func TestMaxFPSLimitsRequestedFramesButNotInput(t *testing.T) {
	for maxFPS, expectedFrameCount := range map[int]int64{30: 300, 10: 100} {
		synctest.Test(t, func(t *testing.T) {
			screen := termtest.New(20, 4)
			c := startConsole(t, screen, screen.ToConsoleTerminal(), newOptionsWithMaxFPS(maxFPS))
			initialFrameCount := c.counters.FrameCount.Load()
			for i := range 300 {
				jitter := time.Duration(i%2*2-1) * 10 * time.Millisecond
				time.Sleep(time.Second/30 + jitter)
				c.cameraX.Add(1)
				c.RequestFrame()
			}
			synctest.Wait()
			frameCount := c.counters.FrameCount.Load() - initialFrameCount
			assert.Contains(t, []int64{expectedFrameCount, expectedFrameCount + 1}, frameCount, "maxFPS=%d", maxFPS)
			assert.GreaterOrEqual(t, frameCount+c.counters.SkippedFrameCount.Load(), int64(299), "maxFPS=%d", maxFPS)
			assert.Equal(t, int64(screen.BytesWritten()), c.counters.ByteCount.Load())
			c.sendKeysAndWait("k")
			assert.Contains(t, screen.Text(), "k;", "a key press must not wait for the next frame")
		})
	}
}

func TestUpdatesAndRedrawsAreRateLimitedAndFinalStateIsDrawn(t *testing.T) {
	for requestsRedraws, maxFrameCount := range map[bool]int64{false: 60 + 21, true: 10 + 6} {
		synctest.Test(t, func(t *testing.T) {
			c := startConsoleWithProfile(t, termtest.NewPlainProfile())
			initialPaintCount := c.paintCount.Load()
			for i := range 1000 {
				c.model.ShowStatus(fmt.Sprint("status ", i))
				if requestsRedraws {
					c.RequestRedraw()
				}
				time.Sleep(time.Millisecond)
			}
			frameCount := c.paintCount.Load() - initialPaintCount
			assert.LessOrEqual(t, frameCount, maxFrameCount)
			assert.GreaterOrEqual(t, frameCount, maxFrameCount/2)
			c.screen.WaitForText(t, "status 999")
		})
	}
}

func TestStalledOutputBlocksNeitherUpdateNorExit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		screen := termtest.New(80, 24)
		unreadOutput, out := io.Pipe()
		defer unreadOutput.Close()
		terminal := screen.ToConsoleTerminal()
		terminal.Out = out
		c := startConsole(t, screen, terminal, newOptionsWithMaxFPS(30))
		c.sendKeysAndWait("abc" + termtest.CtrlC)
		assert.ErrorIs(t, <-c.result, console.ErrStalled)
		assert.Equal(t, "a;b;c;", c.model.Keys())
	})
}
