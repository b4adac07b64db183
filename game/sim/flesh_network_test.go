package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

const tendrilLayout = `
	########################################
	########################################
	##############.....#####################
	##############..h..#####################
	##############XXXXX#####################
	####C##fffffffffffffffffffffffff####B###
	##############################ff########
	########################################
	########A###############################
	########################################`

// cutTendril destroys the block of tendrilLayout's tendril in column x, and runs one tick.
func (sc *scenario) cutTendril(x int) {
	sc.destroyBlock(world.Pos{X: x, Y: 5}, sc.human.asDamageSource())
	sc.stepAndCheckInvariants()
}

func (sc *scenario) requireConsistentNetwork() {
	sc.t.Helper()
	require.NoError(sc.t, checkFleshNetwork(sc.State))
}

func TestTendrilFollowsCheapestRouteAndMatchesPreview(t *testing.T) {
	sc := newScenario(t, `
		################
		################
		###C#########A##
		######d######d##
		####dddddddddd##
		################`)
	preview := sc.View(game.FactionVirus).PlanTendril(new(game.TendrilPlanner), &sc.virus.Player, sc.findMark('A'))
	before := sc.virus.Resources
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpClick, Pos: sc.findMark('A')})
	assert.Len(t, sc.virus.Jobs, len(preview))
	elapsed := sc.stepUntil(20*second, "the tendril reaches A", sc.newBlockKindCondition(sc.findMark('A'), world.Flesh))
	assert.Equal(t, 10*second/2+3*second/2, elapsed, "growth duration")
	assert.Equal(t, rules.Resources{Energy: -22 * onePoint, Stone: 12 * onePoint}, computeResourceChange(before, sc.virus))
	sc.requireConsistentNetwork()
}

func TestGrowthIsRejectedByTerrainTruceAndFleshLimit(t *testing.T) {
	sc := newScenario(t, `
		..........a.................
		............................
		............................
		............................
		............................
		............................
		..........b........c......L.
		#####XX#####################
		#####XX#####################
		#########C##################
		############################
		############################`, "clock.truce = 120\nvirus.most_flesh = 30")
	sc.requireRejected(sc.virus, game.Command{Op: game.OpGrow, Pos: sc.findMark('a')}, game.RejectNeedsSupport)
	sc.requireRejected(sc.virus, game.Command{Op: game.OpGrow, Pos: sc.findMark('X')}, game.RejectUnbreakable)
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpGrow, Pos: sc.findMark('c')})
	sc.stepUntil(20*second, "growth is rejected near the Lander", func() bool {
		return sc.virus.LastRejectReason == game.RejectLanderProtected
	})
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpCancelJobs})
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpGrow, Pos: world.Pos{Y: 11}})
	sc.stepUntil(20*second, "growth is rejected at the flesh limit", func() bool {
		return sc.virus.LastRejectReason == game.RejectFleshLimit
	})
	assert.Equal(t, 30, sc.virus.FleshCount, "flesh")
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpCancelJobs})
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpRemove, Pos: sc.findMark('C').Add(2, 1)})
	assert.Equal(t, 29, sc.virus.FleshCount, "flesh after removal")
}

func TestCutDisconnectsFleshAndWithersOutwards(t *testing.T) {
	sc := newScenario(t, tendrilLayout)
	gland := sc.spawnEntity(sc.virus, "gland", world.Pos{X: 30, Y: 5})
	sc.stepAndCheckInvariants()
	assert.Equal(t, 4, sc.virus.WorkerCount, "workers")
	sc.cutTendril(20)
	near, far := world.Pos{X: 21, Y: 5}, world.Pos{X: 25, Y: 5}
	assert.True(t, sc.Map.At(far).Disconnected, "far block is disconnected")
	assert.Equal(t, 3, sc.virus.WorkerCount, "workers after the cut")
	assert.Equal(t, game.Alert{Tick: sc.Tick, Pos: near.Add(-1, 0), IsCut: true}, sc.View(game.FactionVirus).Alert)
	assert.Equal(t, 13, sc.human.Stats.LongestCut, "longest cut")
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpCancelJobs})
	elapsed := sc.stepUntil(20*second, "the block at the cut withers", sc.newBlockKindCondition(near, world.Air))
	assert.Equal(t, 15*second-1, elapsed, "delay before withering")
	elapsed = sc.stepUntil(3*second, "the far block withers", sc.newBlockKindCondition(far, world.Air))
	assert.Equal(t, 2*second, elapsed, "time for withering to spread four blocks")
	sc.stepUntil(5*second, "the gland is destroyed", newDeadCondition(gland))
	sc.requireConsistentNetwork()
}

