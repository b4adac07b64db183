package match

import (
	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/world"
)

// handleShooterKey handles an action key of modeui.ShooterControls. A repeat of M or of an unused key is dropped.
func (c *Controls) handleShooterKey(key rune, isRepeat bool) (unusedKey rune) {
	switch {
	case key == tea.KeyEnter:
		c.sendCommand(game.Command{Op: game.OpRejoin})
	case key == 'f':
		c.sendCommand(game.Command{Op: game.OpFireAtNearest})
	case key == 'q':
		c.sendCommandAtCursor(game.OpFire)
	case key == 'e':
		c.sendCommandAtCursor(game.OpPlaceBlock)
	case key >= '1' && key <= '9':
		c.sendCommand(game.Command{Op: game.OpSelectWeapon, Index: uint8(key - '1')})
	case isRepeat:
	case key == 'm':
		c.toggleMap()
	default:
		return key
	}
	return 0
}

// handleShooterMouse handles msg for modeui.ShooterControls. block is under the mouse if isInViewport.
func (c *Controls) handleShooterMouse(msg tea.MouseMsg, block world.Pos, isInViewport bool) (unusedKey rune) {
	mouse := msg.Mouse()
	_, isClick := msg.(tea.MouseClickMsg)
	_, isRelease := msg.(tea.MouseReleaseMsg)
	switch {
	case mouse.Button == tea.MouseWheelUp:
		c.sendCommand(game.Command{Op: game.OpSelectWeapon, Direction: -1})
	case mouse.Button == tea.MouseWheelDown:
		c.sendCommand(game.Command{Op: game.OpSelectWeapon, Direction: 1})
	case isRelease || mouse.Button == tea.MouseNone:
		if c.drag.button == tea.MouseLeft { // fire for 1 ms more, so that a click within one tick still fires
			c.sendCommand(game.Command{Op: game.OpFire, Pos: c.drag.block, DurationMs: 1})
		}
		c.drag = mouseDrag{}
	case isClick && !isInViewport:
		return c.handleShooterKey(c.findClickedKey(c.view, mouse), false)
	case isClick && c.player.IsEliminated:
		c.sendCommand(game.Command{Op: game.OpRejoin})
	case !isInViewport || c.isMapOpen() || !isClick && c.drag.button == tea.MouseNone:
		// Ignore everything but a click in the world and the drag that it started.
	case mouse.Button == tea.MouseLeft:
		c.drag = mouseDrag{button: mouse.Button, block: block}
		c.sendCommand(game.Command{Op: game.OpFire, Pos: block, DurationMs: maxHeldFireMs})
	default:
		c.drag = mouseDrag{button: mouse.Button, block: block}
		c.sendCommand(game.Command{Op: game.OpPlaceBlock, Pos: block})
	}
	return 0
}
