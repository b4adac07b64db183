package store

import (
	"context"
	"errors"
	"time"
)

// LeaseDuration is the duration of a room lease in a cluster. It is long enough for a lease to stay valid through a
// database outage of 20 s, and short enough for the rooms of a failed node to resume within 30 s.
const LeaseDuration = 25 * time.Second

var (
	// ErrFenced is returned if the lease is permanently invalid, because the room was taken over, released or deleted.
	// Nothing was written.
	ErrFenced = errors.New("the room's lease is no longer held by this node")
	// ErrRoomExists is returned by ClaimRoom if the room code is in use.
	ErrRoomExists = errors.New("a room with that code exists")
)

// Lease is a node's exclusive right to write a room's data. Fence is a fencing token: every claim and takeover gets a
// higher one than any before, so a node that lost a room cannot write to it, even if the room code has been reused.
//
// Expiry only allows another node to take over the room. Until one does, the lease is valid for writes and renewal.
type Lease struct {
	RoomCode string `cbor:"Room"`
	Fence    int64  `cbor:"Fence"`
}

// LeaseStore assigns rooms to nodes. Lease expiry uses the database's clock.
type LeaseStore struct{ db *database }

// validateAndLockLease returns ErrFenced if lease is invalid. Otherwise it locks the room's row, which blocks takeovers
// until the transaction ends.
func (c conn) validateAndLockLease(lease Lease) error {
	return c.execRequiringRow(ErrFenced,
		`UPDATE rooms SET fence = fence WHERE code = $1 AND fence = $2 AND node <> ''`, lease.RoomCode, lease.Fence)
}

// runFencedWrite runs body in a write transaction, or returns ErrFenced if lease is invalid.
func (db *database) runFencedWrite(ctx context.Context, lease Lease, body func(conn) error) error {
	return db.runWriteTransaction(ctx, func(c conn) error {
		if err := c.validateAndLockLease(lease); err != nil {
			return err
		}
		return body(c)
	})
}

// runWithNewFence runs body in a write transaction, with a new fencing token and the database's time in Unix
// milliseconds. It returns an error if nodeID is empty.
func runWithNewFence[T any](
	ctx context.Context, db *database, nodeID string, body func(c conn, fence, nowMs int64) (T, error),
) (T, error) {
	return runWriteWithResult(ctx, db, func(c conn) (zero T, err error) {
		if nodeID == "" {
			return zero, errors.New("nodeID is empty")
		}
		fence, err := c.incrementCounter("fence")
		if err != nil {
			return zero, err
		}
		nowMs, err := db.readClockMs(c)
		if err != nil {
			return zero, err
		}
		return body(c, fence, nowMs)
	})
}

// ClaimRoom creates the room with code and leases it to nodeID for duration, or returns ErrRoomExists. token is a
// random idempotency key: a retry with the same nodeID and non-empty token renews and returns the first call's lease.
func (s *LeaseStore) ClaimRoom(ctx context.Context, nodeID, code, token string, duration time.Duration) (Lease, error) {
	return runWithNewFence(ctx, s.db, nodeID, func(c conn, fence, nowMs int64) (Lease, error) {
		lease := Lease{RoomCode: code}
		err := c.queryRow(`INSERT INTO rooms (code, node, fence, until_ms, claim_token) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (code) DO UPDATE SET until_ms = $4 WHERE rooms.node = $2 AND rooms.claim_token = $5 AND $5 <> ''
			RETURNING fence`, code, nodeID, fence, nowMs+duration.Milliseconds(), token).Scan(&lease.Fence)
		if errors.Is(err, ErrNotFound) {
			err = ErrRoomExists
		}
		return lease, err
	})
}

// ReclaimRooms leases to nodeID, with a new fencing token, the rooms still assigned to it from its previous run and all
// rooms whose lease was released or has expired. A server calls it at startup, and then LoadCheckpoint for each room.
func (s *LeaseStore) ReclaimRooms(ctx context.Context, nodeID string, duration time.Duration) ([]Lease, error) {
	return runWithNewFence(ctx, s.db, nodeID, func(c conn, fence, nowMs int64) ([]Lease, error) {
		return queryList(c, getLeaseScanTargets,
			`UPDATE rooms SET node = $1, fence = $2, until_ms = $3, claim_token = '', save_number = 0
			WHERE node = $1 OR until_ms <= $4 RETURNING code, fence`, nodeID, fence, nowMs+duration.Milliseconds(), nowMs)
	})
}

// TakeOverRooms leases to nodeID up to limit rooms that were released, or whose lease at another node has expired.
func (s *LeaseStore) TakeOverRooms(
	ctx context.Context, nodeID string, duration time.Duration, limit int,
) ([]Lease, error) {
	return runWithNewFence(ctx, s.db, nodeID, func(c conn, fence, nowMs int64) ([]Lease, error) {
		// If the owner renews concurrently, the database re-evaluates the outer until_ms condition, but not the
		// subquery's.
		return queryList(c, getLeaseScanTargets,
			`UPDATE rooms SET node = $1, fence = $2, until_ms = $3, claim_token = '', save_number = 0
			WHERE until_ms <= $4 AND code IN (SELECT code FROM rooms WHERE node <> $1 AND until_ms <= $4
				ORDER BY until_ms, code LIMIT $5)
			RETURNING code, fence`, nodeID, fence, nowMs+duration.Milliseconds(), nowMs, max(limit, 0))
	})
}

// RenewLeases sets all leases of nodeID to expire after duration, and returns them. A lease that the node held before
// the call and that is not in the result has been lost.
func (s *LeaseStore) RenewLeases(ctx context.Context, nodeID string, duration time.Duration) ([]Lease, error) {
	return runWriteWithResult(ctx, s.db, func(c conn) ([]Lease, error) {
		nowMs, err := s.db.readClockMs(c)
		if err != nil {
			return nil, err
		}
		return queryList(c, getLeaseScanTargets,
			`UPDATE rooms SET until_ms = $2 WHERE node = $1 AND node <> '' RETURNING code, fence`,
			nodeID, nowMs+duration.Milliseconds())
	})
}

// ReleaseRoom ends lease but keeps the room, which any node can then take over immediately.
func (s *LeaseStore) ReleaseRoom(ctx context.Context, lease Lease) error {
	return s.db.runFencedWrite(ctx, lease, func(c conn) error {
		return c.execStatement(`UPDATE rooms SET node = '', until_ms = 0 WHERE code = $1`, lease.RoomCode)
	})
}

func getLeaseScanTargets(l *Lease) []any { return []any{&l.RoomCode, &l.Fence} }
