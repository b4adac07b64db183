package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/world"
)

const tunnelLayout = `
	################################
	################################
	############.............#....b#
	############..........a..#.....#
	###C##fffffffff....h.....#...c.#
	################################
	################################`

func TestBeamBurnsFleshInRangeAndCostsEnergy(t *testing.T) {
	sc := newScenario(t, tunnelLayout)
	tip := world.Pos{X: 14, Y: 4}
	sc.requireAccepted(sc.human, game.Command{Op: game.OpClick, Pos: tip})
	elapsed := sc.stepUntil(second, "the tip is destroyed", sc.newBlockKindCondition(tip, world.Air))
	assert.Equal(t, second/2-1, elapsed, "time to burn one block")
	assert.Equal(t, 198*onePoint, sc.human.Resources.Energy, "energy")
	sc.requireAccepted(sc.human, game.Command{Op: game.OpSetAutoBeam, On: true})
	sc.runTicks(5 * second)
	assert.Equal(t, world.Air, sc.Map.At(tip.Add(-1, 0)).Kind, "block at maximum range")
	assert.Equal(t, world.Flesh, sc.Map.At(tip.Add(-2, 0)).Kind, "block out of range")
	assert.False(t, sc.findBody(sc.human).HasFlag(game.FlagFiring), "firing without a target")
}

func TestBeamRequiresClearLineAndPrefersUnitsToFlesh(t *testing.T) {
	sc := newScenario(t, tunnelLayout, "beam.range = 12")
	hidden := sc.spawnEntity(sc.virus, "spore", sc.findMark('c'))
	exposed := sc.spawnEntity(sc.virus, "spore", sc.findMark('a'))
	sc.requireAccepted(sc.human, game.Command{Op: game.OpSetAutoBeam, On: true})
	elapsed := sc.stepUntil(4*second, "the exposed spore is destroyed", newDeadCondition(exposed))
	assertNear(t, 3*second, elapsed, retargetInterval, "time to lose 60 HP at 20 per second")
	assert.Zero(t, sc.human.Stats.BlocksBurnt, "blocks burnt while a unit is in range")
	sc.requireAccepted(sc.human, game.Command{Op: game.OpFire, Pos: sc.findMark('c')})
	sc.runTicks(second)
	assert.Equal(t, hidden.MaxHP, hidden.HP, "HP of the spore behind rock")
}

func TestLashDamagesAndSlowsAfterWarning(t *testing.T) {
	sc := newScenario(t, tunnelLayout)
	body := sc.findBody(sc.human)
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpClick, Pos: sc.findMark('h')})
	assert.Equal(t, second/2, sc.stepUntil(second, "the body is damaged", newDamagedCondition(body)), "warning duration")
	assert.Equal(t, 75*onePoint, body.HP, "HP")
	assert.Equal(t, 192*onePoint, sc.virus.Resources.Energy, "energy")
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1})
	assertNear(t, sc.rules.Human.RunSpeed.Fixed()/2, body.Vel.X, 1, "slowed speed")
	sc.requireRejected(sc.virus, game.Command{Op: game.OpLash}, game.RejectOnCooldown)
	sc.runTicks(2 * second)
	sc.requireRejected(sc.virus, game.Command{Op: game.OpLash}, game.RejectNoTarget)
}

func TestLashMissesTargetThatLeavesRange(t *testing.T) {
	sc := newScenario(t, tunnelLayout)
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpLash})
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1})
	sc.runTicks(second)
	assert.Equal(t, 100*onePoint, sc.findBody(sc.human).HP, "HP")
}

func TestEachClassAbilityAppliesItsEffect(t *testing.T) {
	for class, check := range map[string]func(sc *scenario, use func(world.Pos)){
		"soldier": func(sc *scenario, use func(world.Pos)) {
			spore := sc.spawnEntity(sc.virus, "spore", sc.findMark('a').Add(2, 0))
			use(sc.findMark('a').Add(3, 0))
			sc.stepUntil(second, "the spore is damaged", newDamagedCondition(spore))
			sc.stepUntil(1, "the rock is removed", sc.newBlockKindCondition(sc.findMark('a').Add(3, 0), world.Air))
		},
		"miner": func(sc *scenario, use func(world.Pos)) {
			assert.Nil(t, sc.View(game.FactionHumans).FindEntity(sc.virus.CoreID), "core before the ability")
			use(world.Pos{})
			assert.NotNil(t, sc.View(game.FactionHumans).FindEntity(sc.virus.CoreID), "core after the ability")
			sc.stepUntil(7*second, "the core is out of sight again", func() bool {
				return !sc.View(game.FactionHumans).CanSee(sc.findMark('C'))
			})
		},
		"engineer": func(sc *scenario, use func(world.Pos)) {
			solar := sc.spawnEntity(sc.human, "solar", sc.findMark('a'))
			sc.requireRejected(sc.human, game.Command{Op: game.OpUseAbility}, game.RejectNoEffect)
			solar.HP = onePoint
			use(world.Pos{})
			assert.Equal(t, solar.MaxHP, solar.HP, "HP")
			assert.Equal(t, 24*onePoint, sc.human.ComputePrice(sc.rules, solar.def).Stone, "price")
		},
		"creeper": func(sc *scenario, use func(world.Pos)) {
			sc.requireAccepted(sc.virus, game.Command{Op: game.OpGrow, Pos: world.Pos{X: 10}})
			use(world.Pos{})
			assert.Empty(t, sc.virus.Jobs, "remaining jobs")
			assert.Equal(t, world.Flesh, sc.Map.At(world.Pos{X: 10}).Kind, "target block")
		},
		"brood": func(sc *scenario, use func(world.Pos)) {
			sc.spawnEntity(sc.virus, "crawler", sc.findMark('h').Add(1, 0))
			use(world.Pos{})
			sc.runTicks(second)
			before := sc.findBody(sc.human).HP
			sc.runTicks(second)
			assert.Equal(t, 8*onePoint*16/10, before-sc.findBody(sc.human).HP, "damage per second")
		},
		"bastion": func(sc *scenario, use func(world.Pos)) {
			pos := world.Pos{X: 13, Y: 4}
			use(pos)
			sc.damageBlock(pos, 45*onePoint, damageSource{})
			assert.Equal(t, world.Shell, sc.Map.At(pos).Kind, "block after 45 damage")
		},
	} {
		t.Run(class, func(t *testing.T) {
			sc := newScenario(t, tunnelLayout)
			p := sc.Players[game.FactionOf(sc.rules.Classes[class].Side)-1]
			sc.setClass(p, class)
			check(sc, func(pos world.Pos) {
				sc.requireAccepted(p, game.Command{Op: game.OpUseAbility, Pos: pos})
				assert.Less(t, p.Resources.Energy, 171*onePoint, "energy after the ability")
				sc.requireRejected(p, game.Command{Op: game.OpUseAbility, Pos: pos}, game.RejectOnCooldown)
			})
		})
	}
}
