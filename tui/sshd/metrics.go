package sshd

import "github.com/prometheus/client_golang/prometheus"

// NewCollector returns a Prometheus collector that reads server's Stats once for each scrape.
func NewCollector(server *Server) prometheus.Collector {
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		sendGauge := func(name, help string, value int) {
			desc := prometheus.NewDesc(name, help, nil, nil)
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value))
		}
		sendCounters := func(name, help string, countByCause map[Cause]int64) {
			desc := prometheus.NewDesc(name, help, []string{"cause"}, nil)
			for cause, count := range countByCause {
				out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(count), string(cause))
			}
		}

		stats := server.CollectStats()
		sendGauge("infection_handshakes", "Connections that have not yet been admitted.", stats.HandshakeCount)
		sendGauge("infection_connections", "Connections that have been admitted.", stats.ConnectionCount)
		sendGauge("infection_sessions", "Screens and commands that are running.", stats.SessionCount)
		sendCounters("infection_refusals_total", "Clients that a limit refused, with a reason.", stats.Rejections)
		sendCounters("infection_drops_total", "Connections that the server closed.", stats.Drops)
	})
}
