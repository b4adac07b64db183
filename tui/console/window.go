package console

import (
	"time"
)

// Size is a window's size in cells, as the client reports it.
type Size struct {
	W int `json:"W"`
	H int `json:"H"`
}

// The maximum size that is drawn, in cells.
const (
	MaxWidth  = 400
	MaxHeight = 120
)

// minResizeInterval throttles resizes, since each costs a layout and a full redraw.
const minResizeInterval = 100 * time.Millisecond

// applyDefaultsAndLimits returns s limited to MaxWidth×MaxHeight. A dimension that is not positive defaults to that of
// 80×24.
func (s Size) applyDefaultsAndLimits() Size {
	if s.W <= 0 {
		s.W = 80
	}
	if s.H <= 0 {
		s.H = 24
	}
	return Size{min(s.W, MaxWidth), min(s.H, MaxHeight)}
}

// resizeMsg makes recoveringModel read the latest window size.
type resizeMsg struct{}

// queueResize sends a resizeMsg without blocking, unless one is already waiting for Update.
func (c *Console) queueResize(Size) {
	if !c.isResizeQueued.Swap(true) {
		go c.Send(resizeMsg{})
	}
}

// consumeWindowSize returns the latest window size, and lets the next change queue another resizeMsg.
func (c *Console) consumeWindowSize() Size {
	c.isResizeQueued.Store(false)
	return c.windowSize.ConsumeSize()
}
