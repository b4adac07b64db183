package tutorial

import (
	"infection/game"
	"infection/world"
)

func listHumanGoals() []goal {
	return []goal{
		{"Stretch your legs", PlayerState.hasMoved, newFixedInstructionFunc("Hold [D] to run right. A runs left.")},
		{"Jump", PlayerState.isJumpGoalMet, newFixedInstructionFunc("Press [W] to jump. Hold it against a wall to climb.")},
		{
			"Build a solar panel, for energy and one more worker",
			PlayerState.hasBuiltBuilding, PlayerState.buildSolarPanelInstruction,
		},
		{"Dig down to the vent", PlayerState.hasReachedVent, PlayerState.buildDigToVentInstruction},
		{"Claim the vent: it pays stone and iron", PlayerState.hasClaimedVent, PlayerState.buildDrillInstruction},
		{"Dig to the core, and burn it", nil, PlayerState.buildCoreAttackInstruction},
	}
}

// isJumpGoalMet reports whether the player's body is rising through the air, or the player already holds a vent.
func (s PlayerState) isJumpGoalMet() bool {
	body := s.View.FindEntity(s.Player.BodyID)
	return body != nil && !body.HasFlag(game.FlagGrounded) && body.Vel.Y < 0 || s.hasClaimedVent()
}

func (s PlayerState) hasBuiltBuilding() bool { return s.Player.Stats.BuildingsBuilt > 0 }

// hasReachedVent reports whether the player has claimed the vent, or has it in reach from at most one row above it.
func (s PlayerState) hasReachedVent() bool {
	if s.hasClaimedVent() {
		return true
	}
	vent := s.getFirstVentPosition()
	return s.View.CanReach(s.Player, vent) && s.Player.Pos.BlockPos().Y >= vent.Y-1
}

func (s PlayerState) isUnderground() bool {
	position := s.Player.Pos.BlockPos()
	return position.Y > s.View.MapInfo.SurfaceRows[position.X]
}

// buildSolarPanelInstruction returns the next action to build a solar panel on the surface, 2 blocks right of the
// player. The player is first told to recall if underground, or to move if that position is too near the Lander.
func (s PlayerState) buildSolarPanelInstruction() Instruction {
	const minLanderDistance = 4 // the minimum distance from the Lander at which a building fits, in blocks
	if s.isUnderground() {
		return s.buildRecallInstruction()
	}
	x := s.Player.Pos.BlockPos().X + 2
	if world.Abs(x-s.View.MapInfo.LanderPos.X) < minLanderDistance {
		return Instruction{Hint: "Hold [D] to step away from the Lander."}
	}
	target := world.Pos{X: x, Y: s.View.MapInfo.SurfaceRows[min(x, s.View.Map.Width-1)] - 1}
	return s.buildPlacementInstruction(solarSlot, target, "Press [2] to select the solar panel.")
}

func (s PlayerState) buildDigToVentInstruction() Instruction {
	return s.buildDescentInstruction(s.getFirstVentPosition().Add(-2, 1))
}

// buildDrillInstruction returns the next action to build a drill on the vent or, if the player has left the vent and
// has no build job, to return to it.
func (s PlayerState) buildDrillInstruction() Instruction {
	if !s.hasReachedVent() && !s.hasJob(game.JobBuild) {
		return s.buildDigToVentInstruction()
	}
	return s.buildPlacementInstruction(ventItemSlot, s.getFirstVentPosition(), "Press [3] to select the drill.")
}

// buildCoreAttackInstruction returns the next action to dig down beside the core, and then sideways until the beam hits
// it.
func (s PlayerState) buildCoreAttackInstruction() Instruction {
	core := s.findEnemyHome()
	position := s.Player.Pos.BlockPos()
	body := s.View.FindEntity(s.Player.BodyID)
	switch {
	case body != nil && body.HasFlag(game.FlagFiring) && body.Aim.IsWithin(core.Centre(), 3*world.One):
		return Instruction{Hint: "Stay here: your beam picks its own target. F fires it at the cursor."}
	case !s.Player.AutoBeam:
		return Instruction{Hint: "Press [X] to let your beam pick its own target again."}
	case position.Y < core.Y || world.Abs(position.X-core.X) > 5:
		return s.buildDescentInstruction(core.Add(3*world.Sign(s.View.MapInfo.LanderPos.X-core.X), 0))
	case position.Y > core.Y+1:
		return s.buildRecallInstruction()
	case position.X < core.X:
		return newInstructionWithMarker(core, "Hold [D]: pushing against the ground digs through it.")
	}
	return newInstructionWithMarker(core, "Hold [A]: pushing against the ground digs through it.")
}

func (s PlayerState) buildRecallInstruction() Instruction {
	if s.Player.RecallAt > 0 {
		return Instruction{Hint: "Recall takes a moment, and damage breaks it."}
	}
	return Instruction{Hint: "Press [R] to recall to the Lander."}
}

// buildDescentInstruction returns the next action to run along the surface to target's column, and then dig down to
// target. A player who is underground in another column, or below target, is told to recall.
func (s PlayerState) buildDescentInstruction(target world.Pos) Instruction {
	position := s.Player.Pos.BlockPos()
	surfaceAboveTarget := world.Pos{X: target.X, Y: s.View.MapInfo.SurfaceRows[target.X] - 1}
	switch {
	case world.Abs(position.X-target.X) <= 1 && position.Y <= target.Y:
		return newInstructionWithMarker(target, "Hold [S] to dig down to the mark.")
	case s.isUnderground():
		return s.buildRecallInstruction()
	case position.X < target.X:
		return newInstructionWithMarker(surfaceAboveTarget, "Hold [D] to run to the mark.")
	}
	return newInstructionWithMarker(surfaceAboveTarget, "Hold [A] to run to the mark.")
}
