package bot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// newLashScenario returns a virus scenario with one block of the bot's flesh on the surface, in column 30.
func newLashScenario(t *testing.T) *scenario {
	s := newVirusScenario(t)
	s.addFlesh(s.self, newPos(30, surfaceRow), newPos(30, surfaceRow))
	return s
}

func TestLashTargetsMolesThenBodiesThenGuns(t *testing.T) {
	s := newLashScenario(t)
	// Each new target has a higher priority than all before it.
	turret := s.addEntity(s.enemy, "turret", newPos(32, surfaceRow-1))
	assert.Equal(t, turret.Pos.BlockPos(), s.requireCommand(s.runTick(), game.OpLash).Pos)

	human := s.addBody(s.enemy, "human", newPos(26, surfaceRow))
	assert.Equal(t, human.Pos.BlockPos(), s.requireCommand(s.runTickAfter(second), game.OpLash).Pos)

	mole := s.addEntity(s.enemy, "mole", newPos(30, groundRow+4)) // the flesh has no line of sight to it underground
	assert.Equal(t, mole.Pos.BlockPos(), s.requireCommand(s.runTickAfter(second), game.OpLash).Pos)
}

func TestLashSkipsEnemyAlreadyTargetedByAlly(t *testing.T) {
	s := newLashScenario(t)
	ally := s.addPlayer(rules.Virus, game.FactionVirus)
	drone := s.addEntity(s.enemy, "drone", newPos(32, surfaceRow-2))
	human := s.addBody(s.enemy, "human", newPos(26, surfaceRow))
	s.events = []game.Event{{Tick: s.Tick, Type: game.EventLashWarning, Player: ally.ID, Entity: human.ID, Pos: human.Pos}}
	assert.Equal(t, drone.Pos.BlockPos(), s.requireCommand(s.runTick(), game.OpLash).Pos)
}

func TestVirusMovesFlagToEnemyNearCore(t *testing.T) {
	s := newVirusScenario(t)
	s.addEntity(s.self, "crawler", newPos(coreX, coreY))
	s.addEntity(s.enemy, "drone", newPos(coreX+20, coreY))
	s.assertNoCommand(s.runTick(), game.OpSetRallyFlag)

	s.addEntity(s.enemy, "drone", newPos(coreX+9, coreY))
	assert.Equal(t, newPos(coreX+9, coreY), s.requireCommand(s.runTickAfter(second), game.OpSetRallyFlag).Pos)
}

func TestVirusGrowsToNearestVentThenClaimsIt(t *testing.T) {
	s := newVirusScenario(t)
	nearVent := newPos(coreX+5, 35)
	s.addVent(newPos(coreX+40, 35))
	s.addVent(nearVent)
	assert.Equal(t, nearVent.Add(0, 1), s.requireCommand(s.runTick(), game.OpGrow).Pos)

	s.addFlesh(s.self, nearVent.Add(0, 2), newPos(nearVent.X, coreY))
	s.self.Resources = newResources(100, 90, 0)
	assert.Equal(t, nearVent, s.requireBuildCommand(s.runTickAfter(second), "root"))
}

func TestVentAllocatorLeavesNearerVentToAlliedBotOnly(t *testing.T) {
	contestedVent := newPos(coreX+15, 35)
	otherVent := newPos(coreX-15, 25)
	for name, testCase := range map[string]struct {
		isAllyBot    bool
		expectedVent world.Pos
	}{
		"ally is a bot":    {true, otherVent},
		"ally is a person": {false, contestedVent},
	} {
		t.Run(name, func(t *testing.T) {
			s := newVirusScenario(t)
			ally := s.addPlayer(rules.Virus, game.FactionVirus)
			ally.IsBot = testCase.isAllyBot
			s.addCore(ally, newPos(contestedVent.X, coreY))
			s.addVent(contestedVent)
			s.addVent(otherVent)
			assert.Equal(t, testCase.expectedVent.Add(0, 1), s.requireCommand(s.runTick(), game.OpGrow).Pos)
		})
	}
}

func TestGlandIsPlacedOnFleshAtMinimumDistanceFromCore(t *testing.T) {
	s := newVirusScenario(t)
	s.self.Resources = newResources(100, 90, 0)
	s.addFlesh(s.self, newPos(coreX, coreY), newPos(coreX+14, coreY))
	site := s.requireBuildCommand(s.runTick(), "gland")
	assert.Equal(t, coreX+s.rules.Entities["gland"].MinSpacing.ToBlocks(), site.X)
	assert.Contains(t, []int{coreY - 1, coreY}, site.Y, "the footprint must cover the tendril's row")
}

func TestVirusReconnectsOrganUnlessRepairIsQueued(t *testing.T) {
	s := newVirusScenario(t)
	site := newPos(coreX+12, coreY)
	gland := s.addEntity(s.self, "gland", site)
	gland.Flags = game.FlagInactive
	s.fillRectangle(world.Block{Kind: world.Flesh, Owner: uint8(s.self.ID), Disconnected: true}, site, site.Add(1, 1))
	s.self.BusyWorkerCount = 1
	s.self.Jobs = []game.Job{{Type: game.JobGrow, Pos: newPos(coreX+2, coreY), IsRepair: true}}
	s.assertNoCommand(s.runTick(), game.OpGrow)

	s.self.BusyWorkerCount = 0
	s.self.Jobs = nil
	assert.Equal(t, gland.Pos.BlockPos(), s.requireCommand(s.runTickAfter(second), game.OpGrow).Pos)
}

// newHarvestScenario returns a virus scenario in which the bot has spare energy and owns 3 glands, so that its next
// purchase needs iron.
func newHarvestScenario(t *testing.T) *scenario {
	s := newVirusScenario(t)
	s.self.Resources = newResources(60, 90, 0)
	for i := range 3 {
		s.addEntity(s.self, "gland", newPos(80+12*i, coreY))
	}
	return s
}

func TestVirusGrowsToNearestOreUntilIronSurplus(t *testing.T) {
	s := newHarvestScenario(t)
	nearOre := newPos(coreX+6, coreY)
	s.fillWithKind(world.Ore, nearOre, nearOre)
	s.fillWithKind(world.Ore, newPos(coreX-10, coreY), newPos(coreX-10, coreY))
	assert.Equal(t, nearOre, s.requireCommand(s.runTick(), game.OpGrow).Pos)

	s.self.Resources = newResources(60, 90, 100)
	s.assertNoCommand(s.runTickAfter(second), game.OpGrow)
}

func TestVirusPrunesTendrilTipNearFleshLimit(t *testing.T) {
	s := newHarvestScenario(t)
	tip := newPos(coreX+8, coreY)
	s.addFlesh(s.self, newPos(coreX, coreY), tip)
	s.assertNoCommand(s.runTick(), game.OpRemove)

	s.self.FleshCount = s.self.MaxFlesh - 10
	assert.Equal(t, tip, s.requireCommand(s.runTickAfter(second), game.OpRemove).Pos)
}

func TestVirusCancelsQueueAfterStallTimeout(t *testing.T) {
	s := newVirusScenario(t)
	s.runTick() // a tick with an empty job queue restarts queueStallTimeout
	s.self.Jobs = []game.Job{{Type: game.JobGrow, Pos: newPos(coreX+10, coreY)}}
	s.assertNoCommand(s.runTickAfter(7*second), game.OpCancelJobs)
	s.requireCommand(s.runTickAfter(second), game.OpCancelJobs)
}
