package match

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/game/rules"
	"infection/tui/hud"
	"infection/world"
)

const (
	// maxKeyRepeatInterval is the longest interval at which a second press of F counts as the key's auto-repeat.
	maxKeyRepeatInterval = 100 * time.Millisecond
	// minFireDuration is the minimum time for which a click fires the beam, even if the button is released sooner.
	minFireDuration = 400 * time.Millisecond
	// maxDragSteps is the largest Manhattan distance, in blocks, between two mouse reports that a drag interpolates.
	maxDragSteps = 8
)

// handleBuilderKey handles an action key of modeui.BuilderControls. If isRepeat, it ignores every key except F, E, V
// and, for a virus player, X.
func (c *Controls) handleBuilderKey(key rune, isRepeat bool) (unusedKey rune) {
	switch {
	case key == 'f':
		c.sendPrimaryAction(isRepeat)
	case key == 'e':
		c.useSelectedTool()
	case key == 'v':
		c.sendCommandAtCursor(game.OpLash)
	case key == 'x' && c.player.Side == rules.Virus:
		c.sendCommandAtCursor(game.OpRemove)
	case !isRepeat:
		return c.handleNonRepeatingKey(key)
	}
	return 0
}

// handleNonRepeatingKey handles the keys of modeui.BuilderControls that ignore auto-repeat. It returns any other key.
func (c *Controls) handleNonRepeatingKey(key rune) (unusedKey rune) {
	switch key {
	case 'q':
		c.sendCommandAtCursor(game.OpUseAbility)
	case 'r':
		c.sendCommand(game.Command{Op: game.OpRecall})
		if c.movement.IsFloating {
			c.frame.cursorOffset = world.Pos{}
		}
	case 'g':
		c.sendCommandAtCursor(game.OpSetRallyFlag)
	case 'c':
		c.sendCommand(game.Command{Op: game.OpCancelJobs})
	case 'm':
		c.toggleMap()
	case '1', '2', '3', '4', '5', '6', '7', '8', '9', '0':
		slot := int(key-'0'+9) % 10 // 1 selects slot 0, and 0 selects slot 9
		if slot < hud.CountTools(c.view.Rules, c.player.Side) {
			c.frame.hudState.SelectedSlot = slot
			c.frame.hudState.PendingKey = 0
		}
	default:
		return key
	}
	return 0
}

// sendPrimaryAction sends the F key's OpClick command at the cursor. It marks an auto-repeat as a drag if the player is
// a virus or the cursor is on a spawner, so that a held key does not toggle the spawner repeatedly.
func (c *Controls) sendPrimaryAction(isRepeat bool) {
	isRepeat = isRepeat || time.Since(c.lastActionTime) < maxKeyRepeatInterval
	c.lastActionTime = time.Now()
	cursor := c.computeCursorBlock()
	isDrag := isRepeat && (c.player.Side == rules.Virus || c.view.ResolveClick(c.player, cursor) == game.OpToggleSpawner)
	c.sendCommand(game.Command{Op: game.OpClick, Pos: cursor, On: isDrag})
}

func (c *Controls) lookupSelectedTool() hud.Tool {
	return hud.LookupTool(c.view.Rules, c.player, c.frame.hudState.SelectedSlot)
}

// useSelectedTool sends the selected tool's command at the cursor. If it orders a building that is affordable and
// placeable, it selects slot 0, because the preview would turn red and hide the construction. If it orders a unit and
// the player has no rally flag, it shows a notice.
func (c *Controls) useSelectedTool() {
	tool := c.lookupSelectedTool()
	command := game.Command{Op: tool.Op, Pos: c.computeCursorBlock()}
	if item := tool.ItemDef; item != nil {
		command.Item = item.ID
		if item.Role == rules.RoleUnit && !c.player.HasRallyFlag {
			c.ShowNotice("Units go to your rally flag: plant it with G, here or on the map (M).")
		}
		if item.Role == rules.RoleBuilding && c.player.CheckCost(tool.Cost) == "" {
			if _, rejectReason := c.view.FindBuildPosition(c.player, item, command.Pos); rejectReason == "" {
				c.frame.hudState.SelectedSlot = 0
			}
		}
	}
	c.sendCommand(command)
}

