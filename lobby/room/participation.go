package room

import (
	"infection/game"
	"infection/game/rules"
	"infection/lobby/progress"
)

const (
	activityIntervalTicks       = 10 * rules.Second
	minActiveIntervalsToConcede = 6 // the ActiveIntervalCount that a person who replaced a bot needs in order to concede
)

// participation measures how much of a match a person took part in, until elimination. It is part of the checkpoint.
type participation struct {
	TotalTicks          game.Ticks `cbor:"Due"`
	ConnectedTicks      game.Ticks `cbor:"Present"`
	MissedTicks         game.Ticks `cbor:"Missed"`    // the ticks that ran before the person joined the match
	ActiveIntervalCount int        `cbor:"Active"`    // the number of activityIntervalTicks periods with input
	LastActiveInterval  int        `cbor:"Stretch"`   // the 1-based index of the last period with input; 0 if none
	StandInTicks        game.Ticks `cbor:"StandIn"`   // the ticks that a bot played while the person was absent
	IsLatecomer         bool       `cbor:"DroppedIn"` // the person replaced a bot in the running match
}

func (p *participation) recordTick(isConnected, hasStandIn, isActive bool) {
	if hasStandIn {
		p.StandInTicks++
	}
	if interval := int(p.TotalTicks/activityIntervalTicks) + 1; isActive && interval != p.LastActiveInterval {
		p.ActiveIntervalCount++
		p.LastActiveInterval = interval
	}
	p.TotalTicks++
	if isConnected {
		p.ConnectedTicks++
	}
}

// canConcede reports false for a latecomer with fewer than minActiveIntervalsToConcede active intervals, who could
// otherwise join only to end the match.
func (p *participation) canConcede() bool {
	return !p.IsLatecomer || p.ActiveIntervalCount >= minActiveIntervalsToConcede
}

// copyToResultLine sets the fields of line that describe participation.
func (p *participation) copyToResultLine(line *progress.Player) {
	totalTicks := max(p.TotalTicks, 1)
	intervalCount := int((totalTicks + activityIntervalTicks - 1) / activityIntervalTicks)
	line.PresentPercent = int(100 * p.ConnectedTicks / totalTicks)
	line.ActivePercent = 100 * p.ActiveIntervalCount / intervalCount
	line.Late = 2*p.MissedTicks >= totalTicks
	line.DropIn = p.IsLatecomer || p.MissedTicks > 0
	line.StandInDuration = p.StandInTicks.Duration()
	line.MissedDuration = (p.MissedTicks + p.StandInTicks).Duration()
}
