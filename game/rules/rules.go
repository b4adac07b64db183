// Package rules holds the configurable numbers and content definitions of the game, parsed from an embedded TOML file
// and optional overrides. A Rules value is immutable once loaded.
package rules

import "infection/world"

// MaxBotLevel is the highest bot level, and the number of ladder levels. Level 0 is the tutorial's opponent.
const MaxBotLevel = 30

// Rules is the parsed rules file. Each field's `toml` tag is its key in rules.toml, which documents the values.
type Rules struct {
	Map      MapRules              `toml:"map"`
	Sandbox  MapRules              `toml:"sandbox"`
	Sight    SightRules            `toml:"sight"`
	Economy  EconomyRules          `toml:"economy"`
	Human    HumanRules            `toml:"human"`
	Beam     BeamRules             `toml:"beam"`
	Virus    VirusRules            `toml:"virus"`
	Lash     LashRules             `toml:"lash"`
	Home     HomeRules             `toml:"base"`
	Clock    ClockRules            `toml:"clock"`
	Survival SurvivalRules         `toml:"survival"`
	Arena    ArenaRules            `toml:"arena"`
	Blocks   map[string]*BlockDef  `toml:"blocks"`
	Entities map[string]*EntityDef `toml:"things"`
	Classes  map[string]*Class     `toml:"classes"`
	Upgrades map[string]*Upgrade   `toml:"upgrades"`

	index
}

// MapRules holds the dimensions of a generated map and the positions of its landmarks, in blocks.
type MapRules struct {
	Width           Count    `toml:"width"`
	WidthPerPlayer  Count    `toml:"width_a_player"` // extra width for each player of the larger team beyond the first
	Height          Count    `toml:"height"`
	SurfaceRow      Count    `toml:"surface"`
	VentCounts      [3]Count `toml:"vents"` // the number of vents for team sizes up to 2, up to 5, and above
	VentRowRange    [2]Count `toml:"vent_rows"`
	CoreRowRange    [2]Count `toml:"core_rows"`
	MinCoreDistance Count    `toml:"core_gap"`
}

// SightRules holds what a faction sees, and what it knows from the start of a match.
type SightRules struct {
	Radius           Length `toml:"radius"`
	KnownTopsoilRows Count  `toml:"topsoil"`
	KnownVentRadius  Length `toml:"vent"`
}

// Resources is an amount of each resource: a price, or a player's balance.
type Resources struct {
	Energy Amount `cbor:"Energy" toml:"energy"`
	Stone  Amount `cbor:"Stone" toml:"stone"`
	Iron   Amount `cbor:"Iron" toml:"iron"`
}

// ApplyDiscount returns r with DivideByBoost applied to each resource, rounded down to whole points.
func (r Resources) ApplyDiscount(discount Percent) Resources {
	applyDiscount := func(a Amount) Amount { return DivideByBoost(a, discount) / OnePoint * OnePoint }
	return Resources{applyDiscount(r.Energy), applyDiscount(r.Stone), applyDiscount(r.Iron)}
}

// Income is the amount of each resource that a player gains per tick.
type Income struct {
	Energy Rate `toml:"energy"`
	Stone  Rate `toml:"stone"`
	Iron   Rate `toml:"iron"`
}

// EconomyRules holds each player's resource and worker limits and income.
type EconomyRules struct {
	StartResources Resources `toml:"start"`
	MaxResources   Resources `toml:"most"`
	BaseIncome     Income    `toml:"income"`
	// the extra income with all vents, scaled by the fraction of the vents that the side owns
	AllVentsIncome Income `toml:"all_vents"`
	StartWorkers   Count  `toml:"workers"`
	MaxWorkers     Count  `toml:"most_workers"`
	MaxJobs        Count  `toml:"most_jobs"`
	EnergyReserve  Amount `toml:"reserve"` // energy that weapons, auras and automatic digging do not spend
	// spawners produce small units only while their owner has more energy than this
	UnitEnergyReserve  Amount  `toml:"unit_reserve"`
	RefundPercent      Percent `toml:"refund"`
	ComebackThreshold  Percent `toml:"comeback_gap"` // the life deficit from which a side gets ComebackEnergyRate
	ComebackEnergyRate Rate    `toml:"comeback"`
}

