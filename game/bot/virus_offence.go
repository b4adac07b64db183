package bot

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// virusOffence grows a virus's tendrils towards the enemy, and directs its units.
type virusOffence struct {
	*tickContext
	perception *perception
	attack     *attackPlanner
	growth     *virusGrowth
}

// growTutorialTendril queues the next block of a tendril that ends 12 columns from the Lander, if the job queue is
// empty. It is the only decision at level 0.
func (o *virusOffence) growTutorialTendril() {
	if len(o.self.Jobs) > 0 {
		return
	}
	if route := o.growth.planTendril(o.locateSurfaceNearLander(12)); len(route) > 0 {
		o.sendCommand(game.Command{Op: game.OpGrow, Pos: route[0]})
	}
}

// updateWaveAndRallyFlag updates the wave and sets the rally flag, if the bot has a spawner or small units. The order
// of priority is: a mobile enemy near the core (except with StyleRush), the target of a launched wave, an enemy near
// one of the bot's claims, and the team's claim nearest to target. If none applies, it removes the flag.
func (o *virusOffence) updateWaveAndRallyFlag(target world.Pos, hasTarget bool) {
	const flagTolerance = 3
	p := o.perception
	if len(p.own[itemSpawner]) == 0 && p.ownSmallUnitCount == 0 {
		return
	}
	isTargetProtected := o.view.IsTruce && target == o.view.MapInfo.LanderPos
	isWaveLaunched := o.attack.resumeSpawnersAndUpdateWave(
		hasTarget && !isTargetProtected && p.hasWorkingFleshNear(target, 15))
	if enemy := findNearest(p.enemies, p.locateHome(), homeGuardRadius, p.isMobile); enemy != nil && o.style != StyleRush {
		o.attack.setRallyFlag(enemy.Pos.BlockPos(), flagTolerance)
		return
	}
	if isWaveLaunched {
		o.attack.setRallyFlag(target, 0)
		return
	}
	for _, claim := range p.own[itemClaim] {
		if enemy := findNearest(p.enemies, claim.Pos.BlockPos(), homeGuardRadius, nil); enemy != nil {
			o.attack.setRallyFlag(enemy.Pos.BlockPos(), flagTolerance)
			return
		}
	}
	if claim := findNearest(p.team[itemClaim], target, unlimitedRadius, nil); claim != nil && hasTarget {
		o.attack.setRallyFlag(claim.Pos.BlockPos(), flagTolerance)
	} else {
		o.attack.removeRallyFlag()
	}
}

// tryGrowTowards queues a tendril that ends in attack range of target, if the tendril limit allows.
func (o *virusOffence) tryGrowTowards(target world.Pos) bool {
	return o.growth.canAddTendril() && o.growth.tryGrowTendril(o.chooseTendrilGoal(target))
}

// chooseTendrilGoal returns the block from which the lash and the spores reach target, a vent or the Lander. Near the
// Lander it is outside Home.NoBuildRadius during the truce, and outside Home.PulseRadius afterwards.
func (o *virusOffence) chooseTendrilGoal(target world.Pos) world.Pos {
	if target != o.view.MapInfo.LanderPos {
		return o.locateVentSide(target)
	}
	if o.view.IsTruce {
		return o.locateSurfaceNearLander(o.view.Rules.Home.NoBuildRadius.ToBlocks() + 3)
	}
	return o.locateSurfaceNearLander(o.view.Rules.Home.PulseRadius.ToBlocks() + 2)
}

// locateSurfaceNearLander returns the surface block columnCount columns from the Lander, towards the bot's core.
func (o *virusOffence) locateSurfaceNearLander(columnCount int) world.Pos {
	lander := o.view.MapInfo.LanderPos
	if o.perception.locateHome().X < lander.X {
		return locateSurface(o.view, lander.X-columnCount-1)
	}
	return locateSurface(o.view, lander.X+columnCount)
}

// locateVentSide returns the block beside the lower row of vent, on the side that faces the bot's core.
func (o *virusOffence) locateVentSide(vent world.Pos) world.Pos {
	if o.perception.locateHome().X > vent.X {
		return vent.Add(2, 1)
	}
	return vent.Add(-1, 1)
}

// tryGrowAroundBuilding grows around an enemy building within 4 blocks of the bot's flesh, because adjacent flesh
// damages it. It requires skill.usesTactics, spare energy and room in the tendril limit.
func (o *virusOffence) tryGrowAroundBuilding() bool {
	g := o.growth
	if !o.skill.usesTactics || !g.canAddUrgentTendril() || o.self.Resources.Energy < gatheringEnergyReserve {
		return false
	}
	for _, enemy := range o.perception.enemies {
		flesh, found := o.view.WorkingFlesh().FindNearest(enemy.Pos.BlockPos(), 4, o.perception.isOwnFlesh)
		if !found || o.view.LookupDef(enemy).Role != rules.RoleBuilding {
			continue
		}
		topLeft, _ := enemy.Box().ComputeBlockRange()
		nearSide := topLeft.Add(-1, 0)
		if flesh.X > topLeft.X {
			nearSide = topLeft.Add(2, 0)
		}
		for _, goal := range [...]world.Pos{nearSide.Add(0, 1), nearSide, topLeft.Add(0, -1), topLeft.Add(1, -1)} {
			if g.tryGrowTendril(goal) {
				return true
			}
		}
	}
	return false
}

// tryAddAttackTendril spends surplus energy on a tendril to an additional enemy vent or, from 60 s before
// skill.assaultTick, to the Lander. A human can defend only one position at a time.
func (o *virusOffence) tryAddAttackTendril() bool {
	hasSurplus := o.self.Resources.Energy >= 2*gatheringEnergyReserve && o.self.BusyWorkerCount < o.self.WorkerCount
	if !hasSurplus || !o.growth.checkCapacityOrPruneTips() {
		return false
	}
	p := o.perception
	for _, vent := range o.view.Vents {
		if p.isEnemyVent(vent) && o.style == StyleBalanced && p.isOwnCoreNearest(vent.Pos) && o.tryGrowTowards(vent.Pos) {
			return true
		}
	}
	isAssaultNear := o.view.Mode.Info().HasAssault && o.view.Tick >= o.skill.assaultTick-60*second
	return isAssaultNear && o.tryGrowTowards(o.view.MapInfo.LanderPos)
}
