// Package terrain generates a map from a seed: a hilly surface with plants, caves and ore below it, and balanced
// positions for the Lander, the vents and the cores.
package terrain

import (
	"slices"

	"infection/world"
)

// Config holds the parameters of Generate. The map must be at least 64×40 blocks. If the vents or cores do not fit, all
// are still placed, with less than the usual spacing.
type Config struct {
	Width, Height   int // the map's size in blocks; rounded up to multiples of world.ChunkSize
	SurfaceRow      int // the ground row at the Lander; hills vary around it
	VentCount       int
	VentRowRange    [2]int // the top and bottom row, inclusive, in which vents are placed
	CoreCount       int
	CoreRowRange    [2]int // the top and bottom row, inclusive, in which cores are placed
	MinCoreDistance int    // the minimum distance from the Lander to a core, in columns
}

// GeneratedMap is the result of Generate: a map and the positions of its landmarks.
type GeneratedMap struct {
	Map         *world.Map
	SurfaceRows []int // the topmost ground row of each column
	// Lander is the air block just above the ground in the middle column, on a flat pad without obstacles.
	Lander world.Pos
	// Vents holds, from left to right, the top left block of each vent: 2×2 air blocks above two bedrock blocks.
	Vents []world.Pos
	// Cores holds the centre of each core's 3×3 stone blocks, which are far from any cave. Cores alternate between the
	// sides of the Lander, nearest first.
	Cores []world.Pos
}

// Generate returns the map for seed and config. The result is identical on every CPU.
func Generate(seed uint64, config Config) GeneratedMap {
	blockMap := world.NewMutableMap(config.Width, config.Height, world.Air)
	config.Width = blockMap.Width
	config.Height = blockMap.Height
	config.SurfaceRow = min(max(config.SurfaceRow, minSkyRows), config.Height-minGroundRows)
	kinds := slices.Repeat([]world.BlockKind{world.Air}, config.Width*config.Height)
	g := generator{Config: config, rng: world.Rand(seed), kinds: kinds}
	g.result.Lander = world.Pos{X: config.Width / 2, Y: config.SurfaceRow - 1}

	g.generateSurface()
	g.fillGround()
	g.placeVents()
	g.placeCores()
	g.carveCaves()
	g.addOre()
	g.addBedrock()
	g.addVegetation()

	g.result.Map = g.buildMap(blockMap)
	return g.result
}

// The minimum number of rows above and below the Lander's pad.
const (
	minSkyRows    = 4
	minGroundRows = 20
)

// generator holds the state of one Generate call. It keeps the blocks in a flat row-major grid until the end, because
// most passes read neighbouring blocks.
type generator struct {
	Config
	result GeneratedMap
	rng    world.Rand
	kinds  []world.BlockKind
}

// replaceBlock sets the block at p to kind, if p is on the map and its current kind is in replaceable.
func (g *generator) replaceBlock(p world.Pos, kind world.BlockKind, replaceable world.BlockKindSet) {
	if uint(p.X) < uint(g.Width) && uint(p.Y) < uint(g.Height) && replaceable.Has(g.getRow(p.Y)[p.X]) {
		g.getRow(p.Y)[p.X] = kind
	}
}

// replaceBlockRange calls replaceBlock for the blocks from p.X+minDX to p.X+maxDX, inclusive, in the row of p.
func (g *generator) replaceBlockRange(
	p world.Pos, minDX, maxDX int, kind world.BlockKind, replaceable world.BlockKindSet,
) {
	for dx := minDX; dx <= maxDX; dx++ {
		g.replaceBlock(p.Add(dx, 0), kind, replaceable)
	}
}

func (g *generator) getRow(y int) []world.BlockKind { return g.kinds[y*g.Width:][:g.Width] }

// addBedrock adds bedrock to the left, right and bottom edges of the ground, and below each vent.
func (g *generator) addBedrock() {
	const anyKind = world.OpenKinds | world.GroundKinds
	for _, x := range [...]int{0, g.Width - 1} {
		for y := g.result.SurfaceRows[x]; y < g.Height; y++ {
			g.getRow(y)[x] = world.Bedrock
		}
	}
	g.replaceBlockRange(world.Pos{Y: g.Height - 1}, 0, g.Width-1, world.Bedrock, anyKind)
	for _, vent := range g.result.Vents {
		g.replaceBlockRange(vent.Add(0, 2), 0, 1, world.Bedrock, anyKind)
	}
}

// buildMap copies g.kinds into blockMap and returns it frozen.
func (g *generator) buildMap(blockMap *world.MutableMap) *world.Map {
	for y := range g.Height {
		for x, kind := range g.getRow(y) {
			blockMap.Set(world.Pos{X: x, Y: y}, world.Block{Kind: kind})
		}
	}
	return blockMap.Freeze()
}
