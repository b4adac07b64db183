// Package writequeue runs database writes in the background, for callers that must not block. It retries transient
// failures, and spools uncommitted writes to files, so that they survive a restart.
package writequeue

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// RetryDelay is the pause of a worker after a transient failure.
const RetryDelay = time.Second

const (
	workerCount = 3 // so that one room's checkpoint can be encoded while another's is written
	maxJobCount = 50_000
	jobTimeout  = 30 * time.Second
	// drainTimeout bounds Drain when the database is unresponsive. The remaining jobs are spooled.
	drainTimeout = 8 * time.Second
)

// Job is one write. Run must be idempotent: it may be called again after its commit, in this process or the next.
type Job struct {
	Run func(context.Context) error
	// Encode, if set, serialises the write for the spool. It may be called concurrently with Run.
	Encode func() ([]byte, error)
	// OnLost, if set, is called when the job could be neither committed nor spooled, or its spool file is rejected.
	OnLost func()
}

// Options holds the dependencies of a Queue.
type Options struct {
	Log         *slog.Logger
	IsPermanent func(error) bool // reports whether a retry would fail with the same error
	Spool       Spool
}

// Queue holds jobs by key. A new job replaces a waiting job with the same key, and jobs with the same key never run
// concurrently.
type Queue struct {
	options  Options
	failures failureLog
	cancel   context.CancelFunc
	workers  sync.WaitGroup
	spooler  spooler

	mu          sync.Mutex
	changed     sync.Cond
	entries     map[string]*entry
	waitingKeys []string // keys whose jobs wait for a worker, in FIFO order
	isDraining  bool
	// retryingCount is the number of entries whose last run failed transiently.
	retryingCount int
}

// entry is the state of a key whose newest job has not succeeded. If it is neither waiting nor running, the job has
// failed permanently, and is kept so that it is spooled for the next process.
type entry struct {
	job        Job
	version    uint64    // incremented by each Add
	startedAt  time.Time // zero unless the job is running
	isWaiting  bool
	isRetrying bool
}

// New returns a Queue. It accepts jobs immediately, and runs them after Start.
func New(options Options) *Queue {
	q := &Queue{options: options, failures: failureLog{log: options.Log}, entries: map[string]*entry{}}
	q.changed.L = &q.mu
	q.spooler = spooler{queue: q, files: map[string]spooledVersion{}}
	return q
}

// Start starts the workers and the spooler.
func (q *Queue) Start() {
	ctx, cancel := context.WithCancel(context.Background())
	q.cancel = cancel
	for range workerCount {
		q.workers.Go(func() { q.runWorker(ctx) })
	}
	q.spooler.goroutine.Go(func() { q.spooler.syncFilesPeriodically(ctx) })
}

// Add enqueues job under key without blocking. It drops job and returns false if key is new and maxJobCount keys are
// pending.
func (q *Queue) Add(key string, job Job) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	e := q.entries[key]
	if e == nil && len(q.entries) >= maxJobCount {
		q.failures.logOverflow()
		return false
	}
	if e == nil {
		e = new(entry)
		q.entries[key] = e
	}
	e.job = job
	e.version++
	q.enqueueEntry(key, e)
	return true
}

// IsFailing reports whether any job is being retried after a transient failure.
func (q *Queue) IsFailing() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.retryingCount > 0
}

// LogFailure logs the database error err. Transient and permanent errors are each logged at most once per logInterval.
func (q *Queue) LogFailure(err error) {
	if q.options.IsPermanent(err) {
		q.failures.logPermanentFailure(err)
	} else {
		q.failures.logTransientFailure(err)
	}
}

func (q *Queue) enqueueEntry(key string, e *entry) {
	if !e.isWaiting {
		e.isWaiting = true
		q.waitingKeys = append(q.waitingKeys, key)
	}
	q.changed.Signal()
}

func (q *Queue) runWorker(ctx context.Context) {
	for {
		key, job, found := q.dequeueJob(ctx)
		if !found {
			return
		}
		jobCtx, cancel := context.WithTimeout(ctx, jobTimeout)
		err := job.Run(jobCtx)
		cancel()
		if !q.recordJobResult(key, err) {
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(RetryDelay):
		}
	}
}

// dequeueJob blocks until a waiting job can run, and marks it as running. found is false once the queue is drained or
// ctx is done.
func (q *Queue) dequeueJob(ctx context.Context) (key string, job Job, found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for ctx.Err() == nil {
		if i := slices.IndexFunc(q.waitingKeys, func(key string) bool { return q.entries[key].startedAt.IsZero() }); i >= 0 {
			key = q.waitingKeys[i]
			q.waitingKeys = slices.Delete(q.waitingKeys, i, i+1)
			e := q.entries[key]
			e.isWaiting = false
			e.startedAt = time.Now()
			return key, e.job, true
		}
		if q.isDraining {
			break // each remaining key has a running job, whose worker will dequeue it
		}
		q.changed.Wait()
	}
	return "", Job{}, false
}

// recordJobResult records err as the result of running key's job, and reports whether the job will be retried.
func (q *Queue) recordJobResult(key string, err error) (isRetrying bool) {
	if err != nil {
		q.LogFailure(err)
		isRetrying = !q.options.IsPermanent(err)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	e := q.entries[key]
	e.startedAt = time.Time{}
	q.setRetrying(e, isRetrying)
	switch {
	case isRetrying:
		q.enqueueEntry(key, e)
	case !e.isWaiting && (err == nil || e.job.Encode == nil):
		delete(q.entries, key)
	}
	return isRetrying
}

func (q *Queue) setRetrying(e *entry, isRetrying bool) {
	switch {
	case isRetrying && !e.isRetrying:
		q.retryingCount++
	case !isRetrying && e.isRetrying:
		q.retryingCount--
		if q.retryingCount == 0 {
			q.failures.logRecovery()
		}
	}
	e.isRetrying = isRetrying
}

// Drain runs the pending jobs for up to drainTimeout or until ctx is done, spools the rest, and stops the queue. It
// returns an error if jobs could not be spooled, after calling their OnLost.
func (q *Queue) Drain(ctx context.Context) (spooledCount int, err error) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	context.AfterFunc(ctx, q.cancel)
	q.mu.Lock()
	q.isDraining = true
	q.changed.Broadcast()
	q.mu.Unlock()
	q.workers.Wait()
	q.cancel()
	q.spooler.goroutine.Wait()
	return q.spooler.spoolRemainingJobs()
}
