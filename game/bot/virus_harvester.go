package bot

import (
	"slices"

	"infection/game"
	"infection/world"
)

// virusHarvester gathers a virus's stone and iron, by growing tendrils into ground and ore.
type virusHarvester struct {
	*tickContext
	perception *perception
	blocklist  *blocklist
	inventory  *inventory
	purchaser  *purchaser
	growth     *virusGrowth
}

// tryHarvestStone grows a short tendril into random ground near the core, if the stone does not cover the next purchase
// and half a claim, and the bot has spare energy and capacity.
func (h *virusHarvester) tryHarvestStone() bool {
	const tendrilLength, maxAttemptCount = 4, 6
	nextPrice := h.inventory.computePrice(h.purchaser.findNextPurchase())
	requiredStone := nextPrice.Stone + h.inventory.computePrice(itemClaim).Stone/2
	if h.self.Resources.Stone >= requiredStone || h.self.Resources.Energy < gatheringEnergyReserve/2 {
		return false
	}
	if !h.growth.canAddUrgentTendril() || !h.growth.checkCapacityOrPruneTips() {
		return false
	}
	m := h.view.Map
	for range maxAttemptCount {
		sample := h.perception.locateHome().Add(h.rng.IntBetween(-20, 20), h.rng.IntBetween(-16, 8))
		tip, _ := h.view.WorkingFlesh().FindNearest(sample, unlimitedRadius, nil)
		direction := world.Pos{}.Neighbours()[h.rng.IntN(4)]
		length := 0
		for ; length < tendrilLength && m.HasKindAt(tip.Add(direction.X, direction.Y), world.GroundKinds); length++ {
			tip = tip.Add(direction.X, direction.Y)
		}
		// A sideways offset makes the tendril bend, which looks more organic.
		tip = tip.Add(direction.Y*h.rng.IntBetween(-2, 2), direction.X*h.rng.IntBetween(-2, 2))
		if length == tendrilLength && m.HasKindAt(tip, world.GroundKinds) && h.growth.tryGrowTendril(tip) {
			return true
		}
	}
	return false
}

// growToNearestOre grows to the nearest ore, if the bot needs iron and has spare energy and capacity.
func (h *virusHarvester) growToNearestOre() {
	if h.self.Resources.Energy < gatheringEnergyReserve || h.self.Resources.Iron >= ironSurplus {
		return
	}
	if !h.growth.canAddTendril() || !h.growth.checkCapacityOrPruneTips() {
		return
	}
	if ore, found := h.findNearestOre(); found {
		h.growth.tryGrowTendril(ore)
	}
}

// findNearestOre returns the known ore that is the fewest steps, at most 15, from the bot's own flesh. It skips ore
// that is on the blocklist, near an enemy, or nearer to a queued job or an ally's flesh.
func (h *virusHarvester) findNearestOre() (nearest world.Pos, found bool) {
	p := h.perception
	minSteps := 16
	for ore := range p.blocks.ore.Blocks {
		flesh, hasFlesh := h.view.WorkingFlesh().FindNearest(ore, minSteps-1, nil)
		steps := flesh.ManhattanDistance(ore)
		if !hasFlesh || !p.isOwnFlesh(flesh) || steps >= minSteps || h.blocklist.isBlocked(ore) || p.isThreatened(ore, 7) {
			continue
		}
		if !slices.ContainsFunc(h.self.Jobs, func(job game.Job) bool { return job.Pos.ManhattanDistance(ore) < steps }) {
			nearest = ore
			minSteps = steps
			found = true
		}
		if minSteps == 1 {
			break
		}
	}
	return nearest, found
}
