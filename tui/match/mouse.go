package match

import (
	"image"
	"time"

	tea "charm.land/bubbletea/v2"

	"infection/world"
)

// maxHeldFireMs is how long a held button fires if the terminal never reports its release.
const maxHeldFireMs = 20000

// mouseDrag is a mouse button that was pressed in the viewport and is still held. The zero value is no drag.
type mouseDrag struct {
	button    tea.MouseButton
	block     world.Pos // the last block that the drag acted on
	startTime time.Time
}

// handleMouse moves the cursor, or the open map's pointer, to the mouse, and then handles msg by the control scheme.
func (c *Controls) handleMouse(msg tea.MouseMsg) (unusedKey rune) {
	cell := image.Pt(msg.Mouse().X, msg.Mouse().Y)
	block, isInViewport := c.frame.renderer.findBlockAt(cell, c.isMapOpen())
	switch playerBlock := c.player.Pos.BlockPos(); {
	case isInViewport && c.isMapOpen():
		c.frame.mapPointer = cell
	case isInViewport:
		c.frame.cursorOffset = block.Add(-playerBlock.X, -playerBlock.Y)
	}
	if c.hasShooterControls() {
		return c.handleShooterMouse(msg, block, isInViewport)
	}
	return c.handleBuilderMouse(msg, block, isInViewport)
}
