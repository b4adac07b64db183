package sim

import (
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// newWeaponSlot returns the initial slot for the weapon def: empty, unless the weapon needs no ammunition.
func newWeaponSlot(def *rules.EntityDef) game.Weapon {
	if def.Gear.Ammo == 0 {
		return game.Weapon{DefID: def.ID, Ammo: game.UnlimitedAmmo}
	}
	return game.Weapon{DefID: def.ID}
}

// findBonusGear returns the Gear of p's active bonus of bonusType, or nil.
func (s *State) findBonusGear(p *simPlayer, bonusType rules.BonusType) *rules.Gear {
	for _, b := range p.Bonuses {
		if gear := s.rules.EntityDef(b.DefID).Gear; gear.Bonus == bonusType {
			return gear
		}
	}
	return nil
}

// findBonusBoost returns the Boost of p's active bonus of bonusType, or 0 if there is none.
func (s *State) findBonusBoost(p *simPlayer, bonusType rules.BonusType) rules.Percent {
	if gear := s.findBonusGear(p, bonusType); gear != nil {
		return gear.Boost
	}
	return 0
}

// removeBonusesAndSyncFlags deletes p's bonuses that satisfy shouldRemove, and sets body's flags from the remaining
// ones.
func (s *State) removeBonusesAndSyncFlags(p *simPlayer, body *simEntity, shouldRemove func(game.Bonus) bool) {
	if slices.ContainsFunc(p.Bonuses, shouldRemove) {
		p.Bonuses = slices.DeleteFunc(slices.Clone(p.Bonuses), shouldRemove)
	}
	body.setFlag(game.FlagHidden, s.findBonusGear(p, rules.BonusStealth) != nil)
	body.setFlag(game.FlagArmoured, s.findBonusGear(p, rules.BonusArmour) != nil)
	body.setFlag(game.FlagSpeedBoost, s.findBonusGear(p, rules.BonusSpeed) != nil)
}

func (s *State) endStealth(p *simPlayer, body *simEntity) {
	isStealth := func(b game.Bonus) bool { return s.rules.EntityDef(b.DefID).Gear.Bonus == rules.BonusStealth }
	s.removeBonusesAndSyncFlags(p, body, isStealth)
}

// applyPickup grants p the ammunition, healing or bonus of the pickup def.
func (s *State) applyPickup(p *simPlayer, body *simEntity, def *rules.EntityDef) {
	switch gear := def.Gear; {
	case gear.IsWeapon():
		slot := slices.IndexFunc(p.Weapons, func(w game.Weapon) bool { return w.DefID == def.ID })
		p.Weapons = slices.Clone(p.Weapons)
		p.Weapons[slot].Ammo += int(gear.Ammo)
		// Select the new weapon if the default one is selected, except for mines, which have no ranged attack.
		if p.WeaponIndex == 0 && gear.Projectile.Movement.TriggerRadius == 0 {
			p.WeaponIndex = uint8(slot)
		}
	case gear.Bonus == rules.BonusHeal:
		s.healEntity(body, gear.HealAmount)
	case gear.Bonus == rules.BonusFullHeal:
		s.healEntity(body, body.MaxHP)
	default:
		b := game.Bonus{DefID: def.ID}
		if gear.Duration > 0 {
			b.ExpiresAt = s.Tick + gear.Duration
		}
		p.Bonuses = slices.Concat(p.Bonuses, []game.Bonus{b})
		s.removeBonusesAndSyncFlags(p, body, func(old game.Bonus) bool { return old.DefID == b.DefID && old != b })
	}
}

// selectWeapon selects the slot c.Index or, if c.Direction is not 0, the next slot in that direction that has
// ammunition.
func (s *State) selectWeapon(p *simPlayer, c game.Command) game.RejectReason {
	slot := int(c.Index)
	slotCount := len(p.Weapons)
	if step := world.Sign(int(c.Direction)); step != 0 {
		for slot = int(p.WeaponIndex) + step + slotCount; p.Weapons[slot%slotCount].Ammo == 0; {
			slot += step
		}
		slot %= slotCount
	}
	switch {
	case slot >= slotCount:
		return game.RejectRedundant
	case p.Weapons[slot].Ammo == 0:
		return game.RejectNeedsAmmo
	}
	p.WeaponIndex = uint8(slot)
	return ""
}

// minFireDuration is the minimum time for which a fire command stays active: one shot for all but the fastest weapon.
const minFireDuration = rules.Second / 4

// startFiring sets the target and duration of fire for p's carried weapon from c.
func (s *State) startFiring(p *simPlayer, c game.Command) {
	p.FireTarget = c.Pos.Centre()
	p.FiresAtNearest = c.Op == game.OpFireAtNearest
	p.FireUntil = s.Tick + max(game.Ticks(c.DurationMs)*rules.Second/1000+1, minFireDuration)
}

// fireSelectedWeapon launches a projectile from p's selected weapon if p is firing, is not stunned and has reloaded. A
// shot consumes ammunition, and ends p's immunity and stealth.
func (s *State) fireSelectedWeapon(p *simPlayer, body *simEntity) {
	w := p.Weapons[p.WeaponIndex]
	if s.Tick >= p.FireUntil || s.Tick < w.ReadyAt || body.HasFlag(game.FlagStunned) {
		return
	}
	gear := s.rules.EntityDef(w.DefID).Gear
	offset, reason := s.computeAimVector(p, body, gear)
	if reason == "" {
		reason = s.mode.payShotCost(s, p)
	}
	if reason != "" {
		p.FireUntil = 0
		s.reportRejection(p, reason)
		return
	}
	body.ImmuneUntil = 0
	s.endStealth(p, body)
	body.setFacing(offset.X)
	if gear.Projectile.Movement.Gravity > 0 {
		offset = offset.WithLen(min(offset.Len(), gear.Range.Fixed()))
	}
	projectile := s.launchProjectile(gear.Projectile.EntityDef, body, body.Pos.Add(offset))
	if body.HalfSize.X > world.One { // a large cell fires from its edge, so that it has the same range as a small one
		projectile.Pos = projectile.Pos.Add(offset.WithLen(body.HalfSize.X - world.One))
	}
	w.FiredAt = s.Tick
	w.ReadyAt = s.Tick + max(rules.DivideByBoost(gear.ReloadDuration, s.findBonusBoost(p, rules.BonusReload)), 1)
	if w.Ammo != game.UnlimitedAmmo {
		w.Ammo--
	}
	p.Weapons = slices.Clone(p.Weapons)
	p.Weapons[p.WeaponIndex] = w
	if w.Ammo == 0 {
		p.WeaponIndex = 0
	}
}

// computeAimVector returns the non-zero offset from body to p's target. Automatic aim adds a random error, and is
// rejected without an enemy in sight unless gear is a mine.
func (s *State) computeAimVector(p *simPlayer, body *simEntity, gear *rules.Gear) (world.Vec, game.RejectReason) {
	offset := p.FireTarget.Sub(body.Pos)
	if p.FiresAtNearest {
		enemy := s.findAutoAimTarget(body)
		offset = world.Vec{}
		if enemy != nil {
			spread := int(s.rules.Survival.AutoAimSpread)
			errorX := world.Fixed(s.Rand.IntBetween(-spread, spread))
			errorY := world.Fixed(s.Rand.IntBetween(-spread, spread))
			offset = enemy.Pos.Sub(body.Pos).Add(world.Vec{X: errorX, Y: errorY})
		} else if gear.Projectile.Movement.TriggerRadius == 0 {
			return offset, game.RejectNoTarget
		}
	}
	if offset == (world.Vec{}) {
		offset.X = world.Fixed(body.Facing) * world.One
	}
	return offset, ""
}

// findAutoAimTarget returns the nearest vulnerable enemy body that attacker's faction can see, or nil. It prefers those
// in a clear line.
func (s *State) findAutoAimTarget(attacker *simEntity) (best *simEntity) {
	sight := s.Factions[attacker.Faction-1].sight
	var bestScore int64
	for _, p := range s.Players {
		if !sight.Has(p.Pos.BlockPos()) {
			continue
		}
		enemy := s.findVisibleBody(p.ID)
		if enemy == nil || !s.isVulnerable(enemy, attacker.Faction) {
			continue
		}
		score := enemy.Pos.Sub(attacker.Pos).LenSquared()
		if _, hasLine := s.findLineOfFire(attacker, enemy.Box()); !hasLine {
			score += int64(unlimitedRange) * int64(unlimitedRange)
		}
		if best == nil || score < bestScore {
			best = enemy
			bestScore = score
		}
	}
	return best
}
