package term_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"infection/tui/term"
	"infection/tui/termtest"
)

// buildColours returns the test palette. Indices 2 and 3 share a value at 256 colours, and 4 is bright black at 16.
func buildColours() []term.Colour {
	return []term.Colour{
		{RGB: 0x000000, Index256: 16, Index16: 0},
		{RGB: 0xffffff, Index256: 231, Index16: 15, IsReverseVideo: true},
		{RGB: 0xaa0000, Index256: 124, Index16: 1},
		{RGB: 0xab0101, Index256: 124, Index16: 9},
		{RGB: 0x444444, Index256: 238, Index16: 8},
		{RGB: 0x0000aa, Index256: 19, Index16: 4},
	}
}

// encoderFixture is an encoder connected to a terminal emulator.
type encoderFixture struct {
	encoder *term.Encoder
	screen  *termtest.Terminal
}

func newEncoderFixture(width, height int, target term.Target) encoderFixture {
	f := encoderFixture{term.NewEncoder(term.NewPalette(buildColours()), target), termtest.New(width, height)}
	fmt.Fprint(f.screen, term.EnterSequence)
	return f
}

// sendFrame encodes grid, writes the output to the emulator, and returns the results of Encode.
func (f encoderFixture) sendFrame(
	grid *term.Grid, hint term.ScrollHint, maxBytes int,
) (output string, isComplete bool) {
	encoded, isComplete := f.encoder.Encode(nil, grid, hint, maxBytes)
	_, _ = f.screen.Write(encoded)
	return string(encoded), isComplete
}

// computeExpectedCell returns the emulator cell expected for cell at depth, without using the encoder. It supports only
// the glyphs that drawTerrain draws.
func computeExpectedCell(cell term.Cell, depth term.ColourDepth) termtest.Cell {
	fg, bg := buildColours()[cell.FG()], buildColours()[cell.BG()]
	expected := termtest.Cell{Glyph: string(cell.Rune())}
	switch depth {
	case term.TrueColour:
		expected.FG, expected.BG = fmt.Sprintf("#%06x", fg.RGB), fmt.Sprintf("#%06x", bg.RGB)
	case term.Colours256:
		expected.FG, expected.BG = fmt.Sprint(fg.Index256), fmt.Sprint(bg.Index256)
	case term.Colours16:
		expected.FG, expected.BG = fmt.Sprint(fg.Index16), fmt.Sprint(bg.Index16%8)
		if expected.Glyph == "a" && expected.FG == expected.BG {
			expected.FG = "15"
		}
	case term.ASCII:
		expected.Glyph = strings.NewReplacer("▀", `"`, "▄", "_", "█", "#").Replace(expected.Glyph)
		if bg.IsReverseVideo {
			expected.BG = "reverse"
		}
	}
	switch isHalfBlock := expected.Glyph == "▀" || expected.Glyph == "▄"; {
	case expected.Glyph == " ", isHalfBlock && expected.FG == expected.BG:
		return termtest.Cell{Glyph: " ", BG: expected.BG}
	case expected.Glyph == "█":
		return termtest.Cell{Glyph: " ", BG: expected.FG}
	case expected.Glyph == "▄":
		return termtest.Cell{Glyph: "▀", FG: expected.BG, BG: expected.FG}
	}
	return expected
}

// drawTerrain fills the scrolling rows of grid with pseudo-random cells that depend only on their world position, and
// the other rows with text.
func drawTerrain(grid *term.Grid, hint term.ScrollHint) {
	grid.Fill(term.NewCell('a', 1, 5))
	for y := hint.Top; y < hint.Bottom; y++ {
		for x := range grid.W {
			hash := uint32((x+hint.CameraX)>>1*7919+(y+hint.CameraY)*104729) * 2654435761 >> 12
			fg, bg := term.ColourIndex(hash>>4%6), term.ColourIndex(hash>>9%6)
			grid.Set(x, y, term.NewCell([]rune("   ▀▄█a")[hash%7], fg, bg))
		}
	}
}

