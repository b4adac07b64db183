package rules

// Gear is what a pickup grants: a weapon that fires Projectile, or the bonus that Bonus names.
type Gear struct {
	DropWeight     Count     `toml:"odds"` // relative probability of being in a crate
	Projectile     EntityRef `toml:"shot"`
	Ammo           Count     `toml:"ammo"` // the number of shots that a weapon grants; 0 means unlimited
	ReloadDuration Ticks     `toml:"reload"`
	Range          Length    `toml:"range"`
	Bonus          BonusType `toml:"does"`
	HealAmount     Amount    `toml:"heal"`
	Boost          Percent   `toml:"boost"`
	Duration       Ticks     `toml:"lasts"` // how long a bonus lasts; 0 means unlimited
}

// IsWeapon reports whether g is a weapon rather than a bonus.
func (g *Gear) IsWeapon() bool { return g.Bonus == "" }

// BonusType selects the effect of a bonus.
type BonusType string

// The bonus types. Their comments refer to fields of Gear.
const (
	BonusHeal           BonusType = "heal"    // heals by HealAmount immediately
	BonusFullHeal       BonusType = "restore" // restores maximum health
	BonusArmour         BonusType = "armour"  // reduces damage by Boost
	BonusSpeed          BonusType = "speed"   // raises running speed by Boost
	BonusReload         BonusType = "reload"  // shortens reloading by Boost
	BonusStealth        BonusType = "stealth" // hides the body until it fires or takes damage
	BonusDeathExplosion BonusType = "blast"   // Projectile explodes where the body is destroyed
)
