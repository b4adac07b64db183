package bot_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/world"
)

// The map of a scenario is air above groundRow and stone from there down.
const (
	mapWidth   = 128
	mapHeight  = 64
	groundRow  = 16
	surfaceRow = groundRow - 1 // the row of the feet of a body on the ground
	landerX    = 64
	coreX      = 20
	coreY      = 50
)

// scenario is a hand-built match state with one bot. No simulation runs, so the state changes only if the test changes
// it. The bot is player 1 and sees the whole map. It has the top level, so its aim has no error.
type scenario struct {
	game.Status
	t     *testing.T
	rules *rules.Rules
	bot   *bot.Bot
	self  *game.Player // the bot's player
	enemy *game.Player
	body  *game.Entity // the bot's body; nil if the bot plays a virus

	blockMap  *world.MutableMap
	players   []*game.Player
	entities  []*game.Entity
	events    []game.Event
	nutrients []*world.Mask
}

// newScenario returns a scenario at 1:00 without players.
func newScenario(t *testing.T, mode game.Mode) *scenario {
	s := &scenario{
		Status: game.Status{Mode: mode, Tick: 60 * second},
		t:      t, rules: rules.LoadDefault(), bot: bot.New(1, rules.MaxBotLevel, 1),
		blockMap: world.NewMutableMap(mapWidth, mapHeight, world.Air),
	}
	s.fillWithKind(world.Stone, newPos(0, groundRow), newPos(mapWidth-1, mapHeight-1))
	return s
}

// newTeamScenario returns a 1v1 scenario with the Lander and one core, in the truce and with the vents open. The bot
// plays side.
func newTeamScenario(t *testing.T, side rules.Side) *scenario {
	s := newScenario(t, game.ModeInfection)
	s.Phase = game.Phase{IsTruce: true, VentsOpen: true}
	s.self = s.addPlayer(side, game.FactionOf(side))
	s.enemy = s.addPlayer(side.Opponent(), game.FactionOf(side.Opponent()))
	s.addEntity(&game.Player{Faction: game.FactionHumans}, "lander", newPos(landerX-2, surfaceRow-2))
	for _, player := range s.players {
		if player.Side == rules.Virus {
			s.addCore(player, newPos(coreX, coreY))
		}
	}
	return s
}

// newHumanScenario returns a team scenario in which the bot's body stands on the surface in column x.
func newHumanScenario(t *testing.T, x int) *scenario {
	s := newTeamScenario(t, rules.Human)
	s.body = s.addBody(s.self, "human", newPos(x, surfaceRow))
	return s
}

// newVirusScenario returns a team scenario for a virus that has enough stone not to harvest any, and no iron. Its
// energy is too low to build an organ.
func newVirusScenario(t *testing.T) *scenario {
	s := newTeamScenario(t, rules.Virus)
	s.self.Resources = newResources(15, 90, 0)
	return s
}

func newPos(x, y int) world.Pos { return world.Pos{X: x, Y: y} }

// newResources converts amounts in whole points to rules.Resources.
func newResources(energy, stone, iron game.Amount) rules.Resources {
	return rules.Resources{Energy: energy * rules.OnePoint, Stone: stone * rules.OnePoint, Iron: iron * rules.OnePoint}
}

// addPlayer adds a bot player with 100 energy, 3 workers, and an ability that is on cooldown.
func (s *scenario) addPlayer(side rules.Side, faction game.Faction) *game.Player {
	player := &game.Player{
		ID: game.PlayerID(len(s.players) + 1), PlayerInfo: &game.PlayerInfo{IsBot: true, Side: side}, Faction: faction,
		PrivateState: game.PrivateState{
			Resources: newResources(100, 0, 0), WorkerCount: 3, MaxFlesh: 400, AbilityReadyAt: 3600 * second,
		},
	}
	s.players = append(s.players, player)
	return player
}

// addEntity adds an undamaged entity of the named definition. position is the top left block of a structure, and the
// centre block of any other entity. A structure of the virus gets flesh under its footprint.
func (s *scenario) addEntity(owner *game.Player, name string, position world.Pos) *game.Entity {
	def := s.rules.Entities[name]
	entity := &game.Entity{
		ID: game.EntityID(len(s.entities) + 1), DefID: def.ID, Owner: owner.ID, Faction: owner.Faction,
		Pos: position.Centre(), HalfSize: def.HalfSize(), HP: def.HP, MaxHP: def.HP,
	}
	if def.IsStationary() {
		entity.Pos = position.TopLeft().Add(def.HalfSize())
		if def.Side == rules.Virus {
			first, last := entity.Box().ComputeBlockRange()
			s.addFlesh(owner, first, last)
		}
	}
	s.entities = append(s.entities, entity)
	return entity
}

// addBody adds owner's body, standing in the block feet.
func (s *scenario) addBody(owner *game.Player, name string, feet world.Pos) *game.Entity {
	body := s.addEntity(owner, name, feet)
	body.Pos.Y = world.FromBlocks(feet.Y+1) - body.HalfSize.Y
	body.Flags = game.FlagGrounded
	owner.BodyID = body.ID
	owner.Pos = body.Pos
	return body
}

