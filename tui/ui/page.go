package ui

import (
	"cmp"

	"infection/tui/term"
)

// Page describes the contents of one menu or panel. Its owner builds a new Page whenever they change.
type Page struct {
	Title     string
	Width     int    // the width of the contents, in cells; reduced to fit the window
	Header    string // the text above Items
	Items     []Item
	Body      string     // scrolling text, for a page without Items
	HasMore   bool       // lists a shortcut that scrolls Body; set it if Body overflows the window
	Sidebar   string     // the text to the right of Items
	Footer    string     // the text below Items
	Field     *TextField // if not nil, it receives every key but Esc and Tab
	Shortcuts []Item     // the items listed in the page's bottom rows
	Help      string     // the text that the ? key shows

	// DrawOverlay, if not nil, draws on the rendered page. Sidebar starts at x, y; selectedID is Menu.SelectedID.
	DrawOverlay func(grid *term.Grid, x, y int, selectedID string)
}

// Item is a row of a menu, or one of a page's shortcuts.
type Item struct {
	ID         string // identifies the item across versions of a Page, to keep it selected; defaults to Label
	Key        rune   // activates the item even if it is not selected; 0 for none
	Label      string // a shortcut with an empty Label works, but is not listed
	Value      string // the text at the right of the row; shown between arrows if OnChange is set
	Hint       string // shown while the item is selected
	IsHeading  bool   // the row is only text, and cannot be selected
	OnActivate func() // handles Enter, Key and a click; if nil, they call OnChange(1)
	// OnChange handles the left arrow, with a delta of -1, and the right arrow, with 1. It may be nil.
	OnChange func(delta int)
}

// NewHeading returns a menu row that shows text and cannot be selected.
func NewHeading(text string) Item { return Item{Label: text, IsHeading: true} }

// resolveID returns i.ID, or i.Label if that is empty.
func (i Item) resolveID() string { return cmp.Or(i.ID, i.Label) }

// runAction calls OnActivate or, if that is nil, changeValue(1).
func (i Item) runAction() {
	if i.OnActivate != nil {
		i.OnActivate()
	} else {
		i.changeValue(1)
	}
}

func (i Item) changeValue(delta int) {
	if i.OnChange != nil {
		i.OnChange(delta)
	}
}

// CycleOption returns the element of options that is delta positions after current, wrapping at both ends. If current
// is not in options, it counts from index 0.
func CycleOption[T comparable](options []T, current T, delta int) T {
	currentIndex := 0
	for i, option := range options {
		if option == current {
			currentIndex = i
		}
	}
	count := len(options)
	return options[((currentIndex+delta)%count+count)%count]
}
