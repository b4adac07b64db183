package replay

import (
	"errors"
	"math/bits"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/internal/codec"
	"infection/game/replay/internal/columnar"
	"infection/game/rules"
	"infection/world"
)

// recordModifiedSegment records snapshots and returns the data of a segment with the header and first batch as changed
// by modify. It simulates another release, or corruption that has a valid checksum.
func recordModifiedSegment(t testing.TB, snapshots []*game.Snapshot, modify func(*segmentHeader, *frameBatch)) []byte {
	t.Helper()
	decoder, err := newSegmentDecoder(recordToNewStore(t, snapshots).segments[0], []*rules.Rules{snapshots[0].Rules})
	require.NoError(t, err)
	modify(&decoder.header, &decoder.batches[0])
	sections := []lazySection{newLazySection(&decoder.header), newLazySection(&decoder.batches[0])}
	partial := &PartialSegment{sections: sections}
	segment, err := partial.Compress()
	require.NoError(t, err)
	return segment.Data
}

// randomiseValue sets every field reachable from v to a random valid value, and every slice to a random length below 6.
// It leaves the rules, the map and the map info unchanged.
func randomiseValue(v reflect.Value, rng *world.Rand, r *rules.Rules) {
	switch v.Interface().(type) {
	case *rules.Rules, *game.MapInfo, *world.Map:
		return
	case rules.EntityDefID:
		v.SetUint(uint64(rng.IntN(len(r.EntityDefs()))))
		return
	case world.BlockKind:
		v.SetUint(uint64(rng.IntN(int(world.BlockKindCount))))
		return
	case game.Flags:
		v.SetUint(uint64(rng.IntN(1 << len(game.FlagNames()))))
		return
	}
	n := rng.Uint64() >> []int{0, 62, 63}[rng.IntN(3)] // small numbers make keys and values recur
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			randomiseValue(field, rng, r)
		}
	case reflect.Pointer:
		v.SetZero()
		if n%2 == 0 {
			v.Set(reflect.New(v.Type().Elem()))
			randomiseValue(v.Elem(), rng, r)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), rng.IntN(6), 6))
		}
		for i := range v.Len() {
			randomiseValue(v.Index(i), rng, r)
		}
	case reflect.String:
		text := strings.Repeat("é\xff", int(n%4))
		if setter, ok := v.Addr().Interface().(interface{ SetStoredName(string) }); ok {
			setter.SetStoredName(text)
		} else {
			v.SetString(text)
		}
	case reflect.Bool:
		v.SetBool(n%2 == 0)
	default:
		v.Set(reflect.ValueOf(n).Convert(v.Type()))
	}
}

// buildRandomSnapshots returns 100 consecutive snapshots, each with random fields and one randomly changed block.
func buildRandomSnapshots(t testing.TB) (snapshots []*game.Snapshot) {
	initial := newMatchWithRandomCommands(t, 1).Snapshot()
	rng := world.Rand(1)
	blockMap := initial.Map.ToMutable()
	for tick := range game.Ticks(100) {
		s := *initial
		var block world.Block
		randomiseValue(reflect.ValueOf(&s).Elem(), &rng, s.Rules)
		randomiseValue(reflect.ValueOf(&block).Elem(), &rng, s.Rules)
		blockMap.Set(world.Pos{X: rng.IntN(blockMap.Width), Y: rng.IntN(blockMap.Height)}, block)
		s.Tick = tick
		s.Map = blockMap.Freeze()
		snapshots = append(snapshots, &s)
	}
	return snapshots
}

func TestRoundTripPreservesEveryField(t *testing.T) {
	snapshots := buildRandomSnapshots(t)
	requireReaderReturns(t, NewReader(recordToNewStore(t, snapshots).fetchSegment), snapshots...)
}

