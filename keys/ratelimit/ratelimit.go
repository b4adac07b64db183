// Package ratelimit limits how often one network address may perform an action. Limits are per address because a new
// SSH key costs nothing.
package ratelimit

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"infection/keys"
)

// PerAddress holds one token bucket for each address group (keys.ComputeAddrGroup). It is safe for concurrent use.
type PerAddress struct {
	refillInterval time.Duration
	burst          int

	mu      sync.Mutex
	buckets map[netip.Prefix]*rate.Limiter
}

// NewPerAddress returns a limiter whose buckets hold burst tokens and gain one per refillInterval. A burst of 0
// disables the limit.
func NewPerAddress(refillInterval time.Duration, burst int) *PerAddress {
	return &PerAddress{refillInterval: refillInterval, burst: burst, buckets: map[netip.Prefix]*rate.Limiter{}}
}

// IsExhausted reports whether the bucket of addr has less than one token.
func (l *PerAddress) IsExhausted(addr netip.Addr) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket := l.buckets[keys.ComputeAddrGroup(addr)]
	return bucket != nil && bucket.Tokens() < 1
}

// ConsumeToken removes one token from the bucket of addr. The balance may become negative, so that concurrent actions
// that all passed IsExhausted are all charged.
func (l *PerAddress) ConsumeToken(addr netip.Addr) {
	if l.burst == 0 {
		return
	}
	group := keys.ComputeAddrGroup(addr)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.buckets[group] == nil {
		l.buckets[group] = rate.NewLimiter(rate.Every(l.refillInterval), l.burst)
	}
	l.buckets[group].Reserve()
}

// PruneFullBuckets frees the buckets that have refilled completely.
func (l *PerAddress) PruneFullBuckets() {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.buckets, func(_ netip.Prefix, bucket *rate.Limiter) bool {
		return bucket.Tokens() >= float64(l.burst)
	})
}

// Len returns the number of buckets in memory.
func (l *PerAddress) Len() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.buckets)
}
