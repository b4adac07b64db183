package ui

import (
	"cmp"
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"infection/tui/palette"
	"infection/tui/term"
)

// RenderedPage is the cells of a Page and their position in the window. It is immutable, so the renderer's goroutine
// may read it. The zero value is no page.
type RenderedPage struct {
	Origin image.Point
	Grid   *term.Grid
}

// Paint copies p to grid at p.Origin. It does nothing for the zero RenderedPage.
func (p RenderedPage) Paint(grid *term.Grid) {
	if p.Grid != nil {
		grid.Blit(p.Origin.X, p.Origin.Y, p.Grid)
	}
}

// Sizes in cells.
const (
	marginX          = 2 // the columns of border and padding at each side of a page's contents
	marginY          = 1 // the rows of border above and below a page's contents
	sidebarGap       = 2
	scrollArrowWidth = 2
	maxHintRows      = 2 // the maximum number of rows reserved for the hint
)

// Render makes page the menu's current page, and renders it centred in area. A notice that is not empty replaces the
// selected item's hint.
func (m *Menu) Render(page Page, area image.Rectangle, notice string) RenderedPage {
	m.setPage(page)
	m.hitAreas = nil
	width := min(page.Width, area.Dx()-2*marginX)
	header := wrapText(page.Header, width)
	if len(header) > 0 && (len(page.Items) > 0 || page.Body != "" || page.Field != nil) {
		header = append(header, "")
	}
	footer := m.renderFooter(width, notice)
	shortcuts := m.renderShortcuts(width)
	shortcutAreaCount := len(m.hitAreas)
	sidebarWidth := lipgloss.Width(page.Sidebar)
	listWidth := width
	if page.Sidebar != "" {
		listWidth -= sidebarWidth + sidebarGap
	}
	maxListRows := max(area.Dy()-2*marginY-len(header)-len(footer)-len(shortcuts), 1)
	list, selectedRow := m.renderList(listWidth, maxListRows)

	grid := renderBox(page.Title, slices.Concat(header, list, footer, shortcuts), width)
	listTop := marginY + len(header)
	if selectedRow != noIndex {
		highlightRow(grid, listTop+selectedRow, listWidth)
	}
	if page.DrawOverlay != nil {
		page.DrawOverlay(grid, grid.W-marginX-sidebarWidth, listTop, m.SelectedID())
	}

	origin := area.Min.Add(image.Pt(area.Dx()-grid.W, max(area.Dy()-grid.H, 0)).Div(2))
	m.bounds = image.Rect(0, 0, grid.W, grid.H).Add(origin)
	translateHitAreas(m.hitAreas[:shortcutAreaCount], origin.Add(image.Pt(marginX, grid.H-marginY-len(shortcuts))))
	translateHitAreas(m.hitAreas[shortcutAreaCount:], origin.Add(image.Pt(marginX, listTop)))
	return RenderedPage{origin, grid}
}

// translateHitAreas converts areas to window cells, given the window position of the section that they belong to.
func translateHitAreas(areas []hitArea, sectionOrigin image.Point) {
	for i := range areas {
		areas[i].bounds = areas[i].bounds.Add(sectionOrigin)
	}
}

// renderBox returns a new grid with lines, which are at most width cells wide, inside a border with title in its top
// edge.
func renderBox(title string, lines []string, width int) *term.Grid {
	grid := term.NewGrid(width+2*marginX, len(lines)+2*marginY)
	grid.Fill(term.NewCell(' ', palette.Text, palette.Panel))
	grid.DrawStyledText(marginX, marginY, JoinLines(lines...), palette.Text, palette.Panel)
	drawBorder(grid)
	if title != "" {
		grid.DrawText(marginX, 0, " "+title+" ", palette.Human, palette.Panel)
	}
	return grid
}

