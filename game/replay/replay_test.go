package replay

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/game/sim"
	"infection/world"
)

func TestReaderReturnsRecordedSnapshots(t *testing.T) {
	recorded := newMatchWithRandomCommands(t, 1).collectSnapshotsUntil(1 << 20)
	store := recordToNewStore(t, recorded)
	final := recorded[len(recorded)-1]
	require.True(t, final.IsOver(), "the match must be complete")
	require.Greater(t, len(store.segments), 1, "segment count")
	// The known rules differ from those of the match, as after an operator changed the rules file.
	reader := NewReader(store.fetchSegment, rules.LoadDefault())

	t.Run("sequential access", func(t *testing.T) {
		var decoded []*game.Snapshot
		for _, snapshot := range recorded {
			decoded = append(decoded, mustReadSnapshot(t, reader, snapshot.Tick))
		}
		// Comparing afterwards detects a later frame that modifies an earlier snapshot.
		for i, expected := range recorded {
			requireEqualSnapshots(t, expected, decoded[i])
		}
		assert.Equal(t, len(store.segments), store.fetchCount, "each segment must be fetched once")
	})
	t.Run("random access preserves addresses", func(t *testing.T) {
		rng := world.Rand(1)
		previous := mustReadSnapshot(t, reader, 0)
		for i := range 100 {
			tick := game.Ticks(rng.IntN(len(recorded)))
			if i%4 > 0 {
				tick = min(max(previous.Tick+game.Ticks(rng.IntBetween(-4, 16)), 0), final.Tick)
			}
			current := mustReadSnapshot(t, reader, tick)
			requireEqualSnapshots(t, recorded[tick], current)
			require.Same(t, previous.MapInfo, current.MapInfo, "ticks %d and %d", previous.Tick, tick)
			require.Same(t, previous.Rules, current.Rules, "ticks %d and %d", previous.Tick, tick)
			for index, chunk := range current.Map.Chunks() {
				if previousChunk := previous.Map.Chunks()[index]; chunk != previousChunk && *chunk == *previousChunk {
					t.Fatalf("unchanged chunk %d has different addresses at ticks %d and %d", index, previous.Tick, tick)
				}
			}
			previous = current
		}
	})
	t.Run("out-of-range ticks are clamped", func(t *testing.T) {
		requireEqualSnapshots(t, recorded[0], mustReadSnapshot(t, reader, -5))
		requireEqualSnapshots(t, final, mustReadSnapshot(t, reader, final.Tick+500))
	})
}

func TestRecordingContinuesAfterCheckpointRestore(t *testing.T) {
	m := newMatchWithRandomCommands(t, 2)
	beforeRestore := m.collectSnapshotsUntil(200)
	store := recordToNewStore(t, beforeRestore)
	checkpoint, err := m.CreateCheckpoint().MarshalBinary()
	require.NoError(t, err)
	m.collectSnapshotsUntil(290) // these ticks are lost in the simulated crash
	m.State, err = sim.Load(checkpoint)
	require.NoError(t, err)
	afterRestore := m.collectSnapshotsUntil(400)
	store.recordSnapshots(t, afterRestore)
	requireReaderReturns(t, NewReader(store.fetchSegment), slices.Concat(beforeRestore, afterRestore)...)
}

func TestRecorderIgnoresStaleTicksAndAllowsGaps(t *testing.T) {
	byTick := newMatchWithRandomCommands(t, 3).collectSnapshotsUntil(40)
	store := recordToNewStore(t, []*game.Snapshot{byTick[5], byTick[6], byTick[6], byTick[2], byTick[30], byTick[31]})
	reader := NewReader(store.fetchSegment)
	for _, c := range []struct{ requestedTick, expectedTick game.Ticks }{
		{0, 5}, {6, 6}, {29, 6}, {30, 30}, {7, 6}, {99, 31}, {4, 5},
	} {
		requireEqualSnapshots(t, byTick[c.expectedTick], mustReadSnapshot(t, reader, c.requestedTick))
	}
}

func TestPartialSegmentIsUnaffectedByConcurrentRecording(t *testing.T) {
	recorded := newMatchWithRandomCommands(t, 3).collectSnapshotsUntil(100)
	var recorder Recorder
	assert.Nil(t, recorder.Flush(), "flush before the first snapshot")
	partials := make(chan *PartialSegment, len(recorded))
	go func() {
		for _, snapshot := range recorded {
			recorder.AddSnapshot(snapshot)
			partials <- recorder.Flush()
		}
		close(partials)
	}()
	for partial := range partials {
		store := new(segmentStore)
		store.saveSegment(t, partial)
		reader := NewReader(store.fetchSegment, recorded[0].Rules)
		requireEqualSnapshots(t, recorded[store.segments[0].LastTick], mustReadSnapshot(t, reader, 999))
	}
	assert.Nil(t, recorder.Flush(), "flush without a new snapshot")
}

func TestFetchErrorIsNotReportedAsCorruption(t *testing.T) {
	errPruned := errors.New("pruned")
	_, err := NewReader(func(game.Ticks) (Segment, error) { return Segment{}, errPruned }).ReadSnapshot(0)
	assert.ErrorIs(t, err, errPruned)
	assert.NotErrorIs(t, err, ErrCorrupt)
}
