package terrain

import "infection/world"

const (
	veinGridSize   = 8  // side length, in blocks, of the grid squares that each get at most one random ore vein
	maxVeinPercent = 80 // the probability that a grid square at the depth of the vents has a vein
	minVeinPercent = 18
	oreFalloffRows = 18 // the distance from the vents' depth at which the vein probability reaches its minimum
	homeVeinLength = 4  // the length, in blocks, of each of the two ore veins beside the Lander or a core
)

// addOre adds random ore veins, and two guaranteed veins beside the Lander and each core. It then resets each core's
// 3×3 blocks to stone.
func (g *generator) addOre() {
	peakRow := (g.SurfaceRow + g.Height) / 2
	if g.VentCount > 0 {
		peakRow = (g.VentRowRange[0] + g.VentRowRange[1]) / 2
	}
	for y := g.SurfaceRow; y < g.Height; y += veinGridSize {
		for x := 0; x < g.Width; x += veinGridSize {
			p := world.Pos{X: x + g.rng.IntN(veinGridSize), Y: y + g.rng.IntN(veinGridSize)}
			proximity := max(oreFalloffRows-world.Abs(p.Y-peakRow), 0)
			if g.rng.IntN(100) < minVeinPercent+(maxVeinPercent-minVeinPercent)*proximity/oreFalloffRows {
				g.addVein(p, 2*g.rng.IntN(2)-1, g.rng.IntBetween(3, 5+4*proximity/oreFalloffRows))
			}
		}
	}
	for _, dx := range [...]int{-1, 1} {
		g.addVein(g.result.Lander.Add(dx*g.rng.IntBetween(3, 6), 7), dx, homeVeinLength)
		for _, core := range g.result.Cores {
			g.addVein(core.Add(dx*3, g.rng.IntBetween(-2, 0)), dx, homeVeinLength)
		}
	}
	for _, core := range g.result.Cores {
		for p := range core.Box().Expand(world.One).Blocks {
			g.replaceBlock(p, world.Stone, world.GroundKinds)
		}
	}
}

// addVein replaces stone with ore along a random 4-connected line of blockCount blocks, which starts at p, runs in the
// horizontal direction dx and slopes up or down.
func (g *generator) addVein(p world.Pos, dx, blockCount int) {
	dy := 2*g.rng.IntN(2) - 1
	canStepVertically := true
	for range blockCount {
		g.replaceBlock(p, world.Ore, 1<<world.Stone)
		if canStepVertically && g.rng.IntN(2) == 0 {
			p.Y += dy
			canStepVertically = false
		} else {
			p.X += dx
			canStepVertically = true
		}
	}
}
