package bot

// virusStrategy plays a virus. Each decision takes at most one of the prioritised actions, so that the next decision is
// planned from the resulting job queue. The components' tryX methods report whether they took their action.
type virusStrategy struct {
	*tickContext
	scheduler *scheduler
	attack    *attackPlanner
	purchaser *purchaser
	growth    *virusGrowth
	combat    *virusCombat
	builder   *virusBuilder
	harvester *virusHarvester
	offence   *virusOffence
}

func (v *virusStrategy) runTick() {
	if v.view.Tick < v.self.LashReadyAt { // the reaction time starts when the cooldown ends
		v.scheduler.scheduleTargeting(v.self.LashReadyAt + v.skill.targetingInterval/2)
	} else if v.scheduler.tryStartTargeting() {
		v.combat.lashHighestPriorityEnemy()
	}
	if v.scheduler.tryStartDecision(v.skill.decisionInterval) {
		v.makeDecision()
	}
}

// makeDecision sets the rally flag, uses the ability, and then takes the first applicable action. At level 0 it only
// grows the tutorial's tendril.
func (v *virusStrategy) makeDecision() {
	if v.level == 0 {
		v.offence.growTutorialTendril()
		return
	}
	target, hasTarget := v.attack.updateObjective()
	v.offence.updateWaveAndRallyFlag(target, hasTarget)
	v.combat.useAbilityIfEffective()
	switch { // the cases are actions in order of priority; the first that applies runs
	case v.growth.tryCancelStalledJobs():
	case v.growth.tryReconnectOrgan():
	case v.builder.tryClaimOrGrowToVent():
	case v.builder.tryOrderOrgan(v.purchaser.buyItemAndSelectNextBuilding()):
	case v.harvester.tryHarvestStone():
	case hasTarget && v.offence.tryGrowTowards(target):
	case hasTarget && v.offence.tryGrowAroundBuilding():
	case hasTarget && v.offence.tryAddAttackTendril():
	case v.combat.tryHardenFlesh():
	default:
		v.harvester.growToNearestOre()
	}
}
