package console

import "github.com/prometheus/client_golang/prometheus"

// NewCollector returns a Prometheus collector that reads counters and limiter for each scrape.
func NewCollector(counters *Counters, limiter *AdaptiveFPSLimiter) prometheus.Collector {
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		sendMetric := func(valueType prometheus.ValueType, name, help string, value int64) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, nil), valueType, float64(value))
		}
		const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue

		sendMetric(gauge, "infection_frame_rate_limit",
			"The most frames a second for a player. It falls while the CPU is full.", int64(limiter.FPS()))
		sendMetric(counter, "infection_frames_total", "Frames sent.", counters.FrameCount.Load())
		sendMetric(counter, "infection_frame_bytes_total", "Bytes of frames, before SSH.", counters.ByteCount.Load())
		sendMetric(counter, "infection_skipped_frames_total", "Frames that a later one overtook.",
			counters.SkippedFrameCount.Load())
	})
}
