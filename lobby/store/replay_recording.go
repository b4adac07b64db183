package store

import (
	"context"
	"errors"
	"slices"

	"infection/lobby/progress"
)

// Segment is an independently decodable tick range of a replay.
type Segment struct {
	FirstTick int64  `cbor:"FirstTick"`
	LastTick  int64  `cbor:"LastTick"`
	Data      []byte `cbor:"Data"`
}

const segmentBytesQuery = `SELECT COALESCE(SUM(LENGTH(data)), 0) FROM replay_segments WHERE replay = $1`

// appendSegments adds segments to replayID, creating that replay if necessary, and deletes any other unfinished replay
// of roomCode. It writes nothing and returns false if replayID belongs to another room or is already finished, as when
// a room restored from a checkpoint simulates the end of its match again.
func (c conn) appendSegments(roomCode, replayID string, segments []Segment) (isRecording bool, err error) {
	if replayID == "" {
		return false, errors.New("replayID is empty")
	}
	err = c.execRequiringRow(errAlreadyApplied, `INSERT INTO replays (id, room) VALUES ($1, $2)
		ON CONFLICT (id) DO UPDATE SET room = $2 WHERE replays.room = $2`, replayID, roomCode)
	if errors.Is(err, errAlreadyApplied) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := c.upsertSegments(replayID, segments); err != nil {
		return false, err
	}
	return true, c.execStatement(`DELETE FROM replays WHERE room = $1 AND id <> $2`, roomCode, replayID)
}

func (c conn) upsertSegments(replayID string, segments []Segment) error {
	for _, segment := range segments {
		err := c.execStatement(`INSERT INTO replay_segments (replay, first_tick, last_tick, data) VALUES ($1, $2, $3, $4)
			ON CONFLICT (replay, first_tick) DO UPDATE SET last_tick = $3, data = excluded.data`,
			replayID, segment.FirstTick, segment.LastTick, segment.Data)
		if err != nil {
			return err
		}
	}
	return nil
}

// FinishReplay appends lastSegments, if any, and makes replay visible. It is idempotent. It ignores replay.Bytes and
// computes the size itself, and deletes a replay without segments. Profiles deleted during the match are anonymised.
func (s *ReplayStore) FinishReplay(ctx context.Context, lease Lease, replay Replay, lastSegments []Segment) error {
	return s.db.runFencedWrite(ctx, lease, func(c conn) error {
		if isRecording, err := c.appendSegments(lease.RoomCode, replay.ID, lastSegments); !isRecording || err != nil {
			return err
		}
		var ids []progress.ProfileID
		for _, p := range replay.Players {
			ids = append(ids, p.Profile)
		}
		existingIDs, err := c.lockProfiles(ids)
		if err != nil {
			return err
		}
		err = c.execStatement(
			`UPDATE replays SET room = NULL, mode = $2, public = $3, ended_ms = $4, length_ms = $5, players = $6,
			bytes = (`+segmentBytesQuery+`) WHERE id = $1`,
			replay.ID, replay.Mode, replay.Public, replay.EndedAt, replay.Duration, jsonColumn{replay.Players})
		if err != nil {
			return err
		}
		for _, id := range existingIDs {
			err := c.execStatement(`INSERT INTO replay_players (replay, profile) VALUES ($1, $2)`, replay.ID, id)
			if err != nil {
				return err
			}
		}
		isDeleted := func(id progress.ProfileID) bool { return id != 0 && !slices.Contains(existingIDs, id) }
		if slices.ContainsFunc(ids, isDeleted) {
			if _, err := c.anonymiseReplayPlayers(replay.ID, isDeleted); err != nil {
				return err
			}
		}
		return c.execStatement(`DELETE FROM replays WHERE id = $1 AND bytes = 0`, replay.ID)
	})
}

// QuarantineReplay hides the unplayable replay id, and records cause. Its segments are kept until it is pruned.
func (s *ReplayStore) QuarantineReplay(ctx context.Context, id, cause string) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		return c.execRequiringRow(ErrNotFound,
			`UPDATE replays SET damage = $2 WHERE id = $1 AND room IS NULL`, id, "set aside: "+cause)
	})
}
