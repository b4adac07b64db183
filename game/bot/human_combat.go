package bot

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// humanCombat aims a human's beam and ability, and moves the body into range of a target.
type humanCombat struct {
	*tickContext
	perception *perception
	scheduler  *scheduler
	inventory  *inventory
	navigator  *navigator
	digger     *digger
	tasks      *taskTracker
}

// tryApproachThreatInArea approaches the connected flesh or, if there is none, the enemy that is nearest to centre
// within radius blocks, as a task of type taskType. It returns false if the area has neither.
func (c *humanCombat) tryApproachThreatInArea(body *game.Entity, taskType taskType, centre world.Pos, radius int) bool {
	var target world.Box
	if flesh, found := c.perception.blocks.connectedFlesh.FindNearest(centre, radius, nil); found {
		target = flesh.Box()
	} else if enemy := findNearest(c.perception.enemies, centre, radius, nil); enemy != nil {
		target = enemy.Box()
	} else {
		return false
	}
	c.tasks.startTask(taskType, centre, 0)
	c.approachTarget(body, target)
	return true
}

// canHit reports whether target is in range and in line of sight of body's beam.
func (c *humanCombat) canHit(body *game.Entity, target world.Box) bool {
	return target.ClampPoint(body.Pos).IsWithin(body.Pos, c.view.Rules.Beam.Range.Fixed()) &&
		c.view.HasClearLine(rules.Human, body.Pos, target)
}

// approachTarget stops body if it is on the ground and the beam can hit target. Otherwise it moves towards target and,
// within 3 blocks, digs a line of sight.
func (c *humanCombat) approachTarget(body *game.Entity, target world.Box) {
	if c.canHit(body, target) && body.HasFlag(game.FlagGrounded) {
		c.navigator.clearGoal()
		return
	}
	nearestPoint := target.ClampPoint(body.Pos)
	if !isWithin(body.Pos.BlockPos(), nearestPoint.BlockPos(), 3) {
		c.navigator.setGoalAndRecallIfShorter(body, nearestPoint.BlockPos(), 2)
		return
	}
	// The target is near but obstructed, so dig a line of sight at the midpoint.
	c.navigator.setGoal(nearestPoint.BlockPos(), 1, 0)
	midpoint := nearestPoint.Add(body.Pos).Scale(1, 2)
	c.digger.digBlocksInBox(world.NewCentredBox(midpoint, world.Vec{X: world.One, Y: world.One}))
}

// fireBeam fires at the result of selectBeamTarget, if any, with a random aim error, until the next target selection.
func (c *humanCombat) fireBeam(body *game.Entity) {
	target, found := c.selectBeamTarget(body)
	if !found {
		return
	}
	duration := c.scheduler.computeTicksUntilTargeting()
	aim := c.applyAimError(target)
	c.sendCommand(game.Command{Op: game.OpFire, Pos: aim, DurationMs: uint16(duration * 1000 / second)})
}

// selectBeamTarget returns the block to fire at. The order of priority is: mobile enemies, flesh that obstructs the
// route, connected flesh, enemy structures, and disconnected flesh.
func (c *humanCombat) selectBeamTarget(body *game.Entity) (world.Pos, bool) {
	p := c.perception
	if enemy := c.findHittableEnemy(body, p.isMobile); enemy != nil {
		return enemy.Pos.BlockPos(), true
	}
	if flesh, found := c.navigator.findBlockingFlesh(); found {
		return flesh, true
	}
	if flesh, found := c.findHittableFlesh(body, p.blocks.connectedFlesh); found {
		return flesh, true
	}
	if structure := c.findHittableEnemy(body, p.isStructure); structure != nil {
		return structure.Box().ClampPoint(body.Pos).BlockPos(), true
	}
	return c.findHittableFlesh(body, p.blocks.flesh)
}

// computeBeamSearchRadius returns the radius, in blocks, within which the centre of a target in beam range can lie.
func (c *humanCombat) computeBeamSearchRadius() int { return c.view.Rules.Beam.Range.ToBlocks() + 2 }

// findHittableEnemy returns the nearest enemy that passes filter and that the beam can hit, or nil.
func (c *humanCombat) findHittableEnemy(body *game.Entity, filter func(*game.Entity) bool) *game.Entity {
	radius := c.computeBeamSearchRadius()
	return findNearest(c.perception.enemies, body.Pos.BlockPos(), radius, func(enemy *game.Entity) bool {
		return filter(enemy) && c.canHit(body, enemy.Box())
	})
}

// findHittableFlesh returns the nearest block in the mask flesh that the beam can hit and that is more than 1 block
// from the centre of any enemy structure.
func (c *humanCombat) findHittableFlesh(body *game.Entity, flesh *world.Mask) (world.Pos, bool) {
	return flesh.FindNearest(body.Pos.BlockPos(), c.computeBeamSearchRadius(), func(position world.Pos) bool {
		return c.canHit(body, position.Box()) && c.perception.findEnemyStructure(position, 1) == nil
	})
}

// useAbilityIfEffective sends OpUseAbility if the class's ability is usable and would be effective at body's position.
func (c *humanCombat) useAbilityIfEffective(body *game.Entity) {
	ability := c.inventory.findUsableAbility()
	if ability == nil {
		return
	}
	p := c.perception
	aim := body.Pos.BlockPos()
	var isEffective bool
	switch ability.Effect {
	case rules.EffectThrow: // throws a grenade at an enemy structure
		target := findNearest(p.enemies, aim, ability.Radius.ToBlocks()-2, func(enemy *game.Entity) bool {
			return p.isStructure(enemy) && c.view.HasClearLine(rules.Human, body.Pos, enemy.Box())
		})
		if target != nil {
			isEffective = true
			aim = target.Pos.BlockPos()
		}
	case rules.EffectDrop: // drops a scanner underground, to search for ore or for a core
		_, isOreKnown := p.blocks.ore.FindNearest(aim, 14, nil)
		needsCorePosition := !p.hasKnownEnemyHome() && c.view.Tick >= c.skill.assaultTick
		isEffective = aim.Y >= int(c.view.Rules.Map.VentRowRange[0]) && (!isOreKnown || needsCorePosition)
	case rules.EffectRepair:
		isEffective = findNearest(p.teamStructures, aim, ability.Radius.ToBlocks(), func(structure *game.Entity) bool {
			return c.view.LookupDef(structure).Role == rules.RoleBuilding && structure.HP <= structure.MaxHP*2/3
		}) != nil
	}
	if isEffective {
		c.sendCommand(game.Command{Op: game.OpUseAbility, Pos: aim})
	}
}
