package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

const surfaceLayout = `
	.........................#####..........
	........................................
	.................................V......
	..L...........a.h.b........c............
	########################################
	########################################
	########################################
	########################################
	################################A#######
	########################################
	########################################
	####################################C###
	########################################
	########################################`

func TestDrillSnapsToVentInReach(t *testing.T) {
	sc := newScenario(t, surfaceLayout, "base.no_buildings = 4")
	drill := sc.rules.Entities["drill"]
	cursor := sc.findMark('V').Add(-8, 0)
	sc.requireRejected(sc.human, game.Command{Op: game.OpBuild, Item: drill.ID, Pos: cursor}, game.RejectNeedsVent)
	sc.teleportPlayer(sc.human, sc.findMark('V').Add(-2, 1))
	sc.requireAccepted(sc.human, game.Command{Op: game.OpBuild, Item: drill.ID, Pos: cursor})
	sc.stepUntil(6*second, "the vent is claimed", func() bool { return sc.Vents[0].Faction == game.FactionHumans })
}

func TestBuildingChargesPriceAndRemovalRefundsHalf(t *testing.T) {
	sc := newScenario(t, surfaceLayout)
	before := sc.human.Resources
	startTick := sc.Tick + 1
	solar := sc.buildAndWait(sc.human, "solar", sc.findMark('a'))
	assert.Equal(t, 5*second, sc.Tick-startTick, "build duration")
	expectedChange := rules.Resources{Energy: -20 * onePoint, Stone: -30 * onePoint}
	assert.Equal(t, expectedChange, computeResourceChange(before, sc.human))
	assert.Equal(t, 4, sc.human.WorkerCount, "workers")
	sc.runTicks(second)
	assert.Equal(t, 181*onePoint, sc.human.Resources.Energy, "energy")
	sc.clearBlock(sc.findMark('a').Add(0, 1))
	sc.clearBlock(sc.findMark('a').Add(1, 1))
	sc.runTicks(second)
	assert.True(t, solar.IsWorking(), "works without supporting blocks")
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRemove, Pos: sc.findMark('a')})
	assert.Equal(t, 15*onePoint, before.Stone-sc.human.Resources.Stone, "stone")
	assert.Equal(t, 3, sc.human.WorkerCount, "workers after removal")
}

func TestBuildRejectsInvalidPlacements(t *testing.T) {
	sc := newScenario(t, surfaceLayout, "things.lamp.most = 1")
	human, virus := sc.human, sc.virus
	sc.requireRejected(human, sc.newBuildCommand("solar", sc.findMark('c')), game.RejectOutOfReach)
	sc.requireRejected(human, sc.newBuildCommand("solar", sc.findMark('a').Add(0, 4)), game.RejectNeedsGround)
	sc.requireRejected(human, sc.newBuildCommand("drill", sc.findMark('a')), game.RejectNeedsVent)
	sc.requireRejected(human, sc.newBuildCommand("mole", sc.findMark('a')), game.RejectNeedsSpawner)
	sc.buildAndWait(human, "lamp", sc.findMark('a'))
	sc.requireRejected(human, sc.newBuildCommand("lamp", sc.findMark('b')), game.RejectCountLimit)
	sc.buildAndWait(human, "turret", sc.findMark('b'))
	sc.requireRejected(human, sc.newBuildCommand("turret", sc.findMark('b').Add(2, 0)), game.RejectTooClose)
	sc.teleportPlayer(human, sc.findMark('c'))
	sc.requireRejected(human, sc.newBuildCommand("solar", sc.findMark('c')), game.RejectNeedsSky)
	sc.teleportPlayer(human, sc.findMark('V'))
	sc.requireRejected(human, sc.newBuildCommand("turret", sc.findMark('V').Add(4, 1)), game.RejectNearEnemyHome)
	sc.requireRejected(virus, sc.newBuildCommand("gland", sc.findMark('A')), game.RejectTooClose)
	sc.requireRejected(virus, sc.newBuildCommand("nest", sc.findMark('L').Add(4, 2)), game.RejectNearEnemyHome)
}

