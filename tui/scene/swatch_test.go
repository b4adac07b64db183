package scene

import (
	"strings"
	"testing"

	"infection/tui/term"
)

func TestEachLookHasDistinctSwatch(t *testing.T) {
	lookBySnapshot := map[string]string{}
	for _, look := range strings.Fields(`
		suit_ suit_hazmat suit_arctic suit_shadow suit_gold red orange yellow green cyan blue violet pink
		flesh_ flesh_spotted flesh_striped flesh_veined flesh_glowing beam_ beam_red beam_green beam_violet beam_rainbow`) {
		grid := term.NewGrid(SwatchWidth, SwatchHeight)
		DrawSwatch(grid, 0, 0, term.Colours256, look)
		snapshot := renderToEmulator(grid, term.Colours256).FormatSnapshot()
		if duplicate, ok := lookBySnapshot[snapshot]; ok {
			t.Errorf("%s has the same swatch as %s", look, duplicate)
		}
		lookBySnapshot[snapshot] = look
	}
}
