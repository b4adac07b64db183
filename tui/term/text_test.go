package term_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"infection/tui/term"
	"infection/tui/termtest"
)

// renderToEmulator returns a terminal emulator that shows grid at depth.
func renderToEmulator(grid *term.Grid, depth term.ColourDepth) *termtest.Terminal {
	f := newEncoderFixture(grid.W, grid.H, term.Target{Depth: depth})
	f.sendFrame(grid, term.ScrollHint{}, 0)
	return f.screen
}

func TestTextIsClippedAndSanitised(t *testing.T) {
	for _, tc := range []struct {
		x              int
		text, expected string
	}{
		{-2, "abcdefghijklm", "cdefghij"},
		{-1, "世界x", " 界x"},
		{0, "abcdef界", "abcdef"}, // a wide glyph is never written to the last column
		{0, "e\u0301🙂ห้x", "e\u0301🙂ห้x"},
		{0, "a\x1b\r\n\u009b\u202e\u200bb", "ab"},
		{0, "a\xffb", "a\ufffdb"},
		{0, "z" + strings.Repeat("\u0301", 99) + "!", "z!"},
	} {
		grid := term.NewGrid(8, 1)
		grid.DrawText(tc.x, 0, tc.text, 1, 0)
		assert.Equal(t, tc.expected, renderToEmulator(grid, term.TrueColour).Text(), "text %q", tc.text)
	}
}

func TestGridContentCannotInjectControlCharacters(t *testing.T) {
	encoderSequences := regexp.MustCompile(`\x1b\[[0-9;]*[mJHCD]|[\x08\r]`)
	palette := term.NewPalette(buildColours())
	controlFragments := []string{"\x1b", "\x1b]0;", "\x1b[", "\xc2", "\x9b", "\xe2\x80", "\u200d", "\a"}
	fragment := rapid.OneOf(rapid.String(), rapid.SampledFrom(controlFragments))
	rapid.Check(t, func(t *rapid.T) {
		grid := term.NewGrid(60, 1)
		text := strings.Join(rapid.SliceOf(fragment).Draw(t, "text"), "")
		grid.DrawText(0, 0, text, 1, 0)
		grid.DrawStyledText(30, 0, text, 1, 0)
		grid.Set(29, 0, term.NewCell(rapid.Int32Range(0, 0xFFFF).Draw(t, "rune"), 1, 0))
		output, _ := term.NewEncoder(palette, term.Target{}).Encode(nil, grid, term.ScrollHint{}, 0)
		content := encoderSequences.ReplaceAllString(string(output), "")
		require.True(t, utf8.ValidString(content), "output %q is not valid UTF-8", output)
		require.False(t, strings.ContainsFunc(content, unicode.IsControl), "output %q has a control character", output)
	})
}

func TestAmbiguousWidthGlyphDoesNotMoveOtherCells(t *testing.T) {
	grid := term.NewGrid(16, 2)
	grid.DrawText(0, 0, "a🙂bcdefghij", 1, 0)
	grid.DrawText(0, 1, "next row", 1, 0)
	output, _ := term.NewEncoder(term.NewPalette(buildColours()), term.Target{}).Encode(nil, grid, term.ScrollHint{}, 0)
	for substitute, expectedPrefix := range map[string]string{"": "a  ", "?": "a? ", "????????????????????": "a??"} {
		screen := newEncoderFixture(grid.W, grid.H, term.Target{}).screen
		_, _ = screen.Write([]byte(strings.ReplaceAll(string(output), "🙂", substitute)))
		assert.Equal(t, expectedPrefix+"bcdefghij\nnext row", screen.Text(), "glyph width %d", len(substitute))
	}
}

func TestBlitClipsAndCopiesClusters(t *testing.T) {
	panel, grid := term.NewGrid(5, 2), term.NewGrid(8, 2)
	panel.DrawText(0, 1, "x🐛yz", 1, 0)
	grid.FillRect(-3, -3, 10, 4, term.NewCell('.', 1, 0))
	grid.DrawText(4, 0, "🙂", 1, 0)
	grid.Blit(-1, -1, panel)
	grid.Blit(20, 0, panel)
	assert.Equal(t, "🐛yz🙂.\n", renderToEmulator(grid, term.TrueColour).Text())
}

func TestStyledTextParsesLipGlossOutput(t *testing.T) {
	red := lipgloss.NewStyle().Foreground(term.ColourIndex(2).ToLipGlossColour()).Bold(true)
	box := lipgloss.NewStyle().Border(lipgloss.RoundedBorder()).BorderBackground(term.ColourIndex(5).ToLipGlossColour())
	grid := term.NewGrid(12, 3)
	grid.DrawStyledText(1, 0, box.Render(red.Render("→ go")+" •"+lipgloss.NewStyle().Reverse(true).Render("x")), 1, 0)
	renderToEmulator(grid, term.Colours256).AssertGolden(t, "styled-256")
	renderToEmulator(grid, term.ASCII).AssertGolden(t, "styled-ascii")
}

func TestColours16AvoidsBlackOnBlack(t *testing.T) {
	grid := term.NewGrid(2, 1)
	grid.DrawText(0, 0, "a:", 0, 4) // at 16 colours the dark grey background becomes black, like the text
	for _, cell := range renderToEmulator(grid, term.Colours16).Cells()[0] {
		assert.Equal(t, "0", cell.BG, "background of %q", cell.Glyph)
		assert.NotEqual(t, "0", cell.FG, "foreground of %q", cell.Glyph)
	}
}
