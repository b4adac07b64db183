package scene

import (
	"testing"

	"infection/game/rules"
	"infection/tui/scene/tiles"
	"infection/tui/term"
)

// The size of the viewport in a 120×40 window.
const benchCols, benchRows = 120, 36

// BenchmarkRecordedFrames times one frame of a viewer who shares no tiles, and so renders every chunk that changes. It
// also reports the bandwidth at 256 colours and in truecolor.
func BenchmarkRecordedFrames(b *testing.B) {
	for _, tc := range []struct {
		name   string
		record func() []FrameParams
	}{
		{"standing", func() []FrameParams { return recordSandboxFrames(0, 0) }},
		{"running", func() []FrameParams { return recordSandboxFrames(22*rules.Second, -1) }},
		{"exploring", func() []FrameParams { return recordSandboxFrames(0, 1) }},
		{"group", func() []FrameParams { return recordRunningGroupFrames(5) }},
		{"human", func() []FrameParams { return recordBattleFrames(1) }},
		{"virus", func() []FrameParams { return recordBattleFrames(2) }},
	} {
		b.Run(tc.name, func(b *testing.B) {
			frames := tc.record()
			renderer := NewRenderer(tiles.NewCache())
			grid := term.NewGrid(benchCols, benchRows)
			for i := 0; b.Loop(); i++ {
				renderer.Draw(grid, 0, benchRows, term.Colours256, frames[i%len(frames)])
			}
			b.ReportMetric(measureBandwidth(frames, term.Colours256)/1000, "kB/s")
			b.ReportMetric(measureBandwidth(frames, term.TrueColour)/1000, "truecolor-kB/s")
		})
	}
}

// BenchmarkSteadyFrame times a frame with many entities whose tiles are all cached.
func BenchmarkSteadyFrame(b *testing.B) {
	params := newBattleFixture().buildFrameParams()
	renderer := NewRenderer(tiles.NewCache())
	grid := term.NewGrid(benchCols, benchRows)
	b.ReportAllocs()
	for b.Loop() {
		renderer.Draw(grid, 0, benchRows, term.Colours256, params)
	}
}
