package store

import (
	"context"
	"time"

	"infection/lobby/progress"
)

// Replay is the metadata of a finished match recording.
type Replay struct {
	ID       string         `cbor:"ID"` // by convention, the ID of the match's progress.Result
	Mode     progress.Mode  `cbor:"Mode"`
	Public   bool           `cbor:"Public"`
	EndedAt  time.Time      `cbor:"Ended"`
	Duration time.Duration  `cbor:"Length"`
	Bytes    int64          `cbor:"Bytes"`
	Players  []ReplayPlayer `cbor:"Players"`
}

// ReplayPlayer is a participant in a replay, with the name that it had during the match.
type ReplayPlayer struct {
	Profile progress.ProfileID `json:"profile,omitempty"`
	Name    string             `json:"name"`
	Side    string             `json:"side,omitempty"`
	Bot     bool               `json:"bot,omitempty"`
	Outcome progress.Outcome   `json:"outcome,omitempty"` // for a person, the outcome counted in the profile's statistics
	// StandInDuration is the time for which a bot played the seat while the person was disconnected.
	StandInDuration time.Duration `json:"stand_in,omitempty"`
}

// Viewer identifies the requester of a replay. A private replay is visible only to its players and to admins.
type Viewer struct {
	Profile progress.ProfileID // the requester's profile; 0 for a guest
	Admin   bool
}

// ReplayStore stores finished replays, prunes them, and redacts the names of deleted profiles.
type ReplayStore struct{ db *database }

// ListReplays returns up to limit finished, unquarantined replays that are visible to viewer, newest first.
func (s *ReplayStore) ListReplays(ctx context.Context, viewer Viewer, limit int) ([]Replay, error) {
	const newestFirst = ` ORDER BY ended_ms DESC, id DESC LIMIT $1`
	if viewer.Admin {
		return s.db.newReadConn(ctx).listReplays(playableCondition+newestFirst, max(limit, 0))
	}
	// Each half of the union reads at most limit rows of one index.
	return s.db.newReadConn(ctx).listReplays(`id IN (
		SELECT id FROM (SELECT id FROM replays WHERE public AND `+playableCondition+newestFirst+`) AS public_ones
		UNION ALL
		SELECT replay FROM (SELECT replay FROM replay_players WHERE profile = $2
			AND (SELECT damage FROM replays WHERE id = replay) = ''
			ORDER BY ended_ms DESC, replay DESC LIMIT $1) AS own_ones)`+newestFirst, max(limit, 0), viewer.Profile)
}

// FindReplay returns the replay with id, or ErrNotFound if it is missing, unfinished, quarantined or not visible to
// viewer.
func (s *ReplayStore) FindReplay(ctx context.Context, viewer Viewer, id string) (Replay, error) {
	return getFirstItem(s.db.newReadConn(ctx).listReplays(`id = $1 AND `+playableCondition+`
		AND (public OR $2 OR EXISTS (SELECT 1 FROM replay_players WHERE replay = $1 AND profile = $3))`,
		id, viewer.Admin, viewer.Profile))
}

// playableCondition is the SQL condition for a replay that is finished and not quarantined.
const playableCondition = `room IS NULL AND damage = ''`

func (c conn) listReplays(condition string, args ...any) ([]Replay, error) {
	return queryList(c, func(r *Replay) []any {
		return []any{&r.ID, &r.Mode, &r.Public, &r.EndedAt, &r.Duration, &r.Bytes, jsonColumn{&r.Players}}
	}, `SELECT id, mode, public, ended_ms, length_ms, bytes, players FROM replays WHERE `+condition, args...)
}

// FindSegment returns the last segment of replayID that starts at or before tick or, if none does, the first. It does
// not check visibility: call FindReplay first. If the replay has been pruned, it returns ErrNotFound.
func (s *ReplayStore) FindSegment(ctx context.Context, replayID string, tick int64) (segment Segment, err error) {
	err = s.db.newReadConn(ctx).queryRow(
		`SELECT first_tick, last_tick, data FROM replay_segments WHERE replay = $1 AND first_tick = COALESCE(
		(SELECT MAX(first_tick) FROM replay_segments WHERE replay = $1 AND first_tick <= $2),
		(SELECT MIN(first_tick) FROM replay_segments WHERE replay = $1))`,
		replayID, tick).Scan(&segment.FirstTick, &segment.LastTick, &segment.Data)
	return segment, err
}

// ListSegments returns all segments of replayID in tick order. It does not check visibility.
func (s *ReplayStore) ListSegments(ctx context.Context, replayID string) ([]Segment, error) {
	getScanTargets := func(segment *Segment) []any {
		return []any{&segment.FirstTick, &segment.LastTick, &segment.Data}
	}
	return queryList(s.db.newReadConn(ctx), getScanTargets,
		`SELECT first_tick, last_tick, data FROM replay_segments WHERE replay = $1 ORDER BY first_tick`, replayID)
}

// ReadTotalBytes returns the total size of the finished replays, in bytes.
func (s *ReplayStore) ReadTotalBytes(ctx context.Context) (totalBytes int64, err error) {
	err = s.db.newReadConn(ctx).queryRow(`SELECT bytes FROM replay_total`).Scan(&totalBytes)
	return totalBytes, err
}
