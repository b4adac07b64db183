package bot

import (
	"infection/game"
	"infection/world"
)

// humanDefence runs a human's defensive tasks: retreating to heal, and guarding the Lander and the vents.
type humanDefence struct {
	*tickContext
	perception *perception
	blocklist  *blocklist
	vents      *ventAllocator
	attack     *attackPlanner
	navigator  *navigator
	tasks      *taskTracker
	combat     *humanCombat
}

// tryRetreatToHeal moves body to the Lander or a nearby unthreatened beacon when its health is at most
// skill.retreatHPPercent, and keeps it there until its health is 90%.
func (d *humanDefence) tryRetreatToHeal(body *game.Entity) bool {
	const recoveredHPPercent = 90
	hpPercent := int(int64(body.HP) * 100 / int64(body.MaxHP))
	if hpPercent > d.skill.retreatHPPercent && (!d.tasks.hasActiveTask(taskHeal) || hpPercent >= recoveredHPPercent) {
		return false
	}
	p := d.perception
	feet := locateFeet(body)
	destination := p.locateHome()
	beacon := findNearest(p.team[itemOutpost], feet, 35, func(beacon *game.Entity) bool {
		return beacon.IsWorking() && !p.isThreatened(beacon.Pos.BlockPos(), ventGuardRadius)
	})
	if beacon != nil && !isWithin(feet, destination, 12) {
		destination = beacon.Pos.BlockPos()
	}
	d.tasks.startTask(taskHeal, destination, 10*second)
	d.navigator.setGoalAndRecallIfShorter(body, destination, 4)
	return true
}

// tryGuardHome attacks threats near the Lander. A body within 20 blocks responds. From further away, half of the team
// responds to recent damage, and all of it if the shield is also empty. It returns false at level 0, with StyleRush, in
// the truce, or while the Lander's position is on the blocklist.
func (d *humanDefence) tryGuardHome(body *game.Entity) bool {
	p := d.perception
	home := p.locateHome()
	lander := findNearest(p.teamHomes, home, unlimitedRadius, nil)
	if lander == nil || d.level == 0 || d.view.IsTruce || d.blocklist.isBlocked(home) || d.style == StyleRush {
		return false
	}
	teamIndex, _ := p.computeTeamIndexAndSize()
	isNeeded := p.isRecentlyDamaged(lander, 5*second) && (teamIndex%2 == 0 || lander.Shield == 0)
	if !isNeeded && !isWithin(locateFeet(body), home, 20) {
		return false
	}
	return d.tryGuardArea(body, home, homeGuardRadius)
}

// tryGuardClaims attacks threats near the nearest threatened claim that is not on the blocklist: the bot's own within
// 50 blocks of body, or an ally's within 45.
func (d *humanDefence) tryGuardClaims(body *game.Entity) bool {
	feet := locateFeet(body)
	claim := findNearest(d.perception.team[itemClaim], feet, 50, func(claim *game.Entity) bool {
		position := claim.Pos.BlockPos()
		return (claim.Owner == d.self.ID || isWithin(position, feet, 45)) && !d.blocklist.isBlocked(position) &&
			d.perception.isThreatened(position, d.computeGuardRadius(position, ventGuardRadius))
	})
	return claim != nil && d.tryGuardArea(body, claim.Pos.BlockPos(), ventGuardRadius)
}

// tryGuardVentNearAlly attacks threats at an unclaimed vent within 50 blocks of body and 20 of an ally. It requires
// StyleBalanced, and returns false before the claim tick or while a wave attacks a home.
func (d *humanDefence) tryGuardVentNearAlly(body *game.Entity) bool {
	isAttackingHome := d.attack.isWaveLaunched() && d.attack.isTargetingHome()
	if d.style != StyleBalanced || d.view.Tick < d.vents.computeClaimTick() || isAttackingHome {
		return false
	}
	for _, vent := range d.view.Vents {
		if vent.Faction != game.FactionNeutral || !isWithin(vent.Pos, locateFeet(body), 50) ||
			d.blocklist.isBlocked(vent.Pos) {
			continue
		}
		if d.perception.hasAllyNear(vent.Pos, 20) && d.tryGuardArea(body, vent.Pos, ventGuardRadius) {
			return true
		}
	}
	return false
}

// tryGuardArea starts a guard task if there is a threat within the guard radius of centre.
func (d *humanDefence) tryGuardArea(body *game.Entity, centre world.Pos, baseRadius int) bool {
	return d.combat.tryApproachThreatInArea(body, taskGuard, centre, d.computeGuardRadius(centre, baseRadius))
}

// computeGuardRadius returns baseRadius, plus 2 blocks if the bot already guards centre. The hysteresis keeps a threat
// on the boundary from starting and ending the task repeatedly.
func (d *humanDefence) computeGuardRadius(centre world.Pos, baseRadius int) int {
	if d.tasks.hasTaskOfType(taskGuard) && d.tasks.getPosition() == centre {
		return baseRadius + 2
	}
	return baseRadius
}
