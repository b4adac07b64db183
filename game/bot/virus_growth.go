package bot

import (
	"slices"

	"infection/game"
	"infection/world"
)

// queueStallTimeout is how long the job queue may have no running job before the bot cancels it.
const queueStallTimeout = 8 * second

// virusGrowth manages a virus's job queue and flesh limit: it queues tendrils, reconnects organs and removes tips.
type virusGrowth struct {
	*tickContext
	perception *perception
	blocklist  *blocklist

	queueDeadline *game.Ticks // the tick at which a stalled queue is cancelled
	planner       game.TendrilPlanner
}

// countTendrils returns the number of tendrils in the job queue. A tendril is a run of growth jobs that are at most 2
// steps apart.
func (g *virusGrowth) countTendrils() int {
	count := 0
	var previous world.Pos
	for _, job := range g.self.Jobs {
		if job.Type == game.JobGrow {
			if job.Pos.ManhattanDistance(previous) > 2 {
				count++
			}
			previous = job.Pos
		}
	}
	return count
}

// canAddTendril reports whether the queue has fewer than skill.maxTendrilCount tendrils.
func (g *virusGrowth) canAddTendril() bool { return g.countTendrils() < g.skill.maxTendrilCount }

// canAddUrgentTendril reports whether the queue has at most skill.maxTendrilCount tendrils. Repairs and short tendrils
// use it to exceed the limit by one.
func (g *virusGrowth) canAddUrgentTendril() bool { return g.countTendrils() <= g.skill.maxTendrilCount }

// planTendril returns the blocks that OpGrow to goal would queue. They are valid until the next call.
func (g *virusGrowth) planTendril(goal world.Pos) []world.Pos {
	return g.view.PlanTendril(&g.planner, g.self, goal)
}

// tryGrowTendril queues a tendril to goal, unless goal is working flesh, has a job or is on the blocklist. It adds an
// unreachable goal to the blocklist for 10 s.
func (g *virusGrowth) tryGrowTendril(goal world.Pos) bool {
	if g.view.WorkingFlesh().Has(goal) || g.perception.hasJobAt(goal) || g.blocklist.isBlocked(goal) {
		return false
	}
	if len(g.planTendril(goal)) == 0 {
		g.blocklist.blockPosition(goal, 10*second)
		return false
	}
	g.sendCommand(game.Command{Op: game.OpGrow, Pos: goal})
	return true
}

// tryCancelStalledJobs cancels the queued jobs if none has been running for queueStallTimeout.
func (g *virusGrowth) tryCancelStalledJobs() bool {
	if g.self.BusyWorkerCount > 0 || len(g.self.Jobs) == 0 {
		*g.queueDeadline = g.view.Tick + queueStallTimeout
	}
	if g.view.Tick < *g.queueDeadline {
		return false
	}
	g.sendCommand(game.Command{Op: game.OpCancelJobs})
	return true
}

// tryReconnectOrgan grows to one of the bot's disconnected organs, unless the simulation has queued a repair or the
// tendril limit is exceeded.
func (g *virusGrowth) tryReconnectOrgan() bool {
	isRepairQueued := slices.ContainsFunc(g.self.Jobs, func(job game.Job) bool { return job.IsRepair })
	if isRepairQueued || !g.canAddUrgentTendril() {
		return false
	}
	for _, organ := range g.perception.teamStructures {
		if organ.Owner == g.self.ID && organ.HasFlag(game.FlagInactive) && g.tryGrowTendril(organ.Pos.BlockPos()) {
			return true
		}
	}
	return false
}

// checkCapacityOrPruneTips reports whether a worker and enough of the flesh limit are free for an optional tendril. If
// the flesh is too near its limit, it removes tendril tips so that a later call can succeed.
func (g *virusGrowth) checkCapacityOrPruneTips() bool {
	const reservedFleshCount = 60 // blocks of the flesh limit kept free for tendrils of higher priority
	if g.self.FleshCount+len(g.self.Jobs) > g.self.MaxFlesh-reservedFleshCount {
		g.pruneTendrilTips()
		return false
	}
	return g.self.BusyWorkerCount < g.self.WorkerCount
}

// pruneTendrilTips removes up to 3 tips of the bot's own tendrils that are not near an enemy or next to a job.
func (g *virusGrowth) pruneTendrilTips() {
	const maxRemovedCount = 3
	p := g.perception
	flesh := g.view.WorkingFlesh()
	removedCount := 0
	for position := range flesh.Blocks {
		if countNeighbours(flesh, position) > 1 || !p.isOwnFlesh(position) || p.isThreatened(position, homeGuardRadius) {
			continue
		}
		if slices.ContainsFunc(g.self.Jobs, func(job game.Job) bool { return job.Pos.ManhattanDistance(position) <= 1 }) {
			continue
		}
		g.sendCommand(game.Command{Op: game.OpRemove, Pos: position})
		removedCount++
		if removedCount == maxRemovedCount {
			return
		}
	}
}
