package relay

import (
	"context"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/lobby"
	"infection/lobby/store/storetest"
	"infection/tui"
	"infection/tui/console"
)

const frameBytes = 400 // the typical size of a frame while a match scrolls

// writeFramePerInputByte writes frameBytes bytes to t for each byte of input.
func writeFramePerInputByte(_ context.Context, t console.Terminal, _ *lobby.Client, _ tui.Request) (string, error) {
	key, frame := make([]byte, 1), make([]byte, frameBytes)
	for {
		if _, err := t.In.Read(key); err != nil {
			return "", err
		}
		if _, err := t.Out.Write(frame); err != nil {
			return "", err
		}
	}
}

// BenchmarkRelay measures the round trip from a key press to a frame from another node, over loopback TCP. The remote
// screens do no work, so the whole latency is the relay's overhead.
func BenchmarkRelay(b *testing.B) {
	databasePath := storetest.NewSQLitePath(b)
	remote := startNode(b, databasePath, "remote", stubScreens(writeFramePerInputByte))
	terminal, keyboard, screen := newPipeTerminal(b)
	startNode(b, databasePath, "entry", newRedirectingScreens(remote)).startSession(b, terminal, tui.Request{})
	key, frame := []byte("d"), make([]byte, frameBytes)
	measureRoundTrip := func() time.Duration {
		startTime := time.Now()
		_, err := keyboard.Write(key)
		require.NoError(b, err)
		_, err = io.ReadFull(screen, frame)
		require.NoError(b, err)
		return time.Since(startTime)
	}
	measureRoundTrip() // the first round trip is discarded, because it includes dialling the remote node
	var latencies []time.Duration
	for b.Loop() {
		latencies = append(latencies, measureRoundTrip())
	}
	slices.Sort(latencies)
	b.ReportMetric(latencies[len(latencies)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(latencies[len(latencies)*99/100].Seconds()*1000, "p99-ms")
}
