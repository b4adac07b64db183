package terrain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/world"
	"infection/world/terrain"
)

const (
	airOnly     world.BlockKindSet = 1 << world.Air
	bedrockOnly world.BlockKindSet = 1 << world.Bedrock
	rockKinds   world.BlockKindSet = 1<<world.Stone | 1<<world.Ore
)

// countBlocks returns the number of blocks from first to last, inclusive, whose kind is in kinds.
func countBlocks(m *world.Map, first, last world.Pos, kinds world.BlockKindSet) (count int) {
	for p := range (world.Box{Min: first.TopLeft(), Max: last.Box().Max}).Blocks {
		if m.HasKindAt(p, kinds) {
			count++
		}
	}
	return count
}

// mapChecker checks the invariants of one generated map, and includes its seed and size in each failure.
type mapChecker struct {
	terrain.GeneratedMap
	t      *testing.T
	config terrain.Config
	seed   uint64
}

// requireTrue fails the test unless condition holds. detail is the position or value that was checked.
func (c *mapChecker) requireTrue(condition bool, expected string, detail any) {
	if !condition {
		c.t.Fatalf("seed %d, %d×%d: expected %s: %v", c.seed, c.config.Width, c.config.Height, expected, detail)
	}
}

// requireKinds fails the test unless each block from first to last, inclusive, has a kind in kinds.
func (c *mapChecker) requireKinds(first, last world.Pos, kinds world.BlockKindSet, expected string) {
	c.requireTrue(countBlocks(c.Map, first, last, ^kinds) == 0, expected, first)
}

func TestGeneratedMapsAreBalancedAndPlayable(t *testing.T) {
	configs := []terrain.Config{buildSandboxConfig(), {Width: 96, Height: 48, SurfaceRow: 14}}
	for teamSize := 1; teamSize <= 8; teamSize++ {
		configs = append(configs, buildMatchConfig(teamSize))
	}
	const seedCount = 300
	var totalCavePercent, totalHorizontalFaces, totalVerticalFaces int
	for seed := range uint64(seedCount) {
		config := configs[int(seed)%len(configs)]
		c := mapChecker{terrain.Generate(seed, config), t, config, seed}
		c.checkSurface()
		c.checkVegetation()
		c.checkLander()
		c.checkVents()
		c.checkCores()
		cavePercent, horizontalFaces, verticalFaces := c.checkAndMeasureCaves()
		totalCavePercent += cavePercent
		totalHorizontalFaces += horizontalFaces
		totalVerticalFaces += verticalFaces
	}
	assert.InDelta(t, 20, totalCavePercent/seedCount, 2, "mean percentage of caves in the underground")
	assert.GreaterOrEqual(t, 2*totalHorizontalFaces, 3*totalVerticalFaces, "caves must be wider than they are tall")
}

func (c *mapChecker) checkSurface() {
	for x, surfaceRow := range c.SurfaceRows {
		top, bottom := world.Pos{X: x, Y: surfaceRow}, world.Pos{X: x, Y: c.Map.Height - 1}
		c.requireTrue(world.Abs(surfaceRow-c.config.SurfaceRow) <= 5, "a surface within 5 rows of SurfaceRow", top)
		c.requireTrue(world.Abs(surfaceRow-c.SurfaceRows[max(x-1, 0)]) <= 1, "a step of at most 1 row", top)
		c.requireKinds(world.Pos{X: x}, top.Add(0, -1), ^world.SolidKinds, "no solid block above the surface")
		c.requireKinds(bottom, bottom, bedrockOnly, "bedrock in the bottom row")
		if x == 0 || x == c.Map.Width-1 {
			c.requireKinds(top, bottom, bedrockOnly, "bedrock in the outermost columns")
			continue
		}
		c.requireKinds(top, top, 1<<world.Grass, "grass at the surface")
		c.requireKinds(top.Add(0, 1), top.Add(0, 2), 1<<world.Dirt, "dirt below grass")
		c.requireKinds(top.Add(-1, 1), top.Add(1, 4), world.SolidKinds, "no cave within 4 rows of the surface")
	}
}

func (c *mapChecker) checkVegetation() {
	treeCount, spikeCount := 0, 0
	for x, surfaceRow := range c.SurfaceRows {
		top, base := world.Pos{X: x}, world.Pos{X: x, Y: surfaceRow - 1}
		c.requireKinds(top, base.Add(0, -1), airOnly|1<<world.Trunk|1<<world.Leaves, "only trees above the first row")
		spikeCount += countBlocks(c.Map, base, base, 1<<world.Spike)
		if height := countBlocks(c.Map, top, base, 1<<world.Trunk); height > 0 {
			treeCount++
			c.requireTrue(height >= 2 && height <= 4, "a trunk of 2 to 4 blocks", base)
			c.requireKinds(base.Add(0, 1-height), base, 1<<world.Trunk, "a trunk that starts at the surface")
			c.requireKinds(base.Add(-1, -height-1), base.Add(1, -height), 1<<world.Leaves, "leaves above the trunk")
		}
	}
	c.requireTrue(treeCount >= c.Map.Width/32, "at least 1 tree per 32 columns", treeCount)
	c.requireTrue(spikeCount <= c.Map.Width/20, "at most 1 spike per 20 columns", spikeCount)
}

