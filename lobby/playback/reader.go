package playback

import (
	"context"
	"errors"

	"infection/game"
	"infection/game/replay"
	"infection/game/rules"
	"infection/lobby/internal/persist"
	"infection/lobby/store"
)

var errReplayDamaged = errors.New("that replay is damaged, and cannot be played")

// Reader is an open replay. It is not safe for concurrent use.
type Reader struct {
	store.Replay
	LastTick game.Ticks // the last recorded tick

	config    *Config
	snapshots *replay.Reader
	redactor  *replay.Redactor
}

// newReader returns a Reader that loads segments with ctx, and replaces redactedNames with store.DeletedName.
func newReader(ctx context.Context, config *Config, metadata store.Replay, redactedNames []string) *Reader {
	loadSegment := func(tick game.Ticks) (replay.Segment, error) {
		segment, err := config.Database.Store.Replays.FindSegment(ctx, metadata.ID, int64(tick))
		return toReplaySegment(segment), err
	}
	return &Reader{
		Replay:    metadata,
		LastTick:  rules.DurationToTicks(metadata.Duration),
		config:    config,
		snapshots: replay.NewReader(loadSegment, config.Rules),
		redactor:  replay.NewRedactor(redactedNames, store.DeletedName),
	}
}

// ReadSnapshot returns the snapshot at tick, or the nearest one that exists. It may wait for the store. A damaged
// replay is quarantined.
func (r *Reader) ReadSnapshot(tick game.Ticks) (*game.Snapshot, error) {
	snapshot, err := r.snapshots.ReadSnapshot(tick)
	switch {
	case err == nil:
		return r.redactor.RedactSnapshot(snapshot), nil
	case isDamagedReplayError(err):
		r.logAndQueueQuarantine(err)
		return nil, errReplayDamaged
	}
	return nil, toUserError(r.config.Database, err)
}

func (r *Reader) logAndQueueQuarantine(cause error) {
	r.config.Log.Error("a replay is damaged, so it is quarantined", "replay", r.ID, "error", cause)
	db := r.config.Database
	id := r.ID
	db.QueueWrite("replay "+id, func(ctx context.Context) error {
		return persist.IgnoreErrors(db.Store.Replays.QuarantineReplay(ctx, id, cause.Error()), store.ErrNotFound)
	})
}

// isDamagedReplayError reports whether err indicates corrupt replay data or a permanent store failure.
func isDamagedReplayError(err error) bool {
	return errors.Is(err, replay.ErrCorrupt) || store.IsPermanent(err)
}

func toReplaySegment(segment store.Segment) replay.Segment {
	return replay.Segment{
		FirstTick: game.Ticks(segment.FirstTick), LastTick: game.Ticks(segment.LastTick), Data: segment.Data,
	}
}
