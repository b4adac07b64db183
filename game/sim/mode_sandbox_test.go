package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

func TestRemovePlayerRemovesEntitiesAndFleshAndFreesID(t *testing.T) {
	sc := newGeneratedScenario(t, Setup{Mode: game.ModeSandbox, Rules: loadScenarioRules()})
	removedPlayer := sc.findPlayer(sc.AddPlayer(game.PlayerInfo{Side: rules.Virus}))
	ally := sc.findPlayer(sc.AddPlayer(game.PlayerInfo{Side: rules.Virus}))
	sc.AddPlayer(game.PlayerInfo{Side: rules.Human})
	pos := removedPlayer.Pos.BlockPos().Add(4, 0)
	sc.buildAndWait(removedPlayer, "spitter", pos)
	sc.requireAccepted(removedPlayer, game.Command{Op: game.OpRemove, Pos: pos})
	sc.buildAndWait(ally, "spitter", pos) // the ally's spitter stands on flesh that removedPlayer owns
	sc.RemovePlayer(removedPlayer.ID)
	sc.requireConsistentNetwork()
	assert.Len(t, sc.findEntitiesByName("core"), 1, "cores")
	assert.Empty(t, sc.findEntitiesByName("spitter"), "organs without flesh")
	assert.False(t, sc.Map.HasKindAt(pos, world.LivingKinds), "flesh")
	assert.Equal(t, removedPlayer.ID, sc.AddPlayer(game.PlayerInfo{Side: rules.Human}), "reused player ID")
	assert.False(t, sc.IsOver(), "match is over")
}
