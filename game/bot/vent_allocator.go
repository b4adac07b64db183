package bot

import (
	"slices"

	"infection/game"
	"infection/world"
)

// ventBufferSize is a slice capacity that holds the vents of any built-in map without a heap allocation.
const ventBufferSize = 16

// ventAllocator decides which unclaimed vents this bot claims. Every bot of a team computes the same assignment from
// the shared View, so they need no communication.
type ventAllocator struct {
	*tickContext
	perception *perception
	blocklist  *blocklist
}

// computeClaimTick returns the earliest tick at which the bot claims a vent.
func (a *ventAllocator) computeClaimTick() game.Ticks {
	return a.view.Rules.Clock.VentsOpenTick + a.skill.startDelay
}

// appendAssignedVents appends to assigned, which must be empty, the unclaimed vents that are assigned to this bot,
// nearest first, and returns the extended slice. It omits vents on the blocklist and those beyond skill.maxVentCount.
func (a *ventAllocator) appendAssignedVents(assigned []world.Pos) []world.Pos {
	if !a.shouldClaimVents() {
		return assigned
	}
	unassigned := make([]world.Pos, 0, ventBufferSize)
	for _, vent := range a.view.Vents {
		if vent.Faction == game.FactionNeutral && !hasEntityNear(a.perception.team[itemClaim], vent.Pos.Add(1, 1), 0) {
			unassigned = append(unassigned, vent.Pos)
		}
	}
	var ventCounts ventCountsByPlayer
	for len(unassigned) > 0 {
		assignee, index := a.findCheapestAssignment(unassigned, &ventCounts)
		ventCounts[uint8(assignee)]++
		if assignee == a.self.ID && !a.blocklist.isBlocked(unassigned[index]) {
			assigned = append(assigned, unassigned[index])
		}
		if a.style == StyleTurtle || len(assigned)+len(a.perception.own[itemClaim]) >= a.skill.maxVentCount {
			break
		}
		unassigned = slices.Delete(unassigned, index, index+1)
	}
	return assigned
}

// ventCountsByPlayer counts the vents assigned so far, indexed by the low byte of the player's ID.
type ventCountsByPlayer [256]int

// shouldClaimVents reports whether the bot's level, style and claim count allow another claim at this tick.
func (a *ventAllocator) shouldClaimVents() bool {
	if a.level == 0 || a.style == StyleRush || a.style == StyleTurtle && len(a.perception.team[itemClaim]) > 0 {
		return false
	}
	return a.view.Tick >= a.skill.startDelay && len(a.perception.own[itemClaim]) < a.skill.maxVentCount
}

// findCheapestAssignment returns the pair of a team's bot and an index into vents with the lowest cost: the distance in
// steps, plus a penalty for each vent that the bot has been assigned already.
func (a *ventAllocator) findCheapestAssignment(
	vents []world.Pos, ventCounts *ventCountsByPlayer,
) (assignee game.PlayerID, index int) {
	const penaltyPerVent = 60
	assignee = a.self.ID
	minCost := -1
	for ally := range a.view.Allies {
		if ally.IsEliminated || !ally.IsBot && ally.ID != a.self.ID {
			continue
		}
		origin := a.locateCoreOrPlayer(ally)
		for i, vent := range vents {
			cost := origin.ManhattanDistance(vent) + penaltyPerVent*ventCounts[uint8(ally.ID)]
			if minCost < 0 || cost < minCost {
				assignee = ally.ID
				index = i
				minCost = cost
			}
		}
	}
	return assignee, index
}

// locateCoreOrPlayer returns the position of player's core, or player.Pos if there is no core.
func (a *ventAllocator) locateCoreOrPlayer(player *game.Player) world.Pos {
	if core := a.view.FindEntity(player.CoreID); core != nil {
		return core.Pos.BlockPos()
	}
	return player.Pos.BlockPos()
}