func (c *mapChecker) checkLander() {
	p := c.Lander
	c.requireTrue(p.X == c.config.Width/2, "the Lander in the middle column", p)
	c.requireKinds(p.Add(-2, -2), p.Add(1, 0), airOnly, "air in the Lander's footprint")
	c.requireKinds(p.Add(-10, -p.Y), p.Add(9, 0), airOnly|1<<world.Tuft|1<<world.Flower, "no obstacle on the pad")
	c.requireKinds(p.Add(-10, 1), p.Add(9, 9), world.GroundKinds, "a flat pad above 9 rows of ground")
	oreCount := countBlocks(c.Map, p.Add(-10, 0), p.Add(10, 10), 1<<world.Ore)
	c.requireTrue(oreCount >= 6, "at least 6 ore blocks near the Lander", oreCount)
}

func (c *mapChecker) checkVents() {
	c.requireTrue(len(c.Vents) == c.config.VentCount, "VentCount vents", c.Vents)
	for i, p := range c.Vents {
		mirror := c.Vents[len(c.Vents)-1-i]
		c.requireTrue(p.Y >= c.config.VentRowRange[0] && p.Y <= c.config.VentRowRange[1], "a vent in VentRowRange", p)
		c.requireTrue(p.X*len(c.Vents)/c.Map.Width == i, "one vent in each equal part of the width", p)
		c.requireTrue(mirror.Y == p.Y && mirror.X+1-c.Lander.X == c.Lander.X-1-p.X, "mirrored vents", p)
		c.requireKinds(p.Add(-3, -2), p.Add(4, 1), airOnly, "a cave around the vent")
		c.requireKinds(p.Add(-3, 2), p.Add(4, 2), world.SolidKinds, "a flat floor in the vent's cave")
		c.requireKinds(p.Add(0, 2), p.Add(1, 2), bedrockOnly, "bedrock below the vent")
	}
}

func (c *mapChecker) checkCores() {
	c.requireTrue(len(c.Cores) == c.config.CoreCount, "CoreCount cores", c.Cores)
	sideImbalance := 0
	for i, p := range c.Cores {
		sideImbalance += world.Sign(p.X - c.Lander.X)
		c.requireTrue(p.Y >= c.config.CoreRowRange[0] && p.Y <= c.config.CoreRowRange[1], "a core in CoreRowRange", p)
		c.requireTrue(world.Abs(p.X-c.Lander.X) >= c.config.MinCoreDistance, "a core at MinCoreDistance or more", p)
		c.requireKinds(p.Add(-4, -4), p.Add(4, 4), rockKinds, "rock around the core")
		oreCount := countBlocks(c.Map, p.Add(-6, -6), p.Add(6, 6), 1<<world.Ore)
		c.requireTrue(oreCount >= 6, "at least 6 ore blocks near the core", p)
		for _, other := range c.Cores[:i] {
			c.requireTrue(world.Abs(p.X-other.X) >= 8, "at least 8 columns between cores", p)
		}
	}
	c.requireTrue(world.Abs(sideImbalance) <= 1, "cores evenly on both sides of the Lander", c.Cores)
}

// checkAndMeasureCaves requires that caves are lined with dirt and make up 5% to 35% of the underground. It returns
// that percentage, and the numbers of horizontal and vertical faces between cave air and solid blocks.
func (c *mapChecker) checkAndMeasureCaves() (cavePercent, horizontalFaces, verticalFaces int) {
	var undergroundCount, airCount int
	for x, surfaceRow := range c.SurfaceRows {
		for p := (world.Pos{X: x, Y: surfaceRow}); p.Y < c.Map.Height; p.Y++ {
			undergroundCount++
			if !c.Map.HasKindAt(p, airOnly) {
				continue
			}
			airCount++
			horizontalFaces += countBlocks(c.Map, p.Add(0, -1), p.Add(0, 1), world.SolidKinds)
			verticalFaces += countBlocks(c.Map, p.Add(-1, 0), p.Add(1, 0), world.SolidKinds)
			for _, neighbour := range p.Neighbours() {
				if c.Map.HasKindAt(neighbour, rockKinds) {
					c.requireTrue(false, "caves lined with dirt", neighbour)
				}
			}
		}
	}
	cavePercent = airCount * 100 / undergroundCount
	c.requireTrue(cavePercent >= 5 && cavePercent <= 35, "5% to 35% of the underground to be caves", cavePercent)
	return cavePercent, horizontalFaces, verticalFaces
}
