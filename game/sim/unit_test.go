package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/world"
)

const mazeLayout = `
	########################################
	########################################
	###C###########......###################
	##########a...#.####.#..........########
	#########.....#.####.#.########.########
	#############.#.####.#.########.########
	#############.#.####.#.########.########
	#############...####...#####.......#####
	############################...b...#####
	########################################
	..######################################
	.h######################################
	########################################`

func TestUnitsRouteToRallyFlag(t *testing.T) {
	timeouts := map[string]game.Ticks{"drone": 7 * second, "crawler": 14 * second, "spore": 20 * second}
	for name, timeout := range timeouts {
		t.Run(name, func(t *testing.T) {
			sc := newScenario(t, mazeLayout)
			p := sc.Players[game.FactionOf(sc.rules.Entities[name].Side)-1]
			unit := sc.spawnEntity(p, name, sc.findMark('a'))
			sc.requireAccepted(p, game.Command{Op: game.OpSetRallyFlag, Pos: sc.findMark('b')})
			sc.stepUntil(timeout, "the unit is near the rally flag", func() bool {
				return unit.Pos.BlockPos().ManhattanDistance(sc.findMark('b')) <= 3
			})
		})
	}
}

func TestDroneEscortsOwnerAndAttacksEnemies(t *testing.T) {
	sc := newScenario(t, surfaceLayout)
	drone := sc.spawnEntity(sc.human, "drone", sc.findMark('L'))
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1, DurationMs: 1000})
	sc.stepUntil(5*second, "the drone is near its owner", func() bool {
		return sc.Tick > second && drone.IsNear(sc.human.Pos, 4*world.One)
	})
	crawler := sc.spawnEntity(sc.virus, "crawler", sc.findMark('c').Add(3, 0))
	sc.stepUntil(6*second, "the crawler is destroyed", newDeadCondition(crawler))
}

func TestCrawlerTunnelsClimbsAndAttacks(t *testing.T) {
	sc := newScenario(t, `
		XXXXXXXXXXXXXXXXXXXXXXXX
		########XXXXXXX.........
		###C####XXXXXXX......h..
		########XXXXXXX..XXXXXXX
		########XXXXXXX..XXXXXXX
		########XXXXXXX..XXXXXXX
		########X.a.W#...XXXXXXX
		XXXXXXXXXXXXXXXXXXXXXXXX`)
	sc.spawnEntity(sc.virus, "crawler", sc.findMark('a'))
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpSetRallyFlag, Pos: sc.findMark('h').Add(-2, 0)})
	elapsed := sc.stepUntil(15*second, "the human is damaged", newDamagedCondition(sc.findBody(sc.human)))
	assertNear(t, 9*second, elapsed, second, "time to tunnel through two blocks and walk")
	elapsed = sc.stepUntil(15*second, "the human is killed", newDeadCondition(sc.findBody(sc.human)))
	assertNear(t, 25*second/2, elapsed, second/2, "time to lose 100 HP at 8 per second")
}

func TestMoleDigsTunnelAndDetonatesOnCore(t *testing.T) {
	sc := newScenario(t, `
		########################
		########################
		....####################
		.h.a###############C####
		########################
		########################`)
	mole := sc.spawnEntity(sc.human, "mole", sc.findMark('a'))
	core := sc.findEntity(sc.virus.CoreID)
	sc.requireAccepted(sc.human, game.Command{Op: game.OpSetRallyFlag, Pos: sc.findMark('C')})
	elapsed := sc.stepUntil(15*second, "the mole detonates", newDeadCondition(mole))
	assertNear(t, 9*second, elapsed, second, "time for 13 blocks at 1.5 per second")
	assert.Equal(t, 1900*onePoint, core.HP, "core's HP after its shield")
	sc.human.Resources.Energy = 0
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1})
	sc.stepUntil(2*second, "the human has crossed the tunnel", func() bool { return sc.findFootBlock(sc.human).X >= 14 })
}

func TestLashHitsMoleInsideRock(t *testing.T) {
	sc := newScenario(t, `
		############
		############
		###C#####a##
		############
		############
		..##########
		.h##########`)
	mole := sc.spawnEntity(sc.human, "mole", sc.findMark('a'))
	sc.teleportPlayer(sc.human, sc.findMark('h'))
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpLash, Pos: sc.findMark('a')})
	sc.stepUntil(second, "the mole is damaged", newDamagedCondition(mole))
}

func TestFirstSporeBreaksWallAndSecondDestroysBuilding(t *testing.T) {
	sc := newScenario(t, `
		################################
		########.......W......b........#
		###C####.a.....W..............h#
		################################
		################################`)
	solar := sc.spawnEntity(sc.human, "solar", sc.findMark('b'))
	first := sc.spawnEntity(sc.virus, "spore", sc.findMark('a'))
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpSetRallyFlag, Pos: sc.findMark('b').Add(-2, 0)})
	sc.stepUntil(5*second, "the first spore detonates", newDeadCondition(first))
	assert.Equal(t, world.Air, sc.Map.At(sc.findMark('W')).Kind, "wall")
	sc.spawnEntity(sc.virus, "spore", sc.findMark('a'))
	sc.stepUntil(8*second, "the building is destroyed", newDeadCondition(solar))
}
