package bot

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// homeDefenceLeadTime is how long before the drain phase a bot starts to build guns and auras at its home, because
// assaults begin with that phase.
const homeDefenceLeadTime = 120 * second

// invalidSiteCost is the preparation cost of a site on which a building cannot stand.
const invalidSiteCost = -1

// sitePlanner chooses where buildings go: first an anchor, the position to be near, then a site, the top left block.
type sitePlanner struct {
	*tickContext
	perception *perception
	inventory  *inventory
	vents      *ventAllocator
}

// findClosedVentToGuard returns the vent at which a human with skill.guardsClosedVent builds its first gun before the
// vents open, if item is that gun. It returns false for a team's first player, who saves stone for a second claim.
func (s *sitePlanner) findClosedVentToGuard(item itemType) (world.Pos, bool) {
	if item != itemGun || s.view.VentsOpen || !s.skill.guardsClosedVent || s.self.Side != rules.Human {
		return world.Pos{}, false
	}
	if s.inventory.countItems(itemGun) > 0 {
		return world.Pos{}, false
	}
	teamIndex, _ := s.perception.computeTeamIndexAndSize()
	if vents := s.vents.appendAssignedVents(nil); teamIndex > 0 && len(vents) > 0 {
		return vents[0], true
	}
	return world.Pos{}, false
}

// chooseAnchorPosition returns the position near which the next building of type item belongs: the home, a claim or a
// vent.
func (s *sitePlanner) chooseAnchorPosition(item itemType) world.Pos {
	if vent, found := s.findClosedVentToGuard(item); found {
		return vent
	}
	p := s.perception
	home := p.locateHome()
	if item == itemGenerator || s.style != StyleBalanced && s.inventory.countItems(item) != 1 {
		return home
	}
	isHomeCovered := hasEntityNear(p.team[item], home, 9)
	if (item == itemGun || item == itemAura) && !isHomeCovered {
		if s.view.Tick >= s.view.Rules.Clock.DrainStartTick-homeDefenceLeadTime || p.isThreatened(home, homeGuardRadius) {
			return home
		}
	}
	origin := s.self.Pos.BlockPos()
	if s.self.Side == rules.Virus {
		origin = home
	}
	isUncovered := func(claim *game.Entity) bool { return !hasEntityNear(p.team[item], claim.Pos.BlockPos(), 7) }
	if claim := findNearest(p.own[itemClaim], origin, unlimitedRadius, isUncovered); claim != nil {
		return claim.Pos.BlockPos()
	}
	if claim := findNearest(p.team[itemClaim], origin, 45, isUncovered); claim != nil {
		return claim.Pos.BlockPos()
	}
	if claim := findNearest(p.team[itemClaim], origin, unlimitedRadius, nil); claim != nil && isHomeCovered {
		return claim.Pos.BlockPos()
	}
	return home
}

// findSite returns the cheapest site near anchor without a placement conflict, for a building of type item. The cost is
// the distance from anchor plus the result of computePreparationCost, which returns invalidSiteCost to exclude a site.
// A building that needs a line of sight costs more at a site that has none to anchor.
func (s *sitePlanner) findSite(
	item itemType, anchor world.Pos, computePreparationCost func(site world.Pos) int,
) (bestSite world.Pos, found bool) {
	const noLineOfSightPenalty = 6
	def := s.inventory.findEntityDef(item)
	needsLineOfSight := def.Attack != nil || def.Aura != nil && def.Aura.NeedsLineOfSight
	radius := 6
	if item == itemGenerator {
		radius = 14
	}
	minCost := 0
	for site := range anchor.Box().Expand(world.FromBlocks(radius)).Blocks {
		cost := site.ManhattanDistance(anchor)
		if found && cost >= minCost {
			continue
		}
		preparationCost := computePreparationCost(site)
		cost += preparationCost
		if preparationCost == invalidSiteCost || found && cost >= minCost || s.hasPlacementConflict(def, site) {
			continue
		}
		if needsLineOfSight && !s.view.HasClearLine(rules.Virus, site.Add(1, 1).TopLeft(), anchor.Box()) {
			cost += noLineOfSightPenalty
		}
		if !found || cost < minCost {
			bestSite = site
			minCost = cost
			found = true
		}
	}
	return bestSite, found
}

// hasPlacementConflict reports whether a building of def at site would overlap a vent, or would overlap or violate the
// minimum spacing to an existing structure or one that the team has ordered.
func (s *sitePlanner) hasPlacementConflict(def *rules.EntityDef, site world.Pos) bool {
	footprint := def.ComputeFootprint(site)
	centre := site.TopLeft().Add(def.HalfSize())
	conflictsWith := func(other *rules.EntityDef, otherCentre world.Vec) bool {
		needsSpacing := other == def || other.Role == rules.RoleHome && def.Production != nil
		return world.NewCentredBox(otherCentre, other.HalfSize()).Overlaps(footprint) ||
			needsSpacing && otherCentre.IsWithin(centre, def.MinSpacing.Fixed())
	}
	for _, vent := range s.view.Vents {
		if vent.Box().Overlaps(footprint) {
			return true
		}
	}
	for _, entities := range [...][]*game.Entity{s.perception.teamStructures, s.perception.enemies} {
		for _, entity := range entities {
			if s.perception.isStructure(entity) && conflictsWith(s.view.LookupDef(entity), entity.Pos) {
				return true
			}
		}
	}
	for ally := range s.view.Allies {
		for _, job := range ally.Jobs {
			other := s.view.Rules.EntityDef(job.Item)
			if job.Type == game.JobBuild && conflictsWith(other, job.Pos.TopLeft().Add(other.HalfSize())) {
				return true
			}
		}
	}
	return false
}
