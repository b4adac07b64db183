package bot

import (
	"slices"

	"infection/game"
	"infection/world"
)

// blockedRadius is the radius, in blocks, that a blockedTarget covers.
const blockedRadius = 2

// blocklist records positions at which an action failed, so that the bot does not retry there immediately.
type blocklist struct {
	*tickContext
	entries *[]blockedTarget
}

// blockedTarget is a position that the bot avoids until ExpiryTick.
type blockedTarget struct {
	Position   world.Pos  `cbor:"At"`
	ExpiryTick game.Ticks `cbor:"Until"`
}

// blockPosition blocks position for duration, and drops the entries that have expired.
func (b *blocklist) blockPosition(position world.Pos, duration game.Ticks) {
	isExpired := func(entry blockedTarget) bool { return entry.ExpiryTick <= b.view.Tick }
	*b.entries = slices.DeleteFunc(slices.Clone(*b.entries), isExpired)
	*b.entries = append(*b.entries, blockedTarget{Position: position, ExpiryTick: b.view.Tick + duration})
}

// isBlocked reports whether position is within blockedRadius of an entry that has not expired.
func (b *blocklist) isBlocked(position world.Pos) bool {
	return slices.ContainsFunc(*b.entries, func(entry blockedTarget) bool {
		return entry.ExpiryTick > b.view.Tick && isWithin(entry.Position, position, blockedRadius)
	})
}
