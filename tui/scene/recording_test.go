package scene

import (
	"fmt"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/game/sim"
	"infection/tui/palette"
	"infection/tui/scene/tiles"
	"infection/tui/term"
)

// botMatch is a simulated Infection match in which every player is a bot.
type botMatch struct {
	state *sim.State
	bots  []*bot.Bot
}

func newBotMatch(playersPerSide int, seed uint64) *botMatch {
	m := new(botMatch)
	setup := sim.Setup{Mode: game.ModeInfection, Seed: seed, Rules: rules.LoadDefault()}
	for i := range 2 * playersPerSide {
		side := [...]rules.Side{rules.Human, rules.Virus}[i%2]
		class := bot.ChooseClass(setup.Rules, side, uint64(i))
		player := game.PlayerInfo{Name: bot.GenerateName(i), IsBot: true, Side: side, Class: class}
		setup.Players = append(setup.Players, player)
		m.bots = append(m.bots, bot.New(game.PlayerID(i+1), 20, seed))
	}
	m.state = sim.New(setup)
	return m
}

func (m *botMatch) runTicks(tickCount game.Ticks) {
	for range tickCount {
		var commands []game.Command
		for _, b := range m.bots {
			commands = b.AppendCommands(m.state.View(m.state.FactionOf(b.Player)), commands)
		}
		m.state.Step(commands)
	}
}

// updateFrameParams updates the view, camera and cursor of params for the current tick of state, as the match screen
// does.
func updateFrameParams(params *FrameParams, state *sim.State, cols, rows int) {
	params.View = state.View(state.FactionOf(params.Viewer))
	position := params.View.FindPlayer(params.Viewer).Pos
	params.Camera.FollowTarget(position, params.View.Tick, cols, rows, params.View.Map)
	params.Cursor = position.BlockPos().Add(3, 0)
	params.ShowCursor = true
	params.IsActionAllowed = true
}

// recordFrames returns 20 seconds of viewer's frames. It calls stepMatch before each one.
func recordFrames(state *sim.State, viewer game.PlayerID, stepMatch func()) []FrameParams {
	frames := make([]FrameParams, 20*rules.Second)
	params := FrameParams{Viewer: viewer}
	for i := range frames {
		stepMatch()
		updateFrameParams(&params, state, benchCols, benchRows)
		frames[i] = params
	}
	return frames
}

// recordSandboxFrames simulates one human running right for warmUpTicks, then records it running in direction: -1 for
// left, 1 for right, or 0 to stand still.
func recordSandboxFrames(warmUpTicks game.Ticks, direction int8) []FrameParams {
	players := []game.PlayerInfo{{Name: "ada", Side: rules.Human}}
	state := sim.New(sim.Setup{Mode: game.ModeSandbox, Seed: 7, Rules: rules.LoadDefault(), Players: players})
	for range warmUpTicks {
		state.Step([]game.Command{{Player: 1, Op: game.OpRun, Direction: 1}})
	}
	return recordFrames(state, 1, func() { state.Step([]game.Command{{Player: 1, Op: game.OpRun, Direction: direction}}) })
}

// recordRunningGroupFrames records one of eight humans who reverse direction every 6 seconds, each at a different tick.
func recordRunningGroupFrames(seed uint64) []FrameParams {
	setup := sim.Setup{Mode: game.ModeSandbox, Seed: seed, Rules: rules.LoadDefault()}
	for i := range 8 {
		setup.Players = append(setup.Players, game.PlayerInfo{Name: fmt.Sprint("runner", 10+i), Side: rules.Human})
	}
	state := sim.New(setup)
	return recordFrames(state, 4, func() {
		var commands []game.Command
		for i := range game.Ticks(len(setup.Players)) {
			direction := int8(1 - (state.Tick+14*i)/(6*rules.Second)%2*2)
			commands = append(commands, game.Command{Player: game.PlayerID(i + 1), Op: game.OpRun, Direction: direction})
		}
		state.Step(commands)
	})
}

// recordBattleFrames records viewer in a match of four bots per side, after four minutes of play.
func recordBattleFrames(viewer game.PlayerID) []FrameParams {
	m := newBotMatch(4, 3)
	m.runTicks(240 * rules.Second)
	return recordFrames(m.state, viewer, func() { m.runTicks(1) })
}

// measureBandwidth returns the encoder's output for frames in bytes per second, excluding the first frame.
func measureBandwidth(frames []FrameParams, depth term.ColourDepth) float64 {
	renderer := NewRenderer(tiles.NewCache())
	grid := term.NewGrid(benchCols, benchRows)
	encoder := term.NewEncoder(palette.New(), term.Target{Depth: depth, CanShiftRows: true})
	totalBytes := 0
	for i, params := range frames {
		output, _ := encoder.Encode(nil, grid, renderer.Draw(grid, 0, benchRows, depth, params), 0)
		if i > 0 {
			totalBytes += len(output)
		}
	}
	return float64(totalBytes*int(rules.Second)) / float64(len(frames)-1)
}
