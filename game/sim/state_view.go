package sim

import (
	"slices"

	"infection/game"
)

// Snapshot returns an immutable copy of the current tick, for spectators and replays. It is cached until s changes.
func (s *State) Snapshot() *game.Snapshot {
	if s.snapshot != nil {
		return s.snapshot
	}
	snapshot := &game.Snapshot{
		Status: s.Status, Rules: s.rules, MapInfo: s.MapInfo, Map: s.Map.Freeze(), Events: slices.Clip(s.Events),
		Players: make([]game.Player, len(s.Players)), Entities: make([]game.Entity, 0, len(s.Entities)),
	}
	for i, p := range s.Players {
		snapshot.Players[i] = p.Player
	}
	for e := range s.yieldLiveEntities {
		snapshot.Entities = append(snapshot.Entities, *e)
	}
	for i := range s.NutrientLayers {
		snapshot.Nutrients = append(snapshot.Nutrients, s.NutrientLayers[i].Mask)
		s.NutrientLayers[i].isUnshared = false
	}
	s.snapshot = snapshot
	return snapshot
}

// View returns the state at the current tick, filtered by faction's sight and known map.
func (s *State) View(faction game.Faction) *game.View {
	f := s.Factions[faction-1]
	perspective := game.Perspective{Faction: faction, Alert: f.Alert, Sight: f.sight}
	if f.KnownMap != nil {
		perspective.KnownMap = f.KnownMap.Freeze()
	}
	if faction == game.FactionVirus {
		if s.network.sharedWorking == nil {
			s.network.sharedWorking = s.network.working.Clone()
		}
		perspective.WorkingFlesh = s.network.sharedWorking
	}
	return game.NewView(s.Snapshot(), perspective)
}

// FactionOf returns the faction of the player with id, who must exist.
func (s *State) FactionOf(id game.PlayerID) game.Faction { return s.findPlayer(id).Faction }

// newPlacementValidator returns a validator over the true map and all live entities.
func (s *State) newPlacementValidator() game.PlacementValidator {
	return game.PlacementValidator{Status: &s.Status, Rules: s.rules, Map: &s.Map.Map, Entities: s.yieldLiveEntities}
}

// newFactionPlacementValidator returns a validator over only what p's faction knows, so that its results reveal no
// hidden state.
func (s *State) newFactionPlacementValidator(p *simPlayer) game.PlacementValidator {
	f := s.Factions[p.Faction-1]
	v := s.newPlacementValidator()
	v.Map = &f.KnownMap.Map
	v.Entities = func(yield func(*game.Entity) bool) {
		for e := range s.yieldLiveEntities {
			if game.IsEntityVisible(p.Faction, f.sight, s.rules, &s.Status, e) && !yield(e) {
				return
			}
		}
	}
	return v
}
