package console

import (
	"sync"
	"time"
)

const (
	// A ping follows a frame once pingInterval has elapsed, or once minPingInterval has elapsed if a frame was
	// throttled or the unpinged output reached a threshold between minPingBytes and maxPingBytes.
	pingInterval    = 2 * time.Second
	minPingBytes    = 4 << 10
	maxPingBytes    = 64 << 10
	minPingInterval = 100 * time.Millisecond

	// a ping reply delayed by more than this beyond its expected time indicates congestion
	latenessTolerance = 150 * time.Millisecond
	maxFrameDuration  = 150 * time.Millisecond // the link time that one frame may use on a slow link
	// negligibleBytes is too little output to congest a usable link, so a delay that follows it is treated as jitter.
	negligibleBytes = 1 << 10

	minRate = 1 << 10 // the lowest estimate of the link's rate, in bytes per second
	maxRate = 4 << 20 // a link rate estimate above this many bytes per second removes the rate limit

	// maxLateReplies consecutive late replies suggest a change of route, not congestion.
	maxLateReplies = 4
	// maxInitialRTT is the longest first round-trip time that is accepted without measuring again.
	maxInitialRTT = 600 * time.Millisecond
)

// pacer keeps frames from queueing on a slow link. TCP and SSH buffer megabytes, so a write blocks too late to signal
// congestion. Instead, a ping's round-trip time (RTT) above the idle link's measures the queue, and the bytes that the
// ping acknowledges measure the link's rate.
type pacer struct {
	onChange func() // called after each ping, since a delayed frame may now be allowed

	mu   sync.Mutex
	ping func() error // Terminal.Ping, or nil when pacing is disabled

	baseRTT, latestRTT time.Duration // the round-trip times of the idle link and of the last ping
	rate               float64       // the link's estimated rate in bytes per second, or 0 for unlimited
	drainedAt          time.Time     // when the link will have delivered all output, at the estimated rate
	wasThrottled       bool          // a frame has waited for drainedAt since the last reply
	lateReplyCount     int

	unpingedBytes      int       // the bytes written since the last ping was sent
	unpingedSince      time.Time // when the first of unpingedBytes was written
	pingThresholdBytes int
	probe              probe
	repliedAt          time.Time
}

// probe describes the most recent ping.
type probe struct {
	isInFlight    bool
	sentAt        time.Time
	byteCount     int           // the bytes of output that the ping's reply acknowledges
	firstWriteAt  time.Time     // when the first of the byteCount bytes was written
	expectedDelay time.Duration // how long the ping should queue behind earlier output, if pacer.rate is accurate
}

// sendInitialPing initialises the ping threshold and, if pacing is enabled, sends a ping to measure baseRTT. It does
// not wait for the reply, so the first frame is not delayed.
func (p *pacer) sendInitialPing() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pingThresholdBytes = minPingBytes
	if p.ping != nil {
		<-p.sendPing(time.Now())
	}
}

func (p *pacer) disablePacing() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ping = nil
	p.rate = 0
}

func (p *pacer) getLatestRTT() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latestRTT
}

// computeFrameLimits returns how long the next frame must wait, and its maximum size in bytes (0 for unlimited).
func (p *pacer) computeFrameLimits(now time.Time) (delay time.Duration, maxBytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ping == nil {
		return 0, 0
	}
	if p.probe.isInFlight {
		baseRTT := p.baseRTT
		if p.repliedAt.IsZero() {
			baseRTT = maxInitialRTT
		}
		isOverdue := now.Sub(p.probe.sentAt) > baseRTT+p.probe.expectedDelay+latenessTolerance
		if isOverdue && p.unpingedBytes > negligibleBytes || p.lateReplyCount >= maxLateReplies {
			return time.Hour, 0 // onChange wakes the renderer when the reply arrives
		}
	}
	if p.rate == 0 {
		return 0, 0
	}
	delay = p.drainedAt.Sub(now)
	p.wasThrottled = p.wasThrottled || delay > 0
	return delay, int(p.rate * maxFrameDuration.Seconds())
}

