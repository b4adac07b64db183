package bot

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// The radii, in blocks, within which an enemy threatens a home or a vent.
const (
	homeGuardRadius = 11
	ventGuardRadius = 6
)

// perception indexes the current View and answers queries about it. Its indexes are valid only in a tick in which
// refreshIndexes has run, which the scheduler does before each decision.
type perception struct {
	*tickContext
	enemyHomes *[]world.Pos // the positions of the enemy homes seen so far, kept when they are out of sight

	entityIndex
	blocks blockIndex // empty in free-for-all modes
}

// entityIndex groups the entities of one View. The slices are reused between ticks.
type entityIndex struct {
	own               [entityItemCount][]*game.Entity // the bot's buildings and siege units, by itemType
	team              [entityItemCount][]*game.Entity // the whole team's buildings and siege units, by itemType
	teamHomes         []*game.Entity
	teamStructures    []*game.Entity // the team's buildings and homes
	enemies           []*game.Entity // all entities that the bot's faction can damage
	ownSmallUnitCount int            // the number of the bot's units that spawners produced without an order
}

func (e *entityIndex) clearEntities() {
	for item := range entityItemCount {
		e.own[item] = e.own[item][:0]
		e.team[item] = e.team[item][:0]
	}
	e.teamHomes = e.teamHomes[:0]
	e.teamStructures = e.teamStructures[:0]
	e.enemies = e.enemies[:0]
	e.ownSmallUnitCount = 0
}

// refreshIndexes rebuilds the entity index and updates the block index, at most once per tick.
func (p *perception) refreshIndexes() {
	if p.isIndexed {
		return
	}
	p.isIndexed = true
	if !p.self.Faction.IsSolo() {
		p.blocks.updateMasks(p.view.Map)
	}
	p.clearEntities()
	for entity := range p.view.Entities {
		if entity.Faction == p.self.Faction {
			p.indexTeamEntity(entity)
		} else {
			p.indexForeignEntity(entity)
		}
	}
}

func (p *perception) indexTeamEntity(entity *game.Entity) {
	def := p.view.LookupDef(entity)
	if def.IsStationary() {
		p.teamStructures = append(p.teamStructures, entity)
	}
	switch item := classifyItem(def); {
	case def.Role == rules.RoleHome:
		p.teamHomes = append(p.teamHomes, entity)
	case item < entityItemCount:
		p.team[item] = append(p.team[item], entity)
		if entity.Owner == p.self.ID {
			p.own[item] = append(p.own[item], entity)
		}
	case def.Role == rules.RoleUnit && entity.Owner == p.self.ID:
		p.ownSmallUnitCount++
	}
}

// indexForeignEntity records an entity of another faction in enemies if it can be damaged, and in enemyHomes if it is
// a home.
func (p *perception) indexForeignEntity(entity *game.Entity) {
	def := p.view.LookupDef(entity)
	if p.view.CanDamage(p.self.Faction, entity, def) {
		p.enemies = append(p.enemies, entity)
	}
	if def.Role == rules.RoleHome && !slices.Contains(*p.enemyHomes, entity.Pos.BlockPos()) {
		*p.enemyHomes = append(slices.Clip(*p.enemyHomes), entity.Pos.BlockPos())
	}
}

// locateHome returns the position of the bot's core, or of the Lander if the bot has no core.
func (p *perception) locateHome() world.Pos {
	if core := p.view.FindEntity(p.self.CoreID); core != nil {
		return core.Pos.BlockPos()
	}
	return p.view.MapInfo.LanderPos
}

// hasKnownEnemyHome reports whether enemyHomes is non-empty. It may still hold a core that has been destroyed.
func (p *perception) hasKnownEnemyHome() bool { return len(*p.enemyHomes) > 0 }

