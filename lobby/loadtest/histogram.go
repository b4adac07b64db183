package loadtest

import (
	"fmt"
	"math"
	"sync/atomic"
	"time"
)

// bucketsPerLogUnit is the number of buckets per factor of e, so each upper bound is 1% above the previous one.
const bucketsPerLogUnit = 100

// histogram counts durations from 1 µs to about 8 minutes in constant memory. It is safe for concurrent use.
type histogram struct {
	buckets      [20 * bucketsPerLogUnit]atomic.Int64
	timeoutCount atomic.Int64
}

func (h *histogram) recordDuration(duration time.Duration) {
	microseconds := max(float64(duration)/float64(time.Microsecond), 1)
	bucketIndex := int(math.Ceil(bucketsPerLogUnit * math.Log(microseconds)))
	h.buckets[min(bucketIndex, len(h.buckets)-1)].Add(1)
}

// DurationStats summarises a histogram, in milliseconds. Each value is rounded up to its bucket's upper bound, which
// for the clients' measurements is at most 1% higher.
type DurationStats struct {
	Count int64   `json:"count"`
	P50   float64 `json:"p50_ms"`
	P99   float64 `json:"p99_ms"`
	Max   float64 `json:"max_ms"`
	// TimeoutCount is the number of inputs without a visible effect within probeTimeout, as when the player has just
	// died. The other fields exclude them.
	TimeoutCount int64 `json:"unanswered,omitempty"`
}

func (h *histogram) computeStats() DurationStats {
	buckets := make([]cumulativeBucket, len(h.buckets))
	var count int64
	for i := range h.buckets {
		count += h.buckets[i].Load()
		buckets[i] = cumulativeBucket{math.Exp(float64(i)/bucketsPerLogUnit) / 1000, count}
	}
	stats := summariseBuckets(buckets)
	stats.TimeoutCount = h.timeoutCount.Load()
	return stats
}

// cumulativeBucket counts the durations that are at most upperBoundMs.
type cumulativeBucket struct {
	upperBoundMs float64
	count        int64
}

// summariseBuckets returns the percentiles of buckets, which must be in ascending order and end with the total count.
func summariseBuckets(buckets []cumulativeBucket) DurationStats {
	totalCount := buckets[len(buckets)-1].count
	findPercentile := func(percent int64) float64 {
		for _, bucket := range buckets {
			if bucket.count > 0 && 100*bucket.count >= percent*totalCount {
				return math.Ceil(bucket.upperBoundMs*1000) / 1000
			}
		}
		return 0
	}
	return DurationStats{Count: totalCount, P50: findPercentile(50), P99: findPercentile(99), Max: findPercentile(100)}
}

func (s DurationStats) String() string {
	text := fmt.Sprintf("p50 %.1f ms, p99 %.1f ms, worst %.1f ms, of %d", s.P50, s.P99, s.Max, s.Count)
	if s.TimeoutCount > 0 {
		text += fmt.Sprintf("; %d more showed nothing in %v", s.TimeoutCount, probeTimeout)
	}
	return text
}
