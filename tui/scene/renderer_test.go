package scene

import (
	"image"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/scene/tiles"
	"infection/tui/term"
	"infection/tui/termtest"
	"infection/world"
)

var allDepths = []term.ColourDepth{term.TrueColour, term.Colours256, term.Colours16, term.ASCII}

// renderToEmulator returns a terminal emulator that shows grid at depth.
func renderToEmulator(grid *term.Grid, depth term.ColourDepth) *termtest.Terminal {
	const disableAutowrap = "\x1b[?7l"
	encoder := term.NewEncoder(palette.New(), term.Target{Depth: depth})
	output, _ := encoder.Encode([]byte(disableAutowrap), grid, term.ScrollHint{}, 0)
	screen := termtest.New(grid.W, grid.H)
	_, _ = screen.Write(output) // the emulator's Write cannot fail
	return screen
}

func hasSameCells(a, b *term.Grid) bool { return slices.Equal(a.Cells(), b.Cells()) }

func TestBattleMatchesGoldenFrames(t *testing.T) {
	for _, depth := range allDepths {
		grid := renderUncached(newBattleFixture().buildFrameParams(), 120, 40, depth)
		renderToEmulator(grid, depth).AssertGolden(t, "battle-"+depth.String())
	}
}

func TestColours16UsesOnlyConsoleFontGlyphs(t *testing.T) {
	title := term.NewGrid(120, 40)
	DrawTitle(title, term.Colours16, true)
	battle := renderUncached(newBattleFixture().buildFrameParams(), 120, 40, term.Colours16)
	for _, cell := range slices.Concat(title.Cells(), battle.Cells()) {
		// The font has these glyphs where code page 437 has control characters.
		const controlRangeGlyphs = "•♦▲▼◄►⌂"
		_, ok := charmap.CodePage437.EncodeRune(cell.Rune())
		require.True(t, ok || strings.ContainsRune(controlRangeGlyphs, cell.Rune()), "the font lacks %q", cell.Rune())
	}
}

// Concurrent viewers share one cache. Each starts at a different frame and wraps around, like a backward seek.
func TestCachedFramesEqualUncachedFrames(t *testing.T) {
	const cols, rows = 100, 30
	m := newBotMatch(2, 5)
	m.runTicks(40 * rules.Second)
	var recordings [2][]FrameParams
	for range 40 {
		m.runTicks(9)
		for i := range recordings {
			params := FrameParams{Viewer: game.PlayerID(i + 1)}
			updateFrameParams(&params, m.state, cols, rows)
			recordings[i] = append(recordings[i], params)
		}
	}
	cache := tiles.NewCache()
	area := image.Rect(0, 0, cols, rows)
	var viewers sync.WaitGroup
	for viewer := range 8 {
		viewers.Go(func() {
			frames := recordings[viewer%2]
			depth := allDepths[viewer/2]
			renderer := NewRenderer(cache)
			defer renderer.Close()
			actual := term.NewGrid(cols, rows)
			for i := range frames {
				params := frames[(i+3*viewer)%len(frames)]
				renderer.Draw(actual, 0, rows, depth, params)
				expected := renderUncached(params, cols, rows, depth)
				assert.True(t, hasSameCells(expected, actual), "viewer %d: stale frame at tick %d", viewer, params.View.Tick)

				expected = term.NewGrid(cols, rows)
				NewRenderer(tiles.NewCache()).DrawMinimap(expected, area, depth, params.View, params.Viewer, area)
				renderer.DrawMinimap(actual, area, depth, params.View, params.Viewer, area)
				assert.True(t, hasSameCells(expected, actual), "viewer %d: stale minimap at tick %d", viewer, params.View.Tick)
			}
		})
	}
	viewers.Wait()
	assert.Zero(t, cache.Len(), "cached maps after all renderers closed")
}

func TestSharedCacheHidesCoreFromHumans(t *testing.T) {
	state := newBotMatch(1, 5).state
	var camera Camera
	camera.FollowTarget(state.View(game.FactionVirus).FindPlayer(2).Pos, state.Tick, 80, 24, &state.Map.Map)
	cache := tiles.NewCache()
	for _, faction := range []game.Faction{game.FactionVirus, game.FactionHumans} {
		grid := term.NewGrid(80, 24)
		NewRenderer(cache).Draw(grid, 0, grid.H, term.Colours256, FrameParams{View: state.View(faction), Camera: camera})
		hasFlesh := slices.ContainsFunc(grid.Cells(), func(cell term.Cell) bool {
			return cell.BG() == palette.FleshDark || cell.FG() == palette.FleshDark
		})
		assert.Equal(t, faction == game.FactionVirus, hasFlesh, "whether the frame of faction %d shows flesh", faction)
	}
}

