package game_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/replay"
	"infection/game/rules"
	"infection/world"
)

// recordRejection returns a replay segment of one snapshot, whose only event has reason.
func recordRejection(t *testing.T, reason game.RejectReason) replay.Segment {
	t.Helper()
	var recorder replay.Recorder
	recorder.AddSnapshot(&game.Snapshot{
		Rules: rules.LoadDefault(), MapInfo: new(game.MapInfo), Map: world.NewMutableMap(8, 8, world.Air).Freeze(),
		Events: []game.Event{{Type: game.EventRejected, Reason: reason}},
	})
	segment, err := recorder.Flush().Compress()
	require.NoError(t, err)
	return segment
}

func TestReplayStoresRejectSentenceAndLoadsCode(t *testing.T) {
	// A reason that is not in storedRejectNames is stored verbatim, so this reproduces a segment of an earlier release.
	stored := recordRejection(t, "Not enough energy")
	assert.Equal(t, stored, recordRejection(t, game.RejectNeedsEnergy))

	reader := replay.NewReader(func(game.Ticks) (replay.Segment, error) { return stored, nil })
	snapshot, err := reader.ReadSnapshot(0)
	require.NoError(t, err)
	assert.Equal(t, game.RejectNeedsEnergy, snapshot.Events[0].Reason)
}
