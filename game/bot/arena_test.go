package bot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// newArenaScenario returns a scenario in which the bot's cell, of the given mass, is at the centre of the ring.
func newArenaScenario(t *testing.T, mass int) *scenario {
	s := newFreeForAllScenario(t, game.ModeArena)
	s.body = s.addCell(s.self, mass, ringCentreX)
	s.addWeapon("spout", game.UnlimitedAmmo)
	for range s.rules.Arena.NutrientMass {
		s.nutrients = append(s.nutrients, world.NewMask(s.blockMap.Freeze()))
	}
	return s
}

// addCell adds owner's cell in column x, in the row of the ring's centre.
func (s *scenario) addCell(owner *game.Player, mass, x int) *game.Entity {
	owner.Mass = mass
	return s.addBody(owner, "cell", newPos(x, surfaceRow))
}

func TestCellMovesToNutrientWithBestMassPerDistance(t *testing.T) {
	s := newArenaScenario(t, 40)
	s.nutrients[0].Set(newPos(ringCentreX+3, surfaceRow), true) // a near nutrient of mass 1
	s.nutrients[2].Set(newPos(ringCentreX, surfaceRow-9), true) // a distant nutrient of mass 8
	assert.Equal(t, []game.Command{{Player: s.self.ID, Op: game.OpMoveVertical, Direction: -1}}, s.runTick())
}

func TestCellFiresAtHighestMassEnemyPastGracePeriod(t *testing.T) {
	s := newArenaScenario(t, 100)
	lightCell := s.addCell(s.enemy, 50, ringCentreX-6)
	heavyCell := s.addCell(s.addPlayer(rules.Human, game.FactionVirus+3), 200, ringCentreX+8)
	heavyCell.CreatedAt = s.Tick
	assert.Equal(t, lightCell.Pos.BlockPos(), s.requireCommand(s.runTick(), game.OpFire).Pos)
	assert.Equal(t, heavyCell.Pos.BlockPos(), s.requireCommand(s.runTickAfter(20*second), game.OpFire).Pos)
}

func TestLowMassCellRetreatsAndFiresOnlyAfterDamage(t *testing.T) {
	s := newArenaScenario(t, 40)
	attacker := s.addCell(s.enemy, 200, ringCentreX+12)
	s.nutrients[0].Set(newPos(ringCentreX+3, surfaceRow), true)
	assert.Equal(t, []game.Command{{Player: s.self.ID, Op: game.OpRun, Direction: 1}}, s.runTick())

	s.body.DamagedAt = s.Tick
	commands := s.runTickAfter(second)
	assert.EqualValues(t, -1, s.requireCommand(commands, game.OpRun).Direction)
	s.assertNoCommand(commands, game.OpMoveVertical)
	assert.Equal(t, attacker.Pos.BlockPos(), s.requireCommand(commands, game.OpFire).Pos)
}

func TestEliminatedCellRejoinsAfterDelay(t *testing.T) {
	s := newFreeForAllScenario(t, game.ModeArena)
	s.self.IsEliminated = true
	s.self.Stats.EndedAt = s.Tick
	assert.Empty(t, s.runTickAfter(3*second-1))
	s.requireCommand(s.runTickAfter(1), game.OpRejoin)
}
