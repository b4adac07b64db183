package match

import (
	"fmt"
	"image"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/game/selfplay"
	"infection/tui/palette"
	"infection/tui/scene/tiles"
	"infection/tui/term"
)

// factionViews holds the Views of one tick, indexed by faction.
type factionViews [game.FactionVirus + 1]*game.View

// simulateMatchViews simulates a 4v4 match between bots, and returns the Views of the 10 seconds after startTick.
func simulateMatchViews(startTick game.Ticks) []factionViews {
	team := selfplay.TeamConfig{Level: 20, Style: bot.StyleBalanced}
	m := selfplay.TeamMatchConfig{Rules: rules.LoadDefault(), TeamSize: 4, Human: team, Virus: team}.StartMatch(11)
	var views []factionViews
	for m.Tick < startTick+10*rules.Second {
		m.RunTick()
		if m.Tick > startTick {
			views = append(views, factionViews{
				game.FactionHumans: m.View(game.FactionHumans),
				game.FactionVirus:  m.View(game.FactionVirus),
			})
		}
	}
	return views
}

// frameFixture has a Frame and an encoder for each player of a recorded match. All show the Views at tickIndex.
type frameFixture struct {
	tickIndex int
	frames    []Frame
	encoders  []*term.Encoder
}

func newFrameFixture(views []factionViews) *frameFixture {
	f := new(frameFixture)
	cache := tiles.NewCache()
	colours := palette.New()
	for player := range views[0][game.FactionHumans].Players {
		viewSource := func() *game.View { return views[f.tickIndex][player.Faction] }
		renderer := NewFrameRenderer(cache, viewSource, func() time.Duration { return time.Millisecond })
		f.frames = append(f.frames, NewControls(renderer, player.ID, nil).Frame())
		f.encoders = append(f.encoders, term.NewEncoder(colours, term.Target{Depth: term.Colours256, CanShiftRows: true}))
	}
	return f
}

// paintAndEncodeFrame paints the frame at playerIndex on grid, and returns its encoding, for which it reuses buffer.
func (f *frameFixture) paintAndEncodeFrame(playerIndex int, grid *term.Grid, buffer []byte) []byte {
	scrollHint := f.frames[playerIndex].Paint(grid, term.Colours256)
	output, _ := f.encoders[playerIndex].Encode(buffer[:0], grid, scrollHint, 0)
	return output
}

func TestUnchangedFrameDoesNotAllocate(t *testing.T) {
	f := newFrameFixture(simulateMatchViews(20 * rules.Second))
	grid := term.NewGrid(120, 40)
	buffer := make([]byte, 1<<17)
	for playerIndex := range f.frames {
		firstFrameSize := len(f.paintAndEncodeFrame(playerIndex, grid, buffer))
		require.GreaterOrEqual(t, firstFrameSize, grid.W*grid.H, "bytes in the first frame of player %d", playerIndex+1)
		allocationCount := testing.AllocsPerRun(10, func() { f.paintAndEncodeFrame(playerIndex, grid, buffer) })
		assert.Zero(t, allocationCount, "allocations per frame of player %d", playerIndex+1)
	}
}

// BenchmarkLateFrame paints and encodes a player's frame, with the HUD, in the sixth minute of a match.
func BenchmarkLateFrame(b *testing.B) {
	views := simulateMatchViews(330 * rules.Second)
	for _, size := range []image.Point{image.Pt(80, 24), image.Pt(120, 40), image.Pt(240, 67)} {
		b.Run(fmt.Sprintf("%dx%d", size.X, size.Y), func(b *testing.B) {
			f := newFrameFixture(views)
			grid := term.NewGrid(size.X, size.Y)
			var output []byte
			var byteCount, frameCount int
			for ; b.Loop(); frameCount++ {
				f.tickIndex = frameCount / len(f.frames) % len(views)
				output = f.paintAndEncodeFrame(frameCount%len(f.frames), grid, output)
				byteCount += len(output)
			}
			b.ReportMetric(float64(byteCount*int(rules.Second))/float64(1000*frameCount), "kB/s")
		})
	}
}
