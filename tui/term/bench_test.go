package term_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"infection/tui/term"
)

// buildScrollingFrames returns the frames and hints of a camera that moves over textured hills and back. Every frame
// scrolls.
func buildScrollingFrames(width, height int) (frames []*term.Grid, hints []term.ScrollHint) {
	const frameCount = 32
	for i := range frameCount {
		hint := term.ScrollHint{Top: 1, Bottom: height - 2, CameraX: min(i, frameCount-i), CameraY: min(i, frameCount-i) / 6}
		grid := term.NewGrid(width, height)
		for y := hint.Top; y < hint.Bottom; y++ {
			for x := range width {
				blockX, blockY := (x+hint.CameraX)/2, y+hint.CameraY
				cell := term.NewCell(' ', 0, 5)
				if blockY > height/2+int(4*math.Sin(float64(blockX)/7)) {
					cell = term.NewCell(' ', 0, 2)
					if uint32(blockX*7919+blockY*104729)*2654435761>>29 == 0 {
						cell = term.NewCell('▀', 4, 2)
					}
				}
				grid.Set(x, y, cell)
			}
		}
		grid.FillRect(width/2, height/2-1, 2, 2, term.NewCell('▄', 1, 3))
		grid.DrawText(0, 0, fmt.Sprint("position ", hint.CameraX), 1, 0)
		frames = append(frames, grid)
		hints = append(hints, hint)
	}
	return frames, hints
}

func BenchmarkScrolledFrame(b *testing.B) {
	for _, size := range [][2]int{{80, 24}, {120, 40}, {240, 67}} {
		frames, hints := buildScrollingFrames(size[0], size[1])
		name := fmt.Sprintf("%dx%d", size[0], size[1])
		b.Run(name+"/encoder", func(b *testing.B) {
			encoder := term.NewEncoder(term.NewPalette(buildColours()), term.Target{Depth: term.Colours256, CanShiftRows: true})
			var output []byte
			runFrameBenchmark(b, len(frames), func(i int) int {
				output, _ = encoder.Encode(output[:0], frames[i], hints[i], 0)
				return len(output)
			})
		})
		// This repeats the steps that Bubble Tea's unexported renderer takes for each view.
		b.Run(name+"/bubbletea", func(b *testing.B) {
			views := make([]string, len(frames))
			for i, grid := range frames {
				views[i] = formatGridAsANSI(grid)
			}
			var output bytes.Buffer
			renderer := uv.NewTerminalRenderer(&output, []string{"TERM=xterm-256color"})
			renderer.SetColorProfile(colorprofile.ANSI256)
			renderer.SetFullscreen(true)
			renderer.SetScrollOptim(true)
			screen := uv.NewScreenBuffer(size[0], size[1])
			runFrameBenchmark(b, len(frames), func(i int) int {
				output.Reset()
				screen.Clear()
				uv.NewStyledString(views[i]).Draw(screen, screen.Bounds())
				renderer.Render(screen.RenderBuffer)
				if err := renderer.Flush(); err != nil {
					b.Fatal(err)
				}
				return output.Len()
			})
		})
	}
}

func BenchmarkUnchangedFrame(b *testing.B) {
	frames, hints := buildScrollingFrames(120, 40)
	encoder := term.NewEncoder(term.NewPalette(buildColours()), term.Target{Depth: term.Colours256, CanShiftRows: true})
	runFrameBenchmark(b, 1, func(int) int {
		output, _ := encoder.Encode(nil, frames[0], hints[0], 0)
		return len(output)
	})
}

// runFrameBenchmark times encodeFrame, cycling through frameCount frames after one warm-up frame, and reports the mean
// output size.
func runFrameBenchmark(b *testing.B, frameCount int, encodeFrame func(i int) (byteCount int)) {
	b.ReportAllocs()
	encodeFrame(0)
	totalBytes := 0
	i := 0
	for b.Loop() {
		i++
		totalBytes += encodeFrame(i % frameCount)
	}
	b.ReportMetric(float64(totalBytes)/float64(i), "sent-B/op")
}

// formatGridAsANSI returns grid as the styled string that a model would pass to Bubble Tea.
func formatGridAsANSI(grid *term.Grid) string {
	var text strings.Builder
	for y := range grid.H {
		for x, cell := range grid.Row(y) {
			if left := grid.At(x-1, y); x == 0 || cell.FG() != left.FG() || cell.BG() != left.BG() {
				fg, bg := buildColours()[cell.FG()], buildColours()[cell.BG()]
				fmt.Fprintf(&text, "\x1b[38;5;%d;48;5;%dm", fg.Index256, bg.Index256)
			}
			text.WriteRune(max(cell.Rune(), ' '))
		}
		text.WriteByte('\n')
	}
	return text.String()
}
