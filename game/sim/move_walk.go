package sim

import (
	"cmp"

	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/physics"
)

// movementState holds a body's vertical speed and the timers that make its controls tolerant of input timing.
type movementState struct {
	FallSpeed    world.Fixed `cbor:"Fall"`       // the body's vertical speed; positive is downwards
	JumpUntil    game.Ticks  `cbor:"JumpUntil"`  // the tick until which a requested jump stays pending
	CoyoteUntil  game.Ticks  `cbor:"LedgeUntil"` // the last tick at which the body may still jump after leaving the ground
	ClingUntil   game.Ticks  `cbor:"ClingUntil"` // the body holds a wall without input until this tick
	WallSide     int8        `cbor:"Wall"`       // the side of the climbed wall: -1 left, 1 right
	PushDuration game.Ticks  `cbor:"Pushed"`     // how long the body has pushed against a block
}

// climbReach is the maximum gap between a body and a wall that it climbs.
const climbReach = world.One * 3 / 10

// collidesAtOffset reports whether body would overlap a solid block if moved by offset.
func (s *State) collidesAtOffset(body *simEntity, offset world.Vec) bool {
	return physics.OverlapsSolid(&s.Map.Map, world.SolidKinds, body.Box().Translate(offset))
}

// moveHumanBody applies one tick of p's input, gravity and knockback to body, and digs where the input pushes into the
// ground.
func (s *State) moveHumanBody(p *simPlayer, body *simEntity) {
	humanRules := &s.rules.Human
	movement := &p.Movement
	speedBoost := s.findBonusBoost(p, rules.BonusSpeed)
	speed := rules.MultiplyByBoost(s.applySlowdown(body, humanRules.RunSpeed.Fixed()), speedBoost)
	isCoasting := p.HorizontalInput.LastsWhileAirborne && p.HorizontalInput.Remaining == 0
	inputX := p.HorizontalInput.consumeTick(speed, !body.HasFlag(game.FlagGrounded) || s.Tick <= movement.JumpUntil)
	inputY := world.Sign(p.VerticalInput.consumeTick(world.One, false))
	body.setFacing(inputX)

	s.updateJumpAndClimb(p, body, inputY)
	dx := inputX + body.Knockback.X
	body.Knockback.X = body.Knockback.X * 4 / 5
	if inputX == 0 && (inputY > 0 || inputY < 0 && s.isUnderLedge(body)) {
		dx += min(max(body.Pos.BlockPos().Centre().X-body.Pos.X, -speed), speed)
	}
	previousPos := body.Pos
	velocity := world.Vec{X: dx, Y: movement.FallSpeed}
	displacement, collision := physics.MoveBox(&s.Map.Map, world.SolidKinds, body.Box(), velocity)
	body.Pos = body.Pos.Add(displacement)
	body.setFlag(game.FlagGrounded, collision.Y > 0)
	if collision.Y != 0 {
		movement.FallSpeed = 0
	}
	if body.HasFlag(game.FlagGrounded) {
		movement.CoyoteUntil = s.Tick + humanRules.CoyoteTime
	}
	isBlocked := collision.X != 0 && inputX != 0 && body.HasFlag(game.FlagGrounded|game.FlagClimbing) &&
		!s.tryStepUp(body, dx-displacement.X)
	body.Vel = body.Pos.Sub(previousPos)

	first, last := body.Box().ComputeBlockRange()
	column := body.Pos.BlockPos().X
	switch {
	case inputY > 0 && body.HasFlag(game.FlagGrounded):
		s.reportRejection(p,
			s.validateAndEnqueueJob(p, game.Job{Type: game.JobDig, Pos: world.Pos{X: column, Y: last.Y + 1}}))
	case isBlocked && !isCoasting && inputY >= 0:
		s.digByPushing(p, body.Box().Translate(world.Vec{X: world.Fixed(collision.X)}))
	case inputY < 0 && collision.Y < 0 && body.HasFlag(game.FlagClimbing):
		s.digByPushing(p, world.Pos{X: column, Y: first.Y - 1}.Box())
	default:
		movement.PushDuration = max(movement.PushDuration-1, 0)
	}
}

// applySlowdown returns speed, reduced if a lash has slowed e.
func (s *State) applySlowdown(e *simEntity, speed world.Fixed) world.Fixed {
	if e.HasFlag(game.FlagSlowed) {
		return rules.ApplyPercent(speed, rules.HundredPercent-s.rules.Lash.SlowPercent)
	}
	return speed
}

