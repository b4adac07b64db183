package game

import (
	"infection/game/rules"
)

// Weapon is one of a player's weapon slots.
type Weapon struct {
	DefID   rules.EntityDefID `cbor:"Kind"` // the weapon's definition, whose Gear field is set
	Ammo    int               `cbor:"Ammo"` // remaining shots or UnlimitedAmmo; 0 means that the weapon is not carried
	FiredAt Ticks             `cbor:"FiredAt"`
	ReadyAt Ticks             `cbor:"ReadyAt"`
}

// UnlimitedAmmo is the value of Weapon.Ammo for a weapon that consumes no ammunition.
const UnlimitedAmmo = -1

// ComputeReloadProgress returns the elapsed share of w's reload time at the tick now.
func (w Weapon) ComputeReloadProgress(now Ticks) rules.Percent {
	if now >= w.ReadyAt {
		return rules.HundredPercent
	}
	return rules.Percent(int64(rules.HundredPercent) * int64(now-w.FiredAt) / int64(w.ReadyAt-w.FiredAt))
}

// Bonus is the effect of a pickup that is active on a player.
type Bonus struct {
	DefID     rules.EntityDefID `cbor:"Kind"`  // the pickup's definition, whose Gear field is set
	ExpiresAt Ticks             `cbor:"Until"` // the tick at which the bonus ends, or 0 if it does not expire
}
