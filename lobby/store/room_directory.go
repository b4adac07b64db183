package store

import (
	"context"
	"fmt"

	"infection/lobby/progress"
)

// RoomEntry is a room's row in the database: its lease and its listing, which every node can read.
type RoomEntry struct {
	Code         string
	NodeID       string // the node that holds the room's lease; "" after ReleaseRoom
	RelayAddress string // the Node.RelayAddress of NodeID; "" if that node is not registered
	Fence        int64
	IsLeased     bool // true if the room's lease has not expired
	Listing      []byte
}

// ListRooms returns every room, ordered by code.
func (s *RoomStore) ListRooms(ctx context.Context) ([]RoomEntry, error) {
	return s.queryRooms(ctx, `TRUE ORDER BY code`)
}

// FindRoom returns the room with code, or ErrNotFound.
func (s *RoomStore) FindRoom(ctx context.Context, code string) (RoomEntry, error) {
	return getFirstItem(s.queryRooms(ctx, `code = $1`, code))
}

// FindRoomByProfile returns the room whose last checkpoint has a seat for profile id, or ErrNotFound.
func (s *RoomStore) FindRoomByProfile(ctx context.Context, id progress.ProfileID) (RoomEntry, error) {
	return s.findRoomBySeatOwner(ctx, fmt.Sprint(id))
}

// FindRoomByResumeCode returns the room whose last checkpoint has a seat for resumeCode, or ErrNotFound. resumeCode
// need not be normalised.
func (s *RoomStore) FindRoomByResumeCode(ctx context.Context, resumeCode string) (RoomEntry, error) {
	return s.findRoomBySeatOwner(ctx, hashCode(resumeCode))
}

func (s *RoomStore) findRoomBySeatOwner(ctx context.Context, ownerID string) (RoomEntry, error) {
	const condition = `code IN (SELECT room FROM seats WHERE holder = $1) ORDER BY fence DESC`
	return getFirstItem(s.queryRooms(ctx, condition, ownerID))
}

func (s *RoomStore) queryRooms(ctx context.Context, condition string, args ...any) ([]RoomEntry, error) {
	getScanTargets := func(r *RoomEntry) []any {
		return []any{&r.Code, &r.NodeID, &r.RelayAddress, &r.Fence, &r.IsLeased, &r.Listing}
	}
	return queryList(s.db.newReadConn(ctx), getScanTargets,
		`SELECT code, node, COALESCE(relay, ''), fence, rooms.until_ms > (`+s.db.dialect.clockQuery+`), listing
		FROM rooms LEFT JOIN nodes ON id = node WHERE `+condition, args...)
}
