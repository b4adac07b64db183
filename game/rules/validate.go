package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"infection/world"
)

// setting is a key of the rules file and its parsed value.
type setting struct {
	key   string
	value any
}

// validationError reports settings that parse but violate a constraint of the simulation.
type validationError struct {
	settings []setting
	expected string // the description of the violated constraint
}

func (e *validationError) Error() string {
	assignments := make([]string, len(e.settings))
	for i, s := range e.settings {
		assignments[i] = fmt.Sprintf("%s = %v", s.key, s.value)
	}
	return strings.Join(assignments, ", ") + ": expected " + e.expected
}

func (e *validationError) hasKey(key string) bool {
	return slices.ContainsFunc(e.settings, func(s setting) bool { return s.key == key })
}

// validator retains the first violated constraint.
type validator struct{ err error }

// checkConstraint records an error for settings if isValid is false and v has no error yet. expected describes the
// constraint.
func (v *validator) checkConstraint(isValid bool, expected string, settings ...setting) {
	if !isValid && v.err == nil {
		v.err = &validationError{settings, expected}
	}
}

func checkPositive[T ~int32 | ~int](v *validator, key string, value T) {
	v.checkConstraint(value > 0, "a value greater than 0", setting{key, value})
}

func checkMax[T ~int32 | ~int](v *validator, key string, value, maxValue T) {
	v.checkConstraint(value <= maxValue, fmt.Sprintf("at most %v", maxValue), setting{key, value})
}

func checkRange(v *validator, key string, value, minValue, maxValue Count) {
	expected := fmt.Sprintf("%d to %d", minValue, maxValue)
	v.checkConstraint(value >= minValue && value <= maxValue, expected, setting{key, value})
}

// validate returns a *validationError for the first constraint that r violates, or nil.
func (r *Rules) validate() error {
	v := new(validator)
	r.Map.validate(v, "map.")
	r.Sandbox.validate(v, "sandbox.")
	r.Survival.validate(v)
	r.Arena.validate(v)
	checkPositive(v, "human.gravity", r.Human.Gravity)
	checkPositive(v, "base.pulse_every", r.Home.PulseInterval)
	checkPositive(v, "base.shield_time", r.Home.ShieldRechargeDuration)
	checkPositive(v, "clock.collapse_time", r.Clock.CollapseDuration)
	checkMax(v, "economy.refund", r.Economy.RefundPercent, HundredPercent)
	checkMax(v, "base.shield", r.Home.ShieldPercent, HundredPercent)
	checkMax(v, "lash.slow", r.Lash.SlowPercent, HundredPercent)
	checkMax(v, "economy.most_jobs", r.Economy.MaxJobs, 1000)
	for _, kind := range []world.BlockKind{world.Wall, world.Flesh, world.Shell} {
		checkPositive(v, "blocks."+kind.String()+".hp", r.Blocks[kind.String()].HP)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Entities)) {
		r.Entities[name].validate(v, "things."+name+".")
	}
	return v.err
}

func (m MapRules) validate(v *validator, keyPrefix string) {
	width := setting{keyPrefix + "width", m.Width}
	v.checkConstraint(m.Width >= 64 && m.Width+7*m.WidthPerPlayer <= 1024,
		"a total width of 64 to 1024 blocks for every team size",
		width, setting{keyPrefix + "width_a_player", m.WidthPerPlayer})
	checkRange(v, keyPrefix+"height", m.Height, 40, 256)
	v.checkConstraint(slices.Max(m.VentCounts[:]) <= 16, "at most 16", setting{keyPrefix + "vents", m.VentCounts})
	v.checkConstraint(m.MinCoreDistance <= m.Width/4, "core_gap <= width / 4",
		setting{keyPrefix + "core_gap", m.MinCoreDistance}, width)

	// Each row is reduced by its minimum distance from the surface, so that valid rows are in ascending order.
	rows := []Count{
		10, m.SurfaceRow,
		m.VentRowRange[0] - 8, m.VentRowRange[1] - 8,
		m.CoreRowRange[0] - 16, m.CoreRowRange[1] - 16,
		m.Height - 22,
	}
	v.checkConstraint(slices.IsSorted(rows),
		"surface >= 10, vent_rows >= surface + 8, core_rows >= vent_rows + 8, height >= core_rows + 6, "+
			"and each pair of rows in ascending order",
		setting{keyPrefix + "surface", m.SurfaceRow}, setting{keyPrefix + "vent_rows", m.VentRowRange},
		setting{keyPrefix + "core_rows", m.CoreRowRange}, setting{keyPrefix + "height", m.Height})
}

