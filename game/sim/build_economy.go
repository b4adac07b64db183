package sim

import (
	"slices"

	"infection/game"
	"infection/game/rules"
)

// payCost deducts cost from p's resources. If one is insufficient, it deducts nothing and returns the reject reason.
func (p *simPlayer) payCost(cost rules.Resources) game.RejectReason {
	if reason := p.CheckCost(cost); reason != "" {
		return reason
	}
	p.Resources.Energy -= cost.Energy
	p.Resources.Stone -= cost.Stone
	p.Resources.Iron -= cost.Iron
	return ""
}

// addResources adds amount to p's resources, up to the storage limits.
func (s *State) addResources(p *simPlayer, amount rules.Resources) {
	current, limit := &p.Resources, &s.rules.Economy.MaxResources
	*current = rules.Resources{
		Energy: min(current.Energy+amount.Energy, limit.Energy),
		Stone:  min(current.Stone+amount.Stone, limit.Stone),
		Iron:   min(current.Iron+amount.Iron, limit.Iron),
	}
}

// trySpendOwnerEnergy deducts energy from e's owner, and reports whether it did. It fails if less than EnergyReserve
// would remain, unless energy is 0.
func (s *State) trySpendOwnerEnergy(e *simEntity, energy game.Amount) bool {
	if energy == 0 {
		return true
	}
	p := s.findPlayer(e.Owner)
	return p != nil && p.Resources.Energy-energy >= s.rules.Economy.EnergyReserve &&
		p.payCost(rules.Resources{Energy: energy}) == ""
}

// payTickIncome pays one tick of base, generator, vent and comeback income to each player who is not eliminated.
func (s *State) payTickIncome() {
	economy := &s.rules.Economy
	for _, p := range s.Players {
		if p.IsEliminated {
			continue
		}
		income := rules.Resources{
			Energy: (economy.BaseIncome.Energy + p.generatorIncome).PerTick(),
			Stone:  economy.BaseIncome.Stone.PerTick(),
			Iron:   economy.BaseIncome.Iron.PerTick(),
		}
		if ventCount := game.Amount(len(s.Vents)); ventCount > 0 {
			team := s.Team(p.Faction)
			income.Stone += economy.AllVentsIncome.Stone.PerTick() * game.Amount(team.VentCount) / ventCount
			income.Iron += economy.AllVentsIncome.Iron.PerTick() * game.Amount(team.VentCount) / ventCount
			if team.HasComebackBonus {
				income.Energy += economy.ComebackEnergyRate.PerTick()
			}
		}
		s.addResources(p, income)
	}
}

// recomputeBuildingEffects recomputes each player's worker count, flesh limit and generator income, and the vents'
// owners, from the working buildings. Once per second it updates FlagInactive of the buildings that need sky.
func (s *State) recomputeBuildingEffects() {
	economy := &s.rules.Economy
	for _, p := range s.Players {
		p.WorkerCount = int(economy.StartWorkers)
		p.MaxFlesh = int(s.rules.Virus.MaxFlesh)
		p.generatorIncome = 0
	}
	var ventOwners [16]game.Faction
	for _, e := range s.Entities {
		if e.def.Role != rules.RoleBuilding {
			continue
		}
		if e.def.NeedsSky && s.isPeriodicTick(rules.Second, int(e.ID)) {
			e.setFlag(game.FlagInactive, !game.IsUnderSky(&s.Map.Map, e.Box()))
		}
		if !e.IsWorking() {
			continue
		}
		if production := e.def.Production; production != nil {
			p := s.findPlayer(e.Owner)
			p.WorkerCount = min(p.WorkerCount+int(production.WorkerCount), int(economy.MaxWorkers))
			p.MaxFlesh += int(production.FleshCapacity)
			p.generatorIncome += production.EnergyRate
		}
		if e.def.ClaimsVent {
			ventOwners[slices.IndexFunc(s.Vents, func(v game.Vent) bool { return v.Box() == e.Box() })] = e.Faction
		}
	}
	s.Teams[0].VentCount, s.Teams[1].VentCount = 0, 0
	for i, f := range ventOwners[:len(s.Vents)] {
		if s.Vents[i].Faction != f {
			s.Vents = slices.Clone(s.Vents)
			s.Vents[i].Faction = f
		}
		if f != game.FactionNeutral {
			s.Team(f).VentCount++
		}
	}
}

// buyUpgrade charges p for the next level of the upgrade with index track, and applies it.
func (s *State) buyUpgrade(p *simPlayer, track int) game.RejectReason {
	upgrades := s.rules.ListUpgrades(p.Side)
	if track >= len(upgrades) {
		return game.RejectRedundant
	}
	ironCosts := upgrades[track].IronCosts
	level := int(p.UpgradeLevels[track])
	if level >= len(ironCosts) {
		return game.RejectMaxLevel
	}
	if reason := p.payCost(rules.Resources{Iron: ironCosts[level]}); reason != "" {
		return reason
	}
	p.UpgradeLevels[track]++
	p.boost = p.ComputeBoost(s.rules)
	s.emitEvent(game.Event{Type: game.EventUpgraded, Player: p.ID, Audience: p.Faction, Pos: p.Pos})
	return ""
}
