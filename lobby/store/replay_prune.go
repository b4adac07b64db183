package store

import (
	"context"
)

// pruneBatchSize limits the replays deleted per transaction, to keep transactions short after a large reduction of the
// size limit.
const pruneBatchSize = 20

// PruneReplays removes finished replays, oldest first, until the rest total at most maxBytes. removedCount includes
// quarantinedIDs, the corrupt replays that were quarantined instead of deleted; see DeleteOrQuarantineReplay.
func (s *ReplayStore) PruneReplays(
	ctx context.Context, maxBytes int64,
) (removedCount int, quarantinedIDs []string, err error) {
	for {
		ids, err := s.listExcessReplays(ctx, maxBytes)
		if err != nil || len(ids) == 0 {
			return removedCount, quarantinedIDs, err
		}
		batchQuarantinedIDs, err := s.deleteOrQuarantineBatch(ctx, ids)
		quarantinedIDs = append(quarantinedIDs, batchQuarantinedIDs...)
		if err != nil {
			return removedCount, quarantinedIDs, err
		}
		removedCount += len(ids)
	}
}

// listExcessReplays returns the IDs of up to pruneBatchSize oldest replays whose removal is needed to reach maxBytes.
// It reads them and the total size in one statement, so that nodes that prune concurrently get consistent values.
func (s *ReplayStore) listExcessReplays(ctx context.Context, maxBytes int64) (ids []string, err error) {
	type candidate struct {
		id                string
		bytes, totalBytes int64
	}
	getScanTargets := func(c *candidate) []any {
		return []any{&c.id, &c.bytes, &c.totalBytes}
	}
	oldestReplays, err := queryList(s.db.newReadConn(ctx), getScanTargets,
		`SELECT id, bytes, (SELECT bytes FROM replay_total) FROM replays
		WHERE room IS NULL AND bytes > 0 ORDER BY ended_ms, id LIMIT $1`, pruneBatchSize)
	var freedBytes int64
	for _, c := range oldestReplays {
		if c.totalBytes-freedBytes > maxBytes {
			ids = append(ids, c.id)
			freedBytes += c.bytes
		}
	}
	return ids, err
}

// deleteOrQuarantineBatch deletes ids in one transaction or, after a permanent error, individually with
// DeleteOrQuarantineReplay.
func (s *ReplayStore) deleteOrQuarantineBatch(ctx context.Context, ids []string) (quarantinedIDs []string, err error) {
	if err := s.deleteReplays(ctx, ids...); !IsPermanent(err) {
		return nil, err
	}
	for _, id := range ids {
		isQuarantined, err := s.DeleteOrQuarantineReplay(ctx, id)
		if err != nil {
			return quarantinedIDs, err
		}
		if isQuarantined {
			quarantinedIDs = append(quarantinedIDs, id)
		}
	}
	return quarantinedIDs, nil
}

func (s *ReplayStore) deleteReplays(ctx context.Context, ids ...string) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		for _, id := range ids { // lock every replay's row before a deletion locks replay_total, to avoid deadlock
			if err := c.execStatement(`UPDATE replays SET players = players WHERE id = $1`, id); err != nil {
				return err
			}
		}
		for _, id := range ids {
			if err := c.execStatement(`DELETE FROM replays WHERE id = $1`, id); err != nil {
				return err
			}
		}
		return nil
	})
}

// DeleteOrQuarantineReplay deletes the finished replay id. If that fails permanently, as with corrupt segments, it
// quarantines the replay instead: it is no longer listed, and counts as 0 bytes until RepairIfCorrupt removes it.
func (s *ReplayStore) DeleteOrQuarantineReplay(ctx context.Context, id string) (isQuarantined bool, err error) {
	cause := s.deleteReplays(ctx, id)
	if !IsPermanent(cause) {
		return false, cause
	}
	return true, s.db.runWriteTransaction(ctx, func(c conn) error {
		err := c.execStatement(`UPDATE replays SET damage = $2, bytes = 0 WHERE id = $1`,
			id, "cannot be deleted: "+cause.Error())
		if err != nil {
			return err
		}
		return c.execStatement(`DELETE FROM replay_redactions WHERE replay = $1`, id)
	})
}
