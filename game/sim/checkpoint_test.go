package sim

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/internal/codec"
	"infection/game/rules"
	"infection/world"
)

// fastClockRules sets ample resources, and a clock that passes through all phases in one minute.
const fastClockRules = `
[economy]
start = {energy = 900, stone = 900, iron = 900}
income = {energy = 90, iron = 30}
[clock]
vents = 2
truce = 5
concede = 500
cores = 20
drain = 30
collapse = 45
collapse_time = 15
`

func newFastClockMatch(t testing.TB, mode game.Mode, seed uint64) *State {
	t.Helper()
	r, err := rules.LoadDefault().ApplyOverrides([]byte(fastClockRules))
	require.NoError(t, err)
	setup := Setup{Mode: mode, Seed: seed, Rules: r}
	for i := range 8 {
		side := []rules.Side{rules.Human, rules.Virus}[i%2]
		classes := r.ListClasses(side)
		class := classes[i/2%len(classes)].Name
		setup.Players = append(setup.Players, game.PlayerInfo{Name: fmt.Sprint("p", i), Side: side, Class: class})
	}
	return New(setup)
}

// generateRandomCommands returns a random command for about a third of the players, aimed near the player or at an
// entity.
func generateRandomCommands(s *State, rng *world.Rand) (commands []game.Command) {
	for _, p := range s.Players {
		if rng.IntN(3) > 0 {
			continue
		}
		pos := p.Pos.BlockPos().Add(rng.IntBetween(-5, 5), rng.IntBetween(-5, 5))
		if rng.IntN(4) == 0 && len(s.Entities) > 0 {
			pos = s.Entities[rng.IntN(len(s.Entities))].Pos.BlockPos().Add(rng.IntBetween(-2, 2), 0)
		}
		op := game.Op(rng.IntBetween(1, int(game.OpCount)-1))
		if op == game.OpCancelJobs && rng.IntN(8) > 0 {
			op = game.OpBuild
		}
		commands = append(commands, game.Command{
			Player: p.ID, Op: op, Pos: pos,
			Direction: int8(rng.IntBetween(-1, 1)), DurationMs: uint16(rng.IntN(900)), On: rng.IntN(2) == 0,
			Item: rules.EntityDefID(rng.IntN(len(s.rules.EntityDefs()))), Index: uint8(rng.IntN(3)),
		})
	}
	return commands
}

func stepWithRandomCommands(s *State, ticks int) *State {
	rng := world.Rand(s.Seed)
	for range ticks {
		s.Step(generateRandomCommands(s, &rng))
	}
	return s
}

func marshalCheckpoint(t testing.TB, checkpoint *Checkpoint) []byte {
	t.Helper()
	data, err := checkpoint.MarshalBinary()
	require.NoError(t, err)
	return data
}

func roundTripCheckpoint(t testing.TB, checkpoint *Checkpoint, knownRules ...*rules.Rules) *State {
	t.Helper()
	loaded, err := Load(marshalCheckpoint(t, checkpoint), knownRules...)
	require.NoError(t, err)
	return loaded
}

func TestRestoredMatchEqualsUninterruptedMatch(t *testing.T) {
	modes := []game.Mode{game.ModeInfection, game.ModeInfection, game.ModeSandbox, game.ModeSurvival, game.ModeArena}
	for seed, mode := range modes {
		t.Run(fmt.Sprint(mode, " seed ", seed), func(t *testing.T) {
			t.Parallel()
			uninterrupted, restored := newFastClockMatch(t, mode, uint64(seed)), newFastClockMatch(t, mode, uint64(seed))
			rng := world.Rand(seed)
			for tick := 0; tick < 1900 && !uninterrupted.IsOver(); tick++ {
				if tick == 0 || rng.IntN(60) == 0 {
					restored = roundTripCheckpoint(t, restored.CreateCheckpoint(), uninterrupted.rules)
					require.Equal(t, uninterrupted.ComputeHash(), restored.ComputeHash(), "hash at tick %d", tick)
					for i, f := range uninterrupted.Factions {
						if !f.sight.Equal(restored.Factions[i].sight) {
							t.Fatalf("faction %d's sight differs at tick %d", i+1, tick)
						}
					}
				}
				commands := generateRandomCommands(uninterrupted, &rng)
				uninterrupted.Step(commands)
				restored.Step(commands)
			}
			reloaded := roundTripCheckpoint(t, restored.CreateCheckpoint())
			require.Equal(t, uninterrupted.ComputeHash(), reloaded.ComputeHash(), "final hash")
		})
	}
}