func TestTerminalMatchesAnySequenceOfGrids(t *testing.T) {
	nonVT100Sequence := regexp.MustCompile(`\x1b\[[0-9;]*[@PSTGdXbLM]`)
	rapid.Check(t, func(t *rapid.T) {
		drawInt := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "n") }
		target := term.Target{
			Depth:            term.ColourDepth(drawInt(0, 3)),
			CanShiftRows:     drawInt(0, 3) < 3,
			HasSyncOutput:    drawInt(0, 1) == 1,
			HasGlyphOverhang: drawInt(0, 1) == 1,
		}
		grid := term.NewGrid(drawInt(20, 40), drawInt(8, 14))
		f := newEncoderFixture(grid.W, grid.H, target)
		hint := term.ScrollHint{Top: 1, Bottom: grid.H - 1}
		for range 12 {
			switch drawInt(0, 30) {
			case 28:
				grid.Resize(drawInt(1, 130), drawInt(1, 14))
				f.screen.Resize(grid.W, grid.H)
				f.encoder.Invalidate()
			case 29:
				target.Depth = term.ColourDepth(drawInt(0, 3))
				f.encoder.SetTarget(target)
			case 30:
				hint.Top, hint.Bottom = drawInt(-1, 15), drawInt(-1, 15)
			case 27:
				hint.CameraX, hint.CameraY = drawInt(-50, 50), drawInt(-20, 20)
			}
			hint.CameraX += drawInt(-3, 3)
			hint.CameraY += drawInt(-2, 2)
			drawTerrain(grid, hint)
			for range drawInt(0, 4) {
				x, y := drawInt(0, grid.W), drawInt(0, grid.H)
				grid.Set(x, y, term.NewCell('▄', term.ColourIndex(drawInt(0, 5)), term.ColourIndex(drawInt(0, 5))))
			}
			label := ""
			labelX, labelY := 0, -1
			if grid.W > 8 && drawInt(0, 2) == 2 {
				label = rapid.SampledFrom([]string{"界", "🙂", "🐛", "e\u0301", "👩‍🚀"}).Draw(t, "label")
				labelX, labelY = drawInt(0, grid.W-3), drawInt(0, grid.H-1)
			}
			labelEnd := grid.DrawText(labelX, labelY, label, 1, 0)

			maxBytes := drawInt(0, 2) * drawInt(1, 300)
			output, isComplete := f.sendFrame(grid, hint, maxBytes)
			if !isComplete && drawInt(0, 1) == 0 {
				continue // the next grid is encoded while rows are still deferred
			}
			for retryCount := 0; !isComplete; retryCount++ {
				require.LessOrEqual(t, retryCount, grid.H, "the frame is incomplete after one retry per row")
				_, isComplete = f.sendFrame(grid, hint, maxBytes)
			}
			if !target.CanShiftRows {
				require.NotRegexp(t, nonVT100Sequence, output)
			}
			for y, row := range f.screen.Cells() {
				for x, actual := range row {
					if y == labelY && x >= labelX && x < labelEnd {
						if x == labelX {
							require.Equal(t, label, actual.Glyph, "cell %d,%d", x, y)
						}
					} else if expected := computeExpectedCell(grid.At(x, y), target.Depth); actual != expected {
						t.Fatalf("cell %d,%d is %q, expected %q, after output %q", x, y, actual, expected, output)
					}
				}
			}
			output, _ = f.sendFrame(grid, hint, 0)
			require.Empty(t, output, "output for an unchanged grid")
		}
	})
}

func TestCameraMoveCostsAtMostOneEighthOfRepaint(t *testing.T) {
	for _, move := range [][2]int{{2, 0}, {-2, 0}, {0, 1}, {0, -1}, {1, 1}, {-4, -2}} {
		grid := term.NewGrid(120, 40)
		hint := term.ScrollHint{Top: 1, Bottom: 38}
		f := newEncoderFixture(grid.W, grid.H, term.Target{Depth: term.Colours256, CanShiftRows: true})
		drawTerrain(grid, hint)
		fullOutput, _ := f.sendFrame(grid, hint, 0)
		hint.CameraX, hint.CameraY = move[0], move[1]
		drawTerrain(grid, hint)
		moveOutput, _ := f.sendFrame(grid, hint, 0)
		assert.LessOrEqual(t, len(moveOutput), len(fullOutput)/8, "bytes for a move by %v", move)
	}
}

func TestEncoderIgnoresScrollHintForStaticContent(t *testing.T) {
	grid := term.NewGrid(40, 12)
	hint := term.ScrollHint{Bottom: 12}
	f := newEncoderFixture(grid.W, grid.H, term.Target{Depth: term.Colours256, CanShiftRows: true})
	drawTerrain(grid, hint)
	f.sendFrame(grid, hint, 0)
	grid.Set(5, 5, term.NewCell('@', 1, 0))
	output, _ := f.sendFrame(grid, term.ScrollHint{Bottom: 12, CameraX: 2, CameraY: 1}, 0)
	assert.LessOrEqual(t, len(output), 30, "one cell changed, and the output is %q", output)
}

func TestCellsWithEqualAppearanceProduceNoOutput(t *testing.T) {
	grid := term.NewGrid(10, 1)
	f := newEncoderFixture(grid.W, grid.H, term.Target{Depth: term.Colours256})
	grid.Fill(term.NewCell(' ', 0, 2))
	f.sendFrame(grid, term.ScrollHint{}, 0)
	for _, cell := range []term.Cell{term.NewCell(' ', 1, 3), term.NewCell('█', 2, 0), term.NewCell('▄', 2, 3)} {
		grid.Fill(cell)
		output, _ := f.sendFrame(grid, term.ScrollHint{}, 0)
		assert.Empty(t, output, "output for %q", cell.Rune())
	}
}

