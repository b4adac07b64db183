package bot

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// diggableKinds holds the block kinds that OpDig removes.
const diggableKinds = world.GroundKinds | 1<<world.Spike | 1<<world.Wall

// digger sends a body's OpDig commands, within the limits of its workers and energy.
type digger struct {
	*tickContext
	perception *perception
}

// tryDigBlock sends OpDig for the block at position, and reports whether it did. The block must be in reach and not yet
// queued, a worker must be free, and energyReserve must remain afterwards. sentCount is the number of OpDig commands
// that the caller has already sent in this tick, which the View does not show yet.
func (d *digger) tryDigBlock(position world.Pos, sentCount int, energyReserve game.Amount) bool {
	energy := energyReserve + d.view.Rules.BlockDef(d.view.Map.At(position).Kind).DigEnergyCost
	if len(d.self.Jobs)+sentCount >= d.self.WorkerCount || d.self.CheckCost(rules.Resources{Energy: energy}) != "" {
		return false
	}
	if !d.view.CanReach(d.self, position) || d.perception.hasJobAt(position) {
		return false
	}
	d.sendCommand(game.Command{Op: game.OpDig, Pos: position})
	return true
}

// digBlocksInBox calls tryDigBlock for the diggable blocks in box, and reports whether box still contains any.
func (d *digger) digBlocksInBox(box world.Box) (found bool) {
	sentCount := 0
	for position := range box.Blocks {
		if !d.view.Map.HasKindAt(position, diggableKinds) {
			continue
		}
		found = true
		if d.tryDigBlock(position, sentCount, 0) {
			sentCount++
		}
	}
	return found
}

// digBlocksInReach calls tryDigBlock for the blocks of kinds in body's reach, nearest first, and reports whether there
// are any. It skips the Lander's pad and, unless kinds is ore alone, the rows below the feet.
func (d *digger) digBlocksInReach(body *game.Entity, kinds world.BlockKindSet, energyReserve game.Amount) (found bool) {
	feet := locateFeet(body)
	canDigFloor := kinds == 1<<world.Ore
	sentCount := 0
	for radius := 1; radius <= d.view.Rules.Human.Reach.ToBlocks(); radius++ {
		for position := range feet.Box().Expand(world.FromBlocks(radius)).Blocks {
			isOnPerimeter := max(world.Abs(position.X-feet.X), world.Abs(position.Y-feet.Y)) == radius
			if !isOnPerimeter || !d.view.Map.HasKindAt(position, kinds) || position.Y > feet.Y && !canDigFloor {
				continue
			}
			if isOnLanderPad(position, d.perception.locateHome()) || !d.view.CanReach(d.self, position) {
				continue
			}
			found = true
			if d.tryDigBlock(position, sentCount, energyReserve) {
				sentCount++
			}
		}
	}
	return found
}
