package bot

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// virusBuilder places a virus's claims and other organs.
type virusBuilder struct {
	*tickContext
	perception *perception
	blocklist  *blocklist
	inventory  *inventory
	vents      *ventAllocator
	sites      *sitePlanner
	purchaser  *purchaser
	growth     *virusGrowth
}

// tryClaimOrGrowToVent orders a claim on an assigned vent that the flesh has reached, or grows towards one that it has
// not.
func (b *virusBuilder) tryClaimOrGrowToVent() bool {
	for _, vent := range b.vents.appendAssignedVents(make([]world.Pos, 0, ventBufferSize)) {
		isClaimJob := func(job game.Job) bool { return job.Type == game.JobBuild && job.Pos == vent }
		switch {
		case slices.ContainsFunc(b.self.Jobs, isClaimJob):
			continue
		case b.perception.hasWorkingFleshNear(vent, 3):
			if b.view.Tick >= b.vents.computeClaimTick() && b.purchaser.orderBuilding(itemClaim, vent) == "" {
				return true
			}
		case b.growth.canAddTendril() && b.growth.tryGrowTendril(vent.Add(0, 1)):
			return true
		}
	}
	return false
}

// tryOrderOrgan orders an organ of type item on flesh near its anchor. It returns false for itemNone or if resources
// are insufficient or reserved. It also does so if there is no valid site, and then adds the anchor or site to the
// blocklist.
func (b *virusBuilder) tryOrderOrgan(item itemType) bool {
	if item == itemNone || !b.inventory.canAfford(item) || b.isStoneReservedForClaim(item) {
		return false
	}
	anchor := b.sites.chooseAnchorPosition(item)
	site, found := b.findOrganSite(item, anchor)
	// Glands must keep a distance from each other and from cores, so also try random flesh further away.
	for attempt := 0; !found && item == itemGenerator && attempt < 2; attempt++ {
		sample := anchor.Add(b.rng.IntBetween(-30, 30), -b.rng.IntN(20))
		if flesh, hasFlesh := b.view.WorkingFlesh().FindNearest(sample, unlimitedRadius, nil); hasFlesh {
			site, found = b.findOrganSite(item, flesh)
		}
	}
	if !found {
		b.blocklist.blockPosition(anchor, 5*second)
		return false
	}
	if b.purchaser.orderBuilding(item, site) != "" {
		b.blocklist.blockPosition(site, 30*second)
		return false
	}
	return true
}

// isStoneReservedForClaim reports whether buying item would leave too little stone to claim an assigned vent that has
// working flesh within 8 blocks.
func (b *virusBuilder) isStoneReservedForClaim(item itemType) bool {
	requiredStone := b.inventory.computePrice(item).Stone + b.inventory.computePrice(itemClaim).Stone
	for _, vent := range b.vents.appendAssignedVents(make([]world.Pos, 0, ventBufferSize)) {
		if b.perception.hasWorkingFleshNear(vent, 8) && b.self.Resources.Stone < requiredStone {
			return true
		}
	}
	return false
}

// findOrganSite returns the site for an organ of type item with the lowest sum of growth cost and distance from anchor.
func (b *virusBuilder) findOrganSite(item itemType, anchor world.Pos) (world.Pos, bool) {
	def := b.inventory.findEntityDef(item)
	return b.sites.findSite(item, anchor, func(site world.Pos) int { return b.computeGrowthCost(def, site) })
}

// computeGrowthCost returns the number of blocks that must be grown for an organ of def at site. It returns
// invalidSiteCost if the site is on the blocklist, contains bedrock or touches no working flesh.
func (b *virusBuilder) computeGrowthCost(def *rules.EntityDef, site world.Pos) int {
	flesh := b.view.WorkingFlesh()
	touchesFlesh := flesh.Has(site) || flesh.Has(site.Add(1, 0)) ||
		flesh.Has(site.Add(0, 1)) || flesh.Has(site.Add(1, 1)) ||
		flesh.Has(site.Add(-1, 1)) || flesh.Has(site.Add(2, 1))
	if !touchesFlesh || b.blocklist.isBlocked(site) {
		return invalidSiteCost
	}
	cost := 0
	for position := range def.ComputeFootprint(site).Blocks {
		if b.view.Map.HasKindAt(position, 1<<world.Bedrock) {
			return invalidSiteCost
		}
		if !flesh.Has(position) {
			cost++
		}
	}
	return cost
}
