package termtest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var updateFlag = flag.Bool("update", false, "rewrite the golden files")

// AssertGolden fails tb if the screen differs from testdata/NAME.golden, or rewrites that file under -update. The
// program must have finished drawing: in a synctest bubble, call synctest.Wait first.
func (t *Terminal) AssertGolden(tb testing.TB, name string) {
	tb.Helper()
	path := filepath.Join("testdata", name+".golden")
	actual := t.FormatSnapshot()
	if *updateFlag {
		require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(tb, os.WriteFile(path, []byte(actual), 0o644))
	}
	content, err := os.ReadFile(path)
	require.NoError(tb, err, "run the test with -update to create the golden file")
	expected := strings.ReplaceAll(string(content), "\r\n", "\n")
	if actual == expected {
		return
	}
	actualLines, expectedLines := strings.Split(actual, "\n"), strings.Split(expected, "\n")
	i := 0
	for i < min(len(actualLines), len(expectedLines))-1 && actualLines[i] == expectedLines[i] {
		i++
	}
	tb.Errorf("%s:%d differs (-update rewrites it)\nexpected %s\n  actual %s\nthe screen shows:\n%s",
		path, i+1, expectedLines[i], actualLines[i], t.Text())
}

// FormatSnapshot returns the screen in the golden file format: the glyphs, the backgrounds and the foregrounds, with
// one letter per colour, then the legend of those letters.
func (t *Terminal) FormatSnapshot() string {
	cells := t.Cells()
	var colours []string
	encodeColour := func(colour string) string {
		if colour == "" {
			return " "
		}
		if !slices.Contains(colours, colour) {
			colours = append(colours, colour)
		}
		return selectLegendLetter(slices.Index(colours, colour))
	}
	var out strings.Builder
	writeLayer := func(title string, formatCell func(Cell) string) {
		fmt.Fprintf(&out, "-- %s --\n", title)
		for _, row := range cells {
			for _, c := range row {
				out.WriteString(formatCell(c))
			}
			out.WriteString("|\n")
		}
	}
	writeLayer("glyphs", func(c Cell) string { return c.Glyph })
	writeLayer("backgrounds", func(c Cell) string { return encodeColour(c.BG) })
	writeLayer("foregrounds", func(c Cell) string { return encodeColour(c.FG) })
	out.WriteString("-- colours --\n")
	for i, colour := range colours {
		fmt.Fprintln(&out, selectLegendLetter(i), colour)
	}
	return out.String()
}

// selectLegendLetter returns the letter of the i-th distinct colour. After the ASCII letters and digits it continues
// from U+0100.
func selectLegendLetter(i int) string {
	const letters = ".abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	if i < len(letters) {
		return letters[i : i+1]
	}
	return string(rune('Ā' + i - len(letters)))
}
