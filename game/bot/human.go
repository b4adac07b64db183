package bot

import "infection/game"

// humanStrategy plays a human in a mode with sides. Each decision selects the first task that applies. The
// components' tryX methods report whether they started or continued a task.
type humanStrategy struct {
	*tickContext
	perception *perception
	scheduler  *scheduler
	blocklist  *blocklist
	attack     *attackPlanner
	purchaser  *purchaser
	navigator  *navigator
	tasks      *taskTracker
	combat     *humanCombat
	miner      *humanMiner
	builder    *humanBuilder
	defence    *humanDefence
	offence    *humanOffence
}

func (h *humanStrategy) runTick() {
	body := h.view.FindEntity(h.self.BodyID)
	if body == nil { // the player is dead and waits to respawn
		h.tasks.clearTask()
		h.navigator.stopMoving()
		return
	}
	if h.scheduler.tryStartDecision(h.skill.decisionInterval) {
		h.makeDecision(body)
	}
	if h.scheduler.tryStartTargeting() {
		h.combat.fireBeam(body)
	}
	h.navigator.moveBody(body)
}

// makeDecision abandons an unreachable task, sets the rally flag, uses the ability, makes purchases, and then runs the
// applicable task with the highest priority.
func (h *humanStrategy) makeDecision(body *game.Entity) {
	if h.navigator.isStuck() {
		h.abandonTaskAndRecall(body)
	}
	target, hasTarget := h.attack.updateObjective()
	if h.attack.resumeSpawnersAndUpdateWave(hasTarget) {
		h.attack.setRallyFlag(target, 0)
	} else {
		h.attack.removeRallyFlag() // without a rally flag, drones follow the body and moles wait
	}
	h.combat.useAbilityIfEffective(body)
	nextBuilding := h.purchaser.buyItemAndSelectNextBuilding()
	isSiteNear := h.builder.isSiteNear(body, nextBuilding)
	switch { // the cases are tasks in order of priority; the first that applies runs
	case h.defence.tryRetreatToHeal(body):
	case isSiteNear && h.builder.tryRunBuildTask(body, nextBuilding):
	case h.defence.tryGuardHome(body):
	case h.builder.tryClaimVent(body):
	case h.defence.tryGuardClaims(body):
	case h.builder.tryRunBuildTask(body, nextBuilding):
	case h.defence.tryGuardVentNearAlly(body):
	case hasTarget && h.offence.tryRunRaidTask(body, target):
	default:
		h.miner.mineOreOrExplore(body)
		return
	}
	if h.navigator.hasGoal() && h.self.Resources.Energy >= h.view.Rules.Economy.MaxResources.Energy*2/3 {
		h.miner.digResourcesInReach(body, 0) // dig while moving, to use energy that is near its maximum
	}
}

// abandonTaskAndRecall clears the current task and goal, and blocks the task's position for 20 s. It sends OpRecall if
// body is more than 8 blocks from the Lander and no recall is pending.
func (h *humanStrategy) abandonTaskAndRecall(body *game.Entity) {
	h.blocklist.blockPosition(h.tasks.getPosition(), 20*second)
	h.tasks.clearTask()
	h.navigator.abandonGoal()
	if h.self.RecallAt == 0 && !isWithin(locateFeet(body), h.perception.locateHome(), 8) {
		h.sendCommand(game.Command{Op: game.OpRecall})
	}
}
