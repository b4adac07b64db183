package replay

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/game/sim"
	"infection/world"
)

const flushInterval = 5 * rules.Second

// botMatch is a match of four bots against four.
type botMatch struct {
	*sim.State
	bots              []*bot.Bot
	rng               world.Rand
	hasRandomCommands bool // each player sends random commands in addition to its bot's
}

func newBotMatch(t testing.TB, seed uint64, ruleOverrides string) *botMatch {
	t.Helper()
	r, err := rules.LoadDefault().ApplyOverrides([]byte(ruleOverrides))
	require.NoError(t, err)
	m := &botMatch{rng: world.Rand(seed)}
	setup := sim.Setup{Mode: game.ModeInfection, Seed: seed, Rules: r}
	for i := range 8 {
		side := []rules.Side{rules.Human, rules.Virus}[i%2]
		classes := r.ListClasses(side)
		info := game.PlayerInfo{Name: fmt.Sprint("p", i), Side: side, Class: classes[i/2%len(classes)].Name}
		setup.Players = append(setup.Players, info)
		m.bots = append(m.bots, bot.New(game.PlayerID(i+1), rules.MaxBotLevel, seed+uint64(i)))
	}
	m.State = sim.New(setup)
	return m
}

// newMatchWithRandomCommands returns a match with random commands and a high income, which ends within 70 seconds.
func newMatchWithRandomCommands(t testing.TB, seed uint64) *botMatch {
	m := newBotMatch(t, seed, `
		economy = {start = {stone = 900, iron = 900}, income = {energy = 90, iron = 30}}
		clock = {vents = 2, truce = 40, drain = 50, collapse = 65, collapse_time = 5}`)
	m.hasRandomCommands = true
	return m
}

// runTick advances the match by one tick and returns its snapshot.
func (m *botMatch) runTick() *game.Snapshot {
	var commands []game.Command
	for _, b := range m.bots {
		view := m.View(m.FactionOf(b.Player))
		commands = b.AppendCommands(view, commands)
		if m.hasRandomCommands && m.rng.IntN(4) == 0 {
			playerPos := view.FindPlayer(b.Player).Pos.BlockPos()
			commands = append(commands, game.Command{
				Player:    b.Player,
				Op:        game.Op(m.rng.IntBetween(int(game.OpRun), int(game.OpUpgrade))),
				Direction: int8(m.rng.IntBetween(-1, 1)),
				Pos:       playerPos.Add(m.rng.IntBetween(-6, 6), m.rng.IntBetween(-6, 6)),
				Item:      rules.EntityDefID(m.rng.IntN(len(view.Rules.EntityDefs()))),
			})
		}
	}
	m.Step(commands)
	return m.Snapshot()
}

// collectSnapshotsUntil returns the snapshot of each tick from the current one to lastTick or the end of the match.
func (m *botMatch) collectSnapshotsUntil(lastTick game.Ticks) []*game.Snapshot {
	snapshots := []*game.Snapshot{m.Snapshot()}
	for m.Tick < lastTick && !m.IsOver() {
		snapshots = append(snapshots, m.runTick())
	}
	return snapshots
}

// segmentStore is an in-memory substitute for the database's table of segments.
type segmentStore struct {
	segments   []Segment
	fetchCount int
}

// recordToNewStore records snapshots and returns a store with the resulting segments.
func recordToNewStore(t testing.TB, snapshots []*game.Snapshot) *segmentStore {
	store := new(segmentStore)
	store.recordSnapshots(t, snapshots)
	return store
}

// recordSnapshots records snapshots with a new Recorder, saving a segment each flushInterval and at the end.
func (s *segmentStore) recordSnapshots(t testing.TB, snapshots []*game.Snapshot) {
	var recorder Recorder
	for _, snapshot := range snapshots {
		recorder.AddSnapshot(snapshot)
		if (snapshot.Tick+1)%flushInterval == 0 {
			s.saveSegment(t, recorder.Flush())
		}
	}
	s.saveSegment(t, recorder.Flush())
}

// saveSegment compresses partial, unless it is nil, and replaces any stored segment with the same first tick.
func (s *segmentStore) saveSegment(t testing.TB, partial *PartialSegment) {
	t.Helper()
	if partial == nil {
		return
	}
	segment, err := partial.Compress()
	require.NoError(t, err)
	s.segments = slices.DeleteFunc(s.segments, func(stored Segment) bool { return stored.FirstTick == segment.FirstTick })
	s.segments = append(s.segments, segment)
}

func (s *segmentStore) fetchSegment(tick game.Ticks) (Segment, error) {
	s.fetchCount++
	found := s.segments[0]
	for _, segment := range s.segments {
		if segment.FirstTick <= tick {
			found = segment
		}
	}
	return found, nil
}

// newSingleSegmentReader returns a Reader for a replay whose only segment has the given data.
func newSingleSegmentReader(data []byte, knownRules ...*rules.Rules) *Reader {
	return NewReader(func(game.Ticks) (Segment, error) { return Segment{Data: data}, nil }, knownRules...)
}

func mustReadSnapshot(t testing.TB, reader *Reader, tick game.Ticks) *game.Snapshot {
	t.Helper()
	snapshot, err := reader.ReadSnapshot(tick)
	require.NoError(t, err, "tick %d", tick)
	return snapshot
}

// describeFirstDifference describes the first field in which a and b differ, by its path, or returns "" if they are
// equal. An empty slice equals a nil one.
func describeFirstDifference(a, b reflect.Value) string {
	switch a.Kind() {
	case reflect.Pointer:
		if a.IsNil() != b.IsNil() {
			return " is nil in only one value"
		}
		switch pointer := a.Interface().(type) {
		case *rules.Rules:
			return describeMismatch(slices.Equal(pointer.Layers(), b.Interface().(*rules.Rules).Layers()))
		case *world.Map:
			isSameChunk := func(c, d *world.Chunk) bool { return *c == *d }
			otherChunks := b.Interface().(*world.Map).Chunks()
			return describeMismatch(slices.EqualFunc(pointer.Chunks(), otherChunks, isSameChunk))
		}
		if !a.IsNil() {
			return describeFirstDifference(a.Elem(), b.Elem())
		}
	case reflect.Struct:
		for i := range a.NumField() {
			if difference := describeFirstDifference(a.Field(i), b.Field(i)); difference != "" {
				return "." + a.Type().Field(i).Name + difference
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range min(a.Len(), b.Len()) {
			if difference := describeFirstDifference(a.Index(i), b.Index(i)); difference != "" {
				return fmt.Sprint("[", i, "]", difference)
			}
		}
		return describeMismatch(a.Len() == b.Len())
	default:
		return describeMismatch(a.Equal(b))
	}
	return ""
}

func describeMismatch(isEqual bool) string {
	if isEqual {
		return ""
	}
	return " differs"
}

func requireEqualSnapshots(t testing.TB, expected, actual *game.Snapshot) {
	t.Helper()
	if difference := describeFirstDifference(reflect.ValueOf(expected), reflect.ValueOf(actual)); difference != "" {
		t.Fatalf("tick %d: Snapshot%s", expected.Tick, difference)
	}
}

// requireReaderReturns reads the tick of each of expected, in order, and compares the result with it.
func requireReaderReturns(t testing.TB, reader *Reader, expected ...*game.Snapshot) {
	t.Helper()
	for _, snapshot := range expected {
		requireEqualSnapshots(t, snapshot, mustReadSnapshot(t, reader, snapshot.Tick))
	}
}