func TestReaderRemapsIDsAndFlagsByName(t *testing.T) {
	snapshots := buildRandomSnapshots(t)
	// Simulate a release that numbered everything in reverse order.
	reader := newSingleSegmentReader(recordModifiedSegment(t, snapshots, func(header *segmentHeader, _ *frameBatch) {
		slices.Reverse(header.NameTable.Entities)
		slices.Reverse(header.NameTable.Blocks)
		slices.Reverse(header.NameTable.Flags)
	}))
	maxDefID := uint64(len(snapshots[0].Rules.EntityDefs()) - 1)
	const maxBlockKind = world.BlockKindCount - 1
	reverseFlags := func(v reflect.Value) { v.SetUint(bits.Reverse64(v.Uint()) >> (64 - len(game.FlagNames()))) }
	reverseIDs := codec.CopyOverrides{
		reflect.TypeFor[*rules.Rules]():      nil,
		reflect.TypeFor[rules.EntityDefID](): func(v reflect.Value) { v.SetUint(maxDefID - v.Uint()) },
		reflect.TypeFor[world.BlockKind]():   func(v reflect.Value) { v.SetUint(uint64(maxBlockKind) - v.Uint()) },
		reflect.TypeFor[game.Flags]():        reverseFlags,
	}
	for _, s := range snapshots {
		expected := codec.DeepCopy(s, reverseIDs)
		actual := mustReadSnapshot(t, reader, s.Tick)
		expected.Map = actual.Map
		requireEqualSnapshots(t, expected, actual)
	}
	for _, changed := range findChangedBlocks(snapshots[0].Map, snapshots[1].Map) {
		assert.Equal(t, maxBlockKind-changed.Kind, mustReadSnapshot(t, reader, 1).Map.At(changed.Position).Kind)
	}
}

func TestReaderSkipsUnknownFieldsAndZeroesMissingOnes(t *testing.T) {
	snapshots := newMatchWithRandomCommands(t, 1).collectSnapshotsUntil(100)
	reader := newSingleSegmentReader(recordModifiedSegment(t, snapshots, func(header *segmentHeader, _ *frameBatch) {
		for i, table := range header.SnapshotSchema.NestedTables {
			switch table.Name {
			case "Events":
				header.SnapshotSchema.NestedTables[i].Name = "Removed"
			case "Things":
				table.Columns[slices.Index(table.Columns, columnar.Column{Name: "MaxHP"})].Name = "Removed"
			}
		}
	}))
	for _, s := range snapshots {
		expected := *s
		expected.Events = nil
		expected.Entities = slices.Clone(s.Entities)
		for i := range expected.Entities {
			expected.Entities[i].MaxHP = 0
		}
		requireReaderReturns(t, reader, &expected)
	}
}

// sampleSegmentPath names a segment of format version 1 as released. The file must never change.
const sampleSegmentPath = "testdata/segment-1.bin"

// buildSampleSnapshots returns the content of the sample segment. It is synthetic, so that it does not depend on the
// simulation.
func buildSampleSnapshots(r *rules.Rules) (snapshots []*game.Snapshot) {
	blockMap := world.NewMutableMap(16, 8, world.Air)
	mapInfo := &game.MapInfo{SurfaceRows: []int{4, 5}, LanderPos: world.Pos{X: 3, Y: 4}}
	playerInfo := &game.PlayerInfo{Name: "Zoë", Side: rules.Virus, Look: game.Look{Colour: "pink"}}
	for tick := range game.Ticks(200) {
		position := world.Pos{X: int(tick / 20), Y: 2}
		block := world.Block{Kind: world.Flesh, Owner: 1, DamageLevel: uint8(tick % 3), Disconnected: tick > 90}
		blockMap.Set(position, block)
		s := &game.Snapshot{
			Status: game.Status{
				Mode: game.ModeInfection, Tick: tick, Phase: game.Phase{IsTruce: tick < 50},
				Vents: []game.Vent{{Pos: position}},
			},
			Rules: r, MapInfo: mapInfo, Map: blockMap.Freeze(),
			Players: []game.Player{{ID: 1, PlayerInfo: playerInfo, Faction: game.FactionVirus, PrivateState: game.PrivateState{
				Resources: rules.Resources{Energy: game.Amount(tick % 70 * 5)},
				Jobs:      []game.Job{{Type: game.JobBuild, Pos: position, Item: r.Entities["turret"].ID}},
			}}},
			Entities: []game.Entity{{
				ID: game.EntityID(1 + tick/60), DefID: r.Entities["human"].ID,
				Flags: game.FlagFiring | game.FlagSlowed, Owner: 1, HP: game.Amount(900 - tick/7),
				Pos: world.Vec{X: world.Fixed(tick) * 100}, Vel: world.Vec{X: 100},
			}},
			Events: []game.Event{{
				Tick: tick / 30 * 30, Type: game.EventBlockBroken, DefID: r.Entities["core"].ID, Block: world.Ore,
			}},
		}
		if tick == 199 {
			s.Result = &game.Result{Winner: game.FactionVirus, EndReason: game.EndByDrain, Seed: 1 << 63}
		}
		snapshots = append(snapshots, s)
	}
	return snapshots
}

