package persist

import (
	"context"
	"fmt"

	"infection/game/replay"
	"infection/game/sim"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// envelopeVersion changes only when a field's meaning does. Fields are stored by name, and may be added or removed.
const envelopeVersion = 1

// Envelope is the stored form of a room's checkpoint.
type Envelope struct {
	Version int              `cbor:"Version"`
	Room    []byte           `cbor:"Room"` // room state, encoded by package room; empty if the room has closed
	Game    []byte           `cbor:"Game"` // match state for sim.Load; empty between matches
	Results []*PendingResult `cbor:"Endings"`
}

// PendingResult is a finished match that is not stored yet. Until it is, it is part of its room's checkpoint.
type PendingResult struct {
	Result progress.Result `cbor:"Result"`
	Replay *store.Replay   `cbor:"Replay"`
	// WasLeased means that the match ended while this node of a cluster had a valid lease, so no other node was
	// running a copy of it.
	WasLeased bool `cbor:"Leased,omitempty"`
}

// PartialSegment is a few seconds of a replay that are not stored yet.
type PartialSegment struct {
	ReplayID string
	Frames   *replay.PartialSegment
}

// Checkpoint is a room at one instant, before compression. It shares no mutable data with the room.
type Checkpoint struct {
	IsClosed bool
	Room     []byte
	Game     *sim.Checkpoint
	Segments []PartialSegment // replay segments recorded since the previous checkpoint
	Index    store.Checkpoint // the columns by which other nodes find the room; State is unset

	RestoredMatchID string // the ID of the running match, if it was loaded from a checkpoint
}

// Encode returns c.Index with its State set to the Envelope of c and results.
func (c *Checkpoint) Encode(results []*PendingResult) (stored store.Checkpoint, err error) {
	envelope := Envelope{Version: envelopeVersion, Room: c.Room, Results: results}
	if c.Game != nil {
		envelope.Game, err = c.Game.MarshalBinary()
		if err != nil {
			return stored, err
		}
	}
	stored = c.Index
	stored.State, err = encodeChecksummed(envelope)
	return stored, err
}

// DecodeEnvelope decodes the State of a stored checkpoint, and validates its checksum, version and results.
func DecodeEnvelope(data []byte) (Envelope, error) {
	var envelope Envelope
	if err := decodeChecksummed(data, &envelope); err != nil {
		return Envelope{}, err
	}
	if envelope.Version != envelopeVersion {
		return Envelope{}, fmt.Errorf("checkpoint has Version=%d, expected %d", envelope.Version, envelopeVersion)
	}
	for i, pending := range envelope.Results {
		if pending == nil || pending.Result.ID == "" || pending.Result.EndedAt.IsZero() {
			return Envelope{}, fmt.Errorf("checkpoint Results[%d] is nil, or has no ID or EndedAt", i)
		}
	}
	return envelope, nil
}

// QueueRoomQuarantine moves the checkpoint of a leased room to the table of damaged checkpoints, in the background.
func (db *Database) QueueRoomQuarantine(lease store.Lease, cause error) {
	description := cause.Error()
	db.QueueWrite(formatRoomKey(lease.RoomCode), func(ctx context.Context) error {
		return IgnoreErrors(db.Store.Rooms.QuarantineRoom(ctx, lease, description), store.ErrFenced)
	})
}

// QueueRoomDeletion queues a write that stores results and then deletes the room of lease, which must not be running.
func (db *Database) QueueRoomDeletion(lease store.Lease, results []*PendingResult) {
	db.NewRoomWriter(lease.RoomCode, lease, noopRoomListener{}).SubmitCheckpoint(&Checkpoint{IsClosed: true}, results)
}

// compressSegments returns the stored form of partials, by replay ID. Of consecutive partials of one segment it keeps
// only the last, which contains the others.
func compressSegments(partials []PartialSegment) (map[string][]store.Segment, error) {
	segments := map[string][]store.Segment{}
	for i, partial := range partials {
		if i+1 < len(partials) && partials[i+1].supersedes(partial) {
			continue
		}
		segment, err := partial.Frames.Compress()
		if err != nil {
			return nil, err
		}
		segments[partial.ReplayID] = append(segments[partial.ReplayID], ToStoredSegment(segment))
	}
	return segments, nil
}

func (s PartialSegment) supersedes(earlier PartialSegment) bool {
	return s.ReplayID == earlier.ReplayID && s.Frames.FirstTick() == earlier.Frames.FirstTick()
}

// ToStoredSegment converts a replay segment to its row in the store.
func ToStoredSegment(segment replay.Segment) store.Segment {
	return store.Segment{FirstTick: int64(segment.FirstTick), LastTick: int64(segment.LastTick), Data: segment.Data}
}
