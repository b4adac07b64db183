package scene

import (
	"slices"
	"strings"

	"infection/game"
	"infection/game/rules"
	"infection/tui/scene/tiles"
	"infection/tui/term"
	"infection/world"
	"infection/world/worldtest"
)

// fixtureMap is the terrain of the fixtures, in the notation of package worldtest.
const fixtureMap = `
	................................................................
	................................................................
	................................................................
	................................................................
	................................................................
	................................................................
	................................................................
	...............................................***..............
	..***.........................................*****.............
	.*****........................................*****.............
	.*****..........................................|...............
	...|............................................|...f...........
	...|..................................W....,..".|."ff...".......
	.".|.,................................W.^ggggggggggfgggggg..,...
	gggggggg.."..................,....."gggggddddddddddfddddddgggggg
	ddddddddgggggggggggggggggg..ggggggggdddddddddddddddffddddddddddd
	dddddddddddddddddddddddddd..ddddddddddd##ddd###ddd##f##ddddddddd
	dd#ddddddd##dddddd#ddddddd..ddd#dddd################f#####dd##dd
	#####dd######ddd####dd####..####################..fff.......####
	##########################..###dddddddddddd#####..f.........####
	###oo#############ddddddd.................dd####..f.........####
	####ooo########ddd..........................d###fffffffffff#####
	#####o########d..............................d##f#######f#######
	#############d..........................ffffffffff######f###oo##
	#############d..........................f....d##sf######ff###o##
	##############d.........................f...dd##sf#######f######
	???############ddd....dddd...........ffff.ddd####f#####fffff####
	?????#############ddddXX##ddddddddddddfdddd######ffff#ffHHHf####
	???????###########################fffff#####oo######fffHHHHf####
	????????######oo##################f##########o#########fHHHf###?
	??????????#####oo#########fffff.fff####################fffff##??
	????????????##############f##################################???
	???????????????#######fffff###########????????????##########????
	??????????????????################??????????????????????????????
	????????????????????????????????????????????????????????????????
	????????????????????????????????????????????????????????????????
	????????????????????????????????????????????????????????????????
	????????????????????????????????????????????????????????????????
	????????????????????????????????????????????????????????????????
	????????????????????????????????????????????????????????????????`

// The players of every fixture.
const (
	soldierID game.PlayerID = iota + 1
	minerID
	virusID
)

const fixtureTick = 1000

// fixture is a snapshot built by hand instead of by the simulation, so that tuning the rules does not change the golden
// frames.
type fixture struct{ *game.Snapshot }

// newFixtureWithoutEntities returns terrain and three players, without entities or events.
func newFixtureWithoutEntities() fixture {
	worldMap := worldtest.ParseMap(fixtureMap)
	mapInfo := &game.MapInfo{LanderPos: world.Pos{X: 16, Y: 14}, SurfaceRows: slices.Repeat([]int{13}, worldMap.Width)}
	for y, row := range strings.Fields(fixtureMap) {
		for x, character := range row {
			position := world.Pos{X: x, Y: y}
			if character == 'g' || y == 15 && character == '.' {
				mapInfo.SurfaceRows[x] = y
			} else if character == 'f' && x < 31 {
				worldMap.Set(position, world.Block{Kind: world.Flesh, Disconnected: true})
			}
		}
	}
	worldMap.Set(world.Pos{X: 40, Y: 24}, world.Block{Kind: world.Flesh, DamageLevel: 2})
	return fixture{&game.Snapshot{
		Status: game.Status{Tick: fixtureTick, Phase: game.Phase{VentsOpen: true}},
		Rules:  rules.LoadDefault(), MapInfo: mapInfo, Map: worldMap.Freeze(),
		Players: []game.Player{
			{ID: soldierID, Faction: game.FactionHumans, PlayerInfo: &game.PlayerInfo{
				Name: "ada", Side: rules.Human, Class: "soldier",
			}},
			{ID: minerID, Faction: game.FactionHumans, PlayerInfo: &game.PlayerInfo{
				Name: "linus", IsBot: true, Side: rules.Human, Class: "miner", Look: game.Look{Colour: "orange"},
			}},
			{ID: virusID, Faction: game.FactionVirus, PlayerInfo: &game.PlayerInfo{Name: "mould", Side: rules.Virus}},
		},
	}}
}

// addEntity adds an entity of the definition name, with its left edge at block column x and its bottom edge on top of
// row y. The result is valid until the next call.
func (f fixture) addEntity(name string, owner game.PlayerID, x, y int) *game.Entity {
	def := f.Rules.Entities[name]
	halfSize := def.HalfSize()
	f.Entities = append(f.Entities, game.Entity{
		ID: game.EntityID(len(f.Entities) + 1), DefID: def.ID, Facing: 1, Flags: game.FlagGrounded,
		Owner: owner, Faction: game.FactionOf(def.Side),
		Pos: world.Pos{X: x, Y: y}.TopLeft().Add(world.Vec{X: halfSize.X, Y: -halfSize.Y}), HalfSize: halfSize,
		HP: 100 * rules.OnePoint, MaxHP: 100 * rules.OnePoint,
	})
	return &f.Entities[len(f.Entities)-1]
}

