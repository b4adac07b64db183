package tutorial

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// The hotbar slots of the items that the tutorial builds, counted from 0.
const (
	solarSlot    = 1
	ventItemSlot = 2 // the hotbar slot of the item built on a vent: the humans' drill or the virus's root
)

// PlayerState is the input to goals and hints: the player's View, and the state of their controls.
type PlayerState struct {
	View         *game.View
	Player       *game.Player
	Cursor       world.Pos
	SelectedSlot int // the index of the selected hotbar slot

	startPosition world.Vec // the player's position at GoalTracker's first update
}

// hasMoved reports whether the player is more than 3 blocks from startPosition.
func (s PlayerState) hasMoved() bool { return !s.Player.Pos.IsWithin(s.startPosition, 3*world.One) }

func (s PlayerState) hasClaimedVent() bool { return s.Player.Stats.VentsClaimed > 0 }

// hasJob reports whether one of the player's running or queued jobs is of jobType.
func (s PlayerState) hasJob(jobType game.JobType) bool {
	for _, job := range s.Player.Jobs {
		if job.Type == jobType {
			return true
		}
	}
	return false
}

// getFirstVentPosition returns the position of the map's first vent, which is the one that the goals refer to.
func (s PlayerState) getFirstVentPosition() world.Pos { return s.View.Vents[0].Pos }

// findEnemyHome returns the position of the enemy's Lander or core, which the tutorial never hides. It returns the
// cursor if there is none.
func (s PlayerState) findEnemyHome() world.Pos {
	for entity := range s.View.Entities {
		if entity.Faction != s.Player.Faction && s.View.LookupDef(entity).Role == rules.RoleHome {
			return entity.Pos.BlockPos()
		}
	}
	return s.Cursor
}

// describeCursorMove returns the hint that moves the cursor towards target, or "" if it is on target.
func (s PlayerState) describeCursorMove(target world.Pos) string {
	switch {
	case s.Cursor.Y > target.Y:
		return "Put the cursor on the mark with the mouse, or press [↑]."
	case s.Cursor.Y < target.Y:
		return "Put the cursor on the mark with the mouse, or press [↓]."
	case s.Cursor.X > target.X:
		return "Put the cursor on the mark with the mouse, or press [←]."
	case s.Cursor.X < target.X:
		return "Put the cursor on the mark with the mouse, or press [→]."
	}
	return ""
}

// buildPlacementInstruction returns the next action to build the item in slot: wait for an existing build job, select
// slot (selectHint), move the cursor to target if the item cannot be placed at the cursor, or place it.
func (s PlayerState) buildPlacementInstruction(slot int, target world.Pos, selectHint string) Instruction {
	def := s.View.Rules.ListItems(s.Player.Side)[slot-1]
	_, rejectReason := s.View.FindBuildPosition(s.Player, def, s.Cursor)
	cursorHint := s.describeCursorMove(target)
	switch {
	case s.hasJob(game.JobBuild):
		return Instruction{Hint: "A worker is on it. Each job holds one worker and costs energy."}
	case s.SelectedSlot != slot:
		return Instruction{Hint: selectHint}
	case rejectReason != "" && cursorHint != "":
		return newInstructionWithMarker(target, cursorHint)
	}
	return Instruction{Hint: "Press [E], or right click, to build it at the cursor."}
}