// updateJumpAndClimb updates p's FallSpeed and climbing state for knockback, jumping, gravity and walls. inputY is -1
// for up and 1 for down.
func (s *State) updateJumpAndClimb(p *simPlayer, body *simEntity, inputY int) {
	humanRules := &s.rules.Human
	movement := &p.Movement
	gravity := humanRules.Gravity.Fixed()
	climbSpeed := s.applySlowdown(body, humanRules.ClimbSpeed.Fixed())
	if body.Knockback.Y != 0 {
		movement.FallSpeed = body.Knockback.Y
		movement.ClingUntil = 0
		body.Knockback.Y = 0
	}
	if (s.Tick <= movement.JumpUntil || inputY < 0) && s.Tick <= movement.CoyoteUntil {
		movement.FallSpeed = -world.Fixed(world.Sqrt(2*int64(gravity)*int64(humanRules.JumpHeight))) - gravity/2
		movement.JumpUntil = 0
		movement.CoyoteUntil = 0
		movement.ClingUntil = 0
	}
	movement.FallSpeed = min(movement.FallSpeed+gravity, humanRules.MaxFallSpeed.Fixed())

	wallSide := int8(0)
	if inputY < 0 || inputY == 0 && s.Tick < movement.ClingUntil {
		wallSide = s.findWallSide(body)
	}
	switch {
	case wallSide == 0 && inputY < 0 && body.HasFlag(game.FlagClimbing) && p.HorizontalInput.Direction == 0:
		// The body has reached the top of the wall: move it up and onto the ledge.
		p.HorizontalInput = axisInput{Direction: movement.WallSide, IsTimed: true, Remaining: 3 * subticksPerTick}
		movement.FallSpeed = -2 * climbSpeed
	// do not climb without a wall, or while a jump rises faster than climbSpeed
	case wallSide == 0 || movement.FallSpeed < -climbSpeed:
		wallSide = 0
	case inputY < 0:
		movement.FallSpeed = -climbSpeed
		movement.WallSide = wallSide
		movement.ClingUntil = s.Tick + humanRules.ClingDuration
	default:
		movement.FallSpeed = 0
	}
	body.setFlag(game.FlagClimbing, wallSide != 0)
}

// findWallSide returns -1 or 1 for a wall within climbReach of body, preferring the side that it faces, or 0 if there
// is none.
func (s *State) findWallSide(body *simEntity) int8 {
	for _, side := range [...]int8{body.Facing, -body.Facing} {
		if s.collidesAtOffset(body, world.Vec{X: climbReach * world.Fixed(side)}) {
			return side
		}
	}
	return 0
}

// isUnderLedge reports whether body is blocked above, but would not be if it were centred in its column.
func (s *State) isUnderLedge(body *simEntity) bool {
	up := world.Vec{Y: -world.One / 2}
	upFromCentre := world.Vec{X: body.Pos.BlockPos().Centre().X - body.Pos.X, Y: up.Y}
	return s.collidesAtOffset(body, up) && !s.collidesAtOffset(body, upFromCentre)
}

// tryStepUp lifts body onto a step of at most one block and moves it horizontally by remainingX. It reports whether
// there was space to do so.
func (s *State) tryStepUp(body *simEntity, remainingX world.Fixed) bool {
	_, last := body.Box().ComputeBlockRange()
	lift := last.TopLeft().Y - body.Box().Max.Y
	ontoStep := world.Vec{X: world.Fixed(world.Sign(remainingX)), Y: lift}
	if s.collidesAtOffset(body, world.Vec{Y: lift}) || s.collidesAtOffset(body, ontoStep) {
		return false
	}
	body.Pos.Y += lift
	displacement, _ := physics.MoveBox(&s.Map.Map, world.SolidKinds, body.Box(), world.Vec{X: remainingX})
	body.Pos = body.Pos.Add(displacement)
	return true
}

// digByPushing queues dig jobs for the natural ground in box once p has pushed against it for PushToDigDelay. It stops
// if paying twice a block's cost would leave less than EnergyReserve.
func (s *State) digByPushing(p *simPlayer, box world.Box) {
	if p.Movement.PushDuration < s.rules.Human.PushToDigDelay {
		p.Movement.PushDuration++
		return
	}
	for pos := range box.Blocks {
		kind := s.Map.At(pos).Kind
		if !world.GroundKinds.Has(kind) || p.hasJob(game.JobDig, pos) {
			continue
		}
		if p.Resources.Energy-2*s.rules.BlockDef(kind).DigEnergyCost < s.rules.Economy.EnergyReserve {
			s.reportRejection(p, game.RejectNeedsEnergy)
			return
		}
		s.reportRejection(p, s.validateAndEnqueueJob(p, game.Job{Type: game.JobDig, Pos: pos}))
	}
}

// applyBodyContactDamage damages body and knocks it back if it overlaps a spike or touches flesh that is not
// disconnected, at most once per ContactDamageInterval.
func (s *State) applyBodyContactDamage(body *simEntity) {
	if s.Tick < body.NextContactDamageAt {
		return
	}
	for pos := range body.Box().Expand(world.One / 32).Blocks {
		b := s.Map.At(pos)
		blockDef := s.rules.BlockDef(world.Flesh)
		pushDirection := body.Pos.Sub(pos.Centre())
		switch {
		case b.Kind == world.Spike && pos.Box().Expand(-world.One/4).Overlaps(body.Box()):
			// Always push sideways; otherwise a body without input would land on the spike repeatedly until it died.
			sideways := cmp.Or(world.Sign(pushDirection.X), -int(body.Facing))
			blockDef = s.rules.BlockDef(world.Spike)
			pushDirection = world.Vec{X: world.FromBlocks(sideways) * 2 / 3, Y: -world.One}
		case !world.LivingKinds.Has(b.Kind) || b.Disconnected:
			continue
		}
		body.NextContactDamageAt = s.Tick + blockDef.ContactDamageInterval
		body.Knockback = pushDirection.WithLen(blockDef.Knockback.Fixed())
		source := damageSource{Player: game.PlayerID(b.Owner), Faction: s.resolveBlockFaction(b)}
		s.damageEntity(body, blockDef.ContactDamage, source)
		return
	}
}
