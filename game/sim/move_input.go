package sim

import (
	"infection/game"
	"infection/world"
)

// axisInput is a held direction on one axis. The simulation counts down its duration, so that a key tap moves an exact
// distance even on a terminal that reports no key releases.
type axisInput struct {
	Direction int8 `cbor:"Dir"`
	IsTimed   bool `cbor:"Timed"`
	// if true, the input stays active after Remaining reaches 0, until the body lands
	LastsWhileAirborne bool  `cbor:"Carry"`
	Remaining          int32 `cbor:"Left"` // the time until the input ends, in subticks (see subticksPerTick)
}

// subticksPerTick is the resolution of axisInput.Remaining. One millisecond is 3 subticks.
const subticksPerTick = 100

func newAxisInput(c game.Command) axisInput {
	return axisInput{
		Direction:          int8(world.Sign(int(c.Direction))),
		IsTimed:            c.DurationMs > 0 || c.On,
		LastsWhileAirborne: c.On,
		Remaining:          int32(c.DurationMs) * 3,
	}
}

// consumeTick counts down one tick of the input, and returns the signed distance that it moves at speed in that tick.
func (in *axisInput) consumeTick(speed world.Fixed, isAirborne bool) world.Fixed {
	distance := speed * world.Fixed(in.Direction)
	if !in.IsTimed {
		return distance
	}
	subticks := min(in.Remaining, subticksPerTick)
	in.Remaining -= subticks
	if in.LastsWhileAirborne && isAirborne {
		return distance
	}
	if in.Remaining == 0 {
		*in = axisInput{}
	}
	return distance.Scale(int(subticks), subticksPerTick)
}

func (s *State) updateBodiesAndCameras() {
	for _, p := range s.Players {
		if body := s.findEntity(p.BodyID); body != nil {
			s.mode.updateBody(s, p, body)
			p.Pos = body.Pos
		} else if !p.HasLeft {
			s.mode.updateWithoutBody(s, p)
		}
	}
}
