package console

import (
	"sync"
	"time"
)

// SizeTrackerOptions configure which sizes a SizeTracker reports, and how often.
type SizeTrackerOptions struct {
	// MinInterval is the minimum time between two reports. With 0 there is no throttling.
	MinInterval time.Duration
	// SkipUnchanged drops a report of the size that the subscriber already has.
	SkipUnchanged bool
}

// SizeTracker holds a window's latest size and reports it to one subscriber: the first change immediately, and then the
// latest size once per MinInterval. It is safe for concurrent use.
type SizeTracker struct {
	options SizeTrackerOptions

	mu                sync.Mutex
	latest, delivered Size
	isPending         bool // the latest size has not been reported to the subscriber yet
	isThrottled       bool // less than MinInterval has passed since the last report
	onResize          func(Size)
}

// NewSizeTracker returns a tracker that holds initial and has no subscriber.
func NewSizeTracker(initial Size, options SizeTrackerOptions) *SizeTracker {
	return &SizeTracker{options: options, latest: initial, delivered: initial}
}

// SetSize records size as the latest, and reports it to the subscriber as the options allow.
func (t *SizeTracker) SetSize(size Size) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.latest = size
	t.isPending = size != t.delivered || !t.options.SkipUnchanged
	t.reportPendingSize()
}

// ConsumeSize returns the latest size and cancels its pending report.
func (t *SizeTracker) ConsumeSize() Size {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.markLatestSizeDelivered()
}

// Subscribe replaces the subscriber, and reports any pending size to it once throttling allows. onResize is called with
// the tracker locked, so calls never overlap and must not block. nil unsubscribes.
func (t *SizeTracker) Subscribe(onResize func(Size)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.onResize = onResize
	t.reportPendingSize()
}

func (t *SizeTracker) markLatestSizeDelivered() Size {
	t.delivered = t.latest
	t.isPending = false
	return t.latest
}

func (t *SizeTracker) reportPendingSize() {
	if t.onResize == nil || t.isThrottled || !t.isPending {
		return
	}
	t.onResize(t.markLatestSizeDelivered())
	if t.options.MinInterval > 0 {
		t.isThrottled = true
		time.AfterFunc(t.options.MinInterval, t.endThrottlingAndReport)
	}
}

func (t *SizeTracker) endThrottlingAndReport() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.isThrottled = false
	t.reportPendingSize()
}