func TestVentsOpenPayIncomeAndChangeOwner(t *testing.T) {
	sc := newScenario(t, surfaceLayout, "clock.vents = 3\nbase.no_buildings = 4")
	sc.teleportPlayer(sc.human, sc.findMark('c').Add(2, 0))
	sc.requireRejected(sc.human, sc.newBuildCommand("drill", sc.findMark('V')), game.RejectVentsClosed)
	sc.runTicks(3 * second)
	drill := sc.buildAndWait(sc.human, "drill", sc.findMark('V'))
	assert.Equal(t, game.FactionHumans, sc.View(game.FactionVirus).Vents[0].Faction, "vent's owner in the virus's View")
	before := sc.human.Resources
	sc.runTicks(20 * second)
	assert.Equal(t, rules.Resources{Stone: 18 * onePoint, Iron: 9 * onePoint}, computeResourceChange(before, sc.human))
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpGrow, Pos: sc.findMark('V').Add(2, 1)})
	sc.stepUntil(20*second, "the drill is damaged", newDamagedCondition(drill))
	elapsed := sc.stepUntil(45*second, "the drill is destroyed", newDeadCondition(drill))
	assertNear(t, 40*second, elapsed, second, "time to lose 200 HP at 5 per second")
	sc.buildAndWait(sc.virus, "root", sc.findMark('V'))
	assert.Equal(t, [2]int{0, 1}, [2]int{sc.Teams[0].VentCount, sc.Teams[1].VentCount}, "vents")
}

const frontLineLayout = `
	################################
	################################
	########ff.............#########
	########ff..a..........#########
	###C##fffff......h.....###b#####
	###########f####################
	################################`

func TestTurretBurnsFleshWithoutSpendingEnergyReserve(t *testing.T) {
	sc := newScenario(t, frontLineLayout)
	sc.human.Resources.Energy = 21 * onePoint
	sc.spawnEntity(sc.human, "turret", sc.findMark('a').Add(2, 0))
	sc.runTicks(5 * second)
	assert.Equal(t, 1, sc.human.Stats.BlocksBurnt, "blocks burnt with energy for one second")
	assert.Equal(t, 20*onePoint, sc.human.Resources.Energy, "energy")
}

func TestSpitterHitsStationaryBodyAndMissesRunningBody(t *testing.T) {
	sc := newScenario(t, frontLineLayout, "things.spitter.shoot.range = 9")
	sc.spawnEntity(sc.virus, "spitter", sc.findMark('f'))
	body := sc.findBody(sc.human)
	sc.stepUntil(2*second, "the body is damaged", newDamagedCondition(body))
	assert.Equal(t, 85*onePoint, body.HP, "HP")
	sc.stepUntil(2*second, "the spitter fires again", func() bool { return sc.findEntitiesByName("spit") != nil })
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1})
	sc.runTicks(2 * second)
	assert.Equal(t, 85*onePoint, body.HP, "HP after dodging")
}

func TestDamageAurasDoNotStack(t *testing.T) {
	sc := newScenario(t, frontLineLayout, "things.miasma.aura.radius = 20")
	sc.teleportPlayer(sc.human, sc.findMark('h'))
	sc.spawnEntity(sc.virus, "miasma", sc.findMark('f'))
	sc.spawnEntity(sc.virus, "miasma", sc.findMark('f').Add(0, 1))
	mole := sc.spawnEntity(sc.human, "mole", sc.findMark('b'))
	sc.runTicks(2 * second)
	assert.Equal(t, 84*onePoint, sc.findBody(sc.human).HP, "human's HP")
	assert.Equal(t, 84*onePoint, mole.HP, "HP of a mole inside rock")
}

func TestLampDamagesFleshAndSlowsGrowthInLineOfSight(t *testing.T) {
	sc := newScenario(t, frontLineLayout)
	sc.spawnEntity(sc.human, "lamp", sc.findMark('a').Add(1, 0))
	_, growthDuration, _ := sc.evaluateGrowthJob(sc.virus, world.Pos{X: 11, Y: 4})
	assert.Equal(t, second, growthDuration, "growth duration in the aura")
	elapsed := sc.stepUntil(3*second, "the flesh is destroyed",
		sc.newBlockKindCondition(world.Pos{X: 10, Y: 4}, world.Air))
	assertNear(t, 5*second/2, elapsed, auraInterval, "time to lose 10 HP at 4 per second")
	assert.Zero(t, sc.Map.At(world.Pos{X: 7, Y: 4}).DamageLevel, "damage level of a block without a clear line")
}

