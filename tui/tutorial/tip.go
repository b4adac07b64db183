package tutorial

import (
	"fmt"
	"slices"
	"strings"

	"infection/game"
	"infection/game/rules"
)

// ChooseTip returns the highest-priority tip that applies to player in a match outside the tutorial, or "" if none
// does. Keys are in square brackets, as in Instruction.Hint.
func ChooseTip(view *game.View, player *game.Player) string {
	s := PlayerState{View: view, Player: player}
	ventItem := s.findItem(func(item *rules.EntityDef) bool { return item.ClaimsVent })
	generator := s.findItem(func(item *rules.EntityDef) bool { return item.Production != nil })
	turret := s.findItem(func(item *rules.EntityDef) bool { return item.Attack != nil })
	spawner := s.findItem(func(item *rules.EntityDef) bool { return item.Spawner != nil })
	ownVentCount := view.Team(player.Faction).VentCount
	enemyVentCount := view.Team(game.FactionOf(player.Side.Opponent())).VentCount
	body := view.FindEntity(player.BodyID)
	switch {
	case body != nil && body.HP < body.MaxHP/3:
		return "Your health is low: [R] takes you to the Lander, which heals."
	case view.IsDraining && ownVentCount < enemyVentCount:
		return "You lose life while they hold more vents ◆: take one, or break theirs."
	case view.VentsOpen && ownVentCount == 0:
		return "Vents ◆ pay stone and iron: claim one with a " + formatItemWithKeys(ventItem) + "."
	case s.isUnownedAndAffordable(turret) && s.ownsEntity(ventItem):
		return "Guard your vent with a " + formatItemWithKeys(turret) + "."
	case s.isUnownedAndAffordable(generator) && (body == nil || !s.isUnderground()):
		return "More energy, and another worker: " + formatItemWithKeys(generator) + "."
	case s.hasSurplusIronForUpgrade():
		return "You have iron to spend: [U] buys upgrades."
	case s.isUnownedAndAffordable(spawner):
		return "A " + formatItemWithKeys(spawner) + " makes units that fight for you."
	case !view.IsTruce && s.ownsEntity(spawner) && !player.HasRallyFlag:
		return "Open the map with [M], and send your units to their home with [G]."
	case !view.IsTruce && s.ownsEntity(spawner) && s.isUnownedAndAffordable(spawner.Spawner.SiegeUnit.EntityDef):
		return "Order a " + formatItemWithKeys(spawner.Spawner.SiegeUnit.EntityDef) + ": it goes to your flag, and bursts."
	}
	return ""
}

// formatItemWithKeys returns item's title, followed by the keys that select and place it.
func formatItemWithKeys(item *rules.EntityDef) string {
	return fmt.Sprintf("%s ([%d], then [E])", strings.ToLower(item.Title), item.Slot+1)
}

// findItem returns the first item of the player's side that satisfies predicate, or else that side's first item.
func (s PlayerState) findItem(predicate func(*rules.EntityDef) bool) *rules.EntityDef {
	items := s.View.Rules.ListItems(s.Player.Side)
	return items[max(slices.IndexFunc(items, predicate), 0)]
}

// ownsEntity reports whether the player owns an entity of def.
func (s PlayerState) ownsEntity(def *rules.EntityDef) bool {
	for entity := range s.View.Entities {
		if entity.Owner == s.Player.ID && entity.DefID == def.ID {
			return true
		}
	}
	return false
}

// isUnownedAndAffordable reports whether the player owns no entity of def, and can afford one.
func (s PlayerState) isUnownedAndAffordable(def *rules.EntityDef) bool {
	return !s.ownsEntity(def) && s.Player.CheckCost(s.Player.ComputePrice(s.View.Rules, def)) == ""
}

// hasSurplusIronForUpgrade reports whether the player has at least twice the iron cost of some upgrade's next level.
func (s PlayerState) hasSurplusIronForUpgrade() bool {
	for track, upgrade := range s.View.Rules.ListUpgrades(s.Player.Side) {
		level := int(s.Player.UpgradeLevels[track])
		if level < len(upgrade.IronCosts) && s.Player.Resources.Iron >= 2*upgrade.IronCosts[level] {
			return true
		}
	}
	return false
}
