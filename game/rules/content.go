package rules

// Boost holds the percentage by which a class or an upgrade improves each attribute.
type Boost struct {
	Armour           Percent `toml:"armour"`
	DigSpeed         Percent `toml:"dig"`
	BeamDamage       Percent `toml:"beam"`
	GrowSpeed        Percent `toml:"grow"`
	LashDamage       Percent `toml:"lash"`
	FleshArmour      Percent `toml:"hide"`
	ShellArmour      Percent `toml:"shell"`
	BuildingDiscount Percent `toml:"buildings"`
	UnitDiscount     Percent `toml:"units"`
}

// Add returns the field-wise sum of b and other.
func (b Boost) Add(other Boost) Boost {
	return Boost{
		Armour:           b.Armour + other.Armour,
		DigSpeed:         b.DigSpeed + other.DigSpeed,
		BeamDamage:       b.BeamDamage + other.BeamDamage,
		GrowSpeed:        b.GrowSpeed + other.GrowSpeed,
		LashDamage:       b.LashDamage + other.LashDamage,
		FleshArmour:      b.FleshArmour + other.FleshArmour,
		ShellArmour:      b.ShellArmour + other.ShellArmour,
		BuildingDiscount: b.BuildingDiscount + other.BuildingDiscount,
		UnitDiscount:     b.UnitDiscount + other.UnitDiscount,
	}
}

// ComputePrice returns the cost of the building or unit def, after b's discount.
func (b Boost) ComputePrice(def *EntityDef) Resources {
	if def.Role == RoleUnit {
		return def.Cost.ApplyDiscount(b.UnitDiscount)
	}
	return def.Cost.ApplyDiscount(b.BuildingDiscount)
}

// ContentInfo holds the fields that entity definitions, classes and upgrades have in common.
type ContentInfo struct {
	Name        string `toml:"-"` // the stable name, which is the table's key in the rules file
	Title       string `toml:"title"`
	Description string `toml:"about"`
	Side        Side   `toml:"side"`
	Slot        int    `toml:"slot"` // 1-based position in its side's menu; 0 if it is in no menu
}

func (c *ContentInfo) getContentInfo() *ContentInfo { return c }

// Class is a player class: a passive boost and one ability.
type Class struct {
	ContentInfo
	Boost   Boost   `toml:"boost"`
	Ability Ability `toml:"ability"`
}

// AbilityEffect selects what an ability does.
type AbilityEffect string

// The ability effects. Their comments refer to fields of Ability.
const (
	EffectThrow  AbilityEffect = "throw"  // launches an Entity at the cursor
	EffectDrop   AbilityEffect = "drop"   // spawns an Entity at the player's position
	EffectRepair AbilityEffect = "mend"   // heals buildings and units within Radius by HealAmount
	EffectSurge  AbilityEffect = "surge"  // completes GrowthCount queued growth jobs
	EffectFrenzy AbilityEffect = "frenzy" // speeds up the player's units by SpeedBoost for Duration
	EffectCrust  AbilityEffect = "crust"  // turns flesh within Radius of the cursor into shell
)

// Ability is the special action of a class. Effect determines which of the other fields apply.
type Ability struct {
	Title       string        `toml:"title"`
	Description string        `toml:"about"`
	Effect      AbilityEffect `toml:"does"`
	EnergyCost  Amount        `toml:"energy"`
	Cooldown    Ticks         `toml:"every"`
	Duration    Ticks         `toml:"lasts"`
	Entity      EntityRef     `toml:"thing"`
	Radius      Length        `toml:"radius"`
	HealAmount  Amount        `toml:"amount"`
	GrowthCount Count         `toml:"count"`
	SpeedBoost  Percent       `toml:"boost"`
}

// Upgrade is a sequence of levels that are bought with iron. Each level adds Boost.
type Upgrade struct {
	ContentInfo
	Boost     Boost     `toml:"boost"`
	IronCosts [2]Amount `toml:"iron"`
}

// Side identifies the humans or the virus.
type Side string

// The sides. NoSide is used for neutral entities, and as the winner if there is none.
const (
	NoSide Side = ""
	Human  Side = "human"
	Virus  Side = "virus"
)

// Opponent returns Virus for Human, and Human for any other side.
func (s Side) Opponent() Side {
	if s == Human {
		return Virus
	}
	return Human
}
