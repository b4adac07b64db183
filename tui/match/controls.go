package match

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/game/rules"
	"infection/tui/hud"
	"infection/tui/input"
	"infection/tui/modeui"
	"infection/world"
)

// Controls translates one player's input to commands, by the modeui.ControlScheme of the match's mode.
type Controls struct {
	screen
	sendCommand func(game.Command)
	movement    input.MovementTracker

	// view and player are read once at the start of each Update.
	view   *game.View
	player *game.Player

	lastActionTime time.Time // when the action key, F, was last pressed
	drag           mouseDrag
	// the position in the last OpPan command that an arrow key sent; panTick is that command's tick
	panTarget world.Pos
	panTick   game.Ticks
}

// NewControls returns the controls of the player with playerID, which pass their commands to sendCommand.
func NewControls(renderer *FrameRenderer, playerID game.PlayerID, sendCommand func(game.Command)) *Controls {
	frame := Frame{
		renderer: renderer, hudState: hud.State{PlayerID: playerID},
		cursorOffset: world.Pos{X: 2}, hasCursor: true, isFollowing: true,
	}
	return &Controls{screen: screen{frame: frame}, sendCommand: sendCommand}
}

// Configure applies options. A change of options.Glide releases all held inputs.
func (c *Controls) Configure(options Options) {
	if options.Glide != c.movement.IsGlideEnabled {
		c.ReleaseInputs()
	}
	if options.HasKeyReleases && !c.movement.HasKeyReleases() {
		c.sendMovement(c.movement.HandleOtherRelease(time.Now()))
	}
	c.movement.IsGlideEnabled = options.Glide
	c.frame.hudState.KeyboardLayout = options.Layout
	c.frame.hudState.IsTutorial = options.IsTutorial
	c.frame.showsTips = options.ShowsTips && !options.IsTutorial
}

// ReleaseInputs stops the movement and the firing that held keys and mouse buttons have started.
func (c *Controls) ReleaseInputs() {
	c.sendMovement(c.movement.Stop())
	if c.drag.button != tea.MouseNone {
		c.drag = mouseDrag{}
		c.sendCommand(game.Command{Op: game.OpStopFiring})
	}
}

// Update handles a key, mouse or focus message. It returns a pressed key or clicked button that the controls do not
// use, such as Esc, and otherwise 0. It ignores msg until the player is in the View.
func (c *Controls) Update(msg tea.Msg) (unusedKey rune) {
	playerID := c.frame.hudState.PlayerID
	c.view = c.View()
	if c.view == nil || c.view.FindPlayerInfo(playerID) == nil {
		return 0
	}
	c.player = c.view.FindPlayer(playerID)
	isFloating := c.player.Side == rules.Virus || c.player.IsEliminated || c.view.Mode.Info().HasCellBodies
	if isFloating != c.movement.IsFloating {
		c.ReleaseInputs()
		c.movement.IsFloating = isFloating
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return c.handleKeyPress(msg)
	case tea.KeyReleaseMsg:
		c.handleKeyRelease(msg)
	case tea.BlurMsg:
		c.ReleaseInputs()
	case tea.MouseMsg:
		return c.handleMouse(msg)
	}
	return 0
}

func (c *Controls) handleKeyPress(msg tea.KeyPressMsg) (unusedKey rune) {
	key := c.translateToQWERTY(msg.Key())
	if direction, ok := parseMovementKey(key); ok {
		c.sendMovement(c.movement.HandlePress(time.Now(), direction))
		return 0
	}
	// Only a player with a body keeps moving during an action: a moving camera would move the cursor off its target.
	if c.player.BodyID != 0 {
		c.sendMovement(c.movement.HandleActionKey(time.Now()))
	}
	return c.handleActionKey(key, msg.IsRepeat)
}

func (c *Controls) handleKeyRelease(msg tea.KeyReleaseMsg) {
	if direction, ok := parseMovementKey(c.frame.hudState.KeyboardLayout.ToQWERTY(msg.Key())); ok {
		c.sendMovement(c.movement.HandleRelease(time.Now(), direction))
	} else {
		c.sendMovement(c.movement.HandleOtherRelease(time.Now()))
	}
}

