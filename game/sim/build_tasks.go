package sim

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// evaluateJob returns the cost and duration of j if p started it now, or the reason why it cannot start. It does not
// check p's resources.
func (s *State) evaluateJob(p *simPlayer, j game.Job) (rules.Resources, game.Ticks, game.RejectReason) {
	switch j.Type {
	case game.JobDig, game.JobWall:
		if s.findEntity(p.BodyID) == nil || !s.newPlacementValidator().CanReach(&p.Player, j.Pos.Box()) {
			return rules.Resources{}, 0, game.RejectOutOfReach
		}
		if j.Type == game.JobDig {
			return s.evaluateDigJob(p, j.Pos)
		}
		wall := s.rules.BlockDef(world.Wall)
		return wall.Cost, wall.BuildDuration, s.checkWallPlacement(j.Pos)
	case game.JobGrow:
		return s.evaluateGrowthJob(p, j.Pos)
	case game.JobHarden:
		shell := s.rules.BlockDef(world.Shell)
		return shell.Cost, shell.BuildDuration, s.checkHardening(j.Pos)
	}
	def := s.rules.EntityDef(j.Item)
	for pos := range def.ComputeFootprint(j.Pos).Blocks {
		if def.Side == rules.Virus && !s.network.working.Has(pos) {
			return rules.Resources{}, 0, game.RejectDisconnected
		}
	}
	return p.ComputePrice(s.rules, def), def.BuildDuration, s.newPlacementValidator().CheckFootprint(&p.Player, def, j.Pos)
}

// evaluateDigJob implements evaluateJob for JobDig, without the check of p's reach.
func (s *State) evaluateDigJob(p *simPlayer, pos world.Pos) (rules.Resources, game.Ticks, game.RejectReason) {
	var reason game.RejectReason
	kind := s.Map.At(pos).Kind
	blockDef := s.rules.BlockDef(kind)
	switch {
	case kind == world.Bedrock:
		reason = game.RejectUnbreakable
	case kind != world.Wall && !diggableKinds.Has(kind):
		reason = game.RejectRedundant
	}
	duration := rules.DivideByBoost(blockDef.DigDuration, p.boost.DigSpeed)
	return rules.Resources{Energy: blockDef.DigEnergyCost}, duration, reason
}

// diggableKinds is the set of natural blocks that digging and explosions remove.
const diggableKinds = world.GroundKinds | 1<<world.Spike

// evaluateGrowthJob implements evaluateJob for JobGrow.
func (s *State) evaluateGrowthJob(p *simPlayer, pos world.Pos) (rules.Resources, game.Ticks, game.RejectReason) {
	if !s.network.isAdjacentToWorking(pos) {
		return rules.Resources{}, 0, game.RejectDisconnected
	}
	if reason := s.checkGrowth(pos); reason != "" {
		return rules.Resources{}, 0, reason
	}
	if p.FleshCount+p.BusyWorkerCount >= p.MaxFlesh {
		return rules.Resources{}, 0, game.RejectFleshLimit
	}
	blockDef := s.rules.BlockDef(s.Map.At(pos).Kind)
	cost := s.rules.Virus.GrowCost
	cost.Stone += blockDef.GrowStoneCost
	duration := rules.DivideByBoost(blockDef.GrowDuration, p.boost.GrowSpeed)
	return cost, rules.MultiplyByBoost(duration, s.findGrowthSlowdown(pos)), ""
}

// checkWallPlacement returns the reason why a wall cannot be built at pos now, or "" if it can.
func (s *State) checkWallPlacement(pos world.Pos) game.RejectReason {
	if s.Map.At(pos).Kind == world.Wall {
		return game.RejectRedundant
	}
	if !s.Map.HasKindAt(pos, world.OpenKinds) {
		return game.RejectOccupied
	}
	return s.newPlacementValidator().CheckObstruction(pos, world.Wall)
}