func TestSpawnerRespectsPauseAndUnitLimits(t *testing.T) {
	sc := newScenario(t, surfaceLayout)
	workshop := sc.spawnEntity(sc.human, "workshop", sc.findMark('a').Add(0, -1))
	sc.requireAccepted(sc.human, game.Command{Op: game.OpClick, Pos: sc.findMark('a')})
	assert.True(t, workshop.HasFlag(game.FlagPaused), "paused")
	sc.runTicks(10 * second)
	assert.Empty(t, sc.findEntitiesByName("drone"), "drones while paused")
	sc.requireAccepted(sc.human, game.Command{Op: game.OpToggleSpawner, Pos: sc.findMark('a')})
	sc.runTicks(30 * second)
	assert.Len(t, sc.findEntitiesByName("drone"), 3, "drones")
	sc.requireAccepted(sc.human, sc.newBuildCommand("mole", world.Pos{}))
	sc.requireAccepted(sc.human, sc.newBuildCommand("mole", world.Pos{}))
	sc.requireRejected(sc.human, sc.newBuildCommand("mole", world.Pos{}), game.RejectCountLimit)
	sc.markEntityDead(sc.findEntitiesByName("drone")[0])
	sc.runTicks(30 * second)
	assert.Len(t, sc.findEntitiesByName("mole"), 2, "moles")
	assert.Len(t, sc.findEntitiesByName("drone"), 2, "drones with 45 energy")
}

func TestRecallAndRespawnUseLanderAndBeacon(t *testing.T) {
	sc := newScenario(t, surfaceLayout)
	human := sc.human
	body := sc.findBody(sc.human)
	sc.requireAccepted(human, game.Command{Op: game.OpRecall})
	sc.damageEntity(body, 50*onePoint, damageSource{})
	sc.runTicks(5 * second)
	assert.Equal(t, sc.findMark('h'), sc.findFootBlock(human), "position after an interrupted recall")
	sc.requireAccepted(human, game.Command{Op: game.OpRecall})
	elapsed := sc.stepUntil(5*second, "the body is at the Lander", func() bool { return sc.findFootBlock(human).X < 7 })
	assert.Equal(t, 4*second, elapsed, "recall duration")
	elapsed = sc.stepUntil(6*second, "the body has full HP", func() bool { return body.HP == body.MaxHP })
	assertNear(t, 5*second, elapsed, auraInterval, "healing duration")
	sc.requireRejected(human, game.Command{Op: game.OpRecall}, game.RejectNoBeacon)
	beacon := sc.spawnEntity(human, "beacon", sc.findMark('b').Add(0, -1))
	sc.requireAccepted(human, game.Command{Op: game.OpRecall})
	assert.True(t, beacon.IsNear(human.Pos, 0), "teleported to the beacon")
	sc.teleportPlayer(human, sc.findMark('c'))
	sc.destroyEntity(body, damageSource{})
	sc.stepUntil(7*second, "the human respawns", func() bool { return human.BodyID != 0 })
	assert.True(t, beacon.IsNear(human.Pos, 0), "respawned at the beacon")
}

func TestOrganAbsorbsFleshDamageFromFirstTick(t *testing.T) {
	sc := newScenario(t, frontLineLayout)
	job := game.Job{Type: game.JobBuild, Pos: sc.findMark('f'), Item: sc.rules.Entities["spitter"].ID}
	sc.createUnfinishedBuilding(sc.virus, &job)
	sc.damageBlockOrOrgan(sc.findMark('f'), 20*onePoint, sc.human.asDamageSource())
	assert.Equal(t, world.Flesh, sc.Map.At(sc.findMark('f')).Kind, "block under the organ")
	assert.True(t, newDamagedCondition(sc.findEntitiesByName("spitter")[0])(), "the organ is damaged")
}