func TestCheckpointIsUnaffectedByLaterSteps(t *testing.T) {
	s := stepWithRandomCommands(newFastClockMatch(t, game.ModeInfection, 1), 400)
	saved := s.CreateCheckpoint()
	before := marshalCheckpoint(t, saved)
	stepWithRandomCommands(s, 300)
	require.Equal(t, before, marshalCheckpoint(t, saved))
}

// populateAndVisitFields calls visit on every number, bool and string that is reachable from v, except in block maps.
// It allocates nil pointers, adds an element to empty slices, and leaves each Go map with one entry. It fails the test
// on a field that a checkpoint cannot store, unless derivedFields lists it.
func populateAndVisitFields(t *testing.T, path string, v reflect.Value, visit func(path string, v reflect.Value)) {
	derivedFields := []string{
		"simPlayer.boost", "simPlayer.generatorIncome", "simEntity.def", "nutrientLayer.isUnshared",
		"factionState.sight", "factionState.scratch", "factionState.copiedChunks", "factionState.fleshSight",
	}
	switch v.Interface().(type) {
	case *world.MutableMap:
		return
	case world.BlockKindSet:
		t.Errorf("%s: a world.BlockKindSet would be stored by bit position, which is not stable", path)
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		populateAndVisitFields(t, path, v.Elem(), visit)
	case reflect.Struct:
		for f, field := range v.Fields() {
			if name := v.Type().Name() + "." + f.Name; f.IsExported() {
				populateAndVisitFields(t, path+"."+f.Name, field, visit)
			} else if !slices.Contains(derivedFields, name) {
				t.Errorf("%s is not stored: export it, or compute it in rebuildDerivedState and list it here", name)
			}
		}
	case reflect.Slice, reflect.Array:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		for i := range v.Len() {
			populateAndVisitFields(t, fmt.Sprint(path, "[", i, "]"), v.Index(i), visit)
		}
	case reflect.Map:
		key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		for k, i := range v.Seq2() {
			key.Set(k)
			item.Set(i)
		}
		populateAndVisitFields(t, path+".key", key, visit)
		populateAndVisitFields(t, path+".item", item, visit)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, item)
	default:
		visit(path, v)
	}
}

// newFilledState returns a state in which every stored field, except in block maps, has a non-zero value.
func newFilledState(t *testing.T) (state persistentState) {
	n := 0
	populateAndVisitFields(t, "state", reflect.ValueOf(&state).Elem(), func(path string, v reflect.Value) {
		n++
		switch {
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		case v.Kind() == reflect.String:
			v.SetString(path)
		case v.CanInt():
			v.SetInt(int64(-1 - n%100))
		case v.CanUint():
			v.SetUint(uint64(1 + n%10))
		default:
			t.Errorf("%s: a %v cannot be stored", path, v.Type())
		}
	})
	return state
}

// listFieldValues returns the value of each field that is reachable from state, by path.
func listFieldValues(t *testing.T, state *persistentState) map[string]any {
	values := map[string]any{}
	populateAndVisitFields(t, "state", reflect.ValueOf(state).Elem(), func(path string, v reflect.Value) {
		values[path] = v.Interface()
	})
	return values
}

func TestCheckpointRoundTripsEveryField(t *testing.T) {
	s := &State{persistentState: newFilledState(t), derivedState: derivedState{rules: rules.LoadDefault()}}
	saved := s.CreateCheckpoint()
	populateAndVisitFields(t, "state", reflect.ValueOf(&s.persistentState).Elem(), func(_ string, v reflect.Value) {
		v.SetZero()
	})
	uncompressed, err := newCheckpointFormat().ReadContainer(marshalCheckpoint(t, saved))
	require.NoError(t, err)
	var stored checkpointData
	_, err = codec.Decode(uncompressed, &stored)
	require.NoError(t, err)
	assert.Equal(t, listFieldValues(t, new(newFilledState(t))), listFieldValues(t, &stored.State))
}

