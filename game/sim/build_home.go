package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// createHome creates a Lander or core with hp and a full shield, and adds hp to its team's MaxLife.
func (s *State) createHome(defName string, source damageSource, pos world.Vec, hp game.Amount) *simEntity {
	e := s.createEntity(s.rules.Entities[defName], source, pos)
	e.HP, e.MaxHP = hp, hp
	e.Shield = rules.ApplyPercent(hp, s.rules.Home.ShieldPercent)
	s.Team(source.Faction).MaxLife += hp
	return e
}

func (s *State) createLander(hp game.Amount) {
	halfSize := s.rules.Entities["lander"].HalfSize()
	centre := s.MapInfo.LanderPos.Add(0, 1).TopLeft().Sub(world.Vec{Y: halfSize.Y})
	s.createHome("lander", damageSource{Faction: game.FactionHumans}, centre, hp)
}

// createCoreWithFlesh creates p's core at pos with hp, surrounded by a ring of flesh. It destroys the entities there,
// except homes.
func (s *State) createCoreWithFlesh(p *simPlayer, pos world.Pos, hp game.Amount) {
	core := s.createHome("core", p.asDamageSource(), pos.Centre(), hp)
	p.CoreID = core.ID
	p.Pos = core.Pos
	ring := core.Box().Expand(world.One)
	for block := range ring.Blocks {
		if core.Box().Overlaps(block.Box()) {
			s.setBlock(block, world.Block{Kind: world.CoreBody, Owner: uint8(p.ID)})
		} else if block.DistanceSquared(pos) < 8 && s.Map.At(block).Kind != world.Bedrock {
			s.setBlock(block, world.Block{Kind: world.Flesh, Owner: uint8(p.ID)})
		}
	}
	for _, e := range s.Entities { // in the sandbox, a new core can overlap existing entities
		if e != core && e.def.Role != rules.RoleHome && e.Box().Overlaps(ring) {
			s.destroyEntity(e, damageSource{})
		}
	}
}

// eliminateCoreOwner clears core's blocks, removes p's unfinished buildings and jobs, and eliminates p.
func (s *State) eliminateCoreOwner(p *simPlayer, core *simEntity) {
	for pos := range core.Box().Blocks {
		s.breakBlock(pos)
	}
	for _, j := range p.Jobs {
		if e := s.findEntity(j.Entity); e != nil {
			s.markEntityDead(e)
		}
	}
	p.IsEliminated = true
	p.CoreID = 0
	p.Jobs = nil
	p.BusyWorkerCount = 0
	p.NeedsRepair = false
	p.PendingLash = pendingLash{}
}

// updateHomeShieldAndPulse recharges the shield of the home e, or removes it during the collapse. Once per
// PulseInterval it damages the enemies and enemy flesh within PulseRadius.
func (s *State) updateHomeShieldAndPulse(e *simEntity) {
	homeRules := &s.rules.Home
	maxShield := rules.ApplyPercent(e.MaxHP, homeRules.ShieldPercent)
	if s.IsCollapsing {
		e.Shield = 0
	} else if s.Tick >= e.DamagedAt+homeRules.ShieldRechargeDelay {
		e.Shield = min(e.Shield+maxShield/game.Amount(homeRules.ShieldRechargeDuration)+1, maxShield)
	}
	if !s.isPeriodicTick(homeRules.PulseInterval, int(e.ID)) {
		return
	}
	radius := homeRules.PulseRadius.Fixed()
	hasHit := false
	for _, enemy := range s.Entities {
		if s.isVulnerable(enemy, e.Faction) && e.IsNear(enemy.Pos, radius) {
			s.damageEntity(enemy, homeRules.PulseDamage, e.asDamageSource())
			hasHit = true
		}
	}
	for pos := range e.Box().Expand(radius).Blocks {
		if e.Faction != game.FactionVirus && s.network.flesh.Has(pos) && e.IsNear(pos.Centre(), radius) {
			s.damageBlock(pos, homeRules.PulseDamage, e.asDamageSource())
			hasHit = true
		}
	}
	if hasHit {
		s.emitEvent(game.Event{Type: game.EventHomePulse, DefID: e.DefID, Pos: e.Pos, Radius: radius + e.HalfSize.Y})
	}
}

// drainTeamLife deducts loss from the HP of f's homes in equal parts, bypassing their shields. It destroys a home at 0
// HP.
func (s *State) drainTeamLife(f game.Faction, loss game.Amount) {
	for loss > 0 {
		var homeCount game.Amount
		for _, e := range s.Entities {
			if e.isLiveHomeOf(f) {
				homeCount++
			}
		}
		if homeCount == 0 {
			return
		}
		lossPerHome := (loss + homeCount - 1) / homeCount
		for _, e := range s.Entities {
			if e.isLiveHomeOf(f) {
				homeLoss := min(lossPerHome, loss, e.HP)
				loss -= homeLoss
				e.HP -= homeLoss
				if e.HP == 0 {
					s.destroyEntity(e, damageSource{})
				}
			}
		}
	}
}

func (e *simEntity) isHome() bool { return e.def.Role == rules.RoleHome }

// isLiveHomeOf reports whether e is a home of f that is not marked as dead.
func (e *simEntity) isLiveHomeOf(f game.Faction) bool {
	return e.Faction == f && e.isHome() && !e.HasFlag(game.FlagDead)
}

// recomputeTeamLife sets each team's Life and Shield to the sums over its homes.
func (s *State) recomputeTeamLife() {
	for i := range s.Teams {
		s.Teams[i].Life = 0
		s.Teams[i].Shield = 0
	}
	for _, e := range s.Entities {
		if e.isLiveHomeOf(e.Faction) {
			s.Team(e.Faction).Life += e.HP
			s.Team(e.Faction).Shield += e.Shield
		}
	}
}
