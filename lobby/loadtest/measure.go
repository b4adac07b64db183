package loadtest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"infection/lobby/room"
)

// snapshot holds the cumulative counters at the start or the end of a measurement.
type snapshot struct {
	takenAt               time.Time
	frameCount, byteCount int64 // the totals of the clients for which isRepresentative holds
	clientCPUSeconds      float64
	serverMetrics         Metrics
	listings              []room.Listing
	listedAt              time.Time
}

// sumRepresentativeTraffic returns the totals of the clients that satisfy isRepresentative and have received a frame.
func (p *ClientPool) sumRepresentativeTraffic() (clientCount int, frameCount, byteCount int64) {
	for _, c := range p.clients {
		if c.isRepresentative() && c.frameCount.Load() > 0 {
			clientCount++
			frameCount += c.frameCount.Load()
			byteCount += c.byteCount.Load()
		}
	}
	return clientCount, frameCount, byteCount
}

// takeSnapshot reads the clients' counters, the room list and the server's metrics. It ignores the cancellation of ctx,
// so that an interrupted run still has a report.
func (p *ClientPool) takeSnapshot(ctx context.Context) (s snapshot, err error) {
	ctx = context.WithoutCancel(ctx)
	// A full server rejects this connection, and the report then omits the tick rates.
	s.listings, _ = fetchList[room.Listing](ctx, p, "rooms")
	s.listedAt = time.Now()
	s.serverMetrics, err = p.scrapeServerMetrics(ctx)
	s.takenAt = time.Now()
	s.clientCPUSeconds = readProcessCPUSeconds()
	_, s.frameCount, s.byteCount = p.sumRepresentativeTraffic()
	return s, err
}

// RunMeasurement waits for WarmUpDuration, and then measures for Duration or until ctx ends.
func (p *ClientPool) RunMeasurement(ctx context.Context) (*Report, error) {
	p.printProgressForDuration(ctx, "warming up", p.WarmUpDuration)
	start, err := p.takeSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	histograms := new(measurementHistograms)
	p.histograms.Store(histograms)
	p.printProgressForDuration(ctx, "measuring", p.Duration)
	p.histograms.Store(new(measurementHistograms))
	end, err := p.takeSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(p.progress)
	return p.buildReport(start, end, histograms), nil
}

func (p *ClientPool) buildReport(start, end snapshot, histograms *measurementHistograms) *Report {
	seconds := end.takenAt.Sub(start.takenAt).Seconds()
	representativeCount, _, _ := p.sumRepresentativeTraffic()
	clientSeconds := seconds * float64(max(representativeCount, 1))
	r := &Report{
		Activity:          p.Activity,
		WindowSize:        p.WindowSize.String(),
		TerminalType:      p.TerminalType,
		DurationSeconds:   seconds,
		ClientCount:       p.ClientCount,
		ActiveCount:       int(p.activeCount.Load()),
		SetupSeconds:      p.setupDuration.Seconds(),
		FirstFrameLatency: p.firstFrameLatency.computeStats(),
		FramesPerSecond:   float64(end.frameCount-start.frameCount) / clientSeconds,
		BytesPerSecond:    float64(end.byteCount-start.byteCount) / clientSeconds,
		FrameGap:          histograms.frameGap.computeStats(),
		MoveLatency:       histograms.moveLatency.computeStats(),
		CursorLatency:     histograms.cursorLatency.computeStats(),
		MenuLatency:       histograms.menuLatency.computeStats(),
		ChatLatency:       histograms.chatLatency.computeStats(),
		TickRates:         computeTickRates(start, end),
		ClientCPUCores:    (end.clientCPUSeconds - start.clientCPUSeconds) / seconds,
	}
	r.Rejections, r.Drops = p.copyFailureCounts()
	if end.serverMetrics != nil {
		clientCount := max(r.ActiveCount, 1)
		r.Server = buildServerReport(p.baselineMetrics, start.serverMetrics, end.serverMetrics, seconds, clientCount)
	}
	return r
}

