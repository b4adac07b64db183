package sim

import "infection/game"

// modeHooks is the behaviour that differs between modes. An implementation holds no state: its data is in State.
//
// To add a mode, declare its name and game.ModeInfo in package game, implement these hooks in a mode_*.go file, and
// add it to newModeHooks. Most hooks can be inherited by embedding teamMode or freeForAllMode.
type modeHooks interface {
	// createWorld generates the map and the initial entities. No player has been added yet.
	createWorld(s *State, players []game.PlayerInfo)
	// initPlayer assigns the new player p a faction, and creates its body or core.
	initPlayer(s *State, p *simPlayer)
	// applyCommand applies an operation that State.applyCommand does not handle itself.
	applyCommand(s *State, p *simPlayer, c game.Command) game.RejectReason

	// updateBody runs one tick of p's body: its movement and the mode's effects on it.
	updateBody(s *State, p *simPlayer, body *simEntity)
	// updateWithoutBody runs instead of updateBody for a player who has no body and has not left.
	updateWithoutBody(s *State, p *simPlayer)

	// updateWeapon runs one tick of the weapon of p's body.
	updateWeapon(s *State, p *simPlayer, body *simEntity)
	// payShotCost charges p for one shot of a carried weapon, or returns the reason why p cannot fire.
	payShotCost(s *State, p *simPlayer) game.RejectReason
	// onProjectileHit runs when projectile hits victim, before it detonates.
	onProjectileHit(s *State, projectile, victim *simEntity)
	// onBodyDestroyed runs after source has destroyed p's body.
	onBodyDestroyed(s *State, p *simPlayer, source damageSource)

	// onTick runs once per tick, after movement, jobs, combat and withering.
	onTick(s *State)
	// updateSpectators updates the eliminated players, after onTick.
	updateSpectators(s *State)
	// updateMatchStatus updates the phase, ranking and result at the end of a tick.
	updateMatchStatus(s *State)
	// updateSight recomputes and publishes each faction's sight.
	updateSight(s *State)
}

// newModeHooks returns the hooks of m, or nil if m is not a mode.
func newModeHooks(m game.Mode) modeHooks {
	switch m {
	case game.ModeInfection:
		return infectionMode{}
	case game.ModeSandbox:
		return sandboxMode{}
	case game.ModeSurvival:
		return survivalMode{}
	case game.ModeArena:
		return arenaMode{}
	}
	return nil
}

// defaultHooks implements the optional hooks as no-ops.
type defaultHooks struct{}

func (defaultHooks) payShotCost(*State, *simPlayer) game.RejectReason { return "" }
func (defaultHooks) onProjectileHit(*State, *simEntity, *simEntity)   {}
func (defaultHooks) updateWithoutBody(*State, *simPlayer)             {}
func (defaultHooks) updateSpectators(*State)                          {}
func (defaultHooks) onTick(*State)                                    {}
