package console_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"infection/tui/console"
	"infection/tui/console/consoletest"
	"infection/tui/term"
	"infection/tui/termtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// testConsole is a running console on an emulated terminal. It shows an EchoModel above a scrolling world.
type testConsole struct {
	*console.Console
	model    consoletest.EchoModel
	screen   *termtest.Terminal
	counters console.Counters
	cancel   context.CancelCauseFunc
	result   chan error // receives the error that Run returns

	cameraX           atomic.Int64 // the camera's column; the world is drawn blank while it is 0
	changingCellCount atomic.Int64 // cells that change with each camera step, in addition to the scrolling
	paintCount        atomic.Int64
}

// startConsole starts a console that runs until the test ends, and waits until it is idle. terminal must write to
// screen.
func startConsole(
	t *testing.T, screen *termtest.Terminal, terminal console.Terminal, options console.Options,
) *testConsole {
	c := &testConsole{screen: screen, result: make(chan error, 1)}
	options.Palette = consoletest.NewPalette()
	options.Counters = &c.counters
	c.Console = console.New(terminal, options)
	c.model = consoletest.EchoModel{Console: c.Console, PaintBody: c.paintWorld}
	var ctx context.Context
	ctx, c.cancel = context.WithCancelCause(context.Background())
	var running sync.WaitGroup
	running.Go(func() { c.result <- c.Run(ctx, &c.model) })
	t.Cleanup(func() {
		screen.Close()
		running.Wait()
	})
	synctest.Wait()
	return c
}

func newOptionsWithMaxFPS(maxFPS int) console.Options {
	return console.Options{MaxFPS: func() int { return maxFPS }}
}

// startConsoleWithProfile runs a console at 30 FPS on an 80×24 terminal of profile.
func startConsoleWithProfile(t *testing.T, profile termtest.Profile) *testConsole {
	screen := profile.NewTerminal(80, 24)
	return startConsole(t, screen, screen.ToConsoleTerminal(), newOptionsWithMaxFPS(30))
}

// sendKeysAndWait types keys, and waits until the console has handled them.
func (c *testConsole) sendKeysAndWait(keys string) {
	c.screen.SendKeys(keys)
	synctest.Wait()
}

func (c *testConsole) paintWorld(grid *term.Grid) term.ScrollHint {
	c.paintCount.Add(1)
	cameraX := int(c.cameraX.Load())
	changingCellCount := int(c.changingCellCount.Load())
	for y := 1; y < grid.H && cameraX > 0; y++ {
		for x := range grid.W {
			hash := (x + cameraX) * (y + 7)
			if x*grid.H+y < changingCellCount {
				hash += cameraX * 5
			}
			grid.Set(x, y, term.NewCell(rune('a'+hash%23), term.ColourIndex(1+hash/3%2), 0))
		}
	}
	return term.ScrollHint{Top: 1, Bottom: grid.H, CameraX: cameraX}
}
