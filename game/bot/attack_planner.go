package bot

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

const (
	objectiveDuration   = 30 * second // how long an enemy claim stays the objective; a home stays twice as long
	objectiveRetryDelay = 10 * second // the delay before the next search, after one that found no objective
	waveGracePeriod     = 30 * second // how long a launched wave (a group of siege units) keeps an expired objective
	waveAssemblyTimeout = 40 * second
)

// attackPlanner chooses what to attack, groups siege units into waves, and sets the rally flag that units follow.
type attackPlanner struct {
	*tickContext
	perception *perception
	inventory  *inventory

	state *attackState
}

// attackState is the current objective and the progress of the wave of siege units.
type attackState struct {
	IsWaveLaunched bool       `cbor:"Marching"`
	WaveDeadline   game.Ticks `cbor:"WaveAt"` // the tick at which an incomplete wave is launched
	Objective      objective  `cbor:"Objective"`
}

// objective is an enemy vent or home to destroy. It is kept until ExpiryTick, so that waves have time to arrive.
type objective struct {
	Position   world.Pos  `cbor:"At"` // zero if there is no objective
	IsHome     bool       `cbor:"Home"`
	ExpiryTick game.Ticks `cbor:"Until"`
}

func (o objective) isSet() bool { return o.Position != world.Pos{} }

func (a *attackPlanner) isWaveLaunched() bool { return a.state.IsWaveLaunched }

func (a *attackPlanner) isTargetingHome() bool { return a.state.Objective.IsHome }

// updateObjective chooses a new objective if the current one is destroyed or has expired, and returns its position.
// There is no target at level 0, with StyleTurtle, or before skill.startDelay plus skill.raidDelay.
func (a *attackPlanner) updateObjective() (target world.Pos, hasTarget bool) {
	now := a.view.Tick
	if a.level == 0 || a.style == StyleTurtle || now < a.skill.startDelay+a.skill.raidDelay {
		return world.Pos{}, false
	}
	enemyHome, isHomeKnown := a.perception.pruneAndFindNearestEnemyHome()
	current := &a.state.Objective
	var exists bool
	if current.IsHome {
		exists = isHomeKnown && current.Position == enemyHome
	} else {
		exists = slices.ContainsFunc(a.view.Vents, func(vent game.Vent) bool {
			return vent.Pos == current.Position && a.perception.isEnemyVent(vent)
		})
	}
	isExpired := now >= current.ExpiryTick+waveGracePeriod || now >= current.ExpiryTick && !a.state.IsWaveLaunched
	if current.isSet() && !exists || isExpired {
		if isHomeKnown && a.view.Mode.Info().HasAssault && a.shouldAttackHome() {
			*current = objective{Position: enemyHome, IsHome: true, ExpiryTick: now + 2*objectiveDuration}
		} else {
			*current = a.chooseVentObjective()
		}
	}
	return current.Position, current.isSet()
}

// shouldAttackHome reports whether to attack the enemy's home instead of its claims: from skill.assaultTick if the side
// is not behind in vents and life combined, as a counterattack, from 90 s before the collapse, or with StyleRush.
func (a *attackPlanner) shouldAttackHome() bool {
	now := a.view.Tick
	ownTeam := a.view.Team(a.self.Faction)
	enemyTeam := a.view.Team(game.FactionOf(a.self.Side.Opponent()))
	// Each 10% of lead in life counts as one vent. A bonus in every odd minute makes a team's bots attack together.
	lifeLead := ownTeam.ComputeLifePercent() - enemyTeam.ComputeLifePercent()
	lead := ownTeam.VentCount - enemyTeam.VentCount + int(lifeLead/(rules.HundredPercent/10))
	if _, teamSize := a.perception.computeTeamIndexAndSize(); teamSize > 1 && now/(60*second)%2 == 1 {
		lead += 3
	}
	isAssaultDue := now >= a.skill.assaultTick && lead >= 0
	// An enemy who owns no vent but has damaged a home has probably left its own home undefended.
	isCounterattackDue := enemyTeam.VentCount == 0 && a.skill.usesTactics &&
		slices.ContainsFunc(a.perception.teamHomes, func(home *game.Entity) bool { return home.DamagedAt > 0 })
	isCollapseNear := now >= a.view.Rules.Clock.CollapseStartTick-90*second
	return isAssaultDue || isCounterattackDue || isCollapseNear || a.style == StyleRush
}