func TestHashCoversEveryField(t *testing.T) {
	s := &State{persistentState: newFilledState(t)}
	seen := map[uint64]bool{}
	for clearedCount, hasCleared := 0, true; hasCleared; clearedCount++ {
		if seen[s.ComputeHash()] {
			t.Fatalf("hash is unchanged after clearing field %d", clearedCount)
		}
		seen[s.ComputeHash()] = true
		hasCleared = false
		populateAndVisitFields(t, "state", reflect.ValueOf(&s.persistentState).Elem(), func(_ string, v reflect.Value) {
			if !hasCleared && !v.IsZero() {
				hasCleared = true
				v.SetZero()
			}
		})
	}
	s = newFastClockMatch(t, game.ModeSandbox, 1)
	for _, blockMap := range []*world.MutableMap{s.Map, s.Factions[0].KnownMap} {
		before := s.ComputeHash()
		blockMap.Set(world.Pos{X: 9, Y: 1}, world.Block{Kind: world.Air, DamageLevel: 1})
		assert.NotEqual(t, before, s.ComputeHash(), "hash after changing a block")
	}
}

func TestLoadRemapsDefIDsAndFlagsByName(t *testing.T) {
	s := stepWithRandomCommands(newFastClockMatch(t, game.ModeInfection, 2), 600)
	saved := s.CreateCheckpoint()
	maxDefID := uint64(len(s.rules.EntityDefs()) - 1)
	nameTable := &saved.data.NameTable
	slices.Reverse(nameTable.Entities) // simulate a release that numbers the entity definitions in reverse order
	slices.Reverse(nameTable.Flags)
	saved.data.State = codec.DeepCopy(saved.data.State, codec.CopyOverrides{
		reflect.TypeFor[*world.MutableMap](): nil,
		reflect.TypeFor[rules.EntityDefID](): func(v reflect.Value) { v.SetUint(maxDefID - v.Uint()) },
		reflect.TypeFor[game.Flags](): func(v reflect.Value) {
			v.SetUint(bits.Reverse64(v.Uint()) >> (64 - len(nameTable.Flags)))
		},
	})
	assert.Equal(t, s.ComputeHash(), roundTripCheckpoint(t, saved).ComputeHash())

	remapper, err := nameTable.NewRemapper(game.FlagNames(), nil)
	require.NoError(t, err)
	original := newFilledState(t)
	remappedValues := listFieldValues(t, new(remapDefIDsAndFlags(original, remapper)))
	for path, value := range listFieldValues(t, &original) {
		if defID, ok := value.(rules.EntityDefID); ok {
			assert.Equal(t, rules.EntityDefID(maxDefID)-defID, remappedValues[path], path)
		}
	}
}

func TestLoadReusesEqualRules(t *testing.T) {
	s := newFastClockMatch(t, game.ModeSandbox, 1)
	other := rules.LoadDefault()
	assert.Same(t, s.rules, roundTripCheckpoint(t, s.CreateCheckpoint(), other, s.rules).rules, "equal known rules")
	assert.Equal(t, s.rules.Clock, roundTripCheckpoint(t, s.CreateCheckpoint(), other).rules.Clock,
		"different known rules")

	earlier := s.CreateCheckpoint()
	earlierBaseLayer := "dropped = 1\n" + rules.BuiltInText() + "\n[since_dropped]\nkey = 2\n"
	earlier.data.NameTable.RuleLayers = []string{earlierBaseLayer, fastClockRules}
	restored := roundTripCheckpoint(t, earlier, other).rules
	assert.Equal(t, s.rules.Clock, restored.Clock, "an earlier release's rules")
	assert.Same(t, restored, roundTripCheckpoint(t, earlier, other, restored).rules, "an earlier release's known rules")
}
