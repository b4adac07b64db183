package bot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/world"
)

func TestBeamSelectsTargetByPriority(t *testing.T) {
	s := newHumanScenario(t, 30)
	// The bot mines this adjacent ore, so it stays in position and plans no route.
	s.fillWithKind(world.Ore, newPos(29, groundRow), newPos(29, groundRow))

	// Each new target has a higher priority than all before it.
	disconnectedFlesh := newPos(31, groundRow)
	s.blockMap.Set(disconnectedFlesh, world.Block{Kind: world.Flesh, Disconnected: true})
	assert.Equal(t, disconnectedFlesh, s.requireCommand(s.runTick(), game.OpFire).Pos)

	gland := s.addEntity(s.enemy, "gland", newPos(33, surfaceRow-1))
	s.fillRectangle(world.Block{Kind: world.Flesh, Disconnected: true}, newPos(33, surfaceRow-1), newPos(34, surfaceRow))
	aim := s.requireCommand(s.runTickAfter(second), game.OpFire).Pos
	assert.True(t, gland.Box().Overlaps(aim.Box()), "aim %v is not on the gland", aim)

	connectedFlesh := newPos(26, surfaceRow)
	s.addFlesh(s.enemy, connectedFlesh, connectedFlesh)
	assert.Equal(t, connectedFlesh, s.requireCommand(s.runTickAfter(second), game.OpFire).Pos)

	spore := newPos(30, surfaceRow-5)
	s.addEntity(s.enemy, "spore", spore)
	assert.Equal(t, spore, s.requireCommand(s.runTickAfter(second), game.OpFire).Pos)
}

func TestBeamIgnoresObstructedAndImmuneEnemies(t *testing.T) {
	s := newHumanScenario(t, 30)
	s.fillWithKind(world.Stone, newPos(32, surfaceRow-4), newPos(32, surfaceRow))
	s.addEntity(s.enemy, "crawler", newPos(33, surfaceRow))
	immuneCrawler := s.addEntity(s.enemy, "crawler", newPos(26, surfaceRow))
	immuneCrawler.Flags = game.FlagImmune
	s.assertNoCommand(s.runTick(), game.OpFire)

	immuneCrawler.Flags = 0
	assert.Equal(t, newPos(26, surfaceRow), s.requireCommand(s.runTickAfter(second), game.OpFire).Pos)
}

func TestSoldierThrowsGrenadeAtStructuresOnly(t *testing.T) {
	s := newHumanScenario(t, 30)
	s.self.Class = "soldier"
	s.self.AbilityReadyAt = 0
	s.addEntity(s.enemy, "crawler", newPos(27, surfaceRow))
	s.assertNoCommand(s.runTick(), game.OpUseAbility)

	nest := s.addEntity(s.enemy, "nest", newPos(35, surfaceRow-1))
	assert.Equal(t, nest.Pos.BlockPos(), s.requireCommand(s.runTickAfter(second), game.OpUseAbility).Pos)
}

func TestHumanRecallsAtLowHealthOnceDamageStops(t *testing.T) {
	s := newHumanScenario(t, 10)
	s.body.HP = s.body.MaxHP / 2
	s.assertNoCommand(s.runTick(), game.OpRecall)

	s.body.HP = s.body.MaxHP / 4
	s.body.DamagedAt = s.Tick + second
	s.assertNoCommand(s.runTickAfter(second), game.OpRecall)
	s.requireCommand(s.runTickAfter(second), game.OpRecall)
}

func TestHumanRetreatsToBeaconUntilRecovered(t *testing.T) {
	s := newHumanScenario(t, 30)
	s.addEntity(s.self, "beacon", newPos(15, surfaceRow-1))
	ore := newPos(32, groundRow)
	s.fillWithKind(world.Ore, ore, ore)
	s.body.HP = s.body.MaxHP / 4
	commands := s.runTick()
	s.assertNoCommand(commands, game.OpRecall)
	assert.EqualValues(t, -1, s.requireCommand(commands, game.OpRun).Direction, "direction of the beacon")

	s.body.HP = s.body.MaxHP * 4 / 5
	s.assertNoCommand(s.runTickAfter(second), game.OpDig)

	s.body.HP = s.body.MaxHP
	assert.Equal(t, ore, s.requireCommand(s.runTickAfter(second), game.OpDig).Pos, "mining resumes")
}

func TestHumanRecallsToDefendLanderUnderAttack(t *testing.T) {
	s := newHumanScenario(t, 10)
	s.IsTruce = false
	s.self.Resources = newResources(30, 0, 0) // too little energy for a raid
	s.addEntity(s.enemy, "crawler", newPos(landerX+3, surfaceRow))
	s.assertNoCommand(s.runTick(), game.OpRecall)

	s.findEntity("lander").DamagedAt = s.Tick
	s.requireCommand(s.runTickAfter(second), game.OpRecall)
}