// checkGrowth returns the reason why flesh cannot fill pos now, or "" if it can. It does not check connectivity.
func (s *State) checkGrowth(pos world.Pos) game.RejectReason {
	if reason := s.newPlacementValidator().CheckGrowthTerrain(pos); reason != "" {
		return reason
	}
	if s.ScorchedUntil[pos] > s.Tick {
		return game.RejectScorched
	}
	return s.newPlacementValidator().CheckObstruction(pos, world.Flesh)
}

// checkHardening returns the reason why the block at pos cannot become shell now, or "" if it can.
func (s *State) checkHardening(pos world.Pos) game.RejectReason {
	switch {
	case !s.network.working.Has(pos):
		return game.RejectDisconnected
	case s.Map.At(pos).Kind != world.Flesh:
		return game.RejectRedundant
	}
	return s.newPlacementValidator().CheckObstruction(pos, world.Shell)
}

// createUnfinishedBuilding creates the unfinished building of the starting job j, so that it can be attacked during
// construction. It ignores other types of job.
func (s *State) createUnfinishedBuilding(p *simPlayer, j *game.Job) {
	if j.Type != game.JobBuild {
		return
	}
	def := s.rules.EntityDef(j.Item)
	e := s.createEntity(def, p.asDamageSource(), j.Pos.TopLeft().Add(def.HalfSize()))
	e.Flags = game.FlagUnfinished
	j.Entity = e.ID
	if def.Side == rules.Virus {
		s.network.isDirty = true
		// Mark the blocks now; otherwise the flesh under the organ could be destroyed later in this tick.
		for pos := range e.Box().Blocks {
			s.network.organs.Set(pos, true)
		}
	}
}

// tryApplyJobResult applies the result of j. It reports false, and changes nothing, if j's position has become invalid.
func (s *State) tryApplyJobResult(p *simPlayer, j game.Job) bool {
	previous := s.Map.At(j.Pos)
	switch j.Type {
	case game.JobDig:
		if _, _, reason := s.evaluateDigJob(p, j.Pos); reason != "" {
			return false
		}
		s.breakBlock(j.Pos)
		s.collectBlockYield(p, j.Pos, previous.Kind)
		if previous.Kind == world.Wall {
			s.addResources(p, rules.Resources{Stone: s.rules.BlockDef(world.Wall).Cost.Stone})
		} else {
			p.Stats.BlocksDug++
		}
	case game.JobWall:
		if s.checkWallPlacement(j.Pos) != "" {
			return false
		}
		s.setBlock(j.Pos, world.Block{Kind: world.Wall, Owner: uint8(p.ID)})
	case game.JobGrow:
		if !s.network.isAdjacentToWorking(j.Pos) || s.checkGrowth(j.Pos) != "" {
			return false
		}
		s.setBlock(j.Pos, world.Block{Kind: world.Flesh, Owner: uint8(p.ID)})
		s.collectBlockYield(p, j.Pos, previous.Kind)
		p.Stats.BlocksGrown++
	case game.JobHarden:
		if s.checkHardening(j.Pos) != "" {
			return false
		}
		s.setBlock(j.Pos, world.Block{Kind: world.Shell, Owner: previous.Owner})
	case game.JobBuild:
		if e := s.findEntity(j.Entity); e != nil {
			s.finishBuilding(p, e)
		}
	}
	return true
}

// collectBlockYield pays p the Yield of a block of kind, and emits EventIronMined at pos if that includes iron.
func (s *State) collectBlockYield(p *simPlayer, pos world.Pos, kind world.BlockKind) {
	yield := s.rules.BlockDef(kind).Yield
	s.addResources(p, yield)
	if yield.Iron > 0 {
		s.emitEvent(game.Event{
			Type: game.EventIronMined, Player: p.ID, Audience: p.Faction, Pos: pos.Centre(), Amount: yield.Iron,
		})
	}
}

