package ui

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"infection/tui/input"
)

// Menu is the state of a screen that persists across versions of its Page: the selection, the scroll position and the
// clickable areas of the last Render. The zero value is ready to use.
type Menu struct {
	page            Page
	selectedIndex   int // the index of the selected item in page.Items
	scrollOffset    int // the index of the first visible row of page.Items or page.Body
	visibleRowCount int
	hitAreas        []hitArea
	bounds          image.Rectangle // the rectangle of the page and its border, in window cells
}

// noIndex is the index that means no item or no row.
const noIndex = -1

// hitArea is a rectangle of window cells that responds to a left click.
type hitArea struct {
	bounds    image.Rectangle
	itemIndex int // the item that the click selects, or noIndex
	onClick   func()
}

// Contains reports whether the window cell at x, y lies on the page, including its border.
func (m *Menu) Contains(x, y int) bool { return image.Pt(x, y).In(m.bounds) }

// SelectedID returns the ID of the selected item, which defaults to its Label, or "" if no item is selected.
func (m *Menu) SelectedID() string {
	item, _ := m.getSelectedItem()
	return item.resolveID()
}

// setPage replaces m.page. The selection moves to the item of page with the same ID, or else keeps its index, clamped
// to page.Items and moved past any heading.
func (m *Menu) setPage(page Page) {
	if previous, ok := m.getSelectedItem(); ok {
		isSameItem := func(item Item) bool { return !item.IsHeading && item.resolveID() == previous.resolveID() }
		if index := slices.IndexFunc(page.Items, isSameItem); index >= 0 {
			m.selectedIndex = index
		}
	}
	m.page = page
	m.selectedIndex = max(min(m.selectedIndex, len(page.Items)-1), 0)
	if _, ok := m.getSelectedItem(); !ok && len(page.Items) > 0 {
		m.moveSelectionOrScroll(1)
	}
}

// getSelectedItem returns the item at selectedIndex, or false if there is none or it is a heading.
func (m *Menu) getSelectedItem() (Item, bool) {
	if m.selectedIndex >= len(m.page.Items) || m.page.Items[m.selectedIndex].IsHeading {
		return Item{}, false
	}
	return m.page.Items[m.selectedIndex], true
}

// moveSelectionOrScroll moves the selection by delta rows, skipping headings. A move of one row wraps at the ends, and
// a longer one stops there. On a page without items it scrolls the body.
func (m *Menu) moveSelectionOrScroll(delta int) {
	count := len(m.page.Items)
	if count == 0 {
		m.scrollOffset += delta
		return
	}
	step := 1
	if delta < 0 {
		step = count - 1 // adding count-1 modulo count moves back by one item
	}
	if delta < -1 || delta > 1 { // start one step before the target, which the loop then tries first
		targetIndex := min(max(m.selectedIndex+delta, 0), count-1)
		m.selectedIndex = (targetIndex - step + count) % count
	}
	for range count {
		m.selectedIndex = (m.selectedIndex + step) % count
		if !m.page.Items[m.selectedIndex].IsHeading {
			return
		}
	}
}

// Update handles a key, paste or mouse message, and reports whether the page may have changed. layout determines
// which keys act as W, A, S and D.
func (m *Menu) Update(msg tea.Msg, layout input.Layout) bool {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return m.handleKey(msg, layout)
	case tea.PasteMsg:
		if m.page.Field != nil {
			m.page.Field.handleInput(msg)
			return true
		}
	case tea.MouseWheelMsg:
		if msg.Button == tea.MouseWheelUp {
			m.moveSelectionOrScroll(-1)
		} else {
			m.moveSelectionOrScroll(1)
		}
		return true
	case tea.MouseClickMsg:
		return msg.Button == tea.MouseLeft && m.handleClick(image.Pt(msg.X, msg.Y))
	}
	return false
}

// handleClick selects the item of the first hit area that contains cell, if it has one, and calls the area's onClick.
// It reports whether any area contains cell.
func (m *Menu) handleClick(cell image.Point) bool {
	for _, area := range m.hitAreas {
		if cell.In(area.bounds) {
			if area.itemIndex != noIndex {
				m.selectedIndex = area.itemIndex
			}
			area.onClick()
			return true
		}
	}
	return false
}

// handleKey passes msg to the text field, then to the items' keys, then to navigation. It reports whether one of them
// handled it.
func (m *Menu) handleKey(msg tea.KeyPressMsg, layout input.Layout) bool {
	key := input.QWERTY.ToQWERTY(msg.Key())
	if msg.Text == "?" {
		key = '?'
	}
	if m.page.Field != nil && key != tea.KeyEscape && key != tea.KeyTab {
		m.page.Field.handleInput(msg)
		return true
	}
	for _, item := range slices.Concat(m.page.Items, m.page.Shortcuts) {
		if item.Key == key && key != 0 && !msg.IsRepeat {
			item.runAction()
			return true
		}
	}
	return m.handleNavigationKey(layout.ToQWERTY(msg.Key()))
}

// handleNavigationKey moves the selection, or activates or changes the selected item. It reports whether key is a
// navigation key.
func (m *Menu) handleNavigationKey(key rune) bool {
	item, _ := m.getSelectedItem()
	switch key {
	case tea.KeyUp, 'w':
		m.moveSelectionOrScroll(-1)
	case tea.KeyDown, 's':
		m.moveSelectionOrScroll(1)
	case tea.KeyPgUp:
		m.moveSelectionOrScroll(-m.visibleRowCount)
	case tea.KeyPgDown:
		m.moveSelectionOrScroll(m.visibleRowCount)
	case tea.KeyLeft, 'a':
		item.changeValue(-1)
	case tea.KeyRight, 'd':
		item.changeValue(1)
	case tea.KeyEnter:
		item.runAction()
	default:
		return false
	}
	return true
}