// addCore adds owner's core, whose middle block is at centre.
func (s *scenario) addCore(owner *game.Player, centre world.Pos) {
	owner.CoreID = s.addEntity(owner, "core", centre.Add(-1, -1)).ID
}

// findEntity returns the first entity of the named definition, which must exist.
func (s *scenario) findEntity(name string) *game.Entity {
	id := s.rules.Entities[name].ID
	return s.entities[slices.IndexFunc(s.entities, func(entity *game.Entity) bool { return entity.DefID == id })]
}

// addVent adds an unclaimed vent, in a pocket of air, with its top left block at position.
func (s *scenario) addVent(position world.Pos) {
	s.fillWithKind(world.Air, position, position.Add(1, 1))
	s.Vents = append(s.Vents, game.Vent{Pos: position})
}

// fillWithKind fills the rectangle from first to last, inclusive, with blocks of kind.
func (s *scenario) fillWithKind(kind world.BlockKind, first, last world.Pos) {
	s.fillRectangle(world.Block{Kind: kind}, first, last)
}

// addFlesh fills the rectangle from first to last, inclusive, with connected flesh of owner.
func (s *scenario) addFlesh(owner *game.Player, first, last world.Pos) {
	s.fillRectangle(world.Block{Kind: world.Flesh, Owner: uint8(owner.ID)}, first, last)
}

func (s *scenario) fillRectangle(block world.Block, first, last world.Pos) {
	for position := range (world.Box{Min: first.TopLeft(), Max: last.Add(1, 1).TopLeft()}).Blocks {
		s.blockMap.Set(position, block)
	}
}

// buildView returns the View of the bot's faction for the current state.
func (s *scenario) buildView() *game.View {
	blockMap := s.blockMap.Freeze()
	snapshot := &game.Snapshot{
		Status: s.Status, Rules: s.rules, Map: blockMap, Events: s.events, Nutrients: s.nutrients,
		MapInfo: &game.MapInfo{
			SurfaceRows: slices.Repeat([]int{groundRow}, mapWidth), LanderPos: newPos(landerX, surfaceRow),
		},
	}
	for _, player := range s.players {
		snapshot.Players = append(snapshot.Players, *player)
	}
	for _, entity := range s.entities {
		snapshot.Entities = append(snapshot.Entities, *entity)
	}
	sight := world.NewMask(blockMap)
	workingFlesh := world.NewMask(blockMap)
	for position := range (world.Box{Max: newPos(mapWidth, mapHeight).TopLeft()}).Blocks {
		sight.Set(position, true)
		workingFlesh.Set(position, blockMap.HasKindAt(position, world.LivingKinds) && !blockMap.At(position).Disconnected)
	}
	perspective := game.Perspective{Faction: s.self.Faction, Sight: sight}
	if s.self.Faction == game.FactionVirus {
		perspective.WorkingFlesh = workingFlesh
	}
	return game.NewView(snapshot, perspective)
}

// runTick returns the bot's commands for the current state, without advancing the clock. A bot's first tick includes a
// decision and a target selection.
func (s *scenario) runTick() []game.Command { return s.bot.AppendCommands(s.buildView(), nil) }

// runTickAfter advances the clock by delay, and returns the bot's commands.
func (s *scenario) runTickAfter(delay game.Ticks) []game.Command {
	s.Tick += delay
	return s.runTick()
}

// requireCommand returns the only command with operation op. It fails the test if there is not exactly one.
func (s *scenario) requireCommand(commands []game.Command, op game.Op) game.Command {
	s.t.Helper()
	matches := filterCommands(commands, op)
	require.Len(s.t, matches, 1, "commands with Op %d among %+v", op, commands)
	return matches[0]
}

// assertNoCommand checks that no command has operation op.
func (s *scenario) assertNoCommand(commands []game.Command, op game.Op) {
	s.t.Helper()
	assert.Empty(s.t, filterCommands(commands, op), "commands with Op %d", op)
}

// requireBuildCommand returns the top left block of the only OpBuild command, which must be for the named definition.
func (s *scenario) requireBuildCommand(commands []game.Command, expectedName string) world.Pos {
	s.t.Helper()
	command := s.requireCommand(commands, game.OpBuild)
	require.Equal(s.t, expectedName, s.rules.EntityDef(command.Item).Name)
	return command.Pos.Add(0, -1)
}

func filterCommands(commands []game.Command, op game.Op) []game.Command {
	return slices.DeleteFunc(slices.Clone(commands), func(command game.Command) bool { return command.Op != op })
}

// listCommandPositions returns the position of each command with operation op, in order.
func listCommandPositions(commands []game.Command, op game.Op) []world.Pos {
	var positions []world.Pos
	for _, command := range filterCommands(commands, op) {
		positions = append(positions, command.Pos)
	}
	return positions
}