func toBlockCentre(x, y int) world.Vec { return world.Pos{X: x, Y: y}.Centre() }

// newBattleFixture returns an Infection battle with most buildings and units, and several jobs and events.
func newBattleFixture() fixture {
	f := newFixtureWithoutEntities()
	f.Vents = []game.Vent{{Pos: world.Pos{X: 22, Y: 24}}, {Pos: world.Pos{X: 90, Y: 30}, Faction: game.FactionVirus}}
	f.addEntity("lander", 0, 14, 15)
	f.addEntity("solar", soldierID, 9, 15)
	f.addEntity("workshop", soldierID, 21, 15).PendingOrders = 2
	f.addEntity("beacon", minerID, 30, 15)
	f.addEntity("turret", soldierID, 34, 15).HP /= 4
	f.addEntity("lamp", soldierID, 16, 26)
	drill := f.addEntity("drill", soldierID, 19, 27)
	drill.Flags = game.FlagUnfinished
	drill.CreatedAt = fixtureTick - f.Rules.Entities["drill"].BuildDuration/2
	f.addEntity("core", virusID, 56, 30)
	f.addEntity("gland", virusID, 51, 21)
	f.addEntity("nest", virusID, 54, 21)
	f.addEntity("node", virusID, 57, 21)
	f.addEntity("spitter", virusID, 42, 23).Facing = -1
	f.addEntity("miasma", virusID, 53, 13)
	f.addEntity("root", virusID, 23, 32).Flags = game.FlagInactive
	soldier := f.addEntity("human", soldierID, 32, 27)
	soldier.Flags = game.FlagGrounded | game.FlagFiring
	soldier.Aim = toBlockCentre(39, 24)
	soldier.HP /= 2
	f.addEntity("human", minerID, 27, 19).Flags = game.FlagClimbing
	drone := f.addEntity("drone", soldierID, 30, 22)
	drone.Flags = game.FlagFiring
	drone.Aim = toBlockCentre(36, 21)
	f.addEntity("mole", soldierID, 10, 23)
	f.addEntity("crawler", virusID, 38, 26).Facing = -1
	f.addEntity("spore", virusID, 36, 22)
	f.addEntity("spit", virusID, 39, 22).Vel.X = -world.One / 3
	f.Players[0].RallyFlag = world.Pos{X: 28, Y: 26}
	f.Players[0].HasRallyFlag = true
	f.Players[1].Jobs = []game.Job{
		{Type: game.JobDig, Pos: world.Pos{X: 28, Y: 18}, StartedAt: fixtureTick - 9, EndsAt: fixtureTick + 1},
	}
	f.Players[2].Jobs = []game.Job{
		{Type: game.JobGrow, Pos: world.Pos{X: 51, Y: 11}, StartedAt: fixtureTick - 5, EndsAt: fixtureTick + 5},
		{Type: game.JobGrow, Pos: world.Pos{X: 50, Y: 11}},
	}
	f.Events = []game.Event{
		{
			Tick: fixtureTick - 9, Type: game.EventHit, Victim: virusID,
			Pos: toBlockCentre(38, 25), Amount: 20 * rules.OnePoint,
		},
		{
			Tick: fixtureTick - 4, Type: game.EventExplosion, DefID: f.Rules.Entities["grenade"].ID,
			Pos: toBlockCentre(59, 11), Radius: 5 * world.One / 2,
		},
		{Tick: fixtureTick - 4, Type: game.EventBlockBroken, Block: world.Flesh, Pos: toBlockCentre(31, 30)},
		{Tick: fixtureTick - 1, Type: game.EventLashStrike, Origin: toBlockCentre(51, 12), Pos: toBlockCentre(44, 11)},
	}
	return f
}

// buildFrameParams returns an unfiltered view of f for the soldier, with the cursor shown.
func (f fixture) buildFrameParams() FrameParams {
	return FrameParams{
		View: f.NewSpectatorView(), Viewer: soldierID, Camera: Camera{X: 6, Y: -3},
		Cursor: world.Pos{X: 40, Y: 25}, ShowCursor: true, IsActionAllowed: true,
	}
}

// renderUncached draws one frame with a new renderer and an empty tile cache.
func renderUncached(params FrameParams, cols, rows int, depth term.ColourDepth) *term.Grid {
	renderer := NewRenderer(tiles.NewCache())
	defer renderer.Close()
	grid := term.NewGrid(cols, rows)
	renderer.Draw(grid, 0, rows, depth, params)
	return grid
}
