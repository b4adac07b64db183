package bot

import (
	"infection/game"
	"infection/game/rules"
)

const second = rules.Second

// skill holds the parameters that depend on a bot's level and side.
type skill struct {
	decisionInterval  game.Ticks
	targetingInterval game.Ticks // the time between searches for an enemy to attack
	purchaseInterval  game.Ticks // delay after buying a building or an upgrade
	missPercent       int        // the percentage of attacks that are aimed off target or skipped

	startDelay       game.Ticks // how much later than a top-level bot this bot starts to claim vents and to attack
	raidDelay        game.Ticks // the time from the end of startDelay to the first attack on an enemy claim
	assaultTick      game.Ticks // the earliest tick of a planned attack on the enemy's home
	maxVentCount     int        // the maximum number of claims that this bot owns
	maxTendrilCount  int        // the maximum number of tendrils in the job queue
	waveSize         int        // the number of siege units that attack together
	retreatHPPercent int        // the percentage of maximum health at or below which a human retreats
	// the probability that a virus choosing a target also considers vents nearer to an ally's core
	remoteRaidPercent int

	buysUpgrades  bool
	usesAbilities bool
	// usesTactics enables cutting tendrils, hardening flesh, surrounding buildings with flesh, and counterattacks.
	usesTactics      bool
	guardsClosedVent bool // whether a human in a team builds a gun at its vent before the vents open
}

// computeSkill returns the parameters for level, from 0 to rules.MaxBotLevel, on side.
func computeSkill(level int, side rules.Side) skill {
	const maxLevel = rules.MaxBotLevel
	// Both curves run from atMin at level 0 to atMax at the top level. The quadratic one changes fastest in the low
	// levels.
	handicap := computeHandicap(level, side)
	linear := func(atMin, atMax int) int { return atMax + (atMin-atMax)*handicap/maxLevel }
	quadratic := func(atMin, atMax int) int { return atMax + (atMin-atMax)*handicap*handicap/(maxLevel*maxLevel) }
	toTicks := func(milliseconds int) game.Ticks { return game.Ticks(milliseconds) * second / 1000 }
	s := skill{
		decisionInterval:  toTicks(linear(2000, 500)),
		targetingInterval: toTicks(linear(1500, 250)),
		purchaseInterval:  toTicks(linear(45_000, 2000)),
		missPercent:       linear(70, 0),

		// startDelay is steeper in the top 10 levels, because they differ in few other parameters.
		startDelay:        toTicks(1700*(maxLevel-level) + 1500*min(maxLevel-level, 10)),
		raidDelay:         toTicks(quadratic(240_000, 0)),
		assaultTick:       toTicks(quadratic(540_000, 250_000)),
		maxVentCount:      1 + level/8,
		maxTendrilCount:   1 + min(level/4, 3),
		waveSize:          linear(1, 4),
		retreatHPPercent:  linear(15, 40),
		remoteRaidPercent: min(level*5/2, 50),

		buysUpgrades:     level >= 5,
		usesAbilities:    level >= 8,
		usesTactics:      level >= 12,
		guardsClosedVent: level >= 20,
	}
	if side == rules.Human { // a human has one body and can die, so it needs better parameters
		s.missPercent = quadratic(70, 0)
		s.retreatHPPercent = quadratic(15, 40)
		s.purchaseInterval = s.purchaseInterval * 7 / 8
		s.maxVentCount = 1 + level/4
	}
	return s
}

// computeHandicap returns the effective number of levels between level and the top level. Slower reactions weaken a
// virus less than a human, so its upper levels are spaced further apart.
func computeHandicap(level int, side rules.Side) int {
	if side != rules.Virus || level == rules.MaxBotLevel {
		return rules.MaxBotLevel - level
	}
	const sampleStep = 5
	// a virus's handicap at levels 0, 5, ... 30; other levels are interpolated linearly
	samples := [...]int{30, 26, 22, 17, 14, 8, 0}
	i := level / sampleStep
	return samples[i] - (samples[i]-samples[i+1])*(level%sampleStep)/sampleStep
}
