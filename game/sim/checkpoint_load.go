package sim

import (
	"errors"
	"fmt"
	"reflect"

	"infection/game"
	"infection/game/internal/codec"
	"infection/game/rules"
	"infection/world"
)

// Load restores the match that data encodes, with the rules stored in it. If an element of knownRules equals those
// rules, Load shares it instead of parsing them again: pass the server's rules and those of the matches loaded so far.
func Load(data []byte, knownRules ...*rules.Rules) (*State, error) {
	s, err := decodeState(data, knownRules)
	if err != nil {
		return nil, fmt.Errorf("load match checkpoint: %w", err)
	}
	return s, nil
}

func decodeState(data []byte, knownRules []*rules.Rules) (s *State, err error) {
	// The checksum detects corruption, but invalid data that passes both it and validateLoadedState can make
	// rebuildDerivedState panic.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic on inconsistent state: %v", cause)
		}
	}()
	uncompressed, err := newCheckpointFormat().ReadContainer(data)
	if err != nil {
		return nil, err
	}
	var stored checkpointData
	if _, err := codec.Decode(uncompressed, &stored); err != nil {
		return nil, err
	}
	remapper, err := stored.NameTable.NewRemapper(game.FlagNames(), knownRules)
	if err != nil {
		return nil, err
	}
	s = &State{
		persistentState: remapDefIDsAndFlags(stored.State, remapper),
		derivedState:    derivedState{rules: remapper.Rules, mode: newModeHooks(stored.State.Mode)},
	}
	if err := errors.Join(remapper.Err, s.validateLoadedState(stored.Network)); err != nil {
		return nil, err
	}
	s.rebuildDerivedState(stored.Network)
	return s, nil
}

// remapDefIDsAndFlags returns a copy of state with its definition IDs and flags translated to this release's numbering.
// Block kinds are stored by name, and need no translation.
func remapDefIDsAndFlags(state persistentState, remapper *codec.IDRemapper) persistentState {
	return codec.DeepCopy(state, codec.CopyOverrides{
		reflect.TypeFor[*world.MutableMap](): nil,
		reflect.TypeFor[rules.EntityDefID](): func(v reflect.Value) { v.SetUint(remapper.RemapEntityDefID(v.Uint())) },
		reflect.TypeFor[game.Flags]():        func(v reflect.Value) { v.SetUint(remapper.RemapFlags(v.Uint())) },
	})
}

// validateLoadedState checks s's mode, the sizes of its maps and of masks, and the IDs that are used as indices.
func (s *State) validateLoadedState(masks storedNetwork) error {
	if s.mode == nil {
		return fmt.Errorf("unknown Mode %.32q", s.Mode)
	}
	if s.Map == nil || s.MapInfo == nil {
		return errors.New("missing Map or MapInfo")
	}
	for _, m := range []*world.Mask{masks.Connected, masks.Working, masks.Organs} {
		if m != nil && (m.Origin != world.Pos{} || m.Size != s.Map.SizeInChunks() || len(m.Words) != len(s.Map.Chunks())) {
			return fmt.Errorf("flesh mask has Origin=%v, Size=%v and %d words; expected the map's size %v and %d words",
				m.Origin, m.Size, len(m.Words), s.Map.SizeInChunks(), len(s.Map.Chunks()))
		}
	}
	for i, f := range s.Factions {
		if f.KnownMap != nil && f.KnownMap.SizeInChunks() != s.Map.SizeInChunks() {
			return fmt.Errorf("Factions[%d].KnownMap has size %v; expected %v",
				i, f.KnownMap.SizeInChunks(), s.Map.SizeInChunks())
		}
	}
	for i, p := range s.Players {
		if int(p.ID) != i+1 || int(p.Faction) > len(s.Factions) {
			return fmt.Errorf("invalid Players[%d]: ID=%d, Faction=%d; expected ID=%d, Faction<=%d",
				i, p.ID, p.Faction, i+1, len(s.Factions))
		}
	}
	var previousID game.EntityID
	for i, e := range s.Entities {
		if e.ID <= previousID || e.ID > s.LastEntityID {
			return fmt.Errorf("invalid Entities[%d]: ID=%d; expected %d<ID<=%d", i, e.ID, previousID, s.LastEntityID)
		}
		if int(e.Owner) > len(s.Players) || int(e.Faction) > len(s.Factions) {
			return fmt.Errorf("invalid Entities[%d]: Owner=%d, Faction=%d; expected Owner<=%d, Faction<=%d",
				i, e.Owner, e.Faction, len(s.Players), len(s.Factions))
		}
		previousID = e.ID
	}
	return nil
}

// rebuildDerivedState recomputes the definitions, boosts, flesh network, economy and sight, which a checkpoint omits.
// masks supplies the stored part of the flesh network.
func (s *State) rebuildDerivedState(masks storedNetwork) {
	for _, e := range s.Entities {
		e.def = s.rules.EntityDef(e.DefID)
	}
	for _, p := range s.Players {
		p.boost = p.ComputeBoost(s.rules)
	}
	blockMap := s.Map.Freeze()
	for _, f := range s.Factions {
		if f.KnownMap != nil {
			f.KnownMap.ShareEqualChunks(blockMap)
		}
	}
	if masks.Working != nil {
		s.network = newFleshNetwork(blockMap)
		n := &s.network
		n.connected = masks.Connected
		n.working = masks.Working
		n.organs = masks.Organs
		n.isDirty = false
		for pos := range (world.Box{Max: world.Pos{X: blockMap.Width, Y: blockMap.Height}.TopLeft()}).Blocks {
			n.flesh.Set(pos, s.resolveBlockFaction(blockMap.At(pos)) == game.FactionVirus)
		}
	}
	s.recomputeBuildingEffects()
	s.updateVisibility()
}
