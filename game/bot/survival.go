package bot

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// survivalStrategy plays survival: it stays inside the closing ring, collects pickups, and fights visible enemies.
type survivalStrategy struct {
	*tickContext
	perception *perception
	scheduler  *scheduler
	navigator  *navigator
	gunner     *gunner

	pickups []*game.Entity // a buffer that findUsefulPickup reuses
}

func (s *survivalStrategy) runTick() {
	body := s.view.FindEntity(s.self.BodyID)
	if body == nil {
		return
	}
	if s.scheduler.tryStartDecision(s.skill.decisionInterval / 2) {
		s.navigator.setGoal(s.projectToFloor(s.chooseGoal(body)), 0, 0)
	}
	if s.scheduler.tryStartTargeting() {
		s.selectWeaponAndFire(body)
	}
	s.navigator.moveBody(body)
}

// projectToFloor returns the first block at or below position that has a floor. X is clamped to exclude the border.
func (s *survivalStrategy) projectToFloor(position world.Pos) world.Pos {
	position.X = min(max(position.X, 1), s.view.Map.Width-2)
	for !hasFloor(s.view.Map, position) {
		position.Y++
	}
	return position
}

// chooseGoal returns where to move. The order of priority is: away from the ring's edge; to a pickup, unless an enemy
// is nearer and health is not low; to a position for fighting the nearest enemy; to the current goal; and to a random
// column. A stuck bot skips the pickup and the current goal.
func (s *survivalStrategy) chooseGoal(body *game.Entity) world.Pos {
	feet := locateFeet(body)
	centreX := s.view.Ring.Centre.BlockPos().X
	if !s.perception.isInsideRing(body.Pos, 5) {
		return locateSurface(s.view, (feet.X+2*centreX)/3)
	}
	enemy := findNearest(s.perception.enemies, feet, unlimitedRadius, nil)
	if pickup := s.findUsefulPickup(body); pickup != nil && !s.navigator.isStuck() {
		if enemy == nil || s.hasLowHealth(body) ||
			pickup.Pos.BlockPos().DistanceSquared(feet) < enemy.Pos.BlockPos().DistanceSquared(feet) {
			return pickup.Pos.BlockPos()
		}
	}
	if enemy != nil {
		return s.chooseCombatPosition(body, enemy)
	}
	if s.navigator.hasGoal() && !s.navigator.isStuck() {
		return s.navigator.getGoal()
	}
	maxOffset := min(s.view.Ring.Radius.ToBlocks()*2/3, s.view.Map.Width/2)
	return locateSurface(s.view, centreX+s.rng.IntBetween(-maxOffset, maxOffset))
}

// chooseCombatPosition returns a retreat position if body has low health and less than enemy, enemy's position if there
// is no line of sight, and otherwise a position 4 to 12 columns from enemy. A retreat near the ring's edge is skipped,
// and a firing position there is replaced by one near the centre.
func (s *survivalStrategy) chooseCombatPosition(body, enemy *game.Entity) world.Pos {
	const ringMargin = 6
	feet := locateFeet(body)
	awayDirection := world.Sign(body.Pos.X - enemy.Pos.X)
	retreat := locateSurface(s.view, feet.X+10*awayDirection)
	if s.hasLowHealth(body) && enemy.HP > body.HP && s.perception.isInsideRing(retreat.Centre(), ringMargin) {
		return retreat
	}
	if !s.view.HasClearLine(rules.Human, body.Pos, enemy.Box()) {
		return locateFeet(enemy)
	}
	firingPosition := world.Pos{X: locateFeet(enemy).X + awayDirection*s.rng.IntBetween(4, 12), Y: feet.Y}
	if s.perception.isInsideRing(firingPosition.Centre(), ringMargin) {
		return firingPosition
	}
	return locateSurface(s.view, s.view.Ring.Centre.BlockPos().X+s.rng.IntBetween(-3, 3))
}

// hasLowHealth reports whether body's health is below skill.retreatHPPercent.
func (s *survivalStrategy) hasLowHealth(body *game.Entity) bool {
	return int(body.HP/rules.OnePoint)*100 < int(body.MaxHP/rules.OnePoint)*s.skill.retreatHPPercent
}

// findUsefulPickup returns the nearest pickup at least 6 blocks inside the ring, or nil. It skips healing pickups while
// body has 75% health or more.
func (s *survivalStrategy) findUsefulPickup(body *game.Entity) *game.Entity {
	needsHealing := body.HP < body.MaxHP*3/4
	s.pickups = s.pickups[:0]
	for entity := range s.view.Entities {
		gear := s.view.LookupDef(entity).Gear
		if gear == nil || !s.perception.isInsideRing(entity.Pos, 6) {
			continue
		}
		if isHealing := gear.Bonus == rules.BonusHeal || gear.Bonus == rules.BonusFullHeal; !isHealing || needsHealing {
			s.pickups = append(s.pickups, entity)
		}
	}
	return findNearest(s.pickups, locateFeet(body), unlimitedRadius, nil)
}

// selectWeaponAndFire fires at the nearest enemy in line of sight, after selecting the highest slot whose weapon is
// loaded and in range. Without such an enemy, it fires the first weapon at flesh that obstructs the route.
func (s *survivalStrategy) selectWeaponAndFire(body *game.Entity) {
	enemy := findNearest(s.perception.enemies, body.Pos.BlockPos(), unlimitedRadius, func(enemy *game.Entity) bool {
		return s.view.HasClearLine(rules.Human, body.Pos, enemy.Box())
	})
	if enemy == nil {
		if flesh, found := s.navigator.findBlockingFlesh(); found {
			s.sendCommand(game.Command{Op: game.OpSelectWeapon})
			s.sendCommand(game.Command{Op: game.OpFire, Pos: flesh})
		}
		return
	}
	for slot, weapon := range slices.Backward(s.self.Weapons) {
		gear := s.view.Rules.EntityDef(weapon.DefID).Gear
		isReady := weapon.Ammo != 0 && weapon.ReadyAt <= s.view.Tick+second/5
		if isReady && enemy.IsNear(body.Pos, gear.Range.Fixed()+2*world.One) {
			s.sendCommand(game.Command{Op: game.OpSelectWeapon, Index: uint8(slot)})
			s.gunner.fireAt(body, enemy, gear)
			return
		}
	}
}
