package console_test

import (
	"context"
	"io"
	"runtime"
	"sync"
	"testing"

	"infection/tui/console"
	"infection/tui/console/consoletest"
)

// signallingWriter discards its input, and signals each write on the channel without blocking.
type signallingWriter chan struct{}

func (w signallingWriter) Write(p []byte) (int, error) {
	select {
	case w <- struct{}{}:
	default:
	}
	return len(p), nil
}

func measureHeapAndStackBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

// BenchmarkIdleConsole reports the heap and stack that an idle 120×40 console retains.
func BenchmarkIdleConsole(b *testing.B) {
	const consoleCount = 500
	options := console.Options{Palette: consoletest.NewPalette()}
	for b.Loop() {
		var running sync.WaitGroup
		in, inputWriter := io.Pipe()
		initialBytes := measureHeapAndStackBytes()
		for range consoleCount {
			written := make(signallingWriter, 1)
			c := console.New(console.Terminal{In: in, Out: written, Size: console.Size{W: 120, H: 40}}, options)
			running.Go(func() { _ = c.Run(context.Background(), &consoletest.EchoModel{Console: c}) })
			<-written
		}
		b.ReportMetric(float64(measureHeapAndStackBytes()-initialBytes)/consoleCount/1024, "KiB/console")
		inputWriter.Close()
		running.Wait()
	}
}
