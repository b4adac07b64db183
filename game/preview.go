package game

import (
	"infection/game/rules"
	"infection/world"
)

// This file predicts the results of commands from a View's knowledge, for cursors and bots.

// newPlacementValidator returns a validator over the blocks and entities that v knows.
func (v *View) newPlacementValidator() PlacementValidator {
	return PlacementValidator{v.Status, v.Rules, v.Map, v.Entities}
}

// FindBuildPosition returns the top left block at which OpBuild would place def, and the reject reason, if any. It does
// not check the price.
func (v *View) FindBuildPosition(p *Player, def *rules.EntityDef, cursor world.Pos) (world.Pos, RejectReason) {
	return v.newPlacementValidator().FindBuildPosition(p, def, cursor)
}

// CanReach reports whether the human p is close enough to pos to dig or place a block.
func (v *View) CanReach(p *Player, pos world.Pos) bool {
	return v.newPlacementValidator().CanReach(p, pos.Box())
}

// ResolveClick returns the operation that OpClick on pos performs for the human p: OpDig, OpFire or OpToggleSpawner.
func (v *View) ResolveClick(p *Player, pos world.Pos) Op {
	return v.newPlacementValidator().ResolveClick(p, pos, false)
}

// WorkingFlesh returns the virus's working flesh, or nil in another faction's View. The caller must not modify it.
func (v *View) WorkingFlesh() *world.Mask { return v.workingFlesh }

// PlanTendril returns the blocks that OpGrow to target would queue, in order, or nil if there is no route or v is not
// the virus's View. The slice is valid until planner's next use.
func (v *View) PlanTendril(planner *TendrilPlanner, p *Player, target world.Pos) []world.Pos {
	if v.workingFlesh == nil {
		return nil
	}
	route, _ := planner.PlanTendril(v.newPlacementValidator(), v.workingFlesh, p.Jobs, target)
	return route
}

// HasClearLine reports whether a weapon of side at origin has a clear line to target. Unknown blocks obstruct it.
func (v *View) HasClearLine(side rules.Side, origin world.Vec, target world.Box) bool {
	_, ok := FindClearLine(v.Map, BarrierKinds(side)|1<<world.Unknown, origin, target)
	return ok
}
