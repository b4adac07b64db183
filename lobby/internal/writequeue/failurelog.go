package writequeue

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"
)

const logInterval = time.Minute

// failureLog logs each distinct message at most once per logInterval. It is safe for concurrent use.
type failureLog struct {
	log *slog.Logger

	mu             sync.Mutex
	loggedAt       map[string]time.Time // when each message was last logged
	isOutageLogged bool
}

func (f *failureLog) logRateLimitedError(message string, args ...any) (logged bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.loggedAt[message]) < logInterval {
		return false
	}
	if f.loggedAt == nil {
		f.loggedAt = map[string]time.Time{}
	}
	f.loggedAt[message] = time.Now()
	f.log.Error(message, args...)
	return true
}

func (f *failureLog) logTransientFailure(err error) {
	if errors.Is(err, context.Canceled) {
		return
	}
	if f.logRateLimitedError(
		"the database is failing; matches go on, and results are kept until it recovers", "error", err,
	) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.isOutageLogged = true
	}
}

func (f *failureLog) logRecovery() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isOutageLogged {
		f.isOutageLogged = false
		f.log.Info("the database works again, and what had failed is stored")
	}
}

func (f *failureLog) logPermanentFailure(err error) {
	f.logRateLimitedError("the database has corrupt data or rejected a write; "+
		"other writes continue, and a restart repairs an SQLite file", "error", err)
}

func (f *failureLog) logOverflow() {
	f.logRateLimitedError("the write queue is full, so new writes are dropped", "limit", maxJobCount)
}

func (f *failureLog) logSpoolFailure(err error) {
	f.logRateLimitedError("pending writes cannot be saved to disk, and are only in memory", "error", err)
}
