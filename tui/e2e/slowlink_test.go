package e2e

import (
	"net"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/sshd/sshtest"
	"infection/tui/termtest"
)

// copyThrottled copies source to destination at bytesPerSecond, with a one-way delay. It queues up to 4096 packets,
// like a router with a large buffer, so the sender gets no backpressure.
func copyThrottled(destination, source net.Conn, bytesPerSecond int, delay time.Duration) {
	type packet struct {
		data      []byte
		arrivesAt time.Time
	}
	queue := make(chan packet, 4096)
	go func() {
		defer destination.Close()
		for packet := range queue {
			time.Sleep(time.Until(packet.arrivesAt))
			// A write error is ignored: if destination has closed, the copy in the opposite direction closes source.
			_, _ = destination.Write(packet.data)
		}
	}()
	defer close(queue)
	for drainedAt := time.Now(); ; {
		data := make([]byte, 512)
		n, err := source.Read(data)
		if err != nil {
			return
		}
		sendDuration := time.Duration(n) * time.Second / time.Duration(bytesPerSecond)
		drainedAt = time.Now().Add(max(time.Until(drainedAt), 0) + sendDuration)
		queue <- packet{data[:n], drainedAt.Add(delay)}
	}
}

// startSlowProxy returns an address that forwards one connection to serverAddress, at 64 kbit/s and 150 ms each way.
func startSlowProxy(t *testing.T, serverAddress string) string {
	const bytesPerSecond, oneWayDelay = 64_000 / 8, 150 * time.Millisecond
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	upstream, err := net.Dial("tcp", serverAddress)
	require.NoError(t, err)
	go func() {
		if client, err := listener.Accept(); err == nil {
			go copyThrottled(upstream, client, bytesPerSecond, oneWayDelay)
			copyThrottled(client, upstream, bytesPerSecond, oneWayDelay)
		}
	}()
	return listener.Addr().String()
}

// This test measures wall-clock time, so it is skipped by default.
func TestKeyLatencyIsBoundedThroughSlowProxy(t *testing.T) {
	if os.Getenv("INFECTION_TEST_SLOW_LINK") == "" {
		t.Skip("takes 100 s; set INFECTION_TEST_SLOW_LINK=1 to run it")
	}
	env := newTestEnv(t)
	annKey := env.createProfileWithKey("ann")
	client := sshtest.Dial(t, startSlowProxy(t, env.startServer().address), "ann", annKey)
	screen := client.OpenScreenInTerminal(t, termtest.NewKittyProfile().NewTerminal(120, 40), "sandbox")
	screen.WaitForText(t, "2 solar")
	screen.SendKeys("z")
	directionKeys := []string{"d", "a"}
	for i := range 12 { // scroll for a minute, so that the frame rate adapts to the link
		screen.SendKeys(directionKeys[i%2])
		time.Sleep(5 * time.Second)
	}

	var latencies []time.Duration
	startedAt, initialFrames := time.Now(), screen.FrameCount()
	for i := range 30 {
		screen.SendKeys(directionKeys[i/5%2])
		time.Sleep(500 * time.Millisecond)
		latencies = append(latencies, screen.MeasureHighlightLatency(t, []string{"2 solar", "1 wall"}[i%2], 0))
	}
	slices.Sort(latencies)
	fps := float64(screen.FrameCount()-initialFrames) / time.Since(startedAt).Seconds()
	maxLatency := latencies[len(latencies)-1]
	t.Logf("key latency: median %v, maximum %v, at %.1f FPS", latencies[len(latencies)/2], maxLatency, fps)
	assert.LessOrEqual(t, maxLatency, 800*time.Millisecond)
	assert.GreaterOrEqual(t, fps, 3.0)
}
