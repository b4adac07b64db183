package terrain

import (
	"infection/world"
	"infection/world/noise"
)

const (
	padRadius      = 10 // the number of flat columns on each side of the Lander's block
	maxHillHeight  = 5  // maximum deviation of the surface from Config.SurfaceRow, in rows
	hillNoiseScale = 34
	bumpNoiseScale = 13
	minStepWidth   = 2 // the minimum number of columns between two changes of the surface's height

	airOnly world.BlockKindSet = 1 << world.Air
)

// generateSurface computes the surface row of each column, outwards from the Lander's flat pad. The surface follows the
// noise, but changes by at most one row every minStepWidth columns.
func (g *generator) generateSurface() {
	hillNoise, bumpNoise := noise.New(&g.rng), noise.New(&g.rng)
	amplitude := min(maxHillHeight, g.SurfaceRow/3)
	g.result.SurfaceRows = make([]int, g.Width)
	for _, dx := range [...]int{-1, 1} {
		row := g.SurfaceRow
		stepWidth := 0
		for x := g.result.Lander.X; x >= 0 && x < g.Width; x += dx {
			hill := hillNoise.SampleAt(world.Vec{X: world.FromBlocks(x) / hillNoiseScale})
			bump := bumpNoise.SampleAt(world.Vec{X: world.FromBlocks(x) / bumpNoiseScale})
			height := 2*hill + bump/2
			targetRow := g.SurfaceRow + min(max((height.Scale(amplitude, 1)+world.One/2).ToBlocks(), -amplitude), amplitude)
			stepWidth++
			if targetRow != row && stepWidth >= minStepWidth && g.computeLanderDistance(x) > padRadius {
				row += world.Sign(targetRow - row)
				stepWidth = 0
			}
			g.result.SurfaceRows[x] = row
		}
	}
}

func (g *generator) computeLanderDistance(x int) int { return world.Abs(x - g.result.Lander.X) }

// fillGround fills each column, from the surface down, with grass, 2 to 4 blocks of dirt, and stone.
func (g *generator) fillGround() {
	dirtDepth := 3
	for x, top := range g.result.SurfaceRows {
		dirtDepth = min(max(dirtDepth+g.rng.IntBetween(-1, 1), 2), 4)
		g.getRow(top)[x] = world.Grass
		for y := top + 1; y < g.Height; y++ {
			if y <= top+dirtDepth {
				g.getRow(y)[x] = world.Dirt
			} else {
				g.getRow(y)[x] = world.Stone
			}
		}
	}
}

const (
	crownRadius    = 2
	minTreeSpacing = 2*crownRadius + 2 // the minimum columns between trees, so that their crowns never touch
	// Each column beyond minTreeSpacing from the previous tree adds 1/treeOdds to the probability of a tree.
	treeOdds        = 70
	spikeOdds       = 36 // an eligible column has a spike with probability 1/spikeOdds
	minSpikeSpacing = 16 // the minimum columns from a spike to the Lander or the previous spike
)

// addVegetation adds at most one tree, spike, tuft or flower to the surface of each column.
func (g *generator) addVegetation() {
	previousTreeX, previousSpikeX := -minTreeSpacing, -minSpikeSpacing
	for x := crownRadius; x < g.Width-crownRadius; x++ {
		top := g.result.SurfaceRows[x]
		p := world.Pos{X: x, Y: top - 1}
		isFlat := g.result.SurfaceRows[x-1] == top && g.result.SurfaceRows[x+1] == top
		switch distance := g.computeLanderDistance(x); {
		case distance <= 2: // the Lander occupies this column, so it gets no plant
		case distance > padRadius+crownRadius && g.rng.IntN(treeOdds) <= x-previousTreeX-minTreeSpacing:
			g.addTree(p)
			previousTreeX = x
		case isFlat && distance >= minSpikeSpacing && x-previousSpikeX >= minSpikeSpacing && g.rng.IntN(spikeOdds) == 0:
			g.replaceBlock(p, world.Spike, airOnly)
			previousSpikeX = x
		case g.rng.IntN(4) == 0:
			g.replaceBlock(p, world.Tuft, airOnly)
		case g.rng.IntN(8) == 0:
			g.replaceBlock(p, world.Flower, airOnly)
		}
	}
}

func (g *generator) addTree(base world.Pos) {
	height := g.rng.IntBetween(2, 4)
	for dy := range height {
		g.replaceBlock(base.Add(0, -dy), world.Trunk, airOnly)
	}
	crownRadii := []int{crownRadius, crownRadius, crownRadius - 1}
	if height == 2 {
		crownRadii = crownRadii[1:]
	}
	for dy, radius := range crownRadii {
		g.replaceBlockRange(base.Add(0, -height-dy), -radius, radius, world.Leaves, airOnly)
	}
}
