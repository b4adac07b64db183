package store

import (
	"context"
	"time"
)

// Node is a server process in a cluster.
type Node struct {
	ID           string `json:"ID"`
	RelayAddress string `json:"Relay"` // the address to which other nodes connect
	Load         int    `json:"Load"`
	Draining     bool   `json:"Draining"` // the node is shutting down, and accepts no new rooms
}

// NodeStore stores the membership of the cluster.
type NodeStore struct{ db *database }

// RecordHeartbeat registers node as live for duration, and deletes the nodes whose heartbeat expired over 24 hours ago.
func (s *NodeStore) RecordHeartbeat(ctx context.Context, node Node, duration time.Duration) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		nowMs, err := s.db.readClockMs(c)
		if err != nil {
			return err
		}
		err = c.execStatement(`INSERT INTO nodes (id, relay, load, draining, until_ms) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (id) DO UPDATE SET relay = $2, load = $3, draining = $4, until_ms = $5`,
			node.ID, node.RelayAddress, node.Load, node.Draining, nowMs+duration.Milliseconds())
		if err != nil {
			return err
		}
		return c.execStatement(`DELETE FROM nodes WHERE until_ms < $1`, nowMs-(24*time.Hour).Milliseconds())
	})
}

// ListLiveNodes returns the nodes whose heartbeat has not expired, by ascending Load.
func (s *NodeStore) ListLiveNodes(ctx context.Context) ([]Node, error) {
	getScanTargets := func(n *Node) []any {
		return []any{&n.ID, &n.RelayAddress, &n.Load, &n.Draining}
	}
	return queryList(s.db.newReadConn(ctx), getScanTargets,
		`SELECT id, relay, load, draining FROM nodes WHERE until_ms > (`+s.db.dialect.clockQuery+`) ORDER BY load, id`)
}

// RemoveNode deregisters node id. A node calls it at shutdown.
func (s *NodeStore) RemoveNode(ctx context.Context, id string) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		return c.execStatement(`DELETE FROM nodes WHERE id = $1`, id)
	})
}