func (s *SurvivalRules) validate(v *validator) {
	v.checkConstraint(s.Width >= 64 && s.Width+6*s.WidthPerPlayer <= 512,
		"a total width of 64 to 512 blocks for every player count",
		setting{"survival.width", s.Width}, setting{"survival.width_a_player", s.WidthPerPlayer})
	checkRange(v, "survival.height", s.Height, 40, 128)
	v.checkConstraint(s.SurfaceRow >= 10 && s.SurfaceRow <= s.Height-20, "10 <= surface <= height - 20",
		setting{"survival.surface", s.SurfaceRow}, setting{"survival.height", s.Height})
	v.checkConstraint(s.ShrinkStartTick < s.ShrinkEndTick, "closes < closed",
		setting{"survival.closes", s.ShrinkStartTick}, setting{"survival.closed", s.ShrinkEndTick})
	checkMax(v, "survival.crates", s.CratesPerPlayer, 20)
	checkPositive(v, "survival.crate_every", s.CrateInterval)
}

func (a *ArenaRules) validate(v *validator) {
	checkRange(v, "arena.radius", a.Radius, 16, 500)
	v.checkConstraint(a.MaxCellRadius.ToBlocks() >= 1 && a.MaxCellRadius.ToBlocks() <= 12, "1 to 12",
		setting{"arena.most_size", a.MaxCellRadius})
	v.checkConstraint(a.MinMass > 0 && a.StartMass >= a.MinMass, "0 < least_mass <= start_mass",
		setting{"arena.start_mass", a.StartMass}, setting{"arena.least_mass", a.MinMass})
	checkMax(v, "arena.fade", a.DecayPercent, HundredPercent)
	checkPositive(v, "arena.regrow", a.RegrowDuration)
}

func (d *EntityDef) validate(v *validator, keyPrefix string) {
	if d.IsDamageable() {
		checkPositive(v, keyPrefix+"hp", d.HP)
	}
	if d.Movement != nil {
		checkPositive(v, keyPrefix+"move.speed", d.Movement.Speed)
	}
	if d.Attack != nil && d.Attack.Projectile.name != "" {
		checkPositive(v, keyPrefix+"shoot.every", d.Attack.Interval)
	}
	d.validateSize(v, setting{keyPrefix + "size", d.Size})
}

// validateSize checks d.Size against the space that the map generator reserves for bodies, homes and buildings. Other
// entities must fit paths that are one block wide.
func (d *EntityDef) validateSize(v *validator, size setting) {
	width, height := d.Size[0].Fixed(), d.Size[1].Fixed()
	switch d.Role {
	case RoleBody:
		isValid := min(width, height) >= world.One/4 && width <= world.One && height <= 2*world.One
		v.checkConstraint(isValid, "a width of 0.25 to 1 and a height of 0.25 to 2", size)
	case RoleHome:
		isValidWidth := d.Side == Virus && width == height || d.Side == Human && width == height+world.One
		v.checkConstraint(height == world.FromBlocks(3) && isValidWidth, "[3, 3] for a core, [4, 3] for the Lander", size)
	case RoleBuilding:
		v.checkConstraint(width == world.FromBlocks(2) && height == width, "[2, 2]", size)
	default:
		isValid := min(width, height) >= world.One/8 && max(width, height) <= world.One
		v.checkConstraint(isValid, "a width and a height of 0.125 to 1", size)
	}
}
