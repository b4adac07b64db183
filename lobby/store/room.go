package store

import (
	"context"
	"fmt"

	"infection/lobby/progress"
)

const maxQuarantinedCheckpoints = 20

// Checkpoint is one saved state of a room. State and Listing are opaque to the store.
type Checkpoint struct {
	SequenceNumber int64 `cbor:"Number"` // increases with each checkpoint under one lease
	// State is the encoded room. If it is empty, SaveCheckpoint keeps the stored state and updates the other fields.
	State       []byte               `cbor:"State"`
	Listing     []byte               `cbor:"Listing"`     // the room's entry in other nodes' room lists; keep it small
	Profiles    []progress.ProfileID `cbor:"Profiles"`    // the profiles that have a seat in the room
	ResumeCodes []string             `cbor:"ResumeCodes"` // the resume codes of the seated guests

	// ReplayID is the ID of the replay being recorded, and Segments holds its new segments. A room records one replay
	// at a time: saving segments under another ID deletes the unfinished replay.
	ReplayID string    `cbor:"Replay"`
	Segments []Segment `cbor:"-"`
}

// RoomStore stores the checkpoint, listing and seats of each room.
type RoomStore struct{ db *database }

// SaveCheckpoint stores checkpoint and its replay segments in one transaction. It is idempotent, and ignores a
// checkpoint whose SequenceNumber is below the stored one.
func (s *RoomStore) SaveCheckpoint(ctx context.Context, lease Lease, checkpoint Checkpoint) error {
	return s.db.runFencedWrite(ctx, lease, func(c conn) error {
		err := c.execRequiringRow(errAlreadyApplied,
			`UPDATE rooms SET listing = $2, save_number = $3 WHERE code = $1 AND save_number <= $3`,
			lease.RoomCode, checkpoint.Listing, checkpoint.SequenceNumber)
		if err != nil {
			return ignoreAlreadyApplied(err)
		}
		if len(checkpoint.State) > 0 {
			err := c.execStatement(`INSERT INTO checkpoints (room, state) VALUES ($1, $2)
				ON CONFLICT (room) DO UPDATE SET state = excluded.state`, lease.RoomCode, checkpoint.State)
			if err != nil {
				return err
			}
		}
		if err := c.replaceSeats(lease.RoomCode, checkpoint); err != nil || len(checkpoint.Segments) == 0 {
			return err
		}
		_, err = c.appendSegments(lease.RoomCode, checkpoint.ReplayID, checkpoint.Segments)
		return err
	})
}

func (c conn) replaceSeats(roomCode string, checkpoint Checkpoint) error {
	if err := c.execStatement(`DELETE FROM seats WHERE room = $1`, roomCode); err != nil {
		return err
	}
	var ownerIDs []string
	for _, id := range checkpoint.Profiles {
		if id != 0 {
			ownerIDs = append(ownerIDs, fmt.Sprint(id))
		}
	}
	for _, code := range checkpoint.ResumeCodes {
		if code != "" {
			ownerIDs = append(ownerIDs, hashCode(code))
		}
	}
	for _, ownerID := range ownerIDs {
		err := c.execStatement(`INSERT INTO seats (room, holder) VALUES ($1, $2) ON CONFLICT DO NOTHING`, roomCode, ownerID)
		if err != nil {
			return err
		}
	}
	return nil
}

// LoadCheckpoint returns the last Checkpoint.State of the room with code, or ErrNotFound if none was saved.
func (s *RoomStore) LoadCheckpoint(ctx context.Context, code string) (state []byte, err error) {
	err = s.db.newReadConn(ctx).queryRow(`SELECT state FROM checkpoints WHERE room = $1`, code).Scan(&state)
	return state, err
}

// DeleteRoom deletes the room of lease with its checkpoint, seats and unfinished replay. Store its result and finished
// replay first, because those writes need the lease.
func (s *RoomStore) DeleteRoom(ctx context.Context, lease Lease) error {
	return s.db.runFencedWrite(ctx, lease, func(c conn) error { return c.deleteRoom(lease.RoomCode) })
}

func (c conn) deleteRoom(code string) error {
	return c.execStatement(`DELETE FROM rooms WHERE code = $1`, code)
}

// QuarantineRoom deletes the room of lease, whose checkpoint is unusable. It first copies the checkpoint and cause to
// the table damaged_checkpoints, which keeps the newest maxQuarantinedCheckpoints rows for the operator to inspect.
func (s *RoomStore) QuarantineRoom(ctx context.Context, lease Lease, cause string) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		id, err := c.incrementCounter("damaged")
		if err != nil {
			return err
		}
		if err := c.validateAndLockLease(lease); err != nil {
			return err
		}
		err = c.execStatement(`INSERT INTO damaged_checkpoints (id, room, cause, state)
			VALUES ($1, $2, $3, (SELECT state FROM checkpoints WHERE room = $2))`, id, lease.RoomCode, cause)
		if err != nil {
			return err
		}
		err = c.execStatement(`DELETE FROM damaged_checkpoints WHERE id <= $1`, id-maxQuarantinedCheckpoints)
		if err != nil {
			return err
		}
		return c.deleteRoom(lease.RoomCode)
	})
}
