package writequeue

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	errPermanent = errors.New("corrupt")
	errTransient = errors.New("connection refused")
)

// testDatabase is a fake database. Storing a value that is a key of failures returns that error.
type testDatabase struct {
	*testing.T
	spool Spool

	mu                       sync.Mutex
	failures                 map[string]error
	storedValues, lostValues []string
	attemptCount             int
}

func runWithDatabase(t *testing.T, failures map[string]error, test func(*testDatabase)) {
	synctest.Test(t, func(t *testing.T) {
		test(&testDatabase{T: t, spool: Spool(filepath.Join(t.TempDir(), "pending")), failures: failures})
	})
}

func (d *testDatabase) newQueue() *Queue {
	return New(Options{
		Log:         slog.New(slog.DiscardHandler),
		IsPermanent: func(err error) bool { return errors.Is(err, errPermanent) },
		Spool:       d.spool,
	})
}

func (d *testDatabase) startQueueWithJobsAndWait(values ...string) *Queue {
	q := d.newQueue()
	for _, value := range values {
		q.Add(value[:1], d.newJob(value))
	}
	q.Start()
	time.Sleep(3 * spoolInterval)
	synctest.Wait()
	return q
}

func (d *testDatabase) newJob(value string) Job {
	return Job{
		Run: func(ctx context.Context) error {
			d.mu.Lock()
			d.attemptCount++
			err := d.failures[value]
			if err == nil {
				d.storedValues = append(d.storedValues, value)
			}
			d.mu.Unlock()
			if errors.Is(err, context.DeadlineExceeded) {
				<-ctx.Done()
			}
			return err
		},
		Encode: func() ([]byte, error) { return []byte(value), nil },
		OnLost: func() { d.lostValues = append(d.lostValues, value) },
	}
}

func (d *testDatabase) applySpool() error {
	return d.newQueue().ApplySpool(d.Context(), func(data []byte) (Job, error) { return d.newJob(string(data)), nil })
}

func (d *testDatabase) clearFailures() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.failures = nil
}

func (d *testDatabase) requireFileCountAndStoredValues(expectedFileCount int, expectedStored ...string) {
	d.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	files, err := d.spool.ListFiles()
	require.NoError(d, err)
	require.Equal(d, expectedStored, slices.Sorted(slices.Values(d.storedValues)))
	require.Len(d, files, expectedFileCount)
}

func (d *testDatabase) drainQueue(q *Queue) {
	d.Helper()
	_, err := q.Drain(d.Context())
	require.NoError(d, err)
}

func TestTransientFailureIsSpooledAndRetried(t *testing.T) {
	runWithDatabase(t, map[string]error{"a2": errTransient}, func(d *testDatabase) {
		q := d.startQueueWithJobsAndWait("a1", "a2", "b")
		d.requireFileCountAndStoredValues(1, "b")
		assert.True(d, q.IsFailing())
		d.clearFailures()
		time.Sleep(RetryDelay + 2*spoolInterval)
		d.requireFileCountAndStoredValues(0, "a2", "b")
		assert.False(d, q.IsFailing())
		d.drainQueue(q)
	})
}

func TestPermanentFailureIsRetriedOnlyAtNextStart(t *testing.T) {
	runWithDatabase(t, map[string]error{"a": errPermanent}, func(d *testDatabase) {
		q := d.startQueueWithJobsAndWait("a", "b")
		d.requireFileCountAndStoredValues(1, "b")
		assert.Equal(d, 2, d.attemptCount)
		assert.False(d, q.IsFailing())
		d.drainQueue(q)
		require.NoError(d, d.applySpool())
		d.requireFileCountAndStoredValues(0, "b")
		rejectedFiles, err := filepath.Glob(filepath.Join(string(d.spool), "*"+rejectedSuffix))
		require.NoError(d, err)
		assert.Len(d, rejectedFiles, 1)
		assert.Equal(d, []string{"a"}, d.lostValues)
	})
}

func TestStalledJobIsAppliedOnceAtNextStart(t *testing.T) {
	runWithDatabase(t, map[string]error{"a": context.DeadlineExceeded}, func(d *testDatabase) {
		q := d.startQueueWithJobsAndWait("a")
		d.requireFileCountAndStoredValues(1) // spooled before Drain, so that the job also survives a crash
		require.NoError(d, os.RemoveAll(string(d.spool)))
		d.drainQueue(q)
		d.failures["a"] = errTransient
		require.ErrorIs(d, d.applySpool(), errTransient)
		d.clearFailures()
		require.NoError(d, errors.Join(d.applySpool(), d.applySpool()))
		d.requireFileCountAndStoredValues(0, "a")
	})
}

func TestDrainReportsLostJobsWhenSpoolFails(t *testing.T) {
	runWithDatabase(t, map[string]error{"a": errTransient}, func(d *testDatabase) {
		require.NoError(d, os.WriteFile(string(d.spool), nil, 0o600)) // a regular file at the spool directory's path
		_, err := d.startQueueWithJobsAndWait("a", "b").Drain(d.Context())
		assert.Error(d, err)
		assert.Equal(d, []string{"a"}, d.lostValues)
	})
}