func TestCutIsRepairedAfterScorchExpires(t *testing.T) {
	sc := newScenario(t, tendrilLayout)
	sc.cutTendril(20)
	elapsed := sc.stepUntil(6*second, "the tip is reconnected", func() bool {
		return !sc.Map.At(world.Pos{X: 30, Y: 5}).Disconnected
	})
	assertNear(t, 7*second/2, elapsed, second/3, "scorch time plus growth time")
	sc.runTicks(20 * second)
	assert.Equal(t, world.Flesh, sc.Map.At(world.Pos{X: 31, Y: 6}).Kind, "block at the tip")
	assert.False(t, sc.virus.NeedsRepair, "repair is pending")
	sc.requireConsistentNetwork()
}

func TestNodeSustainsDisconnectedFleshUntilTimeout(t *testing.T) {
	sc := newScenario(t, tendrilLayout)
	node := sc.buildAndWait(sc.virus, "node", world.Pos{X: 30, Y: 6})
	sc.cutTendril(12)
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpCancelJobs})
	assert.True(t, sc.Map.At(world.Pos{X: 20, Y: 5}).Disconnected, "flesh far from the node is disconnected")
	elapsed := sc.stepUntil(50*second, "the flesh near the node is disconnected", func() bool {
		return sc.Map.At(world.Pos{X: 25, Y: 5}).Disconnected
	})
	assertNear(t, 45*second, elapsed, second/3, "sustain duration")
	sc.requireConsistentNetwork()
	sc.stepUntil(25*second, "the node is destroyed", newDeadCondition(node))
}

func TestEliminatedPlayersFleshTransfersToConnectedAlly(t *testing.T) {
	sc := newScenario(t, `
		########################
		########################
		########ff##############
		###C##fffffffffff##C####
		########################
		########################`)
	gland := sc.spawnEntity(sc.virus, "gland", sc.findMark('f'))
	ally := sc.Players[1]
	sc.destroyEntity(sc.findEntity(sc.virus.CoreID), damageSource{})
	sc.stepAndCheckInvariants()
	assert.True(t, sc.virus.IsEliminated, "eliminated")
	assert.Equal(t, ally.ID, gland.Owner, "the gland's owner")
	assert.Equal(t, 21+13+3, ally.FleshCount, "ally's flesh count")
	sc.requireRejected(sc.virus, game.Command{Op: game.OpGrow}, game.RejectOutOfMatch)
	sc.requireConsistentNetwork()
}

func TestVirusHardensDistantBlockAndCameraIsClamped(t *testing.T) {
	sc := newScenario(t, tendrilLayout, "virus.roam = 3")
	sc.requireRejected(sc.virus, game.Command{Op: game.OpPlaceBlock, Pos: sc.findMark('f')}, game.RejectNearHomeOrVent)
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpPlaceBlock, Pos: sc.findMark('B')})
	sc.stepUntil(10*second, "B is shell", sc.newBlockKindCondition(sc.findMark('B'), world.Shell))
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpPan, Pos: world.Pos{X: 20}})
	assert.Equal(t, world.Pos{X: 20, Y: 2}, sc.virus.Pos.BlockPos(), "clamped camera position")
	sc.requireAccepted(sc.virus, game.Command{Op: game.OpRecall})
	assert.Equal(t, sc.findMark('C'), sc.virus.Pos.BlockPos(), "camera position after OpRecall")
}
