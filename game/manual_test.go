package game

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game/rules"
	"infection/world"
)

var update = flag.Bool("update", false, "rewrite the manual's tables from the rules")

func TestManualTablesMatchRules(t *testing.T) {
	const path = "../docs/game.md"
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	text := strings.ReplaceAll(string(file), "\r", "")
	m := manualBuilder{rules.LoadDefault(), map[string]string{}}
	m.addMatchTables()
	m.addSideTables()
	m.addEntityTables()
	m.addFreeForAllTables()
	tablePattern := regexp.MustCompile(`(?s)<!-- (\w+) -->\n.*?<!-- end -->`)
	expected := tablePattern.ReplaceAllStringFunc(text, func(old string) string {
		name := tablePattern.FindStringSubmatch(old)[1]
		defer delete(m.tables, name)
		return "<!-- " + name + " -->\n" + m.tables[name] + "<!-- end -->"
	})
	assert.Empty(t, m.tables, "tables without a marker in the manual")
	prose := tablePattern.ReplaceAllString(text, "")
	assert.Empty(t, regexp.MustCompile(`.*\d.*`).FindString(prose), "line of prose that contains a number")
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(expected), 0o644))
	} else if text != expected {
		t.Error("docs/game.md is out of date: run go test ./game -run Manual -update")
	}
}

// manualBuilder renders the manual's Markdown tables from Rules. tables holds them by the name of their marker.
type manualBuilder struct {
	*rules.Rules
	tables map[string]string
}

// addRow appends a formatted row to table. The first row becomes its heading.
func (m manualBuilder) addRow(table, format string, args ...any) {
	line := "| " + fmt.Sprintf(format, args...) + " |\n"
	if m.tables[table] == "" {
		line += strings.Repeat("|---", strings.Count(line, "|")-1) + "|\n"
	}
	m.tables[table] += line
}

// formatNonZeroValues takes alternating format strings and numbers. It returns the formatted non-zero numbers joined by
// commas, or a dash if all are zero.
func formatNonZeroValues(pairs ...any) string {
	var parts []string
	for pair := range slices.Chunk(pairs, 2) {
		if fmt.Sprint(pair[1]) != "0" {
			parts = append(parts, fmt.Sprintf(pair[0].(string), pair[1]))
		}
	}
	if parts == nil {
		return "–"
	}
	return strings.Join(parts, ", ")
}

func formatCost(cost rules.Resources) string {
	return formatNonZeroValues("%v E", cost.Energy, "%v St", cost.Stone, "%v Fe", cost.Iron)
}

func (m manualBuilder) addMatchTables() {
	home := m.Home
	clock := m.Clock
	economy := m.Economy
	m.addRow("homes", "Homes | ")
	m.addRow("homes", "The Lander's life | %v for each virus player", m.Entities["lander"].HP)
	m.addRow("homes", "The cores' life, together | %v for each human", m.Entities["core"].HP)
	m.addRow("homes", "Shield | %v%% of that, back after %v quiet seconds", home.ShieldPercent, home.ShieldRechargeDelay)
	m.addRow("homes", "Pulse | %v damage every %v s within %v", home.PulseDamage, home.PulseInterval, home.PulseRadius)
	m.addRow("homes", "No enemy buildings | within %v", home.NoBuildRadius)
	m.addRow("homes", "Sight, of these and all else | %v", m.Sight.Radius)

	m.addRow("clock", "From | ")
	m.addRow("clock", "%s | Vents can be claimed", clock.VentsOpenTick.FormatClock())
	m.addRow("clock", "%s | The truce ends: homes can be hurt, and flesh may grow near the Lander",
		clock.TruceEndTick.FormatClock())
	m.addRow("clock", "%s | A team may concede", clock.ConcedeStartTick.FormatClock())
	m.addRow("clock", "%s | Humans know where the cores are", clock.CoreRevealTick.FormatClock())
	m.addRow("clock", "%s | The side with fewer vents loses %v%% a second, times its deficit over all vents",
		clock.DrainStartTick.FormatClock(), clock.DrainRate)
	m.addRow("clock", "%s | Shields go, and both sides lose all their life by %s",
		clock.CollapseStartTick.FormatClock(), clock.EndTick().FormatClock())

	m.addRow("economy", "Resource | Start | Most | A second | A second more with all vents")
	m.addRow("economy", "Workers | %d | %d | – | –", economy.StartWorkers, economy.MaxWorkers)
	m.addRow("economy", "Energy | %v | %v | %v, and %v more while %v points behind | –",
		economy.StartResources.Energy, economy.MaxResources.Energy, economy.BaseIncome.Energy,
		economy.ComebackEnergyRate, economy.ComebackThreshold)
	m.addRow("economy", "Stone | %v | %v | %s | %v",
		economy.StartResources.Stone, economy.MaxResources.Stone,
		formatNonZeroValues("%v", economy.BaseIncome.Stone), economy.AllVentsIncome.Stone)
	m.addRow("economy", "Iron | %v | %v | %s | %v",
		economy.StartResources.Iron, economy.MaxResources.Iron,
		formatNonZeroValues("%v", economy.BaseIncome.Iron), economy.AllVentsIncome.Iron)

	m.addRow("blocks", "Block | A human digs it | The virus grows into it, for %s | Yields | Made for | Life | Stings",
		formatCost(m.Virus.GrowCost))
	blockKinds := []world.BlockKind{
		world.Air, world.Dirt, world.Stone, world.Ore, world.Spike, world.Wall, world.Flesh, world.Shell,
	}
	for _, kind := range blockKinds {
		block := m.BlockDef(kind)
		m.addRow("blocks", "%v | %s | %s | %s | %s | %s | %s",
			kind, formatNonZeroValues("%v s", block.DigDuration, "%v E", block.DigEnergyCost),
			formatNonZeroValues("%v s", block.GrowDuration, "%v St", block.GrowStoneCost),
			formatCost(block.Yield), formatCost(block.Cost),
			formatNonZeroValues("%v", block.HP), formatNonZeroValues("%v", block.ContactDamage))
	}
}

