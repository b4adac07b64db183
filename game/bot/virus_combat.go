package bot

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// virusCombat aims a virus's lash and ability, and hardens flesh that is under attack.
type virusCombat struct {
	*tickContext
	perception *perception
	inventory  *inventory
}

// lashHighestPriorityEnemy lashes the enemy in reach with the highest priority that no ally is lashing, if energy
// suffices. It skips skill.missPercent of its attacks, and at level 0 half of the rest.
func (c *virusCombat) lashHighestPriorityEnemy() {
	if c.self.Resources.Energy < c.view.Rules.Lash.EnergyCost {
		return
	}
	var target *game.Entity
	maxPriority := 0
	for _, enemy := range c.perception.enemies {
		priority := c.computeLashPriority(enemy)
		if priority > maxPriority && !c.isLashedByAlly(enemy) && c.canLash(enemy) {
			target = enemy
			maxPriority = priority
		}
	}
	if target != nil && !c.sampleBool(c.skill.missPercent) && (c.level > 0 || c.sampleBool(50)) {
		c.sendCommand(game.Command{Op: game.OpLash, Pos: target.Pos.BlockPos()})
	}
}

// computeLashPriority returns a higher value for a more dangerous enemy: entities that explode, then bodies, then
// entities that shoot, then buildings, then the rest. It returns 0 for the last two while energy is low.
func (c *virusCombat) computeLashPriority(enemy *game.Entity) int {
	switch def := c.view.LookupDef(enemy); {
	case def.Explosion != nil:
		return 5
	case def.Role == rules.RoleBody:
		return 4
	case def.Attack != nil:
		return 3
	case c.self.Resources.Energy < 2*c.view.Rules.Economy.EnergyReserve:
		return 0
	case def.Role == rules.RoleBuilding:
		return 2
	}
	return 1
}

// isLashedByAlly reports whether an ally has recently started a lash at enemy. A team's bots all see an enemy in the
// same tick, unlike people, so they leave each target to one of them.
func (c *virusCombat) isLashedByAlly(enemy *game.Entity) bool {
	for event := range c.view.Events {
		if event.Type == game.EventLashWarning && event.Entity == enemy.ID && event.Player != c.self.ID {
			return true
		}
	}
	return false
}

// canLash reports whether a block of the bot's own flesh has enemy in lash range and, unless enemy bores through
// ground, in line of sight.
func (c *virusCombat) canLash(enemy *game.Entity) bool {
	lashRange := c.view.Rules.Lash.Range.Fixed()
	movement := c.view.LookupDef(enemy).Movement
	isBoring := movement != nil && movement.Type == rules.MoveBore
	searchRadius := (lashRange + enemy.HalfSize.X).ToBlocks()
	_, found := c.view.WorkingFlesh().FindNearest(enemy.Pos.BlockPos(), searchRadius, func(flesh world.Pos) bool {
		return enemy.IsNear(flesh.Centre(), lashRange) && c.perception.isOwnFlesh(flesh) &&
			(isBoring || c.view.HasClearLine(rules.Virus, flesh.Centre(), enemy.Box()))
	})
	return found
}

// useAbilityIfEffective sends OpUseAbility if the class's ability is usable and would be effective now.
func (c *virusCombat) useAbilityIfEffective() {
	ability := c.inventory.findUsableAbility()
	if ability == nil {
		return
	}
	p, self := c.perception, c.self
	var aim world.Pos
	var isEffective bool
	switch ability.Effect {
	case rules.EffectSurge:
		isEffective = len(self.Jobs) >= int(ability.GrowthCount) && self.Resources.Energy >= 2*ability.EnergyCost &&
			self.BusyWorkerCount > 0
	case rules.EffectFrenzy:
		isEffective = p.ownSmallUnitCount >= 3 && self.HasRallyFlag && p.isThreatened(self.RallyFlag, 5) &&
			hasEntityNear(p.own[itemSiegeUnit], self.RallyFlag, 15)
	case rules.EffectCrust:
		aim, isEffective = c.findExposedFlesh()
	}
	if isEffective {
		c.sendCommand(game.Command{Op: game.OpUseAbility, Pos: aim})
	}
}

// tryHardenFlesh orders one exposed block to become shell, if the bot uses tactics and has a free worker and the stone
// for two spawners.
func (c *virusCombat) tryHardenFlesh() bool {
	if !c.skill.usesTactics || c.self.BusyWorkerCount >= c.self.WorkerCount {
		return false
	}
	if c.self.Resources.Stone < 2*c.inventory.computePrice(itemSpawner).Stone {
		return false
	}
	flesh, found := c.findExposedFlesh()
	if found {
		c.sendCommand(game.Command{Op: game.OpPlaceBlock, Pos: flesh})
	}
	return found
}

// findExposedFlesh returns a block that can be hardened, within 6 blocks of an enemy body or gun and within 60 of the
// bot's core.
func (c *virusCombat) findExposedFlesh() (world.Pos, bool) {
	for _, enemy := range c.perception.enemies {
		if def := c.view.LookupDef(enemy); def.Role == rules.RoleBody || def.Attack != nil && def.IsStationary() {
			flesh, found := c.view.WorkingFlesh().FindNearest(enemy.Pos.BlockPos(), 6, c.canHarden)
			if found && isWithin(flesh, c.perception.locateHome(), 60) {
				return flesh, true
			}
		}
	}
	return world.Pos{}, false
}

// canHarden reports whether the block at position has kind Flesh and no job, and is outside the zones around vents and
// homes in which the rules forbid shell.
func (c *virusCombat) canHarden(position world.Pos) bool {
	homeRules := &c.view.Rules.Home
	isNearVent := slices.ContainsFunc(c.view.Vents, func(vent game.Vent) bool {
		return vent.Box().Expand(homeRules.VentNoWallRadius.Fixed()).Overlaps(position.Box())
	})
	return c.view.Map.HasKindAt(position, 1<<world.Flesh) && !isNearVent && !c.perception.hasJobAt(position) &&
		!hasEntityNear(c.perception.teamHomes, position, homeRules.NoWallRadius.ToBlocks()+2) &&
		!isWithin(position, c.view.MapInfo.LanderPos, homeRules.NoWallRadius.ToBlocks()+3)
}
