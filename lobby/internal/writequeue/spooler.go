package writequeue

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"
)

const (
	spoolInterval = time.Second
	// stallThreshold is the run time of a job after which the database is considered unresponsive.
	stallThreshold = time.Second
)

// spooler synchronises the spool's files with the queue during a database outage. It is not safe for concurrent use.
type spooler struct {
	queue     *Queue
	goroutine sync.WaitGroup
	files     map[string]spooledVersion // the version in each spool file, by the job's queue key
}

// spooledVersion identifies one job of one key.
type spooledVersion struct {
	entry   *entry
	version uint64
}

type pendingJob struct {
	Job
	key string
	spooledVersion
}

func (s *spooler) syncFilesPeriodically(ctx context.Context) {
	ticker := time.NewTicker(spoolInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if _, err := s.syncFiles(false); err != nil {
			s.queue.failures.logSpoolFailure(err)
		}
	}
}

// spoolRemainingJobs spools every pending job that has Encode, and calls OnLost for those whose file cannot be written.
func (s *spooler) spoolRemainingJobs() (spooledCount int, err error) {
	unspooled, err := s.syncFiles(true)
	for _, job := range unspooled {
		if job.OnLost != nil {
			job.OnLost()
		}
	}
	if err != nil {
		err = fmt.Errorf("%d writes reached neither the database nor the disk: %w", len(unspooled), err)
	}
	return len(s.files), err
}

// syncFiles writes a file for each job that listFileChanges selects, and removes the files of committed jobs. It
// returns the jobs whose file could not be written.
func (s *spooler) syncFiles(force bool) (unspooled []pendingJob, err error) {
	spool := s.queue.options.Spool
	// A file that was deleted externally must be rewritten.
	maps.DeleteFunc(s.files, func(key string, _ spooledVersion) bool { return !spool.hasFile(key) })
	jobsToSpool, finishedKeys := s.listFileChanges(force)
	for _, job := range jobsToSpool {
		data, writeErr := job.Encode()
		if writeErr == nil {
			writeErr = spool.writeFile(job.key, data)
		}
		if writeErr != nil {
			unspooled = append(unspooled, job)
			err = writeErr
			continue
		}
		s.files[job.key] = job.spooledVersion
	}
	for _, key := range finishedKeys {
		if spool.removeFile(key) == nil { // on failure the next sync retries; at worst the write is applied twice
			delete(s.files, key)
		}
	}
	return unspooled, err
}

// listFileChanges returns the jobs that need a new file, and the keys whose file is obsolete. A job with Encode and no
// current file needs one if force is set, during an outage, or after it has failed permanently.
func (s *spooler) listFileChanges(force bool) (jobsToSpool []pendingJob, finishedKeys []string) {
	q := s.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	isOutage := force || q.retryingCount > 0
	for _, e := range q.entries {
		isOutage = isOutage || !e.startedAt.IsZero() && time.Since(e.startedAt) >= stallThreshold
	}
	for key, e := range q.entries {
		current := spooledVersion{e, e.version}
		failedPermanently := !e.isWaiting && e.startedAt.IsZero()
		if e.job.Encode != nil && (isOutage || failedPermanently) && s.files[key] != current {
			jobsToSpool = append(jobsToSpool, pendingJob{e.job, key, current})
		}
	}
	for key := range s.files {
		if q.entries[key] == nil {
			finishedKeys = append(finishedKeys, key)
		}
	}
	return jobsToSpool, finishedKeys
}
