package game

import (
	"infection/game/rules"
	"infection/world"
)

// Command is one request from a player or a bot. Op selects which of the other fields are read. Any value is safe to
// send: an invalid command is rejected with a RejectReason, or ignored.
type Command struct {
	Player     PlayerID
	Op         Op
	Pos        world.Pos         // the target block
	Direction  int8              // negative for left or up, positive for right or down
	DurationMs uint16            // how long the input is held, in milliseconds
	On         bool              // a boolean argument whose meaning depends on Op
	Item       rules.EntityDefID // the definition of the building or unit that OpBuild orders
	Index      uint8             // the upgrade track for OpUpgrade, or the weapon slot for OpSelectWeapon
}

// Op is the operation that a Command requests.
type Op uint8

// The operations. Each comment names the fields of Command that the operation reads.
const (
	// OpRun moves the body or camera horizontally in Direction for DurationMs, or until the next OpRun if DurationMs is
	// 0 and On is false. With On, the movement continues after DurationMs while the body is airborne.
	OpRun Op = iota + 1
	// OpMoveVertical is the vertical counterpart of OpRun: Direction -1 jumps and climbs, and 1 digs down. A camera
	// pans.
	OpMoveVertical
	OpPan           // moves the camera to Pos
	OpClick         // applies the default action at Pos; On marks part of a drag; DurationMs as for OpFire
	OpDig           // digs the block at Command.Pos
	OpFire          // fires towards Pos for DurationMs, or for a default duration if DurationMs is 0
	OpStopFiring    // stops the firing that OpFire started
	OpGrow          // grows a tendril to Pos
	OpLash          // lashes the enemy in range that is nearest to Pos
	OpPlaceBlock    // builds a wall (human), hardens flesh (virus) or digs (survival) at Pos
	OpBuild         // builds the building Item near Pos, or orders the siege unit Item
	OpRemove        // removes the player's own building or flesh at Pos, or digs a wall there
	OpToggleSpawner // pauses or resumes the player's own spawner at Pos
	OpCancelJobs    // cancels the jobs that have not started
	OpUseAbility    // uses the class's ability, aimed at Pos
	// OpRecall teleports a body home, or from home to the beacon nearest to the rally flag. It moves a camera to the
	// last alert or to the core.
	OpRecall
	OpSetRallyFlag  // sets the rally flag at Pos, or removes it if it is at Pos already
	OpSetAutoBeam   // enables automatic firing of the beam if On is true, and disables it otherwise
	OpUpgrade       // buys the next level of the upgrade track Index
	OpConcede       // sets the player's vote to concede to On
	OpFireAtNearest // fires the carried weapon at the nearest enemy in sight; DurationMs as for OpFire
	OpSelectWeapon  // selects the weapon slot Index, or the adjacent carried weapon if Direction is not 0
	OpRejoin        // respawns an eliminated player in the arena

	// OpCount is one more than the highest Op.
	OpCount
)

// RejoinDelay is the minimum time from elimination to OpRejoin, so that a held key does not skip the run's stats.
const RejoinDelay = rules.Second
