package sim

import (
	"infection/game/rules"
	"infection/world"
)

// controlsCamera reports whether p's directional input moves a camera instead of a body.
func (p *simPlayer) controlsCamera() bool { return p.IsEliminated || p.CoreID != 0 }

// panCamera moves p's camera by one tick of its directional input.
func (s *State) panCamera(p *simPlayer) {
	speed := s.rules.Virus.PanSpeed.Fixed()
	offset := world.Vec{X: p.HorizontalInput.consumeTick(speed, false), Y: p.VerticalInput.consumeTick(speed, false)}
	if offset != (world.Vec{}) {
		s.moveCamera(p, p.Pos.Add(offset))
	}
}

// moveCamera moves p's camera to target, clamped to the map and, unless p is eliminated, to a maximum distance from the
// virus's flesh.
func (s *State) moveCamera(p *simPlayer, target world.Vec) {
	p.Pos = world.Box{Max: world.Pos{X: s.Map.Width, Y: s.Map.Height}.TopLeft()}.ClampPoint(target)
	maxDistance := s.rules.Virus.MaxCameraDistance.Fixed()
	nearestFlesh, ok := s.network.flesh.FindNearest(p.Pos.BlockPos(), s.Map.Width+s.Map.Height, nil)
	if ok && !p.IsEliminated && !nearestFlesh.Centre().IsWithin(p.Pos, maxDistance) {
		p.Pos = nearestFlesh.Centre().Add(p.Pos.Sub(nearestFlesh.Centre()).WithLen(maxDistance))
	}
}

// moveCameraToAlertOrCore moves p's camera to the faction's alert if that is under 20 s old and the camera is not there
// already, and otherwise to p's core.
func (s *State) moveCameraToAlertOrCore(p *simPlayer) {
	alert := s.Factions[p.Faction-1].Alert
	if alert.Tick > 0 && s.Tick < alert.Tick+20*rules.Second && p.Pos.BlockPos() != alert.Pos {
		s.moveCamera(p, alert.Pos.Centre())
	} else if core := s.findEntity(p.CoreID); core != nil {
		s.moveCamera(p, core.Pos)
	}
}