func (m manualBuilder) addSideTables() {
	human := m.Human
	virus := m.Virus
	lash := m.Lash
	m.addRow("human", "Human | ")
	m.addRow("human", "Body | %v life; runs %v and climbs %v a second; jumps %v; reaches %v",
		m.Entities["human"].HP, human.RunSpeed, human.ClimbSpeed, human.JumpHeight, human.Reach)
	m.addRow("human", "Beam | range %v; %v damage for %v E a second; a burnt block cannot regrow for %v s",
		m.Beam.Range, m.Beam.DamageRate, m.Beam.EnergyDrain, m.Beam.ScorchDuration)
	m.addRow("human", "Reserve | %v E, which guns, fields and digging by pushing leave alone", m.Economy.EnergyReserve)
	m.addRow("human", "Recall | %v s", human.RecallDelay)
	m.addRow("human",
		"Respawn | %v s, and %v more for each death in the last %v, up to %v; then %v s of immunity, which firing ends",
		human.RespawnDelay, human.RespawnDelayPerDeath, human.RespawnPenaltyWindow, human.MaxRespawnDelay,
		human.ImmunityDuration)
	m.addRow("human", "A death | costs the Lander %v%% over the number of humans, but never takes it under %v%%",
		human.DeathPenalty, human.DeathPenaltyFloor)

	m.addRow("virus", "Virus | ")
	m.addRow("virus", "Flesh | at most %d blocks a player; through air only within %v of terrain",
		virus.MaxFlesh, virus.MaxSupportDistance)
	m.addRow("virus", "Withering | starts after %v s, and takes %v s a block",
		virus.WitherDelay, virus.WitherDelayPerBlock)
	m.addRow("virus", "Lash | range %v; %v damage after %v s of warning; %v%% slower for %v s; %v E, every %v s",
		lash.Range, lash.Damage, lash.WarningDuration, lash.SlowPercent, lash.SlowDuration, lash.EnergyCost, lash.Cooldown)
	m.addRow("virus", "Eating | %v damage a second from each block, up to %d blocks",
		virus.ContactDamageRate, virus.MaxContactBlocks)
}

func formatBoostTotal(b rules.Boost) string {
	total := b.Armour + b.DigSpeed + b.BeamDamage + b.GrowSpeed + b.LashDamage + b.FleshArmour + b.ShellArmour +
		b.BuildingDiscount + b.UnitDiscount
	return formatNonZeroValues("%v%%", total)
}

// formatBehaviours returns the non-zero parameters of def's behaviours as text.
func formatBehaviours(def *rules.EntityDef) string {
	var pairs []any
	if production := def.Production; production != nil {
		pairs = append(pairs, "+%v worker", production.WorkerCount, "+%v E a second", production.EnergyRate,
			"+%v flesh", production.FleshCapacity)
	}
	if movement := def.Movement; movement != nil && def.Role == rules.RoleUnit {
		pairs = append(pairs, "speed %v", movement.Speed, "%v in flesh", movement.SpeedInFlesh)
	}
	if attack := def.Attack; attack != nil {
		pairs = append(pairs, "range %v", attack.Range, "%v damage a second", attack.DamageRate)
		if attack.Projectile.EntityDef != nil {
			pairs = append(pairs, "%v damage", attack.Projectile.Explosion.BodyDamage, "every %v s", attack.Interval)
		}
	}
	if aura := def.Aura; aura != nil {
		pairs = append(pairs, "radius %v", aura.Radius, "%v damage a second", aura.DamageRate,
			"heals %v a second", aura.HealRate, "growth takes %v%% longer", aura.GrowthSlowdown,
			"for %v s", aura.SustainDuration)
	}
	if explosion := def.Explosion; explosion != nil {
		pairs = append(pairs, "radius %v", explosion.Radius, "%v damage to bodies", explosion.BodyDamage,
			"%v to the rest", explosion.StructureDamage, "stuns for %v s", explosion.StunDuration)
	}
	return formatNonZeroValues(append(pairs, "%v apart", def.MinSpacing, "sees %v", def.SightRadius)...)
}

