package scene

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/tui/scene/canvas"
	"infection/tui/term"
	"infection/world"
	"infection/world/worldtest"
)

// setFreeForAllMode sets mode, and makes each player a human with a faction and a colour of its own.
func (f fixture) setFreeForAllMode(mode game.Mode) {
	f.Mode = mode
	for i := range f.Players {
		f.Players[i].Side = rules.Human
		f.Players[i].Faction = game.FactionVirus + 1 + game.Faction(i)
		f.Players[i].Look.Colour = []string{"cyan", "orange", "violet"}[i]
	}
}

// newSurvivalFixture returns a survival match with crates, projectiles, a reloading viewer and the gear status flags.
func newSurvivalFixture() fixture {
	f := newFixtureWithoutEntities()
	f.setFreeForAllMode(game.ModeSurvival)
	f.Ring = game.Ring{Centre: toBlockCentre(90, 14), Radius: 70 * world.One}
	worldMap := f.Map.ToMutable()
	for position := range (world.Box{Max: toBlockCentre(12, worldMap.Height)}).Blocks {
		if position.DistanceSquared(world.Pos{X: 40, Y: 14}) > 33*33 {
			worldMap.Set(position, world.Block{Kind: world.Flesh})
		}
	}
	f.Map = worldMap.Freeze()
	for i, def := range f.Rules.Pickups()[1:] {
		f.addEntity(def.Name, 0, 9+3*i, 25+i%2)
	}
	f.addEntity("launcher", 0, 24, 7).Vel.Y = world.One / 5
	for i, name := range []string{"bullet", "tracer", "rocket", "seeker", "bomb", "shock"} {
		f.addEntity(name, soldierID, 14+4*i, 11).Vel.X = world.One / 2
	}
	f.addEntity("mine", soldierID, 20, 15)
	viewer := f.addEntity("survivor", soldierID, 12, 15)
	viewer.Flags |= game.FlagArmoured
	f.Players[0].BodyID = viewer.ID
	f.Players[0].Pos = toBlockCentre(12, 22)
	f.Players[0].Weapons = []game.Weapon{
		{DefID: f.Rules.Entities["launcher"].ID, Ammo: 1, FiredAt: fixtureTick - 20, ReadyAt: fixtureTick + 20},
	}
	f.addEntity("survivor", minerID, 32, 15).Flags |= game.FlagStunned
	runner := f.addEntity("survivor", virusID, 44, 13)
	runner.Flags |= game.FlagSpeedBoost | game.FlagHidden
	runner.Vel.X = world.One / 3
	f.Events = []game.Event{
		{Tick: fixtureTick - 2, Type: game.EventCriticalHit, Player: soldierID, Victim: minerID, Pos: toBlockCentre(32, 14)},
		{
			Tick: fixtureTick - 2, Type: game.EventPickup, Player: virusID,
			DefID: f.Rules.Entities["boots"].ID, Pos: toBlockCentre(42, 9),
		},
	}
	return f
}

// newArenaFixture returns an arena with cell bodies of three sizes and all three nutrient types.
func newArenaFixture() fixture {
	f := newFixtureWithoutEntities()
	f.setFreeForAllMode(game.ModeArena)
	worldMap := worldtest.ParseMap(fixtureMap)
	for position := range (world.Box{Max: toBlockCentre(worldMap.Width, worldMap.Height)}).Blocks {
		worldMap.Set(position, world.Block{Kind: world.Stone})
		if position.DistanceSquared(world.Pos{X: 36, Y: 16}) < 900 {
			worldMap.Set(position, world.Block{Kind: world.Air})
		}
	}
	f.Map = worldMap.Freeze()
	f.MapInfo = &game.MapInfo{SurfaceRows: make([]int, worldMap.Width)}
	rng := world.Rand(1)
	for nutrientType := range rules.NutrientTypeCount {
		f.Nutrients = append(f.Nutrients, world.NewMask(f.Map))
		for range 27 >> (2 * nutrientType) {
			f.Nutrients[nutrientType].Set(world.Pos{X: rng.IntBetween(12, 50), Y: rng.IntBetween(2, 26)}, true)
		}
	}
	for i, radius := range []world.Fixed{world.One, 2 * world.One, 4 * world.One} {
		f.addEntity("cell", game.PlayerID(i+1), 14+12*i, 14).HalfSize = world.Vec{X: radius, Y: radius}
	}
	f.Entities[0].Flags = game.FlagImmune
	f.Entities[2].Vel.X = -world.One / 4
	f.addEntity("glob", minerID, 31, 14).Vel.X = world.One
	f.Leaderboard = []game.LeaderboardEntry{
		{Player: virusID, Mass: 553}, {Player: minerID, Mass: 138}, {Player: soldierID, Mass: 35},
	}
	return f
}

func TestSurvivalAndArenaMatchGoldenFrames(t *testing.T) {
	for name, f := range map[string]fixture{"survival": newSurvivalFixture(), "arena": newArenaFixture()} {
		params := FrameParams{View: f.NewSpectatorView(), Viewer: soldierID, Camera: Camera{X: 8, Y: 1}}
		renderToEmulator(renderUncached(params, 96, 28, term.Colours256), term.Colours256).AssertGolden(t, name)
		renderToEmulator(renderUncached(params, 96, 28, term.ASCII), term.ASCII).AssertGolden(t, name+"_ascii")
	}
}

func TestEachGearDefHasDistinctTwoCellBadge(t *testing.T) {
	for style := range canvas.StyleCount {
		usedSymbols := map[string]bool{}
		for _, def := range rules.LoadDefault().EntityDefs() {
			symbol := badges[def.Name].symbols[style]
			if def.Gear != nil {
				assert.Len(t, []rune(symbol), 2, "style %d: the badge of %s", style, def.Name)
				assert.NotContains(t, usedSymbols, symbol, "style %d: the badge of %s", style, def.Name)
			}
			usedSymbols[symbol] = true
		}
	}
}