func TestHumanBuildsSolarFirstUnderOpenSky(t *testing.T) {
	s := newHumanScenario(t, landerX)
	s.self.Resources = newResources(100, 100, 100)
	const roofEndX = landerX + 2
	s.fillWithKind(world.Bedrock, newPos(landerX-10, 0), newPos(roofEndX, 4))
	assert.Equal(t, newPos(roofEndX+1, surfaceRow-1), s.requireBuildCommand(s.runTick(), "solar"))
}

func TestHumanDigsOutVentThenClaimsItWhenOpen(t *testing.T) {
	s := newHumanScenario(t, 30)
	s.self.Resources = newResources(100, 80, 0)
	s.Tick = s.rules.Clock.VentsOpenTick - 2*second
	s.VentsOpen = false
	vent := newPos(32, surfaceRow-1)
	s.addVent(vent)
	s.fillWithKind(world.Stone, vent, vent)
	assert.Equal(t, vent, s.requireCommand(s.runTick(), game.OpDig).Pos)

	s.fillWithKind(world.Air, vent, vent)
	s.assertNoCommand(s.runTickAfter(second), game.OpBuild)

	s.VentsOpen = true
	assert.Equal(t, vent, s.requireBuildCommand(s.runTickAfter(second), "drill"))
}

func TestHumanDigsNearestOreWithFreeWorkersOnly(t *testing.T) {
	s := newHumanScenario(t, 30)
	s.fillWithKind(world.Ore, newPos(31, groundRow), newPos(34, groundRow))
	s.self.Jobs = []game.Job{{Type: game.JobDig, Pos: newPos(31, groundRow)}}
	assert.Equal(t, []world.Pos{newPos(32, groundRow), newPos(33, groundRow)},
		listCommandPositions(s.runTick(), game.OpDig))
}

func TestMiningKeepsEnergyReserve(t *testing.T) {
	s := newHumanScenario(t, 30)
	s.fillWithKind(world.Ore, newPos(31, groundRow), newPos(31, groundRow))
	s.self.Resources = newResources(20, 0, 0)
	s.assertNoCommand(s.runTick(), game.OpDig)

	s.self.Resources = newResources(30, 0, 0)
	s.requireCommand(s.runTickAfter(second), game.OpDig)
}

func TestHumanMovesToNearestUnthreatenedOre(t *testing.T) {
	for name, testCase := range map[string]struct {
		isNearOreThreatened bool
		expectedDirection   int8
	}{
		"no enemy":                 {false, -1},
		"enemy at the nearest ore": {true, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newHumanScenario(t, 30)
			for _, x := range []int{18, 48} {
				s.fillWithKind(world.Ore, newPos(x, groundRow), newPos(x, groundRow))
			}
			if testCase.isNearOreThreatened {
				s.addEntity(s.enemy, "crawler", newPos(16, surfaceRow))
			}
			assert.Equal(t, testCase.expectedDirection, s.requireCommand(s.runTick(), game.OpRun).Direction)
		})
	}
}

func TestNavigatorDigsThroughWallAtFeetAndHead(t *testing.T) {
	s := newHumanScenario(t, 30)
	s.fillWithKind(world.Ore, newPos(40, groundRow), newPos(40, groundRow))
	s.fillWithKind(world.Dirt, newPos(31, 0), newPos(31, surfaceRow))
	assert.Equal(t, []world.Pos{newPos(31, surfaceRow), newPos(31, surfaceRow-1)},
		listCommandPositions(s.runTick(), game.OpDig))
}

func TestHumanRecallsAfterRepeatedStalls(t *testing.T) {
	s := newHumanScenario(t, 30)
	s.fillWithKind(world.Ore, newPos(40, groundRow), newPos(40, groundRow))
	s.fillWithKind(world.Bedrock, newPos(29, surfaceRow-2), newPos(31, groundRow))
	s.fillWithKind(world.Air, newPos(30, surfaceRow-1), newPos(30, surfaceRow))
	s.assertNoCommand(s.runTick(), game.OpRecall)
	for range 4 {
		s.assertNoCommand(s.runTickAfter(2*second), game.OpRecall)
	}
	s.requireCommand(s.runTickAfter(2*second), game.OpRecall)
}

func TestHumanReleasesKeysOnDeath(t *testing.T) {
	s := newHumanScenario(t, 30)
	s.fillWithKind(world.Ore, newPos(40, groundRow), newPos(40, groundRow))
	assert.EqualValues(t, 1, s.requireCommand(s.runTick(), game.OpRun).Direction)

	s.self.BodyID = 0
	assert.Equal(t, []game.Command{{Player: s.self.ID, Op: game.OpRun}}, s.runTickAfter(1))
}