// chooseVentObjective returns the eligible enemy vent nearest to an origin: the team's spawner nearest to home, or else
// home. No vent is eligible with StyleRush, and a virus may skip those nearer to an ally's core. If none is eligible,
// the result has only an ExpiryTick.
func (a *attackPlanner) chooseVentObjective() objective {
	p := a.perception
	origin := p.locateHome()
	if spawner := findNearest(p.team[itemSpawner], origin, unlimitedRadius, nil); spawner != nil {
		origin = spawner.Pos.BlockPos()
	}
	allowsRemoteVents := a.self.Side == rules.Human || a.sampleBool(a.skill.remoteRaidPercent)
	best := objective{ExpiryTick: a.view.Tick + objectiveRetryDelay}
	for _, vent := range a.view.Vents {
		isCandidate := p.isEnemyVent(vent) && a.style != StyleRush && (allowsRemoteVents || p.isOwnCoreNearest(vent.Pos))
		if isCandidate && (!best.isSet() || vent.Pos.DistanceSquared(origin) < best.Position.DistanceSquared(origin)) {
			best = objective{Position: vent.Pos, ExpiryTick: a.view.Tick + objectiveDuration}
		}
	}
	return best
}

// resumeSpawnersAndUpdateWave resumes paused spawners, and reports whether a wave is launched. Given a target and ready
// units, it launches one that is complete, cannot grow, has timed out or has taken damage. Without either, it resets
// the wave.
func (a *attackPlanner) resumeSpawnersAndUpdateWave(hasTarget bool) bool {
	p := a.perception
	pendingCount := 0
	for _, spawner := range p.own[itemSpawner] {
		pendingCount += int(spawner.PendingOrders)
		if spawner.HasFlag(game.FlagPaused) {
			a.sendCommand(game.Command{Op: game.OpToggleSpawner, Pos: spawner.Pos.BlockPos()})
		}
	}
	readyCount := len(p.own[itemSiegeUnit])
	if a.self.Side == rules.Virus { // 3 small units count as one siege unit
		readyCount += p.ownSmallUnitCount / 3
	}
	if readyCount == 0 || !hasTarget {
		a.state.IsWaveLaunched = false
		a.state.WaveDeadline = a.view.Tick + waveAssemblyTimeout
		return false
	}
	isAtCapacity := pendingCount == 0 && a.inventory.countFreeSiegeSlots() <= 0
	isDamaged := slices.ContainsFunc(p.own[itemSiegeUnit], func(unit *game.Entity) bool { return unit.HP < unit.MaxHP })
	if readyCount >= a.skill.waveSize || isAtCapacity || a.view.Tick >= a.state.WaveDeadline || isDamaged {
		a.state.IsWaveLaunched = true
	}
	return a.state.IsWaveLaunched
}

// setRallyFlag sets the rally flag at position, unless it is already within tolerance blocks of it.
func (a *attackPlanner) setRallyFlag(position world.Pos, tolerance int) {
	if !a.self.HasRallyFlag || !isWithin(a.self.RallyFlag, position, tolerance) {
		a.sendCommand(game.Command{Op: game.OpSetRallyFlag, Pos: position})
	}
}

// removeRallyFlag removes the rally flag, if there is one. OpSetRallyFlag at the flag's own position does that.
func (a *attackPlanner) removeRallyFlag() {
	if a.self.HasRallyFlag {
		a.sendCommand(game.Command{Op: game.OpSetRallyFlag, Pos: a.self.RallyFlag})
	}
}
