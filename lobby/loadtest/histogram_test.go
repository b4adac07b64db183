package loadtest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestHistogramPercentilesAreAtMostOnePercentHigh(t *testing.T) {
	var h histogram
	assert.Zero(t, h.computeStats(), "stats of an empty histogram")
	for ms := range 1000 {
		h.recordDuration(time.Duration(ms+1) * time.Millisecond)
	}
	stats := h.computeStats()
	assert.Equal(t, int64(1000), stats.Count)
	for expected, actual := range map[float64]float64{500: stats.P50, 990: stats.P99, 1000: stats.Max} {
		assert.GreaterOrEqual(t, actual, expected)
		assert.LessOrEqual(t, actual, 1.0101*expected)
	}
}
