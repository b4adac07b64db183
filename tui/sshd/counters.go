package sshd

import (
	"maps"
	"slices"
	"sync"
)

// logRejectionsAndDrops logs the rejections and drops since its previous call as one line, if there were any.
func (s *Server) logRejectionsAndDrops() {
	if attrs := append(s.rejections.consumeLogAttrs("refused."), s.drops.consumeLogAttrs("dropped.")...); len(attrs) > 0 {
		s.options.Log.Info("clients rejected or dropped", attrs...)
	}
}

// causeCounters counts rejections or drops by cause. It is safe for concurrent use.
type causeCounters struct {
	mu            sync.Mutex
	total, logged map[Cause]int64
}

// newCauseCounters starts each of causes at zero, so that its metric exists before the first occurrence.
func newCauseCounters(causes ...Cause) *causeCounters {
	c := &causeCounters{total: map[Cause]int64{}}
	for _, cause := range causes {
		c.total[cause] = 0
	}
	return c
}

func (c *causeCounters) incrementCount(cause Cause) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total[cause]++
}

func (c *causeCounters) copyTotals() map[Cause]int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.total)
}

// consumeLogAttrs returns the increments since its previous call as log keys and values. Each key starts with prefix.
func (c *causeCounters) consumeLogAttrs(prefix string) (attrs []any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, cause := range slices.Sorted(maps.Keys(c.total)) {
		if increment := c.total[cause] - c.logged[cause]; increment > 0 {
			attrs = append(attrs, prefix+string(cause), increment)
		}
	}
	c.logged = maps.Clone(c.total)
	return attrs
}
