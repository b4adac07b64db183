package loadtest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scrapeMetricsFromBody returns the result of ScrapeMetrics on a temporary HTTP server that responds with body.
func scrapeMetricsFromBody(t *testing.T, body string) (Metrics, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, body)
	}))
	defer server.Close()
	return ScrapeMetrics(t.Context(), server.Listener.Addr().String())
}

func TestScrapeMetricsParsesGaugesCountersAndHistograms(t *testing.T) {
	metrics, err := scrapeMetricsFromBody(t, `# TYPE infection_connections gauge
infection_connections 3
# TYPE drops counter
drops{cause="flood"} 2
drops{cause="stalled"} 0
# TYPE t histogram
t_bucket{le="0.001"} 60
t_bucket{le="0.002"} 100
t_bucket{le="+Inf"} 100
t_sum 0.1
t_count 100
`)
	require.NoError(t, err)
	assert.Equal(t, 3.0, metrics["infection_connections"])
	assert.Equal(t, map[string]int{"flood": 2}, metrics.CountByCause("drops"))
	assert.Equal(t, DurationStats{Count: 100, P50: 1, P99: 2, Max: 2}, metrics.summariseHistogram("t"))
}

func TestScrapeMetricsRejectsResponseOfAnotherProgram(t *testing.T) {
	for _, body := range []string{"", "<html>hello</html>", "go_goroutines 7\n"} {
		_, err := scrapeMetricsFromBody(t, body)
		assert.ErrorContains(t, err, "not the --metrics address", "body %q", body)
	}
}

func TestHistogramDeltaExcludesEarlierSamples(t *testing.T) {
	start := Metrics{
		`t_bucket{le="2.5e-05"}`: 900, `t_bucket{le="0.001"}`: 900, `t_bucket{le="0.002"}`: 900,
		`t_bucket{le="+Inf"}`: 900, "t_count": 900,
	}
	end := Metrics{
		`t_bucket{le="2.5e-05"}`: 910, `t_bucket{le="0.001"}`: 960, `t_bucket{le="0.002"}`: 999,
		`t_bucket{le="+Inf"}`: 1000, "t_count": 1000,
	}
	assert.Equal(t, DurationStats{Count: 100, P50: 1, P99: 2, Max: 4}, end.subtract(start).summariseHistogram("t"))
}