// HumanRules holds the parameters of a human's movement, digging and respawning.
type HumanRules struct {
	RunSpeed           Speed        `toml:"run"`
	ClimbSpeed         Speed        `toml:"climb"`
	MaxFallSpeed       Speed        `toml:"fall"`
	Gravity            Acceleration `toml:"gravity"`
	JumpHeight         Length       `toml:"jump"`
	Reach              Length       `toml:"reach"`
	CoyoteTime         Ticks        `toml:"coyote"` // how long after leaving a ledge a jump still works
	ClingDuration      Ticks        `toml:"cling"`
	JumpBufferDuration Ticks        `toml:"jump_buffer"`
	PushToDigDelay     Ticks        `toml:"push"`
	RecallDelay        Ticks        `toml:"recall"`
	RespawnDelay       Ticks        `toml:"respawn"`
	// added to RespawnDelay for each death within RespawnPenaltyWindow
	RespawnDelayPerDeath Ticks `toml:"respawn_more"`
	MaxRespawnDelay      Ticks `toml:"respawn_most"`
	RespawnPenaltyWindow Ticks `toml:"respawn_memory"`
	ImmunityDuration     Ticks `toml:"immunity"`
	// DeathPenalty is the percentage of its maximum life that the Lander loses when a human dies, before division by
	// the number of humans.
	DeathPenalty      Percent `toml:"death_cost"`
	DeathPenaltyFloor Percent `toml:"death_floor"` // deaths never reduce the Lander's life below this
}

// BeamRules holds the parameters of the human's weapon.
type BeamRules struct {
	Range          Length `toml:"range"`
	DamageRate     Rate   `toml:"damage"`
	EnergyDrain    Rate   `toml:"draw"`
	ScorchDuration Ticks  `toml:"scorch"` // how long a burnt block cannot regrow
}

// VirusRules holds the parameters of the virus's camera and of the growth and withering of flesh.
type VirusRules struct {
	PanSpeed            Speed     `toml:"pan"`
	MaxCameraDistance   Length    `toml:"roam"`
	MaxSupportDistance  Length    `toml:"span"` // the maximum distance from terrain at which flesh grows through air
	MaxFlesh            Count     `toml:"most_flesh"`
	GrowCost            Resources `toml:"grow"`
	WitherDelay         Ticks     `toml:"wither_after"`
	WitherDelayPerBlock Ticks     `toml:"wither_step"`
	// the damage that a human building takes from each flesh block that touches it
	ContactDamageRate Rate  `toml:"eat"`
	MaxContactBlocks  Count `toml:"eat_blocks"`
}

// LashRules holds the parameters of the virus's weapon.
type LashRules struct {
	Range           Length  `toml:"range"`
	AimRadius       Length  `toml:"aim"`
	WarningDuration Ticks   `toml:"warning"`
	Cooldown        Ticks   `toml:"cooldown"`
	SlowDuration    Ticks   `toml:"lasts"`
	Damage          Amount  `toml:"damage"`
	EnergyCost      Amount  `toml:"energy"`
	SlowPercent     Percent `toml:"slow"`
}

// HomeRules holds the parameters that the Lander and the cores share.
type HomeRules struct {
	// the shield's capacity, as a percentage of the home's maximum life
	ShieldPercent Percent `toml:"shield"`
	// the time without damage after which the shield starts to recharge
	ShieldRechargeDelay    Ticks  `toml:"shield_after"`
	ShieldRechargeDuration Ticks  `toml:"shield_time"`
	PulseDamage            Amount `toml:"pulse"`
	PulseInterval          Ticks  `toml:"pulse_every"`
	PulseRadius            Length `toml:"pulse_radius"`
	NoBuildRadius          Length `toml:"no_buildings"`
	NoWallRadius           Length `toml:"no_walls"`
	VentNoWallRadius       Length `toml:"vent_no_walls"`
}

// ClockRules holds the tick at which each phase of a match starts or ends.
type ClockRules struct {
	VentsOpenTick    Ticks `toml:"vents"`
	TruceEndTick     Ticks `toml:"truce"`
	ConcedeStartTick Ticks `toml:"concede"`
	CoreRevealTick   Ticks `toml:"cores"`
	DrainStartTick   Ticks `toml:"drain"`
	// DrainRate is the percentage of life that the side with fewer vents loses per second from DrainStartTick on,
	// before multiplication by its vent deficit ÷ the map's vent count.
	DrainRate         Percent `toml:"drain_rate"`
	CollapseStartTick Ticks   `toml:"collapse"`
	CollapseDuration  Ticks   `toml:"collapse_time"`
}

// EndTick returns the latest tick at which a match can end.
func (c ClockRules) EndTick() Ticks { return c.CollapseStartTick + c.CollapseDuration }

// BlockDef holds the time and resources needed to dig, grow into, place or destroy one kind of block.
type BlockDef struct {
	DigDuration           Ticks     `toml:"dig"`
	DigEnergyCost         Amount    `toml:"dig_energy"`
	GrowDuration          Ticks     `toml:"grow"`
	GrowStoneCost         Amount    `toml:"grow_stone"`
	Yield                 Resources `toml:"yield"`
	HP                    Amount    `toml:"hp"`
	Cost                  Resources `toml:"cost"`
	BuildDuration         Ticks     `toml:"time"`
	ContactDamage         Amount    `toml:"sting"`
	ContactDamageInterval Ticks     `toml:"sting_every"`
	Knockback             Speed     `toml:"knock"`
}

// BlockDef returns the definition for kind. Plants use that of air, and grass that of dirt.
func (r *Rules) BlockDef(kind world.BlockKind) *BlockDef { return r.blocks[kind] }