func isMatchRunning(listing room.Listing) bool {
	return listing.Stage == room.StagePlaying && !listing.IsPaused
}

// computeTickRates summarises the tick rates of the rooms that ran the same match, unpaused, at start and at end.
func computeTickRates(start, end snapshot) (rates TickRates) {
	seconds := end.listedAt.Sub(start.listedAt).Seconds()
	for _, listing := range end.listings {
		startIndex := slices.IndexFunc(start.listings, func(candidate room.Listing) bool {
			return candidate.Code == listing.Code && candidate.MatchID == listing.MatchID
		})
		if startIndex < 0 || !isMatchRunning(listing) || !isMatchRunning(start.listings[startIndex]) {
			continue
		}
		rate := float64(listing.Tick-start.listings[startIndex].Tick) / seconds
		rates.RoomCount++
		if rates.RoomCount == 1 || rate < rates.Min {
			rates.Min = rate
		}
		rates.Mean += (rate - rates.Mean) / float64(rates.RoomCount)
		clockSeconds := listing.Tick.Duration().Truncate(time.Second).Seconds()
		rates.MeanClockSeconds += (clockSeconds - rates.MeanClockSeconds) / float64(rates.RoomCount)
	}
	return rates
}

// buildServerReport returns the change from start to end; seconds is the time between them. Memory growth, rejections
// and drops are relative to baseline, which precedes the first connection.
func buildServerReport(baseline, start, end Metrics, seconds float64, clientCount int) *ServerReport {
	const residentBytesMetric = "process_resident_memory_bytes"
	sinceStart := end.subtract(start)
	sinceBaseline := end.subtract(baseline)
	playerCount := float64(clientCount)
	return &ServerReport{
		CPUCores:              sinceStart[cpuSecondsMetric] / seconds,
		CPUMsPerPlayerSecond:  1000 * sinceStart[cpuSecondsMetric] / seconds / playerCount,
		ResidentMiB:           end[residentBytesMetric] / (1 << 20),
		GrowthKiBPerPlayer:    sinceBaseline[residentBytesMetric] / (1 << 10) / playerCount,
		FramesPerPlayerSecond: sinceStart["infection_frames_total"] / seconds / playerCount,
		TickDuration:          sinceStart.summariseHistogram("infection_tick_seconds"),
		TickLateness:          sinceStart.summariseHistogram("infection_tick_lateness_seconds"),
		SkippedTicks:          int(sinceStart["infection_skipped_ticks_total"]),
		SkippedFrames:         int(sinceStart["infection_skipped_frames_total"]),
		DroppedCommands:       int(sinceStart["infection_dropped_commands_total"]),
		FinishedMatches:       int(sinceStart["infection_matches_total"]),
		Rejections:            sinceBaseline.CountByCause("infection_refusals_total"),
		Drops:                 sinceBaseline.CountByCause("infection_drops_total"),
	}
}

// printProgressForDuration prints progress for duration, or until ctx ends.
func (p *ClientPool) printProgressForDuration(ctx context.Context, phaseName string, duration time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, duration)
	defer cancel()
	p.printProgressUntilDone(ctx, phaseName)
}

// printProgressUntilDone rewrites the progress line each second until ctx ends.
func (p *ClientPool) printProgressUntilDone(ctx context.Context, phaseName string) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	_, previousFrameCount, previousByteCount := p.sumRepresentativeTraffic()
	for elapsedSeconds := 1; ; elapsedSeconds++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		clientCount, frameCount, byteCount := p.sumRepresentativeTraffic()
		divisor := float64(max(clientCount, 1))
		fmt.Fprintf(p.progress, "\r%-10s %4d s  %5d of %d clients  %4.1f frames/s  %6.1f kB/s each ",
			phaseName, elapsedSeconds, p.activeCount.Load(), p.ClientCount,
			float64(frameCount-previousFrameCount)/divisor, float64(byteCount-previousByteCount)/divisor/1000)
		previousFrameCount = frameCount
		previousByteCount = byteCount
	}
}
