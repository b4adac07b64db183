package terrain

import (
	"infection/world"
	"infection/world/noise"
)

const (
	minRoofRows       = 5  // the minimum number of solid rows above a cave, including the grass
	padRoofRows       = 10 // replaces minRoofRows in the columns of the Lander's flat pad
	borderThickness   = 2  // the number of cave-free rows at the map's bottom, and columns at each side
	ventClearanceRows = 3  // the number of air rows above a vent
	// coreRockRadiusSquared bounds the solid rock around a core's centre: 3 blocks beyond its corners, plus the cave
	// lining.
	coreRockRadiusSquared = 41

	tunnelNoiseScaleX, tunnelNoiseScaleY = 30, 15 // feature sizes of the noise, in blocks
	widthNoiseScaleX, widthNoiseScaleY   = 13, 7
)

// carveCaves replaces ground with air where the noise allows, except around the cores, adds a cave for each vent, and
// lines all caves with dirt.
func (g *generator) carveCaves() {
	isCave := g.computeCaveMask()
	for _, core := range g.result.Cores {
		radius := world.FromBlocks(int(world.Sqrt(coreRockRadiusSquared)))
		for p := range core.Box().Expand(radius).Blocks {
			if p.DistanceSquared(core) <= coreRockRadiusSquared && uint(p.X) < uint(g.Width) && uint(p.Y) < uint(g.Height) {
				isCave[p.Y*g.Width+p.X] = false
			}
		}
	}
	// Only complete 2×2 squares are carved, so that no passage is too narrow for a human.
	for i := range len(isCave) - g.Width - 1 {
		if below := i + g.Width; isCave[i] && isCave[i+1] && isCave[below] && isCave[below+1] {
			g.kinds[i], g.kinds[i+1], g.kinds[below], g.kinds[below+1] = world.Air, world.Air, world.Air, world.Air
		}
	}
	for _, vent := range g.result.Vents {
		g.carveVentCave(vent)
	}
	g.lineCavesWithDirt()
}

// computeCaveMask returns a row-major grid that is true where the noise is below the threshold for the block's depth.
// Tunnels follow the zero contour of one noise field, and a second field widens or closes them.
func (g *generator) computeCaveMask() []bool {
	tunnelNoise, widthNoise := noise.New(&g.rng), noise.New(&g.rng)
	isCave := make([]bool, len(g.kinds))
	for x := borderThickness; x < g.Width-borderThickness; x++ {
		top := g.findCaveCeiling(x)
		rowCount := g.Height - borderThickness - top
		for dy := range rowCount {
			v := world.Pos{X: x, Y: top + dy}.TopLeft()
			widening := widthNoise.SampleAt(world.Vec{X: v.X / widthNoiseScaleX, Y: v.Y / widthNoiseScaleY})
			tunnelValue := tunnelNoise.SampleAt(world.Vec{X: v.X / tunnelNoiseScaleX, Y: v.Y / tunnelNoiseScaleY})
			contourDistance := world.Abs(tunnelValue + widening/8)
			isCave[(top+dy)*g.Width+x] = contourDistance-widening/6 < computeCaveThreshold(dy, rowCount)
		}
	}
	return isCave
}

// computeCaveThreshold returns the noise threshold at depth rows below the ceiling of a cave zone of rowCount rows. It
// rises from 0 over the first taperRows rows, and then decreases with depth.
func computeCaveThreshold(depth, rowCount int) world.Fixed {
	const maxThreshold, taperRows = world.One * 23 / 200, 4
	return min(maxThreshold.Scale(depth, taperRows), maxThreshold-maxThreshold.Scale(depth, 3*rowCount))
}

// findCaveCeiling returns the topmost row of column x that a cave may occupy.
func (g *generator) findCaveCeiling(x int) int {
	lowestSurfaceRow := max(g.result.SurfaceRows[x-1], g.result.SurfaceRows[x], g.result.SurfaceRows[x+1])
	return max(lowestSurfaceRow+minRoofRows, g.SurfaceRow+padRoofRows-max(g.computeLanderDistance(x)-padRadius, 0))
}

// carveVentCave carves a dome around vent and fills in a flat floor below it.
func (g *generator) carveVentCave(vent world.Pos) {
	for i, halfWidth := range [...]int{1, 3, 4, 4, 3} {
		g.replaceBlockRange(vent.Add(0, i-ventClearanceRows), -halfWidth, halfWidth+1, world.Air, world.GroundKinds)
	}
	g.replaceBlockRange(vent.Add(0, 2), -4, 5, world.Stone, airOnly)
	g.replaceBlockRange(vent.Add(0, 3), -3, 4, world.Stone, airOnly)
}

// lineCavesWithDirt replaces stone that is adjacent to air with dirt.
func (g *generator) lineCavesWithDirt() {
	for y := 1; y < g.Height-1; y++ {
		above, row, below := g.getRow(y-1), g.getRow(y), g.getRow(y+1)
		for x := 1; x < g.Width-1; x++ {
			if row[x] == world.Stone &&
				(above[x] == world.Air || below[x] == world.Air || row[x-1] == world.Air || row[x+1] == world.Air) {
				row[x] = world.Dirt
			}
		}
	}
}