func (s *State) finishBuilding(p *simPlayer, e *simEntity) {
	e.setFlag(game.FlagUnfinished, false)
	p.Stats.BuildingsBuilt++
	if e.def.ClaimsVent {
		p.Stats.VentsClaimed++
	}
	s.emitEntityReady(e)
}

func (s *State) emitEntityReady(e *simEntity) {
	s.emitEvent(game.Event{Type: game.EventEntityReady, Player: e.Owner, DefID: e.DefID, Entity: e.ID, Pos: e.Pos})
}

// orderBuildingOrUnit queues the building item near cursor, or orders the siege unit item. For an organ, it first
// queues the growth of the footprint, and queues nothing if any part is rejected.
func (s *State) orderBuildingOrUnit(p *simPlayer, item rules.EntityDefID, cursor world.Pos) game.RejectReason {
	items := s.rules.ListItems(p.Side)
	i := slices.IndexFunc(items, func(def *rules.EntityDef) bool { return def.ID == item })
	if i < 0 {
		return game.RejectRedundant
	}
	def := items[i]
	if def.Role == rules.RoleUnit {
		return s.orderSiegeUnit(p, def)
	}
	pos, reason := s.newFactionPlacementValidator(p).FindBuildPosition(&p.Player, def, cursor)
	if reason == "" {
		reason = p.CheckCost(p.ComputePrice(s.rules, def))
	}
	switch {
	case reason != "":
		return reason
	case p.hasJob(game.JobBuild, pos):
		return game.RejectRedundant
	case p.Side == rules.Human:
		return s.enqueueJobs(p, game.Job{Type: game.JobBuild, Pos: pos, Item: item})
	}
	previousJobs := p.Jobs
	for block := range def.ComputeFootprint(pos).Blocks {
		if reason == "" || reason == game.RejectRedundant {
			reason = s.orderTendril(p, block)
		}
	}
	if reason == "" || reason == game.RejectRedundant {
		reason = s.enqueueJobs(p, game.Job{Type: game.JobBuild, Pos: pos, Item: item})
	}
	if reason != "" {
		p.Jobs = previousJobs
	}
	return reason
}

// findOwnBuildingAt returns p's building that covers the block at pos, or nil.
func (s *State) findOwnBuildingAt(p *simPlayer, pos world.Pos) *simEntity {
	return s.findNearestEntity(pos.Centre(), 0, func(e *simEntity) bool {
		return e.Owner == p.ID && e.def.Role == rules.RoleBuilding
	})
}

// removeOwnStructure removes p's building at pos for a partial refund. If there is none, it queues a dig job for a wall
// (humans only), or removes p's flesh unless an organ covers it.
func (s *State) removeOwnStructure(p *simPlayer, pos world.Pos) game.RejectReason {
	if e := s.findOwnBuildingAt(p, pos); e != nil {
		if p.Side == rules.Human && !s.newPlacementValidator().CanReach(&p.Player, e.Box()) {
			return game.RejectOutOfReach
		}
		price := p.ComputePrice(s.rules, e.def)
		refund := s.rules.Economy.RefundPercent
		s.addResources(p, rules.Resources{
			Energy: rules.ApplyPercent(price.Energy, refund),
			Stone:  rules.ApplyPercent(price.Stone, refund),
			Iron:   rules.ApplyPercent(price.Iron, refund),
		})
		s.markEntityDead(e)
		return ""
	}
	b := s.Map.At(pos)
	switch {
	case p.Side == rules.Human && b.Kind == world.Wall:
		return s.validateAndEnqueueJob(p, game.Job{Type: game.JobDig, Pos: pos})
	case game.PlayerID(b.Owner) != p.ID || !world.LivingKinds.Has(b.Kind):
		return game.RejectNothingOwned
	case s.network.organs.Has(pos):
		return game.RejectOccupied
	}
	s.breakBlock(pos)
	return ""
}
