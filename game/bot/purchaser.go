package bot

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// purchaser decides what to buy next, and sends the OpBuild and OpUpgrade commands.
type purchaser struct {
	*tickContext
	perception *perception
	blocklist  *blocklist
	inventory  *inventory
	vents      *ventAllocator
	sites      *sitePlanner
	attack     *attackPlanner

	state      *purchaserState
	buildOrder []itemType
}

// purchaserState holds the earliest tick of the next purchase in each category.
type purchaserState struct {
	NextPurchaseTick game.Ticks `cbor:"BuyAt"` // the earliest tick at which to buy a siege unit or an upgrade
	NextBuildTick    game.Ticks `cbor:"BuildAt"`
}

// selectBuildOrder returns the sequence of purchases for level and style. Claims are not in it, because ventAllocator
// schedules them.
func selectBuildOrder(level int, style Style) []itemType {
	switch {
	case level == 0:
		return []itemType{itemGenerator}
	case style == StyleRush:
		return []itemType{itemSpawner, itemGenerator, itemSiegeUnit, itemSiegeUnit, itemSiegeUnit, itemSpawner}
	case style == StyleTurtle:
		return []itemType{
			itemGenerator, itemGenerator, itemGenerator,
			itemGun, itemGun, itemAura, itemSpawner,
			itemGun, itemGun, itemAura, itemSpawner,
			itemWeaponUpgrade, itemArmourUpgrade, itemOutpost, itemWeaponUpgrade, itemArmourUpgrade,
		}
	}
	return []itemType{
		itemGenerator, itemGenerator, itemGenerator, itemGun, itemSpawner, itemGun, itemOutpost,
		itemSiegeUnit, itemSiegeUnit, itemWeaponUpgrade, itemAura,
		itemSiegeUnit, itemSiegeUnit, itemGun, itemSpawner, itemArmourUpgrade,
		itemSiegeUnit, itemSiegeUnit, itemSpeedUpgrade, itemAura,
		itemSiegeUnit, itemSiegeUnit, itemGun, itemWeaponUpgrade,
		itemSiegeUnit, itemSiegeUnit, itemSiegeUnit, itemSiegeUnit, itemArmourUpgrade, itemOutpost,
	}
}

// isItemAvailable reports whether the rules and the bot's plan allow one more of item now, regardless of its price.
func (p *purchaser) isItemAvailable(item itemType) bool {
	switch {
	case item == itemSiegeUnit:
		return p.inventory.countFreeSiegeSlots() > 0 && p.style != StyleTurtle && p.level > 0
	case item.isUpgrade():
		const maxUpgradeLevel = len(rules.Upgrade{}.IronCosts)
		return p.skill.buysUpgrades && p.inventory.countItems(itemGun) > 0 &&
			p.inventory.countItems(item) < maxUpgradeLevel
	}
	_, guardsClosedVent := p.sites.findClosedVentToGuard(item)
	// Before its first claim, the team has nothing to defend.
	if item != itemGenerator && !guardsClosedVent && p.isAwaitingFirstClaim() {
		return false
	}
	maxCount := int(p.inventory.findEntityDef(item).MaxCount)
	return (maxCount == 0 || p.inventory.countItems(item) < maxCount) &&
		!p.blocklist.isBlocked(p.sites.chooseAnchorPosition(item))
}

// isAwaitingFirstClaim reports whether the bot has StyleBalanced, its team has no claim, and the tick is earlier than
// 30 s after the bot's claim tick.
func (p *purchaser) isAwaitingFirstClaim() bool {
	return p.style == StyleBalanced && len(p.perception.team[itemClaim]) == 0 &&
		p.view.Tick < p.vents.computeClaimTick()+30*second
}

// iteratePendingPurchases yields the available item types in order of priority, each at most once: a siege unit during
// an attack on a home, then those that the build order still lacks, then, given a spawner, a siege unit and a speed
// upgrade.
func (p *purchaser) iteratePendingPurchases(yield func(itemType) bool) {
	var requiredCounts [itemNone]int
	var isYielded [itemNone]bool
	isYielded[itemSiegeUnit] = p.attack.isTargetingHome() && p.isItemAvailable(itemSiegeUnit)
	if isYielded[itemSiegeUnit] && !yield(itemSiegeUnit) {
		return
	}
	for _, item := range p.buildOrder {
		requiredCounts[item]++
		if !isYielded[item] && p.inventory.countItems(item) < requiredCounts[item] && p.isItemAvailable(item) {
			isYielded[item] = true
			if !yield(item) {
				return
			}
		}
	}
	for _, item := range [...]itemType{itemSiegeUnit, itemSpeedUpgrade} {
		if !isYielded[item] && p.inventory.countItems(itemSpawner) > 0 && p.isItemAvailable(item) && !yield(item) {
			return
		}
	}
}

// findNextPurchase returns the pending purchase with the highest priority, or itemNone.
func (p *purchaser) findNextPurchase() itemType {
	for item := range p.iteratePendingPurchases {
		return item
	}
	return itemNone
}

// buyItemAndSelectNextBuilding buys at most one pending siege unit or upgrade, reserving iron for the items of higher
// priority. It returns the first pending building that the iron covers, for the caller to place, or itemNone if none is
// due.
func (p *purchaser) buyItemAndSelectNextBuilding() (nextBuilding itemType) {
	now := p.view.Tick
	nextBuilding = itemNone
	remainingIron := p.self.Resources.Iron
	for item := range p.iteratePendingPurchases {
		remainingIron -= p.inventory.computePrice(item).Iron
		if remainingIron < 0 {
			break
		}
		switch {
		case item.isBuilding():
			if nextBuilding == itemNone && now >= p.state.NextBuildTick {
				nextBuilding = item
			}
		case now < p.state.NextPurchaseTick || !p.inventory.canAfford(item):
			continue
		case item == itemSiegeUnit:
			p.inventory.recordSiegeOrder()
			p.state.NextPurchaseTick = now + p.skill.purchaseInterval/3
			p.sendCommand(game.Command{Op: game.OpBuild, Item: p.inventory.findEntityDef(item).ID})
		default:
			p.state.NextPurchaseTick = now + p.skill.purchaseInterval
			p.sendCommand(game.Command{Op: game.OpUpgrade, Index: item.getUpgradeTrackIndex()})
		}
	}
	return nextBuilding
}

// orderBuilding sends OpBuild for item with its top left block at site and, except for a claim, postpones
// NextBuildTick. If the simulation would reject the command, it sends nothing and returns the reason.
func (p *purchaser) orderBuilding(item itemType, site world.Pos) game.RejectReason {
	def := p.inventory.findEntityDef(item)
	cursor := site.Add(0, 1)
	if _, reason := p.view.FindBuildPosition(p.self, def, cursor); reason != "" {
		return reason
	}
	if reason := p.self.CheckCost(p.inventory.computePrice(item)); reason != "" {
		return reason
	}
	switch item { // postpone the next building: briefly after a generator, and not at all after a claim
	case itemClaim:
	case itemGenerator:
		p.state.NextBuildTick = p.view.Tick + p.skill.purchaseInterval/6
	default:
		p.state.NextBuildTick = p.view.Tick + p.skill.purchaseInterval
	}
	p.sendCommand(game.Command{Op: game.OpBuild, Item: def.ID, Pos: cursor})
	return ""
}
