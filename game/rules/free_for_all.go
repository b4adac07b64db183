package rules

// SurvivalRules holds the parameters of the free-for-all mode with one life per player.
type SurvivalRules struct {
	Width             Count   `toml:"width"`
	WidthPerPlayer    Count   `toml:"width_a_player"`
	Height            Count   `toml:"height"`
	SurfaceRow        Count   `toml:"surface"`
	Boost             Boost   `toml:"boost"`
	ShrinkStartTick   Ticks   `toml:"closes"`  // the tick at which the ring, the safe area, starts to shrink
	ShrinkEndTick     Ticks   `toml:"closed"`  // the tick at which neutral flesh covers the whole map
	TimeLimit         Ticks   `toml:"ends"`    // the tick at which the match ends and the player with the most health wins
	RingDamageRate    Rate    `toml:"smother"` // the damage to players outside the ring
	CratesPerPlayer   Count   `toml:"crates"`  // the initial and the maximum number of crates, per player
	CrateInterval     Ticks   `toml:"crate_every"`
	CritBoost         Percent `toml:"crit"`
	CritRadius        Length  `toml:"crit_aim"` // the maximum distance of a critical hit's line from the target's centre
	AutoAimSpread     Length  `toml:"wobble"`
	RelicRevealRadius Length  `toml:"relic_glint"`
}

// NutrientTypeCount is the number of nutrient types in the arena.
const NutrientTypeCount = 3

// ArenaRules holds the parameters of the endless free-for-all mode, in which each player is a cell.
type ArenaRules struct {
	Radius         Count                    `toml:"radius"`
	NutrientMass   [NutrientTypeCount]Count `toml:"nutrient_mass"`
	MaxNutrients   [NutrientTypeCount]Count `toml:"nutrients"`
	RegrowDuration Ticks                    `toml:"regrow"` // the time in which all nutrients grow back
	StartMass      Count                    `toml:"start_mass"`
	MinMass        Count                    `toml:"least_mass"`
	// a cell's radius is this times the square root of its mass
	RadiusScale   Length `toml:"growth"`
	MaxCellRadius Length `toml:"most_size"`
	MaxSpeed      Speed  `toml:"speed"`   // the speed of the smallest cell
	MinSpeed      Speed  `toml:"slowest"` // the speed of the largest cell
	ShotBaseCost  Count  `toml:"shot_cost"`
	// the percentage of the shooter's mass that a shot costs in addition to ShotBaseCost
	ShotCostPercent Percent `toml:"shot_share"`
	HitBaseMass     Count   `toml:"bite"` // the mass that a hit transfers to the shooter
	// the percentage of the victim's mass that a hit transfers in addition to HitBaseMass
	HitMassPercent Percent `toml:"bite_share"`
	Knockback      Speed   `toml:"knock"`
	// the percentage of its mass above DecayThreshold that a cell loses per second
	DecayPercent            Percent `toml:"fade"`
	DecayThreshold          Count   `toml:"fade_over"`
	SpawnProtectionDuration Ticks   `toml:"shelter"`
}

// ComputeShotCost returns the mass that a cell of the given mass loses by firing.
func (a *ArenaRules) ComputeShotCost(mass int) int {
	return int(a.ShotBaseCost) + ApplyPercent(mass, a.ShotCostPercent)
}
