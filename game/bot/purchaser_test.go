package bot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/bot"
)

// newScenarioWithBuildings returns a human scenario at 2:00 in which the bot has the named buildings. It has no stone,
// so it cannot buy further buildings.
func newScenarioWithBuildings(t *testing.T, buildingNames ...string) *scenario {
	s := newHumanScenario(t, 30)
	s.Tick = 120 * second
	for i, name := range buildingNames {
		s.addEntity(s.self, name, newPos(80+5*i, surfaceRow-1))
	}
	return s
}

func TestPurchaserReservesIronForEarlierItemsOfBuildOrder(t *testing.T) {
	// The build order still lacks a turret (10 iron) and a beacon (20) before the first mole (30).
	s := newScenarioWithBuildings(t, "solar", "solar", "solar", "turret", "workshop")
	s.self.Resources = newResources(100, 0, 59)
	s.assertNoCommand(s.runTick(), game.OpBuild)

	s.self.Resources = newResources(100, 0, 60)
	s.requireBuildCommand(s.runTickAfter(second), "mole")
}

func TestPurchaserBuysOneUpgradePerIntervalInBuildOrder(t *testing.T) {
	s := newScenarioWithBuildings(t, "solar", "solar", "solar", "turret", "turret", "beacon")
	s.self.Resources = newResources(100, 0, 500)
	assert.EqualValues(t, 1, s.requireCommand(s.runTick(), game.OpUpgrade).Index)

	s.self.UpgradeLevels[1] = 1
	s.assertNoCommand(s.runTickAfter(second), game.OpUpgrade)
	assert.EqualValues(t, 2, s.requireCommand(s.runTickAfter(second), game.OpUpgrade).Index, "armour is next")
}

func TestStyleTurtleOrdersNoSiegeUnits(t *testing.T) {
	s := newScenarioWithBuildings(t, "solar", "solar", "solar", "workshop")
	s.bot.Style = bot.StyleTurtle
	s.self.Resources = newResources(100, 0, 500)
	s.assertNoCommand(s.runTick(), game.OpBuild)
}
