package monitoring

import (
	"github.com/prometheus/client_golang/prometheus"

	"infection/lobby"
)

const metricPrefix = "infection_"

// newTickHistogram returns a histogram of seconds, with buckets from 25 µs to about 0.2 s.
func newTickHistogram(name, help string) prometheus.Histogram {
	return prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: metricPrefix + name, Help: help, Buckets: prometheus.ExponentialBuckets(25e-6, 2, 14),
	})
}

// newLobbyCollector returns a collector that reads l's status once for each scrape.
func newLobbyCollector(l *lobby.Lobby) prometheus.Collector {
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		sendMetric := func(valueType prometheus.ValueType, name, help string, value float64) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc(metricPrefix+name, help, nil, nil), valueType, value)
		}
		sendGauge := func(name, help string, value int) { sendMetric(prometheus.GaugeValue, name, help, float64(value)) }
		sendCounter := func(name, help string, value int64) {
			sendMetric(prometheus.CounterValue, name, help, float64(value))
		}

		status := l.CollectStatus()
		sendGauge("players", "People who are connected to a seat.", status.PlayerCount)
		sendGauge("held_seats", "Seats that wait for someone to come back.", status.HeldSeatCount)
		sendGauge("bots", "Bots in rooms.", status.BotCount)
		sendGauge("rooms", "Rooms.", status.RoomCount)
		sendGauge("rooms_playing", "Rooms whose clock runs.", status.RunningMatchCount)
		sendGauge("unstored_results", "Results that wait for the database.", int(status.UnstoredResultCount))
		sendCounter("matches_total", "Matches finished.", status.FinishedMatchCount)
		sendCounter("skipped_ticks_total", "Ticks that were too late to catch up.", status.SkippedTickCount)
		sendCounter("dropped_commands_total", "Players' commands that found their queue full.", status.DroppedCommandCount)
		sendCounter("room_panics_total", "Rooms that a panic ended.", status.PanicCount)
	})
}
