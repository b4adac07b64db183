package persist

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"infection/keys"
	"infection/lobby/internal/writequeue"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// maxPendingResultsPerRoom bounds the size of a checkpoint. Further results get jobs of their own.
const maxPendingResultsPerRoom = 1000

// RoomListener receives the outcome of one room's writes. It is never called from RoomWriter.SubmitCheckpoint, so its
// methods may wait for the room's goroutine.
type RoomListener interface {
	// OnResultStored is called after the result with resultID has been committed together with rewards.
	OnResultStored(resultID string, rewards []progress.Reward)
	// OnMatchAlreadyDecided is called if another node has stored a result for the restored match with matchID.
	OnMatchAlreadyDecided(matchID string)
	// OnLeaseLost is called when the room is no longer this node's.
	OnLeaseLost()
}

// noopRoomListener ignores all events. It is the RoomListener of a room that is not running.
type noopRoomListener struct{}

func (noopRoomListener) OnResultStored(string, []progress.Reward) {}
func (noopRoomListener) OnMatchAlreadyDecided(string)             {}
func (noopRoomListener) OnLeaseLost()                             {}

// RoomWriter holds the unstored data of one room. The room submits to it, and a job of the write queue flushes it. It
// outlives the room until everything is stored. It is safe for concurrent use.
type RoomWriter struct {
	db         *Database
	code       string
	listener   RoomListener
	claimToken string // makes a repeated claim of the room idempotent

	hasLostData atomic.Bool

	// Only the flushing job uses these two fields.
	corruptReplayID string // ID of the replay whose segments cannot be stored; "" if none
	wasClaimSent    bool   // the claim may have been committed, although no lease was returned

	mu              sync.Mutex
	lease           store.Lease // zero until the room is claimed in the store; the room runs meanwhile
	checkpointCount int64
	checkpoint      *Checkpoint      // the newest unstored checkpoint; nil if there is none
	results         []*PendingResult // unstored match results, oldest first
	segments        []PartialSegment // unstored replay segments, oldest first
	isDiscarded     bool             // nothing more may be written
}

// NewRoomWriter returns the writer of the room with code. If lease is zero, the first write claims the room.
func (db *Database) NewRoomWriter(code string, lease store.Lease, listener RoomListener) *RoomWriter {
	return &RoomWriter{db: db, code: code, listener: listener, claimToken: rand.Text(), lease: lease}
}

func formatRoomKey(code string) string { return "room " + code }

// IsClaimed reports whether the store has granted a lease for the room.
func (w *RoomWriter) IsClaimed() bool { return w.loadLease().RoomCode != "" }

// HasLostData reports whether the room's last write reached neither the store nor the spool.
func (w *RoomWriter) HasLostData() bool { return w.hasLostData.Load() }

func (w *RoomWriter) loadLease() store.Lease {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.lease
}

// SubmitCheckpoint queues checkpoint together with the results of the matches that ended before it. A result is queued
// separately if it exceeds maxPendingResultsPerRoom or, after the lease is lost, if it has WasLeased set. Submit does
// not wait for the store.
func (w *RoomWriter) SubmitCheckpoint(checkpoint *Checkpoint, results []*PendingResult) {
	overflow, isAccepted := w.appendPendingData(checkpoint, results)
	if !isAccepted {
		w.queueLeasedResults(results)
		return
	}
	for _, pending := range overflow {
		w.db.queueResult(pending.Result, w.listener)
	}
	job := writequeue.Job{Run: w.flushPendingData, Encode: w.encodeSpoolFile, OnLost: w.discardWritesAndReportLoss}
	if !w.db.queue.Add(formatRoomKey(w.code), job) && checkpoint.IsClosed {
		w.discardWritesAndReportLoss()
	}
}

// appendPendingData records checkpoint and results, unless writes are discarded. It returns the results that exceed
// maxPendingResultsPerRoom.
func (w *RoomWriter) appendPendingData(
	checkpoint *Checkpoint, results []*PendingResult,
) (overflow []*PendingResult, isAccepted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isDiscarded {
		return nil, false
	}
	acceptedCount := min(len(results), maxPendingResultsPerRoom-len(w.results))
	w.checkpointCount++
	checkpoint.Index.SequenceNumber = w.checkpointCount
	w.checkpoint = checkpoint
	w.results = append(w.results, results[:acceptedCount]...)
	w.segments = append(w.segments, checkpoint.Segments...)
	w.db.unstoredSegmentCount.Add(int64(len(checkpoint.Segments)))
	w.db.unstoredResultCount.Add(int64(acceptedCount))
	return results[acceptedCount:], true
}

