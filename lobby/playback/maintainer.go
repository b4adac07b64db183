package playback

import (
	"context"
	"errors"
	"time"

	"infection/game/replay"
	"infection/lobby/internal/persist"
	"infection/lobby/store"
)

// redactionPauseFactor is the pause after rewriting a segment, as a multiple of the time that the rewrite took.
// Redaction then uses at most a fifth of a core.
const redactionPauseFactor = 4

// Maintainer prunes and redacts replays on request. It does not use the write queue, because a pass may take minutes
// and the store records all remaining work.
type Maintainer struct {
	config   *Config
	replays  *store.ReplayStore
	requests chan struct{} // signals that a maintenance pass is requested; capacity 1
}

// NewMaintainer returns a Maintainer that is idle until Run is called.
func NewMaintainer(config *Config) *Maintainer {
	return &Maintainer{config: config, replays: config.Database.Store.Replays, requests: make(chan struct{}, 1)}
}

// RequestPass schedules one pass of Run. It never blocks, and may be called from any goroutine.
func (m *Maintainer) RequestPass() {
	select {
	case m.requests <- struct{}{}:
	default:
	}
}

// Run performs the requested passes until ctx ends.
func (m *Maintainer) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.requests:
		}
		pruneErr := m.pruneReplays(ctx)
		wasRedacted, redactErr := m.redactOrDeleteNextReplay(ctx)
		if wasRedacted {
			m.RequestPass()
		}
		if err := errors.Join(pruneErr, redactErr); err != nil && ctx.Err() == nil {
			m.config.Database.LogFailure(err)
		}
	}
}

// pruneReplays deletes the oldest replays until the rest fit into Config.MaxBytes, unless that is 0.
func (m *Maintainer) pruneReplays(ctx context.Context) error {
	if m.config.MaxBytes == 0 {
		return nil
	}
	removedCount, quarantinedIDs, err := m.replays.PruneReplays(ctx, m.config.MaxBytes)
	if removedCount > 0 {
		m.config.Log.Info("removed the oldest replays, to keep within --replay-space",
			"replays", removedCount, "bytes", m.config.MaxBytes)
	}
	for _, id := range quarantinedIDs {
		m.logQuarantinedReplay(id)
	}
	return err
}

func (m *Maintainer) logQuarantinedReplay(id string) {
	m.config.Log.Error(
		"a replay is damaged and cannot be deleted, so it is quarantined; a restart repairs an SQLite file", "replay", id)
}

// redactOrDeleteNextReplay removes the names of deleted profiles from one replay, or deletes that replay if it has no
// player left or cannot be read. It reports whether it did either.
func (m *Maintainer) redactOrDeleteNextReplay(ctx context.Context) (wasRedacted bool, err error) {
	redaction, err := m.replays.FindNextRedaction(ctx)
	if err != nil {
		return false, persist.IgnoreErrors(err, store.ErrNotFound)
	}
	if redaction.HasPlayer {
		err := m.redactAndStoreReplay(ctx, redaction)
		if !isDamagedReplayError(err) {
			return err == nil, err
		}
		m.config.Log.Error("a replay is damaged and holds the name of a deleted profile, so it is deleted",
			"replay", redaction.ReplayID, "error", err)
	}
	wasQuarantined, err := m.replays.DeleteOrQuarantineReplay(ctx, redaction.ReplayID)
	if wasQuarantined {
		m.logQuarantinedReplay(redaction.ReplayID)
	}
	return err == nil, err
}

func (m *Maintainer) redactAndStoreReplay(ctx context.Context, redaction store.Redaction) error {
	segments, err := m.replays.ListSegments(ctx, redaction.ReplayID)
	if err != nil {
		return err
	}
	redactor := replay.NewRedactor(redaction.Names, store.DeletedName)
	for i, segment := range segments {
		startedAt := time.Now()
		rewritten, err := redactor.RedactSegment(toReplaySegment(segment), m.config.Rules)
		if err != nil {
			return err
		}
		segments[i] = persist.ToStoredSegment(rewritten)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(redactionPauseFactor * time.Since(startedAt)):
		}
	}
	return m.replays.FinishRedaction(ctx, redaction, segments)
}
