package persist

import (
	"context"
	"errors"
	"slices"

	"infection/keys"
	"infection/lobby/internal/writequeue"
	"infection/lobby/store"
)

// roomWrite is all unstored data of a RoomWriter at one instant, in encoded form.
type roomWrite struct {
	Code       string                     `cbor:"Code"`
	Lease      store.Lease                `cbor:"Lease"` // zero if the room is not claimed yet
	ClaimToken string                     `cbor:"ClaimToken"`
	IsClosed   bool                       `cbor:"Closed"`
	Checkpoint store.Checkpoint           `cbor:"Checkpoint"`
	Results    []*PendingResult           `cbor:"Endings"`
	Segments   map[string][]store.Segment `cbor:"Segments"` // replay segments to store, keyed by replay ID
}

// newSpooledRoomJob returns the job for a write that the previous process spooled.
func (db *Database) newSpooledRoomJob(write *roomWrite) writequeue.Job {
	w := db.NewRoomWriter(write.Code, write.Lease, noopRoomListener{})
	w.claimToken = write.ClaimToken
	w.wasClaimSent = write.ClaimToken != ""
	w.results = slices.Clone(write.Results)
	for _, pending := range write.Results {
		// A standalone server loses a lease only to a restored backup, which does not invalidate a result.
		pending.WasLeased = pending.WasLeased || !db.config.IsClustered
	}
	db.unstoredResultCount.Add(int64(len(write.Results)))
	return writequeue.Job{
		Run:    func(ctx context.Context) error { return w.applyWrite(ctx, write) },
		OnLost: w.discardWritesAndReportLoss,
	}
}

// applyWrite stores write, whose Results are the oldest pending results of w. If another node owns the room, it calls
// HandleLostLease and returns nil.
func (w *RoomWriter) applyWrite(ctx context.Context, write *roomWrite) error {
	err := w.storeCheckpointAndResults(ctx, write)
	if err == nil {
		err = w.storeOrDeleteRoom(ctx, write)
	}
	if errors.Is(err, store.ErrFenced) || errors.Is(err, store.ErrRoomExists) {
		w.HandleLostLease()
		return nil
	}
	return err
}

// storeCheckpointAndResults stores each result of write after the checkpoint that contains it, so that a crash in
// between cannot resume a finished match. A result that fails permanently is moved to a separate job.
func (w *RoomWriter) storeCheckpointAndResults(ctx context.Context, write *roomWrite) error {
	checkpoint := write.Checkpoint
	for _, pending := range write.Results {
		err := w.storeCheckpoint(ctx, checkpoint, pending.Result.ID, write.Segments)
		if err == nil {
			checkpoint.State = nil // with a nil State the store keeps the State that it already has
			err = w.storeResultAndFinishReplay(ctx, pending)
		}
		if store.IsPermanent(err) {
			w.db.LogFailure(err)
			w.moveResultsToQueue([]*PendingResult{pending})
		} else if err != nil {
			return err
		}
	}
	return nil
}

// moveResultsToQueue queues a separate job for each of results, the oldest of w, so that a failing result and a
// failing checkpoint cannot block each other.
func (w *RoomWriter) moveResultsToQueue(results []*PendingResult) {
	for _, pending := range results {
		w.db.queueResult(pending.Result, w.listener)
		w.removeOldestResult()
	}
}

// storeOrDeleteRoom stores the checkpoint of an open room, or deletes a closed room.
func (w *RoomWriter) storeOrDeleteRoom(ctx context.Context, write *roomWrite) error {
	if !write.IsClosed {
		return w.storeCheckpoint(ctx, write.Checkpoint, write.Checkpoint.ReplayID, write.Segments)
	}
	if !w.IsClaimed() && !w.wasClaimSent {
		return nil
	}
	lease, err := w.getOrClaimLease(ctx)
	if err != nil {
		return err
	}
	// ErrFenced is ignored because deleting an already deleted room returns it.
	return IgnoreErrors(w.db.Store.Rooms.DeleteRoom(ctx, lease), store.ErrFenced)
}

// storeCheckpoint stores checkpoint with the segments of replayID, or without them if they fail permanently.
func (w *RoomWriter) storeCheckpoint(
	ctx context.Context, checkpoint store.Checkpoint, replayID string, segments map[string][]store.Segment,
) error {
	lease, err := w.getOrClaimLease(ctx)
	if err != nil {
		return err
	}
	checkpoint.ReplayID = replayID
	if replayID != w.corruptReplayID {
		checkpoint.Segments = segments[replayID]
	}
	cause := w.db.Store.Rooms.SaveCheckpoint(ctx, lease, checkpoint)
	if !store.IsPermanent(cause) || len(checkpoint.Segments) == 0 {
		return cause
	}
	checkpoint.Segments = nil
	if err := w.db.Store.Rooms.SaveCheckpoint(ctx, lease, checkpoint); err != nil {
		return err
	}
	w.db.config.Log.Error("storing replay segments failed permanently; the match continues without a replay",
		"room", keys.FormatCode(w.code), "replay", replayID, "error", cause)
	w.corruptReplayID = replayID
	return nil
}

// getOrClaimLease returns the room's lease, and first claims the room if it has none.
func (w *RoomWriter) getOrClaimLease(ctx context.Context) (store.Lease, error) {
	if lease := w.loadLease(); lease.RoomCode != "" {
		return lease, nil
	}
	w.wasClaimSent = true
	lease, err := w.db.Store.Leases.ClaimRoom(ctx, w.db.config.NodeName, w.code, w.claimToken, store.LeaseDuration)
	if err != nil {
		return store.Lease{}, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lease = lease
	return lease, nil
}

// storeResultAndFinishReplay stores pending, which is the oldest result of w, completes its replay, and notifies the
// listeners.
func (w *RoomWriter) storeResultAndFinishReplay(ctx context.Context, pending *PendingResult) error {
	lease := w.loadLease()
	rewards, err := w.db.Store.Results.RecordResult(ctx, lease, pending.Result)
	if err != nil {
		return err
	}
	if pending.Replay != nil && pending.Replay.ID != w.corruptReplayID {
		if err := w.db.Store.Replays.FinishReplay(ctx, lease, *pending.Replay, nil); err != nil {
			return err
		}
		w.db.config.Listener.OnReplayStored()
	}
	w.removeOldestResult()
	w.db.notifyResultStored(ctx, w.listener, pending.Result.ID, rewards)
	return nil
}
