// Package logtest captures log output in tests.
package logtest

import (
	"log/slog"
	"strings"
	"sync"
)

// Buffer is an io.Writer that is safe for concurrent use. The zero value is empty and ready.
type Buffer struct {
	mu   sync.Mutex
	text strings.Builder
}

// Write appends p.
func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

// String returns everything written so far.
func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// NewLogger returns a logger that writes to b in slog's text format.
func (b *Buffer) NewLogger() *slog.Logger { return slog.New(slog.NewTextHandler(b, nil)) }
