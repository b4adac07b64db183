package terrain_test

import (
	"fmt"
	"hash/crc32"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"infection/world"
	"infection/world/terrain"
	"infection/world/worldtest"
)

func buildMatchConfig(teamSize int) terrain.Config {
	return terrain.Config{
		Width: 128 + 24*(teamSize-1), Height: 72, SurfaceRow: 14,
		VentCount: 3 + 2*(teamSize/3), VentRowRange: [2]int{32, 40},
		CoreCount: teamSize, CoreRowRange: [2]int{58, 64}, MinCoreDistance: 16,
	}
}

func buildSandboxConfig() terrain.Config {
	return terrain.Config{
		Width: 512, Height: 128, SurfaceRow: 24,
		VentCount: 11, VentRowRange: [2]int{56, 72},
		CoreCount: 16, CoreRowRange: [2]int{100, 116}, MinCoreDistance: 16,
	}
}

// Players share seeds, so a seed must keep producing the same map. A checksum mismatch means that it no longer does.
func TestGenerateMatchesPinnedChecksum(t *testing.T) {
	result := terrain.Generate(1, buildMatchConfig(2))
	blocks := worldtest.FormatMap(result.Map, world.Pos{}, world.Pos{X: result.Map.Width - 1, Y: result.Map.Height - 1})
	text := fmt.Sprint(blocks, result.Lander, result.Vents, result.Cores)
	assert.Equal(t, uint32(0xde02e8c6), crc32.ChecksumIEEE([]byte(text)), "checksum of\n%s", text)
}

func TestSingleCorePositionIsUnpredictable(t *testing.T) {
	countsByOffset := map[int]int{}
	for seed := range uint64(300) {
		result := terrain.Generate(seed, buildMatchConfig(1))
		countsByOffset[result.Cores[0].X-result.Lander.X]++
	}
	for dx, count := range countsByOffset {
		assert.GreaterOrEqual(t, world.Abs(dx), 16, "distance from the Lander")
		assert.LessOrEqual(t, world.Abs(dx), 30, "distance from the Lander")
		assert.LessOrEqual(t, count, 20, "cores at offset %d, of 300", dx)
	}
}

func TestOreDensityPeaksAtVentDepth(t *testing.T) {
	m := terrain.Generate(1, buildSandboxConfig()).Map
	countOre := func(row int) int {
		return countBlocks(m, world.Pos{Y: row - 5}, world.Pos{X: m.Width - 1, Y: row + 5}, 1<<world.Ore)
	}
	assert.GreaterOrEqual(t, countOre(64), 2*countOre(40), "compared with rows above the vents")
	assert.GreaterOrEqual(t, countOre(64), 2*countOre(88), "compared with rows below the vents")
}

func TestLandmarksAreUndergroundAndInBoundsForAnyConfig(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawInt := func(label string, low, high int) int { return rapid.IntRange(low, high).Draw(t, label) }
		config := terrain.Config{
			Width: drawInt("width", 64, 150), Height: drawInt("height", 40, 80),
			VentCount: drawInt("vent count", 0, 40), CoreCount: drawInt("core count", 0, 40),
			MinCoreDistance: drawInt("core distance", 0, 100),
		}
		row := 0
		for _, field := range []*int{
			&config.SurfaceRow,
			&config.VentRowRange[0], &config.VentRowRange[1],
			&config.CoreRowRange[0], &config.CoreRowRange[1],
		} {
			row = drawInt("row", row, config.Height-1)
			*field = row
		}

		result := terrain.Generate(rapid.Uint64().Draw(t, "seed"), config)
		require.Len(t, result.Vents, config.VentCount)
		require.Len(t, result.Cores, config.CoreCount)
		require.Equal(t, result.Map.Width/2, result.Lander.X)
		for _, p := range append(result.Vents, result.Cores...) {
			require.True(t, result.Map.Contains(p.Add(-1, -1)) && result.Map.Contains(p.Add(2, 2)), "%v is out of bounds", p)
			require.Greater(t, p.Y, result.SurfaceRows[p.X], "%v is not underground", p)
		}
	})
}

func BenchmarkGenerateSandbox(b *testing.B) {
	b.ReportAllocs()
	for seed := uint64(0); b.Loop(); seed++ {
		terrain.Generate(seed, buildSandboxConfig())
	}
}