func TestRendererFillsExactlyTheRequestedRows(t *testing.T) {
	const sentinel = term.Cell('§')
	renderer := NewRenderer(tiles.NewCache())
	params := newBattleFixture().buildFrameParams()
	for _, size := range []image.Point{{1, 4}, {17, 9}, {80, 24}, {400, 120}} {
		for _, camera := range []Camera{{X: 7, Y: 17}, {X: -135, Y: -41}, {X: 101, Y: 25}, {X: -5000, Y: 5000}} {
			grid := term.NewGrid(size.X, size.Y)
			grid.Fill(sentinel)
			params.Camera = camera
			top, bottom := 1, grid.H-2
			hint := renderer.Draw(grid, top, bottom, term.Colours256, params)
			assert.Equal(t, term.ScrollHint{Top: top, Bottom: bottom, CameraX: camera.X, CameraY: camera.Y}, hint)
			for i, cell := range grid.Cells() {
				if row := i / grid.W; (cell == sentinel) == (row >= top && row < bottom) {
					t.Fatalf("size %v, camera %v: column %d of row %d is %q", size, camera, i%grid.W, row, cell.Rune())
				}
			}
		}
	}
}

func TestSteadyFrameDoesNotAllocate(t *testing.T) {
	params := newBattleFixture().buildFrameParams()
	renderer := NewRenderer(tiles.NewCache())
	grid := term.NewGrid(120, 40)
	assert.Zero(t, testing.AllocsPerRun(10, func() { renderer.Draw(grid, 0, grid.H, term.Colours256, params) }))
}

func TestEachEffectIsVisibleThenExpires(t *testing.T) {
	for _, eventType := range []game.EventType{
		game.EventHit, game.EventBlockBroken, game.EventIronMined, game.EventEntityReady, game.EventEntityDestroyed,
		game.EventExplosion, game.EventHomePulse,
		game.EventLashWarning, game.EventLashStrike, game.EventAbilityUsed, game.EventUpgraded, game.EventTeleported,
	} {
		for _, depth := range allDepths {
			f := newFixtureWithoutEntities()
			baseline := renderUncached(f.buildFrameParams(), 120, 40, depth)
			for age, expected := range map[game.Ticks]bool{1: true, rules.Second: false} {
				f.Events = []game.Event{{
					Tick: fixtureTick - age, Type: eventType, DefID: f.Rules.Entities["turret"].ID, Player: soldierID,
					Pos: toBlockCentre(30, 23), Origin: toBlockCentre(35, 23), Radius: 2 * world.One, Amount: rules.OnePoint,
				}}
				isVisible := !hasSameCells(baseline, renderUncached(f.buildFrameParams(), 120, 40, depth))
				assert.Equal(t, expected, isVisible, "visibility of %s at age %d, depth %s", eventType, age, depth)
			}
		}
	}
}

func TestEachEntityFlagRendersDistinctly(t *testing.T) {
	for name, flagSets := range map[string][]game.Flags{
		"workshop": {0, game.FlagUnfinished, game.FlagInactive, game.FlagPaused},
		"miasma":   {0, game.FlagUnfinished, game.FlagInactive, game.FlagFiring},
		"human":    {0, game.FlagFiring, game.FlagImmune, game.FlagRecalling},
	} {
		for _, depth := range allDepths {
			flagsBySnapshot := map[string]game.Flags{}
			for _, flags := range flagSets {
				f := newFixtureWithoutEntities()
				entity := f.addEntity(name, soldierID, 30, 27)
				entity.Flags = flags
				entity.CreatedAt = fixtureTick
				entity.Aim = toBlockCentre(35, 24)
				params := f.buildFrameParams()
				params.Camera = Camera{X: 48, Y: 20}
				snapshot := renderToEmulator(renderUncached(params, 24, 10, depth), depth).FormatSnapshot()
				if duplicate, ok := flagsBySnapshot[snapshot]; ok {
					t.Errorf("%s at depth %s: flags %b render the same as %b", name, depth, flags, duplicate)
				}
				flagsBySnapshot[snapshot] = flags
			}
		}
	}
}

func TestEdgeIndicatorsPointToOffScreenTargets(t *testing.T) {
	f := newFixtureWithoutEntities()
	f.addEntity("lander", 0, 14, 15)
	f.addEntity("crawler", virusID, 60, 22)
	f.Vents = []game.Vent{{Pos: world.Pos{X: 34, Y: 36}}}
	params := f.buildFrameParams()
	params.Camera = Camera{X: 50, Y: 10}
	params.View.Alert = game.Alert{Tick: fixtureTick, Pos: world.Pos{X: 30, Y: 2}}
	screen := renderToEmulator(renderUncached(params, 40, 16, term.ASCII), term.ASCII)
	for indicator, expected := range map[string]image.Point{"<H": {0, 3}, "x>": {38, 11}, "Vv": {20, 15}, "!^": {11, 0}} {
		x, y, _ := screen.FindText(indicator)
		assert.Equal(t, expected, image.Pt(x, y), "position of %q in\n%s", indicator, screen.Text())
	}
}

func TestIdlePlayerUsesAtMostOneKilobytePerSecond(t *testing.T) {
	assert.LessOrEqual(t, measureBandwidth(recordSandboxFrames(0, 0), term.Colours256), 1000.0)
}
