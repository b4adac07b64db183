package game

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game/rules"
)

func TestCanDamageExcludesAlliedImmuneAndProtectedEntities(t *testing.T) {
	for name, c := range map[string]struct {
		attacker Faction
		role     rules.Role
		flags    Flags
		isTruce  bool
		expected bool
	}{
		"enemy unit":    {attacker: FactionHumans, role: rules.RoleUnit, expected: true},
		"allied unit":   {attacker: FactionVirus, role: rules.RoleUnit},
		"immune unit":   {attacker: FactionHumans, role: rules.RoleUnit, flags: FlagImmune},
		"dead unit":     {attacker: FactionHumans, role: rules.RoleUnit, flags: FlagDead},
		"projectile":    {attacker: FactionHumans, role: rules.RoleProjectile},
		"home":          {attacker: FactionHumans, role: rules.RoleHome, expected: true},
		"home in truce": {attacker: FactionHumans, role: rules.RoleHome, isTruce: true},
		"unit in truce": {attacker: FactionHumans, role: rules.RoleUnit, isTruce: true, expected: true},
	} {
		status := Status{Phase: Phase{IsTruce: c.isTruce}}
		target := Entity{Faction: FactionVirus, Flags: c.flags}
		assert.Equal(t, c.expected, status.CanDamage(c.attacker, &target, &rules.EntityDef{Role: c.role}), name)
	}
}