// drawBorder draws a rounded border on grid's outermost cells. A Lip Gloss border would measure every line again, which
// would dominate a page's rendering time.
func drawBorder(grid *term.Grid) {
	fillRect := func(x, y, width, height int, glyph rune) {
		grid.FillRect(x, y, width, height, term.NewCell(glyph, palette.Border, palette.Panel))
	}
	right, bottom := grid.W-1, grid.H-1
	fillRect(0, 0, 1, grid.H, '│')
	fillRect(right, 0, 1, grid.H, '│')
	fillRect(0, 0, grid.W, 1, '─')
	fillRect(0, bottom, grid.W, 1, '─')
	for i, corner := range []rune("╭╮╰╯") {
		fillRect(i%2*right, i/2*bottom, 1, 1, corner)
	}
}

// highlightRow sets the selection's background on row y, across listWidth cells and one more at each end.
func highlightRow(grid *term.Grid, y, listWidth int) {
	for x := marginX - 1; x <= marginX+listWidth; x++ {
		grid.Set(x, y, grid.At(x, y).WithBG(palette.Raised))
	}
}

// renderFooter returns the lines of the page's Footer, its text field, and notice or else the selected item's hint.
// It reserves rows for the longest hint, so that the page's height does not change with the selection.
func (m *Menu) renderFooter(width int, notice string) []string {
	lines := wrapText(m.page.Footer, width)
	if len(lines) > 0 {
		lines = slices.Insert(lines, 0, "")
	}
	if m.page.Field != nil {
		lines = append(lines, m.page.Field.renderLine(width))
	}
	reservedRows := estimateHintRowCount(m.page.Items, width)
	if reservedRows > 0 {
		lines = append(lines, "")
	}
	var hint []string
	if notice != "" {
		hint = wrapText(Colourize(palette.Warning, notice), width)
	} else if item, _ := m.getSelectedItem(); item.Hint != "" {
		hint = wrapText(DimText(item.Hint), width)
	}
	padding := make([]string, max(max(reservedRows, 1)-len(hint), 0))
	return slices.Concat(lines, hint, padding)
}

// estimateHintRowCount estimates the rows that the longest hint of items needs at width, up to maxHintRows.
func estimateHintRowCount(items []Item, width int) int {
	rowCount := 0
	for _, item := range items {
		if item.Hint != "" {
			rowCount = max(rowCount, min(1+(len(item.Hint)-1)/width, maxHintRows))
		}
	}
	return rowCount
}

// renderList returns at most maxRows lines of the page's items or body, next to its sidebar, and updates the scroll
// offset and the hit areas. selectedRow is the index in lines of the selected item, or noIndex.
func (m *Menu) renderList(width, maxRows int) (lines []string, selectedRow int) {
	textWidth := width - scrollArrowWidth
	bodyLines := wrapText(m.page.Body, textWidth)
	items := m.page.Items
	rowCount := len(bodyLines) + len(items)
	m.visibleRowCount = min(rowCount, maxRows)
	m.updateScrollOffset(rowCount)
	selectedRow = noIndex
	for row := range m.visibleRowCount {
		index := m.scrollOffset + row
		var line string
		if len(items) == 0 {
			line = bodyLines[index]
		} else {
			line = m.renderItem(index, row, textWidth)
			if index == m.selectedIndex && !items[index].IsHeading {
				selectedRow = row
			}
		}
		arrow := "  "
		if row == 0 && index > 0 {
			arrow = " ↑"
			m.addScrollHitArea(width, row, -m.visibleRowCount)
		} else if row == m.visibleRowCount-1 && index < rowCount-1 {
			arrow = " ↓"
			m.addScrollHitArea(width, row, m.visibleRowCount)
		}
		lines = append(lines, FitWidth(line, textWidth)+DimText(arrow))
	}
	if m.page.Sidebar != "" {
		list := cmp.Or(JoinLines(lines...), FitWidth("", width))
		lines = strings.Split(JoinHorizontal(list, strings.Repeat(" ", sidebarGap), m.page.Sidebar), "\n")
	}
	return lines[:min(len(lines), maxRows)], selectedRow
}

