package sim

import (
	"os"
	"strings"
	"sync"
	"testing"

	"infection/game"
	"infection/game/rules"
	"infection/world"
	"infection/world/worldtest"
)

// loadPinnedRules returns the default rules overridden by pinned.toml, so that balance changes do not break tests.
var loadPinnedRules = sync.OnceValue(func() *rules.Rules {
	text, err := os.ReadFile("../testdata/pinned.toml")
	if err != nil {
		panic(err)
	}
	return mustOverrideRules(rules.LoadDefault(), string(text))
})

// loadScenarioRules returns the pinned rules with no truce, open vents, ample resources and no passive income.
var loadScenarioRules = sync.OnceValue(func() *rules.Rules {
	return mustOverrideRules(loadPinnedRules(),
		"clock = { truce = 0, vents = 0 }",
		"economy.income = { energy = 0, iron = 0 }\neconomy.start = { energy = 200, stone = 500, iron = 200 }")
})

func mustOverrideRules(r *rules.Rules, overrides ...string) *rules.Rules {
	for _, override := range overrides {
		var err error
		r, err = r.ApplyOverrides([]byte(override))
		if err != nil {
			panic(err)
		}
	}
	return r
}

const (
	second   = rules.Second
	onePoint = rules.OnePoint
)

// scenario is a match under test, usually on a map that is drawn as a text layout. In addition to worldtest's blocks, a
// layout may contain h for a human's feet, C for a core, L for the Lander, V for a vent's top left block, and the
// position marks a, b, c (in air) and A, B (in stone).
type scenario struct {
	*State
	t            *testing.T
	marks        map[rune][]world.Pos
	human, virus *simPlayer // the first player of each side
}

// scenarioMode is infectionMode, but with no result or comeback bonus unless hasBothHomes is set.
type scenarioMode struct {
	infectionMode
	hasBothHomes bool
}

func (m scenarioMode) updateMatchStatus(s *State) {
	m.infectionMode.updateMatchStatus(s)
	if !m.hasBothHomes {
		s.Result = nil
		s.Teams[0].HasComebackBonus, s.Teams[1].HasComebackBonus = false, false
	}
}

// newGeneratedScenario returns a scenario on the map that setup's mode generates.
func newGeneratedScenario(t *testing.T, setup Setup) *scenario {
	return &scenario{t: t, State: New(setup)}
}

// newEmptyScenario returns a scenario with the map and marks of layout, and no players or entities.
func newEmptyScenario(t *testing.T, r *rules.Rules, mode game.Mode, layout string) *scenario {
	sc := &scenario{t: t, State: newEmptyState(Setup{Mode: mode, Rules: r}), marks: map[rune][]world.Pos{}}
	for y, row := range strings.Split(strings.Trim(strings.ReplaceAll(layout, "\t", ""), "\n"), "\n") {
		for x, mark := range row {
			sc.marks[mark] = append(sc.marks[mark], world.Pos{X: x, Y: y})
		}
	}
	markReplacer := strings.NewReplacer(
		"h", ".", "C", "#", "L", ".", "V", ".", "a", ".", "b", ".", "c", ".", "A", "#", "B", "#")
	blockMap := worldtest.ParseMap(markReplacer.Replace(layout))
	sc.initMap(blockMap.Freeze(), &game.MapInfo{SurfaceRows: make([]int, blockMap.Width)})
	return sc
}

// newScenario returns an infection scenario with the players, homes and vents of layout. overrides are TOML layers on
// top of loadScenarioRules.
func newScenario(t *testing.T, layout string, overrides ...string) *scenario {
	sc := newEmptyScenario(t, mustOverrideRules(loadScenarioRules(), overrides...), game.ModeInfection, layout)
	sc.mode = scenarioMode{hasBothHomes: sc.marks['L'] != nil && sc.marks['C'] != nil}
	sc.CorePositions = sc.marks['C']
	sc.CoreHP = sc.rules.Entities["core"].HP
	for _, pos := range sc.marks['V'] {
		sc.Vents = append(sc.Vents, game.Vent{Pos: pos})
	}
	sc.addFactionWithKnownMap()
	sc.addFactionWithKnownMap()
	if sc.marks['L'] != nil {
		sc.MapInfo.LanderPos = sc.findMark('L')
		sc.createLander(sc.rules.Entities["lander"].HP)
	}
	for _, pos := range sc.marks['h'] {
		sc.teleportPlayer(sc.createPlayer(game.PlayerInfo{Side: rules.Human, Class: "miner"}), pos).AutoBeam = false
	}
	for range sc.CorePositions {
		sc.createPlayer(game.PlayerInfo{Side: rules.Virus, Class: "brood"})
	}
	if sc.marks['h'] != nil {
		sc.human = sc.Players[0]
	}
	if sc.CorePositions != nil {
		sc.virus = sc.Players[len(sc.marks['h'])]
		for _, pos := range append(sc.marks['f'], sc.marks['s']...) {
			sc.setBlock(pos, world.Block{Kind: sc.Map.At(pos).Kind, Owner: uint8(sc.virus.ID)})
		}
	}
	sc.updateEndOfTickState()
	sc.runTicks(2)
	return sc
}

// teleportPlayer teleports p's body to pos, and returns p.
func (sc *scenario) teleportPlayer(p *simPlayer, pos world.Pos) *simPlayer {
	sc.placeAndResetBody(p, sc.findBody(p), pos.Centre())
	return p
}

func (sc *scenario) findMark(mark rune) world.Pos { return sc.marks[mark][0] }

func (sc *scenario) findBody(p *simPlayer) *simEntity { return sc.findEntity(p.BodyID) }

