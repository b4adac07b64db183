package termtest

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"
)

// Link simulates a network connection to a terminal, with a limited rate, a delay and an unbounded queue. It is meant
// for a fake clock, on which its packets stay in order.
type Link struct {
	Terminal  *Terminal
	PingCount atomic.Int64 // the number of Ping calls

	mu             sync.Mutex
	bytesPerSecond int
	oneWayDelay    time.Duration
	busyUntil      time.Time // when the last queued packet will have been transmitted
}

// SetRateAndDelay sets the link's rate and one-way delay. Call it before any other method.
func (l *Link) SetRateAndDelay(bytesPerSecond int, oneWayDelay time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bytesPerSecond = bytesPerSecond
	l.oneWayDelay = oneWayDelay
}

// enqueuePacket advances busyUntil by the transmission time of size bytes plus headers. It returns the time until the
// packet arrives, and the time that a reply then takes.
func (l *Link) enqueuePacket(size int) (deliveryDelay, replyDelay time.Duration) {
	const overheadBytes = 80 // the size of the SSH and TCP headers of one packet
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.busyUntil.Before(time.Now()) {
		l.busyUntil = time.Now()
	}
	l.busyUntil = l.busyUntil.Add(time.Duration(size+overheadBytes) * time.Second / time.Duration(l.bytesPerSecond))
	return time.Until(l.busyUntil) + l.oneWayDelay, l.oneWayDelay
}

// Write schedules the delivery of p as one packet. It never blocks.
func (l *Link) Write(p []byte) (int, error) {
	deliveryDelay, _ := l.enqueuePacket(len(p))
	packet := bytes.Clone(p)
	time.AfterFunc(deliveryDelay, func() { _, _ = l.Terminal.Write(packet) })
	return len(p), nil
}

// Ping blocks until all written data has arrived and a reply has returned.
func (l *Link) Ping() error {
	l.PingCount.Add(1)
	deliveryDelay, replyDelay := l.enqueuePacket(0)
	time.Sleep(deliveryDelay + replyDelay)
	return nil
}