// handleBuilderMouse handles msg for modeui.BuilderControls. block is under the mouse if isInViewport.
func (c *Controls) handleBuilderMouse(msg tea.MouseMsg, block world.Pos, isInViewport bool) (unusedKey rune) {
	mouse := msg.Mouse()
	switch msg.(type) {
	case tea.MouseWheelMsg:
		c.cycleSelectedSlot(mouse.Button)
	case tea.MouseReleaseMsg:
		c.endDragAndFiring()
	case tea.MouseMotionMsg:
		if mouse.Button == tea.MouseNone {
			c.endDragAndFiring() // the button was released outside the window
		} else if isInViewport {
			c.extendDrag(block)
		}
	case tea.MouseClickMsg:
		if !isInViewport {
			return c.handleHUDClick(c.findClickedKey(c.view, mouse))
		}
		c.handleViewportClick(mouse.Button, block)
	}
	return 0
}

// cycleSelectedSlot selects the previous slot if wheelButton is tea.MouseWheelUp, and otherwise the next, wrapping
// around.
func (c *Controls) cycleSelectedSlot(wheelButton tea.MouseButton) {
	slotCount := hud.CountTools(c.view.Rules, c.player.Side)
	delta := 1
	if wheelButton == tea.MouseWheelUp {
		delta = -1
	}
	c.frame.hudState.SelectedSlot = (c.frame.hudState.SelectedSlot + delta + slotCount) % slotCount
}

// handleHUDClick handles a click on the HUD's button for key. An action that needs a target becomes pending until the
// next click in the viewport, and a second click on its button cancels it. Other keys go to handleActionKey.
func (c *Controls) handleHUDClick(key rune) (unusedKey rune) {
	effect := c.player.ResolveClass(c.view.Rules).Ability.Effect
	needsTarget := key == 'g' || key == 'q' && (effect == rules.EffectThrow || effect == rules.EffectCrust)
	switch {
	case key == c.frame.hudState.PendingKey:
		c.frame.hudState.PendingKey = 0
	case needsTarget:
		c.frame.hudState.PendingKey = key
	default:
		return c.handleActionKey(key, false)
	}
	return 0
}

// handleViewportClick handles a press of button on block, in the world or on the open map.
func (c *Controls) handleViewportClick(button tea.MouseButton, block world.Pos) {
	pendingKey := c.frame.hudState.PendingKey
	switch {
	case c.isMapOpen():
		c.setFlagOrPanToMapPointer(button == tea.MouseRight || pendingKey == 'g' || !c.movement.IsFloating)
	case pendingKey != 0:
		c.frame.hudState.PendingKey = 0
		if button == tea.MouseLeft {
			c.handleNonRepeatingKey(pendingKey)
		}
	case button == tea.MouseLeft:
		c.drag = mouseDrag{button, block, time.Now()}
		c.sendCommand(game.Command{Op: game.OpClick, Pos: block, DurationMs: maxHeldFireMs})
	case button == tea.MouseRight:
		if c.lookupSelectedTool().ItemDef == nil { // a building or unit is ordered once per press, so it starts no drag
			c.drag = mouseDrag{button, block, time.Now()}
		}
		c.useSelectedTool()
	case c.movement.IsFloating:
		c.panCameraTo(block)
	}
}

// extendDrag repeats the dragged button's command on every block from the drag's last block to target, because the
// terminal skips blocks when the mouse moves fast. If target is over maxDragSteps blocks away, it acts only on target.
func (c *Controls) extendDrag(target world.Pos) {
	drag := &c.drag
	if drag.button == tea.MouseNone {
		return
	}
	tool := c.lookupSelectedTool()
	if drag.block.ManhattanDistance(target) > maxDragSteps {
		drag.block = target.Add(1, 0)
	}
	for drag.block != target {
		if dx, dy := target.X-drag.block.X, target.Y-drag.block.Y; world.Abs(dx) > world.Abs(dy) {
			drag.block.X += world.Sign(dx)
		} else {
			drag.block.Y += world.Sign(dy)
		}
		if drag.button == tea.MouseLeft {
			c.sendCommand(game.Command{Op: game.OpClick, Pos: drag.block, On: true, DurationMs: maxHeldFireMs})
		} else if tool.ItemDef == nil {
			c.sendCommand(game.Command{Op: tool.Op, Pos: drag.block})
		}
	}
}

// endDragAndFiring ends the drag, if any. After a left-button drag, unless c.movement.IsFloating, it stops the beam or
// lets it fire for the rest of minFireDuration.
func (c *Controls) endDragAndFiring() {
	drag := c.drag
	c.drag = mouseDrag{}
	if drag.button != tea.MouseLeft || c.movement.IsFloating {
		return
	}
	remaining := minFireDuration - time.Since(drag.startTime)
	if remaining > time.Millisecond && c.view.ResolveClick(c.player, drag.block) == game.OpFire {
		c.sendCommand(game.Command{Op: game.OpFire, Pos: drag.block, DurationMs: uint16(remaining.Milliseconds())})
	} else {
		c.sendCommand(game.Command{Op: game.OpStopFiring})
	}
}