// findFootBlock returns the lowest block that p's body occupies.
func (sc *scenario) findFootBlock(p *simPlayer) world.Pos {
	_, last := sc.findBody(p).Box().ComputeBlockRange()
	return world.Pos{X: p.Pos.BlockPos().X, Y: last.Y}
}

func (sc *scenario) setClass(p *simPlayer, class string) {
	p.PlayerInfo = &game.PlayerInfo{Side: p.Side, Class: class}
	p.boost = p.ComputeBoost(sc.rules)
}

func (sc *scenario) runTicks(ticks game.Ticks) {
	sc.t.Helper()
	for range ticks {
		sc.stepAndCheckInvariants()
	}
}

// stepAndCheckInvariants runs one Step with commands, and fails the test if an invariant is violated.
func (sc *scenario) stepAndCheckInvariants(commands ...game.Command) {
	sc.t.Helper()
	sc.Step(commands)
	if err := checkInvariants(sc.State); err != nil {
		sc.t.Fatalf("tick %d: %v\n%s", sc.Tick, err, sc.formatMap())
	}
}

// sendCommand runs one tick with c as p's command, and returns the reject reason that was reported to p, if any.
func (sc *scenario) sendCommand(p *simPlayer, c game.Command) game.RejectReason {
	sc.t.Helper()
	c.Player = p.ID
	p.LastRejectReason = ""
	sc.stepAndCheckInvariants(c)
	return p.LastRejectReason
}

func (sc *scenario) requireAccepted(p *simPlayer, c game.Command) {
	sc.t.Helper()
	sc.requireRejected(p, c, "")
}

func (sc *scenario) requireRejected(p *simPlayer, c game.Command, expected game.RejectReason) {
	sc.t.Helper()
	if actual := sc.sendCommand(p, c); actual != expected {
		sc.t.Fatalf("command %+v: reject reason is %q, expected %q\n%s", c, actual, expected, sc.formatMap())
	}
}

// stepUntil steps until condition is true, and returns the elapsed ticks. It fails the test with description after
// timeout.
func (sc *scenario) stepUntil(timeout game.Ticks, description string, condition func() bool) game.Ticks {
	sc.t.Helper()
	startTick := sc.Tick
	for elapsed := game.Ticks(0); !condition(); elapsed++ {
		if elapsed >= timeout {
			sc.t.Fatalf("timed out after %v s waiting until %s\n%s", timeout, description, sc.formatMap())
		}
		sc.stepAndCheckInvariants()
	}
	return sc.Tick - startTick
}

func (sc *scenario) newBuildCommand(name string, pos world.Pos) game.Command {
	return game.Command{Op: game.OpBuild, Item: sc.rules.Entities[name].ID, Pos: pos}
}

// buildAndWait orders the building name at pos for p, and returns it once it is working.
func (sc *scenario) buildAndWait(p *simPlayer, name string, pos world.Pos) *simEntity {
	sc.t.Helper()
	previousCount := len(sc.findEntitiesByName(name))
	sc.requireAccepted(p, sc.newBuildCommand(name, pos))
	sc.stepUntil(60*second, name+" is built", func() bool {
		return len(sc.findEntitiesByName(name)) > previousCount && sc.findEntitiesByName(name)[previousCount].IsWorking()
	})
	return sc.findEntitiesByName(name)[previousCount]
}

// spawnEntity creates a finished entity of the definition name for p at no cost. pos is a stationary entity's top left
// block, and any other entity's centre.
func (sc *scenario) spawnEntity(p *simPlayer, name string, pos world.Pos) *simEntity {
	def := sc.rules.Entities[name]
	sc.network.isDirty = true
	if def.IsStationary() {
		return sc.createEntity(def, p.asDamageSource(), pos.TopLeft().Add(def.HalfSize()))
	}
	return sc.createEntity(def, p.asDamageSource(), pos.Centre())
}

func (sc *scenario) findEntitiesByName(name string) (found []*simEntity) {
	for _, e := range sc.Entities {
		if e.def.Name == name {
			found = append(found, e)
		}
	}
	return found
}

// newBlockKindCondition returns the stepUntil condition that the block at pos is of kind.
func (sc *scenario) newBlockKindCondition(pos world.Pos, kind world.BlockKind) func() bool {
	return func() bool { return sc.Map.At(pos).Kind == kind }
}

// newDeadCondition returns the stepUntil condition that e has been removed.
func newDeadCondition(e *simEntity) func() bool {
	return func() bool { return e.HasFlag(game.FlagDead) }
}

// newDamagedCondition returns the stepUntil condition that e has lost HP.
func newDamagedCondition(e *simEntity) func() bool { return func() bool { return e.HP < e.MaxHP } }

// formatMap returns the map as text for failure messages, with @ for each entity.
func (sc *scenario) formatMap() string {
	last := world.Pos{X: sc.Map.Width - 1, Y: sc.Map.Height - 1}
	rows := strings.Split(worldtest.FormatMap(&sc.Map.Map, world.Pos{}, last), "\n")
	for _, e := range sc.Entities {
		if pos := e.Pos.BlockPos(); sc.Map.Contains(pos) {
			rows[pos.Y] = rows[pos.Y][:pos.X] + "@" + rows[pos.Y][pos.X+1:]
		}
	}
	return strings.Join(rows, "\n")
}

// assertNear is assert.InDelta for named integer types, which that function does not accept.
func assertNear[T ~int32 | ~int](t *testing.T, expected, actual, tolerance T, description string) {
	t.Helper()
	if world.Abs(actual-expected) > tolerance {
		t.Errorf("%s: actual %v, expected %v ± %v", description, actual, expected, tolerance)
	}
}
