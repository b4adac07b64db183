package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/physics"
)

// createBuriedRelic creates the hidden relic in a one-block cavity under the middle half of the map.
func (s *State) createBuriedRelic() {
	x := s.Rand.IntBetween(s.Map.Width/4, s.Map.Width*3/4)
	pos := world.Pos{X: x, Y: min(s.MapInfo.SurfaceRows[x]+s.Rand.IntBetween(8, 13), s.Map.Height-3)}
	s.clearBlock(pos)
	s.setBlock(pos.Add(0, 1), world.Block{Kind: world.Stone})
	s.createEntity(s.rules.Entities["relic"], damageSource{}, pos.Centre()).Flags = game.FlagHidden
}

// dropCrate creates a pickup at pos if that block is open. It chooses the definition at random, weighted by DropWeight.
func (s *State) dropCrate(pos world.Pos) {
	var chosen *rules.EntityDef
	totalWeight := 0
	for _, def := range s.rules.Pickups() {
		totalWeight += int(def.Gear.DropWeight)
		if def.Gear.DropWeight > 0 && s.Rand.IntN(totalWeight) < int(def.Gear.DropWeight) {
			chosen = def
		}
	}
	if chosen != nil && s.Map.HasKindAt(pos, world.OpenKinds) {
		s.createEntity(chosen, damageSource{}, pos.Centre())
	}
}

// updatePickups moves each pickup down, removes it if flesh overlaps it, and lets bodies reveal and collect it. Once
// per CrateInterval it drops a crate, unless there are over CratesPerPlayer pickups per live player.
func (s *State) updatePickups() {
	const fallSpeed = world.One / 5
	survival := &s.rules.Survival
	pickupCount := 0
	for _, e := range s.Entities {
		if e.def.Role != rules.RolePickup {
			continue
		}
		if physics.OverlapsSolid(&s.Map.Map, world.LivingKinds, e.Box()) {
			s.markEntityDead(e)
			continue
		}
		pickupCount++
		e.Vel, _ = physics.MoveBox(&s.Map.Map, world.SolidKinds, e.Box(), world.Vec{Y: fallSpeed})
		e.Pos = e.Pos.Add(e.Vel)
		for _, p := range s.Players {
			body := s.findEntity(p.BodyID)
			if body != nil && body.IsNear(e.Pos, survival.RelicRevealRadius.Fixed()) {
				e.setFlag(game.FlagHidden, false)
			}
			if body != nil && body.Box().Overlaps(e.Box()) && !e.HasFlag(game.FlagDead) {
				s.collectPickup(p, body, e)
			}
		}
	}
	if s.isPeriodicTick(survival.CrateInterval, 0) && pickupCount <= s.AliveCount*int(survival.CratesPerPlayer) {
		spread := s.Ring.Radius.ToBlocks() * 2 / 3
		x := min(max(s.Ring.Centre.BlockPos().X+s.Rand.IntBetween(-spread, spread), 1), s.Map.Width-2)
		s.dropCrate(world.Pos{X: x, Y: s.MapInfo.SurfaceRows[x] - min(spread/2+1, 12)})
	}
}

// collectPickup removes pickup and applies it to p. Only p's faction receives the event if body is hidden.
func (s *State) collectPickup(p *simPlayer, body, pickup *simEntity) {
	s.markEntityDead(pickup)
	s.applyPickup(p, body, pickup.def)
	if pickup.def.Gear.Bonus == rules.BonusFullHeal {
		p.Stats.Relics++
	} else {
		p.Stats.Crates++
	}
	event := game.Event{Type: game.EventPickup, Player: p.ID, DefID: pickup.DefID, Pos: pickup.Pos}
	if body.HasFlag(game.FlagHidden) {
		event.Audience = p.Faction
	}
	s.emitEvent(event)
}