// pruneAndFindNearestEnemyHome returns the Lander's position for a virus. For a human it removes from enemyHomes the
// cores that the View shows to be destroyed, and returns the remaining one nearest to the Lander.
func (p *perception) pruneAndFindNearestEnemyHome() (nearest world.Pos, found bool) {
	if p.self.Side == rules.Virus {
		return p.view.MapInfo.LanderPos, true
	}
	isDestroyed := func(core world.Pos) bool {
		return (p.view.CoresRevealed || p.view.CanSee(core)) && !hasEntityNear(p.enemies, core, 0) && !p.view.IsTruce
	}
	if slices.ContainsFunc(*p.enemyHomes, isDestroyed) {
		*p.enemyHomes = slices.DeleteFunc(slices.Clone(*p.enemyHomes), isDestroyed)
	}
	// Measuring from the Lander, not from the body, makes the whole team choose the same core.
	lander := p.locateHome()
	for _, core := range *p.enemyHomes {
		if !found || core.DistanceSquared(lander) < nearest.DistanceSquared(lander) {
			nearest = core
			found = true
		}
	}
	return nearest, found
}

// isStructure reports whether entity is a building or a home.
func (p *perception) isStructure(entity *game.Entity) bool {
	return p.view.LookupDef(entity).IsStationary()
}

func (p *perception) isMobile(entity *game.Entity) bool { return !p.isStructure(entity) }

// isRecentlyDamaged reports whether entity took damage less than window ticks ago.
func (p *perception) isRecentlyDamaged(entity *game.Entity, window game.Ticks) bool {
	return entity.DamagedAt > 0 && p.view.Tick < entity.DamagedAt+window
}

// isThreatened reports whether an enemy or, for a human, connected flesh is within radius blocks of position.
func (p *perception) isThreatened(position world.Pos, radius int) bool {
	if hasEntityNear(p.enemies, position, radius) {
		return true
	}
	if p.self.Side == rules.Virus {
		return false
	}
	_, found := p.blocks.connectedFlesh.FindNearest(position, radius, nil)
	return found
}

// findEnemyStructure returns the nearest enemy building or home within radius blocks of position, or nil.
func (p *perception) findEnemyStructure(position world.Pos, radius int) *game.Entity {
	return findNearest(p.enemies, position, radius, p.isStructure)
}

// isEnemyVent reports whether the enemy owns vent or has a building on it.
func (p *perception) isEnemyVent(vent game.Vent) bool {
	return vent.Faction == game.FactionOf(p.self.Side.Opponent()) || p.findEnemyStructure(vent.Pos.Add(1, 1), 0) != nil
}

// computeTeamIndexAndSize returns the bot's zero-based index among its team's players, in order of ID, and the team's
// size.
func (p *perception) computeTeamIndexAndSize() (index, teamSize int) {
	for ally := range p.view.Allies {
		teamSize++
		if ally.ID < p.self.ID {
			index++
		}
	}
	return index, teamSize
}

// hasAllyNear reports whether another player of the team is within radius blocks of position.
func (p *perception) hasAllyNear(position world.Pos, radius int) bool {
	for ally := range p.view.Allies {
		if ally.ID != p.self.ID && isWithin(ally.Pos.BlockPos(), position, radius) {
			return true
		}
	}
	return false
}

// hasJobAt reports whether the bot has a queued or running job at position.
func (p *perception) hasJobAt(position world.Pos) bool {
	return slices.ContainsFunc(p.self.Jobs, func(job game.Job) bool { return job.Pos == position })
}

// hasWorkingFleshNear reports whether the virus has working flesh within radius blocks of position. Only a virus may
// call it.
func (p *perception) hasWorkingFleshNear(position world.Pos, radius int) bool {
	_, found := p.view.WorkingFlesh().FindNearest(position, radius, nil)
	return found
}

// isOwnFlesh reports whether the bot owns the block at position. A person cannot monitor all of a team's flesh, so for
// fairness a bot attacks only from its own.
func (p *perception) isOwnFlesh(position world.Pos) bool {
	return game.PlayerID(p.view.Map.At(position).Owner) == p.self.ID
}

// isOwnCoreNearest reports whether the bot's core is the team's nearest to position.
func (p *perception) isOwnCoreNearest(position world.Pos) bool {
	return findNearest(p.teamHomes, position, unlimitedRadius, nil).ID == p.self.CoreID
}

// isInsideRing reports whether point is at least margin blocks inside the ring of a free-for-all mode. The margin is
// capped at half of the ring's radius.
func (p *perception) isInsideRing(point world.Vec, margin int) bool {
	ring := p.view.Ring
	ring.Radius -= min(world.FromBlocks(margin), ring.Radius/2)
	return ring.Contains(point)
}
