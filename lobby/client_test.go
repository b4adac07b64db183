package lobby

import (
	"testing"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/lobby/room"
)

func TestQueueCommandViewAndRoomDoNotAllocate(t *testing.T) {
	c := &Client{participant: room.NewFactory(room.Config{}).NewParticipant(nil)}
	require.Zero(t, testing.AllocsPerRun(100, func() {
		c.QueueCommand(game.Command{Op: game.OpRun})
		_ = c.View()
		_ = c.Room()
	}))
}

func TestFormatSSHTargetConvertsHostAndPort(t *testing.T) {
	for address, expected := range map[string]string{
		"example.org":      "example.org",
		"example.org:22":   "example.org",
		"[2001:db8::1]:99": "-p 99 2001:db8::1",
		"[2001:db8::1]":    "2001:db8::1",
	} {
		require.Equal(t, expected, FormatSSHTarget(address))
	}
}
