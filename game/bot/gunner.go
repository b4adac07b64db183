package bot

import (
	"infection/game"
	"infection/game/rules"
)

// gunner aims the projectile weapons of the free-for-all modes.
type gunner struct {
	*tickContext
	scheduler *scheduler

	hasGravity bool // if set, aiming ignores the target's vertical velocity, which gravity changes
}

// fireAt fires weapon from body at target's predicted position, with a random aim error. The predicted displacement is
// scaled by the bot's level. Firing lasts until the next target selection, and at most 0.5 s.
func (g *gunner) fireAt(body, target *game.Entity, weapon *rules.Gear) {
	flightTicks := int(target.Pos.Sub(body.Pos).Len() / weapon.Projectile.Movement.Speed.Fixed())
	lead := target.Vel.Scale(flightTicks*g.level, rules.MaxBotLevel)
	if g.hasGravity {
		lead.Y = 0
	}
	aim := g.applyAimError(target.Pos.Add(lead).BlockPos())
	duration := min(g.scheduler.computeTicksUntilTargeting(), second/2)
	g.sendCommand(game.Command{Op: game.OpFire, Pos: aim, DurationMs: uint16(duration * 1000 / second)})
}
