package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/lobby/room"
)

func TestMonitoringServesMetricsHealthAndPprof(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer(metricsFlag)
	server.connectAndEnterRoom("ann", env.createProfileWithKey("ann"), "sandbox")
	server.waitForSingleRoom("the room has ticked", func(listing room.Listing) bool { return listing.Tick > 1 })
	// The metrics count this overlong command as a rejection with the reason command_length.
	server.admin.RunCommand(t, strings.Repeat("x", 3000))

	fetchPath := func(path string, expectedStatus int) string {
		t.Helper()
		status, body := fetchURL(t, server.findBannerSubmatch(`Metrics +(\S+)/metrics`)+path)
		require.Equal(t, expectedStatus, status, path)
		return body
	}
	metrics := fetchPath("/metrics", http.StatusOK)
	for _, pattern := range []string{
		`players 1`, `rooms 1`, `connections 2`, `tick_seconds_count [1-9]`, `tick_lateness_seconds_count [1-9]`,
		`frames_total [1-9]`, `frame_bytes_total [1-9]`, `refusals_total\{cause="command_length"\} 1`,
		`drops_total\{cause="stalled"\} 0`,
	} {
		assert.Regexp(t, `(?m)^infection_`+pattern, metrics)
	}
	assert.Equal(t, "ok\n", fetchPath("/healthz", http.StatusOK))
	assert.Contains(t, fetchPath("/debug/pprof/goroutine?debug=1", http.StatusOK), "goroutine profile")
	fetchPath("/debug/pprof/cmdline", http.StatusNotFound)
}