func (m manualBuilder) addEntityTables() {
	m.addRow("buildings",
		"Building | Side | What it does | Price (%v%% back if taken down) | Time | Life | Most | Figures",
		m.Economy.RefundPercent)
	m.addRow("units", "Unit | From | What it does | Price | Time | Life | Most for a spawner | Figures")
	m.addRow("classes", "Class | Side | Always | Ability | Price")
	m.addRow("upgrades", "Upgrade | Side | Each level | Iron")
	addEntityRow := func(table string, def *rules.EntityDef, origin any) {
		m.addRow(table, "%s | %s | %s | %s | %v | %v | %s | %s",
			def.Title, origin, def.Description, formatCost(def.Cost), def.BuildDuration, def.HP,
			formatNonZeroValues("%v", def.MaxCount), formatBehaviours(def))
	}
	for _, side := range []rules.Side{rules.Human, rules.Virus} {
		for _, def := range m.ListItems(side) {
			if def.Role == rules.RoleBuilding {
				addEntityRow("buildings", def, side)
			}
			if def.Spawner != nil {
				smallUnitOrigin := fmt.Sprintf("%s, over %v E", def.Title, m.Economy.UnitEnergyReserve)
				addEntityRow("units", def.Spawner.SmallUnit.EntityDef, smallUnitOrigin)
				addEntityRow("units", def.Spawner.SiegeUnit.EntityDef, def.Title+", to order")
			}
		}
		for _, c := range m.ListClasses(side) {
			a := c.Ability
			m.addRow("classes", "%s | %s | %s, by %s | %s: %s | %v E, every %v s",
				c.Title, side, c.Description, formatBoostTotal(c.Boost), a.Title, a.Description, a.EnergyCost, a.Cooldown)
		}
		for _, u := range m.ListUpgrades(side) {
			m.addRow("upgrades", "%s | %s | %s, by %s | %v, then %v",
				u.Title, side, u.Description, formatBoostTotal(u.Boost), u.IronCosts[0], u.IronCosts[1])
		}
	}
}

func (m manualBuilder) addFreeForAllTables() {
	survival := m.Survival
	arena := m.Arena
	m.addRow("survival", "Survival | ")
	m.addRow("survival", "Players | %d to %d, with %v life and a sight of %v",
		ModeSurvival.Info().MinPlayers, ModeSurvival.Info().MaxPlayers, m.Entities["survivor"].HP,
		m.Entities["survivor"].SightRadius)
	m.addRow("survival", "The flesh | closes in from %s to %s, and does %v damage a second",
		survival.ShrinkStartTick.FormatClock(), survival.ShrinkEndTick.FormatClock(), survival.RingDamageRate)
	m.addRow("survival", "The latest end | %s, when the healthiest wins", survival.TimeLimit.FormatClock())
	m.addRow("survival", "A critical hit | %v%% more damage", survival.CritBoost)
	m.addRow("survival", "The relic | shows once somebody is within %v", survival.RelicRevealRadius)
	m.addRow("weapons", "Key | Weapon | What it does | Shots in a crate | Reload | Figures")
	m.addRow("bonuses", "Bonus | What it does | Figures")
	for _, def := range m.Pickups() {
		switch g := def.Gear; {
		case g.IsWeapon():
			m.addRow("weapons", "%d | %s | %s | %s | %v | %s",
				def.Slot, def.Title, def.Description, formatNonZeroValues("%v", g.Ammo), g.ReloadDuration,
				formatBehaviours(g.Projectile.EntityDef))
		case g.Projectile.EntityDef != nil:
			m.addRow("bonuses", "%s | %s | %s", def.Title, def.Description, formatBehaviours(g.Projectile.EntityDef))
		default:
			m.addRow("bonuses", "%s | %s | %s",
				def.Title, def.Description,
				formatNonZeroValues("%v life", g.HealAmount, "by %v%%", g.Boost, "for %v s", g.Duration))
		}
	}
	m.addRow("arena", "Arena | ")
	m.addRow("arena", "Players | up to %d, in a cavern %d across", ModeArena.Info().MaxPlayers, 2*arena.Radius)
	m.addRow("arena", "Mass | %d at the start; out under %d; %v%% of all over %d fades each second",
		arena.StartMass, arena.MinMass, arena.DecayPercent, arena.DecayThreshold)
	m.addRow("arena", "Nutrients | green %d, blue %d, gold %d",
		arena.NutrientMass[0], arena.NutrientMass[1], arena.NutrientMass[2])
	m.addRow("arena", "A shot | costs %d and %v%% of your mass, every %v s",
		arena.ShotBaseCost, arena.ShotCostPercent, m.Entities["spout"].Gear.ReloadDuration)
	m.addRow("arena", "A hit | moves %d and %v%% of the victim's mass", arena.HitBaseMass, arena.HitMassPercent)
	m.addRow("arena", "A newcomer | cannot be hit for %v s, unless it fires", arena.SpawnProtectionDuration)
}
