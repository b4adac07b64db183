package loadtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Report is the result of one measurement. Frame and byte rates are per client, and bytes exclude SSH overhead.
type Report struct {
	Activity        Activity       `json:"do"`
	WindowSize      string         `json:"window"`
	TerminalType    string         `json:"term"`
	DurationSeconds float64        `json:"seconds"`
	ClientCount     int            `json:"players"`
	ActiveCount     int            `json:"present"` // the number of clients that were active when the measurement ended
	Rejections      map[string]int `json:"refused"` // the number of sessions that ended during setup, by reason
	Drops           map[string]int `json:"dropped"` // the number of sessions that ended after setup, by reason

	SetupSeconds      float64       `json:"gather_seconds"` // the time until every client was active or had failed
	FirstFrameLatency DurationStats `json:"connect_to_first_frame"`
	FramesPerSecond   float64       `json:"frames_a_second"`
	BytesPerSecond    float64       `json:"bytes_a_second"`
	FrameGap          DurationStats `json:"frame_gap,omitzero"`
	MoveLatency       DurationStats `json:"key_to_move,omitzero"`
	CursorLatency     DurationStats `json:"key_to_cursor,omitzero"`
	MenuLatency       DurationStats `json:"key_to_menu,omitzero"`
	ChatLatency       DurationStats `json:"key_to_chat,omitzero"`

	TickRates      TickRates     `json:"rooms,omitzero"`
	Server         *ServerReport `json:"server,omitempty"`
	ClientCPUCores float64       `json:"crowd_cores"`
}

// TickRates summarises the rooms' simulation speeds, in ticks per second.
type TickRates struct {
	RoomCount        int     `json:"count"`
	Mean             float64 `json:"mean_ticks_a_second"`
	Min              float64 `json:"slowest_ticks_a_second"`
	MeanClockSeconds float64 `json:"mean_clock_seconds"` // the rooms' mean match time at the end of the measurement
}

// ServerReport is computed from the server's metrics. Per-player values divide the whole process's usage by this pool's
// active clients, regardless of other connections.
type ServerReport struct {
	CPUCores             float64 `json:"cores"`
	CPUMsPerPlayerSecond float64 `json:"cpu_ms_a_player_second"`
	ResidentMiB          float64 `json:"resident_mib"`
	// GrowthKiBPerPlayer is the growth of resident memory since before the first connection, per active client.
	GrowthKiBPerPlayer    float64        `json:"kib_a_player"`
	FramesPerPlayerSecond float64        `json:"frames_a_player_second"`
	TickDuration          DurationStats  `json:"tick_time,omitzero"`
	TickLateness          DurationStats  `json:"tick_lateness,omitzero"`
	SkippedTicks          int            `json:"skipped_ticks"`
	SkippedFrames         int            `json:"skipped_frames"`
	DroppedCommands       int            `json:"dropped_commands"`
	FinishedMatches       int            `json:"matches_finished"`
	Rejections            map[string]int `json:"refusals"`
	Drops                 map[string]int `json:"drops"`
}

func (r *Report) String() string {
	var text strings.Builder
	writeLine := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-16s%s\n", label, fmt.Sprintf(format, args...))
	}
	writeStats := func(label string, stats DurationStats) {
		if stats != (DurationStats{}) {
			writeLine(label, "%v", stats)
		}
	}
	writeReasons := func(label string, counts map[string]int) {
		if len(counts) > 0 {
			writeLine(label, "%s", formatReasonCounts(counts))
		}
	}
	writeLine("Clients", "%d of %d (%s) at %s on %s, for %.0f s",
		r.ActiveCount, r.ClientCount, r.Activity, r.WindowSize, r.TerminalType, r.DurationSeconds)
	writeReasons("Refused", r.Rejections)
	writeReasons("Dropped", r.Drops)
	writeLine("All in place", "after %.2f s", r.SetupSeconds)
	writeStats("First frame", r.FirstFrameLatency)
	writeLine("Each client", "%.1f frames and %.2f kB a second", r.FramesPerSecond, r.BytesPerSecond/1000)
	writeStats("Frame gap", r.FrameGap)
	writeStats("Key to move", r.MoveLatency)
	writeStats("Key to cursor", r.CursorLatency)
	writeStats("Key to menu", r.MenuLatency)
	writeStats("Key to chat", r.ChatLatency)
	if rates := r.TickRates; rates.RoomCount > 0 {
		writeLine("Rooms", "%d, about %v in, at %.1f ticks a second; the slowest at %.1f",
			rates.RoomCount, time.Duration(rates.MeanClockSeconds)*time.Second, rates.Mean, rates.Min)
	}
	if s := r.Server; s != nil {
		writeStats("Tick time", s.TickDuration)
		writeStats("Tick lateness", s.TickLateness)
		writeLine("Server lost", "%d ticks, %d frames, %d commands; %d matches ended",
			s.SkippedTicks, s.SkippedFrames, s.DroppedCommands, s.FinishedMatches)
		writeReasons("Server refused", s.Rejections)
		writeReasons("Server dropped", s.Drops)
		writeLine("Server CPU", "%.1f%% of a core: %.3f ms and %.1f frames a player-second",
			100*s.CPUCores, s.CPUMsPerPlayerSecond, s.FramesPerPlayerSecond)
		writeLine("Server memory", "%.0f MiB resident: %.0f KiB more for each player",
			s.ResidentMiB, s.GrowthKiBPerPlayer)
	}
	writeLine("Crowd CPU", "%.1f%% of a core", 100*r.ClientCPUCores)
	return text.String()
}

// formatReasonCounts returns each count with its quoted reason, sorted by reason.
func formatReasonCounts(counts map[string]int) string {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %q", counts[reason], reason))
	}
	return strings.Join(parts, ", ")
}
