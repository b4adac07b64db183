package sim

import (
	"fmt"
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/physics"
)

// checkInvariants returns an error if s violates a condition that must hold after every tick.
func checkInvariants(s *State) error {
	if s.Mode.Info().HasAssault && (s.Tick > s.rules.Clock.EndTick() || s.Tick == s.rules.Clock.EndTick() && !s.IsOver()) {
		return fmt.Errorf("match is not over at %s, the end of the clock or later", s.Tick.FormatClock())
	}
	for _, p := range s.Players {
		if err := checkPlayerInvariants(s, p); err != nil {
			return fmt.Errorf("player %d: %w", p.ID, err)
		}
	}
	for i, e := range s.Entities {
		switch role := e.def.Role; {
		case i > 0 && s.Entities[i-1].ID >= e.ID:
			return fmt.Errorf("Entities is not sorted by ID at %s %d", e.def.Name, e.ID)
		case e.def.IsDamageable() && (e.HP <= 0 || e.HP > e.MaxHP || e.Shield < 0):
			return fmt.Errorf("%s has invalid HP=%v, MaxHP=%v, Shield=%v", e.def.Name, e.HP, e.MaxHP, e.Shield)
		case s.Mode.Info().HasCellBodies:
			if role == rules.RoleBody && !s.Ring.Contains(e.Pos) {
				return fmt.Errorf("cell at %v is outside the ring", e.Pos.BlockPos())
			}
		case (role == rules.RoleBody || role == rules.RoleUnit) &&
			physics.OverlapsSolid(&s.Map.Map, game.BarrierKinds(e.def.Side), e.Box()):
			return fmt.Errorf("%s overlaps a barrier block at %v", e.def.Name, e.Pos.BlockPos())
		}
	}
	return nil
}

func checkPlayerInvariants(s *State, p *simPlayer) error {
	if resources := p.Resources; min(resources.Energy, resources.Stone, resources.Iron) < 0 {
		return fmt.Errorf("negative resources: %v", resources)
	}
	startedCount := 0
	for _, j := range p.Jobs {
		if !j.HasStarted() {
			continue
		}
		startedCount++
		if j.EndsAt <= s.Tick && !s.IsOver() {
			return fmt.Errorf("job %+v is past its EndsAt", j)
		}
		box := j.Pos.Box()
		if j.Type == game.JobBuild {
			box = s.rules.EntityDef(j.Item).ComputeFootprint(j.Pos)
		}
		if p.Side == rules.Human && j.StartedAt == s.Tick && !s.newPlacementValidator().CanReach(&p.Player, box) {
			return fmt.Errorf("job %+v started out of reach of the body at %v", j, p.Pos.BlockPos())
		}
	}
	economy := s.rules.Economy
	maxWorkers := int(max(economy.MaxWorkers, economy.StartWorkers))
	if startedCount != p.BusyWorkerCount || p.BusyWorkerCount > maxWorkers || len(p.Jobs) > int(economy.MaxJobs) {
		return fmt.Errorf("BusyWorkerCount=%d with %d of %d jobs started; the limits are %d workers and %d jobs",
			p.BusyWorkerCount, startedCount, len(p.Jobs), maxWorkers, economy.MaxJobs)
	}
	return nil
}

// checkFleshNetwork recomputes connectivity with a naive flood fill, and returns an error if s.network differs.
func checkFleshNetwork(s *State) error {
	isPlayerFlesh := func(pos world.Pos) bool {
		return s.Map.HasKindAt(pos, world.LivingKinds) && s.Map.At(pos).Owner != 0
	}
	connected, organs, sustained := map[world.Pos]bool{}, map[world.Pos]bool{}, map[world.Pos]bool{}
	var flood func(world.Pos)
	flood = func(pos world.Pos) {
		if isPlayerFlesh(pos) && !connected[pos] {
			connected[pos] = true
			for _, next := range pos.Neighbours() {
				flood(next)
			}
		}
	}
	for _, e := range s.Entities {
		if !e.def.IsStationary() || e.Faction != game.FactionVirus {
			continue
		}
		for pos := range e.Box().Blocks {
			organs[pos] = true
		}
		if e.def.Role == rules.RoleHome {
			flood(e.Pos.BlockPos())
		} else if aura := e.def.Aura; aura != nil && e.DisconnectedAt > 0 && !e.HasFlag(game.FlagUnfinished) &&
			s.Tick < e.DisconnectedAt+aura.SustainDuration+auraInterval {
			for pos := range e.Box().Expand(aura.Radius.Fixed()).Blocks {
				sustained[pos] = true
			}
		}
	}
	fleshCounts := make([]int, len(s.Players)+1)
	disconnectedCount := 0
	n := &s.network
	for pos := range (world.Box{Max: world.Pos{X: s.Map.Width, Y: s.Map.Height}.TopLeft()}).Blocks {
		isFlesh, isWorking := isPlayerFlesh(pos), n.working.Has(pos)
		if !isFlesh && !isWorking && !n.flesh.Has(pos) && !n.connected.Has(pos) && !n.organs.Has(pos) {
			continue
		}
		b := s.Map.At(pos)
		fleshCounts[b.Owner]++
		switch {
		case !isFlesh || !n.flesh.Has(pos) ||
			n.connected.Has(pos) != connected[pos] || n.organs.Has(pos) != organs[pos]:
			return fmt.Errorf("network masks differ from the recomputed ones for the %v at %v", b.Kind, pos)
		case isWorking != connected[pos] && (!isWorking || !sustained[pos]), b.Disconnected == isWorking:
			return fmt.Errorf("block at %v has inconsistent working=%v, connected=%v, disconnected flag=%v",
				pos, isWorking, connected[pos], b.Disconnected)
		case b.Disconnected && !slices.ContainsFunc(s.WitherQueue, func(w witherEntry) bool { return w.Pos == pos }):
			return fmt.Errorf("disconnected block at %v is not in WitherQueue", pos)
		case b.Disconnected:
			disconnectedCount++
		}
	}
	for _, p := range s.Players {
		if p.FleshCount != fleshCounts[p.ID] {
			return fmt.Errorf("player %d has FleshCount=%d, expected %d", p.ID, p.FleshCount, fleshCounts[p.ID])
		}
	}
	if disconnectedCount != len(s.WitherQueue) {
		return fmt.Errorf("WitherQueue has %d entries, expected %d", len(s.WitherQueue), disconnectedCount)
	}
	return nil
}
