package bot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/world"
)

func TestWaveLaunchesAtEnemyVentWhenComplete(t *testing.T) {
	s := newScenarioWithBuildings(t, "workshop", "workshop")
	vent := newPos(40, 35)
	s.Vents = []game.Vent{{Pos: vent, Faction: game.FactionVirus}}
	s.runTick() // sets WaveDeadline, at which an incomplete wave is launched
	for range 3 {
		s.addEntity(s.self, "mole", newPos(80, surfaceRow))
		s.assertNoCommand(s.runTickAfter(second), game.OpSetRallyFlag)
	}
	s.addEntity(s.self, "mole", newPos(80, surfaceRow))
	assert.Equal(t, vent, s.requireCommand(s.runTickAfter(second), game.OpSetRallyFlag).Pos)
}

func TestAssaultTargetsCoreUnlessBehindInVents(t *testing.T) {
	vent := newPos(40, 35)
	for name, testCase := range map[string]struct {
		ownVentCount   int
		expectedTarget world.Pos
	}{
		"level in vents":  {1, newPos(coreX, coreY)},
		"behind in vents": {0, vent},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenarioWithBuildings(t)
			s.Tick = 300 * second
			s.IsTruce = false
			s.Vents = []game.Vent{{Pos: vent, Faction: game.FactionVirus}}
			s.Team(game.FactionVirus).VentCount = 1
			s.Team(game.FactionHumans).VentCount = testCase.ownVentCount
			s.addEntity(s.self, "mole", newPos(80, surfaceRow)) // without a workshop, one mole is a whole wave
			assert.Equal(t, testCase.expectedTarget, s.requireCommand(s.runTick(), game.OpSetRallyFlag).Pos)
		})
	}
}
