package loadtest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"infection/lobby/room"
)

func TestTickRatesExcludeRoomsWithoutOneContinuousMatch(t *testing.T) {
	now := time.Now()
	start := snapshot{listedAt: now, listings: []room.Listing{
		{Code: "full rate", Stage: room.StagePlaying},
		{Code: "slow", Stage: room.StagePlaying, Tick: 100},
		{Code: "rematch", MatchID: "A", Stage: room.StagePlaying, Tick: 10},
		{Code: "paused", Stage: room.StagePlaying, IsPaused: true},
	}}
	end := snapshot{listedAt: now.Add(10 * time.Second), listings: []room.Listing{
		{Code: "full rate", Stage: room.StagePlaying, Tick: 300},
		{Code: "slow", Stage: room.StagePlaying, Tick: 300},
		{Code: "rematch", MatchID: "B", Stage: room.StagePlaying, Tick: 30},
		{Code: "paused", Stage: room.StagePlaying, Tick: 30},
		{Code: "new", Stage: room.StagePlaying},
	}}
	assert.Equal(t, TickRates{RoomCount: 2, Mean: 25, Min: 20, MeanClockSeconds: 10}, computeTickRates(start, end))
}
