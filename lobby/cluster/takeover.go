package cluster

import (
	"context"
	"time"

	"infection/lobby/store"
)

const (
	// After minOutageDuration without a renewal, a node takes over no room for outageGraceDuration. The database may
	// have been down for all nodes, and then the owners of the expired leases are alive and about to renew them.
	minOutageDuration   = store.LeaseDuration / 2
	outageGraceDuration = 3 * pollInterval

	// orphanedLeaseTimeout is how long a lease is kept without a running room. That state is normal while a closed room
	// stores its result; if it persists, it comes from a takeover whose response was lost.
	orphanedLeaseTimeout = 2 * store.LeaseDuration

	maxTakeoversPerPoll = 100 // limits a poll's duration, so that it cannot delay the next lease renewal for long
	quotaExhausted      = -1  // a value of takeoverState.quota: the next poll may acquire all unowned rooms
)

// takeoverState is the takeover progress that persists between polls. Only the polling goroutine uses it.
type takeoverState struct {
	graceEndsAt time.Time
	// leases left to acquire in the current takeover, or quotaExhausted; 0 if no takeover is in progress
	quota            int
	unrestoredLeases map[store.Lease]bool      // acquired leases whose rooms are not running yet
	orphanedSince    map[store.Lease]time.Time // when each lease was first seen without a running room
}

// recordRenewal updates t after a renewal. orphanedLeases are the renewed leases that have no running room.
func (t *takeoverState) recordRenewal(orphanedLeases map[string]store.Lease, sinceLastRenewal time.Duration) {
	now := time.Now()
	if sinceLastRenewal >= minOutageDuration {
		t.graceEndsAt = now.Add(outageGraceDuration)
		t.orphanedSince = nil
	}
	unrestoredLeases := map[store.Lease]bool{}
	orphanedSince := map[store.Lease]time.Time{}
	for _, lease := range orphanedLeases {
		orphanedSince[lease] = t.orphanedSince[lease]
		if orphanedSince[lease].IsZero() {
			orphanedSince[lease] = now
		}
		if t.unrestoredLeases[lease] {
			unrestoredLeases[lease] = true
		}
	}
	t.unrestoredLeases = unrestoredLeases
	t.orphanedSince = orphanedSince
}

// releaseOrphansAndTakeOverRooms releases leases that have been orphaned for orphanedLeaseTimeout. Outside the outage
// grace period it acquires this node's quota of the unowned remoteRows. It restores the acquired rooms, and reports
// whether part of the quota is left.
func (m *member) releaseOrphansAndTakeOverRooms(
	ctx context.Context, remoteRows []store.RoomEntry,
) (hasMoreWork bool, err error) {
	t := &m.takeover
	for lease, orphanedAt := range t.orphanedSince {
		if time.Since(orphanedAt) >= orphanedLeaseTimeout {
			if err := m.releaseLease(ctx, lease); err != nil {
				return false, err
			}
		}
	}
	unownedCount := 0
	for _, row := range remoteRows {
		if !row.IsLeased {
			unownedCount++
		}
	}
	m.takeoverMu.Lock()
	defer m.takeoverMu.Unlock()
	if unownedCount == 0 {
		t.quota = 0
	} else if !time.Now().Before(t.graceEndsAt) {
		hasMoreWork, err = m.acquireLeases(ctx, unownedCount)
		if err != nil {
			return false, err
		}
	}
	for lease := range t.unrestoredLeases {
		if err := m.host.RestoreRoom(ctx, lease); err != nil {
			return false, err
		}
		delete(t.unrestoredLeases, lease)
	}
	return hasMoreWork, nil
}

// acquireLeases acquires up to maxTakeoversPerPoll leases. The first quota is unownedCount divided by the number of
// active nodes; the other nodes then have one poll to acquire theirs, before this node acquires the rest.
func (m *member) acquireLeases(ctx context.Context, unownedCount int) (hasQuotaLeft bool, err error) {
	t := &m.takeover
	nodeCount := max(len(m.listActiveNodes()), 1)
	switch t.quota {
	case 0:
		t.quota = (unownedCount + nodeCount - 1) / nodeCount
	case quotaExhausted:
		t.quota = unownedCount
	}
	maxCount := min(t.quota, maxTakeoversPerPoll)
	leases, err := m.store.Leases.TakeOverRooms(ctx, m.self.ID, store.LeaseDuration, maxCount)
	for _, lease := range leases {
		t.unrestoredLeases[lease] = true
	}
	if len(leases) > 0 {
		m.log.Info("taking over rooms", "rooms", len(leases))
	}
	t.quota -= len(leases)
	if t.quota == 0 && len(leases) < unownedCount {
		t.quota = quotaExhausted
	}
	return t.quota > 0, err
}

// waitForTakeover blocks until the rooms whose leases this node is acquiring are running.
func (m *member) waitForTakeover() {
	m.takeoverMu.Lock()
	defer m.takeoverMu.Unlock()
}