// recordFrameAndPingIfDue accounts for a frame of byteCount bytes, and sends a ping after it if one is due.
func (p *pacer) recordFrameAndPingIfDue(now time.Time, byteCount int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unpingedBytes == 0 {
		p.unpingedSince = now
	}
	p.unpingedBytes += byteCount
	if p.rate > 0 {
		p.drainedAt = maxTime(p.drainedAt, now).Add(p.computeSendDuration(byteCount))
	}
	if p.ping == nil || p.probe.isInFlight {
		return
	}
	sinceLastPing := now.Sub(p.probe.sentAt)
	needsEarlyPing := p.wasThrottled || p.unpingedBytes >= p.pingThresholdBytes
	if sinceLastPing >= pingInterval || sinceLastPing >= minPingInterval && needsEarlyPing {
		p.sendPing(now)
	}
}

func (p *pacer) computeSendDuration(byteCount int) time.Duration {
	return time.Duration(float64(byteCount) / p.rate * float64(time.Second))
}

// sendPing records a new probe, and pings on a new goroutine, which handles the reply or stops the pacer on an error.
// The returned channel is closed just before the ping is sent. The caller holds p.mu.
func (p *pacer) sendPing(now time.Time) <-chan struct{} {
	p.probe = probe{
		isInFlight: true, sentAt: now, byteCount: p.unpingedBytes, firstWriteAt: p.unpingedSince,
		expectedDelay: max(p.drainedAt.Sub(now), 0),
	}
	p.unpingedBytes = 0
	started, ping := make(chan struct{}), p.ping
	go func() {
		close(started)
		if ping() == nil {
			p.handlePingReply(time.Now())
		} else {
			p.disablePacing()
		}
		p.onChange()
	}()
	return started
}

func (p *pacer) handlePingReply(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.probe.isInFlight = false
	p.latestRTT = now.Sub(p.probe.sentAt)
	switch {
	case p.repliedAt.IsZero() && p.latestRTT > maxInitialRTT:
		p.baseRTT = p.latestRTT
		p.lateReplyCount = maxLateReplies
	case p.probe.byteCount == 0:
		p.baseRTT = p.latestRTT
		p.lateReplyCount = 0
	default:
		p.baseRTT = min(p.baseRTT, p.latestRTT)
		p.updateRateEstimate(now)
	}
	p.repliedAt = now
	p.wasThrottled = false
	if p.lateReplyCount >= maxLateReplies && p.ping != nil {
		p.sendPing(now) // frames wait until a ping has measured the idle link
	}
}

// updateRateEstimate updates rate, pingThresholdBytes, lateReplyCount and drainedAt from the reply that arrived at now.
func (p *pacer) updateRateEstimate(now time.Time) {
	queueDelay := p.latestRTT - p.baseRTT
	switch lateness := queueDelay - p.probe.expectedDelay; {
	case lateness > latenessTolerance && (p.probe.byteCount > negligibleBytes || p.rate > 0):
		busyDuration := now.Sub(maxTime(p.repliedAt, p.probe.firstWriteAt.Add(p.baseRTT)))
		p.rate = max(0.9*float64(p.probe.byteCount)/busyDuration.Seconds(), p.rate/2, minRate)
		p.pingThresholdBytes = minPingBytes
		p.lateReplyCount++
	case p.lateReplyCount >= maxLateReplies:
	case lateness > latenessTolerance/5 && p.rate > 0 && p.wasThrottled:
		p.rate = max(0.9*p.rate, minRate)
		p.lateReplyCount++
	default:
		p.lateReplyCount = 0
		p.pingThresholdBytes = min(2*p.pingThresholdBytes, maxPingBytes)
		if p.wasThrottled && queueDelay < p.probe.expectedDelay/2 {
			p.rate *= 1.5
		} else if p.wasThrottled {
			p.rate *= 1.05
		}
	}
	if p.rate > maxRate {
		p.rate = 0
	}
	if p.rate > 0 {
		// The link finished sending the acknowledged bytes one baseRTT ago.
		p.drainedAt = maxTime(p.drainedAt, now.Add(p.computeSendDuration(p.unpingedBytes)-p.baseRTT))
	}
}