func TestHalfBlocksAreInvertedToAvoidColourChanges(t *testing.T) {
	grid := term.NewGrid(4, 1)
	copy(grid.Row(0), []term.Cell{
		term.NewCell('▀', 1, 5), term.NewCell('▀', 5, 1), term.NewCell('▄', 1, 5), term.NewCell('▄', 5, 1),
	})
	output, _ := newEncoderFixture(4, 1, term.Target{Depth: term.Colours256}).sendFrame(grid, term.ScrollHint{}, 0)
	assert.Equal(t, 2, strings.Count(output, "8;5;"), "colour parameters in %q", output)
}

func TestCellsOfOneColourShareOneSGRSequence(t *testing.T) {
	grid := term.NewGrid(40, 8)
	f := newEncoderFixture(grid.W, grid.H, term.Target{Depth: term.Colours256})
	f.sendFrame(grid, term.ScrollHint{}, 0)
	for y := range grid.H {
		grid.Set(5, y, term.NewCell('a', 1, 5))
		grid.Set(25, y, term.NewCell('b', 2, 4))
	}
	output, _ := f.sendFrame(grid, term.ScrollHint{}, 0)
	assert.Equal(t, 2, strings.Count(output, "m"), "SGR sequences in %q", output)
}

func TestByteLimitPrioritisesFixedRowsAndStarvesNoRow(t *testing.T) {
	const maxBytes, maxRowBytes, maxLagFrames = 100, 40, 14
	grid := term.NewGrid(30, 21)
	hint := term.ScrollHint{Bottom: 20}
	f := newEncoderFixture(grid.W, grid.H, term.Target{Depth: term.Colours256})
	for frame := range 26 {
		grid.Fill(term.NewCell(rune('a'+frame), 1, 0))
		output, _ := f.sendFrame(grid, hint, maxBytes)
		require.LessOrEqual(t, len(output), maxBytes+maxRowBytes, "bytes of frame %d", frame)
		rows := strings.Split(f.screen.Text(), "\n")
		if frame == 0 {
			require.NotEmpty(t, rows[20], "the fixed row")
			require.NotEmpty(t, rows[10], "the centre row")
			require.Empty(t, rows[0], "the row farthest from the centre")
		}
		if frame <= maxLagFrames {
			continue
		}
		for y, row := range rows {
			require.NotEmpty(t, row, "row %d in frame %d", y, frame)
			require.GreaterOrEqual(t, int(row[0]-'a'), frame-maxLagFrames, "the frame that row %d shows", y)
		}
	}
}

func TestOversizedWindowStaysBlankOutsideGrid(t *testing.T) {
	grid := term.NewGrid(30, 8)
	hint := term.ScrollHint{Bottom: 8}
	oversized := newEncoderFixture(40, 10, term.Target{CanShiftRows: true, IsOversized: true})
	exact := newEncoderFixture(30, 8, term.Target{CanShiftRows: true})
	for _, cameraX := range []int{0, 2, -2, -4} {
		hint.CameraX = cameraX
		drawTerrain(grid, hint)
		oversized.sendFrame(grid, hint, 0)
		exact.sendFrame(grid, hint, 0)
		require.Equal(t, exact.screen.Text()+"\n\n", oversized.screen.Text(), "camera X %d", cameraX)
	}
}

func TestSteadyFrameDoesNotAllocate(t *testing.T) {
	frames, hints := buildScrollingFrames(120, 40)
	target := term.Target{Depth: term.Colours256, CanShiftRows: true, HasSyncOutput: true}
	encoder := term.NewEncoder(term.NewPalette(buildColours()), target)
	buffer := make([]byte, 0, 1<<17)
	i := 0
	for _, maxBytes := range []int{0, 300} {
		allocationCount := testing.AllocsPerRun(len(frames), func() {
			i = (i + 1) % len(frames)
			encoder.Encode(buffer, frames[i], hints[i], maxBytes)
		})
		assert.Zero(t, allocationCount, "allocations per frame with maxBytes=%d", maxBytes)
	}
}

func TestGlyphOverhangRepaintsNeighboursOfReplacedBlock(t *testing.T) {
	for hasOverhang, expectedSuffix := range map[bool]string{false: "a", true: "zab"} {
		f := newEncoderFixture(9, 1, term.Target{Depth: term.Colours256, HasGlyphOverhang: hasOverhang})
		grid := term.NewGrid(9, 1)
		grid.DrawText(0, 0, "yz▐bc", 1, 0)
		f.sendFrame(grid, term.ScrollHint{}, 0)
		grid.DrawText(2, 0, "a", 1, 0)
		output, _ := f.sendFrame(grid, term.ScrollHint{}, 0)
		assert.True(t, strings.HasSuffix(output, expectedSuffix),
			"overhang %v: output %q, expected suffix %q", hasOverhang, output, expectedSuffix)
	}
}