// HandleLostLease stops all writes because another node has the room, and notifies the RoomListener. Only the results
// that ended under the lease are still stored.
func (w *RoomWriter) HandleLostLease() {
	w.db.config.Log.Warn(
		"room lease lost to another node, or its row was deleted; closing the room and discarding its writes",
		"room", keys.FormatCode(w.code))
	w.queueLeasedResults(w.discardWrites())
	w.listener.OnLeaseLost()
}

// discardWrites stops all writes of the room, and returns the results that were pending.
func (w *RoomWriter) discardWrites() []*PendingResult {
	w.mu.Lock()
	defer w.mu.Unlock()
	results := slices.Clone(w.results)
	w.removeOldestPendingLocked(len(w.results), len(w.segments))
	w.checkpoint = nil
	w.isDiscarded = true
	return results
}

func (w *RoomWriter) discardWritesAndReportLoss() {
	w.hasLostData.Store(true)
	for _, pending := range w.discardWrites() {
		w.db.reportLostResult(pending.Result)
	}
}

// queueLeasedResults queues a separate job, which needs no lease, for each of results that has WasLeased set.
func (w *RoomWriter) queueLeasedResults(results []*PendingResult) {
	for _, pending := range results {
		if pending.WasLeased {
			w.db.queueResult(pending.Result, noopRoomListener{})
		}
	}
}

// removeOldestPendingLocked removes the oldest resultCount results and segmentCount segments, unless writes are
// discarded. The caller holds w.mu.
func (w *RoomWriter) removeOldestPendingLocked(resultCount, segmentCount int) {
	if w.isDiscarded {
		return
	}
	w.results = slices.Delete(w.results, 0, resultCount)
	w.segments = slices.Delete(w.segments, 0, segmentCount)
	w.db.unstoredResultCount.Add(-int64(resultCount))
	w.db.unstoredSegmentCount.Add(-int64(segmentCount))
}

func (w *RoomWriter) removeOldestResult() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.removeOldestPendingLocked(1, 0)
}

// buildWrite encodes all unstored data. It also returns the checkpoint and the number of segments that write covers;
// checkpoint is nil if there is nothing to store.
func (w *RoomWriter) buildWrite() (write *roomWrite, checkpoint *Checkpoint, segmentCount int, err error) {
	w.mu.Lock()
	checkpoint = w.checkpoint
	segments := slices.Clone(w.segments)
	write = &roomWrite{Code: w.code, Lease: w.lease, ClaimToken: w.claimToken, Results: slices.Clone(w.results)}
	w.mu.Unlock()
	if checkpoint == nil {
		return nil, nil, 0, nil
	}
	write.IsClosed = checkpoint.IsClosed
	write.Checkpoint, err = checkpoint.Encode(write.Results)
	if err == nil {
		write.Segments, err = compressSegments(segments)
	}
	if err != nil {
		err = fmt.Errorf("%w: encode the checkpoint of room %s: %w", store.ErrInvalid, w.code, err)
	}
	return write, checkpoint, len(segments), err
}

// encodeSpoolFile returns the spool file for all unstored data.
func (w *RoomWriter) encodeSpoolFile() ([]byte, error) {
	write, checkpoint, _, err := w.buildWrite()
	if err != nil {
		return nil, err
	}
	// The checkpoint has been stored meanwhile, so encode a no-op write: a closed room without a lease.
	if checkpoint == nil {
		write = &roomWrite{Code: w.code, IsClosed: true}
	}
	return w.db.encodePendingWrite(pendingWrite{Room: write})
}

// flushPendingData stores all unstored data. It is the room's job in the write queue.
func (w *RoomWriter) flushPendingData(ctx context.Context) error {
	write, checkpoint, segmentCount, err := w.buildWrite()
	if checkpoint == nil {
		return nil
	}
	if err == nil {
		err = w.applyWrite(ctx, write)
	} else {
		w.moveResultsToQueue(write.Results)
	}
	if err == nil && checkpoint.RestoredMatchID != "" {
		err = w.notifyIfMatchDecided(ctx, checkpoint.RestoredMatchID)
	}
	if err != nil && !store.IsPermanent(err) {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	// The segments are dropped after a permanent failure too, because they count against a server-wide limit.
	w.removeOldestPendingLocked(0, segmentCount)
	if err != nil {
		w.corruptReplayID = checkpoint.Index.ReplayID
	} else if w.checkpoint == checkpoint {
		w.checkpoint = nil
	}
	return err
}

// notifyIfMatchDecided notifies the listener if the match with matchID has a stored result. That happens when the
// room was restored from a checkpoint before the match's end, and the previous node stored the result later.
func (w *RoomWriter) notifyIfMatchDecided(ctx context.Context, matchID string) error {
	isDecided, err := w.db.Store.Results.HasResult(ctx, matchID)
	if isDecided {
		w.listener.OnMatchAlreadyDecided(matchID)
	}
	return err
}
