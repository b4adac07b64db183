package sim

import (
	"maps"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// eventRetention is how long an event stays in Snapshots, so that a viewer may skip frames.
const eventRetention = 2 * rules.Second

// emitEvent appends event with the current tick. Existing elements of s.Events must not change, because Snapshots share
// them.
func (s *State) emitEvent(event game.Event) {
	event.Tick = s.Tick
	s.Events = append(s.Events, event)
}

// expireEventsAndScorches drops events older than eventRetention and, once per second, expired ScorchedUntil entries.
func (s *State) expireEventsAndScorches() {
	for len(s.Events) > 0 && s.Events[0].Tick+eventRetention < s.Tick {
		s.Events = s.Events[1:]
	}
	if s.isPeriodicTick(rules.Second, 0) {
		maps.DeleteFunc(s.ScorchedUntil, func(_ world.Pos, until game.Ticks) bool { return until <= s.Tick })
	}
}

// raiseAlert sets faction f's Alert, with a rate limit. The minimum interval is 8 s within 12 blocks of the previous
// alert, and 2 s farther away or if only the new alert is a cut.
func (s *State) raiseAlert(f game.Faction, alert game.Alert) {
	const nearDistance, nearInterval = 12, 8 * rules.Second
	if f == game.FactionNeutral {
		return
	}
	previous := &s.Factions[f-1].Alert
	interval := nearInterval / 4
	if previous.Pos.DistanceSquared(alert.Pos) <= nearDistance*nearDistance && (previous.IsCut || !alert.IsCut) {
		interval = nearInterval
	}
	if previous.Tick == 0 || s.Tick >= previous.Tick+interval {
		alert.Tick = s.Tick
		*previous = alert
	}
}