// sendMovement sends an OpRun or OpMoveVertical command for each of axisCommands.
func (c *Controls) sendMovement(axisCommands []input.AxisCommand) {
	for _, axisCommand := range axisCommands {
		op := game.OpRun
		if axisCommand.IsVertical {
			op = game.OpMoveVertical
		}
		c.sendCommand(game.Command{
			Op:         op,
			Direction:  axisCommand.Sign,
			DurationMs: uint16(axisCommand.Duration.Milliseconds()),
			On:         axisCommand.UntilLanding,
		})
	}
}

// sendCommandAtCursor sends the command op, aimed at the block under the cursor.
func (c *Controls) sendCommandAtCursor(op game.Op) {
	c.sendCommand(game.Command{Op: op, Pos: c.computeCursorBlock()})
}

func (c *Controls) computeCursorBlock() world.Pos {
	return offsetPlayerBlock(c.player, c.frame.cursorOffset)
}

func (c *Controls) hasShooterControls() bool {
	return modeui.Lookup(c.view.Mode).Controls == modeui.ShooterControls
}

// handleActionKey dispatches a non-movement key to the open map, then to cursor movement, then to the control scheme.
func (c *Controls) handleActionKey(key rune, isRepeat bool) (unusedKey rune) {
	if c.isMapOpen() && c.handleMapKey(key) {
		return 0
	}
	if delta, ok := parseArrowKey(key); ok {
		c.moveCursorOrPan(delta)
		return 0
	}
	if c.hasShooterControls() {
		return c.handleShooterKey(key, isRepeat)
	}
	return c.handleBuilderKey(key, isRepeat)
}

// moveCursorOrPan moves the cursor by delta blocks, but not off the map, and at most a third of the viewport's size
// from the player. At that limit it pans the camera instead, if c.movement.IsFloating with builder controls.
func (c *Controls) moveCursorOrPan(delta world.Pos) {
	viewport := c.Viewport()
	offset := c.frame.cursorOffset.Add(delta.X, delta.Y)
	exceedsRangeX := world.Abs(offset.X) > viewport.Dx()/(3*cellsPerBlock) && offset.X*delta.X > 0
	exceedsRangeY := world.Abs(offset.Y) > viewport.Dy()/3 && offset.Y*delta.Y > 0
	leavesMap := !c.view.Map.Contains(offsetPlayerBlock(c.player, offset)) && c.view.Map.Contains(c.computeCursorBlock())
	switch {
	case leavesMap:
	case !exceedsRangeX && !exceedsRangeY:
		c.frame.cursorOffset = offset
	case c.movement.IsFloating && !c.hasShooterControls():
		if c.panTick != c.view.Tick { // within one tick, deltas accumulate in panTarget
			c.panTarget = c.player.Pos.BlockPos()
			c.panTick = c.view.Tick
		}
		c.panTarget = c.panTarget.Add(delta.X, delta.Y)
		c.sendCommand(game.Command{Op: game.OpPan, Pos: c.panTarget})
	}
}

// handleMapKey handles key on the open map, and reports whether the map uses it. With shooter controls, the map uses
// only Esc.
func (c *Controls) handleMapKey(key rune) bool {
	if key == tea.KeyEscape {
		c.toggleMap()
		return true
	}
	if c.hasShooterControls() {
		return false
	}
	if delta, ok := parseArrowKey(key); ok {
		c.moveMapPointer(delta)
		return true
	}
	switch key {
	case 'f', tea.KeyEnter:
		c.setFlagOrPanToMapPointer(!c.movement.IsFloating)
	case 'g', 'e':
		c.setFlagOrPanToMapPointer(true)
	default:
		return false
	}
	return true
}

// setFlagOrPanToMapPointer sets the rally flag at the map's pointer if plantsFlag. Otherwise it pans the camera there
// and closes the map. It does nothing if the pointer is off the map.
func (c *Controls) setFlagOrPanToMapPointer(plantsFlag bool) {
	block, isOnMap := c.frame.renderer.findBlockAt(c.frame.mapPointer, true)
	switch {
	case !isOnMap:
	case plantsFlag:
		c.frame.hudState.PendingKey = 0
		c.sendCommand(game.Command{Op: game.OpSetRallyFlag, Pos: block})
	default:
		c.panCameraTo(block)
		c.toggleMap()
	}
}

// panCameraTo moves the camera of a player without a body to block, and centres the cursor on it.
func (c *Controls) panCameraTo(block world.Pos) {
	c.frame.cursorOffset = world.Pos{}
	c.sendCommand(game.Command{Op: game.OpPan, Pos: block})
}
