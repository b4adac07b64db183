package bot

import (
	"slices"

	"infection/game"
	"infection/game/rules"
)

const (
	// gatheringEnergyReserve is the energy that exploring and optional tendrils leave for units, purchases and combat.
	// Digging ore in reach and harvesting stone use half of it as their threshold.
	gatheringEnergyReserve = 42 * rules.OnePoint
	// ironSurplus is the amount of iron at which a bot stops searching for ore.
	ironSurplus = 100 * rules.OnePoint
)

// inventory reports what the bot owns and what it can pay for.
type inventory struct {
	*tickContext
	perception *perception

	siegeOrderCount *int // siege units ordered so far, destroyed ones included
}

// findEntityDef returns the first entity definition on the side's hotbar that is classified as item, or else the one in
// item's default slot.
func (v *inventory) findEntityDef(item itemType) *rules.EntityDef {
	hotbar := v.view.Rules.ListItems(v.self.Side)
	if i := slices.IndexFunc(hotbar, func(def *rules.EntityDef) bool { return classifyItem(def) == item }); i >= 0 {
		return hotbar[i]
	}
	return hotbar[item] // a rules file has removed the behaviour, so use the item's default slot
}

// countItems returns the number of the bot's buildings of type item, queued ones included. For an upgrade it returns
// the level, and for siege units the number ever ordered.
func (v *inventory) countItems(item itemType) int {
	switch {
	case item == itemSiegeUnit:
		return *v.siegeOrderCount
	case item.isUpgrade():
		return int(v.self.UpgradeLevels[item.getUpgradeTrackIndex()])
	}
	count := len(v.perception.own[item])
	for _, job := range v.self.Jobs {
		if job.Type == game.JobBuild && !job.HasStarted() && job.Item == v.findEntityDef(item).ID {
			count++
		}
	}
	return count
}

func (v *inventory) recordSiegeOrder() { *v.siegeOrderCount++ }

// countFreeSiegeSlots returns the siege unit capacity of the bot's working spawners, minus their pending orders and the
// living siege units. It can be negative.
func (v *inventory) countFreeSiegeSlots() int {
	count := -len(v.perception.own[itemSiegeUnit])
	for _, spawner := range v.perception.own[itemSpawner] {
		if spawner.IsWorking() {
			count += int(v.findEntityDef(itemSiegeUnit).MaxCount) - int(spawner.PendingOrders)
		}
	}
	return count
}

// computePrice returns what one more of item costs this player. The price of itemNone is zero.
func (v *inventory) computePrice(item itemType) rules.Resources {
	switch {
	case item == itemNone:
		return rules.Resources{}
	case item.isUpgrade():
		upgrade := v.view.Rules.ListUpgrades(v.self.Side)[item.getUpgradeTrackIndex()]
		return rules.Resources{Iron: upgrade.IronCosts[v.countItems(item)]}
	}
	return v.self.ComputePrice(v.view.Rules, v.findEntityDef(item))
}

func (v *inventory) canAfford(item itemType) bool {
	return v.self.CheckCost(v.computePrice(item)) == ""
}

// findUsableAbility returns the ability of the bot's class. It returns nil if the level uses no abilities, the cooldown
// is running, or paying for it would spend the energy reserve.
func (v *inventory) findUsableAbility() *rules.Ability {
	ability := &v.self.ResolveClass(v.view.Rules).Ability
	minEnergy := ability.EnergyCost + v.view.Rules.Economy.EnergyReserve
	if !v.skill.usesAbilities || v.view.Tick < v.self.AbilityReadyAt || v.self.Resources.Energy < minEnergy {
		return nil
	}
	return ability
}
