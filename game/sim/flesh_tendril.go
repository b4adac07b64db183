package sim

import (
	"slices"

	"infection/game"
	"infection/world"
)

func newGrowthJobs(route []world.Pos, isRepair bool) []game.Job {
	jobs := make([]game.Job, len(route))
	for i, pos := range route {
		jobs[i] = game.Job{Type: game.JobGrow, Pos: pos, IsRepair: isRepair}
	}
	return jobs
}

// orderTendril queues growth jobs for p along the route that TendrilPlanner finds to target on p's known map.
func (s *State) orderTendril(p *simPlayer, target world.Pos) game.RejectReason {
	if s.network.working.Has(target) {
		return game.RejectRedundant
	}
	if len(p.Jobs) >= int(s.rules.Economy.MaxJobs) {
		return game.RejectQueueFull
	}
	route, reason := s.planner.PlanTendril(s.newFactionPlacementValidator(p), s.network.working, p.Jobs, target)
	if reason != "" {
		return reason
	}
	return s.enqueueJobs(p, newGrowthJobs(route, false)...)
}

// orderShell queues a job to harden the block at pos, preceded by a tendril to pos if that block is not working flesh.
func (s *State) orderShell(p *simPlayer, pos world.Pos) game.RejectReason {
	if s.network.working.Has(pos) {
		return s.validateAndEnqueueJob(p, game.Job{Type: game.JobHarden, Pos: pos})
	}
	if p.hasJob(game.JobHarden, pos) {
		return game.RejectRedundant
	}
	if reason := s.newFactionPlacementValidator(p).CheckObstruction(pos, world.Shell); reason != "" {
		return reason
	}
	if reason := s.orderTendril(p, pos); reason != "" && reason != game.RejectRedundant {
		return reason
	}
	return s.enqueueJobs(p, game.Job{Type: game.JobHarden, Pos: pos})
}

// replanRepairJobs replaces p's queued repair jobs with a route to p's disconnected flesh, at the front of the queue.
// It clears p.NeedsRepair if there is no target or route, and does nothing while a repair job is running.
func (s *State) replanRepairJobs(p *simPlayer) {
	if slices.ContainsFunc(p.Jobs, func(j game.Job) bool { return j.IsRepair && j.HasStarted() }) {
		return
	}
	p.removeJobs(func(j game.Job) bool { return j.IsRepair })
	target, ok := s.findRepairTarget(p)
	if !ok {
		p.NeedsRepair = false
		return
	}
	route, reason := s.planner.PlanTendril(s.newFactionPlacementValidator(p), s.network.connected, nil, target)
	freeSlots := max(int(s.rules.Economy.MaxJobs)-len(p.Jobs), 0)
	p.Jobs = slices.Concat(newGrowthJobs(route[:min(len(route), freeSlots)], true), p.Jobs)
	p.NeedsJobScan = true
	p.NeedsRepair = reason == ""
}

// findRepairTarget returns the position of a disconnected organ of p, or else of p's block that withers next. It
// reports false if there is neither.
func (s *State) findRepairTarget(p *simPlayer) (world.Pos, bool) {
	for _, e := range s.Entities {
		if e.Owner == p.ID && e.DisconnectedAt > 0 {
			return e.Pos.BlockPos(), true
		}
	}
	for _, w := range s.WitherQueue {
		if game.PlayerID(s.Map.At(w.Pos).Owner) == p.ID {
			return w.Pos, true
		}
	}
	return world.Pos{}, false
}
