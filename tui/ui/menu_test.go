package ui

import (
	"fmt"
	"image"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/input"
)

const windowColumns, windowRows = 80, 24

// menuFixture is a page of 40 items below a heading, in a window that is too short to show them all.
type menuFixture struct {
	menu            Menu
	page            Page
	rendered        RenderedPage
	activatedLabels []string
}

func newMenuFixture() *menuFixture {
	f := &menuFixture{page: Page{Title: "Test", Width: 60, Header: "Pick one.", Items: []Item{NewHeading("all items")}}}
	for i := range 40 {
		label := fmt.Sprintf("item %02d", i)
		recordActivation := func() { f.activatedLabels = append(f.activatedLabels, label) }
		f.page.Items = append(f.page.Items, Item{Label: label, Hint: "About " + label, OnActivate: recordActivation})
	}
	f.renderPage()
	return f
}

func (f *menuFixture) renderPage() {
	f.rendered = f.menu.Render(f.page, image.Rect(0, 0, windowColumns, windowRows), "")
}

// sendInput passes each of msgs to the menu, and renders the page after each.
func (f *menuFixture) sendInput(msgs ...tea.Msg) {
	for _, msg := range msgs {
		f.menu.Update(msg, input.QWERTY)
		f.renderPage()
	}
}

// findText returns the window cell at which text first occurs on the rendered page.
func (f *menuFixture) findText(text string) (cell image.Point, found bool) {
	for y := range f.rendered.Grid.H {
		var row []rune
		for _, c := range f.rendered.Grid.Row(y) {
			row = append(row, c.Rune())
		}
		if before, _, ok := strings.Cut(string(row), text); ok {
			return f.rendered.Origin.Add(image.Pt(len([]rune(before)), y)), true
		}
	}
	return image.Point{}, false
}

// clickText sends a left click on text, which must be on the rendered page.
func (f *menuFixture) clickText(t *testing.T, text string) {
	t.Helper()
	cell, found := f.findText(text)
	require.True(t, found, "%q is not on the page", text)
	f.sendInput(tea.MouseClickMsg{X: cell.X, Y: cell.Y, Button: tea.MouseLeft})
}

func newKeyPress(code rune) tea.Msg { return tea.KeyPressMsg{Code: code} }

func TestSelectionSkipsHeadingsAndScrollsIntoView(t *testing.T) {
	f := newMenuFixture()
	f.sendInput(newKeyPress(tea.KeyEnter), newKeyPress(tea.KeyUp), newKeyPress(tea.KeyEnter))
	assert.Equal(t, []string{"item 00", "item 39"}, f.activatedLabels)
	_, found := f.findText("▸ item 39")
	assert.True(t, found, "the selected item is not visible")
	assert.LessOrEqual(t, f.rendered.Grid.H, windowRows)
}

func TestClickActivatesItemInScrolledList(t *testing.T) {
	f := newMenuFixture()
	f.clickText(t, "↓")
	f.clickText(t, "↓")
	f.clickText(t, "item 25")
	assert.Equal(t, []string{"item 25"}, f.activatedLabels)
}

func TestSelectionFollowsItemIDWhenListChanges(t *testing.T) {
	f := newMenuFixture()
	f.sendInput(newKeyPress(tea.KeyDown), newKeyPress(tea.KeyDown))
	f.page.Items = f.page.Items[2:]
	f.renderPage()
	assert.Equal(t, "item 02", f.menu.SelectedID())
}

func TestTypingReplacesSuggestionUpToMaxRunes(t *testing.T) {
	f := newMenuFixture()
	var submitted string
	f.page = Page{Width: 30, Field: NewTextField("> ", "ada", 5, func(text string) { submitted = text })}
	f.renderPage()
	f.sendInput(tea.KeyPressMsg{Code: 'b', Text: "b"}, tea.PasteMsg{Content: "obbington"}, newKeyPress(tea.KeyEnter))
	assert.Equal(t, "bobbi", submitted)
}

func BenchmarkRenderMenu(b *testing.B) {
	f := newMenuFixture()
	for b.Loop() {
		f.sendInput(newKeyPress(tea.KeyDown))
	}
}
