package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

const diggingLayout = `
	................
	................
	..".h.a......b..
	ddddd#####o#####
	################`

func TestDigDurationAndYieldDependOnBlockKind(t *testing.T) {
	sc := newScenario(t, "......\n...h..\ndd#Xo#")
	sc.setClass(sc.human, "soldier")
	for x, expected := range map[int]struct {
		duration       game.Ticks
		resourceChange rules.Resources
	}{
		1: {9, rules.Resources{Energy: -onePoint, Stone: onePoint}},
		2: {24, rules.Resources{Energy: -2 * onePoint, Stone: 2 * onePoint}},
		4: {45, rules.Resources{Energy: -3 * onePoint, Iron: 5 * onePoint}},
	} {
		pos := world.Pos{X: x, Y: 2}
		before := sc.human.Resources
		sc.requireAccepted(sc.human, game.Command{Op: game.OpClick, Pos: pos})
		elapsed := sc.stepUntil(2*second, "the block is removed", sc.newBlockKindCondition(pos, world.Air))
		assert.Equal(t, expected.duration, elapsed, "dig duration")
		assert.Equal(t, expected.resourceChange, computeResourceChange(before, sc.human))
	}
	sc.requireRejected(sc.human, game.Command{Op: game.OpDig, Pos: world.Pos{X: 3, Y: 2}}, game.RejectUnbreakable)
}

func computeResourceChange(before rules.Resources, p *simPlayer) rules.Resources {
	return rules.Resources{
		Energy: p.Resources.Energy - before.Energy,
		Stone:  p.Resources.Stone - before.Stone,
		Iron:   p.Resources.Iron - before.Iron,
	}
}

func TestWorkersLimitActiveJobsAndQueuedJobsCostNothing(t *testing.T) {
	sc := newScenario(t, diggingLayout)
	for x := 5; x < 10; x++ {
		sc.requireAccepted(sc.human, game.Command{Op: game.OpDig, Pos: world.Pos{X: x, Y: 3}})
	}
	assert.Equal(t, 3, sc.human.BusyWorkerCount, "busy workers")
	assert.Len(t, sc.human.Jobs, 5, "jobs")
	sc.requireAccepted(sc.human, game.Command{Op: game.OpCancelJobs})
	sc.runTicks(2 * second)
	assert.Equal(t, 3, sc.human.Stats.BlocksDug, "blocks dug")
	assert.Equal(t, 194*onePoint, sc.human.Resources.Energy, "energy")
	sc.requireRejected(sc.human, game.Command{Op: game.OpDig, Pos: world.Pos{X: 10, Y: 3}}, game.RejectOutOfReach)
}

func TestDiggingSupportingBlockRemovesPlants(t *testing.T) {
	sc := newScenario(t, "***.....\n***.....\n.|......\n.|.\".h..\ndddddddd")
	sc.requireAccepted(sc.human, game.Command{Op: game.OpDig, Pos: world.Pos{X: 1, Y: 4}})
	sc.requireAccepted(sc.human, game.Command{Op: game.OpDig, Pos: world.Pos{X: 3, Y: 4}})
	sc.runTicks(second)
	assert.False(t, game.HasBlockNear(&sc.Map.Map, world.Pos{}, 8, world.PlantKinds), "plants remain")
}

func TestBreakingTrunkRemovesLeaves(t *testing.T) {
	sc := newScenario(t, "***.....\n***.....\n.|......\n.|...h..\ndddddddd")
	sc.breakBlock(world.Pos{X: 1, Y: 2})
	assert.False(t, game.HasBlockNear(&sc.Map.Map, world.Pos{}, 8, 1<<world.Leaves), "leaves remain")
}

func TestWallPlacementIsValidatedChargedAndRefunded(t *testing.T) {
	sc := newScenario(t, `
		........................
		..............V.........
		..L...b.h.a.c...........
		########################`)
	before := sc.human.Resources
	sc.requireRejected(sc.human, game.Command{Op: game.OpPlaceBlock, Pos: sc.findMark('h')}, game.RejectOccupied)
	sc.requireRejected(sc.human, game.Command{Op: game.OpPlaceBlock, Pos: sc.findMark('b')}, game.RejectNearHomeOrVent)
	sc.requireRejected(sc.human, game.Command{Op: game.OpPlaceBlock, Pos: sc.findMark('c')}, game.RejectNearHomeOrVent)
	sc.requireAccepted(sc.human, game.Command{Op: game.OpPlaceBlock, Pos: sc.findMark('a')})
	sc.stepUntil(second, "the wall is built", sc.newBlockKindCondition(sc.findMark('a'), world.Wall))
	assert.Equal(t, rules.Resources{Energy: -onePoint, Stone: -2 * onePoint}, computeResourceChange(before, sc.human))
	sc.requireAccepted(sc.human, game.Command{Op: game.OpDig, Pos: sc.findMark('a')})
	sc.stepUntil(1, "the wall is removed", sc.newBlockKindCondition(sc.findMark('a'), world.Air))
	assert.Equal(t, before.Stone, sc.human.Resources.Stone, "stone")
	sc.human.Resources.Stone = 0
	sc.requireRejected(sc.human, game.Command{Op: game.OpPlaceBlock, Pos: sc.findMark('a')}, game.RejectNeedsStone)
}

func TestUpgradesCostIronAndApplyBoosts(t *testing.T) {
	for side, expected := range map[rules.Side]rules.Boost{
		rules.Human: {DigSpeed: 7500, BeamDamage: 5000, Armour: 5000},
		rules.Virus: {GrowSpeed: 5000, LashDamage: 5000, FleshArmour: 5000, UnitDiscount: 2500},
	} {
		sc := newScenario(t, tendrilLayout, "economy.start.iron = 280")
		p := sc.Players[game.FactionOf(side)-1]
		for track := range uint8(3) {
			sc.requireAccepted(p, game.Command{Op: game.OpUpgrade, Index: track})
			sc.requireAccepted(p, game.Command{Op: game.OpUpgrade, Index: track})
			sc.requireRejected(p, game.Command{Op: game.OpUpgrade, Index: track}, game.RejectMaxLevel)
		}
		assert.Equal(t, 10*onePoint, p.Resources.Iron, "iron")
		assert.Equal(t, expected, p.boost, "boost")
		for _, pos := range sc.marks['f'][:1] {
			sc.damageBlock(pos, 12*onePoint, damageSource{})
			assert.Equal(t, side == rules.Virus, sc.Map.HasKindAt(pos, world.LivingKinds), "flesh survives 12 damage")
		}
		sc.damageEntity(sc.findBody(sc.human), 30*onePoint, damageSource{})
		assert.Equal(t, side == rules.Human, sc.findBody(sc.human).HP == 80*onePoint, "damage with armour")
		_, digDuration, _ := sc.evaluateDigJob(sc.human, world.Pos{})
		assert.Equal(t, side == rules.Human, digDuration < 15, "dig duration is reduced")
	}
}
