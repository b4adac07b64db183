package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/physics"
)

// defaultBeamDuration is how long the beam fires for a command without a duration. It exceeds the longest initial delay
// of a keyboard's auto-repeat.
const defaultBeamDuration = rules.Second * 7 / 10

// startBeam aims p's beam at c.Pos for c.DurationMs, or for defaultBeamDuration if that is 0. A returned reason is only
// a warning for the player: the beam is started regardless.
func (s *State) startBeam(p *simPlayer, c game.Command) game.RejectReason {
	p.FireTarget = c.Pos.Centre()
	p.FireUntil = s.Tick + defaultBeamDuration
	if c.DurationMs > 0 {
		p.FireUntil = s.Tick + game.Ticks(c.DurationMs)*rules.Second/1000 + 1
	}
	isEnemyHome := func(e *simEntity) bool { return e.isHome() && e.Faction != p.Faction }
	if s.IsTruce && s.findNearestEntity(p.FireTarget, 0, isEnemyHome) != nil {
		return game.RejectCoreProtected
	}
	return p.CheckCost(rules.Resources{Energy: s.rules.Beam.EnergyDrain.PerTick()})
}

// updateBeam aims p's beam, manually or automatically, and fires it for one tick if p can pay.
func (s *State) updateBeam(p *simPlayer, body *simEntity) {
	beam := &s.rules.Beam
	body.setFlag(game.FlagFiring, false)
	if s.Tick < p.FireUntil {
		s.aimAtCursor(body, p.FireTarget, beam.Range.Fixed())
	} else if !p.AutoBeam || body.HasFlag(game.FlagImmune) || !s.trackTarget(body, beam.Range.Fixed(), true) {
		return
	}
	if p.payCost(rules.Resources{Energy: beam.EnergyDrain.PerTick()}) == "" {
		body.ImmuneUntil = 0
		s.applyBeamDamage(body, rules.MultiplyByBoost(beam.DamageRate.PerTick(), p.boost.BeamDamage))
	}
}

// aimAtCursor sets body's target to the mobile enemy near cursor or the flesh at cursor, if it can be hit. Otherwise it
// targets the first solid block in that direction, if that is damageable.
func (s *State) aimAtCursor(body *simEntity, cursor world.Vec, maxRange world.Fixed) {
	const tolerance = world.One * 3 / 2 // the cursor moves in whole blocks, and cannot track a unit exactly
	isMobileEnemy := func(e *simEntity) bool { return !e.def.IsStationary() && s.isVulnerable(e, body.Faction) }
	if enemy := s.findNearestEntity(cursor, tolerance, isMobileEnemy); enemy != nil {
		body.Target = attackTarget{Entity: enemy.ID}
		if s.aimAtTarget(body, maxRange) {
			return
		}
	}
	body.Target = attackTarget{Block: cursor.BlockPos(), IsBlock: true}
	if s.aimAtTarget(body, maxRange) {
		return
	}
	limit := body.Pos.Add(cursor.Sub(body.Pos).WithLen(maxRange))
	end, block, isHit := physics.CastRay(&s.Map.Map, world.SolidKinds, body.Pos, limit)
	body.Aim = end
	body.Target = attackTarget{}
	if isHit && s.canDamageBlock(block, body.Faction) {
		body.Target = attackTarget{Block: block, IsBlock: true}
	}
}
