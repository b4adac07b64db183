package tui

import (
	"fmt"
	"image"
	"sync"

	"infection/tui/nav"
	"infection/tui/palette"
	"infection/tui/scene"
	"infection/tui/term"
	"infection/tui/ui"
)

// maxCachedTitles is the entry count at which the next insertion first clears a titleCache.
const maxCachedTitles = 32

// titleCache holds the rendered title art for all sessions, most of which share a few window sizes. It is safe for
// concurrent use.
type titleCache struct {
	mu      sync.Mutex
	entries map[titleKey]titleArt
}

type titleKey struct {
	size    image.Point
	depth   term.ColourDepth
	hasLogo bool
}

// titleArt is the rendered background image of the menus. It is immutable.
type titleArt struct {
	grid       *term.Grid
	menuArea   image.Rectangle // the cells that the art leaves free for a menu
	logoBottom int             // the first row below the logo
}

// getTitleArt returns the art for a window of the given size and depth, and renders it on a cache miss.
func (c *titleCache) getTitleArt(size image.Point, depth term.ColourDepth, hasLogo bool) titleArt {
	key := titleKey{size, depth, hasLogo}
	c.mu.Lock()
	art, ok := c.entries[key]
	c.mu.Unlock()
	if ok {
		return art
	}
	art.grid = term.NewGrid(size.X, size.Y)
	art.menuArea, art.logoBottom = scene.DrawTitle(art.grid, depth, hasLogo)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || len(c.entries) >= maxCachedTitles {
		c.entries = map[titleKey]titleArt{}
	}
	c.entries[key] = art
	return art
}

// menuDrawable is a page in front of the title art.
type menuDrawable struct {
	titleCache *titleCache
	page       ui.RenderedPage
}

func (d menuDrawable) Paint(grid *term.Grid, depth term.ColourDepth) term.ScrollHint {
	// the window has shrunk, but Update has not yet received the new size
	if grid.W < nav.MinColumns || grid.H < nav.MinRows {
		return windowTooSmallDrawable{}.Paint(grid, depth)
	}
	size := image.Pt(grid.W, grid.H)
	art := d.titleCache.getTitleArt(size, depth, true)
	if d.page.Origin.Y < art.logoBottom { // omit the logo, which the page would partly cover
		art = d.titleCache.getTitleArt(size, depth, false)
	}
	grid.Blit(0, 0, art.grid)
	d.page.Paint(grid)
	return term.ScrollHint{}
}

// windowTooSmallDrawable asks the player for a larger window.
type windowTooSmallDrawable struct{}

func (windowTooSmallDrawable) Paint(grid *term.Grid, _ term.ColourDepth) term.ScrollHint {
	grid.Fill(term.NewCell(' ', palette.Text, palette.Background))
	lines := []string{
		"Please enlarge",
		"this window to",
		fmt.Sprintf("%dx%d or more.", nav.MinColumns, nav.MinRows),
		fmt.Sprintf("It is %dx%d.", grid.W, grid.H),
	}
	top := max((grid.H-len(lines))/2, 0)
	for i, line := range lines {
		grid.DrawText(max((grid.W-len(line))/2, 0), top+i, line, palette.Text, palette.Background)
	}
	return term.ScrollHint{}
}