func TestReaderDecodesVersion1Sample(t *testing.T) {
	data, err := os.ReadFile(sampleSegmentPath)
	require.NoError(t, err)
	reader := newSingleSegmentReader(data)
	requireReaderReturns(t, reader, buildSampleSnapshots(mustReadSnapshot(t, reader, 0).Rules)...)
}

func TestReaderDetectsTruncationAndBitFlips(t *testing.T) {
	snapshots := newMatchWithRandomCommands(t, 1).collectSnapshotsUntil(60)
	data := recordToNewStore(t, snapshots).segments[0].Data
	for i := 0; i < len(data); i += 1 + i/16 {
		_, err := newSingleSegmentReader(data[:i], snapshots[0].Rules).ReadSnapshot(60)
		assert.ErrorIs(t, err, ErrCorrupt, "truncated to %d bytes", i)

		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		if actual, err := newSingleSegmentReader(flipped, snapshots[0].Rules).ReadSnapshot(60); !errors.Is(err, ErrCorrupt) {
			requireEqualSnapshots(t, snapshots[60], actual)
		}
	}
}

func TestReaderDetectsMissingFinalBatch(t *testing.T) {
	store := recordToNewStore(t, newMatchWithRandomCommands(t, 1).collectSnapshotsUntil(10))
	store.segments[0].LastTick += flushInterval
	_, err := NewReader(store.fetchSegment).ReadSnapshot(20)
	assert.ErrorIs(t, err, ErrCorrupt)
}

func TestReaderRejectsInconsistentSegment(t *testing.T) {
	snapshots := newMatchWithRandomCommands(t, 1).collectSnapshotsUntil(10)
	for expected, corrupt := range map[string]func(*segmentHeader, *frameBatch){
		"no map":             func(h *segmentHeader, _ *frameBatch) { h.InitialMap = nil },
		"no rule layers":     func(h *segmentHeader, _ *frameBatch) { h.NameTable.RuleLayers = nil },
		"unknown stored":     func(h *segmentHeader, _ *frameBatch) { h.NameTable.Entities = nil },
		"1000 fields":        func(h *segmentHeader, _ *frameBatch) { h.BlockSchema.Columns = make([]columnar.Column, 1000) },
		"tables, expected":   func(_ *segmentHeader, b *frameBatch) { b.Streams = b.Streams[1:] },
		"string index":       func(_ *segmentHeader, b *frameBatch) { b.Streams[0].NewStrings = nil },
		"invalid varint":     func(_ *segmentHeader, b *frameBatch) { b.Streams[0].Edits = nil },
		"invalid tick delta": func(_ *segmentHeader, b *frameBatch) { b.TickDeltas = []byte{0x80} },
		"0 snapshots": func(_ *segmentHeader, b *frameBatch) {
			b.TickDeltas = b.TickDeltas[:1]
			b.Streams[0].Edits = []byte{0} // 0 encodes editEnd, which ends a list
		},
	} {
		reader := newSingleSegmentReader(recordModifiedSegment(t, snapshots, corrupt), snapshots[0].Rules)
		for range 2 { // the first attempt must not leave a partially decoded segment in the reader
			_, err := reader.ReadSnapshot(10)
			assert.ErrorIs(t, err, ErrCorrupt)
			assert.ErrorContains(t, err, expected)
		}
	}
}

// FuzzReader mutates the uncompressed header and batches, because the checksum would reject almost any mutation of
// compressed data.
func FuzzReader(f *testing.F) {
	knownRules := rules.LoadDefault()
	for _, snapshots := range [][]*game.Snapshot{buildSampleSnapshots(knownRules)[:45], buildRandomSnapshots(f)[:4]} {
		payload, err := getSegmentFormat().ReadContainer(recordToNewStore(f, snapshots).segments[0].Data)
		require.NoError(f, err)
		batches, err := codec.Decode(payload, new(segmentHeader))
		require.NoError(f, err)
		f.Add(payload[:len(payload)-len(batches)], batches)
	}
	f.Fuzz(func(t *testing.T, header, batches []byte) {
		data := getSegmentFormat().BuildContainer(codec.Compress(header), codec.Compress(batches))
		reader := newSingleSegmentReader(data, knownRules)
		for _, tick := range []game.Ticks{2, 1 << 20, 0} {
			if _, err := reader.ReadSnapshot(tick); err != nil {
				require.ErrorIs(t, err, ErrCorrupt)
			}
		}
	})
}
