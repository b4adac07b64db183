package lobby

import (
	"time"

	"infection/lobby/room"
)

// Status holds the gauges and counters of a server, for admins and metrics. The counters are totals since StartedAt.
type Status struct {
	StartedAt time.Time `json:"started"`
	// nodes whose statuses were summed; 0 for a single node's status
	NodeCount             int `json:"nodes,omitempty"`
	UnresponsiveNodeCount int `json:"silent_nodes,omitempty"` // nodes that did not respond
	ConnectionCount       int `json:"connections"`
	PlayerCount           int `json:"players"` // players connected to a seat; excludes bots
	HeldSeatCount         int `json:"held_seats"`
	BotCount              int `json:"bots"`
	RoomCount             int `json:"rooms"`
	MaxRooms              int `json:"max_rooms"`
	RunningMatchCount     int `json:"playing"` // rooms with a match that is not paused

	FinishedMatchCount  int64         `json:"matches"`
	TickCount           int64         `json:"ticks"`
	TickDuration        time.Duration `json:"tick_time_ns"`     // total time spent processing ticks
	TickLateness        time.Duration `json:"tick_lateness_ns"` // total time by which ticks started late
	SkippedTickCount    int64         `json:"skipped_ticks"`    // ticks that rooms skipped because they lagged too far
	DroppedCommandCount int64         `json:"dropped_commands"`
	PanicCount          int64         `json:"panics"`

	IsDatabaseFailing   bool  `json:"database_failing"` // a background write is being retried
	UnstoredResultCount int64 `json:"unstored_results"`
}

// Add adds the counts of other, which is another node's status, and sets IsDatabaseFailing if other has it set. It does
// not change StartedAt, NodeCount or UnresponsiveNodeCount.
func (s *Status) Add(other Status) {
	s.ConnectionCount += other.ConnectionCount
	s.PlayerCount += other.PlayerCount
	s.HeldSeatCount += other.HeldSeatCount
	s.BotCount += other.BotCount
	s.RoomCount += other.RoomCount
	s.MaxRooms += other.MaxRooms
	s.RunningMatchCount += other.RunningMatchCount
	s.FinishedMatchCount += other.FinishedMatchCount
	s.TickCount += other.TickCount
	s.TickDuration += other.TickDuration
	s.TickLateness += other.TickLateness
	s.SkippedTickCount += other.SkippedTickCount
	s.DroppedCommandCount += other.DroppedCommandCount
	s.PanicCount += other.PanicCount
	s.UnstoredResultCount += other.UnstoredResultCount
	s.IsDatabaseFailing = s.IsDatabaseFailing || other.IsDatabaseFailing
}

// CollectStatus returns the status of this node. It blocks on no room, so it is cheap enough for every metrics scrape.
func (l *Lobby) CollectStatus() Status {
	stats := l.roomFactory.Stats()
	rooms := l.directory.listRooms()
	status := Status{
		StartedAt:           stats.StartedAt,
		ConnectionCount:     l.clients.countClients(),
		RoomCount:           len(rooms),
		MaxRooms:            l.config.MaxRooms,
		FinishedMatchCount:  stats.FinishedMatchCount,
		TickCount:           stats.TickCount,
		TickDuration:        stats.TickDuration,
		TickLateness:        stats.TickLateness,
		SkippedTickCount:    stats.SkippedTickCount,
		DroppedCommandCount: stats.DroppedCommandCount,
		PanicCount:          stats.PanicCount,
		IsDatabaseFailing:   l.db.IsFailing(),
		UnstoredResultCount: l.db.UnstoredResultCount(),
	}
	for _, r := range rooms {
		summary := r.Summary()
		status.PlayerCount += summary.ConnectedCount
		status.HeldSeatCount += summary.PlayerCount - summary.ConnectedCount
		status.BotCount += summary.BotCount
		if summary.Stage == room.StagePlaying && !summary.IsPaused {
			status.RunningMatchCount++
		}
	}
	return status
}
