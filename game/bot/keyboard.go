package bot

import "infection/game"

// keyRepeatInterval is the time between repeats of a held key. The simulation releases a key when it moves a body over
// a ledge or when the seat's player is replaced, so one command is not enough.
const keyRepeatInterval = second / 2

// keyboard turns the required state of the movement keys into OpRun and OpMoveVertical commands.
type keyboard struct {
	*tickContext
	held *heldKeys
}

// heldKeys holds the last direction sent for each axis: -1, 1, or 0 for released.
type heldKeys struct {
	Horizontal int8 `cbor:"Run"`  // -1 is left, 1 is right
	Vertical   int8 `cbor:"Rise"` // -1 is up, 1 is down
}

// holdKeys sends a command for each axis whose direction has changed, or whose held key is due to repeat.
func (k *keyboard) holdKeys(horizontal, vertical int8) {
	isRepeatDue := k.view.Tick%keyRepeatInterval == 0
	if horizontal != k.held.Horizontal || isRepeatDue && horizontal != 0 {
		k.sendCommand(game.Command{Op: game.OpRun, Direction: horizontal})
	}
	if vertical != k.held.Vertical || isRepeatDue && vertical != 0 {
		k.sendCommand(game.Command{Op: game.OpMoveVertical, Direction: vertical})
	}
	*k.held = heldKeys{Horizontal: horizontal, Vertical: vertical}
}

func (k *keyboard) releaseKeys() { k.holdKeys(0, 0) }
