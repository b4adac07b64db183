package hud

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// Tool is the action of one hotbar slot, which E or a right click performs while that slot is selected.
type Tool struct {
	Op game.Op
	// the building or unit that the tool orders; nil for a block tool and the removal tool
	ItemDef            *rules.EntityDef
	Title, Description string
	Cost               rules.Resources
}

// CountTools returns the hotbar slot count of side: one to place a block, one per item and one to remove, in that
// order.
func CountTools(gameRules *rules.Rules, side rules.Side) int {
	return len(gameRules.ListItems(side)) + 2
}

// LookupTool returns the tool at the zero-based slot of player's hotbar, with player's boost applied to an item's cost.
func LookupTool(gameRules *rules.Rules, player *game.Player, slot int) Tool {
	return buildTool(gameRules, player.Side, player.ComputeBoost(gameRules), slot)
}

// buildTool is LookupTool for a caller that has already computed the player's boost.
func buildTool(gameRules *rules.Rules, side rules.Side, boost rules.Boost, slot int) Tool {
	items := gameRules.ListItems(side)
	isVirus := side == rules.Virus
	switch {
	case slot == 0 && isVirus:
		cost := gameRules.BlockDef(world.Shell).Cost
		return Tool{game.OpPlaceBlock, nil, "Shell", "hardens flesh against beams", cost}
	case slot == 0:
		cost := gameRules.BlockDef(world.Wall).Cost
		return Tool{game.OpPlaceBlock, nil, "Wall", "stops flesh for a while, and can be stood on", cost}
	case slot <= len(items):
		item := items[slot-1]
		return Tool{game.OpBuild, item, item.Title, item.Description, boost.ComputePrice(item)}
	case isVirus:
		return Tool{Op: game.OpRemove, Title: "Shed", Description: "drops your flesh, or an organ for a refund"}
	}
	return Tool{Op: game.OpRemove, Title: "Remove", Description: "takes down your building, for a refund"}
}
