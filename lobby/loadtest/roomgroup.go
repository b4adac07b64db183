package loadtest

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"infection/game"
)

// roomGroup is the clients that share a room.
type roomGroup struct {
	mode         game.Mode
	capacity     int
	host         *client      // the client that creates the room; nil if each member enters it independently
	entryCommand string       // the SSH command of the host or, without a host, of every member
	pendingCount atomic.Int32 // the number of members that have neither joined nor failed

	publishOnce sync.Once
	published   chan struct{} // closed once joinCommand and hostErr are set
	joinCommand string        // the SSH command of the members other than the host
	hostErr     error
}

// newRoomGroup returns an empty group for the room at roomIndex, which selects its mode from c.Modes.
func (c *Command) newRoomGroup(roomIndex int, seed uint64) *roomGroup {
	mode := c.Modes[roomIndex%len(c.Modes)]
	info := mode.Info()
	g := &roomGroup{mode: mode, capacity: min(2*c.PlayersPerSide, info.MaxPlayers), published: make(chan struct{})}
	switch {
	case c.Resume:
	case info.IsPractice:
		g.entryCommand = fmt.Sprintf("sandbox s%d-%d", seed%1000, roomIndex)
	case info.AllowsDropIn:
		g.entryCommand = "play " + string(mode)
	case info.HasSides:
		g.entryCommand = fmt.Sprintf("host %s --size %d", mode, c.PlayersPerSide)
	default:
		g.entryCommand = fmt.Sprintf("host %s --size %d", mode, g.capacity)
	}
	return g
}

// addMember adds c to the group. If needsHost, the first member becomes the host.
func (g *roomGroup) addMember(c *client, needsHost bool) {
	if g.pendingCount.Add(1) == 1 && needsHost {
		g.host = c
	}
	c.group = g
}

// publishJoinCommand makes waitForSSHCommand return joinCommand and hostErr. Calls after the first have no effect.
func (g *roomGroup) publishJoinCommand(joinCommand string, hostErr error) {
	g.publishOnce.Do(func() {
		g.joinCommand = joinCommand
		g.hostErr = hostErr
		close(g.published)
	})
}

// waitForSSHCommand returns c's SSH command. If another client is the host, it blocks until publishJoinCommand.
func (g *roomGroup) waitForSSHCommand(ctx context.Context, c *client) (string, error) {
	if g.host == nil || g.host == c {
		return g.entryCommand, nil
	}
	select {
	case <-g.published:
		return g.joinCommand, g.hostErr
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
