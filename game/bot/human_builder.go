package bot

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// humanBuilder runs a human's construction tasks: it moves to a site, digs it out and orders the building.
type humanBuilder struct {
	*tickContext
	perception *perception
	blocklist  *blocklist
	inventory  *inventory
	vents      *ventAllocator
	sites      *sitePlanner
	purchaser  *purchaser
	navigator  *navigator
	digger     *digger
	tasks      *taskTracker
	combat     *humanCombat
	miner      *humanMiner
}

// tryClaimVent moves to the first assigned vent, timed to arrive at the claim tick. There it removes enemies, flesh and
// rock, and orders the claim. It returns false if there is no vent, it is too early, or the bot has less than half of
// the claim's stone.
func (b *humanBuilder) tryClaimVent(body *game.Entity) bool {
	vents := b.vents.appendAssignedVents(make([]world.Pos, 0, ventBufferSize))
	if len(vents) == 0 || b.self.Resources.Stone < b.inventory.computePrice(itemClaim).Stone/2 {
		return false
	}
	vent := vents[0]
	claimTick := b.vents.computeClaimTick()
	isInReach := b.view.CanReach(b.self, vent)
	arrivalTick := b.view.Tick + 3*second + game.Ticks(locateFeet(body).ManhattanDistance(vent))*second/2
	if arrivalTick < claimTick && (!b.tasks.hasTaskOfType(taskClaim) || isInReach) {
		return false
	}
	if b.perception.isThreatened(vent, 3) && b.combat.tryApproachThreatInArea(body, taskClaim, vent, 3) {
		return true
	}
	b.tasks.startTask(taskClaim, vent, 0)
	if !isInReach {
		b.navigator.setGoalAndRecallIfShorter(body, vent.Add(0, 1), 3)
		return true
	}
	b.navigator.clearGoal()
	footprint := b.inventory.findEntityDef(itemClaim).ComputeFootprint(vent)
	for position := range footprint.Blocks {
		if b.view.Map.HasKindAt(position, world.LivingKinds) {
			b.combat.approachTarget(body, position.Box())
			return true
		}
	}
	if b.digger.digBlocksInBox(footprint) {
		return true
	}
	if b.view.Tick < claimTick || b.purchaser.orderBuilding(itemClaim, vent) != "" {
		b.miner.digResourcesInReach(body, b.inventory.computePrice(itemClaim).Energy)
	}
	return true
}

// isSiteNear reports whether body is within 12 blocks of the anchor for item, or within 20 of the site of an active
// build task. It returns false for itemNone.
func (b *humanBuilder) isSiteNear(body *game.Entity, item itemType) bool {
	if item == itemNone {
		return false
	}
	feet := locateFeet(body)
	return isWithin(feet, b.sites.chooseAnchorPosition(item), 12) ||
		b.tasks.hasActiveTask(taskBuild) && isWithin(feet, b.tasks.getPosition(), 20)
}

// tryRunBuildTask starts or continues the construction of item. It returns false for itemNone, if stone or iron is
// insufficient, if there is no site, or if the previous task for item timed out.
func (b *humanBuilder) tryRunBuildTask(body *game.Entity, item itemType) bool {
	if item == itemNone {
		return false
	}
	materials := b.inventory.computePrice(item)
	materials.Energy = 0 // energy regenerates while the body moves to the site
	if b.self.CheckCost(materials) != "" || !b.ensureBuildTask(item) {
		return false
	}
	site := b.tasks.getPosition()
	if !isWithin(body.Pos.BlockPos(), site, 4) {
		b.navigator.setGoalAndRecallIfShorter(body, site.Add(0, 1), 2)
		return true
	}
	b.navigator.clearGoal()
	if b.digger.digBlocksInBox(b.inventory.findEntityDef(item).ComputeFootprint(site)) {
		return true
	}
	switch b.purchaser.orderBuilding(item, site) {
	case game.RejectNeedsEnergy: // wait at the site until energy regenerates
	case "":
		b.tasks.clearTask()
	default:
		b.blocklist.blockPosition(site, 30*second)
		b.tasks.clearTask()
	}
	return true
}

// ensureBuildTask starts a build task for item unless one is active, and reports whether one is active afterwards. If
// there is no site, or the previous task for item timed out, it blocks the anchor and clears the current task.
func (b *humanBuilder) ensureBuildTask(item itemType) bool {
	def := b.inventory.findEntityDef(item)
	hasTask := b.tasks.hasBuildTask(def.Name)
	if hasTask && b.tasks.hasActiveTask(taskBuild) {
		return true
	}
	anchor := b.sites.chooseAnchorPosition(item)
	site, found := b.sites.findSite(item, anchor, func(site world.Pos) int { return b.computeDigCost(def, site) })
	if !found || hasTask {
		b.blocklist.blockPosition(anchor, 20*second)
		b.tasks.clearTask()
		return false
	}
	b.tasks.startBuildTask(def.Name, site, 40*second)
	return true
}

// computeDigCost returns 2 for each block that must be dug for a building of def at site. It returns invalidSiteCost if
// site is on the blocklist, has no foundation, contains an undiggable block, or lacks the sky that def needs.
func (b *humanBuilder) computeDigCost(def *rules.EntityDef, site world.Pos) int {
	m := b.view.Map
	hasFoundation := m.HasKindAt(site.Add(0, 2), world.MineralKinds) || m.HasKindAt(site.Add(1, 2), world.MineralKinds)
	if !hasFoundation || b.blocklist.isBlocked(site) {
		return invalidSiteCost
	}
	cost := 0
	for position := range def.ComputeFootprint(site).Blocks {
		if m.HasKindAt(position, diggableKinds) {
			cost += 2
		} else if !m.HasKindAt(position, world.OpenKinds) {
			return invalidSiteCost
		}
	}
	for y := 0; def.NeedsSky && y < site.Y; y++ {
		if !m.HasKindAt(world.Pos{X: site.X, Y: y}, world.OpenKinds) {
			return invalidSiteCost
		}
	}
	return cost
}
