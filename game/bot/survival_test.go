package bot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// ringCentreX is the column of the ring's centre in the survival and arena scenarios.
const ringCentreX = 64

// newFreeForAllScenario returns a scenario with two players who have no bodies yet, and a ring of radius 40.
func newFreeForAllScenario(t *testing.T, mode game.Mode) *scenario {
	s := newScenario(t, mode)
	s.Ring = game.Ring{Centre: newPos(ringCentreX, surfaceRow).Centre(), Radius: world.FromBlocks(40)}
	s.self = s.addPlayer(rules.Human, game.FactionVirus+1)
	s.enemy = s.addPlayer(rules.Human, game.FactionVirus+2)
	return s
}

// newSurvivalScenario returns a scenario in which the bot stands on the surface in column x, with a pistol.
func newSurvivalScenario(t *testing.T, x int) *scenario {
	s := newFreeForAllScenario(t, game.ModeSurvival)
	s.body = s.addBody(s.self, "survivor", newPos(x, surfaceRow))
	s.addWeapon("pistol", game.UnlimitedAmmo)
	return s
}

// addWeapon gives the bot the named weapon, in the next slot.
func (s *scenario) addWeapon(name string, ammo int) {
	s.self.Weapons = append(s.self.Weapons, game.Weapon{DefID: s.rules.Entities[name].ID, Ammo: ammo})
}

// addPickup adds the named pickup on the surface in column x.
func (s *scenario) addPickup(name string, x int) {
	s.addEntity(&game.Player{}, name, newPos(x, surfaceRow))
}

func TestSurvivorStopsPursuitAtRingEdge(t *testing.T) {
	s := newSurvivalScenario(t, ringCentreX+30)
	s.fillWithKind(world.Dirt, newPos(ringCentreX+42, surfaceRow-2), newPos(ringCentreX+42, surfaceRow))
	s.addBody(s.enemy, "survivor", newPos(ringCentreX+44, surfaceRow))
	assert.EqualValues(t, 1, s.requireCommand(s.runTick(), game.OpRun).Direction, "direction of the obstructed enemy")

	s.Ring.Radius = world.FromBlocks(33)
	assert.EqualValues(t, -1, s.requireCommand(s.runTickAfter(second), game.OpRun).Direction, "direction of the centre")
}

func TestSurvivorMovesToFirstAidOnlyWhenDamaged(t *testing.T) {
	s := newSurvivalScenario(t, ringCentreX)
	s.addPickup("first_aid", ringCentreX-5)
	s.addPickup("vest", ringCentreX+15)
	assert.EqualValues(t, 1, s.requireCommand(s.runTick(), game.OpRun).Direction, "direction of the vest")

	s.body.HP = s.body.MaxHP / 2
	assert.EqualValues(t, -1, s.requireCommand(s.runTickAfter(second), game.OpRun).Direction, "direction of the first aid")
}

func TestSurvivorRetreatsFromStrongerEnemyAtLowHealth(t *testing.T) {
	s := newSurvivalScenario(t, ringCentreX)
	s.addBody(s.enemy, "survivor", newPos(ringCentreX+15, surfaceRow))
	assert.EqualValues(t, 1, s.requireCommand(s.runTick(), game.OpRun).Direction, "direction of the enemy")

	s.body.HP = s.body.MaxHP / 4
	assert.EqualValues(t, -1, s.requireCommand(s.runTickAfter(second), game.OpRun).Direction)
}

func TestSurvivorSelectsHighestSlotWithAmmoAndRange(t *testing.T) {
	s := newSurvivalScenario(t, ringCentreX)
	s.addWeapon("rapid_gun", 30)
	s.addWeapon("launcher", 0)
	s.addWeapon("mines", 3) // the enemy is out of the mines' range
	enemy := s.addBody(s.enemy, "survivor", newPos(ringCentreX+10, surfaceRow))
	commands := s.runTick()
	assert.EqualValues(t, 1, s.requireCommand(commands, game.OpSelectWeapon).Index)
	assert.Equal(t, enemy.Pos.BlockPos(), s.requireCommand(commands, game.OpFire).Pos)
}

func TestSurvivorLeadsTargetHorizontallyOnly(t *testing.T) {
	s := newSurvivalScenario(t, ringCentreX)
	enemy := s.addBody(s.enemy, "survivor", newPos(ringCentreX+10, surfaceRow))
	enemy.Vel = world.Vec{X: world.One / 4, Y: -world.One / 4}
	aim := s.requireCommand(s.runTick(), game.OpFire).Pos
	assert.Greater(t, aim.X, enemy.Pos.BlockPos().X)
	assert.Equal(t, enemy.Pos.BlockPos().Y, aim.Y)
}
