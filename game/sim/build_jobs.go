package sim

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

func (p *simPlayer) hasJob(jobType game.JobType, pos world.Pos) bool {
	return slices.ContainsFunc(p.Jobs, func(j game.Job) bool { return j.Pos == pos && j.Type == jobType })
}

// validateAndEnqueueJob queues j for p unless it is a duplicate or could not start now. A lack of free workers or
// energy does not reject it.
func (s *State) validateAndEnqueueJob(p *simPlayer, j game.Job) game.RejectReason {
	if p.hasJob(j.Type, j.Pos) {
		return game.RejectRedundant
	}
	cost, _, reason := s.evaluateJob(p, j)
	if reason != "" {
		return reason
	}
	cost.Energy = 0
	if p.CheckCost(cost) != "" {
		return p.CheckCost(cost)
	}
	return s.enqueueJobs(p, j)
}

// enqueueJobs appends all of jobs to p's queue, or none if the queue would exceed MaxJobs.
func (s *State) enqueueJobs(p *simPlayer, jobs ...game.Job) game.RejectReason {
	if len(p.Jobs)+len(jobs) > int(s.rules.Economy.MaxJobs) {
		return game.RejectQueueFull
	}
	p.Jobs = slices.Concat(p.Jobs, jobs)
	p.NeedsJobScan = true
	return ""
}

// removeJobs deletes p's jobs that satisfy shouldRemove. It copies p.Jobs first, because Snapshots share it.
func (p *simPlayer) removeJobs(shouldRemove func(game.Job) bool) {
	if slices.ContainsFunc(p.Jobs, shouldRemove) {
		p.Jobs = slices.DeleteFunc(slices.Clone(p.Jobs), shouldRemove)
	}
}

func (s *State) cancelQueuedJobs(p *simPlayer) {
	p.removeJobs(func(j game.Job) bool { return !j.HasStarted() })
	p.NeedsRepair = false
}

// updateJobs completes each player's due jobs, queues repairs, and assigns queued jobs to free workers.
func (s *State) updateJobs() {
	for _, p := range s.Players {
		if p.BusyWorkerCount > 0 {
			s.finishDueJobs(p, func(j game.Job) bool {
				return j.EndsAt <= s.Tick || j.Type == game.JobBuild && s.findEntity(j.Entity) == nil
			})
		}
		if p.NeedsRepair && s.isPeriodicTick(2*rules.Second, int(p.ID)*7) {
			s.replanRepairJobs(p)
		}
		canStartJob := p.BusyWorkerCount < min(p.WorkerCount, len(p.Jobs))
		if canStartJob && (p.NeedsJobScan || s.isPeriodicTick(rules.Second/4, int(p.ID))) {
			s.startQueuedJobs(p, p.WorkerCount)
		}
	}
}

// finishDueJobs completes p's started jobs that satisfy isDue, and returns the number that succeeded. It refunds and
// requeues those that failed.
func (s *State) finishDueJobs(p *simPlayer, isDue func(game.Job) bool) (completedCount int) {
	for i, pendingCount := 0, 0; i < len(p.Jobs) && pendingCount < p.BusyWorkerCount; i++ {
		j := p.Jobs[i]
		if !j.HasStarted() {
			continue
		}
		if !isDue(j) {
			pendingCount++
			continue
		}
		p.Jobs = slices.Clone(p.Jobs)
		p.NeedsJobScan = true
		p.BusyWorkerCount--
		if s.tryApplyJobResult(p, j) {
			p.Jobs = slices.Delete(p.Jobs, i, i+1)
			i--
			completedCount++
		} else { // the position became invalid during the job: refund it and queue it again
			s.addResources(p, j.Paid)
			p.Jobs[i] = game.Job{Type: j.Type, Pos: j.Pos, IsRepair: j.IsRepair}
		}
	}
	return completedCount
}

// startQueuedJobs pays for and starts p's queued jobs in order until maxBusyWorkers are busy. A job that cannot start
// stays queued if it lacks energy, may be connected by another job, or is a virus job with a transient reject reason.
// Otherwise it is dropped.
func (s *State) startQueuedJobs(p *simPlayer, maxBusyWorkers int) {
	p.NeedsJobScan = false
	isWaiting := false
	for i := 0; i < len(p.Jobs) && p.BusyWorkerCount < maxBusyWorkers; i++ {
		j := p.Jobs[i]
		if j.HasStarted() {
			continue
		}
		cost, duration, reason := s.evaluateJob(p, j)
		if reason == "" {
			reason = p.payCost(cost)
		}
		switch {
		case reason == "":
			j.StartedAt = s.Tick
			j.EndsAt = s.Tick + max(duration, 1)
			j.Paid = cost
			s.createUnfinishedBuilding(p, &j)
			p.Jobs = slices.Clone(p.Jobs)
			p.Jobs[i] = j
			p.BusyWorkerCount++
		case reason == game.RejectDisconnected: // keep the job queued: an earlier job may connect its block to working flesh
		case isTransientRejection(reason) && (p.Side == rules.Virus || reason == game.RejectNeedsEnergy):
			if p.BusyWorkerCount == 0 && !isWaiting && reason != game.RejectScorched && reason != game.RejectOccupied {
				s.reportRejection(p, reason)
			}
			isWaiting = true
			if reason == game.RejectNeedsEnergy {
				return // stop here, or cheaper jobs later in the queue would spend the energy that this job waits for
			}
		default:
			s.reportRejection(p, reason)
			p.Jobs = slices.Delete(slices.Clone(p.Jobs), i, i+1)
			i--
		}
	}
	if p.BusyWorkerCount == 0 && !isWaiting && !p.NeedsRepair && len(p.Jobs) > 0 {
		p.Jobs = nil
		s.reportRejection(p, game.RejectDisconnected)
	}
}

// isTransientRejection reports whether the cause of reason can end without a further command.
func isTransientRejection(reason game.RejectReason) bool {
	switch reason {
	case game.RejectNeedsEnergy, game.RejectNeedsStone, game.RejectNeedsIron, game.RejectFleshLimit,
		game.RejectScorched, game.RejectOccupied, game.RejectLanderProtected, game.RejectVentsClosed:
		return true
	}
	return false
}