// updateScrollOffset scrolls the selected item into view, and clamps the offset to a list of rowCount rows.
func (m *Menu) updateScrollOffset(rowCount int) {
	if _, ok := m.getSelectedItem(); ok {
		contextRows := min(1, (m.visibleRowCount-1)/2) // a scroll margin, which keeps a heading above the item visible
		minOffset := m.selectedIndex + contextRows - m.visibleRowCount + 1
		m.scrollOffset = min(max(m.scrollOffset, minOffset), m.selectedIndex-contextRows)
	}
	m.scrollOffset = max(min(m.scrollOffset, rowCount-m.visibleRowCount), 0)
}

// addScrollHitArea makes a click on the arrow at the end of row move the selection by delta rows.
func (m *Menu) addScrollHitArea(listWidth, row, delta int) {
	bounds := image.Rect(listWidth-1, row, listWidth+1, row+1)
	m.hitAreas = append(m.hitAreas, hitArea{bounds, noIndex, func() { m.moveSelectionOrScroll(delta) }})
}

// renderItem returns the line of the item at index, in width cells, and adds its hit areas on the given row.
func (m *Menu) renderItem(index, row, width int) string {
	const markerWidth = 2
	item := m.page.Items[index]
	if item.IsHeading {
		return item.Label
	}
	marker := "  "
	if index == m.selectedIndex {
		marker = Colourize(palette.Human, "▸ ")
	}
	value := item.Value
	if item.OnChange != nil {
		value = DimText("‹ ") + value + DimText(" ›")
		valueX := width - lipgloss.Width(value)
		m.hitAreas = append(m.hitAreas,
			hitArea{image.Rect(valueX-1, row, valueX+2, row+1), index, func() { item.changeValue(-1) }},
			hitArea{image.Rect(width-2, row, width+1, row+1), index, func() { item.changeValue(1) }})
	} else if value == "" && item.Key != 0 {
		value = Colourize(palette.Faint, FormatKey(item.Key))
	}
	m.hitAreas = append(m.hitAreas, hitArea{image.Rect(0, row, width+1, row+1), index, item.runAction})
	return marker + FitWidth(item.Label, max(width-markerWidth-lipgloss.Width(value), 0)) + value
}

// renderShortcuts returns the lines that list each shortcut's key and label, wrapped to width, and adds their hit
// areas.
func (m *Menu) renderShortcuts(width int) []string {
	const separator = "  "
	lines := []string{""}
	x := 0
	for _, shortcut := range m.listAllShortcuts() {
		if shortcut.Label == "" {
			continue
		}
		text := Colourize(palette.Gold, FormatKey(shortcut.Key)) + " " + DimText(shortcut.Label)
		textWidth := lipgloss.Width(text)
		if x+textWidth > width {
			lines = append(lines, "")
			x = 0
		}
		row := len(lines) - 1
		m.hitAreas = append(m.hitAreas, hitArea{image.Rect(x, row, x+textWidth, row+1), noIndex, shortcut.runAction})
		lines[row] += text + separator
		x += textWidth + len(separator)
	}
	return lines
}

// listAllShortcuts returns the built-in shortcuts that apply, for scrolling and Enter, followed by the page's own.
func (m *Menu) listAllShortcuts() []Item {
	shortcuts := make([]Item, 0, 2+len(m.page.Shortcuts))
	if m.page.HasMore {
		scrollDown := func() { m.moveSelectionOrScroll(m.visibleRowCount) }
		shortcuts = append(shortcuts, Item{Key: tea.KeyDown, Label: "more", OnActivate: scrollDown})
	}
	if m.page.Field != nil {
		shortcuts = append(shortcuts, Item{Key: tea.KeyEnter, Label: "ok", OnActivate: m.page.Field.submitText})
	} else if item, ok := m.getSelectedItem(); ok {
		shortcuts = append(shortcuts, Item{Key: tea.KeyEnter, Label: "choose", OnActivate: item.runAction})
	}
	return append(shortcuts, m.page.Shortcuts...)
}
