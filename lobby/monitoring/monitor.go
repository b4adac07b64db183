// Package monitoring serves a server's Prometheus metrics, health check and pprof profiles over HTTP.
package monitoring

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"infection/lobby"
	"infection/lobby/datadir"
)

const databasePingTimeout = 2 * time.Second

// Monitor serves /metrics, /healthz and /debug/pprof. Without a listener it only records tick durations and lateness.
type Monitor struct {
	listener                   net.Listener
	server                     http.Server
	tickDuration, tickLateness prometheus.Histogram
}

// Sources are the parts of a server that a Monitor reports on.
type Sources struct {
	Lobby         *lobby.Lobby
	DataDirectory *datadir.Directory
	Collectors    []prometheus.Collector // the metrics of the layers above the lobby
}

// Listen returns a Monitor that listens on address or, if address is empty, has no listener. HTTP requests block until
// Start is called. The caller closes the Monitor.
func Listen(address string) (*Monitor, error) {
	m := &Monitor{
		tickDuration: newTickHistogram("tick_seconds", "What a room's tick took."),
		tickLateness: newTickHistogram("tick_lateness_seconds", "How late a room's tick began."),
	}
	if address == "" {
		return m, nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s; choose another HOST:PORT with --metrics: %w", address, err)
	}
	m.listener = listener
	return m, nil
}

// ObserveTick records the duration of a room's tick and the lateness of its start. It is safe for concurrent use.
func (m *Monitor) ObserveTick(duration, lateness time.Duration) {
	m.tickDuration.Observe(duration.Seconds())
	m.tickLateness.Observe(lateness.Seconds())
}

// Address returns the listener's address, or nil if there is no listener.
func (m *Monitor) Address() net.Addr {
	if m.listener == nil {
		return nil
	}
	return m.listener.Addr()
}

// Start serves the endpoints in a goroutine until Close. Without a listener it does nothing.
func (m *Monitor) Start(sources Sources, log *slog.Logger) {
	if m.listener == nil {
		return
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.tickDuration, m.tickLateness, newLobbyCollector(sources.Lobby),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(sources.Collectors...)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", sources.serveHealthCheck)
	// pprof.Cmdline is omitted, since the arguments may contain the database's password.
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)

	m.server.Handler = mux
	m.server.ReadHeaderTimeout = 10 * time.Second
	m.server.IdleTimeout = 5 * time.Minute
	go func() {
		if err := m.server.Serve(m.listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the metrics server has stopped", "error", err)
		}
	}()
}

// serveHealthCheck responds with 503 after a recent loss of the database file, or while the database is failing.
func (s Sources) serveHealthCheck(w http.ResponseWriter, r *http.Request) {
	if s.DataDirectory.HasRecentFileLoss() {
		http.Error(w, "the data directory was deleted or replaced; see the log", http.StatusServiceUnavailable)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), databasePingTimeout)
	defer cancel()
	if s.DataDirectory.Store().Ping(ctx) != nil || s.Lobby.CollectStatus().IsDatabaseFailing {
		http.Error(w, "the database is failing; matches go on", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// Close closes the listener and its connections.
func (m *Monitor) Close() {
	if m.listener != nil {
		m.server.Close()
		m.listener.Close() // the HTTP server closes the listener only if Start was called
	}
}
