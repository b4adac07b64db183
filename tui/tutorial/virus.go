package tutorial

import (
	"cmp"

	"infection/game"
	"infection/world"
)

func listVirusGoals() []goal {
	return []goal{
		{
			"Look around: you have no body",
			PlayerState.hasPannedOrGrown, newFixedInstructionFunc("Hold [W] to look upward. A, S and D pan too."),
		},
		{"Grow a tendril to the vent", PlayerState.hasFleshAtVent, PlayerState.buildGrowToVentInstruction},
		{"Claim the vent: it pays stone and iron", PlayerState.hasClaimedVent, PlayerState.buildRootInstruction},
		{"Grow on to the Lander", PlayerState.hasFleshAtLander, PlayerState.buildGrowToLanderInstruction},
		{"Lash out", PlayerState.hasLashedAtLander, PlayerState.buildLanderAttackInstruction},
		{"Eat the Lander", nil, PlayerState.buildLanderAttackInstruction},
	}
}

func (s PlayerState) hasPannedOrGrown() bool { return s.hasMoved() || s.Player.Stats.BlocksGrown > 0 }

// hasFleshNear reports whether flesh that is connected to a core lies within maxDistance blocks of position.
func (s PlayerState) hasFleshNear(position world.Pos, maxDistance int) bool {
	_, found := s.View.WorkingFlesh().FindNearest(position, maxDistance, nil)
	return found
}

func (s PlayerState) hasFleshAtVent() bool { return s.hasFleshNear(s.getFirstVentPosition(), 1) }

func (s PlayerState) findBlockUnderLander() world.Pos { return s.View.MapInfo.LanderPos.Add(0, 1) }

func (s PlayerState) hasFleshAtLander() bool { return s.hasFleshNear(s.findBlockUnderLander(), 0) }

// hasLashedAtLander reports whether the player has lashed at least once, and has flesh under the Lander.
func (s PlayerState) hasLashedAtLander() bool {
	return s.Player.LashReadyAt > 0 && s.hasFleshAtLander()
}

func (s PlayerState) buildGrowToVentInstruction() Instruction {
	return s.buildGrowthInstruction(s.getFirstVentPosition())
}

func (s PlayerState) buildRootInstruction() Instruction {
	return s.buildPlacementInstruction(ventItemSlot, s.getFirstVentPosition(), "Press [3] to select the root.")
}

func (s PlayerState) buildGrowToLanderInstruction() Instruction {
	return s.buildGrowthInstruction(s.findBlockUnderLander())
}

// buildLanderAttackInstruction returns the hint to lash, or to grow to the Lander again if the flesh there has been
// lost.
func (s PlayerState) buildLanderAttackInstruction() Instruction {
	switch {
	case !s.hasFleshAtLander():
		return s.buildGrowToLanderInstruction()
	case s.hasLashedAtLander():
		return Instruction{Hint: "Go on lashing with [V]. Flesh also eats what it touches: grow more of it."}
	}
	return Instruction{Hint: "Press [V], or click an enemy, to lash the nearest one in reach."}
}

// buildGrowthInstruction returns the next action to grow a tendril to target: pan, move the cursor, order it, or wait.
func (s PlayerState) buildGrowthInstruction(target world.Pos) Instruction {
	if s.hasJob(game.JobGrow) {
		return newInstructionWithMarker(target, "It grows by itself. Keep it joined to your core: cut-off flesh withers.")
	}
	const growHint = "Press [F], or click, to grow there along the dotted way."
	return newInstructionWithMarker(target, cmp.Or(s.describePan(target), s.describeCursorMove(target), growHint))
}

// describePan returns the hint to pan towards target, which is faster than moving the cursor there. It returns "" if
// target is within maxDistanceX and maxDistanceY of the cursor.
func (s PlayerState) describePan(target world.Pos) string {
	const maxDistanceX, maxDistanceY = 12, 8 // the largest distances from the cursor that need no pan, in blocks
	switch dx, dy := target.X-s.Cursor.X, target.Y-s.Cursor.Y; {
	case dy < -maxDistanceY:
		return "Pan up to the mark with [W]."
	case dy > maxDistanceY:
		return "Pan down to the mark with [S]."
	case dx < -maxDistanceX:
		return "Pan left to the mark with [A]."
	case dx > maxDistanceX:
		return "Pan right to the mark with [D]."
	}
	return ""
}
